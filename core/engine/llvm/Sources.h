// Finds which instruction each new one was made from, without touching the module that is shown.
//
// LLVM's passes carry line numbers along. So the same work is first done on a shadow: a copy in
// which each instruction's line is the id of its source. A function of the real run that has the
// same structure as one seen in the shadow takes its sources. One that has not stays without.
#pragma once

#include "core/trace/Writer.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>

#include <deque>

namespace lanescope::engine {

/// Line 0 is LLVM's word for no line, which is where an id that is not valid goes.
inline unsigned lineOf(trace::InstructionId id) {
  return id.value + 1;
}
inline trace::InstructionId idAtLine(unsigned line) {
  return trace::InstructionId(line - 1);
}

class Sources {
public:
  explicit Sources(trace::Writer& writer) : writer_(writer) {}

  bool empty() const { return byStructure_.empty(); }
  void learn(const llvm::Function& shadow);
  /// Hears the shadow's remarks, which have lines where the real run's have none.
  void listenTo(llvm::LLVMContext& shadow);
  /// What a remark of the real run is about. To be asked once for each.
  trace::InstructionId subjectOf(const llvm::DiagnosticInfoOptimizationBase& remark);
  /// Records a derivation for each id that is new.
  void link(const llvm::Function& function, llvm::ArrayRef<trace::InstructionId> ids);

private:
  trace::Writer& writer_;
  std::unordered_map<std::size_t, std::vector<trace::InstructionId>> byStructure_;
  llvm::DenseSet<std::uint32_t> seen_;
  /// For each function and kind of remark, in order.
  std::unordered_map<std::size_t, std::deque<trace::InstructionId>> remarked_;
};

/// A module in a context of its own, in which diagnostics go unheard.
struct Shadow {
  Shadow();

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
};

using IdsOf = llvm::function_ref<std::vector<trace::InstructionId>(const llvm::Function&)>;

/// A copy in which each instruction is its own source. It has no module if LLVM cannot copy it.
Shadow shadowOf(const llvm::Module& module, IdsOf idsOf);

} // namespace lanescope::engine
