#include "tests/window/WindowFixture.h"
#include "views/steps/StepsModel.h"

namespace lanescope::tests {
namespace {

using namespace testing;

class WhatIf : public Window {
protected:
  void SetUp() override {
    Window::SetUp();
    file_ = scratch_.write("a.ll", original_);
    open(file_);
    press("Next step");
  }

  void chooseOnNode(const QString& node, int submenu, const QString& choice) const {
    QTimer::singleShot(0, [=] {
      auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
      for (QAction* action : menu->actions().at(submenu)->menu()->actions())
        if (action->text() == choice)
          action->trigger();
      menu->close();
    });
    QContextMenuEvent event(QContextMenuEvent::Mouse, positionOf(node), QPoint(100, 100));
    QCoreApplication::sendEvent(widget<QGraphicsView>("Graph").viewport(), &event);
    settle();
  }

  /// As Windows saves it, which Save must keep.
  QByteArray original_ =
      "\xEF\xBB\xBF" + contentsOf(exampleFile("cluster-dims.ll")).replace("\n", "\r\n");
  QString file_;
};

TEST_F(WhatIf, ANodeSetsDimsAndLinkageAndUndoTakesThemBack) {
  const QPoint place = positionOf("sync");
  chooseOnNode("reduce", 0, "2,2,1");
  EXPECT_EQ(look("sync").value, "2,2,1");
  chooseOnNode("sync", 1, "external");
  EXPECT_EQ(look("sync").value, "unknown");
  EXPECT_EQ(label("Position"), "step 1 of 1");
  EXPECT_EQ(positionOf("sync"), place);
  EXPECT_TRUE(window_->isWindowModified());

  shortcut("Ctrl+Z");
  shortcut("Ctrl+Z");
  settle();
  EXPECT_EQ(look("sync").value, "variable");
  EXPECT_FALSE(window_->isWindowModified());
  EXPECT_EQ(contentsOf(file_), original_);
}

TEST_F(WhatIf, TypingRunsAgainAndOnlySaveTouchesTheFile) {
  shortcut("Ctrl+6");
  auto& source = widget<QPlainTextEdit>("Source text");
  source.moveCursor(QTextCursor::Start);
  ASSERT_TRUE(source.find("\"4,1,1\""));
  QTest::keyClicks(&source, "\"8,1,1");
  settle();
  EXPECT_NE(label("Error text"), "");
  QTest::keyClicks(&source, "\"");
  settle();
  EXPECT_EQ(look("tree_sum").value, "8,1,1");
  EXPECT_TRUE(source.hasFocus());
  EXPECT_EQ(contentsOf(file_), original_);

  shortcut("Ctrl+S");
  EXPECT_EQ(contentsOf(file_), QByteArray(original_).replace("\"4,1,1\"", "\"8,1,1\""));
  EXPECT_FALSE(window_->isWindowModified());
  shortcut("Ctrl+Z");
  EXPECT_TRUE(window_->isWindowModified());
}

TEST_F(WhatIf, AZoomedGraphStaysPutThroughAnEditThatChangesItsLayout) {
  clickNode("sync");
  shortcut("+");
  const QPoint place = positionOf("sync");
  const QPoint other = positionOf("fill");
  scratch_.write("a.ll", QByteArray(original_).replace("@fill", "@fill_with_a_much_longer_name") +
                             "define void @extra() { ret void }");
  waitUntil([this] { return findNode("extra") != nullptr; });
  EXPECT_LE((positionOf("sync") - place).manhattanLength(), 2);
  EXPECT_NE(positionOf("fill_with_a_much_longer_name"), other);
}

TEST_F(WhatIf, AStepIsSwitchedOffAndOnAgain) {
  widget<QTreeView>("Step list").setFocus();
  shortcut("Del");
  settle();
  EXPECT_THAT(rows("Step list", {0, views::StepsModel::Time}),
              ElementsAre("input|", "amdgpu-attributor|off"));
  EXPECT_EQ(look("wrap").value, "unknown");
  shortcut("Ctrl+Z");
  settle();
  EXPECT_EQ(look("wrap").value, "2,2,1");

  open(exampleFile("divergence.ll"),
       {.overrides = {.passes = "function(instcombine,instcombine)"}});
  press("Next step");
  widget<QTreeView>("Step list").setFocus();
  shortcut("Del");
  settle();
  press("Next change"); // The second run does what the first would have done.
  EXPECT_EQ(label("Position"), "step 2 of 4");
}

TEST_F(WhatIf, ASavedTraceSaysWhyNoStepIsSwitchedOff) {
  open(inputFile("format-1.lanescope"));
  press("Next step");
  widget<QTreeView>("Step list").setFocus();
  shortcut("Del");
  settle();
  EXPECT_THAT(label("Error text").toStdString(), HasSubstr("open the run's input"));
}

TEST_F(WhatIf, UnsavedEditsOutliveAChangeOnDisk) {
  chooseOnNode("reduce", 0, "None");
  scratch_.write("a.ll", QByteArray(original_).replace("\"4,1,1\"", "\"8,1,1\""));
  waitUntil([this] { return !label("Disk text").isEmpty(); });
  EXPECT_EQ(look("tree_sum").value, "none");

  answerNextQuestion(QMessageBox::Cancel);
  shortcut("Ctrl+S");
  EXPECT_TRUE(contentsOf(file_).contains("8,1,1"));

  press("Disk");
  settle();
  EXPECT_EQ(look("tree_sum").value, "8,1,1");
  window_->session().document().undoStack().undo();
  settle();
  EXPECT_EQ(look("tree_sum").value, "none");
}

TEST_F(WhatIf, ClosingAsksAboutUnsavedEdits) {
  chooseOnNode("reduce", 0, "None");
  answerNextQuestion(QMessageBox::Cancel);
  EXPECT_FALSE(window_->close());
  answerNextQuestion(QMessageBox::Save);
  EXPECT_TRUE(window_->close());
  EXPECT_EQ(
      functionIn(lanescope({"show", file_, "--json"}).json(), "tree_sum")["clusterDims"]["kind"],
      "none");
}

} // namespace
} // namespace lanescope::tests
