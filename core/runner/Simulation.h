// Runs a program, an MLIR test's host code or one kernel with the simulator as its GPU, in a child
// process. It blocks, and so belongs in a job or a command.
#pragma once

#include "core/input/Input.h"
#include "core/launch/Job.h"
#include "core/plan/Plan.h"
#include "core/sandbox/Child.h"

namespace lanescope::runner {

struct Simulation {
  /// With a request, that kernel runs and no host code.
  launch::Job job;
  std::vector<std::string> programArguments;
  /// The program's standard input, output and error.
  std::array<sandbox::Descriptor, 3> streams;
  std::function<void(const launch::Progress&)> onProgress;
};

struct Simulated {
  sandbox::Exit exit;
  std::vector<launch::Launched> launches;
  /// One for each instruction and kind, over all launches.
  std::vector<launch::Finding> findings;
  std::vector<launch::Failure> failures;
  std::vector<launch::Dump> dumps;
  std::vector<std::string> notes;
  /// The launch that was running when the process ended.
  std::optional<launch::Progress> unfinished;
};

/// `plan` is the one that made the job's module of the file. Throws std::runtime_error if the host
/// code cannot be started.
Simulated simulate(const input::Input& file, const plan::Request& request, const plan::Plan& plan,
                   Simulation simulation, const std::stop_token& stop);

} // namespace lanescope::runner
