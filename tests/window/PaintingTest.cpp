// Panes paint only what has changed, and by quicker ways than Qt's own. Neither may show.
#include "tests/window/WindowFixture.h"
#include "views/common/Lettering.h"

#include <QScreen>
#include <QScrollBar>
#include <random>

namespace lanescope::tests {
namespace {

using namespace trace;

class Painting : public Window {
protected:
  /// Takes steps and selects at random, and paints all again after each.
  void expectNothingStale() {
    QApplication::setCursorFlashTime(0);
    views::Cursor& cursor = window_->cursor();
    const auto screen = [this] {
      return window_->screen()->grabWindow(window_->winId()).toImage();
    };
    std::mt19937 random(5);
    const auto pick = [&](const auto& choices) { return choices[random() % std::size(choices)]; };
    for (int turn = 0; turn < 40; ++turn) {
      const Change* state = cursor.trace().stateAt(cursor.function(), cursor.step());
      const auto ids = state ? cursor.trace().identities(*state) : std::vector<InstructionId>();
      if (turn % 5 == 4 && !ids.empty())
        cursor.selectValue({pick(ids)});
      else if (turn % 5 == 3)
        cursor.select(pick(cursor.computed().graph().functions()).symbol);
      else if (turn % 5 == 2)
        cursor.moveTo(StepIndex(random() % cursor.trace().stepCount()));
      else
        shortcut(pick(std::array{"Alt+Down", "Alt+Up", "Alt+Right"}));
      if (turn == 20)
        cursor.setColouring({views::Colouring::Kind::Cost, {}});
      settle();
      const QImage shown = screen();
      ASSERT_EQ(shown.size(), window_->size());
      for (QWidget* each : window_->findChildren<QWidget*>())
        each->update();
      settle();
      ASSERT_TRUE(shown == screen()) << "turn " << turn;
    }
  }
};

TEST_F(Painting, NothingOfAModuleIsLeftFromAnEarlierStep) {
  open(exampleFile("cluster-dims.ll"), {.overrides = {.passes = "default<O3>"}});
  expectNothingStale();
}

TEST_F(Painting, NothingOfAKernelIsLeftFromAnEarlierStep) {
  hideVendorSdks();
  open(inputFile("missed.cu"), {.overrides = {.cpu = "sm_90"}, .lower = false});
  expectNothingStale();
}

TEST_F(Painting, LetteringLooksAsQtDrawsIt) {
  struct Sample : QWidget {
    void paintEvent(QPaintEvent*) override {
      QPainter painter(this);
      for (int row = 0; const QString text : {"%add = fadd", "−12 ● größe", "", "%add = fadd"}) {
        QFont font = this->font();
        font.setBold(++row > 3);
        painter.setFont(font);
        const QPointF at(5, 20 * row);
        isOurs ? views::letter(painter, at, text) : painter.drawText(at, text);
      }
    }
    bool isOurs = false;
  } sample;
  sample.resize(200, 100);
  const auto shown = [&] {
    sample.show();
    EXPECT_TRUE(QTest::qWaitForWindowExposed(&sample));
    sample.repaint();
    return sample.screen()->grabWindow(sample.winId()).toImage();
  };
  const QImage plain = shown();
  ASSERT_FALSE(plain.isNull());
  sample.isOurs = true;
  EXPECT_TRUE(shown() == plain);
  EXPECT_TRUE(shown() == plain);
}

TEST_F(Painting, AScrollBarPagesAndIsDraggedToItsEnd) {
  open(exampleFile("cluster-dims.ll"));
  QScrollBar& bar = *listing().verticalScrollBar();
  bar.setValue(0);
  ASSERT_GT(bar.maximum(), 0);
  const QPoint top(bar.width() / 2, 3);
  const QPoint bottom(top.x(), bar.height() - 2);
  QTest::mouseClick(&bar, Qt::LeftButton, {}, bottom);
  EXPECT_EQ(bar.value(), std::min(bar.pageStep(), bar.maximum()));
  bar.setValue(0);
  QTest::mousePress(&bar, Qt::LeftButton, {}, top);
  QTest::mouseMove(&bar, bottom);
  QTest::mouseRelease(&bar, Qt::LeftButton, {}, bottom);
  EXPECT_EQ(bar.value(), bar.maximum());
}

} // namespace
} // namespace lanescope::tests
