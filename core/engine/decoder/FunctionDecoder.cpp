#include "core/engine/decoder/FunctionDecoder.h"

#include "core/engine/decoder/BlockOrder.h"
#include "core/simulator/Control.h"
#include "core/simulator/Probes.h"
#include "core/simulator/Worker.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace lanescope::engine {

using namespace llvm;
using simulator::Label;
using simulator::NotModelled;
using simulator::Values;

FunctionDecoder::FunctionDecoder(KernelDecoder& kernel, Function& function,
                                 simulator::Function& made)
    : kernel_(kernel), types_(kernel.types), b_(kernel.builder), function_(function), made_(made) {
  cycles_.compute(function);
  if (kernel.verdicts)
    claims_ = kernel.verdicts->claimsIn(function);
}

void FunctionDecoder::addValuesOf(const Constant& constant, Values& values) {
  Type* const type = constant.getType();
  if (isa<UndefValue>(constant)) {
    using enum simulator::Doubt::Cause;
    for (const launch::Type part : types_.registersOf(type))
      values.push_back(b_.doubtful(part, isa<PoisonValue>(constant) ? Poison : Undefined));
    return;
  }
  if (type->isAggregateType() || isa<ConstantVector>(constant)) {
    for (unsigned i = 0; const Constant* member = constant.getAggregateElement(i); ++i)
      addValuesOf(*member, values);
    return;
  }
  const APInt bits = kernel_.globals.bitsOf(constant, kernel_.shared);
  for (unsigned first = 0; const launch::Type part : types_.registersOf(type)) {
    values.push_back(b_.constant(part, bits.extractBitsAsZExtValue(part.bits, first)));
    first += part.bits;
  }
}

Values FunctionDecoder::valuesOf(const llvm::Value& value) {
  if (const auto known = values_.find(&value); known != values_.end())
    return known->second;
  const Types registers = types_.registersOf(value.getType());
  Values made;
  if (const auto* constant = dyn_cast<Constant>(&value); constant && !registers.empty())
    addValuesOf(*constant, made);
  else // A phi; or what was refused, so that no lane gets here.
    made = b_.fresh(registers);
  return values_[&value] = made;
}

std::vector<Values> FunctionDecoder::elementsOf(const llvm::Value& value) {
  const Values all = valuesOf(value);
  const auto* vector = dyn_cast<FixedVectorType>(value.getType());
  std::vector<Values> elements(vector ? vector->getNumElements() : 1);
  for (std::size_t i = 0; i < all.size(); ++i)
    elements[i / (all.size() / elements.size())].push_back(all[i]);
  return elements;
}

void FunctionDecoder::takeArguments(bool asKernel) {
  if (!asKernel)
    for (const Argument& argument : function_.args())
      append_range(made_.parameters, simulator::registersOf(valuesOf(argument)));
  for (const Argument& argument : function_.args()) {
    Type* const type = argument.getType();
    if (asKernel && argument.getPointeeInMemoryValueType())
      values_[&argument] = {
          b_.fact(offsetof(simulator::LaunchFacts, packet.arguments), launch::i64) +
          kernel_.offsetOf(argument)};
    else if (asKernel)
      values_[&argument] = types_.gather(
          type, kernel_.offsetOf(argument),
          [&](std::uint64_t offset, launch::Type part) { return b_.setting(offset, part); });
    if (!argument.hasByValAttr() ||
        (asKernel && (argument.onlyReadsMemory() || argument.hasAttribute("nvvm.grid_constant"))))
      continue;
    const Location given{.pointer = valuesOf(argument).at(0),
                         .window = asKernel ? 0 : types_.windowOf(type->getPointerAddressSpace()),
                         .isConstant = asKernel};
    const std::uint64_t size = types_.data.getTypeAllocSize(argument.getParamByValType());
    values_[&argument] = {newAlloca(type, size, argument.getParamAlign().valueOrOne(), argument)};
    builtins::copyMemory(locationOf(argument, size), given, b_.constant(launch::i64, size));
  }
}

/// All that leads to a strict.wwm, back to the set.inactive that gave the inactive lanes a value.
void FunctionDecoder::findWholeWave() {
  std::vector<const Instruction*> open;
  for (const Instruction& instruction : instructions(function_))
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction);
        call &&
        is_contained({Intrinsic::amdgcn_strict_wwm, Intrinsic::amdgcn_wwm}, call->getIntrinsicID()))
      open.push_back(call);
  while (!open.empty()) {
    const Instruction* const user = open.back();
    open.pop_back();
    for (const llvm::Value* operand : user->operand_values()) {
      const auto* source = dyn_cast<Instruction>(operand);
      const auto* call = dyn_cast<IntrinsicInst>(operand);
      if (source && !isa<PHINode>(source) && !source->mayReadOrWriteMemory() &&
          (call ? call->getIntrinsicID() != Intrinsic::amdgcn_set_inactive
                : !isa<CallBase>(source)) &&
          wholeWave_.insert(source).second)
        open.push_back(source);
    }
  }
}

