#include "tests/window/WindowFixture.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDialog>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeWidget>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;

class Checks : public Window {
protected:
  std::string detail() const {
    return widget<QTextEdit>("Check detail").toPlainText().toStdString();
  }

  void clickTestLine(int line) const {
    auto& test = widget<CodeView>("Test text");
    const QTextCursor at(test.document()->findBlockByNumber(line - 1));
    test.verticalScrollBar()->setValue(line - 1);
    QTest::mouseClick(test.viewport(), Qt::LeftButton, {}, test.cursorRect(at).center());
  }
};

TEST_F(Checks, AFailingTestSaysWhyAndEachCheckWhatItMatched) {
  open(inputFile("drift.ll"));
  EXPECT_EQ(label("Test verdict text"), "The test fails: first gains cold");
  press("Test verdict");
  const auto& pane = static_cast<ChecksPane&>(widget<Pane>("Checks"));
  EXPECT_THAT((QStringList{pane.statusAt(9), pane.statusAt(11), pane.statusAt(13),
                           pane.statusAt(19), pane.statusAt(20)}),
              ElementsAre("matched", "inactive", "", "failed", "not-reached"));
  EXPECT_THAT(detail(), AllOf(HasSubstr("#0 {\ngot"), HasSubstr("#1 {"),
                              HasSubstr("#[[ATTR0]] = { nounwind")));
  clickTestLine(8);
  EXPECT_THAT(detail(), AllOf(StartsWith("Matched line"), HasSubstr("X = %x")));
  EXPECT_EQ(widget<CodeView>("Test output").extraSelections().last().cursor.selectedText(),
            "i32 %x) #0 {");
}

TEST_F(Checks, AGpuTestIsSimulatedOnlyAtAClick) {
  open(inputFile("run/sum.mlir"));
  auto& pane = widget<Pane>("Checks");
  EXPECT_EQ(pane.windowTitle(), "Checks: UNSUPPORTED");
  shortcut("Ctrl+0");
  press("Simulate");
  settle();
  EXPECT_EQ(pane.windowTitle(), "Checks: PASS, simulated");
  EXPECT_EQ(static_cast<ChecksPane&>(pane).statusAt(6), "matched");
}

TEST_F(Checks, TheTextStaysReadableWhenTheThemeChanges) {
  open(inputFile("run/sum.mlir"));
  shortcut("Ctrl+0");
  for (const bool dark : {true, false}) {
    widget<QAction>(dark ? "Dark" : "Light").trigger();
    settle();
    const QTextBlock line = widget<CodeView>("Test text").document()->find("%one").block();
    const auto formats = line.layout()->formats();
    ASSERT_FALSE(formats.empty());
    EXPECT_EQ(formats.front().format.foreground().color().lightness() > 128, dark);
  }
}

TEST_F(Checks, ADirectiveAboveTheRunLineCounts) {
  open(scratch_.write("a.test", "CHECK: never said\nRUN: echo said | FileCheck %s\nCHECK: said\n"));
  EXPECT_THAT(label("Test verdict text").toStdString(), StartsWith("The test fails"));
  press("Test verdict");
  EXPECT_EQ(static_cast<ChecksPane&>(widget<Pane>("Checks")).statusAt(1), "failed");
}

TEST_F(Checks, ARowOfDriftLeadsToWhyAndACostCheckToItsInstruction) {
  open(inputFile("drift.ll"));
  press("Test verdict");
  auto& failures = widget<QTreeWidget>("Failure list");
  clickRow(failures, failures.model()->index(0, 0));
  settle();
  EXPECT_THAT(widget<QTextBrowser>("Explanation").toPlainText().toStdString(),
              AllOf(HasSubstr("first has cold"), HasSubstr("forceattrs")));
  clickRow(failures, failures.model()->index(failures.topLevelItemCount() - 1, 0));
  press("Next failure");
  press("Go to step");
  settle();
  EXPECT_EQ(label("Function name"), "second");
  EXPECT_EQ(listing().currentIndex().data().toString().trimmed(), "%y = sub i32 %x, 1");
}

TEST_F(Checks, AnUntrustedTestRunsAfterAConfirmationThatIsRemembered) {
  const QString file = scratch_.write("a.ll", "; RUN: touch %S/ran\n");
  open(file);
  shortcut("Ctrl+0");
  EXPECT_THAT(detail(), AllOf(StartsWith("UNTRUSTED"),
                              HasSubstr("touch " + scratch_.path("ran").toStdString())));
  EXPECT_FALSE(QFile::exists(scratch_.path("ran")));
  whenModal([](QWidget& dialog) {
    dialog.findChild<QCheckBox*>()->click();
    static_cast<QDialog&>(dialog).accept();
  });
  press("Trust…");
  settle();
  EXPECT_TRUE(QFile::remove(scratch_.path("ran")));
  restart();
  open(file);
  EXPECT_TRUE(QFile::exists(scratch_.path("ran")));
}

TEST_F(Checks, AFolderIsRunFilteredAndOpened) {
  scratch_.write("drift.ll", contentsOf(inputFile("drift.ll")));
  scratch_.write("good.ll", "; RUN: opt -passes=sroa %s\n");
  window_->files().open(scratch_.path());
  waitUntil([this] { return !widget<TestsPane>("Tests").running(); });
  EXPECT_THAT(rows("Test list", {0, 1, 2}),
              ElementsAre("FAIL|drift.ll|first gains cold", "PASS|good.ll|"));
  auto& list = widget<QTreeWidget>("Test list");
  type("Name or pass", "forceattrs");
  EXPECT_TRUE(list.topLevelItem(1)->isHidden());
  clickRow(list, list.model()->index(0, 1));
  settle();
  EXPECT_THAT(detail(), StartsWith("Failed"));

  shortcut("Ctrl+6");
  scratch_.write("drift.ll", "; RUN: opt -passes=forceattrs %s\n");
  waitUntil([this] { return rows("Test list", {0}).first() == "PASS"; });
  settle();
  EXPECT_EQ(label("Test counts"), "2 PASS");
  EXPECT_TRUE(widget<QPlainTextEdit>("Source text").isVisible());
}

TEST_F(Checks, ALongLineThatFileCheckDoesNotGuessIsFound) {
  const auto attributes = [](const QByteArray& name) {
    QByteArray all;
    for (char last = 'a'; last < 'm'; ++last)
      all += " \"" + name + last + '"';
    return all;
  };
  open(scratch_.write(
      "a.ll", "; RUN: opt -S %s | FileCheck %s\n; CHECK: ret void\n; CHECK: attributes #0 = {" +
                  attributes("longer-expected-") +
                  " }\ndefine void @f() #0 { ret void }\nattributes #0 = {" + attributes("x") +
                  " }\n"));
  shortcut("Ctrl+0");
  settle();
  EXPECT_THAT(detail(), AllOf(HasSubstr("got"), HasSubstr("\"xa\"")));
}

TEST_F(Checks, PastedTextOpensAndIsNeverSavedOverItsSource) {
  const QByteArray page = "See:\n```\ndeclare void @f()\n```\n";
  QGuiApplication::clipboard()->setText(page);
  shortcut("Ctrl+Shift+V");
  settle();
  EXPECT_EQ(rows("Function table"), QStringList{"f"});
  EXPECT_THAT(label("Reading text").toStdString(), HasSubstr("Markdown fence"));
  const QString file = scratch_.write("page.md", page);
  open(file);
  EXPECT_THAT(window_->session().file().save(file).toStdString(), HasSubstr("another name"));
  EXPECT_EQ(contentsOf(file), page);
}

} // namespace
} // namespace lanescope::tests
