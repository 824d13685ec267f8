#include "core/runner/Simulation.h"

#include "core/runner/Preparation.h"
#include "core/sandbox/Mirror.h"
#include "core/source/Clusters.h"
#include "core/source/HostProgram.h"

#include <fcntl.h>

#include <QRegularExpression>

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
    const std::string fresh = file.contents(taken_);
    taken_ += fresh.size();
    pending_ += fresh;
    std::string_view rest = pending_;
    while (auto record = launch::takeRecord(rest))
      hear(std::move(*record));
    pending_.erase(0, pending_.size() - rest.size());
    if (simulation_.meanwhile)
      simulation_.meanwhile(heard_);
  }

  const sandbox::Descriptor file = sandbox::Descriptor::inMemory();

private:
  void hear(launch::Record record) {
    if (record.progress && simulation_.onProgress)
      simulation_.onProgress(*record.progress);
    if (record.progress || record.launched)
      heard_.unfinished = std::move(record.progress);
    if (record.launched) {
      for (launch::Finding& finding : record.findings)
        finding.launch = heard_.launches.size();
      heard_.launches.push_back(
          {std::move(*record.launched),
           record.capture ? std::make_shared<launch::Capture>(std::move(*record.capture)) : nullptr,
           std::move(record.findings)});
    } else {
      std::ranges::move(record.findings, std::back_inserter(heard_.refusals));
    }
    const auto add = [](auto& news, auto& all) {
      if (news)
        all.push_back(std::move(*news));
    };
    add(record.failure, heard_.failures);
    add(record.dump, heard_.dumps);
    add(record.form, heard_.forms);
    add(record.aftermath, heard_.aftermaths);
    if (record.log)
      heard_.log = std::move(record.log);
    if (record.lastStore)
      heard_.lastStore = std::move(record.lastStore);
    if (!record.note.empty() && std::ranges::count(heard_.notes, record.note) == 0)
      heard_.notes.push_back(std::move(record.note));
  }

  const Simulation& simulation_;
  Simulated& heard_;
  std::size_t taken_ = 0;
  /// The start of a record.
  std::string pending_;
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

launch::Argument readArgument(const std::string& text) {
  if (!text.ends_with(".npy"))
    return launch::Argument::parse(text);
  launch::Buffer values =
      launch::readNpy(sandbox::Descriptor::open(text, O_RDONLY | O_NONBLOCK).contents());
  if (values.size() == 0)
    throw std::runtime_error("it is empty");
  return {launch::Argument::Kind::Buffer, text, values.size(), launch::Argument::Fill::Repeat,
          std::move(values)};
}

bool hasHostCode(const input::Input& file, const plan::Plan& plan) {
  static const QRegularExpression entry(R"(\b(int|auto|void)\s+main\s*\()");
  static const QRegularExpression runner("RUN:.*mlir-(cpu-)?runner");
  const bool isSource = plan.frontEnd && !plan.frontEnd->host.flags.empty();
  return (isSource || (file.isMlir() && plan.runLine > 0)) &&
         (isSource ? entry : runner).match(QString::fromUtf8(file.bytes)).hasMatch();
}

Simulated simulate(const input::Input& file, const plan::Request& request, const plan::Plan& plan,
                   Simulation simulation, const std::stop_token& stop) {
  const sandbox::Scratch scratch;
  if (plan.frontEnd)
    simulation.job.clusters = source::declaredClusters(*plan.frontEnd, request, stop);
  sandbox::Command command;
  const bool hasHost =
      !simulation.job.request && !simulation.job.replay && !simulation.job.wantsForms;
  if (!hasHost) {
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
  if (!request.trusted && hasHost)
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
