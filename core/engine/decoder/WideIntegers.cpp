// Integers of more than 64 bits are rare, so LLVM's own APInt computes them, lane by lane.
#include "core/engine/decoder/FunctionDecoder.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lanescope::engine {

using namespace llvm;
using simulator::Values;

namespace {

using Operands = const SmallVector<APInt, 3>&;
/// Several results lie side by side.
using Formula = std::function<APInt(Operands)>;

template <APInt (APInt::*Member)(const APInt&) const>
Formula ofTwo() {
  return [](Operands x) { return (x[0].*Member)(x[1]); };
}

template <APInt (APInt::*Member)(const APInt&) const>
Formula dividing() {
  return [](Operands x) { return x[1].isZero() ? ~x[1] : (x[0].*Member)(x[1]); };
}

template <APInt (APInt::*Member)(const APInt&, bool&) const>
Formula overflowing() {
  return [](Operands x) {
    bool overflows = false;
    const APInt result = (x[0].*Member)(x[1], overflows);
    return APInt(1, overflows).concat(result);
  };
}

template <unsigned (APInt::*Member)() const>
Formula counting() {
  return [](Operands x) { return APInt(32, (x[0].*Member)()); };
}

Formula formulaOf(const IntrinsicInst& call) {
  // clang-format off
  switch (call.getIntrinsicID()) {
  case Intrinsic::smin: return [](Operands x) { return APIntOps::smin(x[0], x[1]); };
  case Intrinsic::smax: return [](Operands x) { return APIntOps::smax(x[0], x[1]); };
  case Intrinsic::umin: return [](Operands x) { return APIntOps::umin(x[0], x[1]); };
  case Intrinsic::umax: return [](Operands x) { return APIntOps::umax(x[0], x[1]); };
  case Intrinsic::abs: return [](Operands x) { return x[0].abs(); };
  case Intrinsic::bswap: return [](Operands x) { return x[0].byteSwap(); };
  case Intrinsic::bitreverse: return [](Operands x) { return x[0].reverseBits(); };
  case Intrinsic::fshl: return [](Operands x) { return APIntOps::fshl(x[0], x[1], x[2]); };
  case Intrinsic::fshr: return [](Operands x) { return APIntOps::fshr(x[0], x[1], x[2]); };
  case Intrinsic::ctpop: return counting<&APInt::popcount>();
  case Intrinsic::ctlz: return counting<&APInt::countl_zero>();
  case Intrinsic::cttz: return counting<&APInt::countr_zero>();
  case Intrinsic::sadd_sat: return ofTwo<&APInt::sadd_sat>();
  case Intrinsic::uadd_sat: return ofTwo<&APInt::uadd_sat>();
  case Intrinsic::ssub_sat: return ofTwo<&APInt::ssub_sat>();
  case Intrinsic::usub_sat: return ofTwo<&APInt::usub_sat>();
  case Intrinsic::sshl_sat: return ofTwo<&APInt::sshl_sat>();
  case Intrinsic::ushl_sat: return ofTwo<&APInt::ushl_sat>();
  case Intrinsic::sadd_with_overflow: return overflowing<&APInt::sadd_ov>();
  case Intrinsic::uadd_with_overflow: return overflowing<&APInt::uadd_ov>();
  case Intrinsic::ssub_with_overflow: return overflowing<&APInt::ssub_ov>();
  case Intrinsic::usub_with_overflow: return overflowing<&APInt::usub_ov>();
  case Intrinsic::smul_with_overflow: return overflowing<&APInt::smul_ov>();
  case Intrinsic::umul_with_overflow: return overflowing<&APInt::umul_ov>();
  case Intrinsic::scmp:
  case Intrinsic::ucmp:
    // clang-format on
    return [width = call.getType()->getScalarSizeInBits(),
            less = cast<CmpIntrinsic>(call).getLTPredicate()](Operands x) {
      return APInt(width, ICmpInst::compare(x[1], x[0], less)) -
             APInt(width, ICmpInst::compare(x[0], x[1], less));
    };
  default:
    return nullptr;
  }
}

Formula toWhole(const Instruction& instruction, bool isSigned) {
  return [&format = instruction.getOperand(0)->getType()->getScalarType()->getFltSemantics(),
          width = instruction.getType()->getScalarSizeInBits(), isSigned](Operands x) -> APInt {
    APSInt whole(width, !isSigned);
    bool isExact = false;
    APFloat(format, x[0]).convertToInteger(whole, APFloat::rmTowardZero, &isExact);
    return whole;
  };
}

Formula formulaOf(const Instruction& instruction) {
  Type* const result = instruction.getType()->getScalarType();
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
    return is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, call->getIntrinsicID())
               ? toWhole(*call, call->getIntrinsicID() == Intrinsic::fptosi_sat)
               : formulaOf(*call);
  // clang-format off
  switch (instruction.getOpcode()) {
  case Instruction::Add: return [](Operands x) { return x[0] + x[1]; };
  case Instruction::Sub: return [](Operands x) { return x[0] - x[1]; };
  case Instruction::Mul: return [](Operands x) { return x[0] * x[1]; };
  case Instruction::And: return [](Operands x) { return x[0] & x[1]; };
  case Instruction::Or: return [](Operands x) { return x[0] | x[1]; };
  case Instruction::Xor: return [](Operands x) { return x[0] ^ x[1]; };
  case Instruction::UDiv: return dividing<&APInt::udiv>();
  case Instruction::SDiv: return dividing<&APInt::sdiv>();
  case Instruction::URem: return dividing<&APInt::urem>();
  case Instruction::SRem: return dividing<&APInt::srem>();
  case Instruction::Shl: return ofTwo<&APInt::shl>();
  case Instruction::LShr: return ofTwo<&APInt::lshr>();
  case Instruction::AShr: return ofTwo<&APInt::ashr>();
  case Instruction::FPToSI: return toWhole(instruction, true);
  case Instruction::FPToUI: return toWhole(instruction, false);
  // clang-format on
  case Instruction::SExt:
    return [width = result->getIntegerBitWidth()](Operands x) { return x[0].sext(width); };
  case Instruction::ICmp:
    return [predicate = cast<ICmpInst>(instruction).getPredicate()](Operands x) {
      return APInt(1, ICmpInst::compare(x[0], x[1], predicate));
    };
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return
        [&format = result->getFltSemantics(), isSigned = isa<SIToFPInst>(instruction)](Operands x) {
          APFloat real(format);
          real.convertFromAPInt(x[0], isSigned, APFloat::rmNearestTiesToEven);
          return real.bitcastToAPInt();
        };
  default:
    return nullptr;
  }
}

} // namespace

