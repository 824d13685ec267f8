#include "views/common/Runs.h"

#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {

const runs::Launch* Runs::launch() const {
  return state_.chosen
             ? &state_.executions.at(state_.chosen->run)->launches.at(state_.chosen->launch)
             : nullptr;
}

void Runs::change(const std::function<void(RunsState&)>& edit,
                  std::initializer_list<void (Runs::*)()> signals) {
  edit(state_);
  for (const auto signal : signals)
    Q_EMIT(this->*signal)();
}

void Runs::setProfile(std::shared_ptr<const runs::Profile> profile) {
  state_.profile = std::move(profile);
  state_.isProfileStale = false;
  Q_EMIT profiled();
}

void Runs::setHistory(std::shared_ptr<const runs::WaveHistory> history, const QString& obstacle) {
  const auto old = std::exchange(state_.history, std::move(history));
  const bool isSameLaunch = std::exchange(shown_, state_.chosen) == state_.chosen;
  state_.row =
      old && state_.history && isSameLaunch ? state_.history->counterpartOf(*old, state_.row) : 0;
  state_.obstacle = obstacle;
  state_.isHistoryStale = false;
  Q_EMIT waveChanged();
  goToWanted();
}

void Runs::choose(LaunchId launch) {
  wanted_.reset();
  if (std::exchange(state_.chosen, launch) == launch)
    return;
  state_.wave = {};
  state_.isProfileStale = state_.isHistoryStale = true;
  Q_EMIT chosen();
}

void Runs::chooseWave(launch::WaveId wave) {
  wanted_.reset();
  if (std::exchange(state_.wave, wave) == wave)
    return;
  state_.isHistoryStale = true;
  Q_EMIT chosen();
}

void Runs::goTo(LaunchId launch, const launch::Sighting& seen) {
  choose(launch);
  const auto [wave, lane] = runs::waveOf(seen, *this->launch());
  chooseWave(wave);
  pickLane(lane);
  wanted_ = seen;
  goToWanted();
}

void Runs::goToWanted() {
  if (!wanted_ || !state_.history || state_.isHistoryStale)
    return;
  const auto row = state_.history->rowOf(*wanted_, state_.lane);
  wanted_.reset();
  moveTo(row.value_or(state_.history->size() - 1));
}

void Runs::moveTo(runs::Row row, bool isAtLine) {
  if (!state_.history)
    return;
  state_.isAtLine = isAtLine;
  state_.row = std::min(row, state_.history->size() - 1);
  Q_EMIT stepped();
}

void Runs::pickLane(unsigned lane) {
  if (std::exchange(state_.lane, lane) != lane)
    Q_EMIT lanePicked();
}

void Runs::stepBy(int direction, bool byLine) {
  if (!state_.history)
    return;
  const runs::WaveHistory& history = *state_.history;
  if (!byLine)
    return moveTo(std::max<std::int64_t>(std::int64_t{state_.row} + direction, 0));
  const std::size_t stretch = history.stretchOf(state_.row);
  const bool finishes = direction > 0 && state_.row < history.endOfStretch(stretch);
  moveTo(history.endOfStretch(std::clamp<std::int64_t>(static_cast<std::int64_t>(stretch) +
                                                           direction - (finishes ? 1 : 0),
                                                       0, std::ssize(history.lineStarts()) - 1)),
         true);
}

bool Runs::runToLine(int line) {
  const auto row = state_.history ? state_.history->nextAtLine(line, state_.row) : std::nullopt;
  if (row)
    moveTo(state_.history->endOfStretch(state_.history->stretchOf(*row)), true);
  return row.has_value();
}

bool Runs::runTo(trace::SymbolId function, const explain::ValueRef& instruction) {
  const auto site = state_.history ? state_.history->find(function, instruction) : std::nullopt;
  for (const runs::Row from : {state_.row + 1, 0U})
    if (const auto row = site ? state_.history->nextRunOf(*site, from) : std::nullopt)
      return moveTo(*row), true;
  return false;
}

QString amountOf(const runs::Profile& profile, const runs::Tally* tally, runs::Measure measure) {
  const auto amount = tally ? profile.amountOf(*tally, measure) : std::nullopt;
  return !amount                             ? QString()
         : measure == runs::Measure::LaneUse ? QString::number(qRound(100 * *amount)) + '%'
         : measure == runs::Measure::Sectors ? QString::number(*amount, 'g', 3)
                                             : compactNumber(static_cast<std::int64_t>(*amount));
}

QString describe(const runs::Profile& profile, const runs::Tally& tally) {
  using enum runs::Measure;
  const launch::MemoryCounts memory = tally.counts.memory.value_or(launch::MemoryCounts());
  const QString sectors = amountOf(profile, &tally, Sectors);
  return joinLines(
      {"Simulated: ran " + counted(tally.executions, "time") + ", with " +
           amountOf(profile, &tally, LaneUse) + " of a wave's lanes active",
       sectors.isEmpty() ? "" : sectors + " sectors a request",
       memory.sharedAccesses == 0 ? "" : counted(memory.bankConflicts, "bank conflict")});
}

QColor heatColour(double heat) {
  const Theme& theme = Theme::current();
  return theme.tint(theme.cost, std::pow(heat, 0.75) * (theme.dark ? 0.45 : 0.55));
}

} // namespace lanescope::views
