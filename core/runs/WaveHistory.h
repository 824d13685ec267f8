// A wave's log, tied to the trace and indexed, so that any moment of it is a look-up. A row is one
// instruction that the wave ran, and a moment is just after a row.
#pragma once

#include "core/explain/Prose.h"
#include "core/runs/Execution.h"

#include <algorithm>

namespace lanescope::runs {

using launch::Mask;
using Row = std::uint32_t;
using SiteIndex = std::uint32_t;

/// An instruction that ran, or an argument.
struct Site {
  trace::SymbolId function;
  explain::ValueRef value;
  /// With `%`; empty for one with no result.
  std::string name;
  /// In GPU source, the variable that it reads or sets; or nothing.
  std::string variable;
  std::string text;
  int line = 0;
  bool endsBlock = false;
  trace::Uniformity verdict = trace::Uniformity::Unknown;
  /// Those that ran.
  std::vector<SiteIndex> operands;
};

/// What each lane holds in one value.
struct LaneValues {
  /// A vector's or a struct's members stand between brackets. Empty for a lane that has none.
  std::string spell(unsigned lane, bool asHex = false) const;

  struct Part {
    launch::Type type;
    launch::Cells cells{};
  };

  std::vector<Part> parts;
  bool isPointer = false;
  /// Those that have computed it.
  Mask lanes = 0;
  /// Those in which nothing wrote it, or it is poison.
  Mask doubtful = 0;
};

/// One load, store or atomic of a wave.
struct WaveAccess {
  launch::LogEntry::Kind kind{};
  launch::LogEntry::Space space{};
  Mask lanes = 0;
  /// For each lane.
  unsigned bytes = 0;
  /// Its sectors, or its bank conflicts.
  unsigned cost = 0;
  /// The first lane's variable or buffer, and where that starts.
  std::string name;
  std::uint64_t start = 0;
  launch::Cells addresses{};
};

class WaveHistory {
public:
  /// Throws std::runtime_error for a log that is damaged.
  WaveHistory(launch::WaveLog log, const trace::Trace& trace, trace::StepIndex step);

  trace::StepIndex step() const { return step_; }
  const launch::WaveId& wave() const { return log_.wave; }
  unsigned width() const { return log_.width; }
  bool isCut() const { return log_.isCut; }
  /// At least 1.
  Row size() const { return rows_.size(); }

  Mask lanesAt(Row row) const { return log_.entry(rows_[row]).lanes; }
  /// Those that have not ended.
  Mask livingAt(Row row) const;
  SiteIndex siteAt(Row row) const { return log_.entry(rows_[row]).site; }
  const Site& site(SiteIndex index) const { return sites_[index]; }
  std::size_t siteCount() const { return sites_.size(); }
  unsigned depthAt(Row row) const { return log_.entry(rows_[row]).depth; }
  /// Its own or, for a phi or in a helper, that of the code around it. 0 if there is none.
  int lineAt(Row row) const { return lines_[row]; }
  bool isBarrier(Row row) const;
  std::optional<WaveAccess> accessAt(Row row) const;
  LaneValues valuesOf(SiteIndex site, Row row) const;
  /// The last row up to that one at which the site ran.
  std::optional<Row> lastRunOf(SiteIndex site, Row row) const;
  /// The first from that row on.
  std::optional<Row> nextRunOf(SiteIndex site, Row row) const;

  /// The first row of each stretch that has one source line and the same lanes.
  const std::vector<Row>& lineStarts() const { return lineStarts_; }
  std::size_t stretchOf(Row row) const {
    return std::ranges::upper_bound(lineStarts_, row) - lineStarts_.begin() - 1;
  }
  /// Its last row.
  Row endOfStretch(std::size_t stretch) const {
    return (stretch + 1 < lineStarts_.size() ? lineStarts_[stretch + 1] : size()) - 1;
  }
  /// For each of up to 1,024 equal shares of the rows and each lane, how active it was, up to 255.
  const std::vector<std::array<std::uint8_t, launch::widestWave>>& overview() const {
    return overview_;
  }

  std::optional<SiteIndex> find(trace::SymbolId function, const explain::ValueRef& value) const;
  std::optional<Row> rowOf(const launch::Sighting& seen, unsigned lane) const;
  /// The next after that row which begins that line, or else the first.
  std::optional<Row> nextAtLine(int line, Row from) const;
  /// The row that stands here where `row` does in the same wave at another step.
  Row counterpartOf(const WaveHistory& other, Row row) const;
  /// Of those rows, the first whose access costs most; nothing if there is none but to private
  /// memory.
  std::optional<Row> dearestAccess(Row first, Row last,
                                   std::optional<launch::LogEntry::Space> favoured = {}) const;

private:
  void resolveSites(const trace::Trace& trace);
  void spreadLines();
  void summarise();
  /// The first entry of the row that has one of those kinds.
  std::optional<launch::LogEntry> entryOf(Row row, launch::LogEntry::Kind least,
                                          launch::LogEntry::Kind most) const;
  std::size_t endOf(Row row) const { return row + 1 < size() ? rows_[row + 1] : log_.size(); }

  launch::WaveLog log_;
  trace::StepIndex step_;
  std::vector<Site> sites_;
  /// Each row's entry.
  std::vector<std::uint32_t> rows_;
  std::vector<int> lines_;
  std::vector<Row> lineStarts_;
  /// By site: its rows, and the entries that begin its values.
  std::vector<std::vector<Row>> runs_;
  std::vector<std::vector<std::uint32_t>> values_;
  std::array<Row, launch::widestWave> ends_{};
  std::vector<std::array<std::uint8_t, launch::widestWave>> overview_;
};

/// The wave that a thread is in, and its lane there.
std::pair<launch::WaveId, unsigned> waveOf(const launch::Sighting& seen,
                                           const launch::Launched& launch);
unsigned wavesInBlock(const launch::Launched& launch);
/// Counting from 0 through all the launch's blocks; nothing past its last.
std::optional<launch::WaveId> waveNumbered(std::uint64_t number, const launch::Launched& launch);

} // namespace lanescope::runs
