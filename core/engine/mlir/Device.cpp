#include "core/engine/mlir/Device.h"

#include "core/target/Target.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Target/TargetMachine.h>
#include <mlir/Target/LLVM/NVVM/Utils.h>
#include <mlir/Target/LLVM/ROCDL/Utils.h>

namespace lanescope::engine {
namespace {

using namespace mlir;
using gpu::CompilationTarget;
using llvm::sys::fs::can_execute;
using llvm::sys::fs::exists;

bool hasLibdevice(StringRef toolkit) {
  return !toolkit.empty() && exists(toolkit + "/nvvm/libdevice/libdevice.10.bc");
}

std::string tellUnresolved(const llvm::Module& module, ArrayRef<StringRef> prefixes,
                           StringRef opening, StringRef variable) {
  SmallVector<StringRef> names;
  for (const llvm::Function& function : module)
    if (function.isDeclaration() && llvm::any_of(prefixes, [&](StringRef prefix) {
          return function.getName().starts_with(prefix);
        }))
      names.push_back(function.getName());
  if (names.empty())
    return "";
  return (opening + ", so " + llvm::join(names, ", ") + (names.size() == 1 ? " stays" : " stay") +
          " unresolved. To link with the SDK, set " + variable)
      .str();
}

template <typename Serialiser>
class Stages : public Device, protected Serialiser {
public:
  template <typename Target>
  Stages(Operation* op, Target target, BinaryOptions options)
      : Serialiser(*op, target, options.as(CompilationTarget::Assembly)),
        options_(std::move(options)) {}

  StringRef cpu() const override { return this->chip; }
  unsigned level() const override { return static_cast<unsigned>(this->optLevel); }

  std::vector<std::string> llcFlags() const override {
    return {"-O" + std::to_string(level()), "-mcpu=" + cpu().str(),
            "-mattr=" + this->features.str()};
  }

  std::unique_ptr<llvm::TargetMachine> makeMachine() const override {
    std::string unknown;
    const llvm::Triple parsed(this->triple);
    const llvm::Target* found = llvm::TargetRegistry::lookupTarget(parsed, unknown);
    std::unique_ptr<llvm::TargetMachine> machine(
        found ? found->createTargetMachine(parsed, this->chip, this->features, {}, {}) : nullptr);
    if (machine)
      machine->setOptLevel(static_cast<llvm::CodeGenOptLevel>(this->optLevel));
    return machine;
  }

  std::unique_ptr<llvm::Module> translate(llvm::LLVMContext& context) override {
    std::unique_ptr<llvm::Module> translated = this->translateToLLVMIR(context);
    if (translated)
      this->setDataLayoutAndTriple(*translated);
    return translated;
  }

  bool link(llvm::Module& translated) override {
    this->handleModulePreLink(translated);
    auto libraries = this->loadBitcodeFiles(translated);
    return libraries && succeeded(this->linkFiles(translated, std::move(*libraries)));
  }

protected:
  BinaryOptions options_;
};

class Nvvm : public Stages<NVVM::SerializeGPUModuleBase> {
public:
  using Stages::Stages;

  StringRef language() const override { return "PTX"; }
  bool hasLibraries() const override { return hasLibdevice(getToolkitPath()); }

  std::string missingLibraries(const llvm::Module& linked) const override {
    return hasLibraries()
               ? ""
               : tellUnresolved(linked, {"__nv_"}, "CUDA's libdevice was not found", "CUDA_HOME");
  }

  std::string missingTool(CompilationTarget format) const override {
    const auto isMissing = [&](StringRef tool) {
      return !llvm::sys::Process::FindInEnvPath("PATH", tool) &&
             (getToolkitPath().empty() || !can_execute(getToolkitPath() + "/bin/" + tool));
    };
    return isMissing("ptxas")                                              ? "ptxas"
           : format == CompilationTarget::Fatbin && isMissing("fatbinary") ? "fatbinary"
                                                                           : "";
  }

  std::optional<SmallVector<char, 0>> serialise(CompilationTarget format) override {
    return cast<gpu::TargetAttrInterface>(target).serializeToObject(&module, options_.as(format));
  }
};

class Rocdl : public Stages<ROCDL::SerializeGPUModuleBase> {
public:
  using Stages::Stages;

  StringRef language() const override { return "AMDGCN assembly"; }
  bool hasLibraries() const override {
    return exists(getToolkitPath() + "/amdgcn/bitcode/ocml.bc");
  }

