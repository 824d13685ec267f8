// Registers, spills and assembly in the window, and the ways between them and the source.
#include "core/explain/Usage.h"
#include "tests/window/WindowFixture.h"
#include "views/common/CodeView.h"
#include "views/functions/FunctionsModel.h"
#include "views/registers/PressureChart.h"
#include "views/steps/StepsModel.h"

#include <QComboBox>
#include <QTableView>
#include <QTextBrowser>
#include <QTreeView>

namespace lanescope::tests {
namespace {

using namespace testing;
using trace::Language;

class BackEndWindow : public Window {
protected:
  void openKernel(const char* name) {
    hideVendorSdks();
    open(inputFile(QString("backend/") + name), {.overrides = {.cpu = "gfx942"}});
  }

  void show(const char* keys) const {
    shortcut(keys);
    settle();
  }

  std::string why() const {
    settle();
    return widget<QTextBrowser>("Explanation").toPlainText().toStdString();
  }

  views::CodeView& source() const {
    return static_cast<views::CodeView&>(widget<QPlainTextEdit>("Kernel source text"));
  }

  void pickSourceLine(int line) const {
    source().setFocus();
    source().goToLine(line);
    QCoreApplication::processEvents();
    settle();
  }

  Language language() const {
    return window_->cursor().trace().step(window_->cursor().step()).language;
  }
};

TEST_F(BackEndWindow, OneClickOnANumberGivesItsCauseAndLine) {
  openKernel("memories.hip");
  auto& table = widget<QTableView>("Function table");
  const auto click = [&](const QString& function, int column) {
    const int row =
        static_cast<int>(rows("Function table").indexOf(QRegularExpression(function + ".*")));
    const QModelIndex cell =
        table.model()->index(row, views::FunctionsModel::FirstResource + column);
    table.scrollTo(cell);
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(cell).center());
    return cell.data().toString().toStdString();
  };
  EXPECT_EQ(click("mirror", 0), "1");
  EXPECT_THAT(why(), AllOf(HasSubstr("limited by its shared memory"),
                           HasSubstr("28,000 bytes: tile, on line 5")));
  showGraph();
  EXPECT_EQ(look("mirror(int*)").value, "occupancy 1");
  click("histogram", 4);
  EXPECT_THAT(why(), HasSubstr("1,200 bytes: bins, on line 13"));

  show("Ctrl+Shift+U");
  press("Resource vgprs");
  EXPECT_THAT(why(), HasSubstr("are live at the peak"));
}

TEST_F(BackEndWindow, ThePeakSaysWhatIsLiveThere) {
  openKernel("crowded.hip");
  show("Ctrl+Shift+U");
  press("Before allocation");
  settle();
  ASSERT_EQ(language(), Language::Mir);
  EXPECT_FALSE(widget<QTreeView>("Step list").isColumnHidden(views::StepsModel::Peak));

  const views::Cursor& cursor = window_->cursor();
  const trace::Body body =
      cursor.trace().body(*cursor.trace().versionAt(cursor.function(), cursor.step()));
  auto& chart = widget<views::PressureChart>("Pressure chart");
  QTest::mouseClick(&chart, Qt::LeftButton, {},
                    chart.pointOf(explain::peakIn(body, false), false).toPoint());
  EXPECT_THAT(why(), AllOf(HasSubstr("This is the peak of VGPRs"),
                           HasSubstr("registers: totals, on line")));
  EXPECT_EQ(source().currentLine(), 13);
  EXPECT_THAT(source().markOf(13).glyph.toStdString(), ContainsRegex(" 1[5-9][0-9]v +[0-9]+s"));
}

TEST_F(BackEndWindow, AssemblyAndSourceLeadToEachOther) {
  openKernel("crowded.hip");
  show("Ctrl+Shift+M");
  auto& table = widget<QTableView>("Assembly listing");
  const auto& model = static_cast<const views::IrModel&>(*table.model());
  const int row = model.findRow([](const diff::Line& line) {
    return line.spill == trace::Spill::Reload && line.loopDepth == 1;
  });
  ASSERT_GE(row, 0);
  clickRow(table, model.index(row, model.columnCount() - 1));
  QCoreApplication::processEvents();
  EXPECT_THAT(why(), AllOf(HasSubstr("It is a reload of totals"), HasSubstr("at loop depth 1"),
                           HasSubstr("(greedy) made of it")));
  EXPECT_EQ(language(), Language::Asm);
  EXPECT_THAT(label("Instruction help").toStdString(), HasSubstr("its own scratch memory"));

  pickSourceLine(18);
  EXPECT_TRUE(table.isVisible());
  EXPECT_THAT(label("Instruction help").toStdString(), Not(HasSubstr("scratch")));
  EXPECT_EQ(window_->cursor().computed().sourceMap().lineOf(window_->cursor().value().instruction),
            18);
}

TEST_F(BackEndWindow, ALineWithNoCodeLeadsToTheStepThatRemovedIt) {
  openKernel("memories.hip");
  press("Last step");
  settle();
  EXPECT_EQ(source().markOf(15).glyph, "∅");
  pickSourceLine(15);
  EXPECT_THAT(label("Source status").toStdString(), StartsWith("Line 15: removed by step"));
  const trace::StepIndex last = window_->cursor().step();
  press("Go to that step");
  settle();
  EXPECT_LT(window_->cursor().step(), last);
  EXPECT_THAT(why(), HasSubstr("deleted it"));
}

TEST_F(BackEndWindow, TwoFunctionsOfOneRunAreCompared) {
  openKernel("memories.hip");
  press("Last step");
  showGraph();
  clickNode("mirror(int*)");
  show("Ctrl+Shift+R");
  auto& other = widget<QComboBox>("Other function");
  QTest::keyClick(&other, Qt::Key_End);
  settle();
  EXPECT_THAT(label("Leading changes").toStdString(),
              AllOf(HasSubstr("Shared 0 → 28,128"), HasSubstr("Instructions: ")));
}

TEST_F(BackEndWindow, AnOptionalMachinePassCanBeSwitchedOff) {
  const QString file = inputFile("backend/choices.ll");
  open(file, {.overrides = {.cpu = "gfx942"}, .lower = true});
  const trace::StepIndex step =
      window_->cursor().trace().stepsOfPass("si-shrink-instructions").front();
  ASSERT_TRUE(window_->cursor().trace().step(step).changed);
  window_->cursor().moveTo(step);
  widget<QTreeView>("Step list").setFocus();
  QTest::keyClick(&widget<QTreeView>("Step list"), Qt::Key_Delete);
  waitUntil([&] {
    const trace::Trace& trace = window_->cursor().trace();
    return trace.outcome() == trace::Outcome::Finished && trace.step(step).skipped;
  });
  EXPECT_FALSE(window_->cursor().trace().step(step).changed);
}

} // namespace
} // namespace lanescope::tests
