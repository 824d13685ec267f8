#include "core/runner/Simulation.h"

#include "core/runner/Preparation.h"
#include "core/sandbox/Mirror.h"
#include "core/source/Clusters.h"
#include "core/source/HostProgram.h"

#include <fcntl.h>

namespace lanescope::runner {
namespace {

namespace fs = std::filesystem;

/// Reads the records as they are appended.
class Listener {
public:
  Listener(const Simulation& simulation, Simulated& heard)
      : simulation_(simulation), heard_(heard) {
    fcntl(file.get(), F_SETFL, O_APPEND);
  }

  void catchUp() {
    const std::string bytes = file.contents(taken_);
    std::string_view rest = bytes;
    while (auto record = launch::takeRecord(rest))
      hear(std::move(*record));
    taken_ += bytes.size() - rest.size();
  }

  const sandbox::Descriptor file = sandbox::Descriptor::inMemory();

private:
  void hear(launch::Record record) {
    if (record.progress && simulation_.onProgress)
      simulation_.onProgress(*record.progress);
    if (record.progress || record.launched)
      heard_.unfinished = std::move(record.progress);
    if (record.launched)
      heard_.launches.push_back(std::move(*record.launched));
    if (record.failure)
      heard_.failures.push_back(std::move(*record.failure));
    if (record.dump)
      heard_.dumps.push_back(std::move(*record.dump));
    if (!record.note.empty())
      heard_.notes.push_back(std::move(record.note));
    for (launch::Finding& finding : record.findings) {
      const launch::Place place = finding.stack.empty() ? launch::Place() : finding.stack.front();
      const auto [known, isNew] = findings_.try_emplace(
          {finding.kind, place.function, place.position}, heard_.findings.size());
      if (isNew)
        heard_.findings.push_back(std::move(finding));
      else
        heard_.findings[known->second].count += finding.count;
    }
  }

  const Simulation& simulation_;
  Simulated& heard_;
  std::size_t taken_ = 0;
  std::map<std::tuple<launch::FindingKind, std::string, std::uint32_t>, std::size_t> findings_;
};

sandbox::Command hostOfTest(const input::Input& file, const plan::Request& request,
                            const plan::Plan& plan, const std::stop_token& stop) {
  lit::Context context = contextFor(request, stop);
  context.settings = lit::settingsFor(file, context);
  auto host = plan.runLine > 0 ? lit::hostRunOf(file, context, plan.runLine - 1) : std::nullopt;
  if (!host)
    throw std::runtime_error(
        "there is no host code to run: that takes a CUDA or HIP file, or a RUN "
        "line with mlir-runner and a GPU's runtime. Run one kernel with "
        "--kernel, --grid, --block and --arg");
  host->command.streams[0] = sandbox::Descriptor::inMemory(host->input);
  return host->command;
}

} // namespace

Simulated simulate(const input::Input& file, const plan::Request& request, const plan::Plan& plan,
                   Simulation simulation, const std::stop_token& stop) {
  const sandbox::Scratch scratch;
  if (plan.frontEnd)
    simulation.job.clusters = source::declaredClusters(*plan.frontEnd, request, stop);
  sandbox::Command command;
  if (simulation.job.request) {
    command.words = {sandbox::ownFolder() / "lanescope-launcher"};
  } else if (plan.frontEnd && !plan.frontEnd->host.flags.empty()) {
    const fs::path program = scratch.path() / fs::path(file.fileName().toStdString()).stem();
    source::buildHostProgram(*plan.frontEnd, request, sandbox::ownFolder() / launch::runtimeLibrary,
                             program, stop);
    command.words = {program};
    command.words.insert(command.words.end(), simulation.programArguments.begin(),
                         simulation.programArguments.end());
  } else {
    command = hostOfTest(file, request, plan, stop);
    simulation.streams[0] = command.streams[0];
  }

  Simulated result;
  Listener listener(simulation, result);
  std::optional<sandbox::Mirror> mirror;
  if (!request.trusted && !simulation.job.request)
    mirror.emplace(fs::current_path());
  command.confined = !request.trusted;
  command.plugins = sandbox::Plugins::Allowed;
  command.folder = mirror ? mirror->folder() : "";
  command.writable = mirror ? mirror->root() : "";
  command.environment["TMPDIR"] = mirror ? mirror->root() : scratch.path();
  command.environment[launch::jobVariable] = std::to_string(sandbox::Command::firstOfMore);
  simulation.job.memoryMiB = request.limits.memoryMiB;
  command.streams = simulation.streams;
  command.more = {sandbox::Descriptor::inMemory(launch::encode(simulation.job)), listener.file};
  result.exit =
      sandbox::Child(command).wait(contextFor(request).patience, stop, [&] { listener.catchUp(); });
  listener.catchUp();
  if (const auto written = mirror ? mirror->written() : std::vector<fs::path>(); !written.empty())
    result.notes.push_back("the program wrote " + written.front().string() +
                           (written.size() > 1 ? " and more" : "") +
                           " to its scratch folder, which is not kept. --trust lets it write here");
  return result;
}

} // namespace lanescope::runner
