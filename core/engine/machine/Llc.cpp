#include "core/engine/machine/Llc.h"

#include "core/engine/dumps/Driver.h"
#include "core/engine/llvm/Fatal.h"
#include "core/engine/llvm/internals/Options.h"
#include "core/engine/machine/BackEnd.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/Signals.h>
#include <llvm/TargetParser/Host.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

struct LlcFlags {
  CodeGenJob job{.isInput = true};
  std::string triple;
  unsigned level = 2;
  bool verbose = true;
  /// Those that LLVM's library reads itself.
  std::vector<std::string> rest;
};

/// Returns whether it is one that we know.
bool take(const std::string& flag, LlcFlags& flags) {
  const StringRef name = plan::flagName(flag);
  const StringRef value = StringRef(flag).split('=').second;
  const bool on = value.empty() || value == "1" || value == "true";
  if (const StringRef digit = name == "O" ? value : name.substr(1);
      name.starts_with("O") && digit.size() == 1)
    return !digit.getAsInteger(4, flags.level);
  if (name == "mtriple")
    flags.triple = value.empty() ? "" : Triple::normalize(value);
  else if (name == "run-pass")
    for (const StringRef pass : split(value, ','))
      flags.job.runPasses.push_back(pass.str());
  else if (name == "passes")
    flags.job.pipeline = value;
  else if (name == "disable-verify")
    flags.job.verifies = !on;
  else if (name == "asm-verbose")
    flags.verbose = on;
  else if (internals::isLibraryOption(name))
    flags.rest.push_back(flag);
  else
    return name == "x";
  return flag.starts_with('-');
}

/// Nothing where the real llc is needed, if only to say what is wrong.
std::optional<LlcFlags> read(const Task& task) {
  LlcFlags flags;
  if (!all_of(withoutDumpFlags(task.flags), [&](const auto& flag) { return take(flag, flags); }))
    return std::nullopt;
  const CodeGenJob& job = flags.job;
  const bool named = !job.runPasses.empty() || !job.pipeline.empty();
  const auto isKnown = [](const std::string& name) {
    const PassInfo* info = Pass::lookupPassInfo(name);
    return name == "none" || (info && info->getNormalCtor());
  };
  const auto limits = [](const std::string& flag) {
    return plan::flagName(flag).starts_with("start-") || plan::flagName(flag).starts_with("stop-");
  };
  if (named &&
      (task.source != protocol::Source::LlcOnMir || any_of(flags.rest, limits) ||
       !all_of(job.runPasses, isKnown) || (!job.runPasses.empty() && !job.pipeline.empty())))
    return std::nullopt;
  return flags;
}

[[noreturn]] void refuse(const Twine& message) {
  errs() << "error: " << message << '\n';
  std::exit(1);
}

void setAttributes(Function& function) {
  codegen::setFunctionAttributes(codegen::getCPUStr(), codegen::getFeaturesStr(), function);
}

struct Input {
  std::unique_ptr<TargetMachine> machine;
  std::unique_ptr<MIRParser> parser;
  std::unique_ptr<Module> module;
};

Input readInput(const Task& task, const LlcFlags& flags, LLVMContext& context) {
  Input input;
  const auto chooseTarget = [&](StringRef own, StringRef) -> std::optional<std::string> {
    auto machine = makeAsLlc(!flags.triple.empty() ? flags.triple
                             : own.empty()         ? sys::getDefaultTargetTriple()
                                                   : own.str(),
                             task, flags.level);
    if (!machine)
      refuse(toString(machine.takeError()));
    input.machine = std::move(*machine);
    return input.machine->createDataLayout().getStringRepresentation();
  };
  auto text = MemoryBuffer::getSTDIN();
  if (!text)
    refuse(text.getError().message());
  SMDiagnostic unread;
  if (task.source == protocol::Source::LlcOnMir) {
    input.parser = createMIRParser(std::move(*text), context, setAttributes);
    input.module = input.parser ? input.parser->parseIRModule(chooseTarget) : nullptr;
  } else {
    input.module = parseIR(**text, unread, context, ParserCallbacks(chooseTarget));
  }
  if (!input.module || !input.machine) {
    unread.print(nullptr, errs());
    std::exit(1);
  }

  Module& module = *input.module;
  if (module.getSourceFileName() == module.getModuleIdentifier())
    module.setSourceFileName(task.inputName);
  module.setModuleIdentifier(task.inputName);
  if (!flags.triple.empty())
    module.setTargetTriple(Triple(flags.triple));
  if (const auto model = module.getCodeModel(); model && !codegen::getExplicitCodeModel())
    input.machine->setCodeModel(*model);
  input.machine->Options.MCOptions.AsmVerbose = flags.verbose;
  if (flags.job.verifies && verifyModule(module, &errs()))
    refuse("input module is broken!");
  for_each(module, setAttributes);
  return input;
}

} // namespace

Expected<std::unique_ptr<TargetMachine>> makeAsLlc(const std::string& triple, const Task& task,
                                                   unsigned level) {
  auto made = codegen::createTargetMachineForTriple(triple, static_cast<CodeGenOptLevel>(level));
  if (!made)
    return made;
  std::unique_ptr<TargetMachine>& machine = *made;
  // The task may know the CPU where the flags do not.
  if (!task.cpu.empty() && codegen::getMCPU().empty())
    machine.reset(machine->getTarget().createTargetMachine(
        machine->getTargetTriple(), task.cpu, task.features, machine->Options,
        codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(), machine->getOptLevel()));
  machine->Options.MCOptions.AsmVerbose = true;
  machine->Options.MCOptions.MCUseDwarfDirectory = MCTargetOptions::DefaultDwarfDirectory;
  machine->Options.VerifyArgABICompliance = 0;
  return made;
}

std::optional<int> recordLlc(Task& task) {
  static const codegen::RegisterCodeGenFlags registered;
  registerBackEnd();
  std::optional<LlcFlags> flags = read(task);
  if (!flags)
    return std::nullopt;

  Recording& recording = Recording::start(task);
  const std::vector<char*> arguments = makeArguments("llc", flags->rest);
  const int count = static_cast<int>(arguments.size()) - 1;
  const PrettyStackTraceProgram program(count, arguments.data());
  sys::PrintStackTraceOnErrorSignal("llc");
  install_out_of_memory_new_handler();
  cl::ParseCommandLineOptions(count, arguments.data());

  // None is destroyed: that takes time, and a back end that failed may have left them unfit for it.
  auto& context = *new LLVMContext;
  auto& input = *new Input;
  onFatalError([](const char* message) { refuse(Twine(message) + "\nllc was starting"); },
               [&] { input = readInput(task, *flags, context); });
  const std::string triple = input.machine->getTargetTriple().str();
  auto& timeline = *new Timeline(
      recording, [&](const Module&) { return cantFail(makeAsLlc(triple, task, flags->level)); });
  timeline.watch(*input.module, {.name = task.inputName, .triple = triple});
  flags->job.machineCode = input.parser.get();
  return conclude(generate(*input.module, *input.machine, flags->job, timeline, recording),
                  recording);
}

} // namespace lanescope::engine
