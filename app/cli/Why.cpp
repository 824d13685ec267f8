#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Stopping.h"
#include "app/cli/Subjects.h"
#include "app/cli/Terminal.h"
#include "core/diff/History.h"
#include "core/explain/Naming.h"
#include "core/explain/WhyAttribute.h"
#include "core/explain/WhyResource.h"
#include "core/explain/WhyValue.h"
#include "core/runner/Inquiries.h"
#include "core/text/Names.h"
#include "core/text/Tokens.h"

namespace lanescope::app {
namespace {

using namespace trace;
using Style = explain::Paragraph::Style;

template <typename T>
Json orNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

void printProse(const explain::Prose& prose) {
  for (const explain::Paragraph& paragraph : prose.paragraphs) {
    print(paragraph.style == Style::Item                                               ? "  "
          : paragraph.style == Style::Heading && &paragraph != prose.paragraphs.data() ? "\n"
                                                                                       : "");
    const Ink ink = paragraph.style == Style::Warning ? Ink::Yellow
                    : paragraph.style == Style::Aside ? Ink::Dim
                                                      : Ink::Plain;
    for (const explain::Phrase& phrase : paragraph.phrases)
      print(inked(phrase.link                                          ? Ink::Cyan
                  : phrase.strong || paragraph.style == Style::Heading ? Ink::Bold
                                                                       : ink,
                  text::printable(phrase.text)));
    print(paragraph.style == Style::Heading ? ":\n" : "\n");
  }
}

explain::Prose ofAttribute(const Trace& trace, StepIndex step, SymbolId function,
                           const std::string& attribute, Json& object) {
  if (!trace.versionAt(function, step)) // It is explained as of the step that removed it.
    step = trace.history(function).back().step;
  explain::AttributeAnswer answer = explain::whyAttribute(trace, step, function, attribute);
  const text::Names names(trace, answer.replay ? answer.replay->program().step() : step);
  Json origins = Json::array();
  for (const SymbolId origin : answer.origins)
    origins.push_back(names.of(origin));
  Json history = Json::array();
  for (const explain::AttributeEvent& event : answer.history)
    history.push_back({{"step", event.step.value},
                       {"pass", trace.string(trace.step(event.step).pass)},
                       {"before", orNull(event.before)},
                       {"after", orNull(event.after)}});
  object.update({{"value", orNull(answer.value)},
                 {"replayed", orNull(answer.replayed)},
                 {"agrees", orNull(answer.agrees)},
                 {"state", answer.state.empty() ? Json() : Json(answer.state)},
                 {"reason", answer.reason},
                 {"origins", std::move(origins)},
                 {"blocker", orNull(answer.blocker)},
                 {"history", std::move(history)},
                 {"text", answer.prose.plain()}});
  std::ranges::move(answer.states.paragraphs, std::back_inserter(answer.prose.paragraphs));
  return answer.prose;
}

explain::Prose ofResource(const Trace& trace, SymbolId function, target::Resource resource,
                          Json& object) {
  const explain::ResourceAnswer answer = explain::whyResource(trace, function, resource);
  Json causes = Json::array();
  for (const explain::Share& cause : answer.causes)
    causes.push_back({{"kind", nameOf(cause.kind)},
                      {"name", cause.name.empty() ? Json() : Json(cause.name)},
                      {"line", cause.line > 0 ? Json(cause.line) : Json()},
                      {"amount", cause.amount}});
  Json limits = Json::object();
  for (const auto& [name, waves] : answer.limits)
    limits[name] = waves;
  object.update({{"value", orNull(answer.value)},
                 {"limitedBy", answer.limitedBy.empty() ? Json() : Json(answer.limitedBy)},
                 {"limits", std::move(limits)},
                 {"causes", std::move(causes)},
                 {"text", answer.prose.plain()}});
  return answer.prose;
}

/// Also gives the object its text.
void addMissed(const Trace& trace, explain::Snapshot at, const runner::Wonder& wonder,
               explain::Prose& prose, Json& object) {
  object.emplace("missed", Json::array());
  try {
    for (runner::Explanation& each : runner::inquire(trace, at, wonder, interruption())) {
      object["missed"].push_back({{"what", each.topic},
                                  {"verdict", each.verdict},
                                  {"because", each.because},
                                  {"remedy", each.remedy.empty() ? Json() : Json(each.remedy)},
                                  {"text", each.prose.plain()}});
      std::ranges::move(each.prose.paragraphs, std::back_inserter(prose.paragraphs));
    }
  } catch (const std::runtime_error& error) {
    printNote(error.what());
  }
  object["text"] = prose.plain();
}

explain::Prose ofCall(const Trace& trace, explain::Snapshot at, const std::string& callee,
                      Json& object) {
  const explain::ValueRef call =
      trace.versionAt(at.function, at.step) ? firstCallOf(trace, at, callee) : explain::ValueRef();
  if (!call.valid() || trace.versionAt(at.function, at.step)->language != Language::Llvm)
    throw CommandError(ExitStatus::WrongUsage,
                       text::Names(trace, at.step).of(at.function) + " has no call of " + callee +
                           " in LLVM IR at step " + std::to_string(at.step.value));
  explain::Prose prose;
  addMissed(trace, at, {.missed = call}, prose, object);
  return prose;
}

explain::Prose ofCost(const Trace& trace, explain::Snapshot asked, const std::string& name,
                      Json& object) {
  const auto [at, value] = findValue(trace, asked, name);
  const auto position = explain::positionOf(trace, at, value.instruction);
  const std::vector<runner::Explanation> answers =
      runner::inquire(trace, at, {.cost = value.instruction}, interruption());
  if (!position || answers.empty())
    throw CommandError(ExitStatus::WrongUsage, "costs are those of instructions of LLVM IR, and " +
                                                   name + " is none at step " +
                                                   std::to_string(at.step.value));
  const Body body = trace.body(*trace.versionAt(at.function, at.step));
  object.update({{"cost", jsonOf(body.instructions.at(*position).costs)},
                 {"because", answers.front().because},
                 {"text", answers.front().prose.plain()}});
  return answers.front().prose;
}

explain::Prose ofLine(const Trace& trace, StepIndex step, int line, Json& object) {
  if (!trace.origin().gpuSource)
    throw CommandError(ExitStatus::WrongUsage, "--line is for GPU source");
  const explain::SourceMap source(trace);
  const int count = source.factsAt(step)[line].instructions;
  const explain::Link removal = count == 0 ? source.removalOf(line, step) : explain::Link();
  explain::Prose prose;
  explain::Paragraph& text = prose.add() << "Line " + std::to_string(line);
  if (removal.step.valid())
    text << " has no code left: " << explain::Naming(trace, step, step).step(removal.step)
         << " removed the last of it.";
  else
    text << " has " + std::to_string(count) + (count == 1 ? " instruction." : " instructions.");
  object.update({{"instructions", count},
                 {"removedAt", removal.step.valid() ? Json(removal.step.value) : Json()},
                 {"missed", Json::array()},
                 {"text", prose.plain()}});
  StepIndex optimised = step;
  while (trace.step(optimised).backEnd)
    optimised = stepBefore(optimised);
  for (const SymbolId function : trace.symbolsAt(optimised, SymbolKind::Function))
    if (!source.instructionsOf(line, {optimised, function}).empty())
      addMissed(trace, {optimised, function}, {.line = line}, prose, object);
  return prose;
}

explain::Prose ofValue(const Trace& trace, StepIndex step, SymbolId function,
                       const std::string& name, Json& object) {
  const auto [at, value] = findValue(trace, {step, function}, name);
  step = at.step;
  auto answer = explain::whyValue(trace, step, function, value);
  if (!answer)
    throw CommandError(ExitStatus::Failed, "nothing is known of " + name);
  Json chain = Json::array();
  for (const explain::ValueAnswer::Step& link : answer->chain)
    chain.push_back({{"value", link.value}, {"cause", explain::nameOf(link.cause)}});
  const auto events = value.instruction.valid()
                          ? diff::historyOf(trace, function, value.instruction)
                          : std::vector<diff::InstructionEvent>();
  Json history = Json::array();
  for (const diff::InstructionEvent& event : events)
    history.push_back({{"step", event.step.value},
                       {"pass", trace.string(trace.step(event.step).pass)},
                       {"event", nameOf(event.kind)},
                       {"detail", event.detail}});
  object.update({{"divergent", answer->uniformity == Uniformity::Unknown
                                   ? Json()
                                   : Json(answer->uniformity == Uniformity::Divergent)},
                 {"onlyCaution", answer->onlyCaution},
                 {"chain", std::move(chain)},
                 {"taints", answer->taints},
                 {"history", std::move(history)}});
  addMissed(trace, at, {.missed = value}, answer->prose, object);
  diff::tellHistory(trace, events, answer->prose);
  return answer->prose;
}

} // namespace

ExitStatus runWhy(const Options& options) {
  const Recording recording = record(options);
  const Trace& trace = *recording.trace;
  Json object = jsonHead(trace);
  explain::Prose prose;
  if (recording.step.valid() && options.line > 0) {
    object["step"] = recording.step.value;
    prose = ofLine(trace, recording.step, options.line, object);
  } else if (recording.step.valid()) {
    const SymbolId function = subjectOf(options, recording);
    object.update({{"step", recording.step.value},
                   {"function", text::Names(trace, recording.step).of(function)}});
    prose = options.resource ? ofResource(trace, function, *options.resource, object)
            : !options.cost.empty()
                ? ofCost(trace, {recording.step, function}, options.cost, object)
            : !options.callee.empty()
                ? ofCall(trace, {recording.step, function}, options.callee, object)
            : options.value.empty()
                ? ofAttribute(trace, recording.step, function, options.attribute, object)
                : ofValue(trace, recording.step, function, options.value, object);
  }
  options.json ? printJson(object) : printProse(prose);
  return recording.status();
}

} // namespace lanescope::app
