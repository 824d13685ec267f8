// Reads what `print<uniformity>`, `print<cost-model>` and `print-machine-uniformity` print.
#pragma once

#include "core/trace/Symbol.h"

#include <span>

namespace lanescope::dump {

struct Analysed {
  trace::VersionId id;
  trace::Version version;
  trace::Body body;
};

// Each takes the functions that the module defines, in its order. A function whose report does not
// fit it is left as it is.

void readUniformity(std::string_view printed, std::span<Analysed> functions);
/// `kind` is that of a report which gives one cost, and unset for one that gives all.
void readCosts(std::string_view printed, std::optional<trace::CostKind> kind,
               std::span<Analysed> functions);
void readMachineUniformity(std::string_view printed, std::span<Analysed> functions);

/// Sets the totals, and the marks of divergent control. LLVM does not print which values are
/// sources of divergence, so those that nothing else explains are taken to be.
void conclude(Analysed& function);

} // namespace lanescope::dump
