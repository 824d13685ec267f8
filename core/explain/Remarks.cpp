#include "core/explain/Remarks.h"

#include "core/explain/Convergence.h"
#include "core/explain/Naming.h"
#include "core/explain/SourceMap.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <charconv>

namespace lanescope::explain {
namespace {

using namespace trace;

/// Of `file:line:column`.
int lineIn(std::string_view location) {
  location = location.substr(0, location.rfind(':'));
  location.remove_prefix(location.rfind(':') + 1);
  int line = 0;
  std::from_chars(location.data(), location.data() + location.size(), line);
  return line;
}

/// The first name that the text quotes, as the inliner does its callee's.
std::string_view quotedIn(std::string_view text) {
  return text.starts_with('\'') ? text.substr(1, text.find('\'', 1) - 1) : "";
}

class RemarkReader {
public:
  explicit RemarkReader(const Trace& trace)
      : trace_(trace), source_(trace),
        helpers_(trace.origin().helpers.begin(), trace.origin().helpers.end()) {
    for (const SourceLines& function : trace.origin().sourceLines)
      starts_[function.function] = static_cast<int>(function.first);
    for (SymbolId symbol(0); symbol.value < trace.symbolCount(); ++symbol.value)
      for (const Change& change : trace.history(symbol))
        if (change.version.valid())
          symbols_[{change.module, trace.version(change.version).name}] = symbol;
  }

  Remark complete(Note note) const {
    Remark remark{std::move(note)};
    const Step& step = trace_.step(remark.step);
    if (const auto found = symbols_.find({step.module, remark.function});
        !remark.function.empty() && found != symbols_.end())
      remark.symbol = found->second;
    remark.ofHelper =
        helpers_.contains(remark.function) || helpers_.contains(quotedIn(remark.text));
    remark.line =
        remark.location.empty() ? source_.lineOf(remark.instruction) : lineIn(remark.location);
    // What the back end says of no instruction is about the whole function.
    if (const auto start = starts_.find(remark.function);
        remark.line == 0 && step.backEnd && start != starts_.end())
      remark.line = start->second;
    return remark;
  }

private:
  const Trace& trace_;
  SourceMap source_;
  std::set<std::string_view> helpers_;
  std::map<std::string_view, int> starts_;
  std::map<std::pair<ModuleId, std::string_view>, SymbolId> symbols_;
};

} // namespace

std::vector<Remark> remarksOf(const Trace& trace, std::span<const StepIndex> steps) {
  const RemarkReader reader(trace);
  std::vector<Remark> remarks;
  for (const StepIndex step : steps) {
    work::checkStop();
    for (Note& note : trace.notes(step))
      if (note.kind != NoteKind::Output && note.kind != NoteKind::State)
        remarks.push_back(reader.complete(std::move(note)));
  }
  return remarks;
}

std::vector<Remark> remarksOf(const Trace& trace) {
  std::vector<StepIndex> steps;
  for (StepIndex step(0); step.value < trace.stepCount(); ++step.value)
    if (trace.noteCount(step).remarks > 0)
      steps.push_back(step);
  std::vector<Remark> remarks = remarksOf(trace, steps);
  for (const Diagnostic& warning : reviewConvergence(trace))
    remarks.insert(std::ranges::upper_bound(remarks, warning.step, {}, &Remark::step),
                   {{.step = warning.step,
                     .kind = NoteKind::Analysis,
                     .name = "HiddenConvergence",
                     .function = trace.versionAt(warning.function, warning.step)->name,
                     .text = warning.text,
                     .instruction = warning.instruction},
                    warning.function,
                    SourceMap(trace).lineOf(warning.instruction)});
  return remarks;
}

Link placeOf(const Trace& trace, const Remark& remark) {
  Link link{remark.step, remark.symbol};
  if (!remark.instruction.valid())
    return link;
  for (const StepIndex step : {remark.step, stepBefore(remark.step)})
    if (const Change* state = trace.stateAt(remark.symbol, step)) {
      const std::vector<InstructionId> ids = trace.identities(*state);
      const InstructionId origin = ancestorAt(trace, remark.instruction, StepIndex(0));
      auto found = std::ranges::find(ids, remark.instruction);
      if (found == ids.end() && origin.valid())
        found = std::ranges::find(
            ids, origin, [&](InstructionId id) { return ancestorAt(trace, id, StepIndex(0)); });
      if (found != ids.end()) {
        link.value.instruction = *found;
        break;
      }
    }
  return link;
}

int weightOf(const Remark& remark) {
  static const std::map<std::string_view, int> weights{{"HiddenConvergence", 6},
                                                       {"LoopSpillReloadCopies", 5},
                                                       {"FailedRequestedUnrolling", 5},
                                                       {"FullUnrollAsDirectedTooLarge", 5},
                                                       {"UnrollAsDirectedTooLarge", 5},
                                                       {"FailedRequestedVectorization", 5},
                                                       {"TooCostly", 4},
                                                       {"NeverInline", 4},
                                                       {"FullyUnrolled", 3},
                                                       {"PartialUnrolled", 3},
                                                       {"Vectorized", 3},
                                                       {"Peeled", 2},
                                                       {"StoresVectorized", 2},
                                                       {"Inlined", 1},
                                                       {"AlwaysInline", 1}};
  const auto found = weights.find(remark.name);
  return found == weights.end() || remark.ofHelper ||
                 (remark.name == "LoopSpillReloadCopies" &&
                  remark.text.find("spills") == std::string::npos &&
                  remark.text.find("reloads") == std::string::npos)
             ? 0
             : found->second;
}

std::string plainTextOf(const Trace& trace, const Remark& remark) {
  std::string text = remark.text.substr(0, remark.text.find(" at callsite "));
  text.erase(0, text.find_first_not_of(' '));
  const StepIndex before = stepBefore(remark.step);
  const Naming naming(trace, before, before);
  const text::Names names(trace, before);
  for (std::size_t at = 0; (at = text.find("_Z", at)) != std::string::npos; ++at) {
    const std::size_t length = std::min(text.find_first_of("' ", at), text.size()) - at;
    if (const SymbolId function = names.findFunction(text.substr(at, length)); function.valid())
      text.replace(at, length, naming.function(function).text);
  }
  return text;
}

} // namespace lanescope::explain
