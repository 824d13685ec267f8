#include "core/simulator/Grid.h"

#include <algorithm>
#include <cstring>
#include <future>

namespace lanescope::simulator {
namespace {

constexpr std::chrono::milliseconds betweenProgress(200);
/// Below that, starting threads costs more than it saves.
constexpr std::uint64_t fewestLanesForThreads = 1 << 14;
/// After a failed assertion, those blocks still run that a small GPU would already have started.
constexpr std::uint64_t lanesAfterAssertion = 1 << 15;

LaunchFacts factsOf(const launch::Shape& shape) {
  LaunchFacts facts{.grid = shape.grid,
                    .block = shape.block,
                    .cluster = shape.cluster.value_or(launch::Dims{1, 1, 1}),
                    .hasClusters = shape.cluster.has_value(),
                    .dynamicShared = static_cast<std::uint32_t>(shape.sharedBytes),
                    .dimensions = 1};
  facts.blocksInCluster = launch::volumeOf(facts.cluster);
  for (const unsigned axis : {0, 1, 2}) {
    facts.clusters[axis] = shape.grid[axis] / facts.cluster[axis];
    facts.hidden.blockSize[axis] = facts.packet.blockSize[axis] = shape.block[axis];
    facts.packet.threads[axis] = shape.grid[axis] * shape.block[axis];
    facts.dimensions = facts.packet.threads[axis] > 1 ? axis + 1 : facts.dimensions;
  }
  facts.hidden.blocks = shape.grid;
  facts.hidden.dimensions = facts.packet.dimensions = facts.dimensions;
  facts.hidden.dynamicShared = facts.packet.sharedBytes = facts.dynamicShared;
  return facts;
}

std::vector<launch::FunctionProfile> profileOf(const Worker& worker) {
  std::vector<launch::FunctionProfile> profile;
  for (Site site = 0; site < worker.observed.size(); ++site) {
    if (worker.observed[site].counts.waveInstructions == 0)
      continue;
    const SiteFacts& facts = worker.program().sites[site];
    if (const std::string& name = worker.program().functions[facts.function].name;
        profile.empty() || profile.back().function != name)
      profile.push_back({name});
    profile.back().instructions.emplace_back(worker.observed[site]).position = facts.position;
  }
  return profile;
}

} // namespace

Grid::Grid(const Program& program, Memory& memory, Launch launch)
    : program_(program), memory_(memory), launch_(std::move(launch)),
      facts_(factsOf(launch_.shape)), nextProgress_(Clock::now() + betweenProgress) {
  writeSegment();
  const std::uint64_t lanes = launch::volumeOf(facts_.grid) * launch::volumeOf(facts_.block);
  const bool spreads =
      !program.blocksInteract && !program.isChecked() && lanes >= fewestLanesForThreads;
  do
    workers_.emplace_back(*this);
  while (spreads && workers_.size() < launch_.threads);
  for (Worker& worker : workers_)
    if (launch_.equip)
      launch_.equip(worker);
}

Grid::~Grid() {
  memory_.release(segment_);
}

void Grid::writeSegment() {
  const std::uint32_t offset = factsOffset(program_);
  const Region* segment = memory_.allocate(Region::Kind::Arguments, offset + sizeof facts_);
  if (!segment)
    throw std::bad_alloc();
  facts_.packet.arguments = segment_ = segment->start;
  if (launch_.cooperative)
    facts_.gridBarrier = segment_ + offset + offsetof(LaunchFacts, gridBarrierWords);
  if (program_.hasOldHiddenArguments)
    facts_.hidden = {}; // They begin with the launch's offsets, which are zero.
  std::byte* const bytes = segment->bytes.get();
  std::ranges::copy(launch_.arguments, bytes);
  std::memcpy(bytes + offset, &facts_, sizeof facts_);

  constants_.reserve(program_.constants.size());
  std::ranges::copy(program_.constants, constants_.data());
  for (const Setting& setting : program_.settings)
    for (std::size_t lane = 0; lane < program_.waveSize; ++lane)
      std::memcpy(constants_.data() + setting.target.place + lane * (setting.target.wide ? 8 : 4),
                  bytes + setting.offset, setting.bytes);
}

bool Grid::run() {
  std::vector<std::future<bool>> others;
  for (std::size_t i = 1; i < workers_.size(); ++i)
    others.push_back(std::async(std::launch::async, &Worker::run, &workers_[i]));
  bool done = workers_.front().run();
  for (std::future<bool>& other : others)
    done = other.get() && done;
  return done;
}

std::optional<std::uint64_t> Grid::takeCluster() {
  if (trouble_ == Trouble::Assertion &&
      taken_ * facts_.blocksInCluster * launch::volumeOf(facts_.block) >= lanesAfterAssertion)
    return std::nullopt;
  const std::uint64_t rank = taken_++;
  if (launch_.onlyCluster)
    return rank == 0 ? launch_.onlyCluster : std::nullopt;
  return rank < launch::volumeOf(facts_.clusters) ? std::optional(rank) : std::nullopt;
}

bool Grid::wantsProgress() const {
  return launch_.onProgress && Clock::now() >= nextProgress_.load();
}

void Grid::tellProgress(launch::CallStack stack) {
  const std::scoped_lock lock(mutex_);
  nextProgress_ = Clock::now() + betweenProgress;
  launch_.onProgress({program_.kernel, finished_ * facts_.blocksInCluster,
                      launch::volumeOf(facts_.grid), std::move(stack)});
}

void Grid::spoil(Trouble trouble) {
  Trouble none = Trouble::None;
  trouble_.compare_exchange_strong(none, trouble);
}

void Grid::stop(Trouble trouble, std::optional<launch::Failure> failure) {
  const std::scoped_lock lock(mutex_);
  if (stopped_.exchange(true))
    return;
  failure_ = std::move(failure);
  if (trouble_ != Trouble::Assertion || trouble == Trouble::NotModelled)
    trouble_ = trouble;
}

std::string Grid::takeOutput() {
  std::string text;
  for (const auto& piece : std::exchange(output, {}))
    text += piece();
  return text;
}

Outcome Grid::outcome() {
  Outcome outcome{trouble_, failure_};
  Worker::Findings byOp;
  for (const Worker& worker : workers_) {
    outcome.counts += worker.counts;
    for (const auto& [op, found] : worker.findings()) {
      Worker::Found& first = byOp[op];
      const std::uint64_t count = first.finding.count + found.finding.count;
      if (first.finding.count == 0 || found.cluster < first.cluster)
        first = found;
      first.finding.count = count;
    }
  }
  // An instruction on a vector has an op for each element.
  std::map<std::pair<Site, launch::FindingKind>, std::size_t> bySite;
  for (const auto& [key, found] : byOp)
    if (const auto [at, isNew] =
            bySite.try_emplace({key.first->site, key.second}, outcome.findings.size());
        isNew)
      outcome.findings.push_back(found.finding);
    else if (found.finding.count > outcome.findings[at->second].count)
      outcome.findings[at->second] = found.finding;
  outcome.profile = profileOf(workers_.front());
  for (const auto& observer : workers_.front().observers)
    observer->conclude(outcome);
  return outcome;
}

} // namespace lanescope::simulator
