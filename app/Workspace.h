// The panes, and how they share the window.
#pragma once

#include "app/DockArea.h"
#include "app/Shares.h"
#include "app/ShortcutSheet.h"
#include "views/callgraph/CallGraphPane.h"
#include "views/cfg/CfgPane.h"
#include "views/checks/ChecksPane.h"
#include "views/checks/FailuresPane.h"
#include "views/checks/TestsPane.h"
#include "views/compare/ComparePane.h"
#include "views/ir/IrPane.h"
#include "views/lanes/LanesPane.h"
#include "views/launch/LaunchPane.h"
#include "views/lesson/LessonPane.h"
#include "views/messages/DiagnosticsPane.h"
#include "views/run/RunPane.h"
#include "views/source/KernelPane.h"
#include "views/source/SourcePane.h"

#include <QApplication>
#include <QSettings>

namespace lanescope::app {

class Workspace : public DockArea {
  Q_OBJECT
public:
  Workspace(views::Cursor& cursor, views::Document& document, views::Inspection& inspection,
            views::Preferences& preferences);

  views::CallGraphPane& graph() const { return *graph_; }
  bool settled() const { return graph_->settled() && cfg_->settled(); }
  views::ComparePane& compare() const { return *compare_; }
  views::TestsPane& tests() const { return *tests_; }
  views::LessonPane& lesson() const { return *lesson_; }
  views::IrPane& ir() const { return *ir_; }
  views::RunPane& run() const { return *run_; }
  views::LanesPane& lanes() const { return *lanes_; }
  /// In GPU source.
  int caretLine() const { return kernel_->caretLine(); }
  /// Each pane, with the keys that go to it.
  const std::vector<std::pair<views::Pane*, QKeySequence>>& paneKeys() const { return paneKeys_; }

  ActionGroups paneActions() const;
  bool isEditing() const { return source().isAncestorOf(QApplication::focusWidget()); }
  void showFirstDiagnostic();
  void showChecks();

  void save(QSettings& settings) const;
  void restore(const QSettings& settings);
  void resetLayout();
  /// The graphs stand beside the IR, and not above it.
  bool isSideBySide() const { return shares_.beside; }
  void setSideBySide(bool beside);
  /// Shares out the room to suit that pane, if any.
  void favour(const views::Pane* pane);
  /// Hides the panes' controls and the list of functions.
  void setPresenting(bool presenting);

protected:
  bool event(QEvent* event) override;

private:
  using Group = std::vector<views::Pane*>;

  views::SourcePane& source() const { return kernel_->applies() ? *kernel_ : *source_; }
  Shares standardShares() const;
  /// Puts every pane in its standard place.
  void arrange(const Shares& shares);
  void divide();
  /// The layout for simulated runs, in which the source, the IR and the lanes are all in sight.
  void arrangeForLanes();
  void followRuns();
  void split(const views::Pane* first, const views::Pane* second, bool across);
  /// As tabs.
  void stack(const views::Pane* first, const Group& others);
  void share(const Group& panes, const QList<int>& weights, int room, bool across);
  void followLesson();
  /// Shows its op or its place in the source, or else the list of diagnostics.
  void showDiagnostic(const trace::Diagnostic& diagnostic);

  views::Cursor& cursor_;
  views::CallGraphPane* graph_;
  views::CfgPane* cfg_;
  views::LaunchPane* launch_;
  views::IrPane* ir_;
  views::SourcePane* source_;
  views::KernelPane* kernel_;
  views::LessonPane* lesson_;
  views::DiagnosticsPane* diagnostics_;
  views::TestsPane* tests_;
  /// A test was chosen from the list, and its verdict has not come yet.
  bool awaitsChecks_ = false;
  views::FailuresPane* failures_;
  views::ChecksPane* checks_;
  views::ComparePane* compare_;
  views::RunPane* run_;
  views::LanesPane* lanes_;
  std::vector<std::pair<views::Pane*, QKeySequence>> paneKeys_;
  views::Pane* steps_;
  views::Pane* why_;
  Group graphs_;
  Group listings_;
  Group tables_;
  /// What stands below the lanes.
  Group details_;
  Shares shares_;
  /// The shares wait until the window has its size.
  bool undivided_ = false;
  bool presenting_ = false;
  /// The user's own layout, and whether it was side by side.
  std::optional<std::pair<State, bool>> beforeLesson_;
  /// The layout of the files that are not run, while one is.
  std::optional<State> beforeLanes_;
};

} // namespace lanescope::app
