#include "core/runner/Targeting.h"

#include "core/runner/Reading.h"
#include "core/target/Clues.h"
#include "core/target/Target.h"

namespace lanescope::runner {
namespace {

bool knowsNewTriples(const toolchain::Toolchain& tools) try {
  return !tools.isOwn() &&
         toolchain::ToolVersion::of(tools.find("opt")).major >= target::firstWithCpuInTriple;
} catch (const std::runtime_error&) {
  return false; // The run will say what is wrong with the toolchain.
}

void respellTriple(plan::Plan& plan, const std::string& triple) {
  const auto older = target::olderSpellingOf(triple);
  if (!older || knowsNewTriples(plan.toolchain))
    return;
  plan::Invocation& invocation = plan.invocation;
  invocation.triple = older->triple;
  std::string note =
      triple + " is how later versions of LLVM spell the target. It is taken as " + older->triple;
  if (!invocation.cpu && !older->cpu.empty()) {
    invocation.cpu = older->cpu;
    note += " with the CPU " + older->cpu;
  }
  plan.notes.push_back({note});
}

void inferTriple(plan::Plan& plan, std::string_view module) {
  constexpr std::size_t mostSearched = 1 << 20;
  plan::Invocation& invocation = plan.invocation;
  const std::string_view head = module.substr(0, mostSearched);
  const std::string heading = invocation.cpu ? "" : target::cpuInJuliaHeading(head);
  const std::string cpu = invocation.cpu.value_or(heading);
  auto inferred = target::inferTriple(head);
  if (const target::Family family = target::familyOfCpu(cpu);
      !inferred && family != target::Family::Other)
    inferred = {target::defaultsOf(family).triple, cpu};
  if (!inferred)
    return;
  invocation.triple = inferred->triple;
  std::string note =
      "The module names no target. " + inferred->triple + " is inferred from " + inferred->clue;
  if (target::familyOfCpu(heading) == target::familyOf(inferred->triple)) {
    invocation.cpu = heading;
    note += ", and " + heading + " from the heading";
  }
  plan.notes.push_back({note});
}

/// The back end takes its CPU from the command line alone, for the module as a whole.
void inferCpu(plan::Plan& plan, std::string_view module, const std::string& triple) {
  const target::Processor processor = target::processorOfFunctions(module);
  if (processor.cpu.empty() || target::familyOfCpu(processor.cpu) != target::familyOf(triple))
    return;
  plan::Invocation& invocation = plan.invocation;
  const std::string features = invocation.features ? "" : processor.features;
  if (invocation.tool == plan::Tool::Llc) {
    invocation.cpu = processor.cpu;
    if (!features.empty())
      invocation.features = features;
  } else {
    plan.backEndCpu = processor.cpu;
    plan.backEndFeatures = features;
  }
  plan.notes.push_back({"No CPU was given. The back end compiles for " + processor.cpu +
                        (features.empty() ? "" : " with " + features) +
                        ", as the functions' target-cpu says"});
}

} // namespace

void completeTarget(plan::Plan& plan, const input::Input& input, bool isTest,
                    const std::stop_token& stop) {
  const plan::Invocation& invocation = plan.invocation;
  if (invocation.tool == plan::Tool::MlirOpt)
    return;
  const bool lacksCpu =
      !invocation.cpu &&
      (invocation.tool == plan::Tool::Llc ? !isTest : plan.lowering != plan::Lowering::None);
  const std::string printed =
      lacksCpu && input.isBitcode() ? printWithOpt(input, plan.toolchain, stop).value_or("") : "";
  const std::string_view module = input.isBitcode() ? printed : input.text();

  const std::string named = invocation.triple ? *invocation.triple : target::namedTriple(module);
  respellTriple(plan, named);
  if (!isTest && !invocation.triple && named.empty() && !invocation.hasFlag("march") &&
      !input.isBitcode())
    inferTriple(plan, module);
  std::string triple = invocation.triple.value_or(named);
  for (const std::string& flag : invocation.flags)
    if (plan::flagName(flag) == "march")
      triple = flag.substr(flag.find('=') + 1);
  if (lacksCpu && !invocation.cpu)
    inferCpu(plan, module, triple);
}

} // namespace lanescope::runner
