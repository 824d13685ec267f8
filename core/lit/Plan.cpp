#include "core/lit/Plan.h"

#include <algorithm>
#include <array>

namespace lanescope::lit {
namespace {

bool reachesOutside(std::string_view flag) {
  constexpr std::array<std::string_view, 25> names{"load",
                                                   "load-dialect-plugin",
                                                   "log-actions-to",
                                                   "profile-actions-to",
                                                   "remarks-output-file",
                                                   "mlir-print-ir-tree-dir",
                                                   "mlir-generate-reproducer",
                                                   "mlir-pass-pipeline-crash-reproducer",
                                                   "load-pass-plugin",
                                                   "exec-on-ir-change",
                                                   "print-changed-diff-path",
                                                   "print-changed-dot-path",
                                                   "dot-cfg-dir",
                                                   "pass-remarks-output",
                                                   "info-output-file",
                                                   "time-trace",
                                                   "time-trace-file",
                                                   "ir-dump-directory",
                                                   "thin-link-bitcode-file",
                                                   "debugify-export",
                                                   "verify-di-preserve-export",
                                                   "opt-bisect-print-ir-path",
                                                   "print-on-crash-path",
                                                   "lowertypetests-write-summary",
                                                   "wholeprogramdevirt-write-summary"};
  const std::string_view name = flagName(flag);
  const bool startsDiff =
      name == "print-changed" && (flag.find("diff") != std::string_view::npos ||
                                  flag.find("dot-cfg") != std::string_view::npos);
  // `@file` reads more flags, and any other word without a dash names a second input.
  return !flag.starts_with('-') || startsDiff || std::ranges::find(names, name) != names.end();
}

/// Nothing if the word names a scratch file, of which there is none.
std::optional<std::string> substitute(std::string_view word, const std::filesystem::path& file) {
  std::string result;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const char letter = word[at] == '%' && at + 1 < word.size() ? word[++at] : '\0';
    if (letter == 't' || letter == 'T')
      return std::nullopt;
    if (letter == 's')
      result += file.string();
    else if (letter == 'S' || letter == 'p')
      result += file.parent_path().string();
    else
      result += word[at];
  }
  return result;
}

/// A line with a pipeline is worth more than one that only reads and writes the module.
int firstSteppable(std::span<const RunLine> runs) {
  auto found = std::ranges::find_if(
      runs, [](const RunLine& run) { return run.invocation && run.invocation->passes; });
  if (found == runs.end())
    found =
        std::ranges::find_if(runs, [](const RunLine& run) { return run.invocation.has_value(); });
  return found == runs.end() ? Request::noRunLine : static_cast<int>(found - runs.begin()) + 1;
}

void completeForMlir(const Request& request, Plan& plan) {
  Invocation& invocation = plan.invocation;
  plan.confined = plan.confined || (!request.trusted &&
                                    std::ranges::none_of(request.overrides.flags, reachesOutside));
  plan.chunk = request.chunk;
  plan.lowering = request.lower.value_or(false) ? Plan::Lowering::Require : Plan::Lowering::None;
  if (request.chunk > 0 && !invocation.hasFlag("split-input-file"))
    invocation.flags.emplace_back("-split-input-file");
  // A RUN line as it stands is run as it stands.
  if ((plan.runLine == Request::noRunLine || request.overrides.passes) &&
      !invocation.hasFlag("allow-unregistered-dialect") &&
      !invocation.hasFlag("verify-diagnostics"))
    invocation.flags.emplace_back("-allow-unregistered-dialect");
  // What a test expects to hear is of its own pipeline.
  if (request.overrides.passes && !request.overrides.hasFlag("verify-diagnostics"))
    std::erase_if(invocation.flags,
                  [](const std::string& flag) { return flagName(flag) == "verify-diagnostics"; });
}

} // namespace

Plan inputAlone(const Plan& plan) {
  const Invocation& whole = plan.invocation;
  Plan bare{.invocation = {.triple = whole.triple, .cpu = whole.cpu, .tool = whole.tool},
            .confined = plan.confined,
            .chunk = plan.chunk};
  std::ranges::copy_if(whole.flags, std::back_inserter(bare.invocation.flags),
                       [](const auto& flag) {
                         return flagName(flag) == "split-input-file" ||
                                flagName(flag) == "allow-unregistered-dialect";
                       });
  return bare;
}

std::variant<Plan, PlanError> makePlan(std::span<const RunLine> runs, const Request& request,
                                       const std::filesystem::path& file, Tool tool) {
  if (tool == Tool::Opt && (request.chunk > 0 || request.lower.value_or(false)))
    return PlanError{"--chunk and --lower are for MLIR, and this is LLVM IR", true};
  Plan plan{.runLine = request.runLine.value_or(firstSteppable(runs))};
  const std::string which = "RUN line " + std::to_string(plan.runLine);
  if (plan.runLine < 0 || plan.runLine > std::ssize(runs))
    return PlanError{"there is no " + which + ": the file has " + std::to_string(runs.size()),
                     true};

  if (plan.runLine != Request::noRunLine) {
    const RunLine& run = runs[static_cast<std::size_t>(plan.runLine) - 1];
    if (!run.invocation)
      return PlanError{which + " cannot be stepped: " + run.obstacle};
    plan.invocation = *run.invocation;
    plan.invocation.flags.clear();
    if (auto& passes = plan.invocation.passes; passes && tool == Tool::MlirOpt)
      passes = substitute(*passes, file).value_or(*passes);
    for (const std::string& flag : run.invocation->flags) {
      const auto omit = [&](std::string_view why) {
        plan.omissions.push_back(
            {"left out '" + flag + "' of " + which + ": " + std::string(why), run.line});
      };
      if (const auto substituted = substitute(flag, file); !substituted)
        omit("it names one of lit's scratch files");
      else if (!request.trusted && reachesOutside(flag))
        omit("it can load code, start a program or write a file, which needs --trust");
      else
        plan.invocation.flags.push_back(*substituted);
    }
    // A pipeline can write files too, with passes such as dot-cfg.
    const bool takesPipeline = plan.invocation.passes && !request.overrides.passes;
    plan.confined = !request.trusted && (takesPipeline || !plan.invocation.flags.empty());
  }
  plan.invocation.overrideWith(request.overrides);
  plan.invocation.tool = tool;
  if (tool == Tool::MlirOpt)
    completeForMlir(request, plan);
  return plan;
}

} // namespace lanescope::lit
