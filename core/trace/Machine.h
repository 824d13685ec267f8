// What only machine code has: registers, spills and the memory that a function is given.
#pragma once

#include "core/trace/Ids.h"

#include <string>

namespace lanescope::trace {

/// A number of 32-bit registers of each of AMDGPU's files.
struct Registers {
  bool operator==(const Registers&) const = default;

  std::uint32_t vgprs = 0;
  std::uint32_t sgprs = 0;
  std::uint32_t agprs = 0;
};

enum class Spill : std::uint8_t { None, Store, Reload };

/// What a register holds at some point.
struct LiveValue {
  /// The register, as printed.
  std::string name;
  /// Not valid for what the function was given.
  InstructionId definition;
  /// How many 32-bit registers of it are live.
  std::uint32_t width = 0;
};

/// A piece of a function's scratch memory, or of the shared memory that it reaches.
struct Allocation {
  enum class Kind : std::uint8_t { Alloca, Spill, Shared };

  Kind kind = Kind::Alloca;
  std::string name;
  std::uint64_t bytes = 0;
  /// The alloca, the first store to a spill slot, or the first use of a shared variable.
  InstructionId instruction;
  /// Of its declaration, where debug info gives that.
  std::uint32_t sourceLine = 0;
};

/// What the waves on one compute unit of an AMD GPU share. All zero where it is not known.
struct Capacity {
  /// How the number of a wave's SGPRs limits the number of waves.
  enum class Sgprs : std::uint8_t { Unlimited, Gfx6, Gfx8 };

  bool known() const { return simds > 0; }

  std::uint8_t simds = 0;
  /// Each work-group of several waves takes one.
  std::uint8_t barriers = 0;
  /// For each lane of one SIMD.
  std::uint16_t vgprs = 0;
  /// A wave gets a multiple of so many.
  std::uint16_t vgprGranule = 0;
  /// The most that one wave can name, with its AGPRs where the two share a file.
  std::uint16_t vgprsPerWave = 0;
  std::uint32_t ldsBytes = 0;
  Sgprs sgprs = Sgprs::Unlimited;
};

} // namespace lanescope::trace
