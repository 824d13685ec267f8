// GPU source, the glossary, presenting and sharing.
#include "tests/window/WindowFixture.h"
#include "views/common/Banner.h"
#include "views/common/CodeView.h"
#include "views/common/Glossary.h"

#include <gmock/gmock.h>

#include <QAccessible>
#include <QMenuBar>
#include <QToolTip>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;

class Teaching : public Window {
protected:
  CodeView& source() const {
    return static_cast<CodeView&>(widget<QPlainTextEdit>("Kernel source text"));
  }

  void clickLine(int line) const {
    const QTextCursor at(source().document()->findBlockByNumber(line - 1));
    source().verticalScrollBar()->setValue(line - 3);
    QTest::mouseClick(source().viewport(), Qt::LeftButton, {},
                      source().cursorRect(at).center() + QPoint(40, 0));
    settle();
  }

  static std::string tipAt(QWidget& widget, QPoint point) {
    QHelpEvent event(QEvent::ToolTip, point, widget.mapToGlobal(point));
    QCoreApplication::sendEvent(&widget, &event);
    return QToolTip::text().toStdString();
  }
};

TEST_F(Teaching, ALineLeadsToItsInstructionsAndBack) {
  open(exampleFile("reduce.hip"));
  press("Last step");
  settle();
  showGraph();
  EXPECT_EQ(look("scale(float, int)").value, "2,2,1");
  EXPECT_THAT(source().markOf(11).glyph.toStdString(), StartsWith("●"));
  EXPECT_THAT(source().markOf(12).glyph.toStdString(), StartsWith("○"));
  clickLine(5);
  EXPECT_EQ(label("Function name"), "scale(float, int)");
  EXPECT_THAT(listing().currentIndex().data().toString().toStdString(), HasSubstr("v_cvt_f32_i32"));
  clickNode("mean(float const*, float*, int)");
  settle();
  QTest::mouseClick(listing().viewport(), Qt::LeftButton, {}, irWord("v_add_f32", "v_add"));
  EXPECT_EQ(source().currentLine(), 17);
}

TEST_F(Teaching, IntrinsicsAreShownInIrAndOnRequestInSource) {
  open(exampleFile("reduce.hip"));
  showGraph();
  EXPECT_FALSE(findNode("llvm.amdgcn.workitem.id.x"));
  open(exampleFile("cluster-dims.ll"));
  EXPECT_TRUE(findNode("llvm.amdgcn.workitem.id.x"));
  open(exampleFile("reduce.hip"));
  showGraph();
  press("Intrinsics");
  settle();
  EXPECT_TRUE(findNode("llvm.amdgcn.workitem.id.x"));
}

TEST_F(Teaching, TypingRecompilesAndShowsClangsErrorInPlace) {
  widget<QAction>("kernel.hip").trigger();
  settle();
  clickLine(4);
  QTest::keyClick(&source(), Qt::Key_End);
  QTest::keyClicks(&source(), " y[0] = oops");
  settle();
  EXPECT_THAT(label("Error text").toStdString(), HasSubstr("kernel.hip:4:"));
  EXPECT_EQ(source().markOf(4).glyph, "✗");
  EXPECT_THAT(label("Function name").toStdString(), StartsWith("saxpy"));
  for (int i = 0; i < 4; ++i)
    QTest::keyClick(&source(), Qt::Key_Backspace);
  QTest::keyClicks(&source(), "1234;");
  settle();
  EXPECT_EQ(label("Error text"), "");
  EXPECT_NE(irRow("1.234000e+03"), "");
}

TEST_F(Teaching, EveryPassOfTheGpuPipelinesHasItsLine) {
  hideVendorSdks();
  std::set<std::string> passes;
  for (const QStringList& run : {QStringList{inputFile("wave.hip")},
                                 {inputFile("wave.hip"), "--mcpu", "sm_90"},
                                 {exampleFile("launch-clusters.mlir")},
                                 {exampleFile("two-targets.mlir")}}) {
    const Json listed = lanescope(QStringList{"steps", "--lower", "--json"} + run).json();
    for (const Json& step : listed["steps"])
      passes.insert(step["pass"].get<std::string>());
  }
  EXPECT_GT(passes.size(), 200U);
  std::erase_if(passes, [](const std::string& pass) {
    return pass == "input" || !explainPass(pass).isEmpty();
  });
  EXPECT_THAT(passes, IsEmpty());
}

TEST(Glossary, TellsApartWhatOnlyLooksAlike) {
  for (const char* goesOn :
       {"llvm.amdgcn.s.barrier.signal", "llvm.amdgcn.s.barrier.signal.isfirst",
        "llvm.amdgcn.s.barrier.join", "llvm.nvvm.barrier.cta.arrive.aligned.count",
        "llvm.nvvm.barrier.cluster.arrive.relaxed"})
    EXPECT_THAT(explainTerm(goesOn).toStdString(), ContainsRegex("(not|without) wait")) << goesOn;
  for (const char* waits :
       {"llvm.amdgcn.s.barrier", "llvm.amdgcn.s.barrier.wait", "llvm.nvvm.barrier0",
        "llvm.nvvm.barrier.cta.sync.aligned.all", "llvm.nvvm.bar.warp.sync", "gpu.barrier"})
    EXPECT_THAT(explainTerm(waits).toStdString(), StartsWith("Waits")) << waits;
  EXPECT_THAT(explainAddressSpace("nvptx64", "3").toStdString(), StartsWith("Shared"));
  EXPECT_THAT(explainAddressSpace("nvptx64", "5").toStdString(), StartsWith("Local"));
  EXPECT_THAT(explainAddressSpace("amdgcn", "5").toStdString(), StartsWith("Private"));
  EXPECT_THAT(explainPass("rpo-function-attrs").toStdString(),
              AllOf(HasSubstr("norecurse"), Not(HasSubstr("convergent"))));
}

