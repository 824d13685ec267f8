#include "core/launch/Report.h"

namespace lanescope::launch {

MemoryCounts& MemoryCounts::operator+=(const MemoryCounts& other) {
  for (const auto traffic : {&MemoryCounts::loads, &MemoryCounts::stores}) {
    (this->*traffic).requests += (other.*traffic).requests;
    (this->*traffic).sectors += (other.*traffic).sectors;
  }
  sharedAccesses += other.sharedAccesses;
  bankConflicts += other.bankConflicts;
  return *this;
}

Counts& Counts::operator+=(const Counts& other) {
  waveInstructions += other.waveInstructions;
  laneInstructions += other.laneInstructions;
  if (other.memory)
    (memory ? *memory : memory.emplace()) += *other.memory;
  return *this;
}

} // namespace lanescope::launch
