#include "views/checks/DiffView.h"

#include "views/common/Theme.h"

#include <QTextBlock>

namespace lanescope::views {

DiffView::DiffView() : CodeView("Diff") {
  freeze();
  inkOf = [this](int line) {
    const Theme& theme = Theme::current();
    const QString text = document()->findBlockByNumber(line - 1).text();
    return text.startsWith('+')   ? theme.added
           : text.startsWith('-') ? theme.removed
           : text.startsWith('@') ? theme.accent
                                  : theme.dim;
  };
}

} // namespace lanescope::views
