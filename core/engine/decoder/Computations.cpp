// The part of the FunctionDecoder for instructions that make a value of their operands alone.
#include "core/engine/decoder/FunctionDecoder.h"

namespace lanescope::engine {

using namespace llvm;
using simulator::NotModelled;
using simulator::Operation;
using simulator::Values;

namespace {

std::optional<Operation> operationOf(unsigned opcode) {
  using enum Operation;
  static const std::map<unsigned, Operation> operations{{Instruction::Add, Add},
                                                        {Instruction::Sub, Subtract},
                                                        {Instruction::Mul, Multiply},
                                                        {Instruction::UDiv, UDivide},
                                                        {Instruction::SDiv, SDivide},
                                                        {Instruction::URem, URemainder},
                                                        {Instruction::SRem, SRemainder},
                                                        {Instruction::And, And},
                                                        {Instruction::Or, Or},
                                                        {Instruction::Xor, Xor},
                                                        {Instruction::Shl, ShiftLeft},
                                                        {Instruction::LShr, UShiftRight},
                                                        {Instruction::AShr, SShiftRight},
                                                        {Instruction::FAdd, FAdd},
                                                        {Instruction::FSub, FSubtract},
                                                        {Instruction::FMul, FMultiply},
                                                        {Instruction::FDiv, FDivide}};
  const auto found = operations.find(opcode);
  return found == operations.end() ? std::nullopt : std::optional(found->second);
}

simulator::Value compareIntegers(CmpInst::Predicate predicate, simulator::Value a,
                                 simulator::Value b) {
  using enum Operation;
  if (ICmpInst::isEquality(predicate))
    return apply(predicate == CmpInst::ICMP_EQ ? Equal : NotEqual, a, b);
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate))
    std::swap(a, b);
  const bool strict = CmpInst::isStrictPredicate(predicate);
  return apply(CmpInst::isSigned(predicate) ? (strict ? SLess : SLessOrEqual)
                                            : (strict ? ULess : ULessOrEqual),
               a, b);
}

Values selectAll(simulator::Value condition, const Values& ifSo, const Values& ifNot) {
  Values made;
  for (std::size_t i = 0; i < ifSo.size(); ++i)
    made.push_back(select(condition, ifSo[i], ifNot[i]));
  return made;
}

} // namespace

Values FunctionDecoder::compute(const Instruction& instruction) {
  std::vector<std::vector<Values>> operands;
  std::size_t count = 1;
  for (const llvm::Value* operand : instruction.operand_values())
    count = std::max(count, operands.emplace_back(elementsOf(*operand)).size());
  Values made;
  for (std::size_t element = 0; element < count; ++element) {
    std::vector<Values> x;
    x.reserve(operands.size());
    for (const std::vector<Values>& operand : operands)
      x.push_back(operand[element % operand.size()]);
    append_range(made, computeElement(instruction, x));
  }
  return made;
}

Values FunctionDecoder::computeElement(const Instruction& instruction,
                                       const std::vector<Values>& x) {
  if (isa<SelectInst>(instruction))
    return selectAll(x[0][0], x[1], x[2]);
  if (const auto* conversion = dyn_cast<CastInst>(&instruction))
    return castElement(*conversion, x[0]);
  if (const auto wide =
          computeWide(instruction, x, types_.registersOf(instruction.getType()->getScalarType())))
    return *wide;
  if (const auto operation = operationOf(instruction.getOpcode()))
    return {apply(*operation, x[0][0], x[1][0])};
  switch (instruction.getOpcode()) {
  case Instruction::FNeg:
    return {builtins::negated(x[0][0])};
  case Instruction::FRem:
    return {builtins::remainderOf(x[0][0], x[1][0])};
  case Instruction::FCmp:
    return {compareReals(cast<CmpInst>(instruction).getPredicate(), x[0][0], x[1][0])};
  case Instruction::ICmp:
    return {compareIntegers(cast<CmpInst>(instruction).getPredicate(), x[0][0], x[1][0])};
  default:
    throw NotModelled(std::string("the instruction ") + instruction.getOpcodeName());
  }
}

Values FunctionDecoder::castElement(const CastInst& cast, const Values& from) {
  const Types to = types_.registersOf(cast.getDestTy()->getScalarType());
  switch (cast.getOpcode()) {
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
  case Instruction::IntToPtr:
    return b_.repack(from, to);
  case Instruction::AddrSpaceCast:
    break;
  default:
    if (const auto wide = computeWide(cast, {from}, to))
      return *wide;
    return {b_.convert(from[0], to[0], isa<SExtInst, SIToFPInst, FPToSIInst>(cast))};
  }
  if (types_.isFat(cast.getDestTy()) && from.size() == 2)
    return b_.repack(Values{b_.constant(launch::i32, 0), from[0], from[1]}, to);
  if (from.size() > 1 || to.size() > 1)
    throw NotModelled("a cast to or from a buffer's pointer");
  const unsigned source = cast.getSrcTy()->getPointerAddressSpace();
  const unsigned target = cast.getDestTy()->getPointerAddressSpace();
  const simulator::Address shift = types_.windowOf(source) - types_.windowOf(target);
  const Value moved = (from[0].to(launch::i64) + shift).to(to[0]);
  // No variable lies where NVPTX's null pointers do, in shared memory or in private.
  return {shift == 0 || isa<AllocaInst>(cast.getOperand(0))
              ? moved
              : select(isEqual(from[0], types_.nullOf(source)), moved.with(types_.nullOf(target)),
                       moved)};
}

Values FunctionDecoder::rearrange(const Instruction& instruction) {
  const llvm::Value& first = *instruction.getOperand(0);
  Values all = valuesOf(first);
  if (isa<FreezeInst>(instruction))
    for (Value& each : all)
      each = b_.frozen(each);
  if (isa<FreezeInst, BitCastInst>(instruction))
    return b_.repack(all, types_.registersOf(instruction.getType()));
  if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction)) {
    const auto [start, count] = types_.memberOf(first.getType(), extract->getIndices());
    return ArrayRef(all).slice(start, count).vec();
  }
  if (const auto* insert = dyn_cast<InsertValueInst>(&instruction)) {
    copy(valuesOf(*insert->getInsertedValueOperand()),
         all.begin() + types_.memberOf(first.getType(), insert->getIndices()).first);
    return all;
  }

  std::vector<Values> elements = elementsOf(first);
  Values made;
  if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    append_range(elements, elementsOf(*shuffle->getOperand(1)));
    for (const int index : shuffle->getShuffleMask())
      append_range(made, elements[std::max(index, 0)]);
    return made;
  }
  const Value index = valuesOf(*instruction.operands().end()[-1]).at(0);
  const auto isAt = [&](std::size_t place) {
    return index.constant() || place > index.type.allOnes()
               ? b_.constant(launch::i1, index.constant() == place)
               : isEqual(index, place);
  };
  for (std::size_t place = 0; place < elements.size(); ++place)
    if (isa<InsertElementInst>(instruction))
      append_range(made,
                   selectAll(isAt(place), valuesOf(*instruction.getOperand(1)), elements[place]));
    else
      made = place == 0 ? elements[0] : selectAll(isAt(place), elements[place], made);
  return made;
}

} // namespace lanescope::engine
