// The panes, and how they share the window.
#pragma once

#include "views/callgraph/CallGraphPane.h"
#include "views/cfg/CfgPane.h"
#include "views/ir/IrPane.h"
#include "views/launch/LaunchPane.h"
#include "views/messages/DiagnosticsPane.h"
#include "views/source/SourcePane.h"

#include "views/checks/ChecksPane.h"
#include "views/checks/FailuresPane.h"
#include "views/checks/TestsPane.h"
#include "views/compare/ComparePane.h"
#include <QApplication>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

namespace lanescope::app {

class Workspace : public QSplitter {
public:
  Workspace(views::Cursor& cursor, views::Document& document, views::Inspection& inspection);

  views::CallGraphPane& graph() const { return *graph_; }
  bool settled() const { return graph_->settled() && cfg_->settled(); }
  views::ComparePane& compare() const { return *compare_; }
  views::TestsPane& tests() const { return *tests_; }
  views::IrPane& ir() const { return *ir_; }
  /// Each pane, with the keys that go to it.
  const std::vector<std::pair<views::Pane*, QKeySequence>>& shortcuts() const { return shortcuts_; }
  /// Brings a pane to the front, and opens its splitter if it was closed.
  void reveal(views::Pane& pane);
  bool isEditing() const { return source_->isAncestorOf(QApplication::focusWidget()); }
  void showFirstDiagnostic();
  void showChecks();

  void save(QSettings& settings) const;
  void restore(const QSettings& settings);
  void resetLayout();

private:
  QTabWidget* makeTabs(std::initializer_list<views::Pane*> panes);
  /// Shows its op or its place in the source, or else the list of diagnostics.
  void showDiagnostic(const trace::Diagnostic& diagnostic);

  views::Cursor& cursor_;
  views::CallGraphPane* graph_;
  views::CfgPane* cfg_;
  views::LaunchPane* launch_;
  views::IrPane* ir_;
  views::SourcePane* source_;
  views::DiagnosticsPane* diagnostics_;
  views::TestsPane* tests_;
  views::FailuresPane* failures_;
  views::ChecksPane* checks_;
  views::ComparePane* compare_;
  std::vector<std::pair<views::Pane*, QKeySequence>> shortcuts_;
  QSplitter* side_;
  QSplitter* centre_;
};

} // namespace lanescope::app
