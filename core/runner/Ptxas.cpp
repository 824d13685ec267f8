#include "core/runner/Ptxas.h"

#include "core/sandbox/Child.h"
#include "core/sandbox/Scratch.h"
#include "core/source/Driver.h"
#include "core/target/Clues.h"
#include "core/target/Occupancy.h"
#include "core/target/Resources.h"
#include "core/target/Target.h"
#include "core/text/Assembly.h"
#include "core/text/ModuleText.h"
#include "core/trace/Codec.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace lanescope::runner {
namespace {

using namespace trace;
using target::Resource;

QString findPtxas() {
  if (const std::string named = source::cudaInEnvironment(); !named.empty())
    return QStandardPaths::findExecutable("ptxas", {QString::fromStdString(named + "/bin")});
  return QStandardPaths::findExecutable("ptxas");
}

struct Function {
  Reanalysis known;
  /// As the PTX spells it.
  std::string name;
  unsigned lanes = 0;
};

void read(const QString& report, Function& function) {
  const QString heading = QString::fromStdString("Function properties for " + function.name + '\n');
  const QString own = report.section(heading, 1).section("Function properties for ", 0, 0);
  Version& version = function.known.version;
  for (const auto& [pattern, resource] :
       {std::pair(R"((\d+) bytes stack frame)", Resource::Scratch),
        {R"((\d+) bytes spill stores)", Resource::SpillStoreBytes},
        {R"((\d+) bytes spill loads)", Resource::SpillLoadBytes},
        {R"(Used (\d+) registers)", Resource::Registers},
        {R"((\d+) bytes smem)", Resource::Lds}})
    if (const auto found = QRegularExpression(pattern).match(own); found.hasMatch())
      target::setAmount(version.resources, resource, found.captured(1).toStdString());
  const auto registers = target::amountOf(version, Resource::Registers);
  if (!registers)
    return;
  const std::int64_t shared = target::amountOf(version, Resource::Lds).value_or(0);
  target::setAmount(version.resources, Resource::Lds, std::to_string(shared));
  if (const auto limits =
          target::warpLimitsOf(version.target.cpu, *registers, shared, function.lanes))
    target::setAmount(version.resources, Resource::Occupancy, std::to_string(limits->warps()));
}

} // namespace

std::function<Packet(const std::stop_token&)> askPtxas(const Trace& trace, StepIndex step) {
  const QString ptxas =
      target::isNvptx(trace.module(trace.step(step).module).triple) ? findPtxas() : "";
  if (ptxas.isEmpty())
    return {};
  std::string ptx = text::ModuleText(trace, step).whole();
  const std::string cpu = target::targetOfAssembly(ptx).value_or(target::AssemblyTarget()).cpu;
  std::vector<Function> functions;
  for (const SymbolId symbol : trace.symbolsAt(step, SymbolKind::Function))
    if (const Version& version = *trace.versionAt(symbol, step);
        version.language == Language::Asm && version.resources.empty())
      for (const text::AssemblyFunction& own : text::splitAssembly(trace.body(version).text)) {
        functions.push_back({{trace.stateAt(symbol, step)->version, version},
                             own.name,
                             text::blockSizeIn(own.body.text)});
        functions.back().known.version.target.cpu = cpu;
      }
  if (functions.empty() || cpu.empty())
    return {};

  return [=, ptx = std::move(ptx)](const std::stop_token& stop) mutable {
    const sandbox::Scratch folder;
    sandbox::Command command{
        .words = {ptxas.toStdString(), "-v", "--gpu-name=" + cpu, "-o", "out", "-"},
        .folder = folder.path(),
        .confined = true,
        .writable = folder.path()};
    command.environment["TMPDIR"] = folder.path();
    // A call of what is only declared is then left to a linker.
    if (ptx.find(".extern .func") != std::string::npos && ptx.find("vprintf") == std::string::npos)
      command.words.emplace_back("--compile-only");
    const sandbox::Captured said =
        sandbox::capture(std::move(command), ptx, std::chrono::seconds(120), stop);
    Batch batch;
    if (said.exit.succeeded())
      for (Function& function : functions) {
        read(QString::fromStdString(said.errors + said.output), function);
        batch.reanalyses.push_back(std::move(function.known));
      }
    else if (!stop.stop_requested())
      batch.diagnostics.push_back({.severity = Severity::Warning,
                                   .text = "Registers are not known, since ptxas " +
                                           said.exit.describe() + '\n' +
                                           said.errors.substr(0, 2000),
                                   .topic = Topic::Note});
    return pack(batch);
  };
}

} // namespace lanescope::runner
