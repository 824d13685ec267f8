// What the window shows of a file, and the ways to get about in it.
#include "tests/window/WindowFixture.h"
#include "views/common/KeyStrip.h"
#include "views/common/Theme.h"

#include <QComboBox>
#include <QFileDialog>
#include <QScrollBar>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;

class Layouts : public Window {
protected:
  CodeView& source() const {
    return static_cast<CodeView&>(widget<QPlainTextEdit>("Kernel source text"));
  }

  void viaPalette(const QString& text) const {
    shortcut("Ctrl+Shift+P");
    type("Palette text", text);
    waitUntil([this] { return !window_->findChild<QWidget*>("Palette"); });
    settle();
  }
};

TEST_F(Layouts, EachFileOpensOnWhatItIsAbout) {
  const auto showsClusters = [this] {
    return !widget<QTableView>("Function table").isColumnHidden(1);
  };
  open(exampleFile("sums.cu"));
  EXPECT_THAT(panesInSight(), IsSupersetOf({"Source", "CFG", "IR"}));
  EXPECT_GT(source().height(), window_->height() * 2 / 3);
  EXPECT_FALSE(showsClusters());
  open(exampleFile("cluster-dims.ll"));
  EXPECT_THAT(panesInSight(), Contains("Call graph"));
  EXPECT_TRUE(showsClusters());
  open(inputFile("branch.ll"));
  EXPECT_THAT(panesInSight(), AllOf(Contains("CFG"), Not(Contains("Call graph"))));
  open(scratch_.write("two.ll", "target triple = \"amdgcn\"\ndefine void @f() { ret void }\ndefine "
                                "void @g() { ret void }\n"));
  EXPECT_EQ(label("Advice text"), "");
  EXPECT_FALSE(showsClusters());
  QTest::keyClick(&widget<QComboBox>("Colour by"), Qt::Key_Home);
  settle();
  EXPECT_THAT(label("Advice text").toStdString(), HasSubstr("no work-group clusters"));
  EXPECT_TRUE(showsClusters());
}

TEST_F(Layouts, EachJobHasItsOwnAndItIsKept) {
  open(exampleFile("reduce.hip"));
  shortcut("Alt+4");
  settle();
  EXPECT_THAT(panesInSight(), IsSupersetOf({"Registers", "Assembly"}));
  shortcut("Alt+3");
  settle();
  EXPECT_THAT(panesInSight(), IsSupersetOf({"Lanes", "Run"}));
  shortcut("Alt+2");
  shortcut("Ctrl+1");
  shortcut("Ctrl+W");
  restart();
  open(exampleFile("cluster-dims.ll"));
  EXPECT_THAT(panesInSight(), Contains("Steps"));
  open(exampleFile("reduce.hip"));
  EXPECT_THAT(panesInSight(), Not(Contains("Steps")));
}

TEST_F(Layouts, TheKeysStillStepAfterARunHidesTheFocusedPane) {
  open(exampleFile("sums.cu"));
  shortcut("Ctrl+4");
  shortcut("F5");
  settle();
  ASSERT_THAT(panesInSight(), Not(Contains("CFG")));
  const trace::StepIndex before = window_->cursor().step();
  QTest::keyClick(QApplication::focusWidget(), ']');
  EXPECT_EQ(window_->cursor().step().value, before.value + 1);
}

TEST_F(Layouts, FindingsThatDoNotFitOpenAtTheirStart) {
  open(exampleFile("cluster-dims.ll"));
  shortcut("F5");
  settle();
  const QScrollBar& bar = *widget<QAbstractScrollArea>("Findings").verticalScrollBar();
  ASSERT_GT(bar.maximum(), 0);
  EXPECT_EQ(bar.value(), 0);
}

TEST_F(Layouts, PresentingShowsTwoPanesAndAClickerSteps) {
  open(exampleFile("cluster-dims.ll"));
  const QStringList before = panesInSight();
  shortcut("F11");
  EXPECT_THAT(panesInSight(), UnorderedElementsAre("Call graph", "IR"));
  shortcut("PgDown");
  EXPECT_EQ(label("Position"), "step 1 of 1: amdgpu-attributor");
  shortcut("Ctrl+M");
  EXPECT_EQ(panesInSight().size(), 1);
  shortcut("Esc");
  settle();
  EXPECT_EQ(panesInSight(), before);
}

