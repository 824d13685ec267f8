// Going through lessons: their pages, questions and tasks.
#include "tests/window/WindowFixture.h"

#include <QTextBlock>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;

constexpr auto bankLesson = ":/lessons/1-first-course/5-shared-memory-and-banks.md";

class Course : public Window {
protected:
  void begin(const QString& file) {
    hideVendorSdks();
    window_->files().open(file);
    settle();
  }

  void key(const char* keys) const {
    shortcut(keys);
    settle();
  }

  std::string page() const {
    return widget<QTextBrowser>("Lesson text").toPlainText().toStdString();
  }
  CodeView& source() const {
    return static_cast<CodeView&>(widget<QPlainTextEdit>("Kernel source text"));
  }
};

TEST_F(Course, EachPageOfTheSecondSeriesSetsTheStepTheSelectionAndThePanes) {
  const QStringList files = lesson::builtInSeries().at(1).files;
  ASSERT_EQ(files.size(), 7);
  begin(files.first());
  for (const QString& file : files) {
    const auto whole = std::get<lesson::Lesson>(lesson::read(file));
    for (const lesson::Page& each : whole.pages) {
      SCOPED_TRACE(file.toStdString() + ':' + std::to_string(each.line));
      if (each.prediction)
        key("A");
      const Cursor& cursor = window_->cursor();
      const QString pass =
          QString::fromStdString(cursor.trace().string(cursor.trace().step(cursor.step()).pass));
      EXPECT_EQ(pass, each.step == "0" ? "input" : each.step == "last" ? "codegen" : each.step);
      EXPECT_THAT(cursor.nameOf(cursor.function()).toStdString(),
                  StartsWith(each.function.toStdString()));
      EXPECT_EQ(cursor.value().valid(), !each.value.isEmpty() || each.sourceLine > 0);
      EXPECT_THAT(panesInSight(), UnorderedElementsAreArray(each.panes + QStringList{"Lesson"}));
      EXPECT_EQ(QString::fromStdString(cursor.trace().origin().inputText), each.input);
      EXPECT_EQ(label("Error text") + label("Warning text"), "");
      key("F8");
    }
  }
}

TEST_F(Course, AnAnswerIsHiddenEverywhereUntilTheReaderChooses) {
  begin(bankLesson);
  EXPECT_EQ(window_->cursor().runs().line(), 6);
  key("F8");
  key("Ctrl+Shift+Y");
  EXPECT_THAT(panesInSight(), UnorderedElementsAre("Lesson", "Source"));
  EXPECT_THAT(page(), Not(HasSubstr("992")));
  EXPECT_EQ(source().markOf(8).glyph + source().tipOf(8), "");
  key("B");
  EXPECT_THAT(page(), AllOf(HasSubstr("You chose “2”. Answer: 32"), HasSubstr("992")));
  EXPECT_EQ(source().markOf(8).glyph.trimmed(), "992");
  EXPECT_THAT(label("Access").toStdString(), HasSubstr("31 conflicts"));
}

TEST_F(Course, AQuestionOfIrMarksNoLineAndItsAnswerLeavesTheLessonInPlace) {
  begin(":/lessons/2-inside-the-compiler/2-uniform-and-divergent.md");
  const auto& text = widget<QPlainTextEdit>("Source text");
  ASSERT_EQ(text.extraSelections().size(), 1);
  EXPECT_THAT(text.extraSelections()[0].cursor.block().text().toStdString(), HasSubstr("%lane ="));
  key("F8");
  ASSERT_THAT(page(), HasSubstr("Which of %start and %index"));
  EXPECT_THAT(text.extraSelections(), SizeIs(0));
  const int width = window_->workspace().lesson().width();
  key("C");
  EXPECT_NEAR(window_->workspace().lesson().width(), width, 3);
}

TEST_F(Course, ATaskIsJudgedAsTheReaderTypes) {
  begin(bankLesson);
  window_->workspace().lesson().turnTo(3);
  settle();
  EXPECT_THAT(
      label("Goals").toStdString(),
      AllOf(HasSubstr("✗ No bank conflicts"), HasSubstr("992"), HasSubstr("✓ The same output")));
  for (const auto each : {Qt::Key_End, Qt::Key_Backspace, Qt::Key_Backspace, Qt::Key_Backspace})
    QTest::keyClick(window_->focusWidget(), each);
  settle();
  EXPECT_THAT(label("Goals").toStdString(), HasSubstr("does not compile"));
  QTest::keyClicks(window_->focusWidget(), "5];");
  settle();
  EXPECT_THAT(label("Goals").toStdString(), HasSubstr("Done."));
  key("F8");
  EXPECT_THAT(page(), HasSubstr("Next lesson: A race and its barrier"));
  key("F8");
  EXPECT_EQ(label("Lesson title"), "A race and its barrier");
}

TEST_F(Course, SomebodyElsesProgramWaitsForRun) {
  begin(scratch_.write("a.md",
                       "# Mine\n```cuda input=a.cu\n#include <stdio.h>\n__global__ void k() {}\n"
                       "int main() { puts(\"ran\"); k<<<2, 64>>>(); k<<<3, 64>>>(); }\n```\n"
                       "<!-- show step=last launch=2 wave=5 pane=Lanes -->\nLook.\n"));
  const runs::Executions& all = window_->cursor().runs()->executions;
  EXPECT_TRUE(all.empty());
  key("F5");
  ASSERT_EQ(all.size(), 1U);
  EXPECT_EQ(all[0]->output, "ran\n");
  EXPECT_EQ(label("Block name") + label("Wave name"), "Block 2Wave 1");
}

TEST_F(Course, AClickerGoesThroughAPresentedLesson) {
  begin(lesson::builtInSeries().at(1).files.at(1));
  key("F11");
  EXPECT_THAT(panesInSight(), UnorderedElementsAre("Lesson", "Source"));
  key("PgDown");
  EXPECT_THAT(panesInSight(), UnorderedElementsAre("Lesson", "Source"));
  key("PgDown");
  EXPECT_THAT(panesInSight(), UnorderedElementsAre("Lesson", "IR"));
  EXPECT_THAT(page(), HasSubstr("Answer: Only %index"));
  key("Esc");
  press("Leave");
  EXPECT_THAT(panesInSight(), IsSupersetOf({"Steps", "Why", "IR"}));
}

} // namespace
} // namespace lanescope::tests
