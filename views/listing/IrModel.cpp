#include "views/listing/IrModel.h"

#include "core/diff/Comparison.h"
#include "core/text/Names.h"
#include "views/common/Cursor.h"
#include "views/common/Text.h"

namespace lanescope::views {
namespace {

using namespace trace;
using diff::Line;

} // namespace

const Column* IrModel::factsOf(int column) {
  return fieldOf(column) == textField() ? nullptr
                                        : factColumns()[static_cast<std::size_t>(fieldOf(column))];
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
  if (hasFacts(Side::After) && after_[0].language == Language::Mlir)
    afterTitle_ += "  ·  div and costs are derived from LLVM IR";
  endResetModel();
}

void IrModel::loadPair(diff::Listing before, diff::Listing after, const QString& beforeTitle,
                       const QString& afterTitle, bool divergenceApplies) {
  beginResetModel();
  before_ = std::move(before);
  after_ = std::move(after);
  lowers_ = false;
  rows_ = diff::alignRuns(before_, after_);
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
                    model.anyDiffers_, model.shown_, model.registers_, model.asides_,
                    model.lowers_);
  };
  beginResetModel();
  auto theirs = contentsOf(other);
  contentsOf(*this).swap(theirs);
  endResetModel();
}

bool IrModel::shows(int column) const {
  return !factsOf(column) || isObserved(column) ||
         (!shown_.empty() && shown_.at(static_cast<std::size_t>(column)));
}

bool IrModel::hasFacts(Side side) const {
  for (int field = 0; field < textField(); ++field)
    if (shows(column(side, field)))
      return true;
  return false;
}

void IrModel::annotate(const std::function<QString(const Line&)>& asideOf) {
  asides_.clear();
  for (int row = 0; row < rowCount(); ++row) {
    asides_.push_back(asideOf(eitherLine(row)));
    longestLine_ = std::max(longestLine_, eitherLine(row).text.size() +
                                              static_cast<std::size_t>(asides_.back().size()));
  }
}

void IrModel::observe(const Cursor& cursor) {
  const Runs& runs = cursor.runs();
  const bool isWanted = runs->profile && runs->step == cursor.step() && cursor.function().valid();
  observed_ = {isWanted, isWanted && runs.profile() ? runs->profile : nullptr,
               cursor.colouring().measure};
}

const launch::Finding* IrModel::findingAt(int row, Side side) const {
  const Line* after = side == Side::After ? line(row, side) : nullptr;
  return after && observed_.profile ? observed_.profile->findingAt(after->instruction) : nullptr;
}

void IrModel::loadAlone(const Trace& trace, explain::Snapshot at) {
  beginResetModel();
  before_ = after_ = at.valid() ? diff::listFunction(trace, at.function, at.step) : diff::Listing();
  lowers_ = false;
  rows_.clear();
  for (std::size_t i = 0; i < after_.size(); ++i)
    rows_.push_back({i, i});
  measure(trace, at);
  afterTitle_ = after_.empty() ? QString()
                               : oneLine(after_[0].demangled.empty()
                                             ? text::Names(trace, at.step).of(at.function)
                                             : after_[0].demangled);
  endResetModel();
}

void IrModel::measure(const Trace& trace, explain::Snapshot at) {
  const Version* version =
      text::nearestVersion(trace, at.function, lowers_ ? stepBefore(at.step) : at.step);
  measure(version && (version->target.hasDivergence || version->language == Language::Mlir ||
                      version->language == Language::Mir));
  registers_.limits =
      version ? target::vgprLimitsOf(version->target) : std::vector<target::VgprLimit>();
}

void IrModel::measure(bool divergenceApplies) {
  shown_.clear();
  for (int each = 0; each < columnCount(); ++each)
    shown_.push_back(factsOf(each) &&
                     std::ranges::any_of(
                         sideOf(each) == Side::Before ? before_ : after_,
                         [facts = factsOf(each)](const Line& line) { return facts->tells(line); }));
  registers_ = {};
  asides_.clear();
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
        registers_.peak = mostOf(registers_.peak, each->live.value_or(Registers()));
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

std::optional<int> IrModel::firstDifference(int row, int end) const {
  for (; anyDiffers_ && row < std::min(end, rowCount()); ++row)
    if (differs(row))
      return row;
  return std::nullopt;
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

Cell IrModel::cell(const QModelIndex& index) const {
  return {*line(index.row(), sideOf(index.column())),
          comparableBefore(index.row()),
          divergenceApplies_,
          heaviest_,
          registers_,
          observed_};
}

QString IrModel::remark(int row, Side side) const {
  const Line* shown = line(row, side);
  if (!shown)
    return {};
  QStringList parts;
  if (const auto& said = shown->diagnostic; said && side == Side::After)
    parts << (said->first == Severity::Error ? "error: " : "warning: ") + oneLine(said->second);
  if (const launch::Finding* finding = findingAt(row, side))
    parts << "✗ " + qt(nameOf(finding->kind));
  if (!shown->demangled.empty())
    parts << oneLine(shown->demangled);
  if (const auto at = static_cast<std::size_t>(row); at < asides_.size() && !asides_[at].isEmpty())
    parts << asides_[at];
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
  return parent.isValid() ? 0 : 2 * fieldCount();
}

QVariant IrModel::data(const QModelIndex& index, int role) const {
  const Line* shown = index.isValid() ? line(index.row(), sideOf(index.column())) : nullptr;
  if (!shown)
    return {};
  const Column* facts = factsOf(index.column());
  if (role == Qt::DisplayRole)
    return facts ? facts->text(cell(index)) : qt(shown->text);
  if (role != Qt::ToolTipRole || !facts)
    return {};
  const QString tip = facts->toolTip(cell(index));
  return tip.isEmpty() || shown->language != Language::Mlir
             ? tip
             : tip + "\nDerived from the optimised LLVM IR";
}

QVariant IrModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0)
    return {};
  const Column* facts = factsOf(section);
  if (role == Qt::TextAlignmentRole)
    return QVariant(Qt::AlignVCenter | (facts ? facts->alignment() : Qt::AlignLeft));
  if (role == Qt::DisplayRole)
    return facts ? facts->heading()
                 : "    " + (sideOf(section) == Side::Before ? beforeTitle_ : afterTitle_);
  if (role == Qt::ToolTipRole && facts)
    return facts->meaning();
  return {};
}

} // namespace lanescope::views
