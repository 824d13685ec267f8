#include "app/Layouts.h"

#include <array>

namespace lanescope::app {
namespace {

constexpr auto gpuSourcePane = "Kernel source";

QStringList listingPanes() {
  return {"IR",      "Assembly", "Levels", "Source",     "Checks",
          "Compare", "Remarks",  "Output", "Diagnostics"};
}

QStringList detailPanes() {
  return {"Values", "Memory", "Two launches"};
}

Arrangement forLanes() {
  return {
      {{24, {{45, {"Lesson"}}, {30, QStringList{"Steps", "Why"} + tablePanes()}, {70, {"Run"}}}},
       {32, {{52, {gpuSourcePane}}, {48, listingPanes()}}},
       {44, {{63, graphPanes()}, {37, detailPanes()}}}},
      0,
      {"Steps", "IR", "Lanes", "Values"}};
}

} // namespace

std::span<const LayoutName> layoutNames() {
  static constexpr std::array all{LayoutName{Layout::Attributes, "&Attributes", "attributes"},
                                  LayoutName{Layout::Kernel, "&Kernel", "kernel"},
                                  LayoutName{Layout::Lanes, "&Lanes", "lanes"},
                                  LayoutName{Layout::BackEnd, "&Back End", "backEnd"},
                                  LayoutName{Layout::Test, "&Test", "test"}};
  return all;
}

QStringList tablePanes() {
  return {"Functions", "Attributes"};
}

QStringList graphPanes() {
  return {"Call graph", "CFG", "Registers", "Launch", "Dialects", "Failures", "Tests", "Lanes"};
}

Shares standardShares(Layout layout, bool hasGpuSource, int digit) {
  Shares shares{.side = digit * (hasGpuSource ? 38 : 46)};
  if (hasGpuSource)
    shares.top = {4300, 5700};
  if (layout != Layout::Attributes)
    shares.centre = layout == Layout::Test ? QList{2700, 7300} : QList{4000, 6000};
  if (layout == Layout::Kernel || layout == Layout::Test)
    shares.sideRows = {4500, 3700, 4500, 1800};
  return shares;
}

Arrangement arrangementOf(Layout layout, const Shares& shares) {
  if (layout == Layout::Lanes)
    return forLanes();
  const QList<int>& rows = shares.sideRows;
  Arrangement made{{{1,
                     {{rows[0], {"Lesson"}},
                      {rows[1], {"Steps"}},
                      {rows[2], {"Why", "Run"}},
                      {rows[3], tablePanes()}}}},
                   shares.side};
  const QStringList listings = listingPanes() + detailPanes();
  if (shares.beside) {
    made.columns.push_back(
        {shares.centre[0], {{shares.top[0], {gpuSourcePane}}, {shares.top[1], graphPanes()}}});
    made.columns.push_back({shares.centre[1], {{1, listings}}});
  } else {
    made.columns.push_back({shares.top[0], {{1, {gpuSourcePane}}}});
    made.columns.push_back(
        {shares.top[1], {{shares.centre[0], graphPanes()}, {shares.centre[1], listings}}});
  }
  made.fronts = {"Why", "Functions", "IR", layout == Layout::Attributes ? "Call graph" : "CFG"};
  if (layout == Layout::BackEnd)
    made.fronts << "Registers" << "Assembly";
  if (layout == Layout::Test)
    made.fronts << "Failures" << "Tests" << "Checks";
  return made;
}

Arrangement besideLesson(const QStringList& panes, bool presenting) {
  const Column lesson{presenting ? 36 : 26, {{1, {"Lesson"}}}};
  if (panes.size() == 1)
    return {{lesson, {100 - lesson.weight, {{1, panes}}}}};
  const bool startsNarrow = panes.first() == gpuSourcePane || panes.first() == "Source";
  Column rest{startsNarrow ? 42 : 28};
  for (const QString& pane : panes.mid(1))
    rest.cells.push_back({rest.cells.empty() ? 58 : 42, {pane}});
  return {{lesson, {startsNarrow ? 32 : 46, {{1, {panes.first()}}}}, rest}};
}

Arrangement presented(const QStringList& panes) {
  Arrangement made;
  for (const QString& pane : panes)
    made.columns.push_back(
        {pane == gpuSourcePane || pane == "Why" || pane == "Steps" ? 44 : 56, {{1, {pane}}}});
  return made;
}

} // namespace lanescope::app
