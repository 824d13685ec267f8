// One launch of a kernel, from its arguments to what came of it.
//
//   Grid grid(program, memory, {shape, arguments});
//   while (!grid.run())
//     letOtherLaunchesRun();
//   use(grid.outcome());
//
// On one thread it is deterministic. On several, so is every kernel that has no race.
#pragma once

#include "core/simulator/Worker.h"

#include <atomic>
#include <chrono>
#include <mutex>

namespace lanescope::simulator {

struct Launch {
  /// Its cluster divides its grid, and no size is 0.
  launch::Shape shape;
  /// As Program::parameters lay them out.
  std::vector<std::byte> arguments;
  bool cooperative = false;
  unsigned threads = 1;
  /// Called now and then, from any of the threads.
  std::function<void(launch::Progress)> onProgress;
  /// Gives a worker its observers.
  std::function<void(Worker&)> equip;
  /// The rank of the one cluster to run; otherwise all do.
  std::optional<std::uint64_t> onlyCluster;
};

struct Outcome {
  Trouble trouble = Trouble::None;
  std::optional<launch::Failure> failure;
  std::vector<launch::Finding> findings;
  launch::Counts counts;
  std::vector<launch::FunctionProfile> profile;
  // These come of observers.
  std::optional<launch::WaveLog> log;
  std::optional<launch::LastStore> lastStore;
  bool hasSeenAllRaces = true;
};

class Grid {
public:
  /// The program and the memory must outlive it.
  Grid(const Program& program, Memory& memory, Launch launch);
  ~Grid();
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  /// False if it waits for another launch, or for the host, and is to be called again.
  bool run();
  /// Whether it is proved never to end, unless the host or another launch changes memory.
  bool isStuck() const { return workers_.size() == 1 && workers_.front().isStuck(); }
  /// Ends it with a finding.
  void reportDeadlock() { workers_.front().reportDeadlock(); }
  /// Once.
  Outcome outcome();
  /// What lanes have printed so far, to standard output and to standard error.
  std::string takeOutput();
  std::string takeErrors() { return std::exchange(errors, {}); }

  // The rest is for workers and handlers.

  const Program& program() const { return program_; }
  const launch::Shape& shape() const { return launch_.shape; }
  const LaunchFacts& facts() const { return facts_; }
  std::span<const std::byte> arguments() const { return launch_.arguments; }
  Memory& memory() const { return memory_; }
  std::byte* constants() { return constants_.data(); }

  /// The rank of one that nobody has run.
  std::optional<std::uint64_t> takeCluster();
  bool hasClustersLeft() const {
    return taken_ < (launch_.onlyCluster ? 1 : launch::volumeOf(facts_.clusters));
  }
  void finishCluster() { ++finished_; }
  bool wantsProgress() const;
  void tellProgress(launch::CallStack stack);

  Trouble trouble() const { return trouble_; }
  /// The launch has failed, but its lanes go on.
  void spoil(Trouble trouble);
  void stop(Trouble trouble, std::optional<launch::Failure> failure);
  bool isStopped() const { return stopped_; }

  /// Only a program whose blocks interact may use these three. Each piece of the output is asked
  /// for its text when it is taken, since a lane may reserve a piece before it has filled it.
  std::vector<std::function<std::string()>> output;
  std::string errors;
  /// Messages that lanes are putting together.
  std::map<std::uint64_t, std::vector<std::string>> drafts;

private:
  using Clock = std::chrono::steady_clock;

  void writeSegment();

  const Program& program_;
  Memory& memory_;
  Launch launch_;
  LaunchFacts facts_;
  Address segment_ = 0;
  Rows constants_;
  std::deque<Worker> workers_;
  std::atomic<std::uint64_t> taken_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
  std::atomic<Clock::time_point> nextProgress_;
  std::atomic<Trouble> trouble_ = Trouble::None;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::optional<launch::Failure> failure_;
};

} // namespace lanescope::simulator
