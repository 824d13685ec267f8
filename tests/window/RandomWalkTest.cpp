// A user who does anything at any moment, without waiting for the window.
#include "tests/benchmarks/Inputs.h"
#include "tests/window/WindowFixture.h"

#include <gmock/gmock.h>

#include <csignal>
#include <random>

namespace lanescope::tests {
namespace {

// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest's way to give a fixture a parameter
class RandomWalk : public Window, public testing::WithParamInterface<unsigned> {};

TEST_P(RandomWalk, EndsWithAWindowThatStillWorks) {
  hideVendorSdks();
  std::mt19937 random(GetParam());
  const auto pick = [&](const auto& choices) { return choices[random() % std::size(choices)]; };
  const QStringList files{
      exampleFile("cluster-dims.ll"),
      exampleFile("divergence.ll"),
      exampleFile("launch-clusters.mlir"),
      inputFile("branch.ll"),
      inputFile("format-1.lanescope"),
      inputFile("function-lives.ll"),
      scratch_.write("wide.ll", "; RUN: opt -passes=instcombine %s\n" + callGraphOf(600)),
      scratch_.write("long.ll",
                     "; RUN: opt -passes=instsimplify,simplifycfg %s\n" + functionOf(2000))};
  const QStringList keys{"Alt+Right",    "Alt+Left",     "Alt+Down",
                         "Alt+Up",       "Alt+End",      "Alt+Home",
                         "Ctrl+1",       "Ctrl+3",       "Ctrl+4",
                         "Ctrl+5",       "Ctrl+7",       "Ctrl+9",
                         "Ctrl+0",       "Ctrl+Shift+A", "Ctrl+Shift+F",
                         "Ctrl+Shift+R", "Ctrl+Shift+E", "Ctrl+Shift+L",
                         "Down",         "Right",        "E",
                         "Delete",       "Ctrl+Z",       "Ctrl+R",
                         "F5",           "F10",          "Shift+F7",
                         "Ctrl+."};
  app::Session& session = window_->session();
  views::Cursor& cursor = window_->cursor();
  const std::vector<std::pair<int, std::function<void()>>> actions{
      {2, [&] { session.open(pick(files)); }},
      {20, [&] { shortcut(qPrintable(pick(keys))); }},
      {8,
       [&] {
         QWidget* view =
             widget<QAbstractScrollArea>(pick(QStringList{"Graph", "Listing", "Step list",
                                                          "Function table", "Control flow"}))
                 .viewport();
         if (view->isVisible())
           QTest::mouseClick(
               view, Qt::LeftButton, {},
               QPoint(random() % (view->width() + 1), random() % (view->height() + 1)));
       }},
      {1,
       [&] {
         QStringList lines = session.document().text().split('\n');
         lines.removeAt(random() % lines.size());
         if (session.document().readOnlyReason().isEmpty())
           session.document().edit(lines.join('\n'), "Edit");
       }},
      {1,
       [&] {
         session.restart({.overrides = {.passes = pick(std::array{
                                            "default<O3>", "trigger-crash-module", "nonsense"})}});
       }},
      {1,
       [&] {
         cursor.setBaseline(cursor.baseline() || !cursor.hasStep() ? nullptr
                                                                   : cursor.sharedTrace());
       }},
      {2,
       [&] {
         if (session.run() && session.run()->processId() > 0)
           kill(static_cast<pid_t>(session.run()->processId()), pick(std::array{SIGKILL, SIGSEGV}));
       }},
      {6, [&] { QTest::qWait(static_cast<int>(random() % 120)); }}};
  std::vector<int> weights;
  std::ranges::transform(actions, std::back_inserter(weights),
                         [](const auto& action) { return action.first; });
  std::discrete_distribution<std::size_t> choose(weights.begin(), weights.end());
  open(pick(files));
  for (int count = qEnvironmentVariableIsSet("LANESCOPE_THOROUGH") ? 5000 : 400; count > 0;
       --count) {
    actions[choose(random)].second();
    QCoreApplication::processEvents();
  }

  cursor.setBaseline(nullptr);
  cursor.setColouring({});
  open(exampleFile("cluster-dims.ll"));
  shortcut("Ctrl+3");
  press("Last step");
  settle();
  EXPECT_EQ(look("sync").value, "variable");
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomWalk, testing::Values(1, 2, 3));

} // namespace
} // namespace lanescope::tests
