#include "views/ir/IrModel.h"

#include "core/text/Names.h"
#include "views/shared/Text.h"

#include <cmath>

namespace lanescope::views {
namespace {

using namespace trace;
using diff::Line;

QString costText(Cost cost) {
  return cost.known()                         ? compactNumber(cost.value)
         : cost.state == Cost::State::Invalid ? "inv"
                                              : "?";
}

} // namespace

CostKind IrModel::costKindOf(int column) {
  return costKinds.at(static_cast<std::size_t>(fieldOf(column) - FirstCost));
}

void IrModel::load(const Trace& trace, explain::Snapshot at, const explain::DerivedFacts* derived) {
  beginResetModel();
  const auto [step, function] = at;
  const bool changed = trace.stepCount() > 0 && trace.step(step).changed;
  explain::Snapshot old = changed ? explain::snapshotBefore(trace, at) : at;
  if (!old.step.valid())
    old = {stepBefore(step), function};
  const auto list = [&](explain::Snapshot which, const explain::DerivedFacts* facts) {
    if (trace.stepCount() == 0)
      return diff::Listing();
    return function.valid() ? diff::listFunction(trace, which.function, which.step, facts)
                            : diff::listGlobals(trace, which.step);
  };
  after_ = list(at, derived);
  before_ = changed ? list(old, nullptr) : after_;
  lowers_ = !before_.empty() && !after_.empty() && before_[0].language != after_[0].language;
  const Version* was = trace.versionAt(old.function, old.step);
  if (const Version* now = trace.versionAt(function, step); was && now && !lowers_)
    diff::leadWith(
        diff::compare(trace.attributes(was->attributes), trace.attributes(now->attributes)),
        before_, after_);
  rows_ = lowers_ ? diff::alignLanguages(trace, old.step, before_, after_)
                  : diff::align(before_, after_);
  measure(trace, at);

  const QString pass = trace.stepCount() > 0 && !trace.isInput(step)
                           ? qt(trace.string(trace.step(step).pass))
                           : QString();
  beforeTitle_ = "before " + pass;
  afterTitle_ = pass.isEmpty() ? "input" : (anyDiffers_ ? "after " : "unchanged by ") + pass;
  if (factsAfter_ && after_[0].language == Language::Mlir)
    afterTitle_ += "  ·  div and costs are derived from LLVM IR";
  endResetModel();
}

void IrModel::loadPair(diff::Listing before, diff::Listing after, const QString& beforeTitle,
                       const QString& afterTitle, bool divergenceApplies) {
  beginResetModel();
  before_ = std::move(before);
  after_ = std::move(after);
  lowers_ = false;
  rows_ = diff::align(before_, after_);
  measure(divergenceApplies);
  anyDiffers_ = true;
  beforeTitle_ = beforeTitle;
  afterTitle_ = afterTitle;
  endResetModel();
}

void IrModel::exchangeWith(IrModel& other) {
  const auto contentsOf = [](IrModel& model) {
    return std::tie(model.before_, model.after_, model.rows_, model.heaviest_, model.beforeTitle_,
                    model.afterTitle_, model.longestLine_, model.divergenceApplies_,
                    model.anyDiffers_, model.factsBefore_, model.factsAfter_, model.lowers_);
  };
  beginResetModel();
  auto theirs = contentsOf(other);
  contentsOf(*this).swap(theirs);
  endResetModel();
}

bool IrModel::shows(int column) const {
  const diff::Listing& listing = sideOf(column) == Side::Before ? before_ : after_;
  return fieldOf(column) == Text ||
         (hasFacts(sideOf(column)) &&
          (fieldOf(column) == Divergence || listing[0].language != Language::Mir));
}

void IrModel::loadAlone(const Trace& trace, explain::Snapshot at) {
  beginResetModel();
  before_ = after_ = at.valid() ? diff::listFunction(trace, at.function, at.step) : diff::Listing();
  lowers_ = false;
  rows_.clear();
  for (std::size_t i = 0; i < after_.size(); ++i)
    rows_.push_back({i, i});
  measure(trace, at);
  endResetModel();
}

void IrModel::measure(const Trace& trace, explain::Snapshot at) {
  const Version* version =
      text::nearestVersion(trace, at.function, lowers_ ? stepBefore(at.step) : at.step);
  measure(version && (version->target.hasDivergence || version->language == Language::Mlir ||
                      version->language == Language::Mir));
}

void IrModel::measure(bool divergenceApplies) {
  const auto hasFacts = [](const diff::Listing& listing) {
    return std::ranges::any_of(listing, [](const Line& line) {
      return line.costs || line.uniformity != Uniformity::Unknown ||
             (line.kind == Line::Kind::Signature && line.language == Language::Llvm);
    });
  };
  factsBefore_ = hasFacts(before_);
  factsAfter_ = hasFacts(after_);
  divergenceApplies_ = divergenceApplies;
  heaviest_ = {};
  longestLine_ = 0;
  anyDiffers_ = lowers_;
  for (int row = 0; row < rowCount(); ++row) {
    anyDiffers_ = anyDiffers_ || differs(row);
    for (const Side side : {Side::Before, Side::After})
      if (const Line* each = line(row, side)) {
        longestLine_ = std::max(
            longestLine_, each->text.size() + static_cast<std::size_t>(remark(row, side).size()));
        for (const CostKind kind : costKinds)
          if (each->costs && each->kind == Line::Kind::Instruction)
            heaviest_[kind] = std::max(heaviest_[kind], (*each->costs)[kind].value);
      }
  }
}

const Line* IrModel::line(int index, Side side) const {
  const std::size_t position = side == Side::Before ? row(index).before : row(index).after;
  return position == diff::Row::noLine ? nullptr
                                       : &(side == Side::Before ? before_ : after_)[position];
}

const Line* IrModel::comparableBefore(int row) const {
  const Line* before = line(row, Side::Before);
  return before && before->language == Language::Llvm && !lowers_ &&
                 (before->kind != Line::Kind::Instruction ||
                  before->uniformity != Uniformity::Unknown)
             ? before
             : nullptr;
}

const Line& IrModel::eitherLine(int row) const {
  const Line* after = line(row, Side::After);
  return after ? *after : *line(row, Side::Before);
}

bool IrModel::differs(int index) const {
  if (lowers_)
    return false;
  if (row(index).edit != diff::Edit::Same)
    return true;
  const Line& before = *line(index, Side::Before);
  const Line& after = *line(index, Side::After);
  const bool known =
      before.uniformity != Uniformity::Unknown && after.uniformity != Uniformity::Unknown;
  return after.language == Language::Llvm && known &&
         (before.uniformity != after.uniformity ||
          (after.kind == Line::Kind::Instruction && before.costs != after.costs));
}

int IrModel::findRow(const std::function<bool(const Line&)>& matches, int start,
                     int direction) const {
  for (int i = 1; i <= rowCount(); ++i) {
    const int row = (start + direction * i + 2 * rowCount()) % rowCount();
    for (const Side side : {Side::After, Side::Before})
      if (const Line* each = line(row, side); each && matches(*each))
        return row;
  }
  return -1;
}

double IrModel::weightOf(CostKind kind, std::int64_t cost) const {
  // The floor keeps a function of cheap instructions from looking hot.
  constexpr double floor = 16;
  const double heaviest = std::max(static_cast<double>(heaviest_[kind]), floor);
  return std::sqrt(std::clamp(static_cast<double>(cost) / heaviest, 0.0, 1.0));
}

QString IrModel::remark(int row, Side side) const {
  const Line* shown = line(row, side);
  if (!shown)
    return {};
  QStringList parts;
  if (const auto& said = shown->diagnostic; said && side == Side::After)
    parts << (said->first == Severity::Error ? "error: " : "warning: ") + oneLine(said->second);
  if (!shown->demangled.empty())
    parts << oneLine(shown->demangled);
  if (shown->convergent)
    parts << "convergent";
  const Line* before = comparableBefore(row);
  if (side == Side::After && shown->kind == Line::Kind::Label && shown->costs && before &&
      before->costs)
    for (const CostKind kind : costKinds)
      if (const Cost now = (*shown->costs)[kind], old = (*before->costs)[kind];
          now.known() && old.known() && now != old)
        parts << QString("%1 %2").arg(textOf(kind).heading, signedNumber(now.value - old.value));
  return parts.isEmpty() ? QString() : "  " + parts.join(" · ");
}

int IrModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int IrModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : 2 * FieldCount;
}