  std::string missingLibraries(const llvm::Module& linked) const override {
    return hasLibraries()
               ? ""
               : tellUnresolved(linked,
                                {"__ocml_", "__ockl_", "printf", "__atomic_work_item_fence"},
                                "ROCm's device libraries were not found", "ROCM_PATH");
  }

  std::string missingTool(CompilationTarget) const override {
    return can_execute(getToolkitPath() + "/llvm/bin/ld.lld") ? "" : "ROCm's ld.lld";
  }

  std::optional<SmallVector<char, 0>> serialise(CompilationTarget format) override {
    format_ = format;
    return run();
  }

private:
  std::optional<SmallVector<std::unique_ptr<llvm::Module>>>
  loadBitcodeFiles(llvm::Module& translated) override {
    if (!hasLibraries())
      deviceLibs = ROCDL::AMDGCNLibraries::None;
    return SerializeGPUModuleBase::loadBitcodeFiles(translated);
  }

  FailureOr<SmallVector<char, 0>> moduleToObject(llvm::Module& optimised) override {
    return moduleToObjectImpl(options_.as(format_), optimised);
  }

  CompilationTarget format_ = CompilationTarget::Assembly;
};

} // namespace

// "gpu-module-to-binary{format=isa l={a,b} opts= section= toolkit={a b}}"
BinaryOptions::BinaryOptions(StringRef spelling, MLIRContext* context) {
  for (StringRef rest = spelling.split('{').second.drop_back(); !rest.trim().empty();) {
    auto [name, value] = rest.ltrim().split('=');
    std::tie(value, rest) = value.consume_front("{") ? value.split('}') : value.split(' ');
    if (name == "format")
      format = llvm::StringSwitch<std::optional<CompilationTarget>>(value)
                   .Cases({"offloading", "llvm"}, CompilationTarget::Offload)
                   .Cases({"assembly", "isa"}, CompilationTarget::Assembly)
                   .Cases({"binary", "bin"}, CompilationTarget::Binary)
                   .Cases({"fatbinary", "fatbin"}, CompilationTarget::Fatbin)
                   .Default(std::nullopt);
    else if (name == "l")
      for (const StringRef library : llvm::split(value, ','))
        libraries.push_back(StringAttr::get(context, library));
    else if (name == "toolkit")
      toolkit = value;
    else if (name == "opts")
      toolFlags = value;
    else if (name == "section")
      section = value;
  }
}

gpu::TargetOptions BinaryOptions::as(CompilationTarget wanted) const {
  return {toolkit, libraries, toolFlags, section, wanted};
}

std::unique_ptr<Device> Device::make(Operation* module, Attribute target,
                                     const BinaryOptions& options) {
  if (const auto nvvm = dyn_cast_if_present<NVVM::NVVMTargetAttr>(target))
    return std::make_unique<Nvvm>(module, nvvm, options);
  if (const auto rocdl = dyn_cast_if_present<ROCDL::ROCDLTargetAttr>(target))
    return std::make_unique<Rocdl>(module, rocdl, options);
  return nullptr;
}

Attribute guessTarget(Operation* module, StringRef triple, StringRef cpu, StringRef features) {
  constexpr int level = 3;
  const auto tell = [&](target::Family family) {
    if (triple.empty())
      triple = target::defaultsOf(family).triple;
  };
  if (const auto own = module->getAttrOfType<StringAttr>("llvm.target_triple");
      own && triple.empty())
    triple = own;
  module->walk([&](Operation* op) {
    tell(target::familyOfOp(op->getName().getStringRef()));
    for (const NamedAttribute attribute : op->getDiscardableAttrs())
      tell(target::familyOfOp(attribute.getName().getValue()));
  });
  tell(target::familyOfCpu(cpu));
  if (cpu.empty())
    cpu = target::defaultsOf(target::familyOf(triple)).mlirCpu;

  MLIRContext* context = module->getContext();
  if (target::isNvptx(triple) && context->getOrLoadDialect<NVVM::NVVMDialect>())
    return NVVM::NVVMTargetAttr::get(context, level, triple, cpu, features);
  if (target::isAmdgcn(triple) && context->getOrLoadDialect<ROCDL::ROCDLDialect>())
    return ROCDL::ROCDLTargetAttr::get(context, level, triple, cpu, features);
  return {};
}

void forgetAbsentToolkit() {
  for (const char* variable : {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (const char* folder = std::getenv(variable); folder && !hasLibdevice(folder))
      unsetenv(variable);
}

} // namespace lanescope::engine
