// Ties each instruction of the assembly to the machine instruction that it was printed for, by
// where in the output the printer was at the time, and makes the last step of it.
#pragma once

#include "core/engine/machine/Allocations.h"
#include "core/engine/machine/CodeGenSteps.h"
#include "core/text/Assembly.h"

namespace llvm {
class AsmPrinter;
}

namespace lanescope::engine {

class Emission {
public:
  /// `output` is what the printer writes to, unbuffered.
  Emission(llvm::AsmPrinter& printer, const llvm::SmallVectorImpl<char>& output,
           const llvm::Module& module, CodeGenSteps& steps);

  /// Assembly without comments has no occupancy, but a remark does.
  void hear(const llvm::DiagnosticInfo& remark);

  void addStep(trace::Step step, trace::Writer& writer);

private:
  class Handler;

  /// What one machine instruction printed. Those of a bundle have the same range.
  struct Output {
    std::size_t begin = 0;
    std::size_t end = 0;
    trace::InstructionId id;
    trace::Instruction facts;
  };
  struct Emitted {
    std::vector<Output> pieces;
    Pressure pressure;
    std::vector<trace::Allocation> allocations;
    std::string occupancy;
  };

  static std::vector<trace::InstructionId> identify(text::AssemblyFunction& function,
                                                    Emitted emitted, trace::Writer& writer);

  const llvm::SmallVectorImpl<char>& output_;
  CodeGenSteps& steps_;
  Allocations allocations_;
  std::unordered_map<trace::SymbolId, Emitted> functions_;
  float seconds_ = 0;
};

} // namespace lanescope::engine
