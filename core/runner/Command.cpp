#include "core/runner/Command.h"

#include <QStandardPaths>

namespace lanescope::runner {
namespace {

/// The bare name will do only if a shell finds that very program by it.
std::string spell(const plan::Invocation& invocation, const toolchain::Toolchain& tools,
                  const std::string& file) {
  const std::string command = invocation.command(file);
  const std::string name = command.substr(0, command.find(' '));
  const std::filesystem::path tool = tools.find(name);
  std::error_code absent;
  const bool found = std::filesystem::equivalent(
      tool, QStandardPaths::findExecutable(QString::fromStdString(name)).toStdString(), absent);
  return tool.empty() || (found && tools.isOwn())
             ? command
             : sandbox::quote(tool.string()) + command.substr(name.size());
}

} // namespace

std::string commandFor(const Preparation& ready) {
  constexpr qsizetype largestHeld = 1 << 20;
  if (ready.input.isRecord() || !ready.plan.shown.empty())
    return "";
  // What lies between two compilers is not spelt. The command starts with what came of it.
  const input::Input* input = &ready.input;
  std::vector<const plan::Plan*> plans{&ready.plan};
  for (std::size_t i = 0; i < ready.plan.sequel.size(); ++i) {
    if (!ready.sequelInputs.at(i).name.isEmpty()) {
      input = &ready.sequelInputs[i];
      plans.clear();
    }
    plans.push_back(&ready.plan.sequel[i]);
  }
  const bool altered = input->unwrapped || input->mended || input->marked || plans.front()->fed;
  const bool inFile = !input->path.isEmpty() && !altered;
  const bool held =
      !inFile && (altered || input->name != "<stdin>") && input->bytes.size() <= largestHeld;

  std::string command;
  for (const plan::Plan* plan : plans)
    command += command.empty() ? spell(plan->invocation, plan->toolchain,
                                       inFile ? input->name.toStdString() : "")
                               : " | " + spell(plan->invocation, plan->toolchain, "");
  if (plans.back()->invocation.tool == plan::Tool::Opt &&
      ready.plan.lowering != plan::Lowering::None)
    command += " | " + spell(plan::backEndOf(*plans.back()), ready.plan.toolchain, "");
  if (!held)
    return command;

  std::string text = (input->isBitcode() ? input->bytes.toBase64() : input->bytes).toStdString();
  std::string end = "EOF";
  while (text.find(end) != std::string::npos)
    end += '_' + std::to_string(std::hash<std::string>()(end + text));
  return (input->isBitcode() ? "base64 -d <<'" : "cat <<'") + end + "' | " + command + '\n' + text +
         (text.ends_with('\n') ? "" : "\n") + end + '\n';
}

} // namespace lanescope::runner
