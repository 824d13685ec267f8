#include "core/runner/Preparation.h"

#include "core/input/Commands.h"
#include "core/lit/Planning.h"
#include "core/runner/Reading.h"
#include "core/runner/Targeting.h"
#include "core/source/Clang.h"
#include "core/target/Clues.h"

#include <QFile>
#include <QRegularExpression>

namespace lanescope::runner {
namespace {

plan::Tool toolFor(const input::Input& input) {
  return input.isMir() ? plan::Tool::Llc : input.isMlir() ? plan::Tool::MlirOpt : plan::Tool::Opt;
}

bool isTest(const input::Input& file) {
  return file.text().find("RUN:") != std::string_view::npos;
}

/// In its own syntax, which only Triton's tools read.
bool isTritonIr(const input::Input& file) {
  static const QRegularExpression function(R"(^\s*tt\.func )", QRegularExpression::MultilineOption);
  constexpr qsizetype sample = 1 << 16;
  return file.isMlir() && !file.isBitcode() && QString(file.bytes.left(sample)).contains(function);
}

/// For stages that were saved, or assembly alone.
Preparation prepareToShow(const input::Input& file, const plan::Request& request,
                          trace::Language language) {
  Preparation ready{.input = file,
                    .plan = {.toolchain = request.toolchain, .limits = request.limits}};
  ready.plan.shown =
      file.stages.empty() ? std::vector{plan::StageFile{.language = language}} : file.stages;
  // Assembly names its target, and the IR before it may not.
  constexpr qint64 sample = 1 << 16;
  QFile last(QString::fromStdString(ready.plan.shown.back().path));
  const std::string start = !file.stages.empty() && last.open(QIODevice::ReadOnly)
                                ? last.read(sample).toStdString()
                                : file.bytes.left(sample).toStdString();
  if (const auto target = target::targetOfAssembly(start))
    ready.plan.invocation = {.triple = target->triple, .cpu = target->cpu};
  else if (const auto inferred = target::inferTriple(start))
    ready.plan.invocation.triple = inferred->triple;
  if (request.overrides != plan::Invocation() || request.runLine.value_or(0) > 0)
    ready.error = {file.stages.empty()
                       ? "this is assembly, on which no pass can run"
                       : "these are saved stages. To run passes, open one of the files",
                   true};
  return ready;
}

/// The commands that came with the module, as the RUN lines of a copy of it.
input::Input withCommands(const input::Input& file, const input::Input& module,
                          std::vector<lit::RunLine>& runs) {
  input::Input test = module;
  for (const input::Command& command : input::findCommands(file, module.text())) {
    const std::string line = "RUN: " + command.text + '\n';
    for (lit::RunLine& run : lit::findRunLines(line))
      if (run.chief()) {
        run.line = command.line;
        run.carried = true;
        runs.push_back(std::move(run));
        test.bytes += (module.isMlir() ? "\n// " : module.isMir() ? "\n# " : "\n; ") + line;
        test.edited = true;
      }
  }
  return test;
}

/// Throws lit::ScriptError.
input::Input fedTo(const plan::Plan& plan, const input::Input& test, const lit::Context& context) {
  const plan::Feed feed = plan.fed.value_or(plan::Feed());
  return {
      .name = "<stdin>",
      .bytes = QByteArray::fromStdString(lit::inputOfStage(
          test, context, static_cast<std::size_t>(plan.runLine) - 1, feed.stage, feed.inputWord))};
}

/// The timeline ends before a compiler whose input cannot be had.
void feedSequel(Preparation& ready, const input::Input& test, const lit::Context& context) {
  std::vector<plan::Plan>& sequel = ready.plan.sequel;
  try {
    for (const plan::Plan& later : sequel)
      ready.sequelInputs.push_back(later.fed && later.fed->piped ? input::Input()
                                                                 : fedTo(later, test, context));
  } catch (const lit::ScriptError& error) {
    ready.plan.omissions.push_back(
        {"The steps end before stage " + std::to_string(sequel[ready.sequelInputs.size()].stage) +
         ", which cannot be stepped without its input: " + error.what()});
    sequel.resize(ready.sequelInputs.size());
  }
}

void planRun(Preparation& ready, const input::Input& test, const plan::Request& request,
             const lit::Context& context) {
  const std::string path = test.path.toStdString();
  auto planned = lit::makePlan(ready.runLines, request, path, toolFor(test));
  if (const auto* plan = std::get_if<plan::Plan>(&planned); plan && plan->fed)
    try {
      ready.input = fedTo(*plan, test, context);
    } catch (const lit::ScriptError& error) {
      planned = plan::PlanError{"RUN line " + std::to_string(plan->runLine) +
                                " cannot be stepped without its input: " + error.what()};
    }
  if (const auto* error = std::get_if<plan::PlanError>(&planned)) {
    ready.error = *error;
    plan::Request plain = request;
    plain.runLine = plan::Request::noRunLine;
    plain.chunk = plain.stage = 0;
    plain.lower.reset();
    planned = lit::makePlan(ready.runLines, plain, path, toolFor(test));
  }
  ready.plan = std::get<plan::Plan>(std::move(planned));
  feedSequel(ready, test, context);
}

void completeTargets(Preparation& ready, const std::stop_token& stop) {
  plan::Plan& plan = ready.plan;
  const lit::RunLine* run = plan.runLine == plan::Request::noRunLine
                                ? nullptr
                                : &ready.runLines[static_cast<std::size_t>(plan.runLine) - 1];
  if (run && run->carried)
    plan.notes.push_back({"The command at line " + std::to_string(run->line) + " is the run: " +
                          QString::fromStdString(run->command)
                              .remove(" %s")
                              .replace("%%", "%")
                              .trimmed()
                              .toStdString()});
  const bool tested = !ready.runLines.empty() && !ready.runLines.front().carried;
  completeTarget(plan, ready.input, tested, stop);
  for (plan::Plan& later : plan.sequel) {
    completeTarget(later, ready.input, tested, stop);
    for (const plan::Omission& note : later.notes)
      if (std::ranges::count(plan.notes, note.text, &plan::Omission::text) == 0)
        plan.notes.push_back(note);
  }
}

} // namespace

lit::Context contextFor(const plan::Request& request, const std::stop_token& stop) {
  lit::Context context{request.toolchain, request.settings, request.trusted};
  context.patience = request.patience.value_or(context.patience);
  context.limits = request.limits;
  context.stop = stop;
  return context;
}

Preparation prepare(const input::Input& file, const plan::Request& request,
                    const std::stop_token& stop) {
  if (!file.stages.empty() || file.isAssembly())
    return prepareToShow(file, request, trace::Language::Asm);
  Preparation ready{.input = file};
  if (file.isRecord()) {
    ready.plan.toolchain = request.toolchain;
    ready.plan.limits = request.limits;
    // A log of single functions does not name its target.
    if (const plan::Invocation& given = request.overrides; file.isLog)
      ready.plan.invocation = {
          .triple = given.triple, .cpu = given.cpu, .features = given.features};
    if (request.overrides != ready.plan.invocation || request.runLine.value_or(0) > 0)
      ready.error = {"this is the record of a run, so there is nothing to run in another way",
                     true};
    return ready;
  }
  if (source::isGpuSource(file, request)) {
    auto [module, plan] = source::compile(file, request, stop);
    return {.input = std::move(module), .plan = std::move(plan)};
  }
  const bool triton = isTritonIr(file);
  if (triton && request.toolchain.isOwn()) {
    ready = prepareToShow(file, {.limits = request.limits}, trace::Language::Mlir);
    ready.error = {"this is Triton IR, whose dialects only Triton has. Name its triton-opt with "
                   "--toolchain, or open the .llir beside it, or the folder that holds both"};
    return ready;
  }

  lit::Context context = contextFor(request, stop);
  std::string trouble;
  std::vector<plan::Omission> notes;
  input::Input test = file;
  if (isTest(file)) {
    try {
      context.settings = lit::settingsFor(file, context);
    } catch (const lit::ScriptError& error) {
      trouble = error.what(); // Most lines can be stepped without their suite.
    }
    ready.runLines = lit::findRunLines(file.text(), context.settings);
  } else if (!file.isBitcode()) {
    if (toolFor(file) == plan::Tool::Opt)
      notes = mend(ready.input, request.toolchain, stop);
    test = withCommands(file, ready.input, ready.runLines);
  }
  plan::Request whole = request;
  if (!ready.runLines.empty() && ready.runLines.front().carried && request.stage == 0)
    whole.stage = plan::Request::allStages;
  planRun(ready, test, whole, context);
  ready.plan.notes = std::move(notes);
  completeTargets(ready, stop);
  if (triton && !request.toolchain.find("triton-opt").empty())
    ready.plan.invocation.program = "triton-opt";
  if (!trouble.empty())
    ready.plan.omissions.push_back({trouble});
  return ready;
}

} // namespace lanescope::runner
