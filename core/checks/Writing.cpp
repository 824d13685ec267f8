#include "core/checks/Writing.h"

#include "core/checks/Mismatch.h"
#include "core/text/Lines.h"

#include <QRegularExpression>
#include <algorithm>
#include <set>

namespace lanescope::checks {
namespace {

QString textOf(std::string_view line) {
  return QString::fromUtf8(line.data(), std::ssize(line));
}

/// Whether a line is of the function's code, and not of what a tool prints around that.
std::vector<bool> linesOf(std::span<const std::string_view> lines, std::string_view function) {
  // MIR holds its IR indented.
  std::vector<std::string_view> plain;
  for (const std::string_view line : lines)
    plain.push_back(line.starts_with("  define ") || line == "  }" ? line.substr(2) : line);
  const std::vector<std::string_view> owners = functionsOfLines(plain);
  const bool isMachine =
      std::ranges::any_of(plain, [](std::string_view line) { return line.starts_with("  bb."); });
  std::vector<bool> wanted;
  bool inCode = !isMachine;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const std::string_view line = plain[i];
    const bool names = line.starts_with("name:");
    if (names || line == "..." || line.starts_with("\t.section") ||
        line.find("-- End function") != text::nowhere)
      inCode = false;
    else if (line.starts_with("body:") || (!isMachine && i > 0 && owners[i] != owners[i - 1]))
      inCode = true;
    wanted.push_back(owners[i] == function && (names ? isMachine : inCode));
  }
  return wanted;
}

} // namespace

std::string patternFor(std::string_view text) {
  static const QRegularExpression special(R"(([{\[])(?=\1))");
  return textOf(text).replace(special, R"({{\\1}})").toStdString();
}

std::vector<std::string> checksFor(std::string_view output, std::string_view function) {
  static const QRegularExpression unstable(
      R"(^\s*(; ModuleID|source_filename|\.file|; Function Attrs|DIVERGENT: [^=]*%\S+$|!))");
  static const QRegularExpression predecessors(R"(\s*; preds = .*)");
  static const QRegularExpression group(R"((?<= )#(\d+)\b)");
  static const QRegularExpression node(R"((?<= )!\d+\b)");
  const std::vector<std::string_view> lines = text::splitLines(output);
  std::vector<bool> wanted = linesOf(lines, function);
  if (function.empty() || std::ranges::count(wanted, true) == 0)
    wanted.assign(lines.size(), true);

  std::vector<std::string> checks;
  std::set<QString> groups;
  bool follows = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    QString line = textOf(patternFor(lines[i])).remove(predecessors).simplified();
    const bool definesGroup =
        line.startsWith("attributes #") && groups.contains(group.match(line).captured(1));
    if ((!wanted[i] && !definesGroup) || line.isEmpty() || line.contains(unstable)) {
      follows = false;
      continue;
    }
    for (QRegularExpressionMatch match; (match = group.match(line)).hasMatch();)
      line.replace(match.capturedStart(), match.capturedLength(),
                   "#[[ATTR" + match.captured(1) +
                       (groups.insert(match.captured(1)).second ? ":[0-9]+]]" : "]]"));
    checks.push_back((std::exchange(follows, true) ? "CHECK-NEXT: " : "CHECK:      ") +
                     line.replace(node, "!{{[0-9]+}}").toStdString());
  }
  return checks;
}

} // namespace lanescope::checks
