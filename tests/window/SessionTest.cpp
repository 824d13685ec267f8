#include "tests/window/WindowFixture.h"

#include <sys/stat.h>

#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <csignal>

namespace lanescope::tests {
namespace {

using namespace testing;

/// A run whose last pass waits for ever, on a profile that nobody writes.
plan::Request endless(const Scratch& scratch) {
  const std::string pipe = scratch.path("profile").toStdString();
  EXPECT_EQ(mkfifo(pipe.c_str(), S_IRUSR), 0);
  return {.overrides = {.passes = "function(sroa),pgo-instr-use",
                        .flags = {"-pgo-test-profile-file=" + pipe}}};
}

TEST_F(Window, ThePipelineBoxCompletesATargetsPassesAndRunsThem) {
  open(exampleFile("cluster-dims.ll"));
  auto& box = widget<QComboBox>("Pipeline");
  QAbstractItemView* popup = nullptr;
  waitUntil([&] { // The names come from another process.
    type("Pipeline", "function(dce,amdgpu-lower-kernel-arg", false);
    popup = qobject_cast<QAbstractItemView*>(QApplication::activePopupWidget());
    return popup != nullptr;
  });
  QTest::keyClick(popup, Qt::Key_Down);
  QTest::keyClick(popup, Qt::Key_Return);
  QTest::keyClicks(&box, ")");
  EXPECT_EQ(box.currentText(), "function(dce,amdgpu-lower-kernel-arguments)");
  QTest::keyClick(&box, Qt::Key_Return);
  settle();
  EXPECT_THAT(rows("Step list"), Contains("amdgpu-lower-kernel-arguments"));

  // The copied command is one that a shell runs, to the same module.
  press("Copy command");
  const QString command = QGuiApplication::clipboard()->text();
  EXPECT_EQ(runProgram("sh", {"-c", command}).out, window_->cursor().trace().result());
}

TEST_F(Window, AnotherRunLineCpuOrFlagIsOneChoiceAway) {
  open(exampleFile("cluster-dims.ll"));
  QTest::keyClick(&widget<QComboBox>("RUN line"), Qt::Key_Down);
  settle();
  EXPECT_EQ(widget<QComboBox>("CPU").currentText(), "gfx942");
  type("CPU", "gfx9999");
  settle();
  EXPECT_THAT(label("Warning text").toStdString(),
              HasSubstr("'gfx9999' is not a recognized processor"));
  type("Flags", "-mcpu gfx1250 -attributor-max-iterations 9");
  settle();
  EXPECT_THAT(label("Command").toStdString(),
              AllOf(HasSubstr("-mcpu=gfx1250"), HasSubstr("-attributor-max-iterations=9")));
  EXPECT_EQ(label("Warning text"), "");
}

TEST_F(Window, AFileWithoutAPipelineIsOfferedOneForItsTarget) {
  open(scratch_.write(
      "a.ll",
      "; RUN: lli -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 < %s\ndefine void @f() { ret void }"));
  EXPECT_THAT(label("Offer text").toStdString(), HasSubstr("cannot be stepped"));
  press("Offer");
  settle();
  EXPECT_THAT(rows("Step list"), ElementsAre("input", "amdgpu-attributor"));
  EXPECT_EQ(widget<QComboBox>("CPU").currentText(), "gfx1250");
  EXPECT_GE(widget<QComboBox>("Pipeline").findText("amdgpu-promote-alloca"), 0);
}

TEST_F(Window, AParseErrorIsShownInPlaceAndMendingTheFileReloadsIt) {
  const QString file =
      scratch_.write("a.ll", "; RUN: opt -passes=dce %s\ndefine void @f() {\n  rett void\n}\n");
  open(file);
  EXPECT_EQ(label("Error text"), "a.ll:3:3: expected instruction opcode");
  shortcut("Ctrl+9");
  auto& list = widget<QTreeView>("Diagnostic list");
  clickRow(list, list.model()->index(0, 0));
  const auto& source = widget<QPlainTextEdit>("Source text");
  EXPECT_TRUE(source.isVisible());
  EXPECT_EQ(std::pair(source.textCursor().blockNumber(), source.textCursor().positionInBlock()),
            std::pair(2, 2));

  scratch_.write("a.ll", contentsOf(file).replace("rett", "ret"));
  waitUntil([this] { return label("Function name") == "f"; });
  EXPECT_EQ(label("Error text"), "");
  EXPECT_TRUE(listing().isVisible());
}

TEST_F(Window, AReloadKeepsTheStepAndTheSelection) {
  const QString file = scratch_.write("a.ll", contentsOf(exampleFile("cluster-dims.ll")));
  open(file);
  press("Next step");
  clickNode("sync");
  const QPoint position = positionOf("sync");
  const QByteArray sound = contentsOf(file);
  scratch_.write("a.ll", sound + "typo");
  waitUntil([this] { return !label("Error text").isEmpty(); });
  scratch_.write("a.ll", QByteArray(sound).replace("\"4,1,1\"", "\"2,2,1\""));
  waitUntil([this] { return findNode("sync") && look("sync").value == "2,2,1"; });
  EXPECT_EQ(label("Function name"), "sync");
  settle();
  EXPECT_LT((positionOf("sync") - position).manhattanLength(), 10); // The legend has another value.
  QFile::remove(file);
  waitUntil([this] { return label("Disk text").contains("gone"); });
}

TEST_F(Window, AnUnknownPassLeavesTheModuleOnShow) {
  open(exampleFile("cluster-dims.ll"));
  type("Pipeline", "<b>nonsense");
  settle();
  EXPECT_THAT(label("Error text").toStdString(), HasSubstr("'<b>nonsense'"));
  EXPECT_EQ(widget<QLabel>("Error text").textFormat(), Qt::PlainText);
  EXPECT_EQ(label("Run state"), "failed after 0 steps");
  EXPECT_TRUE(findNode("blur"));
}

TEST_F(Window, StepsArriveWhileTheRunGoesOnAndCancelKeepsThem) {
  window_->session().open(exampleFile("optimise.ll"), endless(scratch_));
  waitUntil([this] { return rows("Step list").contains("sroa"); });
  waitUntil([this] { return label("Run state") == "3 steps, running pgo-instr-use"; });
  press("Next change");
  press("Cancel");
  settle();
  EXPECT_THAT(label("Run state").toStdString(), StartsWith("cancelled"));
  EXPECT_NE(irRow("alloca", views::Side::Before), "");
}

TEST_F(Window, OutlivesItsEngine) {
  window_->session().open(exampleFile("optimise.ll"), endless(scratch_));
  waitUntil([this] { return rows("Step list").contains("sroa"); });
  kill(static_cast<pid_t>(window_->session().run()->processId()), SIGKILL);
  settle();
  EXPECT_THAT(label("Error text").toStdString(), HasSubstr("the compiler died"));
  press("Next change");
  EXPECT_NE(irRow("alloca", views::Side::Before), "");
}

TEST_F(Window, OpensByDropAndByDialog) {
  QMimeData dragged;
  dragged.setUrls({QUrl::fromLocalFile(inputFile("graph-kinds.ll"))});
  QDragEnterEvent enter({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
  QDropEvent drop({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window_.get(), &enter);
  QCoreApplication::sendEvent(window_.get(), &drop);
  settle();
  EXPECT_TRUE(findNode("pointed_at"));

  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  whenModal([](QWidget& dialog) {
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(exampleFile("divergence.ll"));
    QTest::keyClick(name, Qt::Key_Return);
  });
  shortcut("Ctrl+O");
  settle();
  EXPECT_TRUE(findNode("collatz"));

  window_->session().open(scratch_.path("missing.ll"));
  EXPECT_THAT(label("Error text").toStdString(), HasSubstr("cannot read"));
  EXPECT_TRUE(findNode("collatz"));
}

TEST_F(Window, RemembersRecentFilesTheLayoutAndTheTheme) {
  window_->resize(780, 700); // A restored window is made to fit the screen, which is small here.
  open(inputFile("graph-kinds.ll"));
  window_->workspace().resizeDocks(
      {&widget<QDockWidget>("Call graph dock"), &widget<QDockWidget>("IR dock")}, {200, 400},
      Qt::Vertical);
  settle();
  const int height = widget<QWidget>("Call graph").height();
  widget<QAction>("Dark").trigger();
  settle();
  EXPECT_LT(widget<views::GraphView>("Graph").grab().toImage().pixelColor(2, 2).lightness(), 60);

  restart();
  press("graph-kinds.ll");
  settle();
  EXPECT_TRUE(findNode("pointed_at"));
  EXPECT_NEAR(widget<QWidget>("Call graph").height(), height, 2);
  EXPECT_EQ(app::savedAppearance(), views::Appearance::Mode::Dark);
}

} // namespace
} // namespace lanescope::tests
