#include "core/input/Commands.h"

#include "core/sandbox/Shell.h"

#include <QRegularExpression>
#include <algorithm>
#include <map>
#include <optional>

namespace lanescope::input {
namespace {

const QRegularExpression& tool() {
  static const QRegularExpression name(
      R"((?<![-\w.])(opt|llc|[a-z][-a-z]{0,20}-opt)(?:-\d+)?(?:\.exe)?(?=[ \t]|$))");
  return name;
}

/// A command's words, as far as they go. Reports quote less than a shell needs, as in
/// `-passes=print<uniformity>`, and go on in prose after the last word.
QStringList wordsOf(const QString& text) {
  static const QRegularExpression word(
      R"(\G[ \t]*((?:'[^'`]*'|"[^"`]*"|\{[^{}'"`]*\}|[^\s'"`])+))");
  static const QRegularExpression quoted(R"re('([^']*)'|"([^"]*)")re");
  QStringList words;
  for (const auto& match : word.globalMatch(text)) {
    QString each = match.captured(1);
    const qsizetype whole = each.size();
    while (!each.isEmpty() && (QString(".,:;?!").contains(each.back()) ||
                               (each.endsWith(')') && each.count(')') > each.count('('))))
      each.chop(1);
    const bool last = each.size() < whole;
    words << each.replace(quoted, R"(\1\2)");
    if (last)
      break;
  }
  return words;
}

bool isFlag(const QString& word) {
  static const QRegularExpression flag(R"(^(--?[A-Za-z]|@\S))");
  return word.contains(flag);
}

bool isFile(const QString& word) {
  static const QRegularExpression file(
      R"(^(-|%s|<\S+|\S*\.(ll|llir|bc|mlir|mlirbc|mir|ttir|ttgir|ir|txt)|[.~]*/\S+)$)");
  return !isFlag(word) && word.contains(file);
}

/// Whether the word after the flag at `at` is its value.
bool takesNext(const QStringList& words, qsizetype at) {
  static const QRegularExpression valued(
      R"(^--?(o|p|x|passes|pass-pipeline|mtriple|mcpu|mattr|march|filetype|run-pass|load[-\w]*)"
      R"(|(start|stop)-(after|before))$)");
  static const QRegularExpression plain(R"(^\w[-\w.,]*$)");
  static const QRegularExpression bare(R"(^-(S|O\w)$)");
  const QString next = words.value(at + 1);
  const QString after = words.value(at + 2);
  if (words[at].contains('=') || words[at].contains(bare) || next.isEmpty())
    return false;
  return words[at].contains(valued) || (next.contains(plain) && !isFile(next) &&
                                        (next.front().isDigit() || isFlag(after) || isFile(after)));
}

struct Call {
  QString program;
  QStringList flags;
  QString input;
  QString output;
};

/// Reads one compiler's words from `at` on, and leaves that at the first that is not its own.
Call readCall(const QString& program, const QStringList& words, qsizetype& at) {
  // These only print, and a release build does not have the first two.
  static const QRegularExpression idle(R"(^--?(debug|debug-only=.*|version|help.*)$)");
  static const QRegularExpression redirection(R"(^[12&]?>>?(.*))");
  Call call{program};
  for (; at < words.size(); ++at) {
    QString word = words[at];
    if (isFlag(word) && takesNext(words, at))
      word += '=' + words[++at];
    if (word.startsWith("-o=") || word.startsWith("--o="))
      call.output = word.section('=', 1);
    else if (const auto to = redirection.match(word); to.hasMatch())
      call.output = to.captured(1).isEmpty() ? words.value(++at) : to.captured(1);
    else if (isFile(word) || word == "<")
      call.input = word == "<" ? words.value(++at) : word;
    else if (!isFlag(word))
      break;
    else if (!word.contains(idle))
      call.flags << word;
  }
  return call;
}

std::string spell(const QString& flag) {
  const std::string word = QString(flag).replace('%', "%%").toStdString();
  const std::size_t value = word.find('=') + 1;
  return (value > 0 ? sandbox::quote(word.substr(0, value)) : "") +
         sandbox::quote(word.substr(value));
}

struct Found {
  Command command;
  /// Whether nothing but a pipe to another program follows it.
  bool complete = false;
  bool namesFile = false;
};

/// `text` starts with a compiler's name.
std::optional<Found> readCommand(const QString& text) {
  const QStringList words = wordsOf(text);
  std::vector<Call> calls;
  qsizetype at = 0;
  for (qsizetype next = 0; next < words.size();) {
    const auto named = tool().match(words[next].section('/', -1));
    if (named.capturedStart() != 0)
      break;
    const bool piped = calls.empty() || words[at] == "|";
    Call call = readCall(named.captured(1), words, ++next);
    if (!piped && (call.input.isEmpty() || call.input != calls.back().output))
      break;
    calls.push_back(std::move(call));
    at = next++;
    if (words.value(at) != "|" && words.value(at) != "&&")
      break;
  }
  if (calls.empty() || (calls.size() == 1 && calls.front().flags.isEmpty() &&
                        (calls.front().program != "llc" || calls.front().input.isEmpty())))
    return std::nullopt;
  Found found{.complete = at >= words.size() || words[at] == "|" || words[at] == "&&",
              .namesFile = !calls.front().input.isEmpty()};
  std::string& line = found.command.text;
  for (const Call& call : calls) {
    const bool first = line.empty();
    line += (first ? "" : " | ") + call.program.toStdString();
    for (const QString& flag : call.flags)
      line += ' ' + spell(flag);
    line += first ? " %s" : "";
  }
  return found;
}

/// What `mlir-opt --run-reproducer` would run.
std::optional<Command> reproducerIn(std::string_view code) {
  const std::size_t start = code.rfind("mlir_reproducer");
  if (start == std::string_view::npos)
    return std::nullopt;
  const QString text = QString::fromStdString(std::string(code.substr(start)));
  static const QRegularExpression pipeline(
      R"re(^mlir_reproducer\s*:\s*\{[^"]*?\bpipeline\s*:\s*"((?:[^"\\\n]|\\.)*+)")re");
  static const QRegularExpression escape(R"(\\([0-9A-Fa-f]{2}|["\\]))");
  const auto found = pipeline.match(text);
  if (!found.hasMatch())
    return std::nullopt;
  QString passes = found.captured(1);
  qsizetype at = 0;
  for (QRegularExpressionMatch each; (each = escape.match(passes, at)).hasMatch();
       at = each.capturedStart() + 1) {
    const QString code = each.captured(1);
    const QChar meant = code.size() == 1 ? code.front() : QChar(code.toInt(nullptr, 16));
    passes.replace(each.capturedStart(), each.capturedLength(), meant.isPrint() ? meant : ' ');
  }
  return Command{static_cast<int>(std::ranges::count(code.substr(0, start), '\n')) + 1,
                 "mlir-opt --run-reproducer " + spell("--pass-pipeline=" + passes) + " %s"};
}

} // namespace

