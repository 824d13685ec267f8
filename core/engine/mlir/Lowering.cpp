#include "core/engine/mlir/Lowering.h"

#include "core/engine/llvm/Optimiser.h"
#include "core/engine/machine/BackEnd.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/Dialect/LLVMIR/LLVMAttrs.h>
#include <mlir/IR/IRMapping.h>
#include <mlir/Target/LLVMIR/Export.h>
#include <mlir/Target/LLVMIR/LLVMTranslationInterface.h>

namespace lanescope::engine {
namespace {

using namespace mlir;
using gpu::CompilationTarget;

/// While one lives, MLIR's errors go to it alone: a test does not expect those of our lowering.
struct Errors {
  explicit Errors(MLIRContext* context)
      : handler(context, [this](Diagnostic& diagnostic) {
          if (first.empty() && diagnostic.getSeverity() == DiagnosticSeverity::Error)
            first = diagnostic.str();
        }) {}

  std::string first;
  ScopedDiagnosticHandler handler;
};

SmallVector<gpu::GPUModuleOp> gpuModulesIn(Operation* anchor) {
  SmallVector<gpu::GPUModuleOp> modules;
  for (Region& region : anchor->getRegions())
    llvm::append_range(modules, region.getOps<gpu::GPUModuleOp>());
  return modules;
}

bool isInLlvmDialect(Operation* module) {
  bool hasBody = false;
  const WalkResult walk = module->walk([&](Operation* op) {
    const StringRef dialect = op->getName().getDialectNamespace();
    hasBody = hasBody || (dialect == "llvm" && isFunction(op) && !op->getRegion(0).empty());
    const bool translates = op->getDialect() && dialect != "builtin" && dialect != "gpu" &&
                            dialect != "spirv" &&
                            isa<LLVMTranslationDialectInterface>(op->getDialect());
    return WalkResult(success(op == module || translates));
  });
  return hasBody && !walk.wasInterrupted();
}

/// Translation keeps lines only in a function that has a subprogram.
void giveIdsAsLines(Operation* original, const IRMapping& copies, const OpWatcher& watcher) {
  MLIRContext* context = original->getContext();
  const auto distinct = [&] { return DistinctAttr::create(UnitAttr::get(context)); };
  const auto at = [&](trace::InstructionId id) {
    return FileLineColLoc::get(context, "ids", lineOf(id), 0);
  };
  const auto file = LLVM::DIFileAttr::get(context, "ids", "");
  const auto unit = LLVM::DICompileUnitAttr::get(distinct(), llvm::dwarf::DW_LANG_C, file,
                                                 StringAttr::get(context), true,
                                                 LLVM::DIEmissionKind::LineTablesOnly);
  original->walk([&](Operation* op) {
    if (!isFunction(op) || op->getRegion(0).empty())
      return;
    const auto name = StringAttr::get(context, symbolNameOf(op));
    const auto subprogram =
        LLVM::DISubprogramAttr::get(context, distinct(), unit, file, name, name, file, 0, 0,
                                    LLVM::DISubprogramFlags::Definition,
                                    LLVM::DISubroutineTypeAttr::get(context, 0, {}), {}, {});
    copies.lookup(op)->setLoc(FusedLoc::get(context, {at({})}, subprogram));
    for (const OpIds::Entry& entry : watcher.opsOf(op))
      copies.lookup(entry.op)->setLoc(at(entry.id));
  });
}

} // namespace

void Lowering::add(Operation* module, ArrayRef<Attribute> targets, const OpWatcher& watcher) {
  IRMapping copies;
  jobs_.push_back(
      {module->clone(), module->clone(copies), watcher.pathOf(module), llvm::to_vector(targets)});
  giveIdsAsLines(module, copies, watcher);
}

void Lowering::serialiseWithoutSdk(Operation* op, const BinaryOptions& options) {
  auto module = cast<gpu::GPUModuleOp>(op);
  const CompilationTarget wanted = options.format.value_or(CompilationTarget::Assembly);
  const Errors errors(op->getContext()); // The pass itself will meet and report any.
  SmallVector<std::unique_ptr<Device>> devices;
  std::vector<std::string> warnings;
  bool passCanDoIt = true;
  for (const Attribute target : module.getTargetsAttr()) {
    Device* device = devices.emplace_back(Device::make(op, target, options)).get();
    if (!device)
      continue;
    const std::string tool = device->missingTool(wanted);
    if (wanted > CompilationTarget::Assembly && (!tool.empty() || recording_.task.confined)) {
      passCanDoIt = false;
      warnings.push_back((tool.empty()
                              ? "Making a binary starts the vendor's tools, which needs --trust"
                              : tool + " was not found") +
                         ", so gpu-module-to-binary stops at " + device->language().str());
    }
    if (device->hasLibraries())
      continue;
    llvm::LLVMContext context;
    const std::unique_ptr<Device> trial = Device::make(op, target, options);
    if (const auto linked = trial->translate(context); linked && trial->link(*linked))
      if (std::string missing = trial->missingLibraries(*linked); !missing.empty()) {
        passCanDoIt = false;
        warnings.push_back(std::move(missing));
      }
  }
  if (passCanDoIt)
    return;

  SmallVector<Attribute> objects;
  for (const auto& [attribute, device] : llvm::zip(module.getTargetsAttr(), devices)) {
    const auto target = cast<gpu::TargetAttrInterface>(attribute);
    const bool stops = device && (recording_.task.confined || !device->missingTool(wanted).empty());
    const CompilationTarget format = stops ? std::min(wanted, CompilationTarget::Assembly) : wanted;
    const auto object =
        device ? device->serialise(format) : target.serializeToObject(op, options.as(format));
    if (!object)
      return;
    objects.push_back(target.createObject(op, *object, options.as(format)));
  }
  OpBuilder builder(op);
  gpu::BinaryOp::create(builder, op->getLoc(), module.getName(), module.getOffloadingHandlerAttr(),
                        objects);
  op->erase();
  for (const std::string& warning : warnings)
    recording_.transcript.warn(warning);
}

void Lowering::beforeBinaries(Operation* anchor, StringRef pass, const OpWatcher& watcher) {
  const BinaryOptions options(pass, anchor->getContext());
  for (gpu::GPUModuleOp module : gpuModulesIn(anchor)) {
    if (!module.getTargetsAttr() || !options.format)
      return; // The pass will refuse.
    if (recording_.task.lowering != plan::Lowering::None) {
      add(module, module.getTargetsAttr().getValue(), watcher);
      jobs_.back().options = options;
      jobs_.back().waiting = true;
    }
    serialiseWithoutSdk(module, options);
  }
}

void Lowering::afterBinaries(Operation* anchor) {
  for (Job& job : jobs_)
    if (std::exchange(job.waiting, false))
      if (auto binary = dyn_cast_if_present<gpu::BinaryOp>(SymbolTable::lookupNearestSymbolFrom(
              anchor, SymbolTable::getSymbolName(*job.module))))
        for (const auto object : binary.getObjects().getAsRange<gpu::ObjectAttr>())
          job.embedded.push_back(object.getFormat() == CompilationTarget::Assembly
                                     ? std::optional(object.getObject().str())
                                     : std::nullopt);
}

void Lowering::addWhatIsLeft(Operation* root, const OpWatcher& watcher) {
  const Task& task = recording_.task;
  // Beside device code, any other module is the host's.
  const bool hasDeviceCode =
      !jobs_.empty() ||
      root->walk([](gpu::GPUModuleOp) { return WalkResult::interrupt(); }).wasInterrupted();
  root->walk([&](Operation* op) {
    auto device = dyn_cast<gpu::GPUModuleOp>(op);
    if ((!device && (hasDeviceCode || !isa<ModuleOp>(op))) || !isInLlvmDialect(op))
      return;
    if (device && device.getTargetsAttr())
      add(op, device.getTargetsAttr().getValue(), watcher);
    else
      add(op, guessTarget(op, task.triple, task.cpu, task.features), watcher);
  });
}

std::string Lowering::lower(const Job& job, std::size_t target, trace::ModuleId parent) {
  trace::Writer& writer = recording_.writer;
  const Errors errors(job.module.get()->getContext());
  const std::unique_ptr<Device> device =
      Device::make(*job.module, job.targets[target], job.options);
  if (job.targets[target] && (!device || !device->makeMachine()))
    return "only NVVM and ROCDL targets can be stepped";

  // Leaked if the back end gives up, since it may leave them in no state to be destroyed.
  auto context = std::make_unique<llvm::LLVMContext>();
  const trace::Activity translating{writer.intern("mlir-to-llvmir"), writer.intern("module")};
  writer.setRunning(translating);
  Stopwatch clock;
  std::unique_ptr<llvm::Module> module =
      device ? device->translate(*context) : translateModuleToLLVMIR(*job.module, *context);
  if (!module)
    return errors.first;
  const float translation = clock.seconds();

  const MakeMachine makeMachine = [&](const llvm::Module&) {
    return device ? device->makeMachine() : nullptr;
  };
  const std::string title = (job.scope.empty() ? "module" : job.scope) +
                            (device ? " for " + device->cpu().str() : " in LLVM IR");
  auto timeline = std::make_unique<Timeline>(recording_, makeMachine);
  timeline->watch(*module,
                  {.name = title,
                   .parent = parent,
                   .scope = job.scope,
                   .backEndFlags = device ? device->llcFlags() : std::vector<std::string>()},
                  writer.add(trace::Group{{trace::UnitKind::Op, writer.intern(title)}}));
  Shadow shadow;
  shadow.module = translateModuleToLLVMIR(*job.shadow, *shadow.context, "", true);
  if (shadow.module)
    for (const llvm::Function& function : *shadow.module)
      timeline->watcher().sources().learn(function);
  timeline->record(timeline->stepFor("mlir-to-llvmir", "ModuleTranslation", translation));
  if (!device)
    return "";

  clock = {};
  if (!device->link(*module))
    return errors.first;
  if (const std::string missing = device->missingLibraries(*module); !missing.empty())
    recording_.transcript.warn(missing);
  timeline->record(timeline->stepFor("link-device-libraries", "Linker", clock.seconds()));
  optimise(*module, makeMachine, device->level(), *timeline);
  std::unique_ptr<llvm::TargetMachine> machine = device->makeMachine();
  const auto [assembly, failures] =
      generate(*module, *machine, {.verifies = false, .survives = true}, *timeline, recording_);
  if (!failures.empty()) {
    std::ignore =
        std::tuple(timeline.release(), module.release(), machine.release(), context.release());
    return "the back end gave up: " + failures.front().text;
  }
  if (target < job.embedded.size() && job.embedded[target].value_or(assembly) != assembly &&
      recording_.skips.empty())
    recording_.transcript.warn("The assembly of " + title +
                               " differs from what gpu-module-to-binary embedded. Trust that one; "
                               "this is a bug in Lanescope");
  return "";
}

bool Lowering::run(Operation* root, trace::ModuleId module, const OpWatcher& watcher) {
  const plan::Lowering wish = recording_.task.lowering;
  if (wish == plan::Lowering::None)
    return true;
  recording_.writer.endRehearsal();
  addWhatIsLeft(root, watcher);
  bool failed = false;
  for (const Job& job : std::exchange(jobs_, {}))
    for (std::size_t target = 0; target < job.targets.size(); ++target)
      if (const std::string reason = lower(job, target, module); !reason.empty()) {
        failed = wish == plan::Lowering::Require;
        recording_.writer.add(trace::Diagnostic{
            .severity = failed ? trace::Severity::Error : trace::Severity::Warning,
            .text = "cannot lower " + (job.scope.empty() ? "the module" : '@' + job.scope) + ": " +
                    reason,
            .step = trace::StepIndex(recording_.writer.nextStep().value - 1)});
      }
  return !failed;
}

} // namespace lanescope::engine
