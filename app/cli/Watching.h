// For `render`: a simulated launch, as the window would have it on show.
#pragma once

#include "app/cli/Simulating.h"
#include "views/common/Cursor.h"

namespace lanescope::app {

/// Whether the options ask for anything that takes a run.
bool wantsRun(const Options& options);

/// Of those that the execution has. Throws CommandError.
std::pair<std::size_t, launch::WaveId> waveAskedFor(const runs::Execution& execution,
                                                    const RunOptions& run);
/// To `--line` or `--value`; for a picture of memory, otherwise to the dearest access.
void goToMoment(views::Cursor& cursor, const Options& options);

/// Runs it at the cursor's step, and gives the cursor the wave and moment that are asked for.
void watch(views::Cursor& cursor, const input::Input& file, const Recording& recording,
           const Options& options);

} // namespace lanescope::app
