// Steps that were taken elsewhere: assembly alone, or the files that a compiler saved on its way.
#pragma once

#include "core/dump/Recorder.h"
#include "core/engine/Serve.h"

namespace lanescope::engine {

/// One step for each of the task's `shown`. Throws as the rest of the dumps' driver does.
void recordSaved(const Task& task, trace::Writer& writer, dump::Recorder::Options options);

} // namespace lanescope::engine
