#include "core/engine/decoder/DeviceModule.h"

#include "core/engine/decoder/Forms.h"
#include "core/engine/decoder/KernelDecoder.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

namespace lanescope::engine {

using namespace llvm;

namespace {

std::unique_ptr<Module> readModule(std::string_view bytes, LLVMContext& context) {
  SMDiagnostic error;
  const std::string ended(bytes);
  std::unique_ptr<Module> module = parseIR({ended, ""}, error, context);
  if (!module)
    throw std::runtime_error("LLVM 22 cannot read the device's module as LLVM IR: line " +
                             std::to_string(error.getLineNo()) + ": " + error.getMessage().str());
  std::string fault;
  bool hasBrokenDebugInfo = false;
  if (raw_string_ostream stream(fault); verifyModule(*module, &stream, &hasBrokenDebugInfo))
    throw std::runtime_error("the device's module is not valid: " + fault);
  return module;
}

} // namespace

struct DeviceModule::Parts {
  Parts(std::string_view bytes, Options options, simulator::Memory& memory)
      : options(std::move(options)), module(readModule(bytes, context)), globals(*module, memory) {}

  Options options;
  LLVMContext context;
  std::unique_ptr<Module> module;
  Globals globals;
  std::optional<Verdicts> verdicts;
  std::map<std::string, simulator::Program> programs;
};

DeviceModule::DeviceModule(std::string_view module, Options options, simulator::Memory& memory)
    : parts_(std::make_unique<Parts>(module, std::move(options), memory)) {}

DeviceModule::~DeviceModule() = default;

Gpu DeviceModule::gpu(const std::string& kernel) const {
  const std::vector<std::string> names = kernel.empty() ? kernels() : std::vector{kernel};
  return gpuOf(*parts_->module, names.empty() ? nullptr : parts_->module->getFunction(names[0]),
               parts_->options);
}

std::vector<std::string> DeviceModule::kernels() const {
  std::vector<std::string> kernels;
  std::vector<std::string> others;
  for (const Function& function : *parts_->module)
    if (!function.isDeclaration() && function.hasName())
      (function.hasKernelCallingConv() ? kernels : others).push_back(function.getName().str());
  return kernels.empty() ? others : kernels;
}

const simulator::Program* DeviceModule::program(const std::string& kernel) {
  if (const auto known = parts_->programs.find(kernel); known != parts_->programs.end())
    return &known->second;
  Function* const function = parts_->module->getFunction(kernel);
  if (!function || function->isDeclaration())
    return nullptr;
  simulator::Program program;
  const Options& options = parts_->options;
  if (options.scrutiny != simulator::Scrutiny::None && !parts_->verdicts)
    parts_->verdicts.emplace(*parts_->module, options.cpu, options.features);
  KernelDecoder(*function, options, parts_->globals,
                parts_->verdicts ? &*parts_->verdicts : nullptr, program)
      .decode();
  return &(parts_->programs[kernel] = std::move(program));
}

launch::Form DeviceModule::form(const std::string& kernel) {
  return formOf(*parts_->module->getFunction(kernel), *program(kernel));
}

const simulator::Region* DeviceModule::variable(const std::string& name) {
  const GlobalVariable* found = parts_->module->getNamedGlobal(name);
  return found && !found->isDeclaration() && !isShared(*found) ? &parts_->globals.regionOf(*found)
                                                               : nullptr;
}

void DeviceModule::shareWithHost(const std::string& name, void* memory) {
  if (const GlobalVariable* found = parts_->module->getNamedGlobal(name))
    parts_->globals.regionOf(*found, memory);
}

void DeviceModule::resetVariables() {
  parts_->globals.reset();
}

void DeviceModule::forgetVariables() {
  parts_->programs.clear();
  parts_->globals.forget();
}

void DeviceModule::adoptVariable(const simulator::Region& region) {
  if (const GlobalVariable* found = parts_->module->getNamedGlobal(region.variable))
    parts_->globals.adopt(*found, region);
}

std::string demangled(const std::string& name) {
  return demangle(name);
}

} // namespace lanescope::engine
