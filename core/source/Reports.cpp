#include "core/source/Reports.h"

#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <QRegularExpression>
#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <utility>

namespace lanescope::source {
namespace {

/// The number that follows `label`, or nothing.
std::optional<std::uint32_t> numberAfter(std::string_view line, std::string_view label) {
  const std::size_t at = line.rfind(label);
  std::uint32_t number = 0;
  if (at == std::string_view::npos ||
      std::from_chars(line.data() + at + label.size(), line.data() + line.size(), number).ec !=
          std::errc())
    return std::nullopt;
  return number;
}

} // namespace

std::vector<trace::Diagnostic> readDiagnostics(std::string_view said) {
  static const QRegularExpression opening(
      R"(^(?:<stdin>:(\d+):(\d+): |([^ ]*: ))?(?:fatal )?(error|warning): )");
  static const QRegularExpression includer(R"(^In file included from <stdin>:(\d+))");
  static const QRegularExpression total(R"(^\d+ (error|warning)s? .*generated)");
  std::vector<trace::Diagnostic> all;
  int included = 0;
  for (const QString& line :
       QString::fromUtf8(said.data(), std::ssize(said)).split('\n', Qt::SkipEmptyParts)) {
    if (const auto from = includer.match(line); from.hasMatch())
      included = from.captured(1).toInt();
    else if (const auto match = opening.match(line); match.hasMatch())
      all.push_back(
          {match.captured(4) == "error" ? trace::Severity::Error : trace::Severity::Warning,
           (match.captured(3) + line.mid(match.capturedLength())).toStdString(),
           match.hasCaptured(1) ? trace::Place{match.captured(1).toInt(), match.captured(2).toInt()}
                                : trace::Place{included, std::min(included, 1)}});
    else if (!all.empty() && !line.contains(total))
      all.back().text += '\n' + line.toStdString();
  }
  return all;
}

std::vector<trace::SourceLines> readSourceLines(std::string_view module) {
  const std::vector<std::string_view> lines = text::splitLines(module);
  std::unordered_map<std::uint32_t, std::string_view> nodes;
  for (const std::string_view line : lines)
    if (const auto number = numberAfter(line.substr(0, line.find(' ')), "!");
        number && line.starts_with('!'))
      nodes[*number] = line;
  const auto nodeAfter = [&](std::string_view line, std::string_view label) {
    const auto number = numberAfter(line, label);
    return number ? nodes[*number] : std::string_view();
  };

  std::vector<trace::SourceLines> functions;
  bool inside = false;
  bool awaitsPlace = false;
  for (const std::string_view line : lines) {
    const bool goesOn = line.starts_with("   ") || line.starts_with("  ]");
    if (line.starts_with("define ")) {
      const auto tokens = text::tokenise(line);
      const auto name = std::ranges::find(tokens, text::Token::Kind::Global, &text::Token::kind);
      inside =
          name != tokens.end() &&
          nodeAfter(nodeAfter(line, "!dbg !"), "file: !").find("<stdin>") != std::string_view::npos;
      awaitsPlace = false;
      if (inside)
        functions.push_back({text::unquoteName(name->in(line))});
    } else if (inside && line.starts_with("  ") && !goesOn) {
      functions.back().lines.push_back(0);
      awaitsPlace = true;
    }
    // A switch has its location on its last line.
    if (const auto number = numberAfter(nodeAfter(line, "!dbg !"), "(line: ");
        number && std::exchange(awaitsPlace, false))
      functions.back().lines.back() = *number;
  }
  return functions;
}

} // namespace lanescope::source
