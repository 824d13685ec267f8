// Runs a program, an MLIR test's host code or one kernel with the simulator as its GPU, in a child
// process. It blocks, and so belongs in a job or a command.
#pragma once

#include "core/input/Input.h"
#include "core/launch/Job.h"
#include "core/plan/Plan.h"
#include "core/runs/Execution.h"
#include "core/sandbox/Child.h"

namespace lanescope::runner {

/// Its output is in the simulation's streams.
struct Simulated : runs::Execution {
  sandbox::Exit exit;
  std::vector<launch::Dump> dumps;
  std::vector<launch::Form> forms;
  /// The launch that was running when the process ended.
  std::optional<launch::Progress> unfinished;
  // These are of a replay.
  std::vector<launch::Aftermath> aftermaths;
  std::optional<launch::WaveLog> log;
  std::optional<launch::LastStore> lastStore;
};

struct Simulation {
  /// With a request, a replay or a wish for forms, no host code runs.
  launch::Job job;
  std::vector<std::string> programArguments;
  /// The program's standard input, output and error.
  std::array<sandbox::Descriptor, 3> streams;
  std::function<void(const launch::Progress&)> onProgress;
  /// Called many times a second, with what has been heard.
  std::function<void(const Simulated&)> meanwhile;
};

/// As `--arg` takes it, a .npy file too. Throws std::invalid_argument or std::runtime_error.
launch::Argument readArgument(const std::string& text);

/// Whether the file seems to be a whole program, or a test that runs one.
bool hasHostCode(const input::Input& file, const plan::Plan& plan);

/// `plan` is the one that made the job's module of the file. Throws std::runtime_error if the host
/// code cannot be started.
Simulated simulate(const input::Input& file, const plan::Request& request, const plan::Plan& plan,
                   Simulation simulation, const std::stop_token& stop);

} // namespace lanescope::runner
