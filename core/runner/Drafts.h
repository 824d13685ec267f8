// Has our own engine analyse the drafts (core/trace/Draft.h) that a step holds.
#pragma once

#include "core/dump/Facts.h"
#include "core/trace/Trace.h"

#include <functional>
#include <stop_token>

namespace lanescope::runner {

/// Makes drafts of that step whole. The result runs on any thread, and throws std::runtime_error.
std::function<void(std::span<dump::Analysed>, const std::stop_token&)>
analyserOfDrafts(const trace::Trace& trace, trace::StepIndex step);

} // namespace lanescope::runner
