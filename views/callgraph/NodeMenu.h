// "What if" for one function: each choice is an edit of the input's text, which can be undone.
#pragma once

#include "views/common/Cursor.h"
#include "views/common/Document.h"

#include <QMenu>

namespace lanescope::views {

/// For the cursor's function.
void fillNodeMenu(QMenu& menu, const Cursor& cursor, Document& document);

} // namespace lanescope::views
