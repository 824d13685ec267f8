// The part of the FunctionDecoder that adds a checked program's probes after an instruction.
#include "core/engine/decoder/FunctionDecoder.h"
#include "core/simulator/Probes.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace lanescope::engine {

using namespace llvm;
using simulator::Operation;
using simulator::Scrutiny;
using Cause = simulator::Doubt::Cause;

namespace {

std::optional<ConstantRange> rangeOf(const Value& value) {
  if (const auto* argument = dyn_cast<Argument>(&value))
    return argument->getRange();
  if (const MDNode* ranges = cast<Instruction>(value).getMetadata(LLVMContext::MD_range))
    return getConstantRangeFromMetadata(*ranges);
  const auto* call = dyn_cast<CallBase>(&value);
  return call ? call->getRange() : std::nullopt;
}

} // namespace

void FunctionDecoder::probeRange(const llvm::Value& value) {
  const auto range = value.getType()->isIntegerTy() ? rangeOf(value) : std::nullopt;
  if (!range || range->isFullSet() || range->getBitWidth() > 64)
    return;
  const Value held = valuesOf(value).at(0);
  const std::uint64_t least = range->getLower().getZExtValue();
  const std::uint64_t most = (range->getUpper() - 1).getZExtValue();
  const Value isOutside = isLess(held.with(most - least), held - least);
  // A pass may have moved it to where its operands are not those that the range was meant for.
  if (const auto* call = dyn_cast<CallBase>(&value);
      call && !call->arg_empty() && !call->hasRetAttr(Attribute::NoUndef))
    return poisonWhere(isOutside, held, Cause::OutOfRange);
  const auto spell = [type = held.type, isSigned = range->isWrappedSet()](std::uint64_t bits) {
    return isSigned ? launch::spell(bits, type) : std::to_string(bits);
  };
  reportWhere(isOutside, held, [=](std::uint64_t bits) {
    return "gets " + spell(bits) + ", where the IR promises a `range` from " + spell(least) +
           " to " + spell(most);
  });
}

void FunctionDecoder::probeArithmetic(const BinaryOperator& instruction) {
  const Values left = valuesOf(*instruction.getOperand(0));
  const Values right = valuesOf(*instruction.getOperand(1));
  const Values made = valuesOf(instruction);
  const unsigned opcode = instruction.getOpcode();
  const Operation operation = opcode == Instruction::Add   ? Operation::Add
                              : opcode == Instruction::Sub ? Operation::Subtract
                              : opcode == Instruction::Mul ? Operation::Multiply
                                                           : Operation::ShiftLeft;
  for (std::size_t i = 0; i < made.size(); ++i) {
    const unsigned bits = made[i].type.bits;
    if (instruction.isShift() && right[i].constant().value_or(bits) >= bits)
      poisonWhere(~isLess(right[i], bits), made[i], Cause::WideShift);
    if (instruction.isIntDivRem() && right[i].constant().value_or(0) == 0)
      poisonWhere(isEqual(right[i], 0), made[i], Cause::DivisionByZero);
    if (const auto* flags = dyn_cast<OverflowingBinaryOperator>(&instruction))
      for (const bool isSigned : {true, false})
        if (isSigned ? flags->hasNoSignedWrap() : flags->hasNoUnsignedWrap())
          poisonOnOverflow(operation, isSigned, left[i], right[i], made[i]);
  }
}

void FunctionDecoder::probe(const Argument& argument) {
  probeRange(argument);
  if (b_.program().scrutiny == Scrutiny::Log)
    noteValues(valuesOf(argument), argument.getType()->isPtrOrPtrVectorTy());
}

void FunctionDecoder::probe(const Instruction& instruction) {
  const Scrutiny scrutiny = b_.program().scrutiny;
  if (const auto* arithmetic = dyn_cast<BinaryOperator>(&instruction);
      arithmetic && instruction.getType()->isIntOrIntVectorTy() &&
      instruction.getType()->getScalarSizeInBits() <= 64 &&
      instruction.getType()->getScalarSizeInBits() > 1)
    probeArithmetic(*arithmetic);
  if (const auto* assumption = dyn_cast<AssumeInst>(&instruction)) {
    const Value holds = valuesOf(*assumption->getArgOperand(0)).at(0);
    reportWhere(~holds, holds,
                [](std::uint64_t) { return "reaches an `assume` that does not hold"; });
  }
  probeRange(instruction);

  const auto* store = dyn_cast<StoreInst>(&instruction);
  const llvm::Value& shown = store ? *store->getValueOperand() : instruction;
  const Values values = valuesOf(shown);
  if (scrutiny == Scrutiny::Log)
    noteValues(values, shown.getType()->isPtrOrPtrVectorTy());
  if (const bool isClaimed = claims_.contains(&instruction);
      !store && (isClaimed || scrutiny == Scrutiny::Profile))
    for (const Value& value : values)
      compareLanes(value, isClaimed);
}

} // namespace lanescope::engine
