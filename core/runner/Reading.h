// What can be done for text that LLVM's parser refuses: mend it, or say why it does not open.
#pragma once

#include "core/input/Input.h"
#include "core/plan/Plan.h"

namespace lanescope::runner {

/// The module as the toolchain's opt prints it, unverified. Nothing if opt cannot read it.
std::optional<std::string> printWithOpt(const input::Input& input,
                                        const toolchain::Toolchain& tools,
                                        const std::stop_token& stop);

/// Supplies what a listing of LLVM IR lacks, unless opt reads it as it is. Returns the notes.
std::vector<plan::Omission> mend(input::Input& input, const toolchain::Toolchain& tools,
                                 const std::stop_token& stop);

struct ReadingAdvice {
  /// A sentence, where the cause is known not to be LLVM's version.
  std::string cause;
  /// The `bin` folder of another installed LLVM that reads the input; or nothing.
  std::filesystem::path toolchain;
};

/// For an input that the parser refused with these diagnostics.
ReadingAdvice adviseOnReading(const input::Input& input,
                              const std::vector<trace::Diagnostic>& diagnostics,
                              const std::stop_token& stop);

} // namespace lanescope::runner
