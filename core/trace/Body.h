// The bulky half of a version: its text and the facts about each part of it. Bodies stay
// compressed in the store and are read on demand.
//
// The text is the compiler's own, except that numbers which mean nothing outside one printing are
// replaced by trace-wide ids: `#7` is attribute set 7, `!7` metadata node 7, `@7` the unnamed
// symbol 7 and `%?7` the unnamed type 7. core/text turns them back.
//
// MLIR and assembly have no such numbers. There a header holds the text around the functions, with
// a line for each: its indentation, `memberMark` and its symbol's id.
#pragma once

#include "core/trace/Ids.h"
#include "core/trace/Language.h"
#include "core/trace/Machine.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace lanescope::trace {

inline constexpr char memberMark = '\x01';

enum class CostKind : std::uint8_t { Throughput, Latency, CodeSize, SizeLatency };
inline constexpr std::array costKinds{CostKind::Throughput, CostKind::Latency, CostKind::CodeSize,
                                      CostKind::SizeLatency};

template <typename T>
struct PerCostKind {
  T& operator[](CostKind kind) { return values[static_cast<std::size_t>(kind)]; }
  const T& operator[](CostKind kind) const { return values[static_cast<std::size_t>(kind)]; }
  bool operator==(const PerCostKind&) const = default;

  std::array<T, costKinds.size()> values{};
};

struct Cost {
  enum class State : std::uint8_t { Unknown, Invalid, Known };

  bool known() const { return state == State::Known; }
  bool operator==(const Cost&) const = default;
  /// A sum is known only if all its terms are.
  Cost& operator+=(Cost other) {
    state = std::min(state, other.state);
    value = known() ? value + other.value : 0;
    return *this;
  }

  State state = State::Unknown;
  /// Zero unless known.
  std::int64_t value = 0;
};

enum class Uniformity : std::uint8_t { Unknown, Uniform, Divergent };

inline Uniformity uniformityOf(bool divergent) {
  return divergent ? Uniformity::Divergent : Uniformity::Uniform;
}

/// What the target says of a value before any propagation.
enum class Seed : std::uint8_t { None, SourceOfDivergence, AlwaysUniform };

/// A position in a body's values: the arguments, then the instructions.
using ValueIndex = std::uint32_t;
using BlockIndex = std::uint32_t;

struct Argument {
  /// As printed, with `%`.
  std::string name;
  Uniformity uniformity = Uniformity::Unknown;
  Seed seed = Seed::None;
};

struct Instruction {
  /// The instruction's lines in the text, from 0.
  std::uint32_t line = 0;
  std::uint32_t lineCount = 0;
  /// For a terminator, whether the lanes may leave the block by different ways.
  Uniformity uniformity = Uniformity::Unknown;
  Seed seed = Seed::None;
  /// A phi whose result depends on the edge that a lane came by.
  bool choosesByEdge = false;
  PerCostKind<Cost> costs;
  /// The operands that are arguments or instructions.
  std::vector<ValueIndex> operands;
  SymbolId callee;
  /// The function attributes on the call site itself.
  AttributeSetId attributes;
  /// Divergent by LLVM's verdict, although no lane can differ; see flow::Divergence.
  bool onlyCaution = false;
  /// From the input's own debug info; 0 for none.
  std::uint32_t sourceLine = 0;
  // The rest is of machine IR and assembly.
  Spill spill = Spill::None;
  /// Of AMDGPU. Before allocation these are virtual registers alone, as amdgpu-print-rp counts.
  std::optional<Registers> live;
};

struct Block {
  std::string name;
  std::uint32_t firstInstruction = 0;
  std::uint32_t instructionCount = 0;
  std::vector<BlockIndex> successors;
  /// Whether a divergent branch decides if, or how often, a lane runs this block. One that is only
  /// LLVM's caution does not count.
  bool underDivergentControl = false;
};

/// A loop, or an irreducible region with several entries. Outer cycles come first.
struct Cycle {
  std::vector<BlockIndex> entries;
  std::vector<BlockIndex> blocks;
};

/// Names something that a module defines once and its symbols share.
struct DefinitionRef {
  enum class Kind : std::uint8_t { Metadata, Type };

  auto operator<=>(const DefinitionRef&) const = default;

  Kind kind = Kind::Metadata;
  std::uint32_t id = 0;
};

/// Says that a text is another body's, with what lies between its two ends replaced; or that it is
/// made of pieces of that one.
struct Splice {
  /// Not valid where the text is whole. That body's own text is whole.
  BlobId base;
  std::uint32_t front = 0;
  std::uint32_t back = 0;
  /// In place of the two ends, any number of threes: so many bytes of the text itself, and then so
  /// many of the base from such an offset.
  std::vector<std::uint32_t> pieces;
};

struct Body {
  Language language = Language::Llvm;
  std::string text;
  /// The definition of the comdat that the symbol is in, or empty.
  std::string comdat;
  /// Types, and metadata that may hold types, in the order in which a printer finds them.
  std::vector<DefinitionRef> typeUses;
  std::vector<Argument> arguments;
  std::vector<Block> blocks;
  std::vector<Instruction> instructions;
  std::vector<Cycle> cycles;
  /// Only as stored. Trace::body() gives the whole text.
  Splice splice;
  // The rest is of machine IR and assembly that our own back end made.
  /// What is live at the first instruction that has the most VGPRs, and the most SGPRs.
  std::vector<LiveValue> atVgprPeak;
  std::vector<LiveValue> atSgprPeak;
  /// What the allocator may use.
  std::optional<Registers> allowed;
  /// In assembly only.
  std::vector<Allocation> allocations;
};

} // namespace lanescope::trace
