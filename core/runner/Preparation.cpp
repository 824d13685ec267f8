#include "core/runner/Preparation.h"

#include "core/runner/EngineRun.h"
#include "core/source/Clang.h"

namespace lanescope::runner {

std::filesystem::path findToolchainThatReads(const input::Input& input,
                                             const std::stop_token& stop) {
  for (const std::filesystem::path& bin : toolchain::installedToolchains()) {
    const auto tool = toolchain::Toolchain{bin}.find(input.isMlir() ? "mlir-opt" : "opt");
    if (tool.empty() || bin == toolchain::Toolchain().bin() || input.isMir())
      continue;
    const sandbox::Command command{
        .words = {tool, input.isMlir() ? "--allow-unregistered-dialect" : "-disable-output"},
        .confined = true};
    try {
      if (sandbox::capture(command, input.bytes.toStdString(), std::chrono::seconds(5), stop)
              .exit.succeeded())
        return bin;
    } catch (const std::system_error&) {
      continue; // One that cannot start is not offered.
    }
  }
  return {};
}

lit::Context contextFor(const lit::Request& request, const std::stop_token& stop) {
  lit::Context context{request.toolchain, request.settings, request.trusted};
  context.patience = request.patience.value_or(context.patience);
  context.stop = stop;
  return context;
}

Preparation prepare(const input::Input& file, const lit::Request& request,
                    const std::stop_token& stop) {
  const std::string path = file.path.toStdString();
  Preparation ready{.input = file};
  if (file.isRecord()) {
    ready.plan.toolchain = request.toolchain;
    // A log of single functions does not name its target.
    if (const lit::Invocation& given = request.overrides; file.isLog)
      ready.plan.invocation = {
          .triple = given.triple, .cpu = given.cpu, .features = given.features};
    if (request.overrides != ready.plan.invocation || request.runLine.value_or(0) > 0)
      ready.error = {"this is the record of a run, so there is nothing to run in another way",
                     true};
    return ready;
  }
  if (file.isGpuSource()) {
    auto [module, plan] = source::compile(file, request, stop);
    return {.input = std::move(module), .plan = std::move(plan)};
  }
  lit::Context context = contextFor(request, stop);
  std::string trouble;
  if (file.text().find("RUN:") != std::string_view::npos)
    try {
      context.settings = lit::settingsFor(file, context);
    } catch (const lit::ScriptError& error) {
      trouble = error.what(); // Most lines can be stepped without their suite.
    }
  ready.runLines = lit::findRunLines(file.text(), context.settings);

  auto planned = lit::makePlan(ready.runLines, request, path, toolFor(file));
  if (const auto* plan = std::get_if<lit::Plan>(&planned); plan && plan->fed)
    try {
      const auto line = static_cast<std::size_t>(plan->runLine) - 1;
      ready.input = {.name = "<stdin>",
                     .bytes = QByteArray::fromStdString(lit::inputOfStage(
                         file, context, line, plan->fed->stage, plan->fed->inputWord))};
    } catch (const lit::ScriptError& error) {
      planned = lit::PlanError{"RUN line " + std::to_string(plan->runLine) +
                               " cannot be stepped without its input: " + error.what()};
    }
  if (const auto* error = std::get_if<lit::PlanError>(&planned)) {
    ready.error = *error;
    lit::Request plain = request;
    plain.runLine = lit::Request::noRunLine;
    plain.chunk = plain.stage = 0;
    plain.lower.reset();
    planned = lit::makePlan(ready.runLines, plain, path, toolFor(file));
  }
  ready.plan = std::get<lit::Plan>(std::move(planned));
  if (!trouble.empty())
    ready.plan.omissions.push_back({trouble});
  return ready;
}

} // namespace lanescope::runner
