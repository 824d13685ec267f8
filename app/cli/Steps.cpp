#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Terminal.h"
#include "core/explain/Dialects.h"
#include "core/explain/Naming.h"
#include "core/explain/Overview.h"
#include "core/explain/UsersCode.h"
#include "core/explain/WhyResource.h"
#include "core/text/Tokens.h"
#include "views/common/Text.h"

namespace lanescope::app {
namespace {

using namespace trace;

Json toJson(const Trace& trace, StepIndex index, const explain::DialectCounts& counts) {
  constexpr std::array languages{"llvm", "mlir", "mir", "asm"};
  constexpr std::array unitKinds{"module", "scc", "function", "loop", "op"};
  const Step& step = trace.step(index);
  Json object{{"index", index.value},
              {"pass", trace.string(step.pass)},
              {"class", trace.string(step.passClass)},
              {"unit", trace.string(step.unit.name)},
              {"unitKind", unitKinds.at(static_cast<std::size_t>(step.unit.kind))},
              {"language", languages.at(static_cast<std::size_t>(step.language))},
              {"changed", step.changed},
              {"seconds", step.inferred ? Json() : Json(std::round(step.seconds * 1e7) / 1e7)}};
  if (step.inferred)
    object["inferred"] = true;
  const Module& module = trace.module(step.module);
  if (step.failed)
    object["failed"] = true;
  if (const Version* version = step.changed ? trace.versionAt(step.unit.function, index) : nullptr;
      version && version->peak)
    object["peak"] = jsonOf(*version->peak);
  if (module.chunk > 0)
    object["chunk"] = module.chunk;
  if (module.parent.valid())
    object["module"] = module.name;
  if (step.language == Language::Mlir && (step.changed || trace.isInput(index)))
    for (const auto& [dialect, series] : counts.dialects())
      if (const std::int64_t count = series[counts.positionOf(index)]; count > 0)
        object["dialects"][dialect] = count;
  addNotes(trace, index, object);
  return object;
}

std::string tableRow(const std::array<std::string, 7>& cells, bool marked) {
  return padded(cells[0], 7) + (marked ? inked(Ink::Yellow, " * ") : "   ") +
         padded(cells[1], -30) + padded(cells[2], 6) + padded(cells[3], 6) + padded(cells[4], 6) +
         padded(cells[5], 9) + "  " + cells[6] + '\n';
}

/// Whether the facts before or after the step are yet to be worked out.
bool involvesDraft(const Trace& trace, StepIndex index) {
  const SymbolId function = trace.step(index).unit.function;
  const auto isDraft = [](const Version* version) { return version && version->draft; };
  return trace.step(index).changed && function.valid() &&
         (isDraft(trace.versionAt(function, index)) ||
          isDraft(trace.versionBefore(function, index)));
}

void printRow(const Trace& trace, StepIndex index) {
  const Step& step = trace.step(index);
  const Totals effect = trace.effect(index);
  const bool input = trace.isInput(index);
  const bool analysed = step.language == Language::Llvm &&
                        (!step.inferred || effect.costs != PerCostKind<std::int64_t>()) &&
                        !involvesDraft(trace, index);
  const std::int64_t rise = explain::riseOfPeak(trace, index, step.unit.function);
  const auto figure = [&](std::int64_t value) {
    return (input ? views::compactNumber(value) : views::signedNumber(value)).toStdString();
  };
  const std::string row = tableRow(
      {std::to_string(index.value), trace.string(step.pass), figure(effect.instructions),
       analysed ? figure(effect.costs[CostKind::Throughput]) : "",
       analysed ? figure(effect.divergent()) : "",
       input || step.inferred ? "" : views::duration(step.seconds).toStdString(),
       text::printable(trace.string(step.unit.name)) + (step.failed ? "  (failed)" : "") +
           (rise == 0 ? "" : "  (peak " + views::signedNumber(rise).toStdString() + " VGPRs)") +
           (trace.noteCount(index).output
                ? "  (printed; see show --step " + std::to_string(index.value) + ')'
                : "")},
      step.changed);
  print(step.changed || input ? row : inked(Ink::Dim, row));
}

void printOverview(const Trace& trace, bool asJson) {
  std::optional<JsonList> list;
  if (asJson)
    list.emplace(jsonHead(trace), "overview");
  const std::set<SymbolId> folded = explain::foldedAt(trace, StepIndex(0));
  for (SymbolId function(0); function.value < trace.symbolCount(); ++function.value) {
    const Version* const version = text::nearestVersion(trace, function, StepIndex(0));
    if (!version || version->kind != SymbolKind::Function || version->declaration ||
        folded.contains(function))
      continue;
    const std::vector<explain::KeyStep> steps = explain::keyStepsOf(trace, function);
    if (!list && !steps.empty())
      print(inked(Ink::Bold, text::printable(version->demangled.empty() ? version->name
                                                                        : version->demangled)) +
            '\n');
    for (const auto& [step, phrase] : steps)
      if (const std::string& pass = trace.string(trace.step(step).pass); list)
        list->add(
            {{"function", version->name}, {"step", step.value}, {"pass", pass}, {"text", phrase}});
      else
        print(padded(std::to_string(step.value), 7) + "  " + padded(pass, -24) + ' ' +
              text::printable(phrase) + '\n');
  }
}

} // namespace

ExitStatus runSteps(const Options& options) {
  const Recording recording = record(options);
  const Trace& trace = *recording.trace;
  if (options.overview) {
    printOverview(trace, options.json);
    return recording.status();
  }
  std::optional<JsonList> list;
  if (options.json)
    list.emplace(jsonHead(trace), "steps");
  else if (trace.stepCount() > 0)
    print(
        inked(Ink::Bold, tableRow({"step", "pass", "inst", "cost", "div", "time", "unit"}, false)));

  std::int64_t changed = 0;
  explain::DialectCounts counts;
  for (StepIndex index(0); index.value < trace.stepCount(); ++index.value) {
    changed += trace.step(index).changed ? 1 : 0;
    if (const ModuleId id = trace.step(index).module; trace.stepsOf(id).first == index) {
      const Module& module = trace.module(id);
      if (list)
        counts = {trace, id};
      else if (module.parent.valid() || module.chunk > 0)
        print(inked(Ink::Bold, module.chunk > 0 ? "chunk " + std::to_string(module.chunk)
                                                : text::printable(module.name)) +
              '\n');
    }
    if (options.changedOnly && !trace.step(index).changed)
      continue;
    if (list)
      list->add(toJson(trace, index, counts));
    else
      printRow(trace, index);
  }
  if (!list && trace.stepCount() > 0)
    print('\n' + views::counted(trace.lastStep().value, "step").toStdString() + "; " +
          std::to_string(changed) + " changed the IR (*)\n");
  return recording.status();
}

} // namespace lanescope::app
