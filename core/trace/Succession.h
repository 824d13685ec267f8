// A Writer's part in a handover: what becomes of the records of a compiler that follows another.
#pragma once

#include "core/trace/Batch.h"
#include "core/trace/Handover.h"

#include <map>
#include <span>
#include <unordered_map>

namespace lanescope::trace {

class Succession {
public:
  explicit Succession(Handover handover);

  const Handover& handover() const { return handover_; }
  /// The id of the module that this one goes on with, if it does.
  ModuleId continues(const Module& module);
  /// The id that the symbol of that name had, if it had one. It is given once.
  SymbolId claim(std::string_view name);

  /// Gives the instructions in a symbol's first state the ids that they had.
  void inherit(SymbolId symbol, std::span<const InstructionId> ids);
  void renumber(InstructionId& id) const;
  /// For the batch that ends in the step which read the module. That step changes nothing.
  void settle(Batch& batch) const;
  /// For every batch, once it has settled.
  void adapt(Batch& batch) const;

private:
  Handover handover_;
  bool asked_ = false;
  std::map<std::string, SymbolId, std::less<>> unclaimed_;
  std::unordered_map<SymbolId, std::size_t> positions_;
  std::unordered_map<InstructionId, InstructionId> older_;
};

} // namespace lanescope::trace