std::optional<Values> computeWide(const Instruction& instruction,
                                  const std::vector<Values>& operands, const Types& results) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (instruction.getType()->getScalarSizeInBits() <= 64 &&
      none_of(operands, [](const Values& limbs) { return limbs.size() > 1; }))
    return std::nullopt;
  Formula formula = formulaOf(instruction);
  if (!formula)
    throw simulator::NotModelled(
        (call ? call->getCalledOperand()->getName().str() : instruction.getOpcodeName()) +
        " on more than 64 bits");
  Values limbs;
  std::vector<unsigned> widths;
  for (const Values& operand : operands) {
    append_range(limbs, operand);
    widths.push_back(64 * (operand.size() - 1) + operand.back().type.bits);
  }
  return limbs[0].builder->eachLane(
      results, limbs, [formula = std::move(formula), widths, results](const simulator::Lane& lane) {
        SmallVector<APInt, 3> x;
        for (std::size_t limb = 0; const unsigned width : widths) {
          SmallVector<std::uint64_t, 4> words;
          while (64 * words.size() < width)
            words.push_back(lane[limb++]);
          x.emplace_back(width, words);
        }
        const APInt all = formula(x).zextOrTrunc(64 * results.size());
        for (unsigned i = 0, first = 0; i < results.size(); first += results[i++].bits)
          lane.give(all.extractBitsAsZExtValue(results[i].bits, first), i);
      });
}

} // namespace lanescope::engine
