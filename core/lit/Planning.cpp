#include "core/lit/Planning.h"

#include "core/lit/Programs.h"
#include "core/lit/Script.h"

#include <algorithm>
#include <array>
#include <span>

namespace lanescope::lit {
namespace {

using namespace plan;

bool reachesOutside(std::string_view flag) {
  // A word without a dash names a second input.
  return !flag.starts_with('-') || bringsCode(flag) || writesFile(flag);
}

/// Nothing if the word names a scratch file, of which there is none.
std::optional<std::string> substitute(std::string_view word, const std::filesystem::path& file) {
  if (namesScratch(word))
    return std::nullopt;
  return Paths{file, file.parent_path()}.expand(word);
}

/// A line with a pipeline is worth more than one that only reads and writes the module.
int firstSteppable(std::span<const RunLine> runs) {
  auto found = std::ranges::find_if(
      runs, [](const RunLine& run) { return run.chief() && run.chief()->invocation.doesWork(); });
  if (found == runs.end())
    found = std::ranges::find_if(
        runs, [](const RunLine& run) { return run.chief() && run.chief()->readsFile; });
  return found == runs.end() ? Request::noRunLine : static_cast<int>(found - runs.begin()) + 1;
}

void completeForMlir(const Request& request, Plan& plan) {
  Invocation& invocation = plan.invocation;
  plan.confined = plan.confined || (!request.trusted &&
                                    std::ranges::none_of(request.overrides.flags, reachesOutside));
  plan.chunk = request.chunk;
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

std::variant<Plan, PlanError> planOneStage(std::span<const RunLine> runs, const Request& request,
                                           const std::filesystem::path& file, Tool tool) {
  if (tool != Tool::MlirOpt && request.chunk > 0)
    return PlanError{"--chunk is for MLIR, and this is not", true};
  Plan plan{.runLine = request.runLine.value_or(firstSteppable(runs)),
            .lowering = request.lower.value_or(false) ? Lowering::Require : Lowering::None,
            .toolchain = request.toolchain,
            .patience = request.patience,
            .limits = request.limits,
            .loadsPlugin =
                std::ranges::any_of(request.overrides.flags, [](const std::string& flag) {
                  return flagName(flag).starts_with("load");
                })};
  const bool carried = !runs.empty() && runs.front().carried;
  const std::string which = (carried ? "command " : "RUN line ") + std::to_string(plan.runLine);
  if (plan.runLine < 0 || plan.runLine > std::ssize(runs))
    return PlanError{"there is no " + which + ": the file has " + std::to_string(runs.size()),
                     true};

  if (plan.runLine != Request::noRunLine) {
    const RunLine& run = runs[static_cast<std::size_t>(plan.runLine) - 1];
    if (!run.chief())
      return PlanError{which + " cannot be stepped: " + run.obstacle};
    if (request.stage > std::ssize(run.compiles))
      return PlanError{"there is no stage " + std::to_string(request.stage) + ": " + which +
                           " has " + std::to_string(run.compiles.size()) + " that can be stepped",
                       true};
    const Compile& compile = request.stage > 0
                                 ? run.compiles[static_cast<std::size_t>(request.stage) - 1]
                                 : *run.chief();
    plan.stage = static_cast<int>(&compile - run.compiles.data()) + 1;
    if (!compile.readsFile)
      plan.fed = {compile.stage, compile.inputWord, compile.piped};
    // A pipeline of the user's own takes the place of llc's, or of legacy passes, on their target.
    const bool replaced = request.overrides.passes && tool == Tool::Opt &&
                          (compile.invocation.tool == Tool::Llc || compile.invocation.isLegacy());
    tool = replaced ? tool : compile.invocation.tool;
    plan.invocation = compile.invocation;
    if (replaced && !plan.invocation.triple)
      for (const std::string& flag : compile.invocation.flags)
        if (flagName(flag) == "march")
          plan.invocation.triple = flag.substr(flag.find('=') + 1);
    plan.invocation.flags.clear();
    if (auto& passes = plan.invocation.passes; passes && tool == Tool::MlirOpt)
      passes = substitute(*passes, file).value_or(*passes);
    for (const std::string& flag :
         replaced ? std::vector<std::string>() : compile.invocation.flags) {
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
  // Told nothing, llc would select instructions again for code that has them.
  if (tool == Tool::Llc && plan.runLine == Request::noRunLine && !plan.invocation.passes &&
      std::ranges::none_of(plan.invocation.flags, [](const std::string& flag) {
        return flagName(flag) == "run-pass" || flagName(flag).starts_with("start-");
      }))
    plan.invocation.flags.emplace_back(request.lower.value_or(false) ? "-start-after=finalize-isel"
                                                                     : "-run-pass=none");
  if (const char* flag = tool == Tool::Llc ? "-verify-machineinstrs" : "-verify-each";
      request.verifiesEach && tool != Tool::MlirOpt && !plan.invocation.hasFlag(flagName(flag)))
    plan.invocation.flags.emplace_back(flag);
  return plan;
}

} // namespace

std::variant<Plan, PlanError> makePlan(std::span<const RunLine> runs, const Request& request,
                                       const std::filesystem::path& file, Tool tool) {
  if (request.stage != Request::allStages)
    return planOneStage(runs, request, file, tool);
  Request each = request;
  each.stage = 0;
  auto chief = planOneStage(runs, each, file, tool);
  // A pipeline of the user's own takes the place of all that the line runs.
  const Plan* planned = std::get_if<Plan>(&chief);
  if (!planned || planned->runLine == Request::noRunLine || request.overrides.passes)
    return chief;
  const RunLine& run = runs[static_cast<std::size_t>(planned->runLine) - 1];
  const auto [first, end] = run.chain();
  std::vector<Plan> plans;
  for (std::size_t position = first; position < end; ++position) {
    each.stage = static_cast<int>(position) + 1;
    each.chunk = position == first ? request.chunk : 0;
    // One tool's flags mean nothing to another.
    each.overrides.flags = run.compiles[position].invocation.tool == planned->invocation.tool
                               ? request.overrides.flags
                               : std::vector<std::string>();
    auto stage = planOneStage(runs, each, file, tool);
    if (std::holds_alternative<PlanError>(stage))
      return stage;
    plans.push_back(std::get<Plan>(std::move(stage)));
  }
  Plan whole = plans.front();
  whole.sequel.assign(plans.begin() + 1, plans.end());
  for (const Plan& later : whole.sequel)
    whole.omissions.insert(whole.omissions.end(), later.omissions.begin(), later.omissions.end());
  return whole;
}

} // namespace lanescope::lit
