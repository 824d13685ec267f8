// The input's text, with line numbers, for editing. This is also where a diagnostic's place is
// shown.
#pragma once

#include "views/common/Document.h"
#include "views/common/Pane.h"

namespace lanescope::views {

class CodeView;
class SourceView;

class SourcePane : public Pane {
public:
  SourcePane(Cursor& cursor, Document& document, const QString& name = "Source");

  bool applies() const override { return !document_.isGpuSource(); }

  /// The pane must be visible.
  void showPlace(trace::Place place);

protected:
  CodeView& view() const;
  const Document& document() const { return document_; }

private:
  void refresh() override;

  Document& document_;
  SourceView* view_;
  QString shown_;
  bool loading_ = false;
};

} // namespace lanescope::views