TEST_F(Layouts, TextZoomsAndNoLegendOrFigureIsLost) {
  open(exampleFile("cluster-dims.ll"));
  const int height = listing().rowHeight(0);
  for (int i = 0; i < 4; ++i)
    shortcut("Ctrl+=");
  shortcut("Ctrl+B");
  settle();
  EXPECT_GT(listing().rowHeight(0), height * 5 / 4);
  for (const char* name : {"Brief legend", "Totals"}) {
    const auto& whole = widget<QWidget>(name);
    EXPECT_TRUE(whole.isVisible()) << name;
    EXPECT_GE(whole.height(), whole.heightForWidth(whole.width())) << name;
  }
  for (int i = 0; i < 4; ++i)
    shortcut("Ctrl+-");
  EXPECT_EQ(listing().rowHeight(0), height);
}

TEST_F(Layouts, ThePanesEdgeCutsNoNumberOfAFunction) {
  open(exampleFile("cluster-dims.ll"));
  const auto& table = widget<QTableView>("Function table");
  for (const int width : {330, 347, 400}) {
    window_->workspace().resizeDocks({&widget<QDockWidget>("Functions dock")}, {width},
                                     Qt::Horizontal);
    settle();
    const int edge = table.viewport()->width();
    const int last = table.columnAt(edge - 1);
    EXPECT_GT(last, 1);
    EXPECT_EQ(table.columnViewportPosition(last) + table.columnWidth(last), edge);
  }
}

TEST_F(Layouts, ThePaletteReachesActionsFunctionsAndSteps) {
  open(exampleFile("sums.cu"));
  viaPalette("theme dark");
  EXPECT_TRUE(Theme::current().dark);
  viaPalette("PACKED");
  EXPECT_THAT(label("Function name").toStdString(), StartsWith("packed"));
  EXPECT_THAT(source().currentLine(), AllOf(Ge(19), Le(21)));
  viaPalette("sroa every");
  const Cursor& cursor = window_->cursor();
  EXPECT_EQ(cursor.trace().string(cursor.trace().step(cursor.step()).pass), "sroa");
  viaPalette("7");
  EXPECT_EQ(cursor.step().value, 7U);
}

TEST_F(Layouts, TheSourceFindsGoesToALineAndIndents) {
  open(exampleFile("sums.cu"));
  EXPECT_EQ(source().markOf(17).glyph, "");
  shortcut("Ctrl+6");
  shortcut("Ctrl+F");
  type("Kernel source text search", "ATOMICadd");
  EXPECT_EQ(label("Kernel source text matches"), "2 of 2");
  EXPECT_EQ(source().currentLine(), 30);
  shortcut("Ctrl+G");
  type("Kernel source text search", "8");
  const QString line = source().textCursor().block().text();
  EXPECT_THAT(line.toStdString(), HasSubstr("threadIdx.x"));
  QTest::keyClick(window_->focusWidget(), Qt::Key_Tab);
  EXPECT_EQ(source().textCursor().block().text(), "  " + line);
  for (int i = 0; i < 2; ++i)
    QTest::keyClick(window_->focusWidget(), Qt::Key_Backtab, Qt::ShiftModifier);
  EXPECT_EQ(source().textCursor().block().text(), line.trimmed());
  source().setFocus();
  window_->session().document().undoStack().setIndex(0);
}

TEST_F(Layouts, TheTextOfIrFollowsTheSelection) {
  open(exampleFile("cluster-dims.ll"));
  clickNode("wrap");
  QTest::mouseClick(listing().viewport(), Qt::LeftButton, {}, irWord("urem", "urem"));
  shortcut("Ctrl+6");
  EXPECT_THAT(widget<QPlainTextEdit>("Source text").textCursor().block().text().toStdString(),
              HasSubstr("%column = urem"));
}

TEST_F(Layouts, TheTimelinesSearchIgnoresCase) {
  open(exampleFile("cluster-dims.ll"));
  press("Search");
  type("Text that comes or goes", "AMDGPU-No-Queue-Ptr");
  EXPECT_THAT(rows("Step list"), Contains("amdgpu-attributor"));
}

TEST_F(Layouts, OpenStartsBesideTheLastFileOnDisk) {
  open(scratch_.write("a.ll", "declare void @f()\n"));
  window_->files().open(":/examples/divergence.ll");
  settle();
  QString folder;
  whenModal([&](QWidget& dialog) {
    folder = static_cast<QFileDialog&>(dialog).directory().path();
    dialog.close();
  });
  shortcut("Ctrl+O");
  EXPECT_EQ(QDir(folder), QDir(scratch_.path()));
}

} // namespace
} // namespace lanescope::tests
