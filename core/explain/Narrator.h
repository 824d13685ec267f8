// Puts one function's part in a replay into words, and finds the origins and paths behind it.
#pragma once

#include "core/explain/WhyAttribute.h"

namespace lanescope::explain {

/// Sets the answer's reason, origins and blocker, and adds the sentences that say so.
void narrate(const trace::Trace& trace, trace::StepIndex step, const Replay& replay,
             FunctionIndex function, AttributeAnswer& answer);

/// Each merge of a round, spelt out. Round 0 is what the functions start with.
Prose narrateRound(const trace::Trace& trace, trace::StepIndex step, const Replay& replay,
                   std::size_t round);

} // namespace lanescope::explain
