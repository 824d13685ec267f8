// The user's experiment: the input's text as edited, and the steps that are switched off. One undo
// stack holds both. Nothing here touches a file.
#pragma once

#include "core/plan/Plan.h"
#include "core/trace/Trace.h"

#include <QElapsedTimer>
#include <QUndoStack>

namespace lanescope::views {

class Document : public QObject {
  Q_OBJECT
public:
  /// With `\n` for every line end.
  const QString& text() const { return state_.text; }
  const std::vector<plan::Skip>& skips() const { return state_.skips; }
  /// Why the text cannot be edited, or nothing.
  const QString& readOnlyReason() const { return readOnlyReason_; }
  /// Whether the text differs from the file's.
  bool modified() const { return state_.text != saved_; }
  trace::Language language() const { return language_; }
  void setLanguage(trace::Language language) { language_ = language; }
  bool isGpuSource() const { return gpuSource_; }
  void setGpuSource(bool gpuSource) { gpuSource_ = gpuSource; }
  /// A saved trace or a log, which cannot run again.
  void setRecord(bool record) { record_ = record; }
  QUndoStack& undoStack() { return undo_; }

  /// Starts afresh, and says replaced() but not edited().
  void reset(const QString& text, const QString& readOnlyReason = {});
  /// The file now holds this.
  void setSaved(const QString& text);

  void edit(const QString& text, const QString& what);
  /// As edit(), but keystrokes in quick succession are undone together.
  void type(const QString& text);
  /// Switches the step off, or on again.
  void toggleStep(const trace::Trace& trace, trace::StepIndex step);
  void switchAllStepsOn();

Q_SIGNALS:
  void replaced();
  void edited(bool byTyping);
  void savedChanged();
  void refused(const QString& reason);

private:
  struct State {
    QString text;
    std::vector<plan::Skip> skips;
  };
  class Swap;

  State state_;
  trace::Language language_ = trace::Language::Llvm;
  QString saved_;
  QString readOnlyReason_;
  QUndoStack undo_;
  QElapsedTimer sinceKeystroke_;
  bool typing_ = false;
  bool gpuSource_ = false;
  bool record_ = false;
};

} // namespace lanescope::views
