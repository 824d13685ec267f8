#include "app/cli/Subjects.h"

#include "core/explain/Naming.h"
#include "core/explain/WhyValue.h"

namespace lanescope::app {

using namespace trace;

namespace {

/// Machine code has no names for values, so there they are those of the optimised IR.
StepIndex stepOfValues(const Trace& trace, StepIndex step, SymbolId function) {
  const Version* version = trace.versionAt(function, step);
  const explain::Snapshot last = version && version->language == Language::Asm
                                     ? explain::lastIn(trace, function, Language::Llvm)
                                     : explain::Snapshot();
  return last.function == function ? last.step : step;
}

} // namespace

SymbolId subjectOf(const Options& options, const Recording& recording) {
  if (recording.function.valid())
    return recording.function;
  const Trace& trace = *recording.trace;
  const std::string& value = options.cost.empty() ? options.value : options.cost;
  std::vector<SymbolId> candidates = trace.symbolsAt(recording.step, SymbolKind::Function);
  std::erase_if(candidates, [&](SymbolId function) {
    return trace.versionAt(function, recording.step)->declaration ||
           (!value.empty() && !explain::findValue(trace, recording.step, function, value).valid() &&
            !explain::findValue(trace, stepOfValues(trace, recording.step, function), function,
                                value)
                 .valid());
  });
  std::erase_if(candidates, [&](SymbolId function) {
    return !options.callee.empty() &&
           !firstCallOf(trace, {recording.step, function}, options.callee).valid();
  });
  // Occupancy and its kin are a kernel's.
  const auto isPlain = [&](SymbolId each) {
    return trace.versionAt(each, recording.step)->role == Role::Plain;
  };
  if (options.resource && !std::ranges::all_of(candidates, isPlain))
    std::erase_if(candidates, isPlain);
  if (candidates.size() != 1)
    throw CommandError(ExitStatus::WrongUsage, candidates.empty() && !value.empty()
                                                   ? "no function has a value " + value
                                               : candidates.empty() && !options.callee.empty()
                                                   ? "no function calls " + options.callee
                                                   : "say which function with --function");
  return candidates.front();
}

std::pair<explain::Snapshot, explain::ValueRef> findValue(const Trace& trace, explain::Snapshot at,
                                                          const std::string& name) {
  if (!explain::findValue(trace, at.step, at.function, name).valid())
    at.step = stepOfValues(trace, at.step, at.function);
  const explain::ValueRef value = explain::findValue(trace, at.step, at.function, name);
  if (!value.valid())
    throw CommandError(ExitStatus::WrongUsage, text::Names(trace, at.step).of(at.function) +
                                                   " has no value or block " + name + " at step " +
                                                   std::to_string(at.step.value));
  return {at, value};
}

explain::ValueRef firstCallOf(const Trace& trace, explain::Snapshot at, const std::string& callee) {
  const SymbolId wanted = text::Names(trace, at.step).findFunction(callee);
  for (const Call& call : trace.versionAt(at.function, at.step)->calls)
    if (call.callee == wanted && wanted.valid())
      return explain::Naming(trace, at.step, at.step).valueAt(at.function, call.firstSite);
  return {};
}

} // namespace lanescope::app
