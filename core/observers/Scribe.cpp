#include "core/observers/Scribe.h"

#include "core/observers/Traffic.h"
#include "core/simulator/Doubts.h"
#include "core/simulator/Grid.h"
#include "core/simulator/Probes.h"
#include "core/simulator/Reach.h"

namespace lanescope::observers {

using launch::LogEntry;

std::uint32_t Scribe::numberOf(const std::string& name) {
  const auto [found, isNew] = names_.try_emplace(name, log_.names.size());
  if (isNew)
    log_.names.push_back(name);
  return found->second;
}

LogEntry Scribe::entryAt(const Wave& wave, const Op& op, LogEntry::Kind kind) {
  if (sites_[op.site] == 0) {
    const SiteFacts& facts = wave.program.sites[op.site];
    log_.sites.push_back(
        {numberOf(wave.program.functions[facts.function].name), facts.position, facts.isArgument});
    sites_[op.site] = log_.sites.size();
  }
  return {.lanes = wave.active & wave.live,
          .site = sites_[op.site] - 1,
          .depth = static_cast<std::uint16_t>(wave.frame->depth),
          .kind = kind};
}

void Scribe::hear(Wave& wave, const Op& op, Event event) {
  if (event.kind == Event::Kind::Start) {
    wave.watcher = launch::WaveId{wave.block.ids.inGrid, wave.rank} == log_.wave ? this : nullptr;
    sites_.resize(wave.program.sites.size());
    log_.width = wave.width;
  }
  if (wave.watcher && event.kind == Event::Kind::Arrive)
    log_.add(entryAt(wave, op, LogEntry::Kind::Barrier));
  if (wave.watcher && event.kind == Event::Kind::End && event.lanes == wave.live)
    wave.worker.abandon();
}

void Scribe::note(Wave& wave, const Op& op) {
  const Note note = noteOf(op);
  LogEntry entry = entryAt(wave, op, note.bits == 0 ? LogEntry::Kind::Run : LogEntry::Kind::Value);
  if (note.bits == 0) {
    log_.isCut = log_.entries.size() + log_.cells.size() > launch::WaveLog::mostBytes;
    if (log_.isCut)
      wave.worker.abandon();
    entry.number = wave.clock;
    return log_.add(entry);
  }
  launch::LoggedCells held;
  for (const unsigned lane : LanesOf(entry.lanes))
    held.cells[lane] = wave.get(op.in[0], lane);
  for (const unsigned lane : LanesOf(entry.lanes & doubtfulLanes(wave, op.in[0])))
    if (doubtOf(wave, op, op.in[0], lane).cause != Doubt::Cause::Excused)
      held.extra |= Mask{1} << lane;
  entry.part = note.part;
  entry.isPointer = note.isPointer;
  entry.typeKind = note.kind;
  entry.typeBits = note.bits;
  log_.add(entry, held);
}

void Scribe::see(Wave& wave, const Op& op, const Access& access) {
  if (!wave.watcher)
    return;
  LogEntry entry = entryAt(wave, op,
                           access.kind == Access::Kind::Load    ? LogEntry::Kind::Load
                           : access.kind == Access::Kind::Store ? LogEntry::Kind::Store
                                                                : LogEntry::Kind::Atomic);
  const Address first = access.addresses[wave.firstLane()];
  const Home home = homeOf(wave, first);
  const launch::MemoryCounts counts = trafficOf(wave, access);
  entry.space = windowOf(first) == sharedWindow    ? LogEntry::Space::Shared
                : windowOf(first) == privateWindow ? LogEntry::Space::Private
                                                   : LogEntry::Space::Global;
  entry.name = numberOf(home.name);
  entry.part = access.bytes;
  entry.cost = entry.space == LogEntry::Space::Shared
                   ? counts.bankConflicts
                   : counts.loads.sectors + counts.stores.sectors;
  log_.add(entry, {access.addresses, home.start});
}

void Scribe::conclude(Outcome& outcome) {
  outcome.log = std::move(log_);
}

} // namespace lanescope::observers
