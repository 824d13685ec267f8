// The panes, and how they share the window.
#pragma once

#include "views/callgraph/CallGraphPane.h"
#include "views/cfg/CfgPane.h"
#include "views/checks/ChecksPane.h"
#include "views/checks/FailuresPane.h"
#include "views/checks/TestsPane.h"
#include "views/compare/ComparePane.h"
#include "views/ir/IrPane.h"
#include "views/launch/LaunchPane.h"
#include "views/lesson/LessonPane.h"
#include "views/messages/DiagnosticsPane.h"
#include "views/source/KernelPane.h"
#include "views/source/SourcePane.h"

#include <QApplication>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

namespace lanescope::app {

class Workspace : public QSplitter {
  Q_OBJECT
public:
  Workspace(views::Cursor& cursor, views::Document& document, views::Inspection& inspection);

  views::CallGraphPane& graph() const { return *graph_; }
  bool settled() const { return graph_->settled() && cfg_->settled(); }
  views::ComparePane& compare() const { return *compare_; }
  views::TestsPane& tests() const { return *tests_; }
  views::LessonPane& lesson() const { return *lesson_; }
  views::IrPane& ir() const { return *ir_; }
  /// Each pane, with the keys that go to it.
  const std::vector<std::pair<views::Pane*, QKeySequence>>& shortcuts() const { return shortcuts_; }
  /// Brings a pane to the front, and opens its splitter if it was closed.
  void reveal(views::Pane& pane);
  bool isEditing() const { return source().isAncestorOf(QApplication::focusWidget()); }
  void showFirstDiagnostic();
  void showChecks();

  void save(QSettings& settings) const;
  void restore(const QSettings& settings);
  void resetLayout();
  /// The graphs stand beside the IR, and not above it.
  bool isSideBySide() const { return centre_->orientation() == Qt::Horizontal; }
  void setSideBySide(bool beside);
  /// Shares out the room to suit the pane of that name.
  void favour(const QString& pane);
  /// Hides the panes' controls and the list of functions.
  void setPresenting(bool presenting);

private:
  views::SourcePane& source() const { return kernel_->applies() ? *kernel_ : *source_; }
  QTabWidget* makeTabs(std::initializer_list<views::Pane*> panes);
  /// Shows its op or its place in the source, or else the list of diagnostics.
  void showDiagnostic(const trace::Diagnostic& diagnostic);

  views::Cursor& cursor_;
  views::CallGraphPane* graph_;
  views::CfgPane* cfg_;
  views::LaunchPane* launch_;
  views::IrPane* ir_;
  views::SourcePane* source_;
  views::SourcePane* kernel_;
  views::LessonPane* lesson_;
  views::DiagnosticsPane* diagnostics_;
  views::TestsPane* tests_;
  /// A test was chosen from the list, and its verdict has not come yet.
  bool awaitsChecks_ = false;
  views::FailuresPane* failures_;
  views::ChecksPane* checks_;
  views::ComparePane* compare_;
  std::vector<std::pair<views::Pane*, QKeySequence>> shortcuts_;
  bool presenting_ = false;
  /// The user's own layout, of the centre and the top.
  std::pair<QByteArray, QByteArray> beforeLesson_;
  QSplitter* side_;
  QSplitter* centre_;
  QSplitter* top_ = new QSplitter;
};

} // namespace lanescope::app
