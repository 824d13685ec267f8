#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "app/cli/RunReport.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"
#include "core/text/Tokens.h"

#include <fcntl.h>
#include <unistd.h>

#include <thread>

namespace lanescope::app {
namespace {

using sandbox::Descriptor;

launch::Argument readArgument(const std::string& text) try {
  if (!text.ends_with(".npy"))
    return launch::Argument::parse(text);
  launch::Buffer values = launch::readNpy(Descriptor::open(text, O_RDONLY | O_NONBLOCK).contents());
  if (values.size() == 0)
    throw std::runtime_error("it is empty");
  return {launch::Argument::Kind::Buffer, text, values.size(), launch::Argument::Fill::Repeat,
          std::move(values)};
} catch (const std::invalid_argument& error) {
  throw CommandError(ExitStatus::WrongUsage, "--arg " + text + ": " + error.what());
} catch (const std::runtime_error& error) {
  throw CommandError(ExitStatus::Failed, "--arg " + text + ": " + error.what());
}

std::optional<launch::Request> launchOf(const RunOptions& run) {
  std::optional<launch::Request> request = run.launch;
  if (!request)
    return request;
  std::ranges::transform(run.arguments, std::back_inserter(request->arguments), readArgument);
  for (const std::uint32_t place : request->dumps)
    if (place >= request->arguments.size() ||
        request->arguments[place].kind != launch::Argument::Kind::Buffer)
      throw CommandError(ExitStatus::WrongUsage, "--dump " + std::to_string(place) +
                                                     " names no buffer. Arguments count from 0");
  for (const auto& [place, file] : run.dumpFiles)
    files::checkWritable(file);
  return request;
}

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

/// An MLIR test's device module appears only at the end of all its compilers.
Options forRecording(Options options, const input::Input& file) {
  if (file.isMlir()) {
    options.request.lower = true;
    if (options.request.stage == 0 && !options.request.overrides.passes)
      options.request.stage = plan::Request::allStages;
  }
  return options;
}

} // namespace

ExitStatus runRun(const Options& options) {
  const std::optional<launch::Request> kernel = launchOf(options.run);
  const input::Input file = readInput(options);
  const Recording recording = record(file, forRecording(options, file));
  const trace::Trace& trace = *recording.trace;
  const bool isUsual = options.position.step == Position::last;
  if (!recording.step.valid() || trace.outcome() == trace::Outcome::Cancelled ||
      (isUsual && recording.status() != ExitStatus::Done)) {
    if (options.json)
      printJson(jsonHead(trace));
    return ExitStatus::Failed;
  }
  const trace::StepIndex step =
      isUsual ? runner::usualStepToRun(trace, kernel ? kernel->kernel : "") : recording.step;

  const Interruptible interruptible;
  runner::Simulation simulation{runner::jobAt(trace, step),
                                options.run.programArguments,
                                {kernel ? Descriptor() : inputForProgram(),
                                 options.json ? Descriptor::inMemory() : copyOf(STDOUT_FILENO),
                                 copyOf(STDERR_FILENO)}};
  simulation.job.request = kernel;
  // An MLIR test's host code brings its modules, as the optimiser left them, and knows them only by
  // their kernels.
  if (!kernel && file.isMlir() && isUsual)
    simulation.job.module.clear();
  else if (!kernel && file.isMlir() && runner::sharesKernelNames(trace, step))
    throw CommandError(ExitStatus::Failed,
                       "several device modules have a kernel of one name, so the host code cannot "
                       "be given that step. Run its kernel alone, with --kernel");
  simulation.job.checks = options.run.checks && options.json; // Only JSON shows what they count.
  simulation.job.threads = options.jobs > 0     ? options.jobs
                           : options.run.checks ? 1
                                                : std::thread::hardware_concurrency();
  // The line leaves the cursor at its start, so that what the program prints goes over it.
  if (isTerminal(stderr))
    simulation.onProgress = [&](const launch::Progress& progress) {
      constexpr std::size_t longestName = 30;
      const std::string name = runner::plainNameOf(trace, step, progress.kernel);
      std::fprintf(stderr, "\x1b[Ksimulating %s: block %s of %s\r",
                   text::printable(name.substr(0, std::min(name.find('('), longestName))).c_str(),
                   std::to_string(progress.blocksDone + 1).c_str(),
                   std::to_string(progress.blocks).c_str());
    };
  const Descriptor output = simulation.streams[1];
  const std::string cpu = simulation.job.cpu;
  RunReport report(trace, step, cpu,
                   runner::simulate(file, options.request, recording.plan, std::move(simulation),
                                    interruption()));
  if (isTerminal(stderr))
    std::fputs("\x1b[K", stderr);
  report.saveDumps(options.run.dumpFiles);
  if (options.json)
    printJson(report.json(output.contents()));
  else
    report.printDumps();
  report.tell(kernel.has_value());
  return report.status();
}

} // namespace lanescope::app
