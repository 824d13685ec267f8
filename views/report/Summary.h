// What the report says on its first page, as plain rows of text.
#pragma once

#include "views/common/Cursor.h"

namespace lanescope::views {

struct FunctionSummary {
  QString name;
  /// Its size at the start and at the end, its divergence and its resources.
  QStringList figures;
  /// The steps that mattered most to it.
  std::vector<std::pair<trace::StepIndex, QString>> keySteps;
};

struct Summary {
  /// Kernels first, and then the largest.
  std::vector<FunctionSummary> functions;
  std::size_t leftOut = 0;
};

/// Of the function that is picked, or else of as many as fit on a page.
Summary summarise(const Cursor& cursor);

} // namespace lanescope::views