QString IrModel::divergenceText(const Line& line) const {
  if (line.uniformity == Uniformity::Unknown)
    return line.kind == Line::Kind::Instruction && line.language == Language::Llvm ? "?" : "";
  if (!divergenceApplies_)
    return "–";
  return line.uniformity == Uniformity::Divergent ? "div" : "uni";
}

QString IrModel::toolTip(const QModelIndex& index) const {
  const Line& shown = *line(index.row(), sideOf(index.column()));
  if (fieldOf(index.column()) == Divergence) {
    if (shown.uniformity == Uniformity::Unknown)
      return shown.underDivergentControl
                 ? "Under divergent control: only some lanes may run this block"
                 : "";
    if (!divergenceApplies_)
      return "Divergence does not apply to this target";
    return shown.uniformity == Uniformity::Divergent
               ? "Divergent: the lanes of a wave may differ here"
               : "Uniform: the same in all active lanes of a wave";
  }
  if (fieldOf(index.column()) == Text || !shown.costs)
    return {};
  const CostKind kind = costKindOf(index.column());
  const auto spell = [&](const PerCostKind<Cost>& costs) {
    return costs[kind].known()
               ? QString::number(costs[kind].value)
               : QString(costs[kind].state == Cost::State::Invalid ? "invalid" : "unknown");
  };
  const char* scope = shown.kind == Line::Kind::Label       ? "block "
                      : shown.kind == Line::Kind::Signature ? "function "
                                                            : "";
  QString tip = QString("%1%2: %3").arg(scope, textOf(kind).name, spell(*shown.costs));
  if (const Line* before = comparableBefore(index.row());
      before && before->costs && (*before->costs)[kind] != (*shown.costs)[kind])
    tip += ", was " + spell(*before->costs);
  return tip;
}

