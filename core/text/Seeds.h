// A target names as a source of divergence whatever it has not looked into: on NVPTX every call,
// and on both makers' GPUs every load through a flat pointer. The text often shows that the lanes
// cannot differ there, as for `blockDim.x` or a load through a kernel's argument.
#pragma once

#include "core/target/Lanes.h"
#include "core/trace/Symbol.h"

#include <string_view>

namespace lanescope::text {

/// What we know of each argument and instruction of a function in LLVM IR, for flow::Divergence.
/// Empty where all of the target's sources may be real.
std::vector<trace::Seed> knownSeeds(const trace::Body& body, trace::Role role);

/// An instruction's first line, taken apart as far as divergence needs.
struct Operation {
  explicit Operation(std::string_view line);

  /// Of the pointer that a load reads, if the text names it.
  std::optional<unsigned> addressSpace() const;

  /// Assembly that only reads one of NVPTX's special registers counts as that register's intrinsic.
  target::CallResult result() const;

  /// Without `tail` and its kin.
  std::string_view opcode;
  /// What follows the opcode.
  std::string_view rest;
  /// Of a direct call, without `@`.
  std::string_view callee;
  bool hasResult = false;
  bool isAssembly = false;
};

} // namespace lanescope::text
