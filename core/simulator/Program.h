// A kernel and all that it can call, as ops on registers. One op works on a whole wave.
//
// A register is a row with a cell for each lane: of 8 bytes for a type of more than 32 bits, and
// otherwise of 4. The bits above the type's own are zero. Vectors, aggregates and wider integers
// take several registers.
//
// The order of the ops is the order of convergence. Of lanes that have parted, those that stand
// earliest run first, so all meet again at the first op that they share.
#pragma once

#include "core/launch/Job.h"
#include "core/simulator/Doubt.h"
#include "core/simulator/Traits.h"

#include <bit>
#include <functional>
#include <span>
#include <utility>

namespace lanescope::simulator {

using launch::LanesOf, launch::Scrutiny, launch::Type, launch::widestWave;

using Address = std::uint64_t;

struct Register {
  bool operator==(const Register&) const = default;

  /// Where its row starts, in the frame or among the constants. While the program is being
  /// assembled, a number.
  std::uint32_t place = 0;
  bool wide = false;
  bool constant = true;
};

class Wave;
struct Op;

/// Returns the op to run next, or null where the wave must choose other lanes.
using Handler = const Op* (*)(Wave&, const Op&);

/// What `number` and `index` mean is for its handler to say.
struct Op {
  Handler run = nullptr;
  Register result;
  std::array<Register, 3> in;
  std::uint64_t number = 0;
  std::uint32_t index = 0;
  Site site = 0;
  /// Of a jump, counted from this op.
  std::array<std::int32_t, 2> targets{};
};

/// For an op with more registers than it has room for.
struct Operands {
  std::vector<Register> in;
  std::vector<Register> out;
  /// Rare work, which need not be quick.
  std::function<void(Wave&, const Op&, const Operands&)> routine;
};

/// A variable in shared or private memory.
struct Extent {
  std::uint32_t start = 0;
  std::uint32_t size = 0;
  std::string name;
};

struct Function {
  std::string name;
  /// What a pointer to it holds.
  Address address = 0;
  std::uint32_t entry = 0;
  std::vector<Register> parameters;
  std::uint32_t frameBytes = 0;
  /// From the start of its private memory, in order.
  std::vector<Extent> allocas;
  std::uint32_t stackBytes = 0;
};

/// Of a kernel, and where it lies among the arguments.
struct Parameter {
  enum class Kind : std::uint8_t { Number, Pointer, SharedPointer, Aggregate };

  Kind kind = Kind::Number;
  /// Of a number.
  Type type;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  /// As the IR spells it.
  std::string text;
  /// Whether the IR promises that no other pointer reaches what this one does.
  bool isNoAlias = false;
  /// For messages.
  std::string name;
};

/// A constant that each launch takes from its segment; see Segment.h.
struct Setting {
  Register target;
  std::uint32_t offset = 0;
  unsigned bytes = 0;
};

/// What a Site stands for.
struct SiteFacts {
  /// Among the program's functions.
  std::uint32_t function = 0;
  /// Among that one's instructions, or its arguments.
  std::uint32_t position = 0;
  bool isArgument = false;
};

struct Program {
  bool isChecked() const { return scrutiny != Scrutiny::None; }

  std::string kernel;
  unsigned waveSize = 32;
  /// Whether a lane that spins lets the others of its wave go on.
  bool lanesTakeTurns = false;
  /// Whether the order of blocks can show in a kernel that has no race.
  bool blocksInteract = false;
  Scrutiny scrutiny = Scrutiny::None;
  /// Whether a lane may end while others of its block wait at a barrier. In OpenCL it may not.
  bool maySkipBarriers = true;
  /// AMDGPU's hidden arguments have had their present layout since code object 5.
  bool hasOldHiddenArguments = false;

  std::vector<Parameter> parameters;
  std::uint32_t argumentBytes = 0;
  /// What the kernel asks of its launch.
  std::optional<launch::Dims> block;
  std::optional<launch::Dims> cluster;
  std::uint32_t mostThreads = 1024;
  std::optional<launch::Dims> mostBlocks;
  bool forbidsClusters = false;

  /// In order. What a launch adds starts at `dynamicShared`.
  std::vector<Extent> shared;
  std::uint32_t dynamicShared = 0;
  /// Of the kernel's own variables, without the gaps between them.
  std::uint32_t sharedBytes = 0;

  std::vector<Op> ops;
  /// For each op, if the program is checked.
  std::vector<Traits> traits;
  std::vector<Operands> operands;
  /// The kernel is the first.
  std::vector<Function> functions;
  std::vector<std::byte> constants;
  /// With one detail for each row.
  DoubtfulRows doubtfulConstants;
  std::vector<Setting> settings;
  /// How many ops access memory.
  std::uint32_t accesses = 0;
  /// Those of a basic block follow one another.
  std::vector<SiteFacts> sites;
  std::function<launch::Place(Site)> placeOf;
};

} // namespace lanescope::simulator
