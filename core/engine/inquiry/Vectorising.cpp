// The loop vectoriser gives its own reasons, as remarks.
#include "core/engine/inquiry/Topics.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

std::vector<Remedy> remediesForVectorising(const Loop& loop) {
  const Remedy apart{"mark the pointer arguments noalias", "mark the pointers `__restrict__`",
                     [](Trial& trial) {
                       for (Argument& argument : trial.function().args())
                         if (argument.getType()->isPointerTy())
                           argument.addAttr(Attribute::NoAlias);
                     }};
  const Remedy loose{"give its arithmetic the flag fast", "compile with -ffast-math",
                     [](Trial& trial) {
                       for (Instruction& inst : instructions(trial.function()))
                         if (isa<FPMathOperator>(inst))
                           inst.setFast(true);
                     }};
  const Remedy wide{
      "give the loop the hints llvm.loop.vectorize.enable true and "
      "llvm.loop.vectorize.width 2",
      "put `#pragma clang loop vectorize_width(2)` before the loop", [&loop](Trial& trial) {
        setHints(trial, loop, "llvm.loop.vectorize.",
                 {{"llvm.loop.vectorize.enable", 1}, {"llvm.loop.vectorize.width", 2}});
      }};
  return {apart, loose, wide, both(apart, wide)};
}

void tellRemarks(const Loop& loop, ArrayRef<Heard> remarks, Teller& teller) {
  constexpr unsigned mostTold = 3;
  StringSet<> told;
  for (const Heard& heard : remarks) {
    StringRef reason = StringRef(heard.text).split('\n').first.split(". Use #pragma").first;
    reason.consume_front("loop not vectorized");
    reason = reason.ltrim(": ").rtrim(". ");
    if (heard.passed || !heard.block || !loop.contains(heard.block) || reason.empty() ||
        heard.name == "MissedDetails" || StringRef(heard.name).starts_with("Interleaving") ||
        told.size() >= mostTold || !told.insert(reason).second)
      continue;
    teller.blocked() << "LLVM says: " << Strong{reason.str()};
    if (heard.instruction && !heard.instruction->isTerminator())
      teller << ", at " << Culprit{heard.instruction};
    teller << ".";
  }
}

} // namespace

protocol::Account accountOfVectorising(Lab& lab, Loop& loop, const Instruction& branch) {
  Teller teller(lab, protocol::Account::Topic::Vectorising, branch);
  if (tellIfUnoptimised(lab.function(), teller))
    return teller.account;
  if (!loop.isInnermost()) {
    teller.blocked() << "Only innermost loops are vectorised, and this holds the loop of "
                     << Culprit{loop.getSubLoops().front()->getHeader()->getTerminator()} << ".";
    return teller.account;
  }
  std::vector<Heard> remarks;
  const auto vectorises = [&](Trial& trial) -> std::optional<std::string> {
    remarks = trial.run({"loop-vectorize"});
    for (const Heard& heard : remarks)
      if (heard.name == "Vectorized" && heard.block == loop.getHeader())
        return heard.text;
    return std::nullopt;
  };
  if (teller.tellIfPossible("loop-vectorize", vectorises))
    return teller.account;
  tellRemarks(loop, remarks, teller);
  teller.orUnknown();
  teller.offer(remediesForVectorising(loop), vectorises);
  if (const TargetTransformInfo& target = lab.get<TargetIRAnalysis>(); target.hasBranchDivergence())
    teller.aside() << "On a GPU each lane runs the loop by itself, and its vectors have "
                   << static_cast<std::int64_t>(
                          target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
                              .getFixedValue())
                   << " bits here, so vectorising seldom pays.";
  return teller.account;
}

} // namespace lanescope::engine
