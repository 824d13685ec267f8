#include "tests/benchmarks/Interaction.h"

#include "app/MainWindow.h"
#include "core/explain/WhyAttribute.h"
#include "core/layout/GraphLayout.h"
#include "core/work/Stop.h"
#include "views/listing/IrView.h"

#include <sys/resource.h>

#include <QLineEdit>
#include <QtWidgets>
#include <future>
#include <iostream>
#include <random>

namespace lanescope::tests {
namespace {

using namespace trace;

double millisecondsOf(const std::function<void()>& work) {
  QElapsedTimer clock;
  clock.start();
  work();
  return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

/// Notes the longest that any one event holds the window's thread.
class TimedApplication : public QApplication {
public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (QThread::currentThread() != thread() || inside_)
      return QApplication::notify(receiver, event);
    const QScopedValueRollback inside(inside_, true);
    bool handled = false;
    longest =
        std::max(longest, millisecondsOf([&] { handled = QApplication::notify(receiver, event); }));
    return handled;
  }

  double longest = 0;

private:
  bool inside_ = false;
};

void waitUntil(const std::function<bool()>& condition) {
  QTimer tick;
  tick.start(5);
  while (!condition())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QCoreApplication::processEvents();
}

double untilDone(const app::MainWindow& window, const std::function<void()>& action) {
  return millisecondsOf([&] {
    action();
    waitUntil([&] { return window.settled(); });
  });
}

double percentile(std::vector<double> values, std::size_t percent) {
  std::ranges::sort(values);
  return values.at((values.size() - 1) * percent / 100);
}

void turnWheel(QAbstractScrollArea& area, int notches) {
  QWidget* viewport = area.viewport();
  const QPointF middle = viewport->rect().center();
  QWheelEvent event(middle, viewport->mapToGlobal(middle), {}, {0, 120 * notches}, {}, {},
                    Qt::NoScrollPhase, false);
  QCoreApplication::sendEvent(viewport, &event);
}

void turnWheel(QWidget& window, const QString& name, int notches) {
  turnWheel(*window.findChild<QAbstractScrollArea*>(name), notches);
}

using Actions = std::vector<std::pair<const char*, std::function<void(int)>>>;

/// What a user does whichever panes are open.
Actions movesIn(app::MainWindow& window, std::mt19937& random) {
  views::Cursor& cursor = window.cursor();
  return {{"step",
           [&, first = window.findChild<QAction*>("First step"),
            change = window.findChild<QAction*>("Next change"),
            next = window.findChild<QAction*>("Next step")](int i) {
             (cursor.step() == cursor.trace().lastStep() ? first
              : i % 2 == 0                               ? change
                                                         : next)
                 ->trigger();
           }},
          {"jump", [&](int) { cursor.moveTo(StepIndex(random() % cursor.trace().stepCount())); }},
          {"function", [&](int) {
             const auto& functions = cursor.computed().graph().functions();
             cursor.select(functions.at(random() % functions.size()).symbol);
           }}};
}

/// Each action is timed with the painting that follows it.
void timeActions(app::MainWindow& window, const Actions& actions, QJsonObject& figures) {
  std::vector<double> held;
  std::vector<double> whole;
  for (const auto& [name, action] : actions) {
    std::vector<double> own;
    for (int i = 0; i < (name == std::string_view("jump") ? 5 : 30); ++i) {
      own.push_back(millisecondsOf([&] {
        action(i);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
      }));
      whole.push_back(own.back() + untilDone(window, [] {}));
    }
    held.insert(held.end(), own.begin(), own.end());
    figures[name] = percentile(own, 95);
  }
  figures["held95"] = percentile(held, 95);
  figures["heldMost"] = percentile(held, 100);
  figures["whole95"] = percentile(whole, 95);
}

void use(app::MainWindow& window, QJsonObject& figures) {
  views::Cursor& cursor = window.cursor();
  untilDone(window, [&] { window.workspace().reveal(window.workspace().graph()); });
  std::mt19937 random(7);
  auto& listing = *window.findChild<views::IrView*>("Listing");
  Actions actions = movesIn(window, random);
  actions.insert(actions.end(),
                 {{"instruction",
                   [&](int) {
                     listing.setCurrentIndex(listing.model()->index(
                         static_cast<int>(random() % std::max(listing.model()->rowCount(), 1)),
                         listing.model()->columnCount() - 1));
                   }},
                  {"scroll",
                   [&](int i) {
                     turnWheel(window, i % 2 == 0 ? "Listing" : "Step list", i % 20 < 12 ? -3 : 3);
                   }},
                  {"zoom", [&](int i) { turnWheel(window, "Graph", i % 16 < 8 ? -1 : 1); }}});
  timeActions(window, actions, figures);
  for (QAction* action : window.findChildren<QAction*>())
    if (action->shortcut() == QKeySequence("Ctrl+Shift+P"))
      action->trigger();
  double palette = 0;
  for (const char* typed : {"s", "sr", "sroa", "sroa cos", "nothing like it"})
    palette = std::max(palette, millisecondsOf([&] {
                         window.findChild<QLineEdit*>("Palette text")->setText(typed);
                       }));
  figures["palette"] = palette;
  const StepIndex last = cursor.trace().lastStep();
  const SymbolId function = cursor.trace().symbolsAt(last, SymbolKind::Function).back();
  figures["why"] = millisecondsOf([&] {
    explain::whyAttribute(cursor.trace(), last, function, std::string(explain::amdgpuClusterDims));
  });
}

/// Each pane in turn is in front, among the others of the layout. Those of a launch come last.
void usePanes(app::MainWindow& window, QJsonObject& figures) {
  views::Cursor& cursor = window.cursor();
  const SymbolId kernel = cursor.function();
  const auto useEach = [&] {
    for (const auto& entry : window.workspace().paneKeys()) {
      views::Pane& pane = *entry.first;
      const QString title = "pane " + pane.name();
      if (!pane.applies() || figures.contains(title))
        continue;
      untilDone(window, [&] {
        cursor.follow({.step = StepIndex(0), .function = kernel});
        window.workspace().reveal(pane);
      });
      std::mt19937 random(7);
      Actions actions = movesIn(window, random);
      actions.back() = {"instruction", [&](int) {
                          if (const Change* state =
                                  cursor.trace().stateAt(cursor.function(), cursor.step()))
                            if (const auto ids = cursor.trace().identities(*state); !ids.empty())
                              cursor.selectValue({ids[random() % ids.size()]});
                        }};
      actions.emplace_back("scroll", [&](int i) {
        for (QAbstractScrollArea* area : pane.findChildren<QAbstractScrollArea*>())
          if (area->isVisible())
            turnWheel(*area, i % 16 < 8 ? -1 : 1);
      });
      QJsonObject timed;
      timeActions(window, actions, timed);
      figures[title] = timed["held95"];
      figures["heldMost"] = std::max(figures["heldMost"].toDouble(), timed["heldMost"].toDouble());
    }
  };
  useEach();
  untilDone(window, [&] { window.findChild<QAction*>("Run in the simulator")->trigger(); });
  useEach();
}

void useLanes(app::MainWindow& window, QJsonObject& figures) {
  views::Runs& runs = window.cursor().runs();
  std::mt19937 random(7);
  const auto trigger = [&](const char* name) { window.findChild<QAction*>(name)->trigger(); };
  const auto longestOf = [&](const std::function<void(int)>& action) {
    double longest = 0;
    for (int i = 0; i < 60; ++i)
      longest = std::max(longest, untilDone(window, [&] { action(i); }));
    return longest;
  };
  figures["run"] = untilDone(window, [&] { trigger("Run in the simulator"); });
  figures["rows"] = static_cast<double>(runs->history->size());
  figures["jumpMost"] = longestOf([&](int i) {
    i % 2 == 0 ? runs.moveTo(random() % runs->history->size())
               : turnWheel(window, "Lane picture", -5);
  });
  figures["stepMost"] = longestOf([&](int i) {
    trigger(std::array{"On a Line", "Back a Line", "On an Instruction", "Back an Instruction"}.at(
        i / 15));
  });
  figures["otherWave"] =
      untilDone(window, [&] { runs.chooseWave({{runs.launch()->shape.grid[0] - 1, 0, 0}, 0}); });
  figures["otherStep"] = untilDone(window, [&] { trigger("First step"); });
}

void useLesson(app::MainWindow& window, QJsonObject& figures) {
  views::LessonPane& pane = window.workspace().lesson();
  double page = 0;
  double answer = 0;
  for (std::size_t index = 1;
       pane.page() && index < pane.lesson().value_or(lesson::Lesson()).pages.size(); ++index) {
    page = std::max(page, untilDone(window, [&] { pane.turnTo(index); }));
    answer = std::max(answer, untilDone(window, [&] { pane.choose(0); }));
  }
  figures["pageMost"] = page;
  figures["answerMost"] = answer;
}

double cancelLayout() {
  // A chain whose links all lead to its end, as long as Graphviz is still given.
  layout::Graph graph{std::vector<layout::Size>(60, {300, 80})};
  for (std::size_t node = 0; node + 2 < graph.nodes.size(); ++node) {
    graph.edges.push_back({node, node + 1});
    graph.edges.push_back({node, graph.nodes.size() - 1});
  }
  std::stop_source stop;
  const auto placed = std::async(std::launch::async, [&] {
    const work::StopScope scope(stop.get_token());
    layout::place(graph, 2);
  });
  placed.wait_for(std::chrono::milliseconds(100));
  return millisecondsOf([&] {
    stop.request_stop();
    placed.wait();
  });
}

} // namespace

int runInWindow(const QStringList& words) {
  qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("LANESCOPE_TEST_PLATFORM", "offscreen").toUtf8());
  int count = 1;
  std::string program = "lanescope-benchmark";
  char* name = program.data();
  TimedApplication application(count, &name);
  const QTemporaryDir settings;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
  views::Appearance appearance(views::Appearance::Mode::Light);
  app::MainWindow window(appearance);
  window.showNormal();
  window.resize(1366, 768);
  plan::Request request;
  if (words.size() > 2)
    request.overrides.passes = words[2].toStdString();
  if (words[0] == "lanes" || words[0] == "panes")
    request.overrides.flags = {"-nogpuinc"};
  if (words[0] == "panes")
    request.lower = true;
  QJsonObject figures;
  if (words[0] == "lesson")
    window.files().open(words.at(1));
  else
    window.session().open(
        words.at(1), request,
        {words[0] == "start" || words[0] == "lanes" ? app::Position::last : StepIndex(0)});
  if (words[0] == "cancel") {
    waitUntil([&] { return window.cursor().trace().stepCount() > 100'000; });
    figures["cancel"] = millisecondsOf([&] {
      window.session().cancel();
      waitUntil([&] { return window.session().settled(); });
    });
    figures["layout"] = cancelLayout();
  }
  if (words[0] == "start") { // The verdict of the test may come later.
    waitUntil([&] {
      return window.session().settled() && window.findChild<views::CallGraphPane*>()->settled();
    });
    std::_Exit(0);
  }
  figures["open"] = millisecondsOf([&] { waitUntil([&] { return window.settled(); }); });
  figures["stallOpening"] = application.longest;
  if (words[0] == "use")
    use(window, figures);
  if (words[0] == "panes")
    usePanes(window, figures);
  if (words[0] == "lanes")
    useLanes(window, figures);
  if (words[0] == "lesson")
    useLesson(window, figures);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  figures["megabytes"] = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
  figures["stall"] = std::max(application.longest, figures.value("heldMost").toDouble());
  std::cout << QJsonDocument(figures).toJson(QJsonDocument::Compact).toStdString() << '\n';
  return 0;
}

} // namespace lanescope::tests
