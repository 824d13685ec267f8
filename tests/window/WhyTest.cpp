#include "tests/window/WindowFixture.h"
#include "views/cfg/CfgScene.h"
#include "views/steps/StepsModel.h"

#include <QTextBlock>
#include <QTextBrowser>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;

class Why : public Window {
protected:
  std::string why() const {
    return widget<QTextBrowser>("Explanation").toPlainText().toStdString();
  }

  void clickLink(const QString& text) const {
    auto& browser = widget<QTextBrowser>("Explanation");
    QTextCursor at = browser.document()->find(text);
    at.setPosition(at.selectionStart() + 1);
    browser.setTextCursor(at);
    QTest::mouseClick(browser.viewport(), Qt::LeftButton, {}, browser.cursorRect(at).center());
    settle();
  }

  void clickLine(const QString& line, const QString& word) const {
    QTest::mouseClick(listing().viewport(), Qt::LeftButton, {}, irWord(line, word));
    settle();
  }

  QStringList edgesWhere(const std::function<QString(const EdgeLook&)>& tell) const {
    QStringList found;
    for (const EdgeItem* edge : scene().edges())
      if (const QString text = tell(edge->look());
          edge->isVisible() && !text.isEmpty() && edge->ends().second.valid())
        found << scene().nodeOf(edge->ends().first)->look().name + text +
                     scene().nodeOf(edge->ends().second)->look().name;
    return found;
  }
};

TEST_F(Why, AClickOnAFunctionExplainsItAndLightsUpThePaths) {
  open(exampleFile("cluster-dims.ll"));
  press("Next step");
  clickNode("wrap");
  EXPECT_THAT(why(), AllOf(HasSubstr("Its callers agree: blur and sharpen give 2,2,1"),
                           HasSubstr("our replay, and it agrees")));
  EXPECT_THAT(edgesWhere([](const EdgeLook& look) { return look.evidence ? ">" : ""; }),
              UnorderedElementsAre("blur>load_tile", "sharpen>load_tile", "load_tile>wrap"));
  press("States");
  EXPECT_THAT(why(), HasSubstr("AAAMDGPUClusterDims: 2,2,1"));
  press("States");
  clickLink("sharpen");
  EXPECT_EQ(label("Function name"), "sharpen");
}

TEST_F(Why, TheThreeUnknownHelpersGetThreeExplanations) {
  if (sharedPath("cases").isEmpty())
    GTEST_SKIP() << "there are no cases under LANESCOPE_SHARED_DIR";
  open(sharedPath("cases/propagate-amdgpu-cluster-dims.ll"));
  press("Next step");
  for (const auto& [name, words] :
       {std::pair("unknown_cluster_dims", "both inside a cluster and outside one"),
        {"unknown_cluster_use", "unknown_cluster_use_kernel is a kernel that does not declare"},
        {"unknown_call_site", "visible outside the module"}}) {
    clickNode(name);
    EXPECT_THAT(why(), HasSubstr(words));
  }
}

TEST_F(Why, TheReplayPlaysRoundByRound) {
  open(exampleFile("cluster-dims.ll"));
  press("Next step");
  press("Replay");
  press("Next round"); // Which also stops it from playing on by itself.
  while (widget<QWidget>("Previous round").isEnabled())
    press("Previous round");
  EXPECT_EQ(look("sync").value, "not reached");
  press("Next round");
  EXPECT_THAT(why(), HasSubstr("reduce to sync: 2,2,1 with 4,1,1 gives variable"));
  EXPECT_EQ(look("sync").value, "variable");
  EXPECT_EQ(look("wrap").value, "not reached");
  EXPECT_THAT(edgesWhere([](const EdgeLook& look) { return look.label; }),
              IsSupersetOf({"blur2,2,1sync", "fillnonepublish"}));
  press("Replay");
  EXPECT_EQ(look("wrap").value, "2,2,1");
}

TEST_F(Why, ColourByChoosesTheQuestion) {
  open(inputFile("blockers.ll"));
  EXPECT_THAT(edgesWhere([](const EdgeLook& look) { return look.indirect ? ">" : ""; }),
              UnorderedElementsAre("resolved>harmless", "resolved>reads_y"));
  press("Next step");
  auto& box = widget<QComboBox>("Colour by");
  QTest::keyClicks(&box, "amdgpu-no-workitem-id-y");
  EXPECT_EQ(look("harmless").value, "has it");
  EXPECT_EQ(look("middle").value, "absent");
  type("Find function", "reads_y");
  EXPECT_THAT(why(), HasSubstr("calls llvm.amdgcn.workitem.id.y"));
  EXPECT_GE(box.findText("sanitize_address"), 0);

  QTest::keyClick(&box, Qt::Key_Home);
  QTest::keyClick(&box, Qt::Key_Down);
  EXPECT_EQ(look("reads_y").value, "50% div");
  QTest::keyClick(&box, Qt::Key_Down);
  EXPECT_EQ(look("harmless").value, "thr 10");
}

