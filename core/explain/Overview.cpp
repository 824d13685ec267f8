#include "core/explain/Overview.h"

#include "core/explain/Naming.h"
#include "core/explain/Remarks.h"
#include "core/target/Resources.h"
#include "core/text/Counts.h"
#include "core/text/Lines.h"

#include <algorithm>
#include <cmath>

namespace lanescope::explain {
namespace {

using namespace trace;

constexpr std::size_t mostKeySteps = 7;

using text::counted;

/// What one step did to the function.
class Deed {
public:
  Deed(const Trace& trace, SymbolId function, StepIndex step)
      : trace_(trace), function_(function), step_(step),
        before_(*trace.versionBefore(function, step)), after_(*trace.versionAt(function, step)) {}

  StepIndex step() const { return step_; }

  /// From the summaries alone, which are in memory.
  double weight() const {
    const auto share = [](std::int64_t was, std::int64_t is, std::int64_t floor) {
      return static_cast<double>(std::abs(is - was)) /
             static_cast<double>(std::max({was, is, floor}));
    };
    if (before_.language != after_.language)
      return after_.language == Language::Asm ? 0 : 0.5;
    const Totals change = difference(&before_, &after_);
    const std::int64_t cost = before_.totals.costs[CostKind::Throughput];
    return share(before_.totals.instructions, after_.totals.instructions, 20) +
           0.5 * share(cost, cost + change.costs[CostKind::Throughput], 20) +
           0.3 * share(before_.totals.divergentBranches,
                       before_.totals.divergentBranches + change.divergentBranches, 2) +
           (inlined().empty() ? 0 : 0.3) + (gained() > 2 ? 0.15 : 0) +
           (before_.peak && after_.peak ? 0.5 * share(before_.peak->vgprs, after_.peak->vgprs, 16)
                                        : 0);
  }

  std::string phrase() const {
    std::string text;
    const auto add = [&](bool applies, const std::string& part) {
      text += !applies ? "" : text.empty() ? part : "; " + part;
    };
    if (before_.language != after_.language)
      return "made " + counted(after_.totals.instructions, "machine instruction") + " of it";
    const Body was = trace_.body(before_);
    const Body is = trace_.body(after_);
    Paragraph callees;
    callees << inlined();
    add(!callees.phrases.empty(), "took in " + Prose{{callees}}.plain());
    const std::array steps{step_};
    const std::vector<Remark> remarks = remarksOf(trace_, steps);
    const auto onLoop = std::ranges::find_if(remarks, [&](const Remark& remark) {
      return remark.symbol == function_ && remark.kind == NoteKind::Passed && weightOf(remark) > 1;
    });
    const std::ptrdiff_t loops = std::ssize(was.cycles) - std::ssize(is.cycles);
    if (onLoop != remarks.end())
      add(true, onLoop->text);
    else
      add(loops > 0 && after_.analysed, "did away with " + counted(loops, "loop"));
    const std::int64_t promoted = variablesIn(was) - variablesIn(is);
    add(promoted > 0, "took " + counted(promoted, "variable") + " out of memory");
    const std::int64_t spills = spillsIn(is) - spillsIn(was);
    add(spills > 0, "added " + counted(spills, "spill or reload", "spills and reloads"));
    const Totals change = difference(&before_, &after_);
    add(change.divergentBranches != 0,
        "left " + counted(std::abs(change.divergentBranches), "divergent branch") +
            (change.divergentBranches > 0 ? " more" : " fewer"));
    add(gained() > 0, "gave it " + counted(gained(), "attribute"));
    if (before_.peak && after_.peak)
      add(before_.peak->vgprs != after_.peak->vgprs,
          std::to_string(before_.peak->vgprs) + " → " + counted(after_.peak->vgprs, "live VGPR"));
    add(change.instructions != 0, target::withCommas(before_.totals.instructions) + " → " +
                                      counted(after_.totals.instructions, "instruction"));
    add(text.empty(), "changed its cost by " + std::to_string(change.costs[CostKind::Throughput]));
    return text;
  }

private:
  static std::int64_t variablesIn(const Body& body) {
    return std::ranges::count_if(text::splitLines(body.text), [](std::string_view line) {
      return line.find(" = alloca ") != text::nowhere;
    });
  }

  static std::int64_t spillsIn(const Body& body) {
    return std::ranges::count_if(body.instructions,
                                 [](const Instruction& each) { return each.spill != Spill::None; });
  }

  std::int64_t gained() const {
    return std::ssize(trace_.attributes(after_.attributes).attributes) -
           std::ssize(trace_.attributes(before_.attributes).attributes);
  }

  /// Without the helpers of headers.
  std::vector<Phrase> inlined() const {
    std::vector<Phrase> names;
    if (trace_.string(trace_.step(step_).pass).find("inline") == std::string::npos)
      return names;
    for (const Call& call : before_.calls) {
      const auto left = std::ranges::find(after_.calls, call.callee, &Call::callee);
      if (const Version* callee = trace_.versionBefore(call.callee, step_);
          callee && !callee->declaration &&
          (left == after_.calls.end() || left->sites < call.sites) &&
          std::ranges::count(trace_.origin().helpers, callee->name) == 0)
        names.push_back(Naming(trace_, step_, stepBefore(step_)).function(call.callee));
    }
    return names;
  }

  const Trace& trace_;
  SymbolId function_;
  StepIndex step_;
  const Version& before_;
  const Version& after_;
};

std::vector<StepIndex> stepsChanging(const Trace& trace, SymbolId function) {
  std::vector<StepIndex> steps;
  for (const Change& change : trace.history(function))
    if (change.version.valid() && trace.changedAt(function, change.step) &&
        trace.versionBefore(function, change.step))
      steps.push_back(change.step);
  return steps;
}

} // namespace

std::vector<KeyStep> keyStepsOf(const Trace& trace, SymbolId function) {
  constexpr double slightest = 0.15;
  std::vector<std::pair<double, StepIndex>> weighed;
  for (const StepIndex step : stepsChanging(trace, function))
    if (const double weight = Deed(trace, function, step).weight(); weight >= slightest)
      weighed.emplace_back(-weight, step);
  std::ranges::sort(weighed);
  weighed.resize(std::min(weighed.size(), mostKeySteps));
  std::vector<KeyStep> steps;
  steps.reserve(weighed.size() + 1);
  for (const auto& [weight, step] : weighed)
    steps.push_back({step, Deed(trace, function, step).phrase()});
  std::ranges::sort(steps, {}, &KeyStep::step);
  if (const auto history = trace.history(function);
      !history.empty() && !history.back().version.valid())
    steps.push_back({history.back().step, "deleted it"});
  return steps;
}

void tellOverview(const Trace& trace, SymbolId function, Prose& prose) {
  const std::size_t changes = stepsChanging(trace, function).size();
  const std::vector<KeyStep> steps =
      changes > mostKeySteps / 2 ? keyStepsOf(trace, function) : std::vector<KeyStep>();
  if (!steps.empty())
    prose.add(Paragraph::Style::Heading)
        << "What mattered most, of the " + std::to_string(changes) + " steps that changed it";
  for (const auto& [step, phrase] : steps)
    prose.add(Paragraph::Style::Item) << Naming(trace, step, step).step(step) << " " + phrase;
}

} // namespace lanescope::explain
