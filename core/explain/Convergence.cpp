#include "core/explain/Convergence.h"

#include "core/explain/CallGraph.h"
#include "core/explain/Naming.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <map>

namespace lanescope::explain {
namespace {

using namespace trace;

/// Each function that is not convergent, with the convergent one that it reaches.
std::map<SymbolId, SymbolId> findHiders(const Trace& trace, StepIndex step) {
  const CallGraph graph(trace, step);
  std::map<SymbolId, SymbolId> hiders;
  std::vector<std::pair<const FunctionFacts*, SymbolId>> pending;
  // clang marks every function, so only an intrinsic or a declaration is sure to mean it.
  for (const FunctionFacts& function : graph.functions())
    if (function.convergent && function.version->declaration)
      pending.emplace_back(&function, function.symbol);
  for (std::set<SymbolId> seen; !pending.empty();) {
    const auto [function, operation] = pending.back();
    pending.pop_back();
    for (const SymbolId symbol : function->callers)
      if (const FunctionFacts* caller = graph.find(symbol); seen.insert(symbol).second) {
        if (!caller->convergent && !caller->callers.empty())
          hiders.emplace(symbol, operation);
        pending.emplace_back(caller, operation);
      }
  }
  return hiders;
}

/// Where a call stands: its block, by name and by the instruction that ends it.
struct CallPlace {
  std::string block;
  InstructionId end;
};

std::map<InstructionId, CallPlace> placesOf(const Trace& trace, const Change& state,
                                            SymbolId callee) {
  const Body body = trace.body(trace.version(state.version));
  const std::vector<InstructionId> ids = trace.identities(state);
  std::map<InstructionId, CallPlace> places;
  for (const Block& block : body.blocks)
    for (std::uint32_t at = block.firstInstruction, end = at + block.instructionCount; at < end;
         ++at)
      if (const Instruction& each = body.instructions.at(at);
          each.callee == callee && !isConvergent(trace, state.step, each))
        places[ids.at(at)] = {block.name, ids.at(end - 1)};
  return places;
}

/// "copies" or "moves", with the call; or nothing.
std::optional<std::pair<const char*, InstructionId>>
findDeed(const Trace& trace, const Change& before, const Change& after, SymbolId callee) {
  const auto was = placesOf(trace, before, callee);
  const auto is = placesOf(trace, after, callee);
  const std::vector<InstructionId> left = trace.identities(after);
  for (const auto& [call, place] : is) {
    const auto old = was.find(call);
    if (old == was.end() && !was.empty() && is.size() > was.size())
      return std::pair("copies", call);
    // A block that is split or merged takes its calls along, and they run as they did.
    if (old != was.end() && old->second.block != place.block && old->second.end != place.end &&
        std::ranges::count(left, old->second.end) > 0)
      return std::pair("moves", call);
  }
  return std::nullopt;
}

/// These may do the same to a call that is convergent.
bool keepsLanesTogether(const std::string& pass) {
  return pass.find("inline") != std::string::npos || pass == "loop-unroll-full";
}

void reviewCaller(const Trace& trace, SymbolId caller, const std::map<SymbolId, SymbolId>& hiders,
                  std::vector<Diagnostic>& found) {
  const std::span<const Change> history = trace.history(caller);
  for (std::size_t i = 1; i < history.size() && history[i].version.valid(); ++i) {
    work::checkStop();
    const Change& change = history[i];
    const Version& version = trace.version(change.version);
    const std::string& pass = trace.string(trace.step(change.step).pass);
    if (!history[i - 1].version.valid() || version.language != Language::Llvm ||
        keepsLanesTogether(pass))
      continue;
    for (const Call& call : version.calls) {
      const auto hider = hiders.find(call.callee);
      const auto deed = hider == hiders.end()
                            ? std::nullopt
                            : findDeed(trace, history[i - 1], change, call.callee);
      if (!deed)
        continue;
      const Naming naming(trace, change.step, change.step);
      const std::string callee = naming.function(call.callee).text;
      found.push_back({.severity = Severity::Warning,
                       .text = naming.step(change.step).text + ' ' + deed->first + " a call of " +
                               callee + " in " + naming.function(caller).text + ". " + callee +
                               " reaches " + naming.function(hider->second).text +
                               " but is not marked convergent, so lanes that ran it together may "
                               "no longer. Mark it convergent",
                       .step = change.step,
                       .function = caller,
                       .instruction = deed->second});
    }
  }
}

} // namespace

std::vector<Diagnostic> reviewConvergence(const Trace& trace) {
  std::vector<Diagnostic> found;
  for (ModuleId module(0); module.value < trace.moduleCount(); ++module.value) {
    const auto [first, last] = trace.stepsOf(module);
    if (first == last || trace.step(first).language != Language::Llvm)
      continue;
    if (const auto hiders = findHiders(trace, first); !hiders.empty())
      for (const SymbolId caller : trace.symbolsAt(first, SymbolKind::Function))
        reviewCaller(trace, caller, hiders, found);
  }
  std::ranges::sort(found, {},
                    [](const Diagnostic& each) { return std::pair(each.step, each.instruction); });
  return found;
}

} // namespace lanescope::explain
