// One function before and after a step, as a table: for each side, the facts and the text.
#pragma once

#include "views/listing/Columns.h"

#include <QAbstractTableModel>

namespace lanescope::views {

class Cursor;

enum class Side : std::uint8_t { Before, After };

class IrModel : public QAbstractTableModel {
  Q_OBJECT
public:
  using QAbstractTableModel::QAbstractTableModel;

  /// The fields of one side are those of factColumns(), and then the text.
  static int textField() { return static_cast<int>(factColumns().size()); }
  static int fieldCount() { return textField() + 1; }
  static int column(Side side, int field) { return static_cast<int>(side) * fieldCount() + field; }
  static Side sideOf(int column) { return column < fieldCount() ? Side::Before : Side::After; }
  static int fieldOf(int column) { return column % fieldCount(); }
  /// Null for a column of text.
  static const Column* factsOf(int column);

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

  /// Adds text after the lines, until the next load. It is asked for each in turn.
  void annotate(const std::function<QString(const diff::Line&)>& asideOf);
  /// Adds what the cursor's launch did, and its findings. Loads leave that as it is.
  void observe(const Cursor& cursor);
  /// Null unless the line after is of an instruction that has one.
  const launch::Finding* findingAt(int row, Side side) const;

  const diff::Row& row(int row) const { return rows_.at(static_cast<std::size_t>(row)); }
  /// Null where the row has nothing on that side.
  const diff::Line* line(int row, Side side) const;
  /// The line before, if its facts can be set against those after.
  const diff::Line* comparableBefore(int row) const;
  /// The line after or, if the step removed it, before.
  const diff::Line& eitherLine(int row) const;
  /// Whether text or facts differ in this row.
  bool differs(int row) const;
  /// From `row` up to `end`.
  std::optional<int> firstDifference(int row, int end) const;
  /// Whether the side has any column of facts to show.
  bool hasFacts(Side side) const;
  /// Whether the column applies to what its side holds.
  bool shows(int column) const;
  /// Whether it is of a simulated launch, and on show.
  bool isObserved(int column) const {
    return factsOf(column) && sideOf(column) == Side::After && factsOf(column)->shows(observed_);
  }
  bool anyDiffers() const { return anyDiffers_; }
  /// The first row with a line that `matches`, after `start` and wrapping round; or -1.
  int findRow(const std::function<bool(const diff::Line&)>& matches, int start = -1,
              int direction = 1) const;
  /// The row must have a line on that side.
  Cell cell(const QModelIndex& index) const;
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

  diff::Listing before_;
  diff::Listing after_;
  std::vector<diff::Row> rows_;
  trace::PerCostKind<std::int64_t> heaviest_;
  QString beforeTitle_;
  QString afterTitle_;
  std::size_t longestLine_ = 0;
  bool divergenceApplies_ = false;
  bool anyDiffers_ = false;
  /// By column.
  std::vector<bool> shown_;
  RegisterScale registers_;
  Observation observed_;
  /// By row; may be empty.
  std::vector<QString> asides_;
  /// The sides are in different languages.
  bool lowers_ = false;
};

} // namespace lanescope::views
