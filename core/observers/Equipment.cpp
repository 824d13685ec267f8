#include "core/observers/Equipment.h"

#include "core/observers/Barriers.h"
#include "core/observers/Pointers.h"
#include "core/observers/Races.h"
#include "core/observers/Scribe.h"
#include "core/observers/Traffic.h"

namespace lanescope::observers {

void equip(Worker& worker, const launch::Replay* replay) {
  if (!worker.program().isChecked())
    return;
  auto& all = worker.observers;
  all.push_back(std::make_unique<TrafficCounter>(worker));
  all.push_back(std::make_unique<AlignmentCheck>());
  all.push_back(std::make_unique<BarrierCheck>());
  if (AliasCheck::isNeeded(worker.grid()))
    all.push_back(std::make_unique<AliasCheck>());
  all.push_back(std::make_unique<RaceCheck>(worker));
  if (replay && replay->wave)
    all.push_back(std::make_unique<Scribe>(*replay->wave));
  if (replay && replay->watchedAddress != 0)
    all.push_back(std::make_unique<StoreWatch>(replay->watchedAddress));
}

} // namespace lanescope::observers
