#include "tests/window/WindowFixture.h"

#include <QClipboard>
#include <QScrollBar>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;

QString currentLine(const IrView& view) {
  return QString::fromStdString(view.irModel().eitherLine(view.currentIndex().row()).text)
      .trimmed();
}

TEST_F(Window, ANameIsMarkedAndLeadsToItsDefinition) {
  open(exampleFile("cluster-dims.ll"));
  clickNode("blur");
  QTest::mouseClick(listing().viewport(), Qt::LeftButton, {}, irWord("fdiv", "%pixel"));
  EXPECT_EQ(static_cast<IrDelegate*>(listing().itemDelegate())->marked, "%pixel");
  shortcut("F12");
  EXPECT_THAT(currentLine(listing()).toStdString(), StartsWith("%pixel = call"));
  QTest::mouseDClick(listing().viewport(), Qt::LeftButton, {}, irWord("call float", "@load_tile"));
  EXPECT_EQ(label("Function name"), "load_tile");
}

TEST_F(Window, AGlobalLeadsToTheModulesGlobals) {
  open(inputFile("quiet-changes.ll"));
  clickNode("alignment");
  QTest::mouseDClick(listing().viewport(), Qt::LeftButton, {}, irWord("store", "@wide"));
  EXPECT_EQ(label("Function name"), "Globals");
  EXPECT_THAT(currentLine(listing()).toStdString(), StartsWith("@wide = global"));
}

TEST_F(Window, LinesAreFoundAndCopied) {
  open(exampleFile("divergence.ll"));
  type("Find in IR", "PHI", false);
  EXPECT_THAT(currentLine(listing()).toStdString(), StartsWith("%n = phi"));
  shortcut("F3");
  listing().setFocus();
  shortcut("Ctrl+C");
  EXPECT_EQ(QGuiApplication::clipboard()->text(),
            "  %steps = phi i32 [ 0, %entry ], [ %more, %latch ]\n");
}

TEST_F(Window, TheSelectedInstructionHoldsStillThroughAStep) {
  open(exampleFile("divergence.ll"), {.overrides = {.passes = "structurizecfg"}});
  type("Find in IR", "%more = add");
  const int row = listing().currentIndex().row();
  const int height = listing().visualRect(listing().currentIndex()).top();
  press("Next step");
  EXPECT_THAT(currentLine(listing()).toStdString(), StartsWith("%more = add"));
  EXPECT_NE(listing().currentIndex().row(), row);
  EXPECT_EQ(listing().visualRect(listing().currentIndex()).top(), height);
}

TEST_F(Window, BlocksShowTheirTotalsAndHowTheyChanged) {
  open(exampleFile("divergence.ll"), {.overrides = {.passes = "instcombine"}});
  press("Next step");
  const auto throughput = [this](const char* text, Side side) {
    return irRow(text, side).section('|', 1, 1).toInt();
  };
  const int before = throughput("udiv", Side::Before);
  const int after = throughput("lshr", Side::After);
  EXPECT_EQ(throughput("halve:", Side::After) - throughput("halve:", Side::Before), after - before);
  EXPECT_EQ(throughput("halve:", Side::After), after + throughput("br label %latch", Side::After));
}

TEST_F(Window, NamesAreDemangled) {
  open(exampleFile("optimise.ll"));
  clickNode("polynomial(float)");
  EXPECT_EQ(listing().irModel().remark(0, Side::After).trimmed(), "polynomial(float)");
  widget<QAction>("Demangle").trigger();
  settle();
  EXPECT_EQ(label("Function name"), "_Z10polynomialf");
  EXPECT_TRUE(findNode("_Z10polynomialf"));
}

} // namespace
} // namespace lanescope::tests
