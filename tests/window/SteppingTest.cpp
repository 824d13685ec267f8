#include "tests/support/Cases.h"
#include "tests/window/WindowFixture.h"
#include "views/steps/StepsModel.h"

#include <QClipboard>
#include <QHeaderView>

namespace lanescope::tests {
namespace {

using namespace testing;
using views::Side;

TEST_F(Window, FromAnExampleToAFunctionsCostsInThreeClicks) {
  press("Cluster dims");
  settle();
  EXPECT_EQ(label("Position"), "step 0 of 1");
  EXPECT_EQ(look("sync").value, "unknown");

  press("Next step");
  EXPECT_EQ(label("Position"), "step 1 of 1");
  EXPECT_EQ(look("sync").value, "variable");
  EXPECT_EQ(look("wrap").value, "2,2,1");
  EXPECT_EQ(look("wrap").hue, look("blur").hue);
  EXPECT_NE(look("wrap").hue, look("tree_sum").hue);

  clickNode("load_tile");
  EXPECT_EQ(label("Function name"), "load_tile");
  EXPECT_EQ(irRow("ret float"), "div|10|10|1|1| ret float %pixel");
  EXPECT_THAT(irRow("%pixel = load").toStdString(), StartsWith("div|"));
  EXPECT_EQ(irRow("cluster-dims"), R"(|||||"amdgpu-cluster-dims"="2,2,1")");
  EXPECT_EQ(irRow("cluster-dims", Side::Before), "");
  EXPECT_EQ(widget<QTableView>("Function table").currentIndex().data(), "load_tile");
  shortcut("Ctrl+Shift+A");
  EXPECT_EQ(rows("Attribute list", {0, 1}).value(0), "+|amdgpu-cluster-dims = 2,2,1");
  shortcut("Ctrl+5");
  shortcut("Ctrl+Shift+C");
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(), HasSubstr("amdgpu-cluster-dims"));
}

TEST_F(Window, TheListHidesUnchangedStepsButAlwaysShowsTheCurrentOne) {
  open(inputFile("quiet-changes.ll"),
       {.overrides = {.passes = "no-op-module,function(infer-alignment),no-op-module"}});
  EXPECT_THAT(rows("Step list"), ElementsAre("input", "infer-alignment"));
  shortcut("]");
  EXPECT_THAT(rows("Step list"), ElementsAre("input", "no-op-module", "infer-alignment"));
  shortcut("Alt+Down");
  EXPECT_EQ(label("Position"), "step 2 of 9");
  EXPECT_THAT(rows("Step list"), ElementsAre("input", "infer-alignment"));
  EXPECT_EQ(irRow("store", Side::Before).right(7), "align 4");
  EXPECT_EQ(irRow("store").right(8), "align 16");
  press("Unchanged");
  EXPECT_EQ(rows("Step list").size(), 10);
  press("Last step");
  EXPECT_EQ(label("Position"), "step 9 of 9");
  shortcut("Alt+Left");
  EXPECT_EQ(label("Position"), "step 8 of 9");
  press("First step");
  EXPECT_EQ(label("Position"), "step 0 of 9");
}

TEST_F(Window, StepsAreFilteredByPassAndFunctionAndShowTheirEffect) {
  open(exampleFile("optimise.ll"));
  type("Filter passes", "SROA");
  EXPECT_THAT(rows("Step list", {0, 1}), ElementsAre("input|39", "sroa|−4", "sroa|−7"));
  clickNode("polynomial(float)");
  press("Function");
  EXPECT_THAT(rows("Step list"), ElementsAre("input", "sroa"));

  auto& tree = widget<QTreeView>("Step list");
  clickRow(tree, tree.model()->index(1, 0));
  EXPECT_THAT(label("Totals").toStdString(), StartsWith("12 instructions (−7)"));
  EXPECT_EQ(irRow("alloca"), "");
  EXPECT_NE(irRow("alloca", Side::Before), "");
}

TEST_F(Window, WalkingEveryStepKeepsTheTreeInOrder) {
  open(exampleFile("optimise.ll"), {.overrides = {.passes = "default<O1>"}});
  const QStringList listed = rows("Step list");
  for (unsigned step = 1; step < window_->cursor().trace().stepCount(); ++step) {
    shortcut("]");
    ASSERT_EQ(widget<QTreeView>("Step list").currentIndex().data(views::StepsModel::StepRole),
              step);
  }
  press("First step");
  EXPECT_EQ(rows("Step list"), listed);
}

TEST_F(Window, PlayRunsThroughTheChangesAndStops) {
  open(exampleFile("divergence.ll"), {.overrides = {.passes = "instcombine,structurizecfg"}});
  press("Play");
  waitUntil([this] { return !widget<QAction>("Play").isChecked(); });
  EXPECT_FALSE(widget<QAction>("Next change").isEnabled());
  EXPECT_GT(window_->cursor().step().value, 1U);
}

TEST_F(Window, TheFunctionOnShowFollowsTheStepsUntilOneIsPicked) {
  open(exampleFile("optimise.ll"), {.overrides = {.passes = "sroa"}});
  press("Last step");
  EXPECT_EQ(label("Function name"), "polynomial(float)");
  clickNode("global_id()");
  shortcut("{");
  EXPECT_EQ(label("Function name"), "global_id()");
  press("Changed elsewhere");
  EXPECT_THAT(label("Function name").toStdString(), StartsWith("evaluate("));
}

TEST_F(Window, OutputBelongsToItsStepAndRemarksToTheRun) {
  open(inputFile("function-lives.ll"), {.overrides = {.passes = "print<inline-advisor>,inline"}});
  shortcut("]");
  shortcut("Ctrl+8");
  EXPECT_EQ(widget<QPlainTextEdit>("Pass output").toPlainText(), "No Inline Advisor\n");
  shortcut("Alt+Down");
  EXPECT_EQ(widget<QPlainTextEdit>("Pass output").toPlainText(), "");
  shortcut("Ctrl+7");
  EXPECT_THAT(rows("Remark list", {2, 3, 5}).join('\n').toStdString(),
              HasSubstr("passed|root|'tiny' inlined into 'root'"));
}

TEST_F(Window, TheFunctionTableSortsAndSelects) {
  open(exampleFile("cluster-dims.ll"));
  auto& table = widget<QTableView>("Function table");
  const QPoint instructions(table.horizontalHeader()->sectionViewportPosition(2) + 12, 8);
  QTest::mouseClick(table.horizontalHeader()->viewport(), Qt::LeftButton, {}, instructions);
  QTest::mouseClick(table.horizontalHeader()->viewport(), Qt::LeftButton, {}, instructions);
  EXPECT_THAT(rows("Function table", {0, 2}).mid(0, 2), ElementsAre("blur|9", "tree_sum|8"));
  clickRow(table, table.model()->index(1, 0));
  EXPECT_EQ(label("Function name"), "tree_sum");
}

TEST_F(Window, GivesTheKnownAnswersOfTheCases) {
  if (sharedPath("cases").isEmpty())
    GTEST_SKIP() << "there are no cases under LANESCOPE_SHARED_DIR";
  for (const auto& [file, answers] : latticeAnswers()) {
    open(sharedPath("cases/") + file);
    press("Next step");
    for (const auto& [name, value] : answers)
      EXPECT_EQ(look(name.c_str()).value.toStdString(), value) << name;
  }
  EXPECT_EQ(look("orphan").fate, views::NodeLook::Fate::Removed);

  open(sharedPath("cases/kernel-args.ll"));
  clickNode("test_amdgpu_ps");
  EXPECT_EQ(irRow("%arg1").left(3) + irRow("%arg3").left(3), "unidiv");
  clickNode("test_amdgpu_kernel");
  EXPECT_EQ(irRow("%arg3").left(3), "uni");

  open(sharedPath("cases/special-argument-intrinsics.ll"));
  EXPECT_EQ(widget<QComboBox>("RUN line").count(), 1 + 4);
  EXPECT_EQ(window_->cursor().nameOf(window_->cursor().function()), "workitem_id_x");
  shortcut("Ctrl+5");
  settle();
  EXPECT_THAT(irRow("call i32").toStdString(), StartsWith("div|0|0|0|0|"));
  EXPECT_THAT(irRow("ret i32").toStdString(), HasSubstr("|10|10|1|1|"));

  open(sharedPath("cases/silent-change.ll"));
  EXPECT_THAT(rows("Step list"), ElementsAre("input", "infer-alignment"));
}

TEST_F(Window, AStepBringsItsFirstDifferenceIntoSight) {
  QByteArray text = "; RUN: opt -passes=dce %s\ndefine void @f(ptr %p) {\n";
  text += QByteArray("  store volatile i32 0, ptr %p\n").repeated(200);
  open(scratch_.write("a.ll", text + "  %dead = add i32 1, 2\n  ret void\n}\n"));
  press("Next step");
  settle();
  EXPECT_GT(listing().rowAt(listing().viewport()->height() / 2), 150);
}

} // namespace
} // namespace lanescope::tests
