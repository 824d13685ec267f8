// The decision is that of LLVM's getInlineCost(), which the inliner obeys.
#include "core/engine/inquiry/Topics.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

InlineCost decide(const Lab& lab, CallBase& call) {
  Managers managers(lab.machine());
  FunctionAnalysisManager& analyses = managers.functions;
  InlineParams parameters = getInlineParams(lab.inquiry().level, 0);
  parameters.ComputeFullInlineCost = true;
  return getInlineCost(
      call, parameters, analyses.getResult<TargetIRAnalysis>(*call.getCalledFunction()),
      [&](Function& each) -> AssumptionCache& {
        return analyses.getResult<AssumptionAnalysis>(each);
      },
      [&](Function& each) -> const TargetLibraryInfo& {
        return analyses.getResult<TargetLibraryAnalysis>(each);
      });
}

/// What a reason that LLVM gives in words is about.
const Instruction* findInCallee(const Function& callee, StringRef reason) {
  for (const Instruction& inst : instructions(callee)) {
    const auto* call = dyn_cast<CallBase>(&inst);
    const auto* variable = dyn_cast<AllocaInst>(&inst);
    if ((reason.contains("recursive") && call && call->getCalledFunction() == &callee) ||
        (reason.contains("alloca") && variable && !variable->isStaticAlloca()) ||
        (reason.contains("indirect branch") && isa<IndirectBrInst>(inst)) ||
        (reason.contains("noduplicate") && call && call->cannotDuplicate()) ||
        (reason.contains_insensitive("vararg") && isa<VAStartInst>(inst)))
      return &inst;
  }
  return nullptr;
}

void tellRefusal(const CallBase& call, const InlineCost& cost, Teller& teller) {
  const Function& callee = *call.getCalledFunction();
  const StringRef reason = cost.getReason() ? cost.getReason() : "";
  if (cost.isVariable())
    teller.blocked() << Culprit{&callee} << " is too large: inlining it here has a cost of "
                     << cost.getCost() << ", and the "
                     << Strong{"threshold is " + std::to_string(cost.getThreshold())} << ".";
  else if (callee.hasOptNone())
    tellIfUnoptimised(callee, teller);
  else if (reason.starts_with("noinline"))
    teller.blocked() << Culprit{callee.hasFnAttribute(Attribute::NoInline)
                                    ? static_cast<const Value*>(&callee)
                                    : &call}
                     << " is marked " << Strong{"noinline"} << ".";
  else if (reason == "interposable")
    teller.blocked() << Culprit{&callee} << " is " << Strong{"weak"}
                     << ": the linker may put another definition in its place.";
  else if (const Instruction* inst = findInCallee(callee, reason))
    teller.blocked() << "LLVM says of " << callee << ": " << Strong{reason.str()} << ", at "
                     << Culprit{inst} << ".";
  else
    teller.blocked() << "LLVM says of " << Culprit{&callee} << ": " << Strong{reason.str()} << ".";
}

std::vector<Remedy> remediesForInlining(const CallBase& call) {
  const Function* const callee = call.getCalledFunction();
  const Remedy allow{"take noinline off", "take `__noinline__` off", [callee, &call](Trial& trial) {
                       trial.copyOf(callee)->removeFnAttr(Attribute::NoInline);
                       trial.copyOf(&call)->removeFnAttr(Attribute::NoInline);
                     }};
  const Remedy force{
      "mark the callee alwaysinline", "mark the function `__forceinline__`",
      [callee](Trial& trial) { trial.copyOf(callee)->addFnAttr(Attribute::AlwaysInline); }};
  if (callee->hasOptNone())
    return {};
  if (call.isNoInline())
    return {allow, both(allow, force)};
  std::vector<Remedy> remedies;
  if (callee->isInterposable())
    remedies.push_back({"make the callee internal", "make the function `static`, and not weak",
                        [callee](Trial& trial) {
                          trial.copyOf(callee)->setLinkage(GlobalValue::InternalLinkage);
                        }});
  for (const Attribute own : callee->getAttributes().getFnAttrs()) {
    const StringRef name = own.isStringAttribute() ? own.getKindAsString() : "";
    const Attribute wanted = call.getCaller()->getFnAttribute(name);
    if (name.empty() || wanted == own)
      continue;
    const std::string text = "give both functions the same \"" + name.str() + '"';
    remedies.push_back({text, text, [=](Trial& trial) {
                          trial.copyOf(callee)->removeFnAttr(name);
                          if (wanted.isValid())
                            trial.copyOf(callee)->addFnAttr(wanted);
                        }});
  }
  remedies.push_back(force);
  return remedies;
}

} // namespace

protocol::Account accountOfInlining(Lab& lab, CallBase& call) {
  Teller teller(lab, protocol::Account::Topic::Inlining, call);
  const Function* const callee = call.getCalledFunction();
  if (!callee) {
    teller.blocked() << "The call is " << Strong{"indirect"} << ": LLVM does not know what "
                     << Culprit{call.getCalledOperand()} << " points to, or its type differs.";
    return teller.account;
  }
  if (callee->isDeclaration()) {
    teller.blocked() << Culprit{callee} << " is " << Strong{"only declared"}
                     << ", so there is no body to put here. Define it in this file, or link its "
                        "module in before optimising.";
    return teller.account;
  }
  const auto inlines = [&](Trial& trial) -> std::optional<std::string> {
    const InlineCost cost = decide(lab, *trial.copyOf(&call));
    if (!cost)
      return std::nullopt;
    return cost.isAlways()
               ? "the inliner always takes it"
               : "the inliner takes it, at a cost of " + std::to_string(cost.getCost()) +
                     " and a threshold of " + std::to_string(cost.getThreshold());
  };
  const InlineCost cost = decide(lab, call);
  if (Trial asItIs(lab); cost) {
    teller.possible() << "Asked now, " << inlines(asItIs).value_or("") << ".";
  } else if (!tellIfUnoptimised(lab.function(), teller)) {
    tellRefusal(call, cost, teller);
    teller.offer(remediesForInlining(call), inlines);
  }
  return teller.account;
}

} // namespace lanescope::engine
