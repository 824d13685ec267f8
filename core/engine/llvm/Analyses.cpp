#include "core/engine/llvm/Analyses.h"

#include "core/engine/llvm/Fatal.h"
#include "core/engine/llvm/Subtarget.h"
#include "core/flow/Divergence.h"
#include "core/text/Seeds.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using BlockIndices = DenseMap<const BasicBlock*, trace::BlockIndex>;

constexpr trace::PerCostKind<TargetTransformInfo::TargetCostKind> llvmCostKinds{
    {TargetTransformInfo::TCK_RecipThroughput, TargetTransformInfo::TCK_Latency,
     TargetTransformInfo::TCK_CodeSize, TargetTransformInfo::TCK_SizeAndLatency}};

trace::Seed seedOf(const Value& value, const TargetTransformInfo& target) {
  switch (target.getInstructionUniformity(&value)) {
  case InstructionUniformity::NeverUniform:
    return trace::Seed::SourceOfDivergence;
  case InstructionUniformity::AlwaysUniform:
    return trace::Seed::AlwaysUniform;
  default:
    return trace::Seed::None;
  }
}

void addCycles(const CycleInfo& cycles, const BlockIndices& indices, trace::Body& body) {
  for (const Cycle* outermost : cycles.toplevel_cycles())
    for (const Cycle* cycle : depth_first(outermost)) {
      trace::Cycle& described = body.cycles.emplace_back();
      for (const BasicBlock* entry : cycle->entries())
        described.entries.push_back(indices.at(entry));
      for (const BasicBlock* block : cycle->blocks())
        described.blocks.push_back(indices.at(block));
    }
}

} // namespace

trace::PerCostKind<trace::Cost> costsOf(const Instruction& inst,
                                        const TargetTransformInfo& target) {
  trace::PerCostKind<trace::Cost> costs;
  for (const trace::CostKind kind : trace::costKinds) {
    const InstructionCost cost = target.getInstructionCost(&inst, llvmCostKinds[kind]);
    costs[kind] = cost.isValid() ? trace::Cost{trace::Cost::State::Known, cost.getValue()}
                                 : trace::Cost{trace::Cost::State::Invalid};
  }
  return costs;
}

FunctionAnalysisManager analysesFor(const TargetMachine* machine) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  analyses.registerPass([] { return UniformityInfoAnalysis(); });
  analyses.registerPass(
      [&] { return machine ? machine->getTargetIRAnalysis() : TargetIRAnalysis(); });
  return analyses;
}

void Analyses::analyse(Function& function, trace::Body& body, trace::Version& version) {
  FunctionAnalysisManager analyses = analysesFor(machine_.get());
  const TargetTransformInfo& target = analyses.getResult<TargetIRAnalysis>(function);
  if (const MCSubtargetInfo* subtarget = machine_ ? machine_->getSubtargetImpl(function) : nullptr)
    version.target = describe(*subtarget);
  if (function.isDeclaration())
    return;

  UniformityInfo& uniformity = analyses.getResult<UniformityInfoAnalysis>(function);
  const bool canDiverge = target.hasBranchDivergence(&function);
  version.target.singleLane = version.target.hasDivergence && !canDiverge;
  for (auto [argument, facts] : zip(function.args(), body.arguments)) {
    facts.uniformity = trace::uniformityOf(uniformity.isDivergent(&argument));
    facts.seed = canDiverge ? seedOf(argument, target) : trace::Seed::None;
  }
  for (auto [inst, facts] : zip(instructions(function), body.instructions)) {
    facts.uniformity = trace::uniformityOf(
        inst.isTerminator() ? uniformity.hasDivergentTerminator(*inst.getParent())
                            : uniformity.isDivergent(static_cast<const Value*>(&inst)));
    facts.seed = canDiverge ? seedOf(inst, target) : trace::Seed::None;
  }

  BlockIndices indices;
  for (const BasicBlock& block : function)
    indices.try_emplace(&block, indices.size());
  addCycles(analyses.getResult<CycleAnalysis>(function), indices, body);
  for (auto [inst, facts] : zip(instructions(function), body.instructions))
    facts.costs = costsOf(inst, target);
}

void Analyses::run(Function& function, trace::Body& body, trace::Version& version) {
  version.analysed = guard('@' + version.name, [&] { analyse(function, body, version); }) &&
                     !function.isDeclaration();
  if (version.analysed)
    flow::markDivergence(body, text::knownSeeds(body, version.role));
}

bool Analyses::guard(const std::string& subject, function_ref<void()> work) {
  transcript_.setObserving(true);
  const auto failure = attempt(work);
  transcript_.setObserving(false);
  if (failure)
    transcript_.warn("LLVM's analyses gave up on " + subject + " (" + *failure +
                     "), so some facts are unknown");
  return !failure;
}

} // namespace lanescope::engine
