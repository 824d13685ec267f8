// The options of the commands that simulate.
#pragma once

#include "app/cli/OptionKinds.h"

namespace lanescope::app {

/// What to run: one kernel, or the program with its arguments. All but `--block`.
void addLaunchOptions(CLI::App& app, RunOptions& run);
/// Throws CLI::ValidationError.
void takeBlockSize(const std::string& text, RunOptions& run);
void addBlockSizeOption(CLI::App& app, RunOptions& run);

/// Those of `run` alone.
void addRunCommandOptions(CLI::App& app, Options& options);
/// Which launch and wave `render` draws.
void addPictureOptions(CLI::App& app, Options& options);

} // namespace lanescope::app
