#include "views/steps/Transport.h"

#include "core/job/Slots.h"
#include "views/common/Icons.h"
#include "views/common/Text.h"
#include "views/steps/StepMatcher.h"

namespace lanescope::views {

using trace::StepIndex;

Transport::Transport(Cursor& cursor, QWidget* parent)
    : QObject(parent), cursor_(cursor), label_(new QLabel(parent)) {
  label_->setObjectName("Position");
  label_->setTextFormat(Qt::PlainText);
  label_->setContentsMargins(6, 0, 8, 0);
  label_->setMinimumWidth(label_->fontMetrics().horizontalAdvance("step 9999 of 9999") + 14);
  const auto atStart = [this] { return cursor_.step().value == 0; };
  const auto atEnd = [this] { return cursor_.step() == cursor_.trace().lastStep(); };

  add("First step", "first", {{"Alt+Home"}},
      [=] { return atStart() ? StepIndex() : StepIndex(0); });
  previousChange_ = add("Previous change", "previous-change", {{"Alt+Up"}, {"{"}}, [=, this] {
    const StepIndex change = StepMatcher(cursor_).findChange(-1);
    return change.valid() || atStart() ? change : StepIndex(0);
  });
  add("Previous step", "previous", {{"Alt+Left"}, {"["}},
      [=, this] { return atStart() ? StepIndex() : trace::stepBefore(cursor_.step()); });
  play_ = addAction("Play", "play", {{"Ctrl+Space"}});
  add("Next step", "next", {{"Alt+Right"}, {"]"}},
      [=, this] { return atEnd() ? StepIndex() : StepIndex(cursor_.step().value + 1); });
  nextChange_ = add("Next change", "next-change", {{"Alt+Down"}, {"}"}},
                    [this] { return StepMatcher(cursor_).findChange(+1); });
  add("Last step", "last", {{"Alt+End"}},
      [=, this] { return atEnd() ? StepIndex() : cursor_.trace().lastStep(); });

  play_->setCheckable(true);
  timer_.setInterval(std::chrono::milliseconds(700));
  job::listen(play_, &QAction::toggled, this, &Transport::play);
  job::listen(&timer_, &QTimer::timeout, this, &Transport::advance);
  job::listen(&cursor, &Cursor::replaced, play_, [this] { play_->setChecked(false); });
  for (const auto signal :
       {&Cursor::replaced, &Cursor::grew, &Cursor::moved, &Cursor::selected, &Cursor::filtered})
    job::listen(&cursor, signal, this, &Transport::update);
  update();
}

QAction* Transport::addAction(const QString& text, const QString& iconName,
                              const QList<QKeySequence>& keys) {
  auto* action = new QAction(icon(iconName), text, this);
  action->setObjectName(text);
  action->setShortcuts(keys);
  action->setToolTip(QString("%1 (%2)").arg(
      text, QKeySequence::listToString(keys, QKeySequence::NativeText).replace("; ", " or ")));
  actions_.append(action);
  return action;
}

QAction* Transport::add(const QString& text, const QString& iconName,
                        const QList<QKeySequence>& keys, std::function<StepIndex()> target) {
  QAction* action = addAction(text, iconName, keys);
  job::listen(action, &QAction::triggered, this, [this, target] {
    play_->setChecked(false);
    if (const StepIndex step = target(); step.valid())
      cursor_.moveTo(step);
  });
  moves_.emplace_back(action, std::move(target));
  return action;
}

void Transport::play(bool playing) {
  play_->setIcon(icon(playing ? "pause" : "play"));
  if (!playing)
    return timer_.stop();
  timer_.start();
  if (StepMatcher(cursor_).findChange(+1).valid())
    advance();
  else
    cursor_.moveTo(StepIndex(0)); // From the end, play starts over.
}

void Transport::advance() {
  if (const StepIndex step = StepMatcher(cursor_).findChange(+1); step.valid())
    cursor_.moveTo(step);
  if (cursor_.trace().outcome() != trace::Outcome::Running &&
      !StepMatcher(cursor_).findChange(+1).valid())
    play_->setChecked(false);
}

void Transport::setNamesPass(bool names) {
  namesPass_ = names;
  update();
}

void Transport::update() {
  for (const auto& [action, target] : moves_)
    action->setEnabled(cursor_.hasStep() && target().valid());
  play_->setEnabled(cursor_.trace().stepCount() > 1);
  label_->setText(cursor_.hasStep()
                      ? QString("step %1 of %2")
                                .arg(cursor_.step().value)
                                .arg(cursor_.trace().lastStep().value) +
                            (namesPass_ ? ": " + oneLine(cursor_.trace().string(
                                                     cursor_.trace().step(cursor_.step()).pass))
                                        : QString())
                      : QString());
}

} // namespace lanescope::views
