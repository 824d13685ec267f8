// All that one wave did in a launch: each instruction with its active lanes, each value, and each
// address. With it, stepping either way is a look-up.
#pragma once

#include "core/launch/Number.h"
#include "core/launch/Shape.h"

#include <vector>

namespace lanescope::launch {

/// A bit for each lane of a wave.
using Mask = std::uint64_t;
inline constexpr unsigned widestWave = 64;
/// A number for each lane.
using Cells = std::array<std::uint64_t, widestWave>;

/// For the lanes of a mask, in order.
class LanesOf {
public:
  explicit LanesOf(Mask lanes) : lanes_(lanes) {}

  LanesOf begin() const { return *this; }
  static LanesOf end() { return LanesOf(0); }
  unsigned operator*() const { return __builtin_ctzll(lanes_); }
  void operator++() { lanes_ &= lanes_ - 1; }
  bool operator==(const LanesOf&) const = default;

private:
  Mask lanes_;
};

struct WaveId {
  bool operator==(const WaveId&) const = default;

  Dims block{};
  /// In the block.
  std::uint32_t rank = 0;
};

/// An instruction that the wave ran, or an argument that it was given.
struct LoggedSite {
  /// Among the log's names.
  std::uint32_t function = 0;
  /// Among the function's instructions, or its arguments.
  std::uint32_t position = 0;
  bool isArgument = false;
};

struct LogEntry {
  enum class Kind : std::uint8_t {
    /// The lanes begin an instruction.
    Run,
    /// One register of its result, or of what it stores.
    Value,
    Load,
    Store,
    Atomic,
    /// They arrive at a barrier.
    Barrier
  };
  enum class Space : std::uint8_t { Global, Shared, Private };

  Mask lanes = 0;
  /// Among the log's sites.
  std::uint32_t site = 0;
  /// Of a Run, that of Sighting. Otherwise where its numbers start among the log's cells.
  std::uint32_t number = 0;
  /// Of an access: its variable or buffer, among the log's names.
  std::uint32_t name = 0;
  /// How many calls deep.
  std::uint16_t depth = 0;
  /// Of a value, which of its registers. Of an access, its bytes for each lane.
  std::uint16_t part = 0;
  /// Of an access: its sectors, or its bank conflicts.
  std::uint16_t cost = 0;
  Kind kind = Kind::Run;
  Space space = Space::Global;
  /// Of a value.
  Type::Kind typeKind = Type::Kind::Integer;
  std::uint8_t typeBits = 0;
  std::uint16_t isPointer = 0;
};
static_assert(std::has_unique_object_representations_v<LogEntry>);

/// What a Value or an access has for each of its lanes.
struct LoggedCells {
  Cells cells{};
  /// Of a value, the lanes in which it means nothing. Of an access, where its variable starts.
  std::uint64_t extra = 0;
};

struct WaveLog {
  /// A log ends once it has so many bytes.
  static constexpr std::size_t mostBytes = 256 << 20;

  std::size_t size() const { return entries.size() / sizeof(LogEntry); }
  LogEntry entry(std::size_t index) const;
  /// Throws std::out_of_range for an entry that is not this log's.
  LoggedCells cellsOf(const LogEntry& entry) const;
  void add(const LogEntry& entry);
  void add(LogEntry entry, const LoggedCells& numbers);

  WaveId wave;
  unsigned width = 0;
  std::vector<std::string> names;
  std::vector<LoggedSite> sites;
  /// As they lie in memory, since there are millions. A log is never saved.
  std::string entries;
  std::string cells;
  /// The wave went on after the log was full.
  bool isCut = false;
};

} // namespace lanescope::launch