void FunctionDecoder::decode(bool asKernel) {
  DenseMap<const BasicBlock*, std::uint32_t> firstPositions;
  for (std::uint32_t position = 0; const BasicBlock& block : function_)
    firstPositions[&block] = std::exchange(position, position + block.size());
  const std::vector<Station> stations = orderOf(function_, cycles_);
  for (const Station& station : stations)
    (station.isEndOfCycle ? endsOfCycles_ : starts_)[station.block] = b_.newLabel();
  findWholeWave();
  kernel_.stand(function_.front().front(), 0);
  try {
    takeArguments(asKernel);
    for (const Argument& argument : function_.args())
      if (b_.program().isChecked()) {
        kernel_.stand(argument, argument.getArgNo());
        probe(argument);
      }
  } catch (const NotModelled& what) {
    b_.refuse(what.what());
  }
  for (const auto& [block, isEndOfCycle] : stations) {
    b_.place((isEndOfCycle ? endsOfCycles_ : starts_).at(block));
    if (isEndOfCycle) {
      b_.addJump(simulator::runRepeat, {starts_.at(block)});
      continue;
    }
    std::uint32_t position = firstPositions.at(block);
    for (const Instruction& instruction : *block) {
      kernel_.stand(instruction, position++);
      if (&instruction == &block->front())
        b_.add({.run = simulator::countHandler(), .number = block->size()},
               simulator::Builder::Effect::Acts);
      decode(instruction);
    }
  }
  b_.finish(made_);
}

void FunctionDecoder::decode(const Instruction& instruction) {
  if (b_.program().scrutiny == simulator::Scrutiny::Log)
    simulator::noteBeginning(b_);
  const bool forAll = wholeWave_.contains(&instruction);
  if (forAll)
    b_.beginWholeWave();
  try {
    if (instruction.isTerminator()) {
      leave(instruction);
    } else {
      Values result = resultOf(instruction);
      values_[&instruction] = std::move(result);
      if (b_.program().isChecked() && !forAll)
        probe(instruction);
    }
  } catch (const NotModelled& what) {
    b_.refuse(what.what());
  } catch (const std::out_of_range&) {
    b_.refuse("a call with other arguments than its name suggests");
  }
  if (forAll)
    b_.endWholeWave();
}

Values FunctionDecoder::resultOf(const Instruction& instruction) {
  switch (instruction.getOpcode()) {
  case Instruction::PHI:
    return valuesOf(instruction);
  case Instruction::Fence:
    if (const auto& fence = cast<FenceInst>(instruction);
        isReleaseOrStronger(fence.getOrdering())) {
      const StringRef scope =
          fence.getContext().getSyncScopeName(fence.getSyncScopeID()).value_or("");
      b_.fence(none_of(std::array{"workgroup", "wavefront", "block", "singlethread"},
                       [&](const char* near) { return scope.starts_with(near); }));
    }
    return {};
  case Instruction::Alloca:
    return allocate(cast<AllocaInst>(instruction));
  case Instruction::GetElementPtr:
    return addressOf(cast<GetElementPtrInst>(instruction));
  case Instruction::Load:
  case Instruction::Store:
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return access(instruction);
  case Instruction::Call:
    return call(cast<CallBase>(instruction));
  case Instruction::Freeze:
  case Instruction::BitCast:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    return rearrange(instruction);
  default:
    return compute(instruction);
  }
}

Label FunctionDecoder::labelOf(const BasicBlock& from, const BasicBlock& to) {
  const Cycle* const cycle = cycles_.getCycle(&to);
  return (cycle && cycle->getHeader() == &to && cycle->contains(&from) ? endsOfCycles_ : starts_)
      .at(&to);
}

/// All at once, so a phi's old value is put aside if another takes it.
void FunctionDecoder::setPhis(const BasicBlock& from, const BasicBlock& to) {
  Values phis;
  Values sources;
  for (const PHINode& phi : to.phis()) {
    append_range(phis, valuesOf(phi));
    append_range(sources, valuesOf(*phi.getIncomingValueForBlock(&from)));
  }
  DenseSet<std::uint32_t> written;
  for (std::size_t i = 0; i < phis.size(); ++i) {
    if (const Value source = sources[i];
        !source.name.constant && written.contains(source.name.place))
      b_.assign(sources[i] = b_.fresh(source.type), source);
    written.insert(phis[i].name.place);
  }
  for (std::size_t i = 0; i < phis.size(); ++i)
    if (phis[i].name != sources[i].name)
      b_.assign(phis[i], sources[i]);
}

