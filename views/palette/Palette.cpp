#include "views/palette/Palette.h"

#include "core/job/Slots.h"
#include "views/common/Pane.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QAction>
#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTimer>
#include <QTreeWidget>

namespace lanescope::views {

using namespace trace;

namespace {

/// Of functions, and of steps. More letters reach the others.
constexpr std::size_t mostListed = 60;

/// A bit for each word that the text lacks.
std::uint32_t lacking(const QString& text, const QStringList& words) {
  std::uint32_t bits = 0;
  for (int i = 0; i < words.size(); ++i)
    bits |= text.contains(words[i], Qt::CaseInsensitive) ? 0 : 1U << i;
  return bits;
}

} // namespace

Palette::Palette(QWidget& window, Cursor& cursor, std::vector<Command> commands)
    : QDialog(&window, Qt::Popup), cursor_(cursor), commands_(std::move(commands)),
      field_(new QLineEdit), list_(new QTreeWidget) {
  setObjectName("Palette");
  setAttribute(Qt::WA_DeleteOnClose);
  setStyleSheet("#Palette { border: 1px solid " + Theme::current().accent.name() + "; }");
  field_->setObjectName("Palette text");
  field_->setAccessibleName("Action, function or step");
  field_->setPlaceholderText("An action, a function, a pass or the number of a step");
  field_->setFont(scaledFont(1.15));
  field_->installEventFilter(this);
  styleAsList(list_, "Palette list");
  list_->setColumnCount(2);
  list_->setHeaderHidden(true);
  list_->setFocusPolicy(Qt::NoFocus);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 8, 8, 8);
  column->addWidget(field_);
  column->addWidget(list_);
  job::listen(field_, &QLineEdit::textChanged, this, &Palette::list);
  job::listen(field_, &QLineEdit::returnPressed, this, &Palette::run);
  job::listen(list_, &QTreeWidget::itemClicked, this, &Palette::run);
  job::listen(&cursor, &Cursor::replaced, this, &Palette::list);
  list();
  resize(QSize(90 * fontMetrics().averageCharWidth(), 26 * fontMetrics().height())
             .boundedTo(window.size()));
  move(window.mapToGlobal(QPoint((window.width() - width()) / 2, window.height() / 10)));
  show();
  field_->setFocus();
}

bool Palette::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::KeyPress)
    if (const int key = static_cast<QKeyEvent*>(event)->key();
        key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp ||
        key == Qt::Key_PageDown) {
      QCoreApplication::sendEvent(list_, event);
      return true;
    }
  return QDialog::eventFilter(watched, event);
}

void Palette::add(const QString& title, const QString& aside, std::function<void()> act) {
  auto* row = new QTreeWidgetItem(list_, {title, aside});
  row->setForeground(1, Theme::current().dim);
  row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  acts_.push_back(std::move(act));
}

void Palette::list() {
  constexpr qsizetype mostWords = 16;
  const QStringList words = field_->text().split(' ', Qt::SkipEmptyParts).mid(0, mostWords);
  list_->clear();
  acts_.clear();
  bool isNumber = false;
  const StepIndex numbered(words.value(words.value(0) == "step" ? 1 : 0).toUInt(&isNumber));
  if (isNumber && numbered.value < cursor_.trace().stepCount())
    addStep(numbered);
  listCommands(words);
  if (cursor_.hasStep()) {
    listFunctions(words);
    listSteps(words);
  }
  // What is named exactly comes before what only has those letters.
  const auto exact = list_->findItems(field_->text().trimmed(), Qt::MatchFixedString);
  list_->setCurrentItem(exact.isEmpty() ? list_->topLevelItem(0) : exact.first());
}

void Palette::listCommands(const QStringList& words) {
  for (const auto& [title, action] : commands_)
    if (action && lacking(title, words) == 0)
      add(title, action->shortcut().toString(QKeySequence::NativeText), [held = action] {
        if (held)
          held->trigger();
      });
}

void Palette::listFunctions(const QStringList& words) {
  std::size_t count = 0;
  for (const explain::FunctionFacts& function : cursor_.computed().graph().functions())
    if (lacking(qt(function.name) + ' ' + qt(function.version->demangled), words) == 0) {
      add(cursor_.nameOf(function.symbol),
          function.version->role == Role::Kernel ? "kernel" : "function",
          [&cursor = cursor_, symbol = function.symbol] {
            cursor.select(symbol);
            Q_EMIT cursor.listingRequested();
          });
      if (++count == mostListed)
        return;
    }
}

void Palette::addStep(StepIndex step) {
  const Step& facts = cursor_.trace().step(step);
  add(oneLine(cursor_.trace().string(facts.pass)) +
          (facts.unit.function.valid() ? " on " + cursor_.nameOf(facts.unit.function) : ""),
      QString("step %1%2")
          .arg(step.value)
          .arg(facts.changed || step.value == 0 ? "" : ", no change"),
      [&cursor = cursor_, step] { cursor.moveTo(step); });
}

void Palette::listSteps(const QStringList& words) {
  const Trace& trace = cursor_.trace();
  std::vector<std::optional<std::uint32_t>> known(trace.stringCount());
  const auto lacks = [&](StringId text) {
    std::optional<std::uint32_t>& bits = known[text.value];
    return bits ? *bits : bits.emplace(lacking(qt(trace.string(text)), words));
  };
  // Those that changed something come first.
  std::vector<StepIndex> changed;
  std::vector<StepIndex> others;
  for (StepIndex step(0); step.value < trace.stepCount() && changed.size() < mostListed;
       ++step.value) {
    const Step& facts = trace.step(step);
    if (auto& list = facts.changed ? changed : others;
        list.size() < mostListed && (lacks(facts.pass) & lacks(facts.unit.name)) == 0)
      list.push_back(step);
  }
  changed.insert(changed.end(), others.begin(), others.end());
  for (const StepIndex step : std::span(changed).first(std::min(changed.size(), mostListed)))
    addStep(step);
}

// The window must have the focus again first, since many actions act on the pane that has it.
void Palette::run() {
  if (const int row = list_->currentIndex().row(); row >= 0)
    QTimer::singleShot(0, parentWidget(), job::guarded(acts_.at(row)));
  close();
}

} // namespace lanescope::views
