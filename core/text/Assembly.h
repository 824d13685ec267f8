// Finds the functions, blocks and instructions in the assembly that LLVM writes: PTX, or an ELF
// target's such as AMDGCN.
#pragma once

#include "core/trace/Body.h"
#include "core/trace/Symbol.h"

namespace lanescope::text {

struct AssemblyFunction {
  std::string name;
  /// Where its text starts in the whole.
  std::size_t offset = 0;
  trace::Body body;
  /// For each instruction: its name, and the line that the last `.loc` gave it, or 0.
  std::vector<std::string> mnemonics;
  std::vector<unsigned> sourceLines;
  /// From the comments that AMDGPU's back end writes after it.
  std::vector<trace::Attribute> resources;
};

std::vector<AssemblyFunction> splitAssembly(std::string_view assembly);

} // namespace lanescope::text
