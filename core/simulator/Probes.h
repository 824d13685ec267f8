// The ops that a checked program has only to look at its values: whether they keep the IR's
// promises, whether lanes differ in them, and to tell the watcher of a wave.
#pragma once

#include "core/simulator/Builder.h"

namespace lanescope::simulator {

/// Makes `result` poison in the lanes whose condition is 1.
void poisonWhere(Value condition, Value result, Doubt::Cause cause);
/// The same where a sum, difference, product or left shift of 32 or 64 bits does not fit.
void poisonOnOverflow(Operation operation, bool isSigned, Value a, Value b, Value result);
/// A lane whose condition is 1 breaks a promise. The sentence is given what it holds in `seen`.
void reportWhere(Value broken, Value seen, std::function<std::string(std::uint64_t)> sentence);
/// Notes whether the active lanes differ in it. With `isUniform`, that is a finding.
void compareLanes(Value value, bool isUniform);

/// What the wave's watcher is told, as an op's number.
struct Note {
  /// Of the register in the op's first operand. 0 where an instruction begins.
  std::uint8_t bits = 0;
  Type::Kind kind = Type::Kind::Integer;
  std::uint16_t part : 15 = 0;
  std::uint16_t isPointer : 1 = 0;
};

void noteBeginning(Builder& builder);
void noteValues(std::span<const Value> values, bool arePointers);
Note noteOf(const Op& op);

} // namespace lanescope::simulator
