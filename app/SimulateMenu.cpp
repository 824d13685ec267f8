#include "app/SimulateMenu.h"

#include "core/job/Slots.h"
#include "views/common/Icons.h"

namespace lanescope::app {

using namespace views;

QAction* fillSimulateMenu(QMenu& menu, Session& session, Simulator& simulator, Cursor& cursor,
                          Workspace& workspace, FileActions& files) {
  Runs& runs = cursor.runs();
  QAction* run = menu.addAction(icon("run"), "&Run", QKeySequence("F5"), &menu, job::guarded([&] {
                                  if (session.input().name.isEmpty())
                                    return;
                                  simulator.prepare(true);
                                  workspace.useLayout(Layout::Lanes);
                                }));
  run->setObjectName("Run in the simulator");
  run->setToolTip("Run it in the simulator, at the step on show (F5)");
  QAction* stop = menu.addAction("&Stop", QKeySequence("Shift+F5"), &runs, &Runs::stopRequested);
  QAction* bisect = menu.addAction("&Bisect", &runs, &Runs::bisectRequested);
  menu.addSeparator();
  menu.addActions(workspace.lanes().steppingActions());
  QAction* toLine =
      menu.addAction("Run to the Caret's &Line", QKeySequence("Ctrl+F10"), &menu, job::guarded([&] {
                       if (!runs.runToLine(workspace.caretLine()))
                         Q_EMIT session.refused(
                             QString("This wave never runs line %1").arg(workspace.caretLine()));
                     }));
  QAction* toValue = menu.addAction(
      "Run to the Selected &Instruction", QKeySequence("Ctrl+F7"), &menu, job::guarded([&] {
        if (!runs.runTo(cursor.function(), cursor.value()))
          Q_EMIT session.refused("This wave never runs the selected instruction");
      }));
  const auto enable = [=, &runs, &cursor] {
    stop->setEnabled(!runs->activity.isEmpty());
    bisect->setEnabled(runs->activity.isEmpty() && runs->chosen);
    toLine->setEnabled(runs->history && hasLines(cursor));
    toValue->setEnabled(runs->history != nullptr);
  };
  enable();
  for (const auto signal : {&Runs::listed, &Runs::chosen, &Runs::waveChanged})
    job::listen(&runs, signal, &menu, enable);
  job::listen(&simulator, &Simulator::readyToRun, &workspace.run(), &RunPane::submit);
  job::listen(&runs, &Runs::testRequested, &menu,
              [&](const launch::Finding& finding, trace::StepIndex step) {
                files.saveTest(runner::makeUniformityTest(cursor.trace(), step, finding));
              });
  return run;
}

} // namespace lanescope::app
