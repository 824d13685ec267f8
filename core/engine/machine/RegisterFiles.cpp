#include "core/engine/machine/RegisterFiles.h"

namespace lanescope::engine {

using namespace llvm;

RegisterFiles::RegisterFiles(const TargetRegisterInfo& registers)
    : registers_(registers), spans_(registers.getNumRegs()),
      classes_(registers.getNumRegClasses()) {
  for (const auto& [name, file] : {std::pair(StringRef("SGPR_32"), File::Scalar),
                                   {"VGPR_32", File::Vector},
                                   {"AGPR_32", File::Accumulator}})
    for (const TargetRegisterClass* kind : registers.regclasses())
      if (registers.getRegClassName(kind) == name)
        for (std::uint32_t number = 0; const MCRegister physical : *kind) {
          for (std::uint64_t half = 1; const MCRegUnit unit : registers.regunits(physical))
            halves_[static_cast<unsigned>(unit)] = {slotCount(), std::exchange(half, 2)};
          slots_.push_back({physical, file, number++});
        }
}

std::string RegisterFiles::nameOf(Slot first, std::uint32_t count) const {
  const Numbered& slot = slots_[first];
  const std::string letter = slot.file == File::Scalar   ? "s"
                             : slot.file == File::Vector ? "v"
                                                         : "a";
  return count == 1 ? letter + std::to_string(slot.number)
                    : letter + '[' + std::to_string(slot.number) + ':' +
                          std::to_string(slot.number + count - 1) + ']';
}

RegisterFiles::Span RegisterFiles::spanOf(MCRegister physical) {
  std::optional<Span>& known = spans_[physical.id()];
  if (known)
    return *known;
  Span span{.first = slotCount()};
  for (Slot last = 0; const MCRegUnit unit : registers_.regunits(physical))
    if (const auto found = halves_.find(static_cast<unsigned>(unit)); found != halves_.end()) {
      const auto [slot, half] = found->second;
      span.first = std::min(span.first, slot);
      last = std::max(last, slot);
      span.count = last - span.first + 1;
      span.halves |= half;
    }
  return known.emplace(span);
}

File RegisterFiles::fileOf(const TargetRegisterClass& kind) {
  std::optional<File>& known = classes_[kind.getID()];
  if (known)
    return *known;
  bool vector = kind.getNumRegs() == 0; // As is the class of a mask of lanes, until it is lowered.
  bool accumulator = false;
  for (const MCRegister physical : kind)
    if (const Span span = spanOf(physical); span.count > 0) {
      vector = vector || fileOf(span.first) == File::Vector;
      accumulator = accumulator || fileOf(span.first) == File::Accumulator;
    }
  return known.emplace(vector ? (accumulator ? File::Either : File::Vector)
                              : (accumulator ? File::Accumulator : File::Scalar));
}

std::optional<trace::Registers>
RegisterFiles::allowedIn(const MachineRegisterInfo& function) const {
  if (!function.reservedRegsFrozen())
    return std::nullopt;
  trace::Registers allowed;
  for (const BitVector& reserved = function.getReservedRegs(); const Numbered& slot : slots_)
    if (!reserved.test(slot.physical.id()))
      (slot.file == File::Scalar   ? allowed.sgprs
       : slot.file == File::Vector ? allowed.vgprs
                                   : allowed.agprs) = slot.number + 1;
  return allowed;
}

} // namespace lanescope::engine
