#include "core/input/Unwrap.h"

#include "core/input/Directives.h"
#include "core/target/Clues.h"

#include <QRegularExpression>
#include <algorithm>
#include <functional>

namespace lanescope::input {
namespace {

constexpr QChar noBreakSpace(0xa0);

const QRegularExpression& fileName() {
  static const QRegularExpression name(R"(([-\w./+]+\.(?:ll|mlir|mir|test|hip|cu|cl))\b)");
  return name;
}

/// Whether a file of IR, a test or a kernel can start so.
bool startsCode(const QString& line) {
  static const QRegularExpression code(
      R"(^\s*(;|//|/\*|\{-#|---\s*\|?\s*$|#\s*(RUN|NOTE|REQUIRES|XFAIL|CHECK)\b|#(include|define|pragma|if))"
      R"(|(RUN|REQUIRES|DEFINE|XFAIL|UNSUPPORTED):|[@%!$^#]\S+\s*(=|,|:\d)|(define|declare)\b.*@|target (triple|datalayout))"
      R"(|source_filename\s*=|attributes #|module\s*([{@]|asm|attributes)|"\w+\.[\w.]+"\s*\(|name:\s)"
      R"(|(__global__|__device__|__kernel|kernel void|extern "C"|template\s*<))"
      R"(|[a-z_]\w*\.[\w.]+\s+(private |public |internal |Logical |Physical|[@{%(<])))");
  return line.contains(code);
}

qsizetype firstText(const QStringList& lines) {
  return std::ranges::find_if(lines,
                              [](const QString& line) { return !line.trimmed().isEmpty(); }) -
         lines.begin();
}

/// The lines from `first` up to `end`, where they stood.
QStringList only(QStringList lines, qsizetype first, qsizetype end) {
  std::fill_n(lines.begin(), first, QString());
  return lines.first(end);
}

struct Draft {
  QString name;
  QStringList lines;
  QStringList deeds;
};

void takeOffQuotes(Draft& draft) {
  static const QRegularExpression mark("^(> ?)+");
  const auto quoted = draft.lines.filter(mark).size();
  if (quoted < 2 || quoted * 2 < draft.lines.size() - draft.lines.count(QString()))
    return;
  for (QString& line : draft.lines)
    line = line.contains(mark) ? QString(line).remove(mark) : QString();
  draft.deeds << "took off the mail's quote marks";
}

/// The files that a patch adds whole. `touched` gets the others.
std::vector<Draft> filesOfPatch(const Draft& patch, QStringList& touched, QStringList& cutShort) {
  static const QRegularExpression header(R"(^\+\+\+ (?:b/)?(\S+))");
  static const QRegularExpression hunk(R"(^@@ -(\d+)(?:,\d+)? \+\d+(?:,(\d+))? @@)");
  const QStringList& lines = patch.lines;
  std::vector<Draft> files;
  for (qsizetype at = 1; at + 1 < lines.size(); ++at) {
    const auto named = header.match(lines[at]);
    const auto range = hunk.match(lines[at + 1]);
    if (!named.hasMatch() || !range.hasMatch())
      continue;
    QString name = named.captured(1);
    if (name == "/dev/null")
      name = lines[at - 1].section(' ', 1, 1).remove(QRegularExpression("^a/"));
    if (range.captured(1) != "0") {
      touched << name;
      continue;
    }
    const qsizetype first = at + 2;
    const qsizetype count = range.hasCaptured(2) ? range.captured(2).toLongLong() : 1;
    qsizetype end = first;
    while (end < lines.size() && end - first < count && lines[end].startsWith('+'))
      ++end;
    Draft file{name, only(lines, first, end), patch.deeds};
    for (QString& line : file.lines)
      line.remove(0, 1);
    file.deeds << "took " + name + " out of the patch";
    if (end - first < count)
      cutShort << QString("%1 (%2 of %3 lines)").arg(name).arg(end - first).arg(count);
    else if (!name.contains(fileName()) && !file.lines.join(' ').contains("RUN:"))
      touched << name;
    else if (std::ranges::count(files, name, &Draft::name) == 0)
      files.push_back(std::move(file));
  }
  touched.removeDuplicates();
  return files;
}

bool holdsModule(const Draft& block) {
  static const QRegularExpression opening(
      R"(^\s*(define\s.*@|(builtin\.)?module\b.*\{|"builtin\.module"|[\w.]*func\s.*@|name:\s)|RUN:)"
      R"(|\b__global__\b|kernel\s+void\b)");
  return !block.lines.filter(opening).isEmpty();
}

bool isAssembly(const Draft& block) {
  return !holdsModule(block) && target::targetOfAssembly(block.lines.join('\n').toStdString());
}

std::vector<Draft> fencedBlocks(const Draft& page) {
  static const QRegularExpression fence(R"(^ {0,3}(`{3,}|~{3,})\s*([\w+]*))");
  std::vector<Draft> blocks;
  for (qsizetype open = 0; open < page.lines.size(); ++open) {
    const auto match = fence.match(page.lines[open]);
    if (!match.hasMatch())
      continue;
    qsizetype close = open + 1;
    while (close < page.lines.size() && !page.lines[close].trimmed().startsWith(match.captured(1)))
      ++close;
    Draft block{{}, only(page.lines, open + 1, close), page.deeds};
    block.deeds << QString("took the code out of the Markdown fence at line %1").arg(open + 1);
    if (std::ranges::any_of(block.lines, startsCode) || isAssembly(block) ||
        match.captured(2).contains(QRegularExpression("^(llvm|mlir)")))
      blocks.push_back(std::move(block));
    open = close;
  }
  // A report also quotes commands, backtraces and what came out.
  for (const auto holds : {holdsModule, isAssembly})
    if (std::ranges::any_of(blocks, holds)) {
      std::erase_if(blocks, std::not_fn(holds));
      break;
    }
  return blocks;
}

/// A listing's numbers count up by one, which labels such as `1:` never do line by line.
void takeOffNumbers(Draft& draft) {
  static const QRegularExpression number(R"(^\s*(\d{1,7})(?:(?:[:.|]| \|)?(?:[ \t\x{a0}]|$)|:))");
  constexpr qsizetype shortest = 3;
  QStringList& lines = draft.lines;
  qsizetype best = 0;
  qsizetype bestEnd = 0;
  for (qsizetype first = 0, end = 0; first < lines.size(); first = std::max(end, first + 1)) {
    const int start = number.match(lines[first]).captured(1).toInt();
    for (end = first; end < lines.size() && start > 0 &&
                      number.match(lines[end]).captured(1).toInt() == start + (end - first);)
      ++end;
    if (end - first > bestEnd - best)
      std::tie(best, bestEnd) = std::pair(first, end);
  }
  if (bestEnd - best < shortest)
    return;
  if (const auto title = fileName().match(lines.first(best).join(' ')); title.hasMatch())
    draft.name = title.captured(1);
  lines = only(lines, best, bestEnd);
  for (QString& line : lines)
    line.remove(number);
  draft.deeds << "took off the line numbers";
}

void takeOffTitle(Draft& draft) {
  // What might be code with a slip in it is left for the compiler to speak of.
  static const QRegularExpression codeLike(R"([{}]\s*$| = |@[\w.]+\(|^\s*%\w)");
  const qsizetype code =
      std::ranges::find_if(
          draft.lines, [](QString line) { return startsCode(line.replace(noBreakSpace, ' ')); }) -
      draft.lines.begin();
  const QStringList title = draft.lines.first(code);
  if (code == draft.lines.size() || firstText(title) == code || !title.filter(codeLike).isEmpty())
    return;
  if (const auto named = fileName().match(title.join(' '));
      named.hasMatch() && draft.name.isEmpty())
    draft.name = named.captured(1);
  draft.lines = only(draft.lines, code, draft.lines.size());
  draft.deeds << QString("left out the text above line %1").arg(code + 1);

  // What opens with a greeting or a prompt may close with one.
  static const QRegularExpression prose(R"(^(\s*$|--\s*$|\S*\$ |[A-Z][^{}=%]*$))");
  qsizetype end = draft.lines.size();
  while (end > code && draft.lines[end - 1].contains(prose) && !startsCode(draft.lines[end - 1]))
    --end;
  if (firstText(draft.lines.sliced(end)) < draft.lines.size() - end) {
    draft.lines = draft.lines.first(end);
    draft.deeds << QString("and that below line %1").arg(end);
  }
}

void trim(Draft& draft, void (*takeOff)(Draft&)) {
  Draft trimmed = draft;
  takeOff(trimmed);
  if (!losesDirectives(draft.lines, trimmed.lines))
    draft = std::move(trimmed);
}

/// A string or a comment may hold anything. An odd character elsewhere shows that none was meant.
bool standsInCode(const Draft& draft, const QRegularExpression& odd) {
  static const QRegularExpression inert(R"("[^"]*"|(;|//|^\s*# )[^\n]*)",
                                        QRegularExpression::MultilineOption);
  QString text = draft.lines.join('\n');
  return text.contains(odd) && text.remove(inert).contains(odd);
}

/// A terminal's session goes on after the file, with a command and what that printed.
void takeOffSession(Draft& draft) {
  static const QRegularExpression prompt(R"(^(\S*\$|\x{276f}|julia>) \S)",
                                         QRegularExpression::MultilineOption);
  const auto closing = std::ranges::find(draft.lines, "}") - draft.lines.begin();
  const qsizetype end = draft.lines.indexOf(QRegularExpression(prompt.pattern() + ".*"), closing);
  if (end < 0 || !standsInCode(draft, prompt) || !draft.lines.filter("RUN:").isEmpty())
    return;
  draft.lines = draft.lines.first(end);
  draft.deeds << QString("left out the commands and their output from line %1").arg(end + 1);
}

/// Sentences after the last function, with no code among them.
void takeOffPostscript(Draft& draft) {
  static const QRegularExpression sentence(R"(^([A-Z][a-z]*[,:.!]?( [^;]*)?|\S*mlir-opt .*)$)");
  const qsizetype closing = draft.lines.lastIndexOf("}");
  const qsizetype end = closing < 0 ? -1 : draft.lines.indexOf(sentence, closing);
  if (end < 0 || std::ranges::any_of(draft.lines.sliced(end), startsCode) ||
      !draft.lines.filter("RUN:").isEmpty() || draft.lines.first(end).join(' ').count('"') % 2 != 0)
    return;
  draft.lines = draft.lines.first(end);
  draft.deeds << QString("left out the text below line %1").arg(end);
}

void takeOffColours(Draft& draft) {
  if (!standsInCode(draft, QRegularExpression(R"(\e\[)")))
    return;
  draft.lines.replaceInStrings(QRegularExpression(R"(\e\[[0-9;]*[mK])"), "");
  draft.deeds << "took off a terminal's colours";
}

void mendSpaces(Draft& draft) {
  static const QRegularExpression odd(R"([\x{a0}\x{2007}\x{202f}])");
  if (!standsInCode(draft, odd))
    return;
  draft.lines.replaceInStrings(odd, " ");
  draft.deeds << "made no-break spaces plain";
}

} // namespace

std::variant<std::vector<Part>, ReadError> unwrap(const QString& text) {
  Draft whole{.lines = QString(text).replace("\r\n", "\n").split('\n')};
  if (whole.lines.size() == 1 && text.contains('\r'))
    whole = {.lines = text.split('\r'), .deeds = {"took carriage returns for line ends"}};
  takeOffColours(whole);
  const auto isCode = [](const Draft& draft) {
    const qsizetype first = firstText(draft.lines);
    // Three dashes start a file of MIR, and also the body of many a mail.
    return first == draft.lines.size() || isPlainTest(draft.lines) ||
           (startsCode(QString(draft.lines[first]).replace(noBreakSpace, ' ')) &&
            (!draft.lines[first].startsWith("---") || draft.lines.filter("+++ ").isEmpty()));
  };

  std::vector<Draft> drafts;
  if (!isCode(whole)) {
    takeOffQuotes(whole);
    QStringList touched;
    QStringList cutShort;
    drafts = filesOfPatch(whole, touched, cutShort);
    if (drafts.empty() && !cutShort.isEmpty())
      return ReadError{"this patch is cut short, so it holds no whole file: " +
                       (cutShort + touched).join(", ")};
    if (drafts.empty() && !touched.isEmpty())
      return ReadError{
          "this is a patch to existing files, and holds no whole test. Apply it, and open: " +
          touched.join(", ")};
    if (drafts.empty())
      drafts = fencedBlocks(whole);
  }
  if (drafts.empty())
    drafts.push_back(std::move(whole));

  std::vector<Part> parts;
  for (Draft& draft : drafts) {
    if (!isCode(draft))
      trim(draft, takeOffNumbers);
    takeOffSession(draft);
    takeOffPostscript(draft);
    if (!isCode(draft) && draft.deeds.filter("patch").isEmpty() && !isAssembly(draft))
      trim(draft, takeOffTitle);

    mendSpaces(draft);
    const bool ended = draft.lines.isEmpty() || draft.lines.last().isEmpty();
    if (!draft.deeds.isEmpty())
      parts.push_back({draft.name, draft.lines.join('\n') + (ended ? "" : "\n"), draft.deeds});
  }
  return parts;
}

} // namespace lanescope::input
