// What is too large to show whole, and runs that die.
#include "tests/benchmarks/Inputs.h"
#include "tests/window/WindowFixture.h"
#include "views/cfg/CfgScene.h"

#include <gmock/gmock.h>

#include <QLineEdit>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;
using Large = Window;

TEST_F(Large, ALongTimelineComesInPagesAndEveryPaneFollows) {
  open(scratch_.write("a.ll", callGraphOf(1000)),
       {.overrides = {.passes = "function(" + QString("dce,").repeated(24).toStdString() +
                                "instcombine),amdgpu-attributor"}});
  EXPECT_THAT(rows("Step list"), IsSupersetOf({"0–1999", "input", "24000–25001"}));
  press("Last step");
  type("Find function", "f999");
  settle();
  EXPECT_EQ(widget<QTreeView>("Step list").currentIndex().data(), "amdgpu-attributor");
  EXPECT_THAT(widget<QTextBrowser>("Explanation").toPlainText().toStdString(),
              StartsWith("f999 is " + look("f999").value.toStdString()));
  EXPECT_THAT(irRow("mul i32").toStdString(), HasSubstr("1001"));
  EXPECT_LT(scene().nodes().size(), 20U);
}

TEST_F(Large, ALargeCfgIsFoldedAroundTheSelection) {
  open(scratch_.write("a.ll", functionOf(5400)));
  shortcut("Ctrl+4");
  settle();
  auto& view = widget<QGraphicsView>("Control flow");
  const auto& cfg = static_cast<CfgScene&>(*view.scene());
  const auto drawn = [&] {
    return std::ranges::count(cfg.blocks(), "%b5000", &BlockLook::name) > 0;
  };
  EXPECT_THAT(label("CFG status").toStdString(), HasSubstr("201 blocks, 100 divergent branches"));
  EXPECT_FALSE(drawn());
  for (int click = 0; click < 3 && cfg.blocks().back().folded > 0; ++click) {
    const QPointF group = cfg.boxOf(cfg.blocks().size() - 1).center();
    view.centerOn(group);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.mapFromScene(group));
    settle();
  }
  EXPECT_TRUE(drawn());
}

TEST_F(Window, ACrashOffersItsReproducer) {
  open(exampleFile("cluster-dims.ll"),
       {.overrides = {.passes = "amdgpu-attributor,function(trigger-crash-function)"}});
  EXPECT_THAT(label("Error text").toStdString(), HasSubstr("trigger-crash-function on blur"));
  whenModal([this](QWidget& dialog) {
    dialog.findChild<QLineEdit*>()->setText(scratch_.path("saved.ll"));
    QTest::keyClick(&dialog, Qt::Key_Return);
  });
  QTest::mouseClick(widget<QWidget>("Error").findChildren<QPushButton*>().last(), Qt::LeftButton);
  EXPECT_THAT(contentsOf(scratch_.path("saved.ll")).toStdString(),
              AllOf(HasSubstr("-passes=trigger-crash-function"), HasSubstr("1024,1024,1024")));
}

} // namespace
} // namespace lanescope::tests
