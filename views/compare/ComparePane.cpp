#include "views/compare/ComparePane.h"

#include "core/text/Names.h"
#include "views/shared/Text.h"

#include <QFileInfo>
#include <QHeaderView>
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
  QStringList words = oneLine(run.origin().command).split(' ');
  for (const QString& common : oneLine(other.origin().command).split(' '))
    words.removeOne(common);
  return words.join(' ');
}

} // namespace

ComparePane::ComparePane(Cursor& cursor)
    : Pane(cursor, "Compare"),
      status_(new ElidedLabel("Compare status", QPalette::PlaceholderText)),
      parting_(makeButton("Where they part",
                          "Go to the first step after which the two runs' code differs")),
      drop_(makeButton("Stop comparing", "Forget the baseline")), list_(new QTreeWidget),
      view_(new IrView(cursor, "Both runs")) {
  QToolButton* keep = makeButton("Keep as baseline", "Compare later runs with this one");
  QToolButton* open = makeButton("Open baseline…", "Compare this run with a saved trace");
  QHBoxLayout* header = addHeader();
  header->addWidget(status_, 1);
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
    if (!cursor_.baseline() || !version) {
      model.loadPair({}, {}, "", "", false);
      return true;
    }
    const std::string name = text::Names(cursor_.trace(), cursor_.step()).of(cursor_.function());
    model.loadPair(diff::comparableListing(cursor_.baselineMoment(), name),
                   diff::comparableListing(cursor_.moment(), name),
                   "baseline  " + titleOf(*cursor_.baseline(), cursor_.trace()),
                   "this run  " + titleOf(cursor_.trace(), *cursor_.baseline()),
                   version->target.hasDivergence);
    return true;
  };
  connect(keep, &QToolButton::clicked, this,
          [this] { cursor_.setBaseline(cursor_.hasStep() ? cursor_.sharedTrace() : nullptr); });
  connect(open, &QToolButton::clicked, this, &ComparePane::baselineRequested);
  connect(drop_, &QToolButton::clicked, this, [this] { cursor_.setBaseline(nullptr); });
  connect(parting_, &QToolButton::clicked, this, &ComparePane::goToParting);
  connect(list_, &QTreeWidget::itemSelectionChanged, this, [this] {
    if (const QTreeWidgetItem* row = list_->selectedItems().value(0))
      cursor_.select(SymbolId(row->data(0, Qt::UserRole).toUInt()));
  });
  connect(&cursor, &Cursor::selected, this, [this] { isVisible() ? view_->load() : invalidate(); });
}

void ComparePane::refresh() {
  constexpr int mostListed = 500; // Each is a diff, and a list of thousands tells nothing more.
  const bool comparing = cursor_.baseline() && cursor_.hasStep();
  for (QWidget* part : std::initializer_list<QWidget*>{parting_, drop_, list_})
    part->setVisible(comparing);
  const QSignalBlocker quiet(list_);
  list_->clear();
  const text::Names names(cursor_.trace(), cursor_.step());
  for (const std::string& function :
       comparing ? diff::functionsOfEither(cursor_.moment(), cursor_.baselineMoment())
                 : std::vector<std::string>()) {
    QStringList kinds;
    for (const diff::Difference& each : cursor_.differencesOf(function))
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
                QString(" from step %1 of the baseline").arg(cursor_.baselineMoment().step.value));
  view_->load();
}

void ComparePane::goToParting() {
  if (const auto parting = diff::firstParting(cursor_.trace(), *cursor_.baseline()))
    cursor_.moveTo(parting->first);
  else
    status_->setText("The code is the same at every step");
}

} // namespace lanescope::views
