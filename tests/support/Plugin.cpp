// A pass plugin. make-cold marks every function so; hang, hog and break-ir do as they say.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include <fstream>
#include <thread>

namespace {

using namespace llvm;

struct Misbehave : PassInfoMixin<Misbehave> {
  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) const {
    for (std::vector<std::string> hoard; how == "hog";)
      hoard.emplace_back(std::size_t{1} << 24, 'x');
    if (const char* sign = std::getenv("LANESCOPE_TEST_HANGING"); sign && how == "hang")
      std::ofstream(sign).put('\n');
    while (how == "hang")
      std::this_thread::sleep_for(std::chrono::seconds(1));
    for (Function& function : module)
      if (how == "make-cold")
        function.addFnAttr(Attribute::Cold);
      else if (!function.empty())
        function.back().getTerminator()->eraseFromParent();
    return PreservedAnalyses::none();
  }

  std::string how;
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "lanescope-test", "1", [](PassBuilder& builder) {
            builder.registerPipelineParsingCallback([](StringRef name, ModulePassManager& passes,
                                                       ArrayRef<PassBuilder::PipelineElement>) {
              const bool ours = is_contained({"make-cold", "hang", "hog", "break-ir"}, name);
              if (ours)
                passes.addPass(Misbehave{{}, name.str()});
              return ours;
            });
          }};
}
