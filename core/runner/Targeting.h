// Gives a plan the target that its module implies and nobody named. Each inference becomes a note.
#pragma once

#include "core/input/Input.h"
#include "core/plan/Plan.h"

namespace lanescope::runner {

/// A test may mean to have no target, so it gets no triple, and its llc no CPU.
void completeTarget(plan::Plan& plan, const input::Input& input, bool isTest,
                    const std::stop_token& stop);

} // namespace lanescope::runner
