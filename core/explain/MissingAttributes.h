#pragma once

#include "core/trace/Trace.h"

namespace lanescope::explain {

struct MissingAttribute {
  std::string name;
  /// A few words. whyAttribute() says the rest.
  std::string reason;
};

/// Those with a replay that the pass looks for on this function, and does not or will not give it.
std::vector<MissingAttribute> missingAttributes(const trace::Trace& trace, trace::StepIndex step,
                                                trace::SymbolId function);

} // namespace lanescope::explain