QVariant IrModel::data(const QModelIndex& index, int role) const {
  const Line* shown = index.isValid() ? line(index.row(), sideOf(index.column())) : nullptr;
  if (shown && role == Qt::ToolTipRole) {
    const QString tip = toolTip(index);
    return tip.isEmpty() || shown->language != Language::Mlir
               ? tip
               : tip + "\nDerived from the optimised LLVM IR";
  }
  if (!shown || role != Qt::DisplayRole)
    return {};
  if (fieldOf(index.column()) == Text)
    return qt(shown->text);
  if (fieldOf(index.column()) == Divergence)
    return divergenceText(*shown);
  return shown->costs ? costText((*shown->costs)[costKindOf(index.column())]) : QString();
}

QVariant IrModel::headerData(int section, Qt::Orientation orientation, int role) const {
  const int field = fieldOf(section);
  if (orientation != Qt::Horizontal || section < 0)
    return {};
  if (role == Qt::TextAlignmentRole)
    return QVariant(Qt::AlignVCenter | (field == Text         ? Qt::AlignLeft
                                        : field == Divergence ? Qt::AlignHCenter
                                                              : Qt::AlignRight));
  if (role == Qt::DisplayRole && field == Text)
    return "    " + (sideOf(section) == Side::Before ? beforeTitle_ : afterTitle_);
  if (role == Qt::DisplayRole)
    return field == Divergence ? "div" : textOf(costKindOf(section)).heading;
  if (role == Qt::ToolTipRole && field != Text)
    return field == Divergence
               ? "LLVM's uniformity verdict. A bar marks blocks under divergent control"
               : textOf(costKindOf(section)).meaning;
  return {};
}

} // namespace lanescope::views
