#include "core/runner/StepCase.h"

#include "core/checks/Writing.h"
#include "core/diff/Comparison.h"
#include "core/explain/Naming.h"
#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/Subsequence.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::runner {
namespace {

using namespace trace;

/// A pass in a pipeline's text.
struct Leaf {
  std::string name;
  /// A pipeline of it alone, with its parameters.
  std::string alone;
};

/// Of LLVM's managers, only these say what a pass runs on.
std::string nestOf(std::string_view manager, const std::string& outer, bool isMlir) {
  const std::string name(manager.substr(0, manager.find('<')));
  if (isMlir || name == "loop" || name == "loop-mssa")
    return outer + name + '(';
  return name == "function" || name == "cgscc" ? name + '(' : outer;
}

void flatten(std::string_view pipeline, const std::string& nest, bool isMlir,
             std::vector<Leaf>& leaves) {
  for (std::string_view part : text::splitOutsideBrackets(pipeline, ',')) {
    part = text::trim(part);
    if (part.ends_with(')')) {
      const std::size_t open = part.find('(');
      flatten(part.substr(open + 1, part.size() - open - 2),
              nestOf(part.substr(0, open), nest, isMlir), isMlir, leaves);
    } else if (!part.empty()) {
      const bool namesAnalysis = part.starts_with("print<") || part.starts_with("require<") ||
                                 part.starts_with("invalidate<");
      leaves.push_back(
          {std::string(
               part.substr(0, namesAnalysis ? part.find('>') + 1 : part.find_first_of("<{"))),
           nest + std::string(part) + std::string(std::ranges::count(nest, '('), ')')});
    }
  }
}

std::vector<Leaf> leavesOf(const Case& whole, const std::string& triple,
                           const std::stop_token& stop) {
  const bool isMlir = whole.language == Language::Mlir;
  Case empty{"", whole.language, whole.plan};
  plan::Invocation& invocation = empty.plan.invocation;
  invocation.triple = triple;
  invocation.flags.emplace_back(isMlir ? "--dump-pass-pipeline" : "-print-pipeline-passes");
  // mlir-opt prints it to standard error, after a line of its own and before the module.
  static const QRegularExpression around(R"(^Pass Manager[^\n]*\n|\n+module \{.*$)",
                                         QRegularExpression::DotMatchesEverythingOption);
  const QString spelt = QString::fromStdString(empty.output(stop, isMlir)).remove(around);
  std::vector<Leaf> leaves;
  flatten(spelt.simplified().replace("{ ", "{").toStdString(), "", isMlir, leaves);
  return leaves;
}

/// The spellings of the step's pass, first that whose neighbours are most like the step's.
std::vector<std::string> spellingsOf(const Trace& trace, StepIndex step,
                                     const std::vector<Leaf>& leaves) {
  constexpr std::ptrdiff_t reach = 8;
  const std::hash<std::string> keyOf;
  const Step& own = trace.step(step);
  std::vector<std::pair<std::ptrdiff_t, std::string>> ranked;
  for (std::ptrdiff_t at = 0; at < std::ssize(leaves); ++at) {
    if (leaves[at].name != trace.string(own.pass))
      continue;
    std::ptrdiff_t alike = 0;
    for (const std::ptrdiff_t side : {-1, 1}) {
      text::Keys ran;
      text::Keys spelt;
      for (std::ptrdiff_t distance = side; std::abs(distance) <= reach; distance += side) {
        if (const std::size_t other = step.value + distance; other < trace.stepCount())
          ran.push_back(keyOf(trace.string(trace.step(StepIndex(other)).pass)));
        if (const std::size_t other = at + distance; other < leaves.size())
          spelt.push_back(keyOf(leaves[other].name));
      }
      alike += std::ssize(text::commonSubsequence(ran, spelt));
    }
    ranked.emplace_back(-alike, leaves[at].alone);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> spellings;
  for (auto& [rank, spelling] : ranked)
    if (std::ranges::count(spellings, spelling) == 0)
      spellings.push_back(std::move(spelling));
  return spellings;
}

bool givesTheStep(const Case& alone, const Trace& trace, StepIndex step,
                  const std::stop_token& stop) {
  const std::shared_ptr<const Trace> again = alone.record(stop);
  if (again->outcome() != Outcome::Finished)
    return false;
  const diff::Moment real{trace, step};
  const diff::Moment rerun{*again, again->lastStep()};
  const SymbolId own = trace.step(step).unit.function;
  const diff::Comparer comparer(real, rerun);
  const text::Names names(trace, step);
  std::vector<std::string> functions;
  for (const Change& change : trace.changesAt(step))
    if (const Version* version = trace.versionAt(change.symbol, step);
        version && version->kind == SymbolKind::Function)
      functions.push_back(names.of(change.symbol));
  return std::ranges::all_of(
      own.valid() ? std::vector{names.of(own)} : functions, [&](const std::string& function) {
        return std::ranges::count(comparer.differencesOf(function), diff::Difference::What::Text,
                                  &diff::Difference::what) == 0;
      });
}

StepCase caseOfPass(const Trace& trace, const plan::Plan& plan, StepIndex step,
                    const std::stop_token& stop) {
  Case alone = caseAt(trace, plan, stepBefore(step), step);
  const std::string& pass = trace.string(trace.step(step).pass);
  if (alone.plan.invocation.isLegacy())
    throw std::runtime_error("opt's legacy passes cannot be told apart. Use the test as it is");
  const std::vector<std::string> spellings =
      spellingsOf(trace, step, leavesOf(alone, trace.module(trace.step(step).module).triple, stop));
  if (spellings.empty())
    throw std::runtime_error("no pipeline can name " + pass);
  for (const std::string& spelling : spellings) {
    alone.plan.invocation.passes = spelling;
    if (givesTheStep(alone, trace, step, stop))
      return {alone, alone.output(stop)};
  }
  alone.plan.invocation.passes = spellings.front();
  return {alone, alone.output(stop),
          "By itself the pass gives other code than the step did: it runs on every " +
              std::string(trace.step(step).unit.kind == UnitKind::Loop ? "loop" : "function") +
              ", and without what earlier passes had worked out."};
}

StepCase caseOfMachinePass(const Trace& trace, const plan::Plan& plan, StepIndex step,
                           const std::stop_token& stop) {
  const Step& own = trace.step(step);
  const std::string& pass = trace.string(own.pass);
  const auto earlier = std::ranges::count_if(trace.stepsOfPass(pass), [&](StepIndex other) {
    const Step& same = trace.step(other);
    return other < step && same.backEnd && same.module == own.module &&
           same.unit.function == own.unit.function;
  });
  const std::string place = pass + (earlier > 0 ? ',' + std::to_string(earlier) : "");
  const Case whole = wholeCaseOf(trace, plan, step);
  const auto with = [](Case made, const std::vector<std::string>& flags) {
    std::erase_if(made.plan.invocation.flags, [](const std::string& flag) {
      return plan::flagName(flag).starts_with("stop-") || plan::flagName(flag) == "run-pass";
    });
    std::ranges::copy(flags, std::back_inserter(made.plan.invocation.flags));
    return made;
  };
  const Version* const before = trace.versionBefore(own.unit.function, step);
  std::vector<std::function<StepCase()>> ways;
  if (whole.language == Language::Llvm && (!before || before->language == Language::Llvm))
    ways.emplace_back([&] {
      Case ir = whole;
      ir.module = caseAt(trace, plan, stepBefore(step), step).module;
      return StepCase{with(ir, {"-start-before=" + place, "-stop-after=" + place})};
    });
  else
    ways.emplace_back([&] {
      const Case mir{with(whole, {"-stop-before=" + place}).output(stop), Language::Mir,
                     whole.plan};
      return StepCase{with(mir, {"-run-pass=" + pass})};
    });
  const std::string caveat = "llc cannot run the pass alone, so this runs all up to it.";
  ways.emplace_back([&] { return StepCase{with(whole, {"-stop-after=" + place}), "", caveat}; });
  for (const auto& way : own.language == Language::Asm ? decltype(ways)() : ways)
    try {
      StepCase made = way();
      made.output = made.alone.output(stop);
      return made;
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the next way is tried
    }
  return {whole, whole.output(stop), caveat};
}

} // namespace

StepCase caseOfStep(const Trace& trace, const plan::Plan& plan, StepIndex step,
                    const std::stop_token& stop) {
  const Step& own = trace.step(step);
  if (trace.stepsOf(own.module).first == step ||
      (!own.backEnd && trace.step(stepBefore(step)).language != own.language))
    throw std::runtime_error("step " + std::to_string(step.value) +
                             " reads or translates the module, and runs no pass");
  return (own.backEnd ? caseOfMachinePass : caseOfPass)(trace, plan, step, stop);
}

TestFile testOfStep(const Trace& trace, const plan::Plan& plan, StepIndex step,
                    const std::stop_token& stop) {
  const auto [alone, output, caveat] = caseOfStep(trace, plan, step, stop);
  const Unit& unit = trace.step(step).unit;
  const Version* const function = trace.versionAt(unit.function, step);
  std::vector<std::string> comments{
      originOf(trace), "It tests " + explain::Naming(trace, step, step).step(step).text + ", on " +
                           trace.string(unit.name) + '.'};
  if (!caveat.empty())
    comments.push_back(caveat);
  const bool printed = trace.noteCount(step).output && !trace.step(step).changed &&
                       alone.plan.invocation.tool == plan::Tool::Opt;
  return alone.asTest(comments,
                      checks::checksFor(printed ? alone.output(stop, true) : output,
                                        function ? function->name : ""),
                      printed);
}

} // namespace lanescope::runner
