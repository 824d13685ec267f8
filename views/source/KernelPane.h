// GPU source beside the run: each line's divergence and cost, clang's messages in place, and the
// way from a line to its instructions and back.
#pragma once

#include "core/explain/SourceMap.h"
#include "views/common/CodeView.h"
#include "views/source/SourcePane.h"

namespace lanescope::views {

class ElidedLabel;

class KernelPane : public SourcePane {
public:
  KernelPane(Cursor& cursor, Document& document);

  bool applies() const override { return document().isGpuSource(); }
  int caretLine() const { return view().currentLine(); }
  /// While the program runs again by itself, a run must not move the caret of one who types.
  void setKeepsCaret(bool keeps) { keepsCaret_ = keeps; }

private:
  void changeEvent(QEvent* event) override;
  /// Whether the run on show is of the text on show.
  bool inStep() const;
  void annotate() override;
  void followSelection() override;
  /// 0 if it has none.
  int firstLineOf(trace::SymbolId function) const;
  void highlight();
  void pickLine();
  void tellRemoval();
  CodeView::Mark markOf(int line) const;
  /// Up to the step on show.
  std::vector<const explain::Remark*> remarksOn(int line) const;
  CodeView::Mark asideOf(int line) const;
  QString tipOf(int line) const;
  QString verdictOf(int line) const;
  /// Null unless a launch of the text on show has been counted.
  const runs::Profile* profile() const;
  const trace::Diagnostic* diagnosticOn(int line) const;

  ElidedLabel* status_;
  QToolButton* removal_;
  std::map<int, explain::SourceMap::LineFacts> facts_;
  int picked_ = 0;
  bool keepsCaret_ = false;
  QString legend_;
  /// Of the line that is picked, if it has no code left.
  explain::Link removed_;
};

} // namespace lanescope::views
