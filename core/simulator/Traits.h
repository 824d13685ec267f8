// What the checks must know of an op, beyond what running it takes.
#pragma once

#include <cstdint>

namespace lanescope::simulator {

/// How doubt goes from an op's operands to its result; see Doubts.h.
enum class Flow : std::uint8_t {
  /// Any doubtful bit of a lane's operands spoils all of its result.
  Mixes,
  /// Its handler sees to that, or it has no result.
  None,
  Copy,
  SignExtend,
  Freeze,
  Select,
  And,
  Or,
  Xor,
  /// A bit spoils only those above it, as in a sum.
  Carries,
  ShiftLeft,
  UShiftRight,
  SShiftRight,
  Equality,
  UOrder,
  SOrder,
  Ballot,
  ReadLane,
  /// With Operands. The results of one that is not pure are trusted.
  PureRoutine,
  Routine,
  /// Its first operand says where lanes go.
  Branch,
  // The rest access memory.
  Load,
  Store,
  Atomic,
  CompareExchange,
  FrameLoad,
  FrameStore
};

/// How an instruction accesses memory.
struct Manner {
  enum class Strength : std::uint8_t { Plain, Volatile, Atomic };
  /// What a store stores.
  enum class Content : std::uint8_t {
    /// Perhaps with padding.
    Bytes,
    /// A number, or a word of bit fields.
    Word,
    Number
  };

  Strength strength = Strength::Plain;
  bool releases = false;
  Content content = Content::Bytes;
  bool isReal = false;
  /// 0 where nothing is promised.
  std::uint8_t alignment = 0;
  /// From 1, the kernel's parameter that the pointer comes from; 0 if that is not known.
  std::uint8_t parameter = 0;
};

struct Traits {
  Flow flow = Flow::Mixes;
  /// Of its result, or of what it accesses.
  std::uint8_t bits = 64;
  Manner manner;
};

} // namespace lanescope::simulator
