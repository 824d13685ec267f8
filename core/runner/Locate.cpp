#include "core/runner/Locate.h"

#include "core/explain/SourceMap.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::runner {
namespace {

using namespace trace;

Place placeAt(qsizetype line, qsizetype column) {
  return {static_cast<int>(line) + 1, static_cast<int>(column) + 1};
}

bool isComment(const QString& line) {
  return QStringView(line).trimmed().startsWith(';');
}

/// An instruction without what LLVM adds or renumbers when it prints one.
QString essence(QString instruction) {
  static const QRegularExpression extras(R"(\s*(;.*|, align \d+.*|, !.*| #\d+.*)$|\s)");
  return instruction.remove(extras);
}

/// The verifier quotes the instructions at fault, the offender last. They must all be in one
/// function, and no other function may have them all.
Place ofInstructions(const QStringList& message, const QStringList& source) {
  QStringList quoted;
  for (const QString& line : message.mid(1)) {
    if (line.startsWith("  "))
      quoted.append(essence(line));
    else if (!quoted.isEmpty())
      break; // The next complaint.
  }
  if (quoted.isEmpty())
    return {};
  std::vector<Place> candidates;
  QStringList missing;
  Place offender;
  for (qsizetype i = 0; i < source.size(); ++i) {
    if (source[i].startsWith("define"))
      missing = quoted;
    const QString here = missing.isEmpty() ? QString() : essence(source[i]);
    if (missing.removeAll(here) == 0)
      continue;
    if (here == quoted.last())
      offender = placeAt(i, source[i].indexOf(source[i].trimmed()));
    if (missing.isEmpty())
      candidates.push_back(offender);
  }
  return candidates.size() == 1 ? candidates.front() : Place();
}

Place ofAttribute(const QString& message, const QStringList& source) {
  static const QRegularExpression attribute(R"re("([^"]+)"\s*=\s*"([^"]*)")re");
  static const QRegularExpression expected(R"(expected (\d+))");
  static const QRegularExpression integers(R"(^\s*\d+\s*(,\s*\d+\s*)*$)");
  static const QRegularExpression separators(R"([\s'":;]+)");
  const QStringList words = message.split(separators);
  const int count = expected.match(message).captured(1).toInt();

  std::vector<Place> named;
  std::vector<Place> malformed;
  for (qsizetype i = 0; i < source.size(); ++i) {
    if (isComment(source[i]) || !source[i].contains('"'))
      continue;
    for (const QRegularExpressionMatch& match : attribute.globalMatch(source[i])) {
      if (!words.contains(match.captured(1)))
        continue;
      named.push_back(placeAt(i, match.capturedStart()));
      const QString value = match.captured(2);
      if (!value.contains(integers) || (count > 0 && value.count(',') + 1 != count))
        malformed.push_back(named.back());
    }
  }
  if (!malformed.empty())
    return malformed.front();
  return named.size() == 1 ? named.front() : Place();
}

Place ofGlobal(const QString& message, const QStringList& source) {
  static const QRegularExpression mention(R"((?:@|function ')("[^"]*"|[-\w.$]+))");
  const QString name = mention.match(message).captured(1);
  if (name.isEmpty())
    return {};
  const QString global = '@' + QRegularExpression::escape(name);
  const QRegularExpression definition(R"(^(?:(?:define|declare)[^@]*)?()" + global + R"()\s*[(=])");
  const qsizetype line = source.indexOf(QRegularExpression(definition.pattern() + ".*"));
  return line < 0 ? Place() : placeAt(line, definition.match(source[line]).capturedStart(1));
}

/// An unknown pass, CPU or flag is quoted, and stands in a RUN line or a target attribute.
Place ofQuotedWord(const QString& message, const QStringList& source) {
  static const QRegularExpression quoted("'([^']+)'");
  const QString word = quoted.match(message).captured(1);
  if (word.isEmpty())
    return {};
  const QRegularExpression whole(R"((?<![-\w]))" + QRegularExpression::escape(word) +
                                 R"((?![-\w]))");
  for (qsizetype i = 0; i < source.size(); ++i)
    if (source[i].contains("RUN:") || (!isComment(source[i]) && source[i].contains("\"target-")))
      if (const qsizetype column = source[i].indexOf(whole); column >= 0)
        return placeAt(i, column);
  return {};
}

/// Where the input has the instruction that the one at fault was made of.
Place ofInput(const Trace& trace, const Diagnostic& diagnostic) {
  const StepIndex input(0);
  if (trace.origin().gpuSource) {
    const int line = explain::SourceMap(trace).lineOf(diagnostic.instruction);
    return {line, line > 0 ? 1 : 0};
  }
  const InstructionId original = explain::ancestorAt(trace, diagnostic.instruction, input);
  const QStringList source = QString::fromStdString(trace.origin().inputText).split('\n');
  for (const SymbolId function : trace.symbolsAt(input, SymbolKind::Function))
    if (const auto position = explain::positionOf(trace, {input, function}, original)) {
      const Version& version = *trace.versionAt(function, input);
      const Body body = trace.body(version);
      const QStringList own = QString::fromStdString(body.text).split('\n');
      const qsizetype line = body.instructions.at(*position).line;
      const QString wanted = essence(own.value(line));
      const auto isAlike = [&](const QString& each) { return essence(each) == wanted; };
      auto earlier = std::ranges::count_if(own.mid(0, line), isAlike);
      const Place start = ofGlobal("@" + QString::fromStdString(version.name), source);
      for (qsizetype i = start.line; i < source.size() && !source[i].startsWith('}'); ++i)
        if (isAlike(source[i]) && earlier-- == 0)
          return placeAt(i, source[i].indexOf(source[i].trimmed()));
      return start;
    }
  return {};
}

} // namespace

Place locate(const trace::Diagnostic& diagnostic, std::string_view inputText) {
  if (diagnostic.place.line > 0 || diagnostic.topic == Topic::Note)
    return diagnostic.place;
  const QStringList source = QString::fromUtf8(inputText.data(), std::ssize(inputText)).split('\n');
  const QStringList message = QString::fromStdString(diagnostic.text).split('\n');
  // Once passes have run, the instructions that a message quotes are no longer the input's.
  const bool aboutInput = !diagnostic.step.valid() || diagnostic.step.value == 0;
  Place place = aboutInput ? ofInstructions(message, source) : Place();
  if (place.line == 0)
    place = ofAttribute(message.first(), source);
  if (place.line == 0)
    place = ofGlobal(message.mid(0, 2).join('\n'), source);
  return place.line == 0 ? ofQuotedWord(message.first(), source) : place;
}

std::vector<Diagnostic> locatedDiagnostics(const Trace& trace) {
  constexpr std::size_t mostLocated = 50; // Each is a search of the whole input.
  std::vector<Diagnostic> located;
  const auto rankOf = [](const Diagnostic& each) {
    return each.severity == Severity::Error ? 0
           : each.function.valid()          ? 1
           : each.topic != Topic::Note      ? 2
                                            : 3;
  };
  for (const int rank : {0, 1, 2, 3})
    for (Diagnostic diagnostic : trace.diagnostics())
      if (rankOf(diagnostic) == rank) {
        if (located.size() < mostLocated)
          diagnostic.place = diagnostic.place.line == 0 && diagnostic.instruction.valid() &&
                                     trace.step(StepIndex(0)).language == Language::Llvm
                                 ? ofInput(trace, diagnostic)
                                 : locate(diagnostic, trace.origin().inputText);
        located.push_back(std::move(diagnostic));
      }
  return located;
}

} // namespace lanescope::runner
