#include "views/ir/IrPane.h"

#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/ir/CpuBox.h"
#include "views/listing/Totals.h"

#include <QAction>
#include <QLineEdit>
#include <QScrollBar>
#include <QToolButton>

namespace lanescope::views {

using namespace trace;

IrPane::IrPane(Cursor& cursor)
    : Pane(cursor, "IR"), view_(new IrView(cursor)), name_(new ElidedLabel("Function name")),
      totals_(new QLabel),
      elsewhere_(makeButton("Changed elsewhere", "Go to what this step changed")),
      pin_(makeToggle("Pin",
                      "Stay on this function. Unpinned, the pane follows what each step changes",
                      "pin")),
      globals_(makeToggle("Globals", "The module's header, global variables and named metadata")),
      search_(makeSearchField("Find in IR")), placeholder_(addPlaceholder(view_, {})) {
  QToolButton* before =
      makeToggle("Before", "Show the IR before the step beside the IR after it", "columns");
  before->setChecked(true);
  name_->setFont(scaledFont(1, true));
  elsewhere_->setAutoRaise(false);
  search_->setFixedWidth(fontMetrics().averageCharWidth() * 17);
  auto* cpu = new CpuBox(cursor);
  view_->loadOther = [cpu](IrModel& model) { return cpu->load(model); };
  job::listen(cpu, &CpuBox::changed, this, &IrPane::invalidate);
  QHBoxLayout* header = addHeader();
  header->addWidget(pin_);
  header->addWidget(name_, 1);
  for (QWidget* control :
       std::initializer_list<QWidget*>{elsewhere_, cpu, search_, globals_, before})
    header->addWidget(control);
  totals_->setObjectName("Totals");
  totals_->setTextFormat(Qt::PlainText);
  totals_->setForegroundRole(QPalette::PlaceholderText);
  totals_->setFont(scaledFont(0.92));
  totals_->setContentsMargins(10, 0, 6, 3);
  totals_->setWordWrap(true); // No figure is cut off.
  addBody(totals_, 0);
  addBody(view_);
  addBody(view_->textScrollBar(), 0);

  const auto find = [this](int direction) {
    QPalette colours;
    if (!view_->find(search_->text(), direction))
      colours.setColor(QPalette::Text, Theme::current().removed);
    search_->setPalette(colours);
  };
  job::listen(search_, &QLineEdit::textChanged, this, [=] { find(0); });
  job::listen(search_, &QLineEdit::returnPressed, this, [=] { find(+1); });
  addAction("Find next", QKeySequence("F3"), this, job::guarded([=] { find(+1); }));
  addAction("Find previous", QKeySequence("Shift+F3"), this, job::guarded([=] { find(-1); }));
  job::listen(before, &QToolButton::toggled, view_, &IrView::setShowsBefore);
  job::listen(elsewhere_, &QToolButton::clicked, this,
              [this] { cursor_.select(changedElsewhere_); });
  job::listen(pin_, &QToolButton::clicked, this,
              [this](bool on) { on ? cursor_.select(cursor_.function()) : cursor_.unpin(); });
  job::listen(globals_, &QToolButton::clicked, this, [this](bool on) {
    on ? cursor_.select({}) : cursor_.unpin();
    updateHeader();
  });
  job::listen(&cursor, &Cursor::selected, this, [this] {
    loaded_ == cursor_.function() ? updateHeader() : invalidate();
    if (loaded_ == cursor_.function())
      view_->showValue();
  });
  job::listen(view_, &IrView::loaded, this, &IrPane::pointElsewhere);
  job::listen(&cursor, &Cursor::cleared, search_, &QLineEdit::clear);
}

void IrPane::focusSearch() {
  search_->setFocus();
  search_->selectAll();
}

void IrPane::refresh() {
  loaded_ = cursor_.function();
  view_->load();
  updateHeader();
}

void IrPane::updateHeader() {
  const SymbolId function = cursor_.function();
  name_->setText(function.valid() ? cursor_.nameOf(function) : cursor_.hasStep() ? "Globals" : "");
  totals_->setText(describeTotals(cursor_));
  pin_->setChecked(cursor_.pinned());
  globals_->setChecked(cursor_.hasStep() && !function.valid());
  placeholder_->setText(function.valid() ? cursor_.nameOf(function) +
                                               (cursor_.computed().graph().launchedWith(function)
                                                    ? " is inside a gpu.binary at this step"
                                                    : " does not exist at this step")
                                         : "");
  pointElsewhere();
}

void IrPane::pointElsewhere() {
  const Trace& trace = cursor_.trace();
  const bool wanted =
      cursor_.hasStep() && trace.step(cursor_.step()).changed && !view_->irModel().anyDiffers();
  changedElsewhere_ = {};
  for (const Change& change : trace.changesAt(cursor_.step())) {
    const Version* version = change.version.valid()
                                 ? &trace.version(change.version)
                                 : trace.versionBefore(change.symbol, change.step);
    if (wanted && change.visible && version && version->kind == SymbolKind::Function &&
        change.symbol != cursor_.function()) {
      changedElsewhere_ = change.symbol;
      break;
    }
  }
  const QString name = changedElsewhere_.valid() ? cursor_.nameOf(changedElsewhere_) : "globals";
  elsewhere_->setText(
      asMenuText("Changed: " + fontMetrics().elidedText(name, Qt::ElideRight, 140)));
  constexpr int roomyCharacters = 70;
  elsewhere_->setVisible(wanted && width() > roomyCharacters * fontMetrics().averageCharWidth() &&
                         changedElsewhere_ != cursor_.function());
}

} // namespace lanescope::views
