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
  /// Of each instruction.
  std::vector<std::string> mnemonics;

  /// Whether a directive says so.
  bool kernel = false;
  /// As AMDGPU's back end states them: each a number, or an expression in the assembly's symbols.
  std::vector<trace::Attribute> resources;
};

std::vector<AssemblyFunction> splitAssembly(std::string_view assembly);

/// The lanes of a block, as a PTX kernel's `.reqntid` or `.maxntid` gives them; 0 if neither does.
unsigned blockSizeIn(std::string_view kernel);

/// Of a line of machine IR or assembly, in lower case; empty if it has no instruction.
std::string mnemonicIn(std::string_view line, trace::Language language);

} // namespace lanescope::text
