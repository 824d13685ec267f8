// The columns of facts that stand left of a listing's text. The window, pictures, the report and
// `show` all draw this one list.
#pragma once

#include "core/diff/Alignment.h"
#include "core/runs/Profile.h"
#include "core/target/Occupancy.h"

#include <QFont>
#include <span>

class QPainter;

namespace lanescope::views {

/// What the bars of live registers are drawn against.
struct RegisterScale {
  /// Of both sides.
  trace::Registers peak;
  /// Above each of these numbers of VGPRs, one wave fewer fits.
  std::vector<target::VgprLimit> limits;
};

/// What a simulated launch did.
struct Observation {
  /// Whether its columns are there, also while the counts are yet to come.
  bool isWanted = false;
  /// Of the step on show; or null.
  std::shared_ptr<const runs::Profile> profile;
  std::optional<runs::Measure> measure;
};

/// What a column may know of one line.
struct Cell {
  const diff::Line& line;
  /// The line before the step, if its facts can be set against these.
  const diff::Line* before;
  bool divergenceApplies;
  /// The dearest instruction on show.
  const trace::PerCostKind<std::int64_t>& heaviest;
  const RegisterScale& registers;
  const Observation& observed;
};

class Column {
public:
  /// Where a column still stands when room is short.
  enum class Rank : std::uint8_t {
    Everywhere,
    /// Wherever more than one column does.
    Main,
    /// Only on the side after. Its tooltip gives the old value.
    Detail
  };

  virtual ~Column() = default;

  virtual QString heading() const = 0;
  virtual QString meaning() const = 0;
  virtual Qt::Alignment alignment() const = 0;
  virtual Rank rank() const = 0;
  /// It is shown beside a listing if this holds of any line.
  virtual bool tells(const diff::Line& line) const = 0;
  /// Or, on the side after, if this does.
  virtual bool shows(const Observation& /*observed*/) const { return false; }
  /// Its width.
  virtual int characters() const { return 4; }
  virtual QString text(const Cell& cell) const = 0;
  virtual QString toolTip(const Cell& cell) const = 0;
  /// Whether the text is a warning, for outputs that have one colour for that.
  virtual bool warns(const Cell& /*cell*/) const { return false; }
  /// The painter has the listing's font.
  virtual void paint(QPainter& painter, const QRect& box, const Cell& cell) const = 0;
};

std::vector<const Column*> runColumns();
/// Live registers and spills.
std::span<const Column* const> machineColumns();
/// All, from the left.
std::span<const Column* const> factColumns();

} // namespace lanescope::views
