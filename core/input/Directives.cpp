#include "core/input/Directives.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>
#include <algorithm>

namespace lanescope::input {

namespace fs = std::filesystem;

fs::path findSuite(const fs::path& path) {
  std::error_code ignored;
  for (fs::path folder = fs::absolute(path, ignored).lexically_normal(); folder.has_relative_path();
       folder = folder.parent_path())
    for (const char* name : {"lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"})
      if (fs::exists(folder / name, ignored))
        return folder / name;
  return {};
}

bool isTestOfSuite(const QString& path, const QByteArray& bytes) {
  return QStringList{"ll", "mlir", "mir", "test"}.contains(QFileInfo(path).suffix()) &&
         bytes.contains("RUN:") && !findSuite(path.toStdString()).empty();
}

bool isPlainTest(const QStringList& lines) {
  const auto oneStartsWith = [&](const char* start) {
    return std::ranges::any_of(lines, [&](const QString& line) { return line.startsWith(start); });
  };
  return oneStartsWith("RUN:") && !oneStartsWith("```") && !oneStartsWith("~~~") &&
         !oneStartsWith("+++ ");
}

bool losesDirectives(const QStringList& whole, const QStringList& trimmed) {
  static const QRegularExpression prefixes(R"(-check-prefix(?:es)?[= ]+['"]?([-\w,]+))");
  static const QRegularExpression label(
      R"((?<![-\w])([-\w]+?)(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:)");
  static const QRegularExpression ofLit(R"((RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE):|END\.\s*$)");
  const QStringList runs = whole.filter("RUN:");
  if (runs.isEmpty())
    return false;
  QSet<QString> known{"CHECK"};
  for (const auto& match : prefixes.globalMatch(runs.join(' ')))
    for (const QString& prefix : match.captured(1).split(','))
      known.insert(prefix);
  const auto isDirective = [&](const QString& line) {
    for (const auto& match : label.globalMatch(line))
      if (known.contains(match.captured(1)))
        return true;
    return line.contains(ofLit);
  };
  return std::ranges::count_if(trimmed, isDirective) < std::ranges::count_if(whole, isDirective);
}

} // namespace lanescope::input
