// One test for each reach past LLVM's public API. A failure here means that LLVM has changed under
// the file of core/engine/llvm/internals that the suite is named after.
#include "core/engine/llvm/internals/Marks.h"
#include "core/engine/llvm/internals/Members.h"
#include "core/engine/llvm/internals/OptDriver.h"
#include "core/engine/llvm/internals/Options.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace lanescope::tests {
namespace {

using namespace llvm;
namespace internals = engine::internals;

class Members : public testing::Test {
protected:
  Module& parse(StringRef text) {
    SMDiagnostic error;
    module_ = parseAssemblyString(text, error, context_);
    if (!module_)
      throw std::runtime_error(error.getMessage().str());
    return *module_;
  }

  LLVMContext context_;

private:
  std::unique_ptr<Module> module_;
};

TEST_F(Members, AFunctionLentToAnEmptyModulePrintsWithoutItsOwnModulesNumbers) {
  Module& home = parse("define void @other() noinline { ret void }\n"
                       "define i32 @f(i32) nounwind { %2 = add i32 %0, 1 ret i32 %2 }");
  Function& function = *home.getFunction("f");
  const auto printed = [&] {
    std::string text;
    raw_string_ostream(text) << static_cast<const Value&>(function);
    return text;
  };
  ASSERT_NE(printed().find(" #1 {"), std::string::npos);

  Module empty("", context_);
  internals::setParent(function, &empty);
  const std::string alone = printed();
  internals::setParent(function, &home);

  EXPECT_EQ(alone.find(" #1 {"), std::string::npos) << "the printer still walks the whole module";
  EXPECT_NE(alone.find("%2 = add i32 %0, 1"), std::string::npos) << alone;
  EXPECT_EQ(home.getFunction("f"), &function);
  EXPECT_TRUE(empty.empty());
}

TEST_F(Members, OneWordTellsApartInstructionsThatDifferOnlyInAKeyword) {
  for (const auto& [one, other] : std::initializer_list<std::pair<std::string, std::string>>{
           {"load i32, ptr %p, align 4", "load i32, ptr %p, align 8"},
           {"load i32, ptr %p, align 4", "load volatile i32, ptr %p, align 4"},
           {"load atomic i32, ptr %p acquire, align 4", "load atomic i32, ptr %p seq_cst, align 4"},
           {"icmp eq ptr %p, null", "icmp ne ptr %p, null"},
           {"atomicrmw add ptr %p, i32 1 seq_cst", "atomicrmw sub ptr %p, i32 1 seq_cst"},
           {"call i32 %p()", "tail call i32 %p()"},
           {"call i32 %p()", "call fastcc i32 %p()"}}) {
    const BasicBlock& block =
        parse(("define void @f(ptr %p) {\n%a = " + Twine(one) + "\n%b = " + other + "\nret void }")
                  .str())
            .begin()
            ->front();
    EXPECT_NE(internals::subclassData(block.front()),
              internals::subclassData(*block.front().getNextNode()))
        << one << " and " << other << " would have one fingerprint";
  }
}

TEST_F(Members, TheTrackersTableGivesTheNumbersThatItPrints) {
  const Module empty("", context_);
  ModuleSlotTracker tracker(&empty, false);
  AbstractSlotTrackerStorage& slots = internals::metadataSlotsOf(tracker);
  const MDNode* first = MDNode::get(context_, MDString::get(context_, "first"));
  const MDNode* second = MDNode::get(context_, MDString::get(context_, "second"));
  slots.createMetadataSlot(first);
  slots.createMetadataSlot(second);
  std::string text;
  raw_string_ostream stream(text);
  second->printAsOperand(stream, tracker);
  EXPECT_EQ(text, "!1");
  EXPECT_EQ(slots.getMetadataSlot(second), 1);
}

TEST_F(Members, TheCallbacksListEveryPassByItsClass) {
  PassInstrumentationCallbacks callbacks;
  const PassBuilder builder(nullptr, {}, std::nullopt, &callbacks);
  EXPECT_EQ(internals::passNamesOf(callbacks).lookup("InstCombinePass"), "instcombine");
}

TEST(Marks, ANewInstructionHasNoneAlsoAsACopyOrInAFreedOnesPlace) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  std::string unknown;
  const Triple triple("amdgcn-amd-amdhsa");
  const std::unique_ptr<TargetMachine> machine(
      TargetRegistry::lookupTarget(triple, unknown)
          ->createTargetMachine(triple, "gfx942", "", {}, {}));
  LLVMContext context;
  Module module("", context);
  MachineModuleInfo code(machine.get());
  MachineFunction& function = code.getOrCreateMachineFunction(
      *Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                        GlobalValue::ExternalLinkage, "f", module));
  const MCInstrDesc& copy = machine->getMCInstrInfo()->get(TargetOpcode::COPY);

  MachineInstr* first = function.CreateMachineInstr(copy, {});
  internals::markAsSeen(*first);
  EXPECT_TRUE(internals::wasSeen(*first));
  EXPECT_FALSE(internals::wasSeen(*function.CloneMachineInstr(first)));
  function.deleteMachineInstr(first);
  EXPECT_FALSE(internals::wasSeen(*function.CreateMachineInstr(copy, {})));
}

TEST(Options, EachIsFoundByItsNameAndType) {
  EXPECT_TRUE(internals::optVerifies());
  EXPECT_FALSE(internals::attributorPrintsStates());
  const std::array words{"opt", "-disable-verify", "-passes=dce", "-attributor-print-dep"};
  ASSERT_TRUE(cl::ParseCommandLineOptions(words.size(), words.data(), "", &errs()));
  EXPECT_FALSE(internals::optVerifies());
  EXPECT_EQ(internals::pipelineOfOpt(), "dce");
  EXPECT_TRUE(internals::attributorPrintsStates());
  cl::ResetAllOptionOccurrences();
}

TEST(Options, ThoseOfTheLibraryAreToldFromTheDriversOwn) {
  for (const char* name : {"mcpu", "global-isel", "stop-after", "amdgpu-enable-vopd"})
    EXPECT_TRUE(internals::isLibraryOption(name)) << name;
  for (const char* name : {"passes", "disable-output", "asm-verbose"})
    EXPECT_FALSE(internals::isLibraryOption(name)) << name;
}

/// In a child process, since opt shuts LLVM down.
TEST(OptDriver, HandsOverItsPassBuilderAndThenStopsBeforeShutdown) {
  std::vector<std::string> words{"opt", "-passes=dce", "-disable-output", "/dev/null"};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const auto hook = [](PassBuilder&) { errs() << "hooked "; };
  const auto last = [] { errs() << "with " << internals::pipelineOfOpt(); };
  EXPECT_EXIT(std::_Exit(internals::runOpt(arguments, hook, last)), testing::ExitedWithCode(0),
              "hooked with dce")
      << "optMain no longer calls its callbacks, or the linker's --wrap misses ~InitLLVM";
}

} // namespace
} // namespace lanescope::tests
