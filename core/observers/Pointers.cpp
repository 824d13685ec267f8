#include "core/observers/Pointers.h"

#include "core/simulator/Grid.h"
#include "core/simulator/Reach.h"

#include <cstring>

namespace lanescope::observers {

void AlignmentCheck::see(Wave& wave, const Op& op, const Access& access) {
  const Address low = std::max<Address>(access.manner.alignment, 1) - 1;
  Address all = 0;
  for (unsigned lane = 0; lane < wave.width; ++lane)
    all |= access.addresses[lane];
  for (const unsigned lane : LanesOf((all & low) != 0 ? wave.active : 0))
    if (const Address address = access.addresses[lane]; (address & low) != 0)
      wave.worker.report(wave, op, lane, launch::FindingKind::Misaligned, [&] {
        return (access.kind == Access::Kind::Load ? "reads " : "writes ") +
               std::to_string(access.bytes) + " bytes at " +
               homeOf(wave, address).describe(address) + ", whose address is no multiple of " +
               std::to_string(low + 1);
      });
}

bool AliasCheck::isNeeded(const Grid& grid) {
  std::map<const Region*, std::pair<int, bool>> uses;
  for (const Parameter& parameter : grid.program().parameters) {
    if (parameter.kind != Parameter::Kind::Pointer)
      continue;
    Address address = 0;
    std::memcpy(&address, &grid.arguments()[parameter.offset], sizeof address);
    const Region* const region = grid.memory().find(address);
    auto& [count, isPromised] = uses[region];
    isPromised |= parameter.isNoAlias;
    if (region && ++count > 1 && isPromised)
      return true;
  }
  return false;
}

void AliasCheck::touch(Wave& wave, const Op& op, const Touch& touch) {
  const Use own{trails_.of(wave, op), touch.manner.parameter, touch.flow != Flow::Load};
  const std::vector<Parameter>& parameters = wave.program.parameters;
  for (const unsigned lane : LanesOf(own.parameter != 0 && !touch.block ? touch.lanes : 0)) {
    const Address first = touch.start + touch.offsets[lane];
    std::optional<Use> clash;
    for (Address address = first; address < first + touch.bytes; ++address) {
      Use& last = pages_[address / pageBytes][address % pageBytes];
      if (last.parameter != 0 && last.parameter != own.parameter && (last.writes || own.writes) &&
          (parameters[last.parameter - 1].isNoAlias || parameters[own.parameter - 1].isNoAlias))
        clash = last;
      if (own.writes || last.parameter == 0)
        last = own;
    }
    if (!clash)
      continue;
    if (launch::Finding* const finding =
            wave.worker.report(wave, op, lane, launch::FindingKind::BrokenPromise, [&] {
              return (own.writes ? "writes " : "reads ") + std::string("memory through ") +
                     parameters[own.parameter - 1].name + " that was " +
                     (clash->writes ? "written" : "read") + " through " +
                     parameters[clash->parameter - 1].name +
                     ". `restrict` (`noalias`) promises that the two never meet";
            }))
      finding->other = {trails_.stackOf(wave.program, clash->trail), finding->at.block,
                        finding->at.thread};
  }
}

void StoreWatch::touch(Wave& wave, const Op& op, const Touch& touch) {
  for (const unsigned lane : LanesOf(touch.flow != Flow::Load ? touch.lanes : 0))
    if (const Address first = touch.start + touch.offsets[lane]; address_ - first < touch.bytes) {
      last_ = {wave.worker.sight(wave, op, lane), !touch.manner.isReal
                                                      ? launch::integer(8 * touch.bytes)
                                                  : touch.bytes == 2 ? launch::f16
                                                  : touch.bytes == 4 ? launch::f32
                                                                     : launch::f64};
      last_->at.address = first;
    }
}

void StoreWatch::conclude(Outcome& outcome) {
  outcome.lastStore = last_;
}

} // namespace lanescope::observers
