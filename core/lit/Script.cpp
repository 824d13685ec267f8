#include "core/lit/Script.h"

#include "core/lit/Condition.h"
#include "core/text/Lines.h"

#include <QRegularExpression>
#include <algorithm>
#include <array>

namespace lanescope::lit {
namespace {

using text::trim;

/// DEFINE can double a line any number of times.
constexpr qsizetype longestLine = 1 << 20;
/// Stands for `%%` while substitutions are made.
constexpr QChar percent(0xe000);

QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), std::ssize(text));
}

struct Directive {
  std::string_view keyword;
  int line = 0;
  std::string value;
};

/// A RUN line keeps the blanks on both sides of the break, which count inside quotes, and gains
/// none.
void continueWith(Directive& directive, std::string_view blanks, const std::string& more) {
  std::string& value = directive.value;
  value.pop_back();
  if (directive.keyword.ends_with("DEFINE:"))
    value.erase(value.find_last_not_of(" \t") + 1).push_back(' ');
  else if (directive.keyword == "RUN:" && !more.empty())
    value += blanks;
  value += more;
}

std::vector<Directive> findDirectives(std::string_view text) {
  constexpr std::array<std::string_view, 7> keywords{
      "RUN:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:", "DEFINE:", "REDEFINE:", "END."};
  std::vector<Directive> found;
  // The next of each. A module of a million lines is thus searched, and not split.
  std::array<std::size_t, keywords.size()> next{};
  std::ranges::transform(keywords, next.begin(), [&](auto keyword) { return text.find(keyword); });
  int line = 1;
  for (std::size_t done = 0, at = 0; (at = std::ranges::min(next)) != std::string_view::npos;) {
    const std::string_view keyword = keywords.at(std::ranges::min_element(next) - next.begin());
    line += static_cast<int>(std::ranges::count(text.substr(done, at - done), '\n'));
    done = std::min(text.find('\n', at), text.size());
    const std::string_view rest = text.substr(at + keyword.size(), done - at - keyword.size());
    const std::string_view value = trim(rest);
    if (keyword == "END." && value.empty())
      break;
    static const QRegularExpression lineNumber(R"(%\(line *(?:([+-]) *(\d+))?\))");
    QString numbered = qt(value);
    for (const auto& match : lineNumber.globalMatch(QString(numbered)))
      numbered.replace(
          match.captured(),
          QString::number(line + (match.captured(1) + match.captured(2)).toLongLong()));
    if (!found.empty() && found.back().keyword == keyword && found.back().value.ends_with('\\')) {
      continueWith(found.back(), rest.substr(0, text::indentationOf(rest)), numbered.toStdString());
    } else {
      found.push_back({keyword, line, numbered.toStdString()});
    }
    for (std::size_t i = 0; i < next.size(); ++i)
      if (next.at(i) < done)
        next.at(i) = text.find(keywords.at(i), done);
  }
  return found;
}

/// Takes the innermost `%if` each time, which is the last.
void chooseBranches(QString& line, const TestSettings& settings) {
  static const QRegularExpression choice(R"(%if (.*?)%\{(.*?)%\}(?:\s*%else\s*%\{(.*?)%\})?)");
  for (qsizetype at = 0; (at = line.lastIndexOf("%if ")) >= 0;) {
    const auto match = choice.match(line, at);
    if (!match.hasMatch())
      throw ScriptError("an %if lacks its %{ or %}");
    const bool taken = holds(match.captured(1).toStdString(), settings.features);
    line = line.left(at) + match.captured(taken ? 2 : 3) + line.mid(match.capturedEnd());
  }
}

std::string substitute(const std::string& command, const TestSettings& settings) {
  QString line = qt(command);
  for (int round = 0; round <= settings.expansions; ++round) {
    const QString before = line;
    chooseBranches(line.replace("%%", percent), settings);
    for (const Substitution& substitution : settings.substitutions) {
      const QRegularExpression pattern(qt(substitution.pattern));
      if (!pattern.isValid())
        continue;
      QString next;
      qsizetype copied = 0;
      for (const auto& match : pattern.globalMatch(line)) {
        next += line.mid(copied, match.capturedStart() - copied) +
                qt(substitution.replacement).replace("%%", percent);
        copied = match.capturedEnd();
        if (next.size() > longestLine)
          throw ScriptError("its substitutions make a line of more than a million characters");
      }
      line = next + line.mid(copied);
    }
    if (line == before)
      break;
  }
  return line.replace(percent, "%%").trimmed().toStdString();
}

void define(const Directive& directive, TestSettings& settings) {
  const std::size_t equals = directive.value.find('=');
  const std::string name(trim(std::string_view(directive.value).substr(0, equals)));
  if (equals == std::string::npos || !name.starts_with("%{") || !name.ends_with('}'))
    throw ScriptError("a definition must read %{name} = value");
  const Substitution fresh =
      literalSubstitution(name, std::string(trim(directive.value.substr(equals + 1))));
  const auto old = std::ranges::find_if(settings.substitutions, [&](const Substitution& each) {
    return each.pattern == fresh.pattern || each.pattern == name;
  });
  if (const bool known = old != settings.substitutions.end();
      known != (directive.keyword == "REDEFINE:"))
    throw ScriptError(name + (known ? " is defined already" : " is not defined yet"));
  if (directive.keyword == "REDEFINE:")
    *old = fresh;
  else
    settings.substitutions.insert(settings.substitutions.begin(), fresh);
}

