#pragma once

#include "views/common/CodeView.h"

namespace lanescope::views {

/// A unified diff, with what is added and removed in their colours.
class DiffView : public CodeView {
public:
  DiffView();
};

} // namespace lanescope::views
