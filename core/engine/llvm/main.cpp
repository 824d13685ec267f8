// lanescope-engine: opt's own driver, with a recorder hooked into its pass instrumentation.
#include "core/engine/llvm/Catalog.h"
#include "core/engine/llvm/Timeline.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/Support/CommandLine.h>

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

int recordOpt(Request& request) {
  // Never destroyed, since it holds handles on a module that opt destroys first.
  static auto* const timeline = new Timeline(Recording::start(request), makeMachine);
  const std::function<void(PassBuilder&)> hook = [](PassBuilder& builder) {
    timeline->attach(builder, optionOfOpt<std::string>("passes"),
                     optionOfOpt<bool>("disable-verify") ? 1 : 2);
  };
  request.flags.insert(request.flags.begin(), "-S");
  std::vector<char*> arguments = makeArguments("opt", request.flags);
  const int status = optMain(static_cast<int>(arguments.size()) - 1, arguments.data(), hook);
  if (status == 0)
    timeline->finish();
  return status;
}

} // namespace

int main(int argc, char** argv) {
  return serve(argc, argv, printCatalog, recordOpt);
}
