#include "core/engine/machine/BackEnd.h"

#include "core/engine/llvm/Fatal.h"
#include "core/engine/machine/Blame.h"
#include "core/engine/machine/Emission.h"
#include "core/engine/machine/NewPasses.h"
#include "core/engine/machine/WatchedPasses.h"

#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/InitializePasses.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetLoweringObjectFile.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

class Generator {
public:
  Generator(Module& module, TargetMachine& machine, const CodeGenJob& job, Timeline& timeline,
            Recording& recording)
      : module_(module), machine_(machine), job_(job), recording_(recording),
        last_(timeline.stepFor("codegen", "AsmPrinter", 0)), steps_(module, timeline, recording) {}

  Generated run() {
    recording_.transcript.overhear = [this](const DiagnosticInfo& info) { return hear(info); };
    if (!recording_.skips.empty())
      module_.getContext().setOptPassGate(steps_);
    const auto work = [&] {
      if (job_.pipeline.empty())
        runLegacy();
      else if (Error error = runNewPasses(module_, machine_, job_, steps_, stream_))
        fail(toString(std::move(error)));
    };
    const auto blameFatal = [&](const char* message) {
      errors_.push_back(blame(message, nullptr, steps_, recording_.writer));
    };
    if (!job_.survives)
      onFatalError(
          [&](const char* message) {
            blameFatal(message);
            for (const trace::Diagnostic& error : errors_)
              recording_.writer.add(error);
            std::exit(1);
          },
          work);
    else if (const auto failure = attempt(work, blameFatal); failure && errors_.empty())
      fail(*failure);
    recording_.transcript.overhear = nullptr;
    if (!errors_.empty())
      return {.errors = std::move(errors_)};
    recording_.transcript.collect(trace::stepBefore(recording_.writer.nextStep()));
    if (emission_)
      emission_->addStep(last_, recording_.writer);
    return {std::string(output_)};
  }

private:
  void fail(StringRef message) {
    errors_.push_back(
        {.text = message.rtrim().str(), .step = trace::stepBefore(recording_.writer.nextStep())});
  }

  /// Like llc, it goes on after an error.
  bool hear(const DiagnosticInfo& info) {
    if (emission_)
      emission_->hear(info);
    if (info.getSeverity() != DS_Error)
      return false;
    if (const auto* unread = dyn_cast<DiagnosticInfoMIRParser>(&info)) {
      const SMDiagnostic& where = unread->getDiagnostic();
      errors_.push_back({.text = where.getMessage().str(),
                         .place = {std::max(where.getLineNo(), 0), where.getColumnNo() + 1}});
      return true;
    }
    const auto* assembly = dyn_cast<DiagnosticInfoInlineAsm>(&info);
    // LLVM complains of a bad attribute each time that it reads it.
    if (const std::string message = messageOf(info); heard_.insert(message).second)
      errors_.push_back(blame(message, assembly ? assembly->getInstruction() : nullptr, steps_,
                              recording_.writer));
    return true;
  }

  void addNamedPasses(WatchedPasses& passes, MachineModuleInfoWrapperPass* code) {
    TargetPassConfig* config = machine_.createPassConfig(passes);
    config->setDisableVerify(!job_.verifies);
    passes.add(config);
    passes.add(code);
    config->printAndVerify("");
    for (const std::string& name : job_.runPasses) {
      if (name == "none")
        continue;
      Pass* pass = Pass::lookupPassInfo(name)->createPass();
      const std::string banner = "After " + pass->getPassName().str();
      config->addMachinePrePasses();
      passes.addNamed(pass);
      config->addMachinePostPasses(banner);
    }
    config->setInitialized();
    passes.add(createPrintMIRPass(stream_));
    passes.add(createFreeMachineFunctionPass());
  }

  void runLegacy() {
    const Triple& triple = module_.getTargetTriple();
    const TargetOptions& options = machine_.Options;
    WatchedPasses passes(steps_);
    passes.add(new TargetLibraryInfoWrapperPass(TargetLibraryInfoImpl(triple, options.VecLib)));
    passes.add(new RuntimeLibraryInfoWrapper(triple, options.ExceptionModel, options.FloatABIType,
                                             options.EABIVersion, options.MCOptions.ABIName,
                                             options.VecLib));
    auto* code = new MachineModuleInfoWrapperPass(&machine_);
    MachineModuleInfo& functions = code->getMMI();
    if (!job_.runPasses.empty())
      addNamedPasses(passes, code);
    else if (machine_.addPassesToEmitFile(passes, stream_, nullptr, CodeGenFileType::AssemblyFile,
                                          !job_.verifies, code))
      return fail("the target writes no assembly");
    machine_.getObjFileLowering()->Initialize(functions.getContext(), machine_);
    if (job_.machineCode && job_.machineCode->parseMachineFunctions(module_, functions))
      return errors_.empty() ? fail("the machine functions cannot be read") : void();

    steps_.open(
        job_.isInput, [&](const Function& each) { return functions.getMachineFunction(each); },
        job_.machineCode != nullptr);
    if (passes.printer())
      emission_.emplace(*passes.printer(), output_, module_, steps_);
    passes.run(module_);
  }

  Module& module_;
  TargetMachine& machine_;
  const CodeGenJob& job_;
  Recording& recording_;
  trace::Step last_;
  CodeGenSteps steps_;
  SmallString<0> output_;
  raw_svector_ostream stream_{output_};
  std::optional<Emission> emission_;
  StringSet<> heard_;
  std::vector<trace::Diagnostic> errors_;
};

} // namespace

void registerBackEnd() {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  for (const auto initialise : {initializeCore, initializeCodeGen, initializeScalarOpts,
                                initializeIPO, initializeVectorization, initializeTransformUtils,
                                initializeLowerIntrinsicsPass, initializeExpandReductionsPass,
                                initializeReplaceWithVeclibLegacyPass, initializeScavengerTestPass})
    initialise(*PassRegistry::getPassRegistry());
}

Generated generate(Module& module, TargetMachine& machine, const CodeGenJob& job,
                   Timeline& timeline, Recording& recording) {
  registerBackEnd();
  return Generator(module, machine, job, timeline, recording).run();
}

int conclude(Generated generated, Recording& recording) {
  recording.warnOfSkips();
  for (const trace::Diagnostic& error : generated.errors)
    recording.writer.add(error);
  if (generated.errors.empty())
    recording.writer.setResult(std::move(generated.output));
  return generated.errors.empty() ? 0 : 1;
}

} // namespace lanescope::engine
