#include "views/steps/StepsModel.h"

#include "views/shared/Text.h"
#include "views/shared/Theme.h"

namespace lanescope::views {

using namespace trace;

StepsModel::StepsModel(const Cursor& cursor, QObject* parent)
    : QAbstractItemModel(parent), cursor_(cursor) {}

void StepsModel::rebuild() {
  beginResetModel();
  resetting_ = true;
  function_ = StepMatcher(cursor_).function();
  nodes_.assign(1, {});
  groups_.clear();
  seen_ = listed_ = guest_ = 0;
  listedIn_.reset();
  if (const Trace& trace = cursor_.trace(); trace.outcome() != Outcome::Running) {
    listedIn_.emplace();
    StepMatcher matcher(cursor_);
    for (StepIndex step(0); step.value < trace.stepCount(); ++step.value)
      if (matcher.isListed(step))
        for (GroupId group = trace.step(step).parent; group.valid();
             group = trace.group(group).parent)
          ++(*listedIn_)[group];
  }
  catchUp();
  resetting_ = false;
  endResetModel();
}

void StepsModel::catchUp() {
  StepMatcher matcher(cursor_);
  for (; seen_ < cursor_.trace().stepCount(); ++seen_)
    if (matcher.isListed(StepIndex(seen_))) {
      findOrInsert(StepIndex(seen_));
      ++listed_;
    }
}

QModelIndex StepsModel::follow() {
  if (!cursor_.hasStep())
    return {};
  catchUp();
  const NodeId node = findOrInsert(cursor_.step());
  const NodeId guest = StepMatcher(cursor_).isListed(cursor_.step()) ? 0 : node;
  if (const NodeId old = std::exchange(guest_, guest); old != 0 && old != node)
    remove(old);
  return indexOf(node);
}

StepsModel::NodeId StepsModel::nodeFor(GroupId group, StepIndex step) {
  if (!group.valid())
    return 0;
  if (const auto found = groups_.find(group); found != groups_.end())
    return found->second;
  const NodeId parent = nodeFor(cursor_.trace().group(group).parent, step);
  // A group of a single step would only double its row.
  if (listedIn_ && (*listedIn_)[group] < 2)
    return parent;
  return groups_[group] = insert(parent, {.step = step, .group = group});
}

int StepsModel::rowFor(NodeId parent, StepIndex step) const {
  const std::vector<NodeId>& siblings = nodes_[parent].children;
  return static_cast<int>(
      std::ranges::lower_bound(siblings, step, {},
                               [this](NodeId node) { return nodes_[node].step; }) -
      siblings.begin());
}

StepsModel::NodeId StepsModel::insert(NodeId parent, Node node) {
  const int row = rowFor(parent, node.step);
  const auto id = static_cast<NodeId>(nodes_.size());
  node.parent = parent;
  if (!resetting_)
    beginInsertRows(indexOf(parent), row, row);
  nodes_.push_back(std::move(node));
  nodes_[parent].children.insert(nodes_[parent].children.begin() + row, id);
  if (!resetting_)
    endInsertRows();
  return id;
}

StepsModel::NodeId StepsModel::findOrInsert(StepIndex step) {
  const NodeId parent = nodeFor(cursor_.trace().step(step).parent, step);
  const std::vector<NodeId>& siblings = nodes_[parent].children;
  const auto found = siblings.begin() + rowFor(parent, step);
  return found != siblings.end() && nodes_[*found].step == step ? *found
                                                                : insert(parent, {.step = step});
}

void StepsModel::remove(NodeId node) {
  while (nodes_[node].parent != 0 && nodes_[nodes_[node].parent].children.size() == 1) {
    node = nodes_[node].parent;
    groups_.erase(nodes_[node].group);
  }
  const NodeId parent = nodes_[node].parent;
  const int row = rowFor(parent, nodes_[node].step);
  beginRemoveRows(indexOf(parent), row, row);
  nodes_[parent].children.erase(nodes_[parent].children.begin() + row);
  endRemoveRows();
}

StepsModel::NodeId StepsModel::nodeOf(const QModelIndex& index) const {
  return index.isValid() ? static_cast<NodeId>(index.internalId()) : 0;
}

QModelIndex StepsModel::indexOf(NodeId node) const {
  return node == 0 ? QModelIndex()
                   : createIndex(rowFor(nodes_[node].parent, nodes_[node].step), 0, node);
}

QModelIndex StepsModel::index(int row, int column, const QModelIndex& parent) const {
  if (!hasIndex(row, column, parent))
    return {};
  return createIndex(row, column, nodes_[nodeOf(parent)].children[static_cast<std::size_t>(row)]);
}

QModelIndex StepsModel::parent(const QModelIndex& child) const {
  return indexOf(nodes_[nodeOf(child)].parent);
}

int StepsModel::rowCount(const QModelIndex& parent) const {
  return parent.column() > 0 ? 0 : static_cast<int>(nodes_[nodeOf(parent)].children.size());
}

StepsModel::Figures StepsModel::figuresOf(const Node& node) const {
  const Trace& trace = cursor_.trace();
  Figures figures;
  if (node.group.valid()) {
    for (const NodeId child : node.children) {
      const Figures part = figuresOf(nodes_[child]);
      figures.effect += part.effect;
      figures.seconds += part.seconds;
    }
    return figures;
  }
  figures.seconds = trace.step(node.step).seconds;
  if (!function_.valid())
    figures.effect = trace.effect(node.step);
  const SymbolId function = StepMatcher(cursor_).functionIn(trace.step(node.step));
  figures.effect +=
      difference(node.step.value > 0 ? trace.versionBefore(function, node.step) : nullptr,
                 trace.versionAt(function, node.step));
  return figures;
}

QString StepsModel::unitText(const Unit& unit) const {
  const QString name = oneLine(cursor_.trace().string(unit.name));
  if (unit.kind == UnitKind::Loop)
    return name.section(" in function ", 0, 0);
  if (unit.function.valid())
    return cursor_.nameOf(unit.function);
  return unit.kind == UnitKind::Module ? QString() : name;
}

QString StepsModel::toolTip(const Node& node) const {
  const Trace& trace = cursor_.trace();
  if (node.group.valid())
    return "Passes run on " + oneLine(trace.string(trace.group(node.group).unit.name));
  const Step& step = trace.step(node.step);
  if (node.step.value == 0)
    return "The module before any pass, with its totals";
  return QString("%1 (%2)\non %3\n%4, %5")
      .arg(qt(trace.string(step.pass)), qt(trace.string(step.passClass)),
           oneLine(trace.string(step.unit.name)),
           step.failed    ? "failed"
           : step.changed ? "changed the IR"
                          : "changed nothing",
           counted(trace.noteCount(node.step).remarks, "remark"));
}

QVariant StepsModel::data(const QModelIndex& index, int role) const {
  const Trace& trace = cursor_.trace();
  const Node& node = nodes_[nodeOf(index)];
  if (!index.isValid() || node.step.value >= trace.stepCount())
    return {};
  const Step& step = trace.step(node.step);
  const bool isGroup = node.group.valid();
  const bool isInput = node.step.value == 0;
  switch (role) {
  case StepRole:
    return isGroup ? QVariant() : node.step.value;
  case ChangedRole:
    return !isGroup &&
           (function_.valid() ? trace.changedAt(StepMatcher(cursor_).functionIn(step), node.step)
                              : step.changed);
  case SkippedRole:
    return !isGroup && step.skipped;
  case UnitRole: {
    const GroupId group = nodes_[node.parent].group;
    const bool saidAbove =
        group.valid() && unitText(trace.group(group).unit) == unitText(step.unit);
    return isGroup || saidAbove ? QString() : unitText(step.unit);
  }
  case Qt::ToolTipRole:
    return asToolTip(toolTip(node));
  case Qt::TextAlignmentRole:
    return index.column() == Pass ? QVariant() : QVariant(Qt::AlignRight | Qt::AlignVCenter);
  case Qt::ForegroundRole:
    if (step.failed && !isGroup)
      return Theme::current().removed;
    return index.column() == Time || isGroup || isInput ? Theme::current().dim : QVariant();
  case Qt::DisplayRole:
    break;
  default:
    return {};
  }

  if (const auto* events = cursor_.textEvents();
      events && index.column() == Time && !isGroup && events->contains(node.step))
    return events->at(node.step) ? "comes" : "goes";
  if (index.column() == Time && !isGroup && (step.skipped || step.failed))
    return step.failed ? "failed" : "off";
  if ((index.column() == Cost || index.column() == Divergence) &&
      (step.language != Language::Llvm ||
       (isGroup && trace.group(node.group).unit.kind == UnitKind::Op)))
    return {};
  if (index.column() == Pass)
    return isGroup ? unitText(trace.group(node.group).unit) : qt(trace.string(step.pass));
  const Figures figures = figuresOf(node);
  if (index.column() == Time)
    return isInput || step.inferred ? QString() : duration(figures.seconds);
  const std::int64_t value = index.column() == Instructions ? figures.effect.instructions
                             : index.column() == Cost ? figures.effect.costs[CostKind::Throughput]
                                                      : figures.effect.divergent();
  return isInput ? compactNumber(value) : signedNumber(value);
}

QVariant StepsModel::headerData(int section, Qt::Orientation, int role) const {
  static constexpr std::array<std::pair<const char*, const char*>, ColumnCount> headings{
      {{"Pass", "A dot marks a step that changed the IR"},
       {"inst", "Change in the number of instructions"},
       {"cost", "Change in the sum of throughput costs"},
       {"div", "Change in the number of divergent arguments, values and branches"},
       {"time", "The pass's own time. A group sums the steps listed in it"}}};
  if (role == Qt::TextAlignmentRole && section != Pass)
    return QVariant(Qt::AlignRight | Qt::AlignVCenter);
  if (section < 0 || section >= ColumnCount || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
    return {};
  const auto& [heading, meaning] = headings[static_cast<std::size_t>(section)];
  return role == Qt::DisplayRole ? heading : meaning;
}

} // namespace lanescope::views
