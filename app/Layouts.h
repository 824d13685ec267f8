// The arrangements that the window offers: one for each job, and those of lessons and presenting.
#pragma once

#include "app/Arrangement.h"
#include "app/Shares.h"

#include <span>

namespace lanescope::app {

enum class Layout : std::uint8_t { Attributes, Kernel, Lanes, BackEnd, Test };

struct LayoutName {
  Layout layout;
  const char* title;
  /// In the settings.
  const char* key;
};

/// In the order of the enumeration.
std::span<const LayoutName> layoutNames();

/// `digit` is the width of one.
Shares standardShares(Layout layout, bool hasGpuSource, int digit);
Arrangement arrangementOf(Layout layout, const Shares& shares);

/// The lesson, the first of the panes, and then the others above one another.
Arrangement besideLesson(const QStringList& panes, bool presenting);
/// Side by side.
Arrangement presented(const QStringList& panes);

/// The tables of functions and attributes.
QStringList tablePanes();
/// Those that share a cell with the call graph.
QStringList graphPanes();

} // namespace lanescope::app
