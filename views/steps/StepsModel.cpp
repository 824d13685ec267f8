#include "views/steps/StepsModel.h"

#include "core/explain/WhyResource.h"
#include "views/common/Glossary.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {

using namespace trace;

constexpr std::uint32_t pageSize = 2000;
constexpr std::size_t mostStepsUnpaged = 20'000;

StepsModel::StepsModel(const Cursor& cursor, QObject* parent)
    : QAbstractItemModel(parent), cursor_(cursor) {}

void StepsModel::rebuild() {
  beginResetModel();
  resetting_ = true;
  function_ = StepMatcher(cursor_).function();
  nodes_.assign(1, {});
  groups_.clear();
  seen_ = listed_ = guest_ = 0;
  listedIn_.clear();
  figures_.clear();
  paged_ = cursor_.trace().stepCount() > mostStepsUnpaged;
  if (!paged_ && cursor_.hasStep() && cursor_.trace().outcome() != Outcome::Running)
    countGroups({StepIndex(0), cursor_.trace().lastStep()});
  catchUp();
  resetting_ = false;
  endResetModel();
}

bool StepsModel::isShort() const {
  constexpr std::size_t mostRowsExpanded = 400;
  return !paged_ && listed_ <= mostRowsExpanded;
}

bool StepsModel::hasOutgrownItsForm() const {
  return !paged_ && cursor_.trace().stepCount() > mostStepsUnpaged;
}

std::uint64_t StepsModel::keyOf(GroupId group, StepIndex step) const {
  return std::uint64_t{paged_ ? step.value / pageSize : 0} << 32 | group.value;
}

void StepsModel::countGroups(StepRange steps) {
  const Trace& trace = cursor_.trace();
  StepMatcher matcher(cursor_);
  for (StepIndex step = steps.first; step <= steps.last; ++step.value) {
    const std::size_t listed = matcher.isListed(step) ? 1 : 0;
    for (GroupId group = trace.step(step).parent; group.valid(); group = trace.group(group).parent)
      listedIn_[keyOf(group, step)] += listed;
  }
}

void StepsModel::catchUp() {
  StepMatcher matcher(cursor_);
  const std::size_t count = cursor_.trace().stepCount();
  if (seen_ < count)
    figures_.clear();
  while (seen_ < count) {
    const StepIndex step(seen_++);
    if (!matcher.isListed(step))
      continue;
    ++listed_;
    if (nodes_[pageFor(step)].filled)
      findOrInsert(step);
    else
      seen_ = std::min(count, std::size_t{step.value / pageSize + 1} * pageSize);
  }
}

StepsModel::NodeId StepsModel::pageFor(StepIndex step) {
  if (!paged_)
    return 0;
  if (const auto found = groups_.find(keyOf({}, step)); found != groups_.end())
    return found->second;
  return groups_[keyOf({}, step)] =
             insert(0, {.step = StepIndex(step.value - step.value % pageSize),
                        .page = true,
                        .filled = false});
}

StepRange StepsModel::rangeOf(const Node& page) const {
  return {page.step, StepIndex(std::min<std::size_t>(page.step.value + pageSize, seen_) - 1)};
}

bool StepsModel::hasChildren(const QModelIndex& parent) const {
  return rowCount(parent) > 0 || (parent.column() == 0 && !nodes_[nodeOf(parent)].filled);
}

void StepsModel::fill(const QModelIndex& parent) {
  if (nodes_[nodeOf(parent)].filled)
    return;
  const NodeId page = nodeOf(parent);
  const StepRange range = rangeOf(nodes_[page]);
  if (range.last.value - range.first.value + 1 == pageSize ||
      cursor_.trace().outcome() != Outcome::Running)
    countGroups(range);
  StepMatcher matcher(cursor_);
  resetting_ = true; // The page says that it has no rows until all are there.
  for (StepIndex step = range.first; step <= range.last; ++step.value)
    if (matcher.isListed(step))
      findOrInsert(step);
  const auto rows = static_cast<int>(nodes_[page].children.size());
  if (rows > 0)
    beginInsertRows(parent, 0, rows - 1);
  nodes_[page].filled = true;
  resetting_ = false;
  if (rows > 0)
    endInsertRows();
}

QModelIndex StepsModel::follow() {
  if (!cursor_.hasStep())
    return {};
  catchUp();
  fill(indexOf(pageFor(cursor_.step())));
  const NodeId node = findOrInsert(cursor_.step());
  const NodeId guest = StepMatcher(cursor_).isListed(cursor_.step()) ? 0 : node;
  if (const NodeId old = std::exchange(guest_, guest); old != 0 && old != node)
    remove(old);
  return indexOf(node);
}

StepsModel::NodeId StepsModel::nodeFor(GroupId group, StepIndex step) {
  if (!group.valid())
    return pageFor(step);
  const std::uint64_t key = keyOf(group, step);
  if (const auto found = groups_.find(key); found != groups_.end())
    return found->second;
  const NodeId parent = nodeFor(cursor_.trace().group(group).parent, step);
  // A group of a single step would only double its row.
  if (const auto listed = listedIn_.find(key); listed != listedIn_.end() && listed->second < 2)
    return parent;
  return groups_[key] = insert(parent, {.step = step, .group = group});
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
    groups_.erase(keyOf(nodes_[node].group, nodes_[node].step));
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
  return parent.column() > 0 || !nodes_[nodeOf(parent)].filled
             ? 0
             : static_cast<int>(nodes_[nodeOf(parent)].children.size());
}

