#include "core/engine/mlir/OpIds.h"

#include <llvm/ADT/MapVector.h>
#include <mlir/Interfaces/CallInterfaces.h>

namespace lanescope::engine {
namespace {

using namespace mlir;

/// Inlining and folding wrap the location that an op had.
Location innermost(Location location) {
  if (const auto call = dyn_cast<CallSiteLoc>(location))
    return innermost(call.getCallee());
  if (const auto fused = dyn_cast<FusedLoc>(location); fused && !fused.getLocations().empty())
    return innermost(fused.getLocations().front());
  return location;
}

/// Lower is more likely to be the op that does the work of the one replaced.
int rankAsHeir(const OpIds::Entry& heir, const OpIds::Entry& gone) {
  if (heir.name.stripDialect() == gone.name.stripDialect())
    return 0;
  if (isa<CallOpInterface>(heir.op))
    return 1;
  if (heir.name.stripDialect() == "cond_br")
    return 2;
  return heir.op->hasTrait<OpTrait::ConstantLike>() ||
                 heir.name.stripDialect() == "unrealized_conversion_cast"
             ? 4
             : 3;
}

} // namespace

OpIds::Entries OpIds::follow(const Entries& before, const PrintedOp& now,
                             std::vector<trace::InstructionId>& inherited) {
  DenseMap<Operation*, const Entry*> gone;
  for (const Entry& entry : before)
    gone[entry.op] = &entry;
  Entries entries;
  entries.reserve(now.starts.size());
  llvm::MapVector<Location, SmallVector<Entry*>> freshAt;
  for (const PrintedOp::Start& start : now.starts) {
    Entry& entry =
        entries.emplace_back(start.op, start.op->getName(), innermost(start.op->getLoc()));
    // A new op may lie where a freed one did.
    if (const Entry* old = gone.lookup(entry.op);
        old && old->name == entry.name &&
        (old->location == entry.location || isa<UnknownLoc>(entry.location))) {
      entry.id = old->id;
      gone.erase(entry.op);
    } else {
      freshAt[entry.location].push_back(&entry);
    }
  }

  DenseMap<Location, trace::InstructionId> sourceAt;
  for (const Entry& old : before) {
    auto* const fresh = freshAt.find(old.location);
    if (fresh == freshAt.end() || isa<UnknownLoc>(old.location))
      continue;
    sourceAt.try_emplace(old.location, old.id);
    if (!gone.contains(old.op) || fresh->second.empty())
      continue;
    // Unrolling gives thousands of ops one location, and they come in the order that they had.
    constexpr std::size_t mostCompared = 64;
    const auto heirs = MutableArrayRef(fresh->second).take_front(mostCompared);
    auto* const heir = std::ranges::min_element(
        heirs, {}, [&](const Entry* each) { return rankAsHeir(*each, old); });
    inherited.push_back((*heir)->id = old.id);
    fresh->second.erase(heir);
  }

  for (auto& [location, fresh] : freshAt) {
    const auto near = sourceAt.find(location);
    const trace::InstructionId source =
        near == sourceAt.end() ? firstAt_.lookup(location) : near->second;
    for (Entry* entry : fresh) {
      entry->id = writer_.newInstruction();
      if (source.valid())
        writer_.add(trace::Derivation{writer_.nextStep(), entry->id, source});
      else if (!isa<UnknownLoc>(location))
        firstAt_.try_emplace(location, entry->id);
    }
  }
  return entries;
}

} // namespace lanescope::engine
