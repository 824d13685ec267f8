// Code generation, as llc does it, pass by pass.
#pragma once

#include "core/engine/llvm/Timeline.h"

namespace llvm {
class MIRParser;
}

namespace lanescope::engine {

struct CodeGenJob {
  /// Whether the module is the run's input, and not what earlier steps left.
  bool isInput = false;
  /// Set if the module has machine functions, which it has yet to read.
  llvm::MIRParser* machineCode = nullptr;
  /// llc's `-run-pass` and `-passes`. With either, only these run, and the result is MIR.
  std::vector<std::string> runPasses;
  std::string pipeline;
  bool verifies = true;
  /// Whether the process is to outlive a crash or a fatal error. The module is then in no state to
  /// be destroyed.
  bool survives = false;
};

struct Generated {
  std::string output;
  /// If there are any, there is no output.
  std::vector<trace::Diagnostic> errors;
};

/// Makes known every pass that llc knows.
void registerBackEnd();

/// The timeline watches the module, which is of no use afterwards.
Generated generate(llvm::Module& module, llvm::TargetMachine& machine, const CodeGenJob& job,
                   Timeline& timeline, Recording& recording);

/// Makes it the run's result, or its errors. Returns an exit status.
int conclude(Generated generated, Recording& recording);

} // namespace lanescope::engine
