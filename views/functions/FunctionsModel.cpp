#include "views/functions/FunctionsModel.h"

#include "core/explain/UsersCode.h"
#include "core/explain/WhyResource.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {
namespace {

bool isNumeric(int column) {
  return column >= FunctionsModel::Instructions && column < FunctionsModel::Kind;
}

trace::CostKind costKindOf(int column) {
  return trace::costKinds.at(static_cast<std::size_t>(column - FunctionsModel::FirstCost));
}

} // namespace

void FunctionsModel::update() {
  constexpr std::size_t fewRows = 200;
  const std::set<trace::SymbolId> folded = explain::foldedAt(cursor_.trace(), cursor_.step());
  std::vector<const explain::FunctionFacts*> now;
  for (const explain::FunctionFacts& function : cursor_.computed().graph().functions())
    if (!folded.contains(function.symbol))
      now.push_back(&function);
  const std::vector<Shown> before = std::exchange(shown_, {});
  for (const explain::FunctionFacts* function : now)
    shown_.emplace_back(function->version, function->clusterDims);
  if (!std::ranges::equal(now, functions_, {}, &explain::FunctionFacts::symbol)) {
    beginResetModel();
    functions_.clear();
    std::ranges::transform(now, std::back_inserter(functions_), &explain::FunctionFacts::symbol);
    return endResetModel();
  }
  // A view visits every row of a range that it is told has changed.
  std::vector<int> rows;
  for (std::size_t row = 0; row < now.size(); ++row)
    if (before.empty() || shown_[row] != before[row])
      rows.push_back(static_cast<int>(row));
  if (rows.size() > fewRows) {
    Q_EMIT layoutAboutToBeChanged();
    Q_EMIT layoutChanged();
  } else {
    for (const int row : rows)
      Q_EMIT dataChanged(index(row, 0), index(row, ColumnCount - 1));
  }
}

std::optional<target::Resource> FunctionsModel::resourceIn(int column) {
  return column >= FirstResource && column < Kind
             ? std::optional(resources.at(static_cast<std::size_t>(column - FirstResource)))
             : std::nullopt;
}

bool FunctionsModel::hasAny(int column) const {
  return std::ranges::any_of(cursor_.computed().graph().functions(), [&](const auto& function) {
    return value(function, column).isValid();
  });
}

QModelIndex FunctionsModel::indexOf(trace::SymbolId function) const {
  return index(static_cast<int>(std::ranges::find(functions_, function) - functions_.begin()), 0);
}

int FunctionsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(functions_.size());
}

int FunctionsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : ColumnCount;
}

QVariant FunctionsModel::value(const explain::FunctionFacts& function, int column) const {
  const trace::Version& version = *function.version;
  const trace::Totals& totals = version.totals;
  if (column == Name)
    return cursor_.nameOf(function.symbol);
  if (column == Kind)
    return kindOf(version);
  if (version.declaration)
    return {};
  if (column == ClusterDims && version.language == trace::Language::Mlir &&
      version.role != trace::Role::Kernel)
    return {};
  if (column == ClusterDims)
    return qt(function.clusterDims.spelling());
  if (const auto resource = resourceIn(column)) {
    const trace::Version* assembly = explain::withResources(cursor_.trace(), function.symbol);
    const auto amount = assembly ? target::amountOf(*assembly, *resource) : std::nullopt;
    return amount ? QVariant(qlonglong{*amount}) : QVariant();
  }
  if (column == Instructions)
    return qlonglong{totals.instructions};
  if (!version.analysed || (column == Divergent && !version.target.hasDivergence))
    return {};
  return qlonglong{column == Divergent ? totals.divergent() : totals.costs[costKindOf(column)]};
}

QVariant FunctionsModel::data(const QModelIndex& index, int role) const {
  const auto* function =
      index.isValid() ? cursor_.computed().graph().find(functionAt(index.row())) : nullptr;
  if (!function)
    return {};
  const Theme& theme = Theme::current();
  const int column = index.column();
  switch (role) {
  case Qt::DisplayRole: {
    const QVariant shown = value(*function, column);
    return isNumeric(column) && shown.isValid() ? compactNumber(shown.toLongLong()) : shown;
  }
  case sortRole: {
    const QVariant key = value(*function, column);
    return key.isValid() ? key : isNumeric(column) ? QVariant(qlonglong{-1}) : QVariant(QString());
  }
  case Qt::TextAlignmentRole:
    return QVariant(Qt::AlignVCenter | (isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft));
  case Qt::ForegroundRole:
    if (resourceIn(column))
      return theme.accent;
    return function->version->declaration || column == Kind ? theme.dim : QVariant();
  case Qt::FontRole:
    return column == Name && function->version->role == trace::Role::Kernel ? scaledFont(1, true)
                                                                            : QVariant();
  case Qt::BackgroundRole:
    if (column != ClusterDims || function->clusterDims.kind == explain::ClusterDims::Kind::Unknown)
      return {};
    return theme.tint(theme.hueOf(function->clusterDims.kind,
                                  cursor_.computed().indexOfFixed(function->clusterDims)),
                      0.38);
  case Qt::ToolTipRole:
    return asToolTip(value(*function, column).toString());
  default:
    return {};
  }
}

QVariant FunctionsModel::headerData(int section, Qt::Orientation, int role) const {
  if (role == Qt::TextAlignmentRole)
    return QVariant(Qt::AlignVCenter | (isNumeric(section) ? Qt::AlignRight : Qt::AlignLeft));
  if ((role != Qt::DisplayRole && role != Qt::ToolTipRole) || section < 0 || section >= ColumnCount)
    return {};
  const bool heading = role == Qt::DisplayRole;
  if (const auto resource = resourceIn(section)) {
    constexpr std::array<const char*, resources.size()> headings{"occ",  "reg", "vgpr",
                                                                 "sgpr", "scr", "lds"};
    return heading ? headings.at(static_cast<std::size_t>(section - FirstResource))
                   : nameOf(*resource).heading +
                         QString(", in the assembly. Click a number to see why");
  }
  switch (section) {
  case Name:
    return "Function";
  case ClusterDims:
    return heading ? "cluster" : "Cluster dims";
  case Instructions:
    return heading ? "inst" : "Instructions";
  case Divergent:
    return heading ? "div" : "Divergent arguments, values and branches";
  case Kind:
    return heading ? "kind" : "Role, or linkage";
  default:
    return heading ? textOf(costKindOf(section)).heading : textOf(costKindOf(section)).meaning;
  }
}

} // namespace lanescope::views