void judge(const Directive& directive, const TestSettings& settings, Script& script) {
  for (const QString& part : qt(directive.value).split(',')) {
    const std::string expression = part.trimmed().toStdString();
    if (expression.empty())
      continue;
    if (directive.keyword == "XFAIL:")
      script.expectedToFail =
          expression == "*" || holds(expression, settings.features) || script.expectedToFail;
    else if (holds(expression, settings.features) != (directive.keyword == "REQUIRES:"))
      script.unsupported =
          (directive.keyword == "REQUIRES:" ? "it requires " : "it does not support ") + expression;
  }
}

/// lit replaces `%s` wherever it stands, so `%s_copy` is a path. With `sparing`, what looks more
/// like a suite's own name, such as `%shlibext`, is left.
const QRegularExpression& pathPattern(bool sparing) {
  static const QString start =
      R"(%(?:%|basename_t|\{(?:pathsep|fs-sep|fs-src-root|fs-tmp-root|s:basename|t:stem)\})"
      R"(|\{/?([sSptT]):(?:real|regex_replacement)\}|[/:]?([tT]|[sSp])";
  static const QRegularExpression all(start + "))");
  static const QRegularExpression spared(start + "(?![a-z]{2})))");
  return sparing ? spared : all;
}

const QRegularExpression& readFilePattern() {
  static const QRegularExpression pattern(R"(%%|%\{readfile:([^}]*)\})");
  return pattern;
}

} // namespace

Script readScript(std::string_view text, const TestSettings& settings) {
  Script script;
  TestSettings current = settings;
  for (const Directive& directive : findDirectives(text))
    try {
      if (directive.value.ends_with('\\'))
        throw ScriptError("it ends in a backslash, and no line continues it");
      if (directive.keyword == "RUN:")
        script.lines.push_back({directive.line, substitute(directive.value, current)});
      else if (directive.keyword.ends_with("DEFINE:"))
        define(directive, current);
      else if (directive.keyword != "END.")
        judge(directive, current, script);
    } catch (const ScriptError& error) {
      script.error = "line " + std::to_string(directive.line) + ": " + error.what();
      break;
    }
  return script;
}

bool asksForFeatures(std::string_view text) {
  return std::ranges::any_of(
      std::array{"REQUIRES:", "UNSUPPORTED:", "XFAIL:", "%if "},
      [&](const char* word) { return text.find(word) != std::string_view::npos; });
}

std::string Paths::expand(std::string_view word, bool forShell) const {
  const std::map<QString, std::string> others{{"%%", "%"},
                                              {"%{pathsep}", ":"},
                                              {"%basename_t", file.filename()},
                                              {"%{s:basename}", file.filename()},
                                              {"%{t:stem}", file.filename()}};
  const QString text = qt(word);
  std::string expanded;
  qsizetype copied = 0;
  for (const auto& match : pathPattern(forShell).globalMatch(text)) {
    const QString letter = match.captured(1) + match.captured(2);
    const auto other = others.find(match.captured());
    std::string path = other != others.end() ? other->second
                       : letter.isEmpty()    ? "/"
                       : letter == "s"       ? file.string()
                       : letter == "t"       ? (scratch / file.filename()).string() + ".tmp"
                       : letter == "T"       ? scratch.string()
                                             : folder.string();
    if (match.captured().startsWith("%:"))
      path.erase(0, 1);
    expanded += text.mid(copied, match.capturedStart() - copied).toStdString() +
                (forShell ? sandbox::quote(path) : path);
    copied = match.capturedEnd();
  }
  return expanded + text.mid(copied).toStdString();
}

std::string replaceReadFiles(std::string_view word,
                             const std::function<std::string(const std::string&)>& textFor) {
  const QString text = qt(word);
  std::string replaced;
  qsizetype copied = 0;
  for (const auto& match : readFilePattern().globalMatch(text))
    if (match.hasCaptured(1)) {
      replaced += text.mid(copied, match.capturedStart() - copied).toStdString() +
                  textFor(match.captured(1).toStdString());
      copied = match.capturedEnd();
    }
  return replaced + text.mid(copied).toStdString();
}

std::string escapePercents(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

bool namesScratch(std::string_view word) {
  for (const auto& match : pathPattern(false).globalMatch(qt(word)))
    if ((match.captured(1) + match.captured(2)).toLower() == "t")
      return true;
  return false;
}

std::string unknownSubstitution(std::string_view word) {
  static const QRegularExpression name(R"(%(?:\{[-\w:]+\}|[a-zA-Z][-\w]{2,}))");
  return name.match(qt(word).remove(readFilePattern()).replace(pathPattern(true), "/"))
      .captured()
      .toStdString();
}

} // namespace lanescope::lit
