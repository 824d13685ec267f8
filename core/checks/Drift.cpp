#include "core/checks/Drift.h"

#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/work/Stop.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::checks {
namespace {

QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), std::ssize(text));
}

/// The key and the content of `attributes #KEY = { CONTENT }`.
std::optional<std::pair<std::string, std::string>> readGroup(std::string_view line) {
  work::checkStop();
  static const QRegularExpression group(
      R"(^attributes (?:#?\[\[\$?(\w+).*?\]\]+|#(\d+)) = \{ ?(.*?) ?\}?\s*$)");
  const auto match =
      line.starts_with("attributes ") ? group.match(qt(line)) : QRegularExpressionMatch();
  if (!match.hasMatch())
    return std::nullopt;
  return std::pair((match.captured(1) + match.captured(2)).toStdString(),
                   match.captured(3).toStdString());
}

std::string functionIn(std::string_view line) {
  work::checkStop();
  static const QRegularExpression pattern(R"(\{\{.*?\}\})");
  static const QRegularExpression name(
      R"re(^(?:define|declare)\b[^@]*@(?:"([^"]*)"|([-\w.$]+)))re");
  const auto match = line.starts_with("de") ? name.match(qt(line).replace(pattern, " "))
                                            : QRegularExpressionMatch();
  return (match.captured(1) + match.captured(2)).toStdString();
}

struct Expectation {
  std::string function;
  /// The check of its signature, with those that continue it.
  std::string signature;
  /// From a check of the `Function Attrs` comment.
  std::optional<std::string> keywords;
  int line = 0;
};

std::vector<Expectation> findExpectations(const CheckRun& run) {
  constexpr std::string_view comment = "Function Attrs:";
  std::vector<Expectation> found;
  std::optional<std::string> keywords;
  bool continues = false;
  for (const Check& check : run.checks) {
    const std::string function = check.suffix == "-NOT" ? "" : functionIn(check.pattern);
    continues = !function.empty() || (continues && check.suffix == "-SAME");
    if (!function.empty())
      found.push_back({function, "", std::exchange(keywords, std::nullopt), check.line});
    if (continues)
      found.back().signature += check.pattern;
    else if (const std::size_t at = check.pattern.find(comment);
             at != std::string::npos && check.suffix != "-NOT")
      keywords = check.pattern.substr(at + comment.size());
  }
  return found;
}

void compare(const Expectation& function, const std::string& expected,
             std::vector<trace::Attribute> actual, int line,
             std::vector<AttributeDifference>& drift) {
  static const QRegularExpression pattern(R"(\{\{.*?\}\}|\[\[.*?\]\])");
  const QString spelt = qt(expected).replace(pattern, "\x01");
  for (const trace::Attribute& wanted : text::parseAttributes(spelt.toStdString())) {
    const auto got = std::ranges::find(actual, wanted.name, &trace::Attribute::name);
    if (wanted.text.find('\x01') == std::string::npos &&
        (got == actual.end() || got->value != wanted.value))
      drift.push_back({function.function, wanted.name, wanted.value,
                       got == actual.end() ? std::nullopt : std::optional(got->value), line});
    if (got != actual.end())
      actual.erase(got);
  }
  // A pattern may stand for any others.
  for (const trace::Attribute& extra : spelt.contains('\x01') ? decltype(actual)() : actual)
    drift.push_back({function.function, extra.name, std::nullopt, extra.value, line});
}

} // namespace

Groups expectedGroups(const CheckRun& run) {
  Groups groups;
  for (const Check& check : run.checks)
    if (const auto group = readGroup(check.pattern); group && check.suffix != "-NOT")
      groups.insert(*group);
  return groups;
}

Groups actualGroups(const CheckRun& run) {
  Groups groups;
  for (const std::string_view line : text::splitLines(run.output))
    if (const auto group = readGroup(line))
      groups.insert(*group);
  return groups;
}

std::vector<std::string> groupsIn(std::string_view line, const Groups& groups) {
  static const QRegularExpression use(R"((?:\[\[\$?|#(?=\d))(\w+))");
  std::vector<std::string> keys;
  for (const auto& match : use.globalMatch(qt(line)))
    if (std::string key = match.captured(1).toStdString(); groups.contains(key))
      keys.push_back(std::move(key));
  return keys;
}

std::vector<AttributeDifference> findDrift(const CheckRun& run) {
  const Groups expected = expectedGroups(run);
  const Groups actual = actualGroups(run);
  std::map<std::string, int> lineOfGroup;
  for (const Check& check : run.checks)
    if (const auto group = readGroup(check.pattern))
      lineOfGroup.emplace(group->first, check.line);
  std::map<std::string, std::string> attributesOf;
  for (const std::string_view line : text::splitLines(run.output))
    if (const std::string function = functionIn(line); !function.empty()) {
      const auto keys = groupsIn(line, actual);
      attributesOf[function] = keys.empty() ? "" : actual.at(keys.back());
    }

  std::vector<AttributeDifference> drift;
  for (const Expectation& function : findExpectations(run)) {
    const auto got = attributesOf.find(function.function);
    if (got == attributesOf.end())
      continue;
    std::vector<trace::Attribute> attributes = text::parseAttributes(got->second);
    if (const auto keys = groupsIn(function.signature, expected); !keys.empty()) {
      compare(function, expected.at(keys.back()), attributes, lineOfGroup[keys.back()], drift);
    } else if (function.keywords) {
      std::erase_if(attributes,
                    [](const trace::Attribute& each) { return each.text.starts_with('"'); });
      compare(function, *function.keywords, attributes, function.line, drift);
    } else if (function.signature.ends_with(") {") && !expected.empty()) {
      compare(function, "", attributes, function.line, drift);
    }
  }
  return drift;
}

} // namespace lanescope::checks
