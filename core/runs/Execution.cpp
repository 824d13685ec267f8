#include "core/runs/Execution.h"

#include "core/launch/Fields.h"

#include <ranges>

namespace lanescope::runs {
namespace {

struct KeptLaunch {
  launch::Launched launched;
  std::optional<launch::Capture> capture;
  std::vector<launch::Finding> findings;
};

struct KeptRun {
  Execution execution;
  std::vector<KeptLaunch> launches;
};

struct Kept {
  std::vector<KeptRun> runs;
};

} // namespace
} // namespace lanescope::runs

namespace lanescope::trace::wire {
// clang-format off
template <> struct Fields<runs::KeptLaunch> { static void list(auto& v, auto&& f) {
  f(1, v.launched), f(2, v.capture), f(3, v.findings);
}};
template <> struct Fields<runs::KeptRun> { static void list(auto& v, auto&& f) {
  f(1, v.execution.step), f(2, v.execution.output), f(3, v.launches), f(4, v.execution.refusals),
  f(5, v.execution.failures), f(6, v.execution.notes);
}};
template <> struct Fields<runs::Kept> { static void list(auto& v, auto&& f) { f(1, v.runs); }};
// clang-format on
} // namespace lanescope::trace::wire

namespace lanescope::runs {
namespace {

/// Copies of an unrolled access differ only in their numbers.
std::string gistOf(std::string text) {
  std::erase_if(text,
                [](char letter) { return letter == '-' || (letter >= '0' && letter <= '9'); });
  return text;
}

bool isSound(const launch::Shape& shape, unsigned waveSize) {
  constexpr std::uint64_t mostThreads = 1024;
  constexpr std::uint64_t mostShared = 1 << 20;
  const launch::Dims cluster = shape.cluster.value_or(launch::Dims{1, 1, 1});
  for (const int axis : {0, 1, 2})
    if (cluster[axis] == 0 || shape.grid[axis] == 0 || shape.grid[axis] % cluster[axis] != 0 ||
        shape.block[axis] - 1 >= mostThreads)
      return false;
  return launch::volumeOf(shape.block) <= mostThreads && shape.sharedBytes <= mostShared &&
         (waveSize == 32 || waveSize == 64);
}

std::shared_ptr<launch::Capture> shared(std::optional<launch::Capture> capture) {
  return capture ? std::make_shared<launch::Capture>(std::move(*capture)) : nullptr;
}

} // namespace

std::vector<launch::Finding> withoutRepeats(std::vector<launch::Finding> findings) {
  const auto keyOf = [](const launch::Sighting& seen) {
    const launch::Place place = seen.place();
    return std::pair(place.function, place.line > 0 ? place.line : ~place.position);
  };
  std::vector<launch::Finding> merged;
  std::map<std::tuple<launch::FindingKind, decltype(keyOf({})), decltype(keyOf({})), std::string>,
           std::size_t>
      known;
  for (launch::Finding& finding : findings) {
    const bool isPair = finding.other && finding.kind == launch::FindingKind::Race;
    const auto [found, isNew] = known.try_emplace({finding.kind, keyOf(finding.at),
                                                   keyOf(isPair ? *finding.other : finding.at),
                                                   isPair ? "" : gistOf(finding.text)},
                                                  merged.size());
    if (isNew)
      merged.push_back(std::move(finding));
    else
      merged[found->second].count += finding.count;
  }
  return merged;
}

std::vector<launch::Finding> Execution::findings() const {
  std::vector<launch::Finding> all = refusals;
  for (const Launch& launch : launches)
    all.insert(all.end(), launch.findings.begin(), launch.findings.end());
  return withoutRepeats(std::move(all));
}

std::string savedWith(const Executions& executions, const trace::Trace& trace) {
  if (executions.empty())
    return trace.store().bytes();
  std::uint64_t room = std::uint64_t{keptMiB} << 20;
  Kept kept{std::vector<KeptRun>(executions.size())};
  for (std::size_t i = executions.size(); i-- > 0;) {
    kept.runs[i].execution = *executions[i];
    for (const Launch& launch : executions[i]->launches) {
      KeptLaunch& made =
          kept.runs[i].launches.emplace_back(KeptLaunch{launch, {}, launch.findings});
      if (launch.capture && launch.capture->size() <= room)
        room -= made.capture.emplace(*launch.capture).size();
      else if (launch.capture)
        made.launched.whyNotCaptured =
            "a saved trace keeps " + std::to_string(keptMiB) + " MiB of captures";
    }
  }
  trace::Trace copy(trace::Store(trace.store().bytes()));
  copy.append(trace::Batch{
      .facts = {trace::makeFact({}, trace::simulatedRuns, trace::wire::toBytes(kept))}});
  return copy.store().bytes();
}

Executions keptIn(const trace::Trace& trace) {
  Executions executions;
  for (auto& [execution, launches] :
       trace::wire::fromBytes<Kept>(trace.fact({}, trace::simulatedRuns).value_or("")).runs) {
    for (auto& [launched, capture, findings] : launches) {
      if (!isSound(launched.shape, launched.waveSize) ||
          (capture && capture->shape != launched.shape))
        throw trace::damaged("a launch has a shape that no GPU takes");
      for (launch::Finding& finding : findings)
        finding.launch = execution.launches.size();
      execution.launches.push_back(
          {std::move(launched), shared(std::move(capture)), std::move(findings)});
    }
    if (execution.step > trace.lastStep() || trace.stepCount() == 0)
      throw trace::damaged("a run is of a step that is not there");
    executions.push_back(std::make_shared<Execution>(std::move(execution)));
  }
  return executions;
}

} // namespace lanescope::runs
