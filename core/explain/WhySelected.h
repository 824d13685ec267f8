// Why AMDGPU's back end chose a machine instruction: a vector register, a vector or flat access, a
// waterfall loop, a spill. The reasons are read from the IR that instruction selection found.
#pragma once

#include "core/explain/Lineage.h"
#include "core/explain/Prose.h"

namespace lanescope::explain {

/// Of an instruction of machine IR or assembly.
void tellSelection(const trace::Trace& trace, Snapshot at, std::uint32_t position, Prose& prose);

/// The same, of the chief one that an instruction of LLVM IR became.
void tellSelectionOfIr(const trace::Trace& trace, Snapshot at, trace::InstructionId instruction,
                       Prose& prose);

} // namespace lanescope::explain
