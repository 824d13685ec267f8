// The steps that pass the filter, as a tree of the units that they ran on. The cursor's own step is
// always there, as a guest if the filter would hide it. A long run is cut into pages, whose rows
// are made when they are opened.
#pragma once

#include "views/steps/StepMatcher.h"

#include <QAbstractItemModel>

namespace lanescope::views {

class StepsModel : public QAbstractItemModel {
  Q_OBJECT
public:
  enum Column : std::uint8_t { Pass, Instructions, Cost, Divergence, Peak, Time, ColumnCount };
  enum Role : std::uint16_t {
    /// The step's index; for a group, no value.
    StepRole = Qt::UserRole,
    /// The unit, where the row's group does not already say it.
    UnitRole,
    ChangedRole,
    SkippedRole
  };

  explicit StepsModel(const Cursor& cursor, QObject* parent = nullptr);

  /// After the trace or the filter has changed.
  void rebuild();
  /// Lists the steps that have arrived since.
  void catchUp();
  /// The row of the cursor's step.
  QModelIndex follow();
  /// Whether the list is short enough to show with all its groups open.
  bool isShort() const;
  /// The pages should be made anew, since the run has grown long.
  bool hasOutgrownItsForm() const;
  /// Makes the rows of a page, if that is what it is and it has none yet.
  void fill(const QModelIndex& parent);
  /// After facts have been added.
  void forgetFigures() { figures_.clear(); }
  trace::SymbolId function() const { return function_; }

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  bool hasChildren(const QModelIndex& parent = {}) const override;

  int columnCount(const QModelIndex& = {}) const override { return ColumnCount; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
  using NodeId = std::uint32_t;
  struct Node {
    NodeId parent = 0;
    /// For a group, one of its steps, which is enough to order it.
    trace::StepIndex step;
    trace::GroupId group;
    bool page = false;
    /// False for a page until its rows are made.
    bool filled = true;
    std::vector<NodeId> children;
  };
  struct Figures {
    trace::Totals effect;
    double seconds = 0;
    std::int64_t peak = 0;
  };

  NodeId nodeOf(const QModelIndex& index) const;
  QModelIndex indexOf(NodeId node) const;
  int rowFor(NodeId parent, trace::StepIndex step) const;
  NodeId pageFor(trace::StepIndex step);
  /// The steps of a page that have been seen.
  trace::StepRange rangeOf(const Node& page) const;
  void countGroups(trace::StepRange steps);
  std::uint64_t keyOf(trace::GroupId group, trace::StepIndex step) const;
  NodeId nodeFor(trace::GroupId group, trace::StepIndex step);
  NodeId insert(NodeId parent, Node node);
  NodeId findOrInsert(trace::StepIndex step);
  void remove(NodeId node);
  Figures figuresOf(NodeId id) const;
  Figures figuresOf(trace::StepIndex step) const;
  QVariant pageData(const QModelIndex& index, int role) const;
  QString unitText(const trace::Unit& unit) const;
  QString toolTip(const Node& node) const;

  const Cursor& cursor_;
  trace::SymbolId function_;
  /// Node 0 is the root.
  std::vector<Node> nodes_{1};
  bool paged_ = false;
  /// By keyOf(). A page is the group that is not valid.
  std::unordered_map<std::uint64_t, NodeId> groups_;
  /// How many steps each group lists, where that is final.
  std::unordered_map<std::uint64_t, std::size_t> listedIn_;
  mutable std::unordered_map<NodeId, Figures> figures_;
  std::size_t seen_ = 0;
  std::size_t listed_ = 0;
  NodeId guest_ = 0;
  bool resetting_ = false;
};

} // namespace lanescope::views
