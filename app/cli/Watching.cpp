#include "app/cli/Watching.h"

#include "app/cli/Stopping.h"
#include "core/explain/WhyValue.h"
#include "core/runner/Replaying.h"
#include "core/runner/Runnable.h"
#include "core/text/Names.h"

namespace lanescope::app {

bool wantsRun(const Options& options) {
  return options.simulates || options.run.launch || options.run.measure ||
         !options.run.programArguments.empty() || options.view == Options::View::Lanes ||
         options.view == Options::View::Memory;
}

std::pair<std::size_t, launch::WaveId> waveAskedFor(const runs::Execution& execution,
                                                    const RunOptions& run) {
  if (run.launchShown > execution.launches.size())
    throw CommandError(ExitStatus::WrongUsage,
                       "--launch goes up to " + std::to_string(execution.launches.size()));
  const runs::Launch& launch = execution.launches[run.launchShown - 1];
  const auto wave = runs::waveNumbered(run.wave, launch);
  if (!wave)
    throw CommandError(
        ExitStatus::WrongUsage,
        "--wave goes up to " +
            std::to_string(launch::volumeOf(launch.shape.grid) * runs::wavesInBlock(launch) - 1));
  return {run.launchShown - 1, *wave};
}

void goToMoment(views::Cursor& cursor, const Options& options) {
  views::Runs& runs = cursor.runs();
  const auto history = runs->history;
  if (!history)
    return;
  if (options.line > 0) {
    if (!runs.runToLine(options.line))
      throw CommandError(ExitStatus::Failed,
                         "this wave never runs line " + std::to_string(options.line));
  } else if (const std::string& name = options.position.value; !name.empty()) {
    for (runs::SiteIndex site = 0; site < history->siteCount(); ++site)
      if (const auto row =
              history->site(site).name == name ? history->nextRunOf(site, 0) : std::nullopt)
        return runs.moveTo(*row);
    throw CommandError(ExitStatus::Failed, "this wave never computes " + name);
  } else if (options.view == Options::View::Memory || options.view == Options::View::Report) {
    runs.moveTo(history->dearestAccess(0, history->size() - 1).value_or(0));
  }
}

void watch(views::Cursor& cursor, const input::Input& file, const Recording& recording,
           const Options& options) {
  const auto execution =
      std::make_shared<const runs::Execution>(captureAt(cursor.step(), file, recording, options));
  const auto [index, wave] = waveAskedFor(*execution, options.run);
  const runs::Launch& launch = execution->launches[index];
  views::Runs& runs = cursor.runs();
  runs.change(
      [&](views::RunsState& state) {
        state = {.isInUse = true, .executions = {execution}, .step = cursor.step()};
      },
      {});
  runs.choose({0, index});
  runs.chooseWave(wave);
  runs.setProfile(std::make_shared<runs::Profile>(launch, cursor.trace(), cursor.step()));
  if (!recording.function.valid() && options.view != Options::View::Report)
    cursor.select(text::Names(cursor.trace(), cursor.step()).findFunction(launch.kernel));
  using enum Options::View;
  if (options.view != Lanes && options.view != Memory &&
      (options.view != Report || !launch.capture))
    return;
  const Interruptible interruptible;
  runs.setHistory(std::make_shared<runs::WaveHistory>(runner::historyOf(
      launch, wave, {cursor.trace(), cursor.step(), options.request, interruption()})));
  goToMoment(cursor, options);
}

} // namespace lanescope::app
