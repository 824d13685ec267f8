#include "app/cli/Commands.h"
#include "app/cli/RunReport.h"
#include "app/cli/Simulating.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/diff/Alignment.h"
#include "core/runner/Bisection.h"
#include "core/text/Lines.h"
#include "core/text/Names.h"
#include "core/text/Tokens.h"

namespace lanescope::app {
namespace {

/// The lines that the step changed in each function, with a few around them.
std::string diffOf(const trace::Trace& trace, trace::StepIndex step) {
  constexpr std::size_t around = 2;
  std::string text;
  for (const trace::Change& change : trace.changesAt(step)) {
    const trace::Version* version = text::nearestVersion(trace, change.symbol, step);
    if (!change.visible || !version || version->kind != trace::SymbolKind::Function)
      continue;
    diff::Listing before = diff::listFunction(trace, change.symbol, trace::stepBefore(step));
    diff::Listing after = diff::listFunction(trace, change.symbol, step);
    for (diff::Listing* lines : {&before, &after})
      std::erase_if(
          *lines, [](const diff::Line& line) { return line.kind == diff::Line::Kind::Definition; });
    const std::vector<diff::Row> rows = diff::align(before, after);
    text += "@@ " + runner::plainNameOf(trace, step, version->name) + '\n';
    for (std::size_t at = 0, shown = 0; at < rows.size(); ++at) {
      const auto near = std::span(rows)
                            .first(std::min(at + around + 1, rows.size()))
                            .subspan(at - std::min(at, around));
      if (std::ranges::all_of(near,
                              [](const diff::Row& row) { return row.edit == diff::Edit::Same; }))
        continue;
      text += shown > 0 && shown < at ? " …\n" : "";
      shown = at + 1;
      const diff::Row& row = rows[at];
      if (row.edit != diff::Edit::Same && row.before != diff::Row::noLine)
        text += '-' + before[row.before].text + '\n';
      if (row.after != diff::Row::noLine)
        text += (row.edit == diff::Edit::Same ? ' ' : '+') + after[row.after].text + '\n';
    }
  }
  return text;
}

Json jsonOfVerdict(const runs::Verdict& verdict, const trace::Trace& trace) {
  const bool isFound = verdict.step.valid();
  std::string text;
  for (const std::string& paragraph : verdict.paragraphs)
    text += (text.empty() ? "" : "\n") + paragraph;
  Json object = jsonHead(trace);
  object.update({{"simulated", true},
                 {"step", isFound ? Json(verdict.step.value) : Json()},
                 {"pass", isFound ? Json(trace.string(trace.step(verdict.step).pass)) : Json()},
                 {"text", text},
                 {"blame", !isFound ? Json() : Json(verdict.earlier.empty() ? "pass" : "program")},
                 {"value", nullptr},
                 {"earlierFindings", jsonOf(verdict.earlier)},
                 {"newFindings", jsonOf(verdict.fresh)},
                 {"diff", isFound ? diffOf(trace, verdict.step) : ""}});
  if (const auto& value = verdict.value) {
    object["value"] = {{"where", value->where}, {"before", value->before}, {"after", value->after}};
    if (const auto& store = value->store)
      object["value"].update(
          {{"block", store->block},
           {"thread", store->thread},
           {"line", store->place().line > 0 ? Json(store->place().line) : Json()}});
  }
  return object;
}

} // namespace

ExitStatus runBisect(const Options& options) {
  launchOf(options.run); // Wrong usage is told before any work.
  const input::Input file = readInput(options);
  const Recording recording = record(file, forSimulation(options, file));
  const trace::Trace& trace = *recording.trace;
  trace::StepIndex last = stepToSimulate(recording, options);
  if (!last.valid()) {
    if (options.json)
      printJson(jsonHead(trace));
    return ExitStatus::Failed;
  }
  const trace::StepRange steps = runner::runnableSteps(trace, last);
  last = options.position.step == Position::last ? steps.last : last;
  const runner::Simulated captured = captureAt(steps.first, file, recording, options);

  const Interruptible interruptible;
  const runs::Verdict verdict = runner::bisect(
      captured, {trace, last, options.request, interruption()}, [&](trace::StepIndex step) {
        if (isTerminal(stderr))
          std::fprintf(stderr, "\x1b[Ksimulating step %u of %u\r", step.value, last.value);
      });
  if (isTerminal(stderr))
    std::fputs("\x1b[K", stderr);
  if (options.json) {
    printJson(jsonOfVerdict(verdict, trace));
    return ExitStatus::Done;
  }
  for (const std::string& paragraph : verdict.paragraphs)
    print(text::printable(paragraph) + '\n');
  if (verdict.step.valid()) {
    print("\n");
    printDiff(diffOf(trace, verdict.step));
  }
  printNote("all of this is simulated");
  return ExitStatus::Done;
}

} // namespace lanescope::app
