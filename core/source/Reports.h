// Reads what clang writes of a source file that it was given on standard input.
#pragma once

#include "core/trace/Batch.h"

#include <string_view>

namespace lanescope::source {

/// Each error and warning, with its notes and quoted code as detail.
std::vector<trace::Diagnostic> readDiagnostics(std::string_view said);

/// From LLVM IR with line tables. Functions that come from a header are left out.
std::vector<trace::SourceLines> readSourceLines(std::string_view module);

} // namespace lanescope::source
