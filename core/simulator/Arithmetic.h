// The ops that compute each lane's result from its own operands, on whole cells. The Builder makes
// narrower types of them.
//
// Where LLVM's result is poison or undefined, these give what a GPU would: a shift by too much
// loses every bit, a division by zero gives all ones, and a conversion saturates.
#pragma once

#include "core/simulator/Program.h"

namespace lanescope::simulator {

// clang-format off
enum class Operation : std::uint8_t {
  Copy, Select,
  Add, Subtract, Multiply, UDivide, SDivide, URemainder, SRemainder, UMultiplyHigh, SMultiplyHigh,
  And, Or, Xor, ShiftLeft, UShiftRight, SShiftRight, UMin, UMax, SMin, SMax,
  CountOnes, LeadingZeros, TrailingZeros,
  // From here, the result is 0 or 1.
  Equal, NotEqual, ULess, ULessOrEqual, SLess, SLessOrEqual,
  /// Its op's number has a bit for each answer that counts; see Order.
  FCompare,
  // From here, the result is a float or a double.
  FAdd, FSubtract, FMultiply, FDivide, FusedMultiplyAdd, SquareRoot,
  /// A NaN loses, and -0 is less than +0.
  FMin, FMax,
  Floor, Ceiling, Truncate, Nearest,
  /// Its op's number points to a function of doubles, whose result is rounded.
  Library
};
// clang-format on

/// As in LLVM's predicates.
struct Order {
  static constexpr unsigned equal = 1, greater = 2, less = 4, unordered = 8;
};

using LibraryFunction = double (*)(double, double, double);

/// `wide` is said of the operands, and for Select of the two to choose from.
Handler handlerOf(Operation operation, bool wide);

/// Between integers of 32 and 64 bits, floats and doubles; from float to half and bfloat, and back.
/// It rounds to nearest, but to an integer toward zero.
Handler converterOf(Type from, Type to, bool isSigned);

/// Adds to the first operand the second, sign-extended, times its op's number.
Handler indexerOf(bool wideBase, bool wideIndex);

/// Its op's number is a launch::Rounding, for the arithmetic of later ops.
const Op* setRounding(Wave& wave, const Op& op);

} // namespace lanescope::simulator
