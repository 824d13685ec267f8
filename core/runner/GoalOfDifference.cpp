#include "core/checks/Writing.h"
#include "core/diff/Comparison.h"
#include "core/runner/Goals.h"
#include "core/sandbox/Shell.h"

#include <algorithm>

namespace lanescope::runner {
namespace {

using diff::Difference;
using What = Difference::What;

/// What must stay of a difference while names and neighbours go.
struct Essence {
  auto operator<=>(const Essence&) const = default;

  /// The weightiest is the least.
  int rank = 0;
  What what = What::Text;
  /// The attribute, resource or sort of instruction.
  std::string subject;
  std::string values;
};

/// The first that both sides have, by function.
std::set<std::pair<Essence, std::string>> differencesIn(const Case& own,
                                                        const toolchain::Toolchain& other,
                                                        const std::string& only,
                                                        const std::stop_token& stop) {
  Case theirs = own;
  theirs.plan.toolchain = other;
  const std::shared_ptr<const trace::Trace> a = theirs.record(stop, true);
  const std::shared_ptr<const trace::Trace> b = own.record(stop, true);
  std::set<std::pair<Essence, std::string>> found;
  if (a->outcome() != trace::Outcome::Finished || b->outcome() != trace::Outcome::Finished)
    return found;
  const diff::Moment left{*a, a->lastStep()};
  const diff::Moment right{*b, b->lastStep()};
  const diff::Comparer comparer(left, right);
  for (const std::string& function :
       only.empty() ? diff::functionsOfEither(left, right) : std::vector{only}) {
    for (const Difference& each : comparer.differencesOf(function)) {
      const std::string values = spell(each, each.a) + " against " + spell(each, each.b);
      if ((each.what == What::Cost && each.kind == trace::CostKind::Throughput) ||
          each.what == What::Divergence)
        found.insert({{0, each.what, "", values}, function});
      else if (each.what == What::Resource)
        found.insert({{1, each.what, each.subject}, function});
      else if (each.what == What::Attribute && !each.subject.starts_with("target-"))
        found.insert({{3, each.what, each.subject, values}, function});
    }
    for (const diff::MixChange& change : comparer.mixOf(function))
      found.insert(
          {{2, What::Text, change.sort, change.a < change.b ? "fewer" : "more"}, function});
  }
  return found;
}

std::string claimOf(const Essence& essence) {
  if (essence.what == What::Text)
    return essence.values + ' ' + essence.subject + " instructions";
  return (essence.subject.empty() ? "another " + std::string(nameOf(essence.what))
                                  : "another " + essence.subject) +
         (essence.values.empty() ? "" : ", " + essence.values);
}

int versionOf(const toolchain::Toolchain& tools, const plan::Invocation& invocation) {
  const std::string name(nameOf(invocation.tool));
  if (tools.find(name).empty())
    throw std::runtime_error("there is no " + name + " in " + tools.bin().string());
  return toolchain::ToolVersion::of(tools.find(name)).major;
}

} // namespace

Goal goalOfDifference(const trace::Trace& trace, const plan::Plan& plan,
                      const toolchain::Toolchain& other, const std::string& function,
                      const std::stop_token& stop) {
  const trace::StepIndex input(0);
  Case start = caseAt(trace, plan, input,
                      plan.invocation.tool == plan::Tool::Llc ? trace.lastStep() : input);
  if (start.language == trace::Language::Llvm && plan.lowering != plan::Lowering::None)
    start.plan.lowering = plan::Lowering::Require;
  // An older tool may not read what a newer prints.
  if (!trace.origin().gpuSource && !trace.origin().inputText.empty())
    start.module = trace.origin().inputText;
  const bool isOlder =
      versionOf(other, start.plan.invocation) < versionOf(plan.toolchain, start.plan.invocation);

  const auto all = differencesIn(start, other, function, stop);
  if (all.empty())
    throw std::runtime_error("the two toolchains make no difference to costs, verdicts, resources, "
                             "attributes or kinds of instruction, or one of them fails");
  const auto [essence, where] = *all.begin();
  return {other.bin().string() + " gives " + where + ' ' + claimOf(essence),
          {start},
          [other, wanted = *all.begin()](const Case& each, const std::stop_token& cancel) {
            return differencesIn(each, other, wanted.second, cancel).contains(wanted);
          },
          [what = essence.what, name = where](Case each, const auto& comments,
                                              const std::stop_token& cancel) {
            plan::Invocation& invocation = each.plan.invocation;
            const bool printed = invocation.tool == plan::Tool::Opt &&
                                 each.plan.lowering == plan::Lowering::None &&
                                 (what == What::Cost || what == What::Divergence);
            const std::string printer =
                what == What::Cost ? "print<cost-model>" : "print<uniformity>";
            if (const std::string passes = invocation.passes.value_or("");
                printed && passes.find(printer) == std::string::npos)
              invocation.passes = passes.empty() ? printer : passes + ',' + printer;
            return each.asTest(
                comments,
                checks::checksFor(each.output(cancel, printed), what == What::Resource ? "" : name),
                printed);
          },
          isOlder ? other : plan.toolchain};
}

toolchain::Toolchain toolchainOf(const trace::Trace& trace) {
  const std::string& command = trace.origin().command;
  for (const sandbox::Stage& stage : sandbox::splitStages(command.substr(0, command.find('\n')))
                                         .value_or(std::vector<sandbox::Stage>()))
    if (const std::filesystem::path tool = stage.words.empty() ? "" : stage.words.front();
        tool.is_absolute() && tool.parent_path() != toolchain::Toolchain().bin())
      return {tool.parent_path()};
  return {};
}

} // namespace lanescope::runner