/// Whether the branch either goes round its loop again or leaves it, and the lanes that leave have
/// no more use for the header's phis. All may then set those before they part, which saves ops.
bool FunctionDecoder::maySetPhisEarly(const BranchInst& branch, const BasicBlock& header) {
  constexpr std::size_t mostBlocks = 64;
  const Cycle* const cycle = cycles_.getCycle(branch.getParent());
  if (!cycle || cycle->getHeader() != &header || cycle->getNumBlocks() > mostBlocks ||
      (cycle->contains(branch.getSuccessor(0)) && cycle->contains(branch.getSuccessor(1))))
    return false;
  DenseSet<std::uint32_t> phis;
  for (const PHINode& phi : header.phis())
    for (const Value& each : valuesOf(phi))
      phis.insert(each.name.place);
  const auto isOutside = [&](const User* user) {
    return user == &branch || !cycle->contains(cast<Instruction>(user)->getParent());
  };
  for (const BasicBlock* block : cycle->blocks())
    for (const Instruction& instruction : *block)
      // A load may take its pointer from before a cast or a constant offset.
      if (any_of(instruction.users(), isOutside) &&
          (instruction.getType()->isPointerTy() ||
           any_of(values_.lookup(&instruction), [&](Value each) {
             return !each.name.constant && phis.contains(each.name.place);
           })))
        return false;
  return true;
}

void FunctionDecoder::leave(const Instruction& terminator) {
  using simulator::Builder;
  const BasicBlock& from = *terminator.getParent();
  // An edge that has phis to set gets ops of its own, right after the block's.
  MapVector<const BasicBlock*, Label> edges;
  const BasicBlock* alreadySet = nullptr;
  const auto edgeTo = [&](const BasicBlock* to) {
    if (to->phis().empty() || to == alreadySet)
      return labelOf(from, *to);
    return edges.contains(to) ? edges[to] : edges[to] = b_.newLabel();
  };
  if (const auto* exit = dyn_cast<ReturnInst>(&terminator)) {
    b_.add({simulator::runReturn},
           {simulator::registersOf(exit->getReturnValue() ? valuesOf(*exit->getReturnValue())
                                                          : Values())},
           Builder::Effect::Acts);
  } else if (isa<UnreachableInst>(terminator)) {
    b_.eachLane({}, {}, [](const simulator::Lane& lane) {
      lane.wave.worker.report(lane.wave, lane.op, lane.number, launch::FindingKind::BrokenPromise,
                              [] { return "reaches what the IR says is unreachable"; });
    });
    b_.endLanes();
  } else if (const auto* branch = dyn_cast<BranchInst>(&terminator);
             branch && branch->isConditional()) {
    for (const BasicBlock* to : branch->successors())
      if (maySetPhisEarly(*branch, *to))
        setPhis(from, *(alreadySet = to));
    b_.addJump(simulator::branchHandler(),
               {edgeTo(branch->getSuccessor(0)), edgeTo(branch->getSuccessor(1))},
               valuesOf(*branch->getCondition()).at(0).name);
  } else if (branch) {
    setPhis(from, *branch->getSuccessor(0));
    b_.addJump(simulator::runJump, {labelOf(from, *branch->getSuccessor(0))});
  } else if (const auto* choice = dyn_cast<SwitchInst>(&terminator)) {
    const Values key = valuesOf(*choice->getCondition());
    for (const auto& each : choice->cases()) {
      const Values wanted = valuesOf(*each.getCaseValue());
      Value matches = b_.constant(launch::i1, 1);
      for (std::size_t i = 0; i < key.size(); ++i)
        matches = isEqual(key[i], wanted[i]) & matches;
      const Label next = b_.newLabel();
      b_.addJump(simulator::branchHandler(), {edgeTo(each.getCaseSuccessor()), next}, matches.name);
      b_.place(next);
    }
    b_.addJump(simulator::runJump, {edgeTo(choice->getDefaultDest())});
  } else {
    throw NotModelled(std::string("the instruction ") + terminator.getOpcodeName());
  }
  for (const auto& [to, label] : edges) {
    b_.place(label);
    try {
      setPhis(from, *to);
    } catch (const NotModelled& what) {
      b_.refuse(what.what());
    }
    b_.addJump(simulator::runJump, {labelOf(from, *to)});
  }
}

} // namespace lanescope::engine