StepsModel::Figures StepsModel::figuresOf(StepIndex index) const {
  const Trace& trace = cursor_.trace();
  const Step& step = trace.step(index);
  Figures figures{.seconds = step.seconds};
  if (!step.changed && !trace.isInput(index))
    return figures;
  figures.peak =
      explain::riseOfPeak(trace, index, function_.valid() ? function_ : step.unit.function);
  if (!function_.valid())
    figures.effect = trace.effect(index);
  const SymbolId function = StepMatcher(cursor_).functionIn(step);
  figures.effect += difference(index.value > 0 ? trace.versionBefore(function, index) : nullptr,
                               trace.versionAt(function, index));
  return figures;
}

StepsModel::Figures StepsModel::figuresOf(NodeId id) const {
  if (const auto known = figures_.find(id); known != figures_.end())
    return known->second;
  const Node& node = nodes_[id];
  Figures sum;
  const auto add = [&](const Figures& part) {
    sum.effect += part.effect;
    sum.seconds += part.seconds;
    sum.peak += part.peak;
  };
  if (node.page) {
    for (StepIndex step(std::max(node.step.value, 1U)); step <= rangeOf(node).last; ++step.value)
      add(figuresOf(step));
  } else if (node.group.valid()) {
    for (const NodeId child : node.children)
      add(figuresOf(child));
    return sum; // Its rows come and go with the cursor.
  } else {
    add(figuresOf(node.step));
  }
  return figures_[id] = sum;
}

QVariant StepsModel::pageData(const QModelIndex& index, int role) const {
  const StepRange range = rangeOf(nodes_[nodeOf(index)]);
  if (index.column() == Pass && role == Qt::DisplayRole)
    return QString("%1–%2").arg(range.first.value).arg(range.last.value);
  return role == Qt::ToolTipRole
             ? QString("Steps %1 to %2").arg(range.first.value).arg(range.last.value)
             : QVariant();
}

QString StepsModel::unitText(const Unit& unit) const {
  const QString name = oneLine(cursor_.trace().string(unit.name));
  if (unit.kind == UnitKind::Loop)
    return name.section(" in function ", 0, 0);
  if (unit.function.valid())
    return cursor_.nameOf(unit.function);
  return unit.kind == UnitKind::Module && name == "module" ? QString() : name;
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
  if (node.page && role != Qt::TextAlignmentRole && role != Qt::ForegroundRole &&
      (role != Qt::DisplayRole || index.column() == Pass))
    return pageData(index, role);
  const bool isGroup = node.group.valid() || node.page;
  const bool isInput = node.step.value == 0 && !node.page;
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
    return asToolTip(
        joinLines({isGroup ? "" : explainPass(trace.string(step.pass)), toolTip(node)}));
  case Qt::TextAlignmentRole:
    return index.column() == Pass ? QVariant() : QVariant(Qt::AlignRight | Qt::AlignVCenter);
  case Qt::ForegroundRole:
    if (step.failed && !isGroup)
      return Theme::current().removed;
    if (index.column() == Peak && !isGroup)
      return figuresOf(nodeOf(index)).peak > 0 ? Theme::current().removed : Theme::current().added;
    return index.column() == Time || isGroup || isInput ? Theme::current().dim : QVariant();
  case Qt::FontRole:
    return index.column() == Peak && !isGroup && figuresOf(nodeOf(index)).peak > 0
               ? scaledFont(1, true)
               : QVariant();
  case Qt::DisplayRole:
    break;
  default:
    return {};
  }

  if (const auto* events = cursor_.computed().textEvents();
      events && index.column() == Time && !isGroup && events->contains(node.step))
    return events->at(node.step) ? "comes" : "goes";
  if (index.column() == Time && !isGroup && (step.skipped || step.failed))
    return step.failed ? "failed" : "off";
  if ((index.column() == Cost || index.column() == Divergence) &&
      (step.language != Language::Llvm ||
       (node.group.valid() && trace.group(node.group).unit.kind == UnitKind::Op)))
    return {};
  if (index.column() == Pass)
    return isGroup ? unitText(trace.group(node.group).unit) : qt(trace.string(step.pass));
  const Figures figures = figuresOf(nodeOf(index));
  if (index.column() == Time)
    return isInput || step.inferred ? QString() : duration(figures.seconds);
  if (index.column() == Peak)
    return signedNumber(figures.peak);
  if (isInput && step.inferred && index.column() != Instructions &&
      figures.effect.costs == PerCostKind<std::int64_t>())
    return "?";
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
       {"vgpr", "Change in the most VGPRs that are live at once"},
       {"time", "The pass's own time. A group sums the steps listed in it"}}};
  if (role == Qt::TextAlignmentRole && section != Pass)
    return QVariant(Qt::AlignRight | Qt::AlignVCenter);
  if (section < 0 || section >= ColumnCount || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
    return {};
  const auto& [heading, meaning] = headings[static_cast<std::size_t>(section)];
  return role == Qt::DisplayRole ? heading : meaning;
}

} // namespace lanescope::views
