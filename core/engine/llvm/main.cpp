// lanescope-engine: opt's own driver, with a recorder hooked into its pass instrumentation.
#include "core/engine/dumps/Driver.h"
#include "core/engine/llvm/BackEnd.h"
#include "core/engine/llvm/Catalog.h"
#include "core/engine/llvm/Timeline.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

// LLVMOptDriver installs no header for its entry point.
extern "C" int optMain(int argc, char** argv,
                       llvm::ArrayRef<std::function<void(llvm::PassBuilder&)>> callbacks);

namespace {

using namespace llvm;
using namespace lanescope::engine;

template <typename T>
T optionOfOpt(StringRef name) {
  return static_cast<cl::opt<T>*>(cl::getRegisteredOptions()[name])->getValue();
}

std::unique_ptr<TargetMachine> makeMachine(const Module& module) {
  // Where this fails, opt has warned of the same.
  return expectedToOptional(codegen::createTargetMachineForTriple(module.getTargetTriple().str(),
                                                                  CodeGenOptLevel::None))
      .value_or(nullptr);
}

/// As llc makes it.
std::unique_ptr<TargetMachine> makeBackEnd(const Module& module, unsigned level) {
  auto machine =
      expectedToOptional(codegen::createTargetMachineForTriple(module.getTargetTriple().str(),
                                                               static_cast<CodeGenOptLevel>(level)))
          .value_or(nullptr);
  if (machine)
    machine->Options.MCOptions.AsmVerbose = true;
  return machine;
}

/// Compiles a module's text or bitcode, as llc would.
int lower(Recording& recording, BackEnd& backEnd, const std::string& text) {
  static LLVMContext context; // The back end may leave it in no state to be destroyed.
  SMDiagnostic unused;
  Module* module = parseIR({text, ""}, unused, context).release();
  std::string failure = "the module names no target. Give one with --mtriple";
  if (module && module->getTargetTriple().getArch() != Triple::UnknownArch) {
    const unsigned level = recording.request.level;
    Expected<std::string> assembly =
        backEnd.generate(*module, [level](const Module& each) { return makeBackEnd(each, level); });
    if (assembly) {
      recording.writer.setResult(std::move(*assembly));
      return 0;
    }
    failure = toString(assembly.takeError());
  }
  errs() << "error: cannot go on to assembly: " << failure << '\n';
  return 1;
}

/// What to do once opt has written its result, and before it shuts LLVM down.
std::function<void()> beforeShutdown;

int recordOpt(Request& request) {
  if (!request.drive.empty())
    return recordDumps(request, nameOfPass);
  Recording& recording = Recording::start(request);
  // Never destroyed, since it holds handles on a module that opt destroys first.
  static auto* const timeline = new Timeline(recording, makeMachine);
  std::optional<BackEnd> backEnd;
  int lowered = 0;
  if (!request.written.empty())
    timeline->afterInput = [&](const Module& module) {
      learnSources(module, makeMachine, optionOfOpt<std::string>("passes"), request.written,
                   *timeline);
    };
  if (request.lowering != Request::Lowering::None)
    timeline->beforeClosing = [&](const Module& module) {
      backEnd.emplace(module, *timeline, recording);
      // opt hands llc text, but clang hands its back end the module itself, with its order of uses.
      std::string bitcode;
      if (raw_string_ostream stream(bitcode); !request.written.empty())
        WriteBitcodeToFile(module, stream, true);
      beforeShutdown = [&, bitcode] {
        const std::string text = timeline->finish();
        lowered = lower(recording, *backEnd, bitcode.empty() ? text : bitcode);
      };
    };
  const std::function<void(PassBuilder&)> hook = [](PassBuilder& builder) {
    timeline->attach(builder, optionOfOpt<std::string>("passes"),
                     optionOfOpt<bool>("disable-verify") ? 1 : 2);
  };
  request.flags.insert(request.flags.begin(), "-S");
  std::vector<char*> arguments = makeArguments("opt", request.flags);
  if (const int status = optMain(static_cast<int>(arguments.size()) - 1, arguments.data(), hook);
      status != 0)
    return status;
  if (!backEnd)
    timeline->finish();
  return lowered;
}

} // namespace

// The linker sends optMain's call of ~InitLLVM here.
// NOLINTBEGIN(misc-use-internal-linkage): the linker must see them
void shutDown(void* initialised) asm("__real_" LANESCOPE_SHUTDOWN);
void leaveDriver(void* initialised) asm("__wrap_" LANESCOPE_SHUTDOWN);
// NOLINTEND(misc-use-internal-linkage)

void leaveDriver(void* initialised) {
  if (beforeShutdown)
    beforeShutdown();
  shutDown(initialised);
}

int main(int argc, char** argv) {
  return serve(argc, argv, printCatalog, recordOpt);
}
