#include "app/cli/Commands.h"
#include "app/cli/RunReport.h"
#include "app/cli/Simulating.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"
#include "core/runner/Reproducer.h"

#include <fcntl.h>
#include <unistd.h>

#include <thread>

namespace lanescope::app {
namespace {

using sandbox::Descriptor;

Descriptor copyOf(int stream) {
  return {fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "cannot pass a stream on"};
}

/// The program has a process group of its own, which a terminal would not let read.
Descriptor inputForProgram() {
  std::array<int, 2> ends{};
  if (isatty(STDIN_FILENO) == 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    return copyOf(STDIN_FILENO);
  std::thread([inlet = Descriptor(ends[1], "")] {
    std::array<char, 4096> line{};
    for (ssize_t got = 0; tcgetpgrp(STDIN_FILENO) == getpgrp() &&
                          (got = read(STDIN_FILENO, line.data(), line.size())) > 0 &&
                          write(inlet.get(), line.data(), got) > 0;) {
    }
  }).detach();
  return {ends[0], ""};
}

} // namespace

ExitStatus runRun(const Options& options) {
  const bool isOfKernel = launchOf(options.run).has_value();
  const input::Input file = readInput(options);
  const Recording recording = record(file, forSimulation(options, file));
  const trace::StepIndex step = stepToSimulate(recording, options);
  if (!step.valid()) {
    if (options.json)
      printJson(jsonHead(*recording.trace));
    return ExitStatus::Failed;
  }

  using enum launch::Scrutiny;
  const bool saves = !options.output.empty();
  const Descriptor output = options.json || saves ? Descriptor::inMemory() : copyOf(STDOUT_FILENO);
  runner::Simulated result = simulateAt(
      step, file, recording, options,
      {.job = {.scrutiny = !options.run.checks ? None
                           : saves             ? Profile
                                               : Checks,
               .captureMiB = saves ? runs::keptMiB : 0,
               .threads = options.jobs > 0 ? options.jobs : std::thread::hardware_concurrency()},
       .streams = {isOfKernel ? Descriptor() : inputForProgram(), output, copyOf(STDERR_FILENO)}});
  if (options.json || saves)
    result.output = output.contents();
  if (saves && !interruption().stop_requested()) {
    runs::Executions kept = runs::keptIn(*recording.trace);
    kept.push_back(std::make_shared<runs::Execution>(result));
    const auto saving = delayEnd();
    files::save(options.output, runs::savedWith(kept, *recording.trace));
  }

  for (const launch::Finding& finding : result.findings())
    if (finding.kind == launch::FindingKind::NotUniform && !options.reproducer.empty()) {
      const auto saving = delayEnd();
      files::save(options.reproducer,
                  runner::makeUniformityTest(*recording.trace, step, finding).text);
      break;
    }

  RunReport report(*recording.trace, std::move(result));
  report.saveDumps(options.run.dumpFiles);
  if (options.json)
    printJson(report.json());
  else
    report.printResults();
  report.tell(isOfKernel, options.verbose);
  return report.status();
}

} // namespace lanescope::app
