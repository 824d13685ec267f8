// Why a function has the registers, scratch, shared memory and occupancy that it has, and what
// would change that.
#pragma once

#include "core/explain/Usage.h"

namespace lanescope::explain {

struct ResourceAnswer {
  std::optional<std::int64_t> value;
  /// For occupancy: "vgprs", "sgprs", "lds", "workgroup-size", "attribute" or "hardware".
  std::string limitedBy;
  /// For occupancy: what each of those would allow.
  std::vector<std::pair<std::string, unsigned>> limits;
  std::vector<Share> causes;
  Prose prose;
};

/// It is of the function's assembly, whatever step is shown.
ResourceAnswer whyResource(const trace::Trace& trace, trace::SymbolId function,
                           target::Resource resource);

/// How many registers are live at the instruction. At a peak, also what they hold.
void tellPeak(const trace::Trace& trace, Snapshot at, std::uint32_t position, Prose& prose);

/// By how many the step raised the function's peak of live VGPRs; 0 unless both sides have one.
std::int64_t riseOfPeak(const trace::Trace& trace, trace::StepIndex step, trace::SymbolId function);

/// The function's last version, if it is in assembly and has any resources; or null.
const trace::Version* withResources(const trace::Trace& trace, trace::SymbolId function);

} // namespace lanescope::explain
