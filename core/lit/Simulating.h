// MLIR's GPU tests end in mlir-runner with a GPU's runtime. To simulate one, that runtime is ours,
// and mlir-opt is made to leave the device's module as LLVM IR. The rest of the line is as written.
#pragma once

#include "core/lit/Interpreter.h"

namespace lanescope::lit {

bool needsGpu(std::string_view test);

/// If the context simulates and the test needs a GPU, with the substitutions that MLIR's own suite
/// would have. Otherwise one that does not simulate.
Context withSimulator(Context context, std::string_view test);

/// An argument of mlir-opt, changed if it names a pass that makes a GPU's binary.
std::string askingForBitcode(const std::string& word);

/// MLIR insists on ROCm's device libraries where a module calls them. The simulator has their
/// functions itself, so empty ones will do. Returns the ROCM_PATH of those, below `folder`.
std::filesystem::path makeEmptyRocm(const std::filesystem::path& folder);

/// Its last message in what mlir-runner wrote.
std::string lastWordOfSimulator(std::string_view said);

} // namespace lanescope::lit
