// Random LLVM IR without control flow, poison or undefined behaviour, in all the types that the
// simulator has.
#pragma once

#include <QString>

namespace lanescope::tests {

struct RandomFunction {
  /// How many words it reads.
  static constexpr int inputs = 6;

  /// `void @f(ptr %in, ptr %out)`.
  QString text;
  /// For each word that it writes, the instruction whose result that is a part of.
  QStringList outputs;
};

RandomFunction randomFunction(unsigned seed, int operations);

} // namespace lanescope::tests
