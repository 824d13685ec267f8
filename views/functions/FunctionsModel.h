// The functions at the cursor's step, one to a row, in the module's order.
#pragma once

#include "views/common/Cursor.h"

#include <QAbstractTableModel>

namespace lanescope::views {

class FunctionsModel : public QAbstractTableModel {
  Q_OBJECT
public:
  enum Column : std::uint8_t {
    Name,
    ClusterDims,
    Instructions,
    Divergent,
    FirstCost,
    FirstResource = FirstCost + trace::costKinds.size(),
    Kind = FirstResource + 6,
    ColumnCount
  };
  /// Those of the function's assembly, at whatever step.
  static constexpr std::array<target::Resource, Kind - FirstResource> resources{
      target::Resource::Occupancy, target::Resource::Registers, target::Resource::Vgprs,
      target::Resource::Sgprs,     target::Resource::Scratch,   target::Resource::Lds};
  static std::optional<target::Resource> resourceIn(int column);
  static constexpr int sortRole = Qt::UserRole;

  FunctionsModel(const Cursor& cursor, QObject* parent)
      : QAbstractTableModel(parent), cursor_(cursor) {}

  /// Resets only if the step has other functions than the last one had.
  void update();
  /// After more than a move of the cursor: the next update then tells of every row.
  void forget() { shown_.clear(); }
  trace::SymbolId functionAt(int row) const { return functions_.at(static_cast<std::size_t>(row)); }
  QModelIndex indexOf(trace::SymbolId function) const;
  /// Whether any function has a value there.
  bool hasAny(int column) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
  QVariant value(const explain::FunctionFacts& function, int column) const;

  const Cursor& cursor_;
  std::vector<trace::SymbolId> functions_;
  /// The versions may have been freed, and are only compared.
  using Shown = std::pair<const trace::Version*, explain::ClusterDims>;
  std::vector<Shown> shown_;
};

} // namespace lanescope::views
