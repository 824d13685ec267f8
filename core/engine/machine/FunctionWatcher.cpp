#include "core/engine/machine/FunctionWatcher.h"

#include "core/engine/llvm/Mixer.h"
#include "core/engine/machine/MachineText.h"
#include "core/flow/Cycles.h"
#include "core/flow/Sums.h"

#include <llvm/CodeGen/MachineUniformityAnalysis.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace lanescope::engine {

using namespace llvm;

FunctionWatcher::FunctionWatcher(const Function& function, Shared& shared)
    : shared_(shared), state_(shared.module.retire(function)),
      version_(shared.module.described(state_.version)),
      lastInIr_(trace::stepBefore(shared.writer.nextStep())), ids_(shared.writer, shared.stamps) {
  version_.language = trace::Language::Mir;
  version_.analysed = version_.declaration = false;
  version_.traits.clear();
  state_.identities = {};
  state_.cleanUp = false;
}

trace::Instruction FunctionWatcher::factsOf(std::size_t position) const {
  const Tracked& tracked = instructions()[position];
  trace::Instruction facts{.lineCount = 1, .spill = tracked.spill};
  if (tracked.location && !(shared_.stamps && shared_.stamps->areOurs()))
    facts.sourceLine = tracked.location->getLine();
  if (!pressure_.live.empty())
    facts.live = pressure_.live[position];
  if (tracked.instruction->isCall(MachineInstr::IgnoreBundle))
    for (const MachineOperand& operand : tracked.instruction->operands())
      if (operand.isGlobal() && isa<Function>(operand.getGlobal()))
        facts.callee = shared_.module.symbolOf(*operand.getGlobal());
  return facts;
}

trace::Body FunctionWatcher::list(const MachineFunction& function, std::vector<Piece*>& pieces) {
  trace::Body body{.language = trace::Language::Mir};
  std::uint32_t line = 0;
  const auto add = [&](Piece& piece, const auto& print) {
    if (piece.text.empty())
      piece = Piece(print());
    pieces.push_back(&piece);
    line += piece.lineCount;
  };
  shared_.slots.incorporateFunction(function.getFunction());
  const bool withLocations = !shared_.stamps || !shared_.stamps->areOurs();
  body.instructions.reserve(instructions().size());
  pieces.reserve(instructions().size() + function.size() + 2);

  std::vector<trace::BlockIndex> places(function.getNumBlockIDs());
  for (const auto& [place, block] : enumerate(function))
    places[block.getNumber()] = place;
  add(parts_[fingerprint(function)], [&] { return textOf(function); });
  for (const MachineBasicBlock& block : function) {
    add(parts_[fingerprint(block)], [&] { return textOf(block, shared_.slots); });
    trace::Block& listed = body.blocks.emplace_back("bb." + std::to_string(block.getNumber()),
                                                    body.instructions.size());
    for (const MachineBasicBlock* after : block.successors())
      listed.successors.push_back(places[after->getNumber()]);
    for (const MachineInstr& instruction : block.instrs()) {
      const std::size_t position = body.instructions.size();
      body.instructions.emplace_back(factsOf(position)).line = line;
      ++listed.instructionCount;
      add(ids_.all()[position].line, [&] {
        const bool inside = instruction.isBundledWithPred();
        const char* ending = inside == instruction.isBundledWithSucc() ? "\n"
                             : inside                                  ? "\n  }\n"
                                                                       : " {\n";
        return (Twine(inside ? "    " : "  ") + textOf(instruction, shared_.slots, withLocations) +
                ending)
            .str();
      });
    }
  }
  add(end_, [&] { return "# End machine code for function " + function.getName().str() + ".\n"; });
  return body;
}

void FunctionWatcher::addDivergence(MachineFunction& function, trace::Body& body) const {
  MachineCycleInfo cycles;
  cycles.compute(function);
  const MachineDominatorTree dominators(function);
  MachineUniformityInfo uniformity =
      computeMachineUniformityInfo(function, cycles, dominators, true);
  for (auto [tracked, facts] : zip(instructions(), body.instructions)) {
    const MachineInstr& instruction = *tracked.instruction;
    for (const MachineOperand& operand : instruction.explicit_operands())
      if (operand.isReg() && operand.isDef() && operand.getReg().isVirtual()) {
        facts.uniformity = std::max(facts.uniformity,
                                    trace::uniformityOf(uniformity.isDivergent(operand.getReg())));
      } else if (operand.isMBB() && !instruction.isPHI()) {
        facts.uniformity = trace::uniformityOf(uniformity.hasDivergentTerminator(*tracked.block));
        break;
      }
  }
}

bool FunctionWatcher::check(MachineFunction& function, trace::StepIndex step) {
  Mixer outline;
  outline.add(fingerprint(function), allocated_);
  for (const MachineBasicBlock& block : function)
    outline.add(fingerprint(block));
  const bool moved = ids_.follow(function, state_.replaced);
  if (std::exchange(outline_, outline.result()) == outline.result() && !moved)
    return false;

  std::vector<trace::InstructionId> ids;
  ids.reserve(instructions().size());
  for (const Tracked& each : instructions())
    ids.push_back(each.id);
  const bool amdgcn = function.getTarget().getTargetTriple().isAMDGCN();
  if (amdgcn && !shared_.files)
    shared_.files.emplace(*function.getSubtarget().getRegisterInfo());
  if (amdgcn && shared_.files)
    pressure_ = Pressure::of(function, ids, *shared_.files, allocated_);

  std::vector<Piece*> pieces;
  trace::Body body = list(function, pieces);
  Mixer text;
  for (const Piece* piece : pieces)
    text.add(piece->hash);
  state_.visible = std::exchange(text_, text.result()) != text.result();
  if (state_.visible) {
    // Only AMDGPU tells this analysis where divergence starts.
    if (amdgcn && function.getRegInfo().isSSA() && !function.empty())
      shared_.module.analyses().guard('@' + version_.name, [&] { addDivergence(function, body); });
    body.cycles = flow::findLoops(body.blocks);
    body.atVgprPeak = pressure_.atVgprPeak;
    body.atSgprPeak = pressure_.atSgprPeak;
    body.allowed = pressure_.allowed;
    version_.totals = {.instructions = std::ssize(ids)};
    version_.peak = trace::peakOf(body);
    flow::placeCalls(version_.calls, body);
    version_.body = store_.attach(std::move(body), pieces, shared_.writer);
    state_.version = shared_.writer.add(version_);
  }
  if (ids != identities_) {
    identities_ = ids;
    state_.identities = ids.empty() ? trace::BlobId() : shared_.writer.attach(std::move(ids));
  } else if (!state_.visible && state_.replaced.empty()) {
    return false;
  }
  state_.step = step;
  shared_.writer.add(state_);
  state_.replaced.clear();
  return state_.visible;
}

void FunctionWatcher::finish() {
  ids_.forget();
  pressure_ = {};
  identities_ = std::vector<trace::InstructionId>();
  parts_ = decltype(parts_)();
}

} // namespace lanescope::engine