std::vector<Command> findCommands(const Input& file, std::string_view code) {
  static const QRegularExpression comment(R"(^\s*(;|//|# ))");
  // A prompt, a comment's mark, a label or a backquote, and then the program's folder.
  static const QRegularExpression opening(R"((^|[$%>#;:`\x{276f}]|//)\s*(not (--crash )?)?\S*$)");
  static const QRegularExpression configuration(R"(^// configuration: (?=-))");
  constexpr qsizetype longestLine = 1 << 16;
  constexpr std::size_t mostCommands = 20;
  // In a large module, which no one has pasted, a command can stand only at the top.
  constexpr std::size_t mostSearched = 1 << 18;
  const std::string_view head = code.substr(0, mostSearched);
  const QString module = QString::fromUtf8(head.data(), std::ssize(head));
  const QStringList kept = module.split('\n');
  const QStringList lines =
      (file.report.isEmpty() ? QString(file.bytes.left(mostSearched)) : file.report).split('\n');
  const bool mlir = file.isMlir();

  std::multimap<int, Command> ranked;
  if (auto reproducer = mlir ? reproducerIn(code) : std::nullopt)
    ranked.emplace(-1, std::move(*reproducer));
  for (qsizetype number = 0; number < lines.size() && ranked.size() < mostCommands; ++number) {
    if (number >= kept.size() && head.size() < code.size())
      break;
    const bool inCode = !kept.value(number).trimmed().isEmpty();
    const QStringList& from = inCode ? kept : lines;
    QString line = from[number];
    if (inCode && !line.contains(comment))
      continue;
    const qsizetype first = number;
    while (line.trimmed().endsWith('\\') && number + 1 < from.size() && line.size() < longestLine)
      line = line.trimmed().chopped(1) + ' ' + QString(from[++number]).remove(comment);
    line.replace(configuration, "// mlir-opt ").replace(QChar(0xa0), ' ').truncate(longestLine);
    for (const auto& named : tool().globalMatch(line)) {
      constexpr qsizetype longestFolder = 300;
      const QString before = line.first(named.capturedStart()).right(longestFolder);
      auto found = named.captured(1).endsWith("-opt") == mlir
                       ? readCommand(line.sliced(named.capturedStart()))
                       : std::nullopt;
      // A comment that merely speaks of a tool is no command.
      if (!found || (inCode && !found->complete))
        continue;
      found->command.line = static_cast<int>(first) + 1;
      const bool standsAlone = found->complete && before.contains(opening);
      if (inCode && !standsAlone && !found->namesFile)
        continue;
      ranked.emplace((standsAlone ? 0 : 2) + (found->namesFile ? 0 : 1), found->command);
      break;
    }
  }

  std::vector<Command> commands;
  for (auto& [rank, command] : ranked)
    if (std::ranges::count(commands, command.text, &Command::text) == 0)
      commands.push_back(std::move(command));
  return commands;
}

} // namespace lanescope::input
