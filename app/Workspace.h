// The panes, and how they share the window.
#pragma once

#include "app/DockArea.h"
#include "app/Layouts.h"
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
  /// The one that applies.
  views::SourcePane& source() const { return kernel_->applies() ? *kernel_ : *source_; }
  bool isEditing() const { return source().isAncestorOf(QApplication::focusWidget()); }
  /// So that the keys step, and do not type.
  void focusOnResults();
  void showFirstDiagnostic();
  void showChecks();

  void save(QSettings& settings);
  void restore(const QSettings& settings);
  Layout layoutInUse() const { return layout_; }
  /// As the user last had it. During a lesson or a presentation, it waits for the end.
  void useLayout(Layout layout);
  /// Brings to the front the panes that the layout is about.
  void revealFronts();
  void resetLayout();
  /// The graphs stand beside the IR, and not above it.
  bool isSideBySide() const { return shares_.beside; }
  void setSideBySide(bool beside);

  /// Shows the panes that the lesson's page asks for.
  void followLesson();
  /// To be called before text changes its size for presenting, which moves the panes.
  void beginRescaling() { keepLayout(); }
  /// Shows one or two panes, without their controls.
  void setPresenting(bool presenting);
  void setShowsControls(bool shows);
  /// Whether a lesson or a presentation says which panes there are.
  bool isStaged() const { return staged_.has_value(); }

protected:
  bool event(QEvent* event) override;

private:
  using Group = std::vector<views::Pane*>;

  /// A layout as the user has it.
  struct Own {
    State state;
    bool beside = false;
  };

  /// The start of a layout's keys in the settings. Each has two forms, with GPU source and without.
  static QString keyOf(Layout layout, bool hasGpuSource);
  Shares standardShares() const;
  void keepLayout();
  void placeLayout();
  void put(const Arrangement& arrangement);
  void stage(const Arrangement& arrangement, QStringList panes, bool locked = false);
  void followStage();
  void stageLesson(const lesson::Page& page);
  QStringList panesToPresent() const;
  void followRuns();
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
  views::Pane* pair_;

  Layout layout_ = Layout::Attributes;
  /// The key of the layout in which the docks stand; empty while they stand otherwise.
  QString placed_;
  std::map<QString, Own> own_;
  Shares shares_;
  /// From the settings of release 0.1.0.
  std::optional<Shares> oldShares_;
  /// Its shares wait until the window has its size.
  std::optional<Arrangement> undivided_;
  std::optional<std::pair<Arrangement, QStringList>> staged_;
  /// Empty unless presenting.
  QStringList presented_;
  bool hasRun_ = false;
};

} // namespace lanescope::app
