#include "core/runner/Case.h"

#include "core/runner/Run.h"
#include "core/runner/Runnable.h"
#include "core/sandbox/Shell.h"
#include "core/text/Lines.h"
#include "core/text/ModuleText.h"
#include "core/text/Tokens.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::runner {
namespace {

using namespace trace;

/// Any further lines hold its input.
std::string commandOf(const Trace& trace) {
  return trace.origin().command.substr(0, trace.origin().command.find('\n'));
}

/// Of several compilers: the last for the back end, or the one that names the pass, or the first.
plan::Invocation invocationOf(const Trace& trace, bool backEnd, const std::string& pass) {
  std::optional<plan::Invocation> found;
  for (const sandbox::Stage& stage :
       sandbox::splitStages(commandOf(trace)).value_or(std::vector<sandbox::Stage>())) {
    if (stage.words.empty())
      continue;
    std::vector<std::string> words(stage.words.begin() + 1, stage.words.end());
    std::erase_if(words, [](const std::string& word) {
      return word == "-o" || word.size() < 2 || !word.starts_with('-');
    });
    if (auto call = plan::Invocation::parseCall(
            stage.words[0].substr(stage.words[0].rfind('/') + 1), words);
        call && (!found || backEnd || call->passes.value_or("").find(pass) != std::string::npos))
      found = std::move(call);
  }
  return found.value_or(plan::Invocation());
}

std::vector<plan::Invocation> toolsOf(const plan::Plan& plan, bool printed) {
  std::vector<plan::Invocation> tools{plan.invocation};
  if (plan.invocation.tool == plan::Tool::Opt && plan.lowering != plan::Lowering::None)
    tools.push_back(plan::backEndOf(plan));
  if (printed && tools.back().tool == plan::Tool::Opt)
    tools.back().flags.emplace_back("-disable-output");
  return tools;
}

} // namespace

std::string Case::suffix() const {
  return language == Language::Mlir ? ".mlir" : language == Language::Mir ? ".mir" : ".ll";
}

std::shared_ptr<Trace> Case::record(const std::stop_token& stop, bool withFacts) const {
  return recordNow({.input = {.name = QString::fromStdString("case" + suffix()),
                              .bytes = QByteArray::fromStdString(module)},
                    .plan = plan},
                   stop, withFacts);
}

std::string Case::output(const std::stop_token& stop, bool printed) const {
  std::string text = module;
  for (const plan::Invocation& call : toolsOf(plan, printed)) {
    const std::string name = call.program.empty() ? std::string(nameOf(call.tool)) : call.program;
    const std::filesystem::path tool = plan.toolchain.find(name);
    if (tool.empty())
      throw std::runtime_error("there is no " + name + " in " + plan.toolchain.bin().string());
    sandbox::Command command{.words = sandbox::splitWords(call.command("")),
                             .confined = plan.confined && plan.toolchain.canConfine(tool),
                             .plugins = plan.loadsPlugin ? sandbox::Plugins::Allowed
                                                         : sandbox::Plugins::Refused};
    command.words.at(0) = tool;
    if (language == Language::Mir)
      command.words.emplace_back("-x=mir");
    command.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1";
    sandbox::Captured said =
        sandbox::capture(command, text, plan.patience.value_or(std::chrono::minutes(5)), stop);
    if (stop.stop_requested())
      throw work::Stopped();
    if (!said.exit.succeeded())
      throw std::runtime_error(name + ' ' + said.exit.describe() + ": " +
                               said.errors.substr(0, said.errors.find('\n')));
    text = printed ? said.errors + said.output : std::move(said.output);
  }
  return text;
}

TestFile Case::asTest(const std::vector<std::string>& comments,
                      const std::vector<std::string>& checks, bool printed) const {
  std::string command;
  for (const plan::Invocation& call : toolsOf(plan, printed))
    command += command.empty() ? call.command("") + " %s" : " | " + call.command("");
  return asTestOf(command + (printed ? " 2>&1" : ""), comments, checks);
}

TestFile Case::asTestOf(const std::string& command, const std::vector<std::string>& comments,
                        const std::vector<std::string>& checks) const {
  const std::string mark = language == Language::Mlir  ? "//"
                           : language == Language::Mir ? "#"
                                                       : ";";
  std::string text;
  const auto add = [&](const std::string& line) {
    text += line.empty() ? "\n" : mark + ' ' + text::printable(line) + '\n';
  };
  // A name or a message must not be taken for a directive, and neither must the module's strings.
  for (const std::string& comment : comments)
    add(QString::fromStdString(comment)
            .replace("RUN:", "RUN :")
            .replace("CHECK", "Check")
            .toStdString());
  add("RUN: " + command + (checks.empty() ? "" : " | FileCheck %s"));
  if (module.find("RUN:") != std::string::npos)
    add("END.");
  add("");
  for (const std::string& check : checks)
    text += mark + ' ' + check + '\n';
  return {suffix(), text + (checks.empty() ? "" : "\n") + module};
}

Case caseAt(const Trace& trace, const plan::Plan& plan, StepIndex state, StepIndex step) {
  const Step& ran = trace.step(step);
  const Language language = trace.step(state).language;
  plan::Invocation invocation =
      plan.frontEnd && !ran.backEnd
          ? plan.invocation
          : invocationOf(trace, ran.backEnd,
                         trace.string(step == trace.lastStep() && !ran.failed
                                          ? trace.running().value_or(Activity{ran.pass}).pass
                                          : ran.pass));
  if (ran.backEnd && invocation.tool != plan::Tool::Llc)
    invocation = {.flags = trace.module(ran.module).backEndFlags, .tool = plan::Tool::Llc};
  else if (language != Language::Mlir && (invocation.tool == plan::Tool::MlirOpt ||
                                          (trace.origin().gpuSource && !invocation.passes)))
    invocation = {.passes = trace.origin().gpuSource ? "default<O3>" : "default<O2>",
                  .cpu = cpuAt(trace, state).cpu};
  std::erase_if(invocation.flags,
                [](const std::string& flag) { return plan::flagName(flag) == "split-input-file"; });

  const bool isSaved = !plan.frontEnd && !plan.invocation.doesWork();
  std::string module =
      language == Language::Mir
          ? trace.origin().inputText
          : text::ModuleText(trace, state, text::ModuleText::Compiled::AsLastIr).whole();
  return {std::move(module),
          language,
          {.invocation = std::move(invocation),
           .confined = plan.confined || isSaved,
           .toolchain = plan.toolchain,
           .patience = plan.patience,
           .limits = plan.limits,
           .loadsPlugin = plan.loadsPlugin}};
}

Case wholeCaseOf(const Trace& trace, const plan::Plan& plan, StepIndex step) {
  const Step& ran = trace.step(step);
  StepIndex state = step;
  for (const StepIndex first = trace.stepsOf(ran.module).first;
       state > first && (trace.step(state).backEnd || !ran.backEnd);)
    state = stepBefore(state);
  return caseAt(trace, plan, state, step);
}

std::string originOf(const Trace& trace) {
  return "From: " + commandOf(trace);
}

} // namespace lanescope::runner
