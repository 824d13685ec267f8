#include "views/common/Document.h"

#include "views/common/Text.h"

#include <QScopedValueRollback>

namespace lanescope::views {

/// Holds the state that is not the present one. Doing and undoing are the same exchange.
class Document::Swap : public QUndoCommand {
public:
  Swap(Document& document, State other, const QString& what, bool continues = false)
      : QUndoCommand(what), document_(document), other_(std::move(other)), typed_(document.typing_),
        continues_(continues) {}

  int id() const override { return typed_ ? 1 : -1; }
  bool mergeWith(const QUndoCommand* next) override {
    return static_cast<const Swap*>(next)->continues_;
  }
  void undo() override { redo(); }
  void redo() override {
    std::swap(document_.state_, other_);
    Q_EMIT document_.edited(document_.typing_);
  }

private:
  Document& document_;
  State other_;
  bool typed_;
  bool continues_;
};

void Document::reset(const QString& text, const QString& readOnlyReason) {
  undo_.clear();
  state_ = {text};
  saved_ = text;
  readOnlyReason_ = readOnlyReason;
  Q_EMIT replaced();
}

void Document::setSaved(const QString& text) {
  saved_ = text;
  sinceKeystroke_.invalidate();
  Q_EMIT savedChanged();
}

void Document::edit(const QString& text, const QString& what) {
  if (text != state_.text)
    undo_.push(new Swap(*this, {text, state_.skips}, what));
}

void Document::type(const QString& text) {
  constexpr qint64 pause = 1000;
  if (text == state_.text)
    return;
  const QScopedValueRollback typing(typing_, true);
  const bool continues = sinceKeystroke_.isValid() && !sinceKeystroke_.hasExpired(pause);
  sinceKeystroke_.start();
  undo_.push(new Swap(*this, {text, state_.skips}, "Typing", continues));
}

void Document::toggleStep(const trace::Trace& trace, trace::StepIndex index) {
  if (record_) {
    Q_EMIT refused("This is a record of a run. To switch a step off, open the run's input");
    return;
  }
  const trace::Step& step = trace.step(index);
  plan::Skip skip{trace.string(step.pass), trace.string(step.unit.name)};
  for (trace::StepIndex earlier(1); earlier < index; ++earlier.value)
    skip.earlierRuns +=
        trace.step(earlier).pass == step.pass && trace.step(earlier).unit.name == step.unit.name
            ? 1
            : 0;
  State next = state_;
  const bool wasOff = std::erase(next.skips, skip) > 0;
  if (!wasOff)
    next.skips.push_back(skip);
  undo_.push(new Swap(*this, std::move(next),
                      QString("Switch %1 %2").arg(qt(skip.pass), wasOff ? "On" : "Off")));
}

void Document::switchAllStepsOn() {
  if (!state_.skips.empty())
    undo_.push(new Swap(*this, {state_.text}, "Switch All Steps On"));
}

} // namespace lanescope::views
