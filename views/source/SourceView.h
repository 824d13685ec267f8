// The editor of the input: a code view that indents, and leaves Undo to the document.
#pragma once

#include "views/common/CodeView.h"

namespace lanescope::views {

class SourceView : public CodeView {
public:
  using CodeView::CodeView;

  /// Puts the caret where the new text first differs, as Undo does in any editor.
  void follow(const QString& now, trace::Language language);

protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool canInsertFromMimeData(const QMimeData* data) const override;

private:
  /// A tab, or the spaces of the text's first indented line.
  QString indentation() const;
  void indent(bool deeper);
};

} // namespace lanescope::views