TEST_F(Why, AnInstructionGetsItsChainAndItsHistory) {
  open(exampleFile("divergence.ll"));
  clickLine("%long = icmp", "icmp");
  EXPECT_THAT(why(), HasSubstr("%long uses %steps outside its loop"));
  EXPECT_EQ(static_cast<IrDelegate*>(listing().itemDelegate())->evidence.size(), 8U);
  clickLink("%down");
  EXPECT_THAT(listing().irModel().eitherLine(listing().currentIndex().row()).text,
              HasSubstr("%down = udiv"));
  EXPECT_THAT(why(), HasSubstr("step 1 (instcombine) replaced it with %down1 = lshr"));
  clickLink("step 1");
  EXPECT_THAT(label("Position").toStdString(), StartsWith("step 1 "));
  EXPECT_THAT(listing().irModel().eitherLine(listing().currentIndex().row()).text,
              HasSubstr("%down1 = lshr"));
}

TEST_F(Why, WhatIsOnlyLlvmsCautionIsMarkedAndPutsNoBarrierAtRisk) {
  open(inputFile("caution.ll"));
  clickNode("halves");
  EXPECT_THAT(irRow("%half = ").toStdString(), StartsWith("div*|"));
  EXPECT_THAT(irRow("%differs.works = ").toStdString(), StartsWith("div|"));
  clickLine("barrier.cta.sync", "void");
  EXPECT_THAT(why(),
              AllOf(HasSubstr("reach this call together"), Not(HasSubstr("may not take part"))));
  clickLine("bar.warp.sync", "void");
  EXPECT_THAT(why(), HasSubstr("under the divergent branch in %loop, so"));

  shortcut("Ctrl+4");
  settle();
  const auto& cfg = static_cast<const CfgScene&>(*widget<QGraphicsView>("Control flow").scene());
  EXPECT_THAT(cfg.blocks().at(2).remarks, ElementsAre("convergent call under divergent control"));
  EXPECT_THAT(cfg.blocks().at(3).remarks,
              ElementsAre("all lanes go one way, though LLVM cannot tell"));
}

TEST_F(Why, AnOlderLlvmsOwnRuleIsNotReplayed) {
  const std::string older = "/usr/lib/llvm-19/bin";
  if (!std::filesystem::exists(older))
    GTEST_SKIP() << "LLVM 19 is not installed";
  open(scratch_.write("a.ll",
                      "; RUN: opt -mtriple=amdgcn -mcpu=gfx90a -passes=amdgpu-attributor -S %s\n"
                      "define internal void @helper() { ret void }\n"
                      "define amdgpu_kernel void @k() \"amdgpu-waves-per-eu\"=\"5,7\" {\n"
                      "  call void @helper()\n  ret void\n}\n"),
       {.toolchain = {older}});
  press("Next step");
  QTest::keyClicks(&widget<QComboBox>("Colour by"), "amdgpu-waves-per-eu");
  clickNode("helper");
  EXPECT_THAT(why(), AllOf(HasSubstr("LLVM 19 does not follow"), Not(HasSubstr("bug"))));
  EXPECT_FALSE(widget<QAbstractButton>("Replay").isEnabled());
}

TEST_F(Why, TheTimelineIsSearchedForText) {
  open(exampleFile("optimise.ll"));
  press("Search");
  type("Text that comes or goes", "alloca");
  EXPECT_THAT(rows("Step list", {0, views::StepsModel::Time}),
              ElementsAre("input|", "sroa|goes", "sroa|goes"));
  type("Text that comes or goes", "\"amdgpu-no-heap-ptr\"");
  EXPECT_THAT(rows("Step list", {0, views::StepsModel::Time}),
              ElementsAre("input|", "amdgpu-attributor|comes"));
}

TEST_F(Why, TheCfgShowsARegionAndHoldsTheSelectedBlockStill) {
  open(exampleFile("divergence.ll"), {.overrides = {.passes = "structurizecfg"}});
  shortcut("Ctrl+4");
  settle();
  auto& view = widget<QGraphicsView>("Control flow");
  const auto& cfg = static_cast<const CfgScene&>(*view.scene());
  const auto block = [&](const char* name) {
    return static_cast<std::size_t>(std::ranges::find(cfg.blocks(), name, &BlockLook::name) -
                                    cfg.blocks().begin());
  };
  const auto head = [&](const char* name) {
    return view.mapFromScene(cfg.boxOf(block(name)).center().x(), cfg.boxOf(block(name)).top() + 8);
  };
  EXPECT_THAT(
      cfg.blocks().at(block("%loop")).remarks,
      ElementsAre("heads a loop with a divergent exit", "divergent branch, reconverges at %latch"));

  QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, head("%loop"));
  EXPECT_TRUE(cfg.emphasisOf(block("%triple")).inRegion &&
              cfg.emphasisOf(block("%latch")).reconverges);
  EXPECT_FALSE(cfg.emphasisOf(block("%exit")).inRegion);

  clickLine("%tripled = mul", "mul");
  const QPoint before = head("%triple");
  const std::size_t count = cfg.blocks().size();
  press("Next step");
  settle();
  EXPECT_GT(cfg.blocks().size(), count);
  EXPECT_LE((head("%triple") - before).manhattanLength(), 2);
}

} // namespace
} // namespace lanescope::tests