TEST_F(Teaching, HoveringExplainsPassesIntrinsicsAndAddressSpaces) {
  open(exampleFile("cluster-dims.ll"));
  EXPECT_THAT(tipAt(*listing().viewport(), irWord("workitem.id.x", "workitem")),
              HasSubstr("may differ between lanes"));
  EXPECT_THAT(tipAt(*listing().viewport(), irWord("store float", "addrspace")),
              HasSubstr("Global memory"));
  auto& steps = widget<QTreeView>("Step list");
  EXPECT_THAT(tipAt(*steps.viewport(), steps.visualRect(steps.model()->index(1, 0)).center()),
              HasSubstr("which inputs each function needs"));
}

TEST_F(Teaching, PresentingEnlargesTheTextAndHidesTheChrome) {
  open(exampleFile("cluster-dims.ll"));
  const int height = listing().rowHeight(0);
  shortcut("F11");
  EXPECT_GT(listing().rowHeight(0), height * 5 / 4);
  EXPECT_FALSE(window_->menuBar()->isVisible() || widget<QWidget>("Pipeline").isVisible());
  shortcut("Alt+Right");
  EXPECT_EQ(window_->cursor().step().value, 1U);
  shortcut("Esc");
  EXPECT_EQ(listing().rowHeight(0), height);
  waitUntil([this] { return widget<QWidget>("Pipeline").isVisible(); });
}

TEST_F(Teaching, TheCopiedCommandReopensTheStepAndTheSelection) {
  open(scratch_.write("it's here.ll", contentsOf(exampleFile("cluster-dims.ll"))),
       {.overrides = {.passes = "function(dce),amdgpu-attributor"}});
  press("Last step");
  clickNode("wrap");
  QTest::mouseClick(listing().viewport(), Qt::LeftButton, {}, irWord("urem", "urem"));
  shortcut("Ctrl+Shift+K");
  const Result again = runProgram(
      "sh",
      {"-c", R"(lanescope() { "$0" why --json "$@"; }; )" + QGuiApplication::clipboard()->text(),
       lanescopePath()});
  EXPECT_EQ(again.json()["step"], window_->cursor().step().value);
  EXPECT_EQ(again.json()["function"], "wrap");
  EXPECT_EQ(again.json()["chain"][0]["value"], "%column");
}

TEST_F(Teaching, EachExportWritesItsFile) {
  open(exampleFile("cluster-dims.ll"));
  for (const auto& [action, file, start] : {std::tuple("report", "a.html", "<!DOCTYPE html>"),
                                            {"calls", "a.dot", "digraph"},
                                            {"cfg", "a.pdf", "%PDF"},
                                            {"ir", "a.svg", "<?xml"},
                                            {"costs", "a.csv", "function,"},
                                            {"pane", "b.svg", "<?xml"},
                                            {"window", "a.png", "\x89PNG"}}) {
    const QString path = scratch_.path(file);
    whenModal([&](QWidget& dialog) {
      dialog.findChild<QLineEdit*>()->setText(path);
      QTest::keyClick(&dialog, Qt::Key_Return);
    });
    widget<QAction>(QString("Export ") + action).trigger();
    settle();
    EXPECT_TRUE(contentsOf(path).startsWith(start)) << action;
  }
}

TEST_F(Teaching, AnExportAsksBeforeItsAddedSuffixReplacesAFile) {
  open(exampleFile("cluster-dims.ll"));
  const QString path = scratch_.write("costs.csv", "mine");
  for (const auto& [answer, start] :
       {std::pair(QMessageBox::No, "mine"), {QMessageBox::Yes, "function,"}}) {
    whenModal([&](QWidget& dialog) {
      dialog.findChild<QLineEdit*>()->setText(scratch_.path("costs"));
      QTest::keyClick(&dialog, Qt::Key_Return);
      answerNextQuestion(answer);
    });
    widget<QAction>("Export costs").trigger();
    settle();
    ASSERT_TRUE(contentsOf(path).startsWith(start)) << start;
  }
}

TEST_F(Teaching, ControlsHaveNamesAndTheSheetHasTheKeys) {
  open(exampleFile("launch-clusters.mlir"));
  for (QWidget* control : window_->findChildren<QWidget*>()) {
    const bool part = control->isHidden() ||
                      (qobject_cast<Banner*>(control->parentWidget()) && !control->isVisible()) ||
                      control->focusProxy() || qobject_cast<QComboBox*>(control->parentWidget()) ||
                      control->window() != window_.get() || control->objectName().startsWith("qt_");
    if (!part && (control->focusPolicy() & Qt::TabFocus) != 0)
      EXPECT_NE(QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name), "")
          << control->metaObject()->className() << ' ' << control->objectName().toStdString();
  }
  shortcut("F1");
  EXPECT_THAT(rows("Keys of Run", {0, 1}), Contains("Next step|Alt+Right  or  ]"));
}

} // namespace
} // namespace lanescope::tests
