// One function before and after a step, as a table: for each side, divergence, four costs and text.
#pragma once

#include "core/diff/Alignment.h"

#include <QAbstractTableModel>

namespace lanescope::views {

enum class Side : std::uint8_t { Before, After };

class IrModel : public QAbstractTableModel {
  Q_OBJECT
public:
  /// The columns of one side. The costs stand between these two, in the order of trace::costKinds.
  enum Field : std::uint8_t {
    Divergence,
    FirstCost,
    Text = FirstCost + trace::costKinds.size(),
    FieldCount
  };

  using QAbstractTableModel::QAbstractTableModel;

  static int column(Side side, int field) { return static_cast<int>(side) * FieldCount + field; }
  static Side sideOf(int column) { return column < FieldCount ? Side::Before : Side::After; }
  static int fieldOf(int column) { return column % FieldCount; }
  static trace::CostKind costKindOf(int column);

  /// A function that is not valid stands for the module's globals.
  void load(const trace::Trace& trace, explain::Snapshot at, const explain::DerivedFacts* derived);
  /// Any two listings of one function, under these titles.
  void loadPair(diff::Listing before, diff::Listing after, const QString& beforeTitle,
                const QString& afterTitle, bool divergenceApplies);
  /// Exchanges contents with a model that no view shows, and that may have been loaded on any
  /// thread.
  void exchangeWith(IrModel& other);
  /// As load(), with nothing on the side before.
  void loadAlone(const trace::Trace& trace, explain::Snapshot at);

  const diff::Row& row(int row) const { return rows_.at(static_cast<std::size_t>(row)); }
  /// Null where the row has nothing on that side.
  const diff::Line* line(int row, Side side) const;
  /// The line before, if its facts can be set against those after.
  const diff::Line* comparableBefore(int row) const;
  /// The line after or, if the step removed it, before.
  const diff::Line& eitherLine(int row) const;
  /// Whether text or facts differ in this row.
  bool differs(int row) const;
  /// Whether the side has any divergence or cost to show.
  bool hasFacts(Side side) const { return side == Side::Before ? factsBefore_ : factsAfter_; }
  /// Machine code has verdicts, and no costs.
  bool shows(int column) const;
  bool anyDiffers() const { return anyDiffers_; }
  /// The first row with a line that `matches`, after `start` and wrapping round; or -1.
  int findRow(const std::function<bool(const diff::Line&)>& matches, int start = -1,
              int direction = 1) const;
  /// How a cost compares with the heaviest instruction on show, from 0 to 1.
  double weightOf(trace::CostKind kind, std::int64_t cost) const;
  /// The text after a line: what a mangled name means, and how a total changed.
  QString remark(int row, Side side) const;
  std::size_t longestLine() const { return longestLine_; }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
  void measure(const trace::Trace& trace, explain::Snapshot at);
  void measure(bool divergenceApplies);
  QString divergenceText(const diff::Line& line) const;
  QString toolTip(const QModelIndex& index) const;

  diff::Listing before_;
  diff::Listing after_;
  std::vector<diff::Row> rows_;
  trace::PerCostKind<std::int64_t> heaviest_;
  QString beforeTitle_;
  QString afterTitle_;
  std::size_t longestLine_ = 0;
  bool divergenceApplies_ = false;
  bool anyDiffers_ = false;
  bool factsBefore_ = false;
  bool factsAfter_ = false;
  /// The sides are in different languages.
  bool lowers_ = false;
};

} // namespace lanescope::views
