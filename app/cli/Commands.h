// The subcommands, each in a file of its name. They throw CommandError.
#pragma once

#include "app/cli/Options.h"

namespace lanescope::app {

/// Sets up as much of Qt as the command needs, and runs it.
ExitStatus runCommand(const Options& options, char** argv);

ExitStatus runSteps(const Options& options);
ExitStatus runIr(const Options& options);
ExitStatus runShow(const Options& options);
ExitStatus runWhy(const Options& options);
ExitStatus runLaunch(const Options& options);
ExitStatus runRecord(const Options& options);
ExitStatus runCompare(const Options& options);
ExitStatus runLesson(const Options& options);
ExitStatus runLit(const Options& options);
ExitStatus runRun(const Options& options);
ExitStatus runBisect(const Options& options);
ExitStatus runRemarks(const Options& options);
ExitStatus runUpdate(const Options& options);
ExitStatus runReduce(const Options& options);
ExitStatus runExtract(const Options& options);
ExitStatus runRender(const Options& options);
ExitStatus runWindow(const Options& options);

} // namespace lanescope::app
