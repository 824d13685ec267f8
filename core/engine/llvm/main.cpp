// lanescope-engine: opt's own driver, with a recorder hooked into its pass instrumentation.
#include "core/engine/dumps/Driver.h"
#include "core/engine/inquiry/Answer.h"
#include "core/engine/llvm/Catalog.h"
#include "core/engine/llvm/Optimiser.h"
#include "core/engine/llvm/Timeline.h"
#include "core/engine/llvm/internals/OptDriver.h"
#include "core/engine/llvm/internals/Options.h"
#include "core/engine/machine/BackEnd.h"
#include "core/engine/machine/Llc.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

namespace {

using namespace llvm;
using namespace lanescope;
using namespace lanescope::engine;

std::unique_ptr<TargetMachine> makeMachine(const Module& module) {
  // Where this fails, opt has warned of the same.
  return expectedToOptional(codegen::createTargetMachineForTriple(module.getTargetTriple().str(),
                                                                  CodeGenOptLevel::None))
      .value_or(nullptr);
}

/// Compiles a module's text or bitcode, as llc would.
int lower(Recording& recording, Timeline& timeline, ArrayRef<Legacy> legacies,
          const std::string& text) {
  // None is destroyed: that takes time, and a back end that failed may have left them unfit for it.
  auto& context = *new LLVMContext;
  SMDiagnostic unused;
  Module* module = parseIR({text, ""}, unused, context).release();
  const MakeMachine makeBackEnd = [&task = recording.task](const Module& each) {
    return expectedToOptional(makeAsLlc(each.getTargetTriple().str(), task, task.level))
        .value_or(nullptr);
  };
  TargetMachine* machine = module ? makeBackEnd(*module).release() : nullptr;
  if (!machine) {
    errs() << "error: cannot go on to assembly: the module names no target. Give one with "
              "--mtriple\n";
    return 1;
  }
  module->setModuleIdentifier(recording.task.inputName);
  timeline.moveTo(*module, legacies, makeBackEnd);
  return conclude(generate(*module, *machine, {}, timeline, recording), recording);
}

int recordOpt(Task& task) {
  using enum protocol::Source;
  if (const bool llc = task.source == Llc || task.source == LlcOnMir; llc && task.toolchain.empty())
    if (const auto status = recordLlc(task))
      return *status;
  if (task.source != Engine)
    return recordDumps(task, ownCompiler());
  Recording& recording = Recording::start(task);
  // Never destroyed, since it holds handles on a module that opt destroys first.
  static auto* const timeline = new Timeline(recording, makeMachine);
  std::vector<Legacy> legacies;
  std::string bitcode;
  int lowered = 0;
  if (!task.written.empty())
    timeline->afterInput = [&](const Module& module) {
      learnSources(module, makeMachine, internals::pipelineOfOpt(),
                   {task.written.begin(), task.written.end()}, *timeline);
    };
  if (task.lowering != plan::Lowering::None)
    timeline->beforeClosing = [&](const Module& module) {
      legacies = timeline->watcher().legacies();
      // opt hands llc text, but clang hands its back end the module itself, with its order of uses.
      if (raw_string_ostream stream(bitcode); !task.written.empty())
        WriteBitcodeToFile(module, stream, true);
    };
  const auto beforeShutdown = [&] {
    if (legacies.empty())
      return;
    const std::string text = timeline->finish();
    lowered = lower(recording, *timeline, legacies, bitcode.empty() ? text : bitcode);
  };
  const std::function<void(PassBuilder&)> hook = [](PassBuilder& builder) {
    timeline->attach(builder, internals::pipelineOfOpt(), internals::optVerifies() ? 2 : 1);
  };
  task.flags.insert(task.flags.begin(), "-S");
  std::vector<char*> arguments = makeArguments("opt", task.flags);
  if (const int status = internals::runOpt(arguments, hook, beforeShutdown); status != 0)
    return status;
  if (legacies.empty()) {
    timeline->finish();
    recording.warnOfSkips();
  }
  return lowered;
}

} // namespace

int main(int argc, char** argv) {
  return serve(argc, argv, catalogOf, recordOpt, answer);
}
