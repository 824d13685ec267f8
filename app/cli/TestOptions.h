// The options of the commands that write tests.
#pragma once

#include "app/cli/OptionKinds.h"

namespace lanescope::app {

void addUpdateOptions(CLI::App& app, Options& options);
void addReduceOptions(CLI::App& app, Options& options);

} // namespace lanescope::app
