// What a module's text gives away of its target. Kernel generators and listings leave the triple
// out, and a tool's command line is lost when its output is pasted.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lanescope::target {

/// What the `target triple` line of LLVM IR says; empty if there is none.
std::string namedTriple(std::string_view module);

struct InferredTriple {
  std::string triple;
  /// The word that gave it away, such as "ptx_kernel".
  std::string clue;
};
/// From the calling conventions, intrinsics and attributes in LLVM IR. Nothing if they point to no
/// GPU, to several, or to one that would refuse the code.
std::optional<InferredTriple> inferTriple(std::string_view module);

struct Processor {
  std::string cpu;
  std::string features;
};
/// The CPU that can run all the functions that name one, with NVPTX's version of PTX. Its name is
/// empty if none does, or there is no such CPU.
Processor processorOfFunctions(std::string_view module);

/// The CPU in the comment that Julia prints above a kernel, or nothing.
std::string cpuInJuliaHeading(std::string_view module);

struct AssemblyTarget {
  std::string triple;
  std::string cpu;
};
/// Of PTX or AMDGCN, by its directives or else its instructions. Nothing for any other text.
std::optional<AssemblyTarget> targetOfAssembly(std::string_view text);

} // namespace lanescope::target
