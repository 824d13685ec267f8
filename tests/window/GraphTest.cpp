#include "tests/window/WindowFixture.h"

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;
using Fate = NodeLook::Fate;
using Shape = NodeLook::Shape;

TEST_F(Window, TheGraphTellsEveryKindOfFunctionAndCallApart) {
  open(inputFile("graph-kinds.ll"));
  EXPECT_EQ(look("kernel").shape, Shape::Kernel);
  EXPECT_THAT(look("kernel").marks, ElementsAre(Mark::DivergentValues, Mark::DivergentBranches));
  EXPECT_EQ(look("some_lanes").shape, Shape::Declaration);
  EXPECT_THAT(look("some_lanes").marks, ElementsAre(Mark::Convergent));
  EXPECT_THAT(look("exported").marks, ElementsAre(Mark::External));
  EXPECT_THAT(look("pointed_at").marks, ElementsAre(Mark::AddressTaken));
  EXPECT_THAT(look("pong").marks, ElementsAre(Mark::Recursive, Mark::DivergentValues));
  EXPECT_EQ(look("indirect call").shape, Shape::Indirect);

  QStringList divergentCalls;
  for (const EdgeItem* edge : scene().edges())
    if (edge->isVisible() && edge->look().underDivergentControl)
      divergentCalls << scene().nodeOf(edge->ends().second)->look().name;
  EXPECT_THAT(divergentCalls, UnorderedElementsAre("some_lanes", "nested"));
}

TEST_F(Window, SteppingMovesNoNodeAndMarksWhatChanged) {
  open(inputFile("function-lives.ll"),
       {.overrides = {.passes = "cgscc(inline),function(loop-simplify),loop-extract"}});
  const QPoint root = positionOf("root");
  EXPECT_FALSE(findNode("two_loops.idle"));
  std::set<std::pair<QString, Fate>> seen;
  while (widget<QAction>("Next change").isEnabled()) {
    press("Next change");
    EXPECT_EQ(positionOf("root"), root);
    for (const NodeItem* node : scene().nodes())
      seen.emplace(node->look().name, node->look().fate);
  }
  EXPECT_THAT(seen, IsSupersetOf({std::pair<QString, Fate>("root", Fate::Changed),
                                  {"tiny", Fate::Removed},
                                  {"two_loops.idle", Fate::Added}}));
  EXPECT_THAT(seen, Not(Contains(std::pair<QString, Fate>("by_pointer", Fate::Changed))));
  EXPECT_FALSE(findNode("tiny"));
}

TEST_F(Window, TheGraphIsSearchedFocusedAndThinned) {
  open(exampleFile("cluster-dims.ll"));
  press("Intrinsics");
  settle();
  EXPECT_FALSE(findNode("llvm.amdgcn.workitem.id.x"));

  type("Find function", "TILE");
  EXPECT_EQ(label("Function name"), "load_tile");
  EXPECT_LT(findNode("blur")->opacity(), findNode("load_tile")->opacity());
  press("Focus");
  settle();
  EXPECT_EQ(scene().nodes().size(), 4U);
  EXPECT_TRUE(findNode("sharpen") && findNode("wrap"));
  press("Focus");
  settle();
  EXPECT_TRUE(findNode("reduce"));
}

TEST_F(Window, TheGraphZoomsPansFitsAndTakesArrowKeys) {
  open(exampleFile("cluster-dims.ll"));
  const auto span = [this] { return (positionOf("wrap") - positionOf("fill")).manhattanLength(); };
  const int fitted = span();
  const QPoint home = positionOf("wrap");
  shortcut("+");
  EXPECT_GT(span(), fitted);
  press("Fit");
  EXPECT_EQ(positionOf("wrap"), home);

  QWidget* canvas = widget<GraphView>("Graph").viewport();
  QTest::mousePress(canvas, Qt::LeftButton, {}, {5, 5});
  QTest::mouseMove(canvas, {45, 35});
  QTest::mouseRelease(canvas, Qt::LeftButton, {}, {45, 35});
  EXPECT_EQ(positionOf("wrap"), home + QPoint(40, 30));

  clickNode("load_tile");
  const QPoint way = positionOf("wrap") - positionOf("load_tile");
  shortcut(way.x() > way.y() ? "Right" : "Down");
  EXPECT_EQ(label("Function name"), "wrap");
}

TEST_F(Window, ALargeGraphIsFoldedOpensOnAClickAndFollowsTheSelection) {
  QByteArray module;
  for (int i = 0; i < 350; ++i)
    module += QString("define void @f%1() { ret void }\n").arg(i).toUtf8();
  open(scratch_.write("many.ll", module));
  EXPECT_THAT(label("Graph status").toStdString(), HasSubstr("349 functions folded"));
  EXPECT_FALSE(findNode("f12"));
  const NodeItem& fold = *scene().folds().at(0).node;
  EXPECT_EQ(fold.look().name, "+ 349 other functions");
  auto& view = widget<GraphView>("Graph");
  QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.mapFromScene(fold.pos()));
  settle();
  EXPECT_TRUE(findNode("f12"));
  EXPECT_FALSE(findNode("f349"));
  type("Find function", "f349");
  settle();
  EXPECT_TRUE(findNode("f349"));
}

TEST_F(Window, ATargetWithNothingToColourIsExplainedAndAnotherOffered) {
  open(exampleFile("cluster-dims.ll"), {.runLine = 2});
  press("Next step");
  EXPECT_THAT(label("Advice text").toStdString(), HasSubstr("gfx942 has no work-group clusters"));
  EXPECT_EQ(look("wrap").value, "unknown");
  press("Advice");
  settle();
  EXPECT_EQ(look("wrap").value, "2,2,1");
  EXPECT_EQ(label("Advice text"), "");

  open(inputFile("function-lives.ll"));
  EXPECT_THAT(label("Advice text").toStdString(), HasSubstr("names no target"));
  EXPECT_THAT(irRow("shl").toStdString(), StartsWith("–|"));
  press("Advice");
  settle();
  EXPECT_THAT(irRow("shl").toStdString(), StartsWith("div|"));

  open(scratch_.write("own-cpu.ll", contentsOf(exampleFile("cluster-dims.ll"))
                                        .replace(") {\n", ") \"target-cpu\"=\"gfx942\" {\n")),
       {.runLine = 2});
  press("Next step");
  EXPECT_THAT(label("Advice text").toStdString(), HasSubstr("outrank -mcpu"));
  press("Advice");
  settle();
  EXPECT_EQ(look("wrap").value, "2,2,1");
}

} // namespace
} // namespace lanescope::tests
