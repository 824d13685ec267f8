#include "core/trace/Succession.h"

#include <unordered_set>
#include <utility>

namespace lanescope::trace {

Succession::Succession(Handover handover) : handover_(std::move(handover)) {}

ModuleId Succession::continues(const Module& module) {
  if (std::exchange(asked_, true))
    return {};
  if (module.triple != handover_.triple)
    handover_.module = {};
  if (handover_.module.valid())
    for (const Heirloom& heirloom : handover_.heirlooms) {
      positions_.emplace(heirloom.symbol, positions_.size());
      if (!heirloom.name.empty())
        unclaimed_.emplace(heirloom.name, heirloom.symbol);
    }
  return handover_.module;
}

SymbolId Succession::claim(std::string_view name) {
  const auto found = unclaimed_.find(name);
  return found == unclaimed_.end() ? SymbolId() : unclaimed_.extract(found).mapped();
}

void Succession::inherit(SymbolId symbol, std::span<const InstructionId> ids) {
  const auto found = positions_.find(symbol);
  if (found == positions_.end())
    return;
  // Reading may upgrade an instruction into several, and then none can be told by its position.
  const std::vector<InstructionId>& had = handover_.heirlooms[found->second].ids;
  for (std::size_t i = 0; had.size() == ids.size() && i < ids.size(); ++i)
    older_[ids[i]] = had[i];
}

void Succession::renumber(InstructionId& id) const {
  if (const auto found = older_.find(id); found != older_.end())
    id = found->second;
}

void Succession::settle(Batch& batch) const {
  batch.steps.back().changed = false;
  if (batch.checkpoints.empty()) // Or the text that the compiler before kept would stay in force.
    batch.checkpoints.push_back({StepIndex(handover_.from.steps)});
  if (!handover_.module.valid())
    return;
  std::unordered_set<SymbolId> present;
  for (Change& change : batch.changes) {
    change.visible = false;
    present.insert(change.symbol);
  }
  for (const Heirloom& heirloom : handover_.heirlooms)
    if (!present.contains(heirloom.symbol))
      batch.changes.push_back({.step = StepIndex(handover_.from.steps),
                               .module = handover_.module,
                               .symbol = heirloom.symbol,
                               .visible = false});
}

void Succession::adapt(Batch& batch) const {
  batch.compiler.reset();
  batch.chunks.clear();
  for (Change& change : batch.changes)
    for (InstructionId& id : change.replaced)
      renumber(id);
  for (Derivation& derivation : batch.derivations) {
    renumber(derivation.instruction);
    renumber(derivation.source);
  }
  for (Resolution& resolution : batch.resolutions)
    renumber(resolution.instruction);
  for (Fact& fact : batch.facts)
    renumber(fact.subject.instruction);
  for (Diagnostic& diagnostic : batch.diagnostics) {
    renumber(diagnostic.instruction);
    diagnostic.place = {}; // It lies in what was piped, and not in the user's file.
  }
}

} // namespace lanescope::trace
