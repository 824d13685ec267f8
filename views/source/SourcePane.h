// The input's text, with line numbers, for editing. This is also where a diagnostic's place is
// shown.
#pragma once

#include "views/common/Document.h"
#include "views/common/Pane.h"

namespace lanescope::views {

class CodeView;
class FindBar;
class SourceView;

class SourcePane : public Pane {
public:
  SourcePane(Cursor& cursor, Document& document, const QString& name = "Source");

  bool applies() const override { return !document_.isGpuSource(); }

  /// The pane must be visible.
  void showPlace(trace::Place place);
  void focusSearch();
  void askForLine();
  /// Takes the focus, with the caret on that line unless it is 0.
  void edit(int line);
  /// Hides all that the selection, the compiler or a run says of its lines.
  void setPlain(bool plain);

protected:
  CodeView& view() const;
  const Document& document() const { return document_; }
  /// Goes to where the input has the selected function or value.
  virtual void followSelection();
  /// Marks the lines again.
  virtual void annotate();
  bool isPlain() const { return plain_; }
  void showEvent(QShowEvent* event) override;

private:
  void refresh() override;
  void catchUp();

  Document& document_;
  SourceView* view_;
  FindBar* finder_;
  bool isBehindSelection_ = false;
  QString shown_;
  bool loading_ = false;
  bool plain_ = false;
};

} // namespace lanescope::views
