#include "views/compare/ComparePane.h"

#include "core/job/Slots.h"
#include "core/text/Names.h"
#include "views/common/Text.h"

#include <QComboBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QSplitter>
#include <QToolButton>
#include <QTreeWidget>

namespace lanescope::views {
namespace {

using namespace trace;

/// What tells the run from the other.
QString titleOf(const Trace& run, const Trace& other) {
  if (run.compiler() != other.compiler())
    return oneLine(run.compiler()).section(',', 0, 0);
  const auto wordsOf = [](const Trace& trace) {
    const std::string& command = trace.origin().command;
    return oneLine(command.substr(0, command.find('\n'))).split(' ');
  };
  QStringList words = wordsOf(run);
  for (const QString& common : wordsOf(other))
    words.removeOne(common);
  return words.join(' ');
}

} // namespace

ComparePane::ComparePane(Cursor& cursor)
    : Pane(cursor, "Compare"),
      status_(new ElidedLabel("Compare status", QPalette::PlaceholderText)),
      parting_(makeButton("Where they part",
                          "Go to the first step after which the two runs' code differs, and from "
                          "there to each at which they part again")),
      drop_(makeButton("Stop comparing", "Forget the baseline")), other_(new QComboBox),
      lead_(new QLabel), list_(new QTreeWidget), view_(new IrView(cursor, "Both runs")) {
  QToolButton* keep = makeButton("Keep as baseline", "Compare later runs with this one");
  QToolButton* open = makeButton("Open baseline…", "Compare this run with a saved trace");
  QHBoxLayout* header = addHeader();
  header->addWidget(status_, 1);
  header->addWidget(other_);
  other_->setObjectName("Other function");
  other_->setAccessibleName("Other function");
  other_->setToolTip("Compare the selected function with another of this run");
  other_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  other_->setMinimumContentsLength(18);
  lead_->setObjectName("Leading changes");
  lead_->setTextFormat(Qt::PlainText);
  lead_->setWordWrap(true);
  lead_->setContentsMargins(8, 4, 8, 4);
  addBody(lead_, 0);
  job::listen(other_, &QComboBox::activated, this, [this] { view_->load(); });
  job::listen(view_, &IrView::loaded, this, &ComparePane::showLead);
  for (QToolButton* button : {parting_, keep, open, drop_})
    header->addWidget(button);
  styleAsList(list_, "Differing functions");
  list_->setHeaderLabels({"Function", "Differs in"});
  list_->setColumnWidth(0, fontMetrics().averageCharWidth() * 25);
  addPlaceholder(
      view_,
      "Keep this run as the baseline. Then change the toolchain, CPU, RUN line, pipeline or file.");
  auto* sides = new QSplitter;
  sides->setHandleWidth(1);
  sides->addWidget(list_);
  sides->addWidget(view_);
  sides->setStretchFactor(1, 1);
  sides->setSizes({fontMetrics().averageCharWidth() * 38, 1000});
  addBody(sides);
  addBody(view_->textScrollBar(), 0);
  setFocusProxy(list_);

  view_->loadOther = [this](IrModel& model) {
    const Version* version = cursor_.trace().versionAt(cursor_.function(), cursor_.step());
    const auto other = against();
    if (!other || !version) {
      model.loadPair({}, {}, "", "", false);
      return true;
    }
    const std::string name = text::Names(cursor_.trace(), cursor_.step()).of(cursor_.function());
    const bool inOneRun = other_->currentIndex() > 0;
    model.loadPair(diff::comparableListing(other->first, other->second),
                   diff::comparableListing(cursor_.moment(), name),
                   inOneRun ? other_->currentText()
                            : "baseline  " + titleOf(*cursor_.baseline(), cursor_.trace()),
                   inOneRun ? cursor_.nameOf(cursor_.function())
                            : "this run  " + titleOf(cursor_.trace(), *cursor_.baseline()),
                   version->target.hasDivergence);
    return true;
  };
  job::listen(keep, &QToolButton::clicked, this,
              [this] { cursor_.setBaseline(cursor_.hasStep() ? cursor_.sharedTrace() : nullptr); });
  job::listen(open, &QToolButton::clicked, this, &ComparePane::baselineRequested);
  job::listen(drop_, &QToolButton::clicked, this, [this] { cursor_.setBaseline(nullptr); });
  job::listen(parting_, &QToolButton::clicked, this, &ComparePane::goToParting);
  job::listen(list_, &QTreeWidget::itemSelectionChanged, this, [this] {
    if (const QTreeWidgetItem* row = list_->selectedItems().value(0))
      cursor_.select(SymbolId(row->data(0, Qt::UserRole).toUInt()));
  });
  job::listen(&cursor, &Cursor::selected, this,
              [this] { isVisible() ? view_->load() : invalidate(); });
}

void ComparePane::refresh() {
  constexpr int mostListed = 500; // Each is a diff, and a list of thousands tells nothing more.
  const bool comparing = cursor_.baseline() && cursor_.hasStep();
  for (QWidget* part : std::initializer_list<QWidget*>{parting_, drop_, list_})
    part->setVisible(comparing);
  listOthers();
  const QSignalBlocker quiet(list_);
  list_->clear();
  const text::Names names(cursor_.trace(), cursor_.step());
  for (const std::string& function :
       comparing ? diff::functionsOfEither(cursor_.moment(), cursor_.computed().baselineMoment())
                 : std::vector<std::string>()) {
    QStringList kinds;
    for (const diff::Difference& each : cursor_.computed().differencesOf(function))
      kinds << (each.what != diff::Difference::What::Function ? qt(nameOf(each.what))
                : std::get<bool>(each.a)                      ? "only in the baseline"
                                                              : "only here");
    kinds.removeDuplicates();
    if (kinds.isEmpty())
      continue;
    const SymbolId symbol = names.findFunction(function);
    auto* row = new QTreeWidgetItem(
        list_, {symbol.valid() ? cursor_.nameOf(symbol) : oneLine(function), kinds.join(", ")});
    row->setData(0, Qt::UserRole, symbol.value);
    row->setToolTip(1, row->text(1));
    if (list_->topLevelItemCount() == mostListed)
      break;
  }
  const int count = list_->topLevelItemCount();
  status_->setText(
      !comparing ? ""
      : cursor_.baseline() == cursor_.sharedTrace()
          ? "This run is the baseline. Now change the toolchain, CPU, RUN line, pipeline or file"
          : counted(count, "function") + (count == mostListed ? " or more" : "") +
                (count == 1 ? " differs" : " differ") +
                QString(" from step %1 of the baseline")
                    .arg(cursor_.computed().baselineMoment().step.value));
  view_->load();
}

void ComparePane::listOthers() {
  const QString chosen = other_->currentData().toString();
  other_->clear();
  other_->addItem(cursor_.baseline() ? "With the baseline" : "With another function…");
  const text::Names names(cursor_.trace(), cursor_.step());
  for (const explain::FunctionFacts& function : cursor_.computed().graph().functions())
    if (!function.version->declaration)
      other_->addItem(cursor_.nameOf(function.symbol), qt(names.of(function.symbol)));
  other_->setCurrentIndex(std::max(other_->findData(chosen), 0));
  other_->setVisible(other_->count() > 2);
}

std::optional<std::pair<diff::Moment, std::string>> ComparePane::against() const {
  if (!cursor_.trace().versionAt(cursor_.function(), cursor_.step()))
    return std::nullopt;
  if (other_->currentIndex() > 0)
    return std::pair(cursor_.moment(), other_->currentData().toString().toStdString());
  if (!cursor_.baseline())
    return std::nullopt;
  return std::pair(cursor_.computed().baselineMoment(),
                   text::Names(cursor_.trace(), cursor_.step()).of(cursor_.function()));
}

void ComparePane::showLead() {
  constexpr qsizetype mostSorts = 8;
  QStringList resources;
  QStringList mix;
  if (const auto other = against()) {
    const diff::Comparer comparer(other->first, cursor_.moment());
    const std::string name = text::Names(cursor_.trace(), cursor_.step()).of(cursor_.function());
    const auto change = [](const QString& what, std::int64_t from, std::int64_t to) {
      return what + ' ' + qt(target::withCommas(from)) + " → " + qt(target::withCommas(to));
    };
    for (const diff::Difference& each : comparer.resourcesOf(other->second, name))
      resources << change(
          target::nameOf(target::resourceNamed(each.subject).value_or(target::Resource())).heading,
          std::get<std::int64_t>(each.a), std::get<std::int64_t>(each.b));
    for (const diff::MixChange& each : comparer.mixOf(other->second, name))
      mix << change(oneLine(each.sort), each.a, each.b);
  }
  lead_->setText(
      joinLines({resources.join("   ·   "),
                 mix.isEmpty() ? "" : "Instructions: " + mix.mid(0, mostSorts).join("   ·   ")}));
  lead_->setVisible(!lead_->text().isEmpty());
}

void ComparePane::goToParting() {
  const auto all = diff::partings(cursor_.trace(), *cursor_.baseline());
  if (all.empty())
    return status_->setText("The code is the same at every step");
  // From one parting to the next, and from anywhere else to the first.
  auto next = std::ranges::find(all, cursor_.step(), &decltype(all)::value_type::first);
  next = next == all.end() || next + 1 == all.end() ? all.begin() : next + 1;
  cursor_.moveTo(next->first);
  status_->setText(QString("Parting %1 of %2. ").arg(next - all.begin() + 1).arg(all.size()) +
                   status_->text());
}

} // namespace lanescope::views
