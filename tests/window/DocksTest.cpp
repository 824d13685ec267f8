#include "tests/window/WindowFixture.h"

#include <gmock/gmock.h>

#include <QSplitter>

namespace lanescope::tests {
namespace {

using namespace testing;

class Docks : public Window {
protected:
  void SetUp() override {
    Window::SetUp();
    window_->resize(780, 700); // A restored window is made to fit the screen, which is small here.
    open(inputFile("graph-kinds.ll"));
  }

  void reopen() {
    restart();
    open(inputFile("graph-kinds.ll"));
  }

  /// Where each pane in sight is.
  std::map<std::string, QRect> places() const {
    settle();
    std::map<std::string, QRect> all;
    for (const views::Pane* pane : window_->findChildren<views::Pane*>())
      if (pane->isVisible())
        all[pane->name().toStdString()] = {pane->mapTo(window_.get(), QPoint()), pane->size()};
    return all;
  }

  /// Clicks a button beside the tabs above a pane.
  void pressAbove(const std::string& pane, const QString& name) const {
    const QPoint corner = places().at(pane).topRight();
    for (QToolButton* button : window_->findChildren<QToolButton*>(name))
      if (button->isVisible() &&
          (button->mapTo(window_.get(), QPoint()) - corner).manhattanLength() < 90)
        return QTest::mouseClick(button, Qt::LeftButton);
    FAIL() << "no such button above " << pane;
  }
};

TEST_F(Docks, OnlyThePaneInFrontOfEachGroupIsShown) {
  EXPECT_THAT(places(), ElementsAre(Key("Call graph"), Key("Functions"), Key("IR"), Key("Steps"),
                                    Key("Why")));
  shortcut("Ctrl+4");
  EXPECT_THAT(places(), AllOf(Contains(Key("CFG")), Not(Contains(Key("Call graph")))));
}

TEST_F(Docks, APaneIsMaximisedAndTheOthersComeBackAsTheyWere) {
  const auto before = places();
  shortcut("Ctrl+5");
  shortcut("Ctrl+M");
  ASSERT_THAT(places(), ElementsAre(Key("IR")));
  EXPECT_EQ(places().at("IR").width(), window_->width());
  shortcut("Ctrl+M");
  EXPECT_EQ(places(), before);

  pressAbove("Call graph", "Maximise pane");
  EXPECT_THAT(places(), ElementsAre(Key("Call graph")));
  shortcut("Ctrl+2");
  EXPECT_EQ(places(), before);
}

TEST_F(Docks, AClosedPaneStaysClosedUntilItIsAskedFor) {
  pressAbove("Why", "Close pane");
  EXPECT_THAT(places(), Not(Contains(Key("Why"))));
  reopen();
  EXPECT_THAT(places(), Not(Contains(Key("Why"))));
  shortcut("Ctrl+2");
  EXPECT_THAT(places(), Contains(Key("Why")));
  shortcut("Ctrl+W");
  EXPECT_THAT(places(), Not(Contains(Key("Why"))));
}

TEST_F(Docks, AMovedPaneIsRememberedUntilTheLayoutIsReset) {
  widget<QAction>("Reset Layout").trigger();
  const auto standard = places();
  window_->workspace().tabifyDockWidget(&widget<QDockWidget>("IR dock"),
                                        &widget<QDockWidget>("Why dock"));
  reopen();
  shortcut("Ctrl+2");
  EXPECT_EQ(places().at("Why").left(), standard.at("IR").left());
  shortcut("Ctrl+1");
  shortcut("Ctrl+W");
  shortcut("Ctrl+5");
  widget<QAction>("Reset Layout").trigger();
  EXPECT_EQ(places(), standard);
}

TEST_F(Docks, TheSplittersThatRelease010SavedGiveTheSameLayout) {
  window_->close();
  window_.reset();
  QSettings settings;
  settings.remove("layout/docks");
  for (const auto& [name, orientation, sizes] :
       {std::tuple("columns", Qt::Horizontal, QList{200, 580}),
        {"side", Qt::Vertical, {300, 400, 100, 100}},
        {"centre", Qt::Horizontal, {200, 380}},
        {"top", Qt::Vertical, {300, 300}}}) {
    QSplitter splitter(orientation);
    for (qsizetype i = 0; i < sizes.size(); ++i)
      splitter.addWidget(new QWidget);
    splitter.setSizes(sizes);
    settings.setValue(QString("layout/") + name, splitter.saveState());
  }
  reopen();
  const auto now = places();
  EXPECT_NEAR(now.at("Steps").width(), 200, 8);
  EXPECT_NEAR(now.at("IR").width(), 380, 8);
  EXPECT_GT(now.at("IR").left(), now.at("Call graph").right());
  EXPECT_GT(now.at("Steps").height(), 3 * now.at("Why").height());
}

} // namespace
} // namespace lanescope::tests
