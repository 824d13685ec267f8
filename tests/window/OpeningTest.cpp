#include "tests/window/WindowFixture.h"

#include <QClipboard>

namespace lanescope::tests {
namespace {

using namespace testing;

TEST_F(Window, APastedReportRunsItsCommandAndSaysWhatWasInferred) {
  QGuiApplication::clipboard()->setText(contentsOf(inputFile("pastes/terminal-session.txt")));
  shortcut("Ctrl+Shift+V");
  settle();
  EXPECT_THAT(rows("Step list"), Contains("instcombine"));
  EXPECT_TRUE(widget<QComboBox>("RUN line").currentText().startsWith("Command 1"));
  EXPECT_EQ(widget<QComboBox>("Triple").currentText(), "amdgcn-amd-amdhsa");
  EXPECT_THAT(label("Reading text").toStdString(), HasSubstr("inferred from amdgpu_kernel"));
  for (const char* banner : {"Error", "Warning", "Test verdict"})
    EXPECT_FALSE(widget<QWidget>(banner).isVisible()) << banner;

  // No file holds the module, so the command does.
  press("Copy command");
  const std::string out = runProgram("sh", {"-c", QGuiApplication::clipboard()->text()}).out;
  EXPECT_THAT(out, AllOf(HasSubstr("store i32 %lane"), HasSubstr("amdgcn-amd-amdhsa")));
}

TEST_F(Window, EachPasteOpensOnItsFunctions) {
  const QFileInfoList pastes = QDir(inputFile("pastes")).entryInfoList(QDir::Files);
  ASSERT_GE(pastes.size(), 10);
  for (const QFileInfo& paste : pastes) {
    SCOPED_TRACE(paste.fileName().toStdString());
    open(paste.filePath());
    EXPECT_GT(listing().irModel().rowCount(), 2);
    EXPECT_EQ(widget<QWidget>("Error").isVisible(),
              lanescope({"steps", paste.filePath()}).status != 0);
  }
}

TEST_F(Window, TheSharedFaultsOfIrOpenWithTheirAnswers) {
  if (sharedPath("faults").isEmpty())
    GTEST_SKIP() << "there are no faults under LANESCOPE_SHARED_DIR";
  struct Row {
    const char* file;
    const char* function;
    const char* note;
    const char* step;
  };
  for (const auto& [file, function, note, step] :
       {Row{"no-triple.llir", "fill", "nvptx64", "input"},
        {"new-triple.ll", "helper", "gfx1250", "amdgpu-attributor"},
        {"trimmed.ll", "copy", "amdgcn", "input"},
        {"demangled.ll", "square", "", "input"},
        {"issue-with-command.md", nullptr, "is the run", "amdgpu-attributor"},
        {"reproducer.mlir", nullptr, "", "canonicalize"},
        {"fill.amdgcn", "fill", "", "input"},
        {"fill.ptx", "fill", "", "input"}}) {
    SCOPED_TRACE(file);
    open(sharedPath(QString("faults/") + file));
    EXPECT_FALSE(widget<QWidget>("Error").isVisible());
    showGraph();
    EXPECT_TRUE(!function || findNode(function));
    EXPECT_THAT(label("Reading text").toStdString(), HasSubstr(note));
    EXPECT_FALSE(window_->cursor().trace().stepsOfPass(step).empty());
  }
}

TEST_F(Window, PipedCompilersAreOneTimelineOnWhichAStepCanBeSwitchedOff) {
  open(scratch_.write("a.ll", "; RUN: opt -passes=dce %s | opt -S -passes=instsimplify,dce\n"
                              "define i32 @f(i32 %x) {\n  %dead = mul i32 %x, 3\n"
                              "  %y = add i32 %x, 0\n  ret i32 %y\n}\n"));
  const auto changes = [&] {
    std::vector<unsigned> steps;
    for (const trace::StepIndex step : window_->cursor().trace().changedSteps())
      steps.push_back(step.value);
    return steps;
  };
  EXPECT_THAT(changes(), ElementsAre(1, 3));
  const trace::SymbolId function = window_->cursor().function();
  window_->cursor().moveTo(trace::StepIndex(3));
  EXPECT_EQ(window_->cursor().function(), function);
  EXPECT_FALSE(irRow("%y = add", views::Side::Before).isEmpty());

  // The second run of dce is the first that its own compiler makes.
  window_->session().document().toggleStep(window_->cursor().trace(), trace::StepIndex(4));
  settle();
  EXPECT_FALSE(window_->cursor().trace().step(trace::StepIndex(1)).skipped);
  EXPECT_TRUE(window_->cursor().trace().step(trace::StepIndex(4)).skipped);
  EXPECT_FALSE(widget<QWidget>("Warning").isVisible());

  QTest::keyClick(&widget<QComboBox>("RUN line"), Qt::Key_Down);
  settle();
  EXPECT_EQ(window_->cursor().trace().stepCount(), 2U);
}

TEST_F(Window, AssemblyAndSavedStagesAreShownAndNotRun) {
  open(inputFile("pastes/ptx-report.md"));
  EXPECT_NE(findNode("lane_of"), nullptr);
  EXPECT_FALSE(widget<QComboBox>("Pipeline").isEnabled());
  EXPECT_FALSE(widget<QWidget>("Offer").isVisible());

  const QString triton =
      scratch_.write("k.ttir", "module {\n  tt.func public @k() {\n    tt.return\n  }\n}\n");
  scratch_.write("k.llir", "define ptx_kernel void @k() {\n  ret void\n}\n");
  open(triton);
  EXPECT_THAT(label("Error text").toStdString(), HasSubstr("Triton IR"));
  EXPECT_NE(findNode("k"), nullptr);
  window_->files().open(scratch_.path());
  settle();
  EXPECT_THAT(rows("Step list"), ElementsAre("input", "llir"));
}

} // namespace
} // namespace lanescope::tests
