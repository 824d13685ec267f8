#include "core/engine/decoder/KernelDecoder.h"

#include "core/engine/decoder/FunctionDecoder.h"
#include "core/engine/llvm/Subtarget.h"
#include "core/simulator/Segment.h"
#include "core/target/Occupancy.h"
#include "core/target/Target.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/TargetParser/TargetParser.h>

#include <mutex>

namespace lanescope::engine {

using namespace llvm;
using builtins::Maker;
using simulator::alignUp;

namespace {

std::string attributeOf(const Function* function, StringRef name, const std::string& otherwise) {
  return function && function->hasFnAttribute(name)
             ? function->getFnAttribute(name).getValueAsString().str()
             : otherwise;
}

/// Of an attribute such as "2,2"; the sizes that it leaves out are 1.
std::optional<launch::Dims> sizesIn(const Function& kernel, StringRef attribute) {
  if (!kernel.hasFnAttribute(attribute))
    return std::nullopt;
  launch::Dims sizes{1, 1, 1};
  StringRef rest = kernel.getFnAttribute(attribute).getValueAsString();
  for (std::uint32_t& size : sizes) {
    rest.consumeInteger(10, size);
    rest.consume_front(",");
  }
  return sizes;
}

std::uint64_t numberIn(const Metadata* node) {
  const auto* number = mdconst::dyn_extract_or_null<ConstantInt>(node);
  return number ? number->getLimitedValue() : 0;
}

builtins::Surroundings surroundingsOf(const Function& kernel, const Gpu& gpu) {
  const Module& module = *kernel.getParent();
  builtins::Surroundings made{
      .maker = gpu.maker,
      .generation = gpu.generation,
      .isOpenCl =
          module.getNamedMetadata("opencl.ocl.version") || kernel.hasMetadata("kernel_arg_type"),
      .hasWideResources = gpu.cpu.starts_with("gfx125"),
      .flushesDenormals = numberIn(module.getModuleFlag("nvvm-reflect-ftz")) != 0,
      .hasPreciseRoots = numberIn(module.getModuleFlag("nvvm-reflect-prec-sqrt")) != 0};
  if (const MDNode* number = kernel.getMetadata("llvm.amdgcn.lds.kernel.id"))
    made.kernelNumber = numberIn(number->getOperand(0));
  if (const NamedMDNode* formats = module.getNamedMetadata("llvm.printf.fmts"))
    for (const MDNode* format : formats->operands())
      if (const auto* text =
              format->getNumOperands() > 0 ? dyn_cast<MDString>(format->getOperand(0)) : nullptr)
        made.printFormats.push_back(text->getString().str());
  return made;
}

simulator::Program& prepared(simulator::Program& program, const Function& kernel,
                             const DeviceModule::Options& options) {
  program.kernel = kernel.getName();
  program.scrutiny = options.scrutiny;
  program.waveSize = gpuOf(*kernel.getParent(), &kernel, options).waveSize;
  return program;
}

bool isHidden(const Argument& argument) {
  return argument.hasAttribute("amdgpu-hidden-argument");
}

} // namespace

Gpu gpuOf(const Module& module, const Function* kernel, const DeviceModule::Options& options) {
  const std::string triple = module.getTargetTriple().str();
  Gpu gpu{target::isAmdgcn(triple)  ? Maker::Amd
          : target::isNvptx(triple) ? Maker::Nvidia
                                    : Maker::Other,
          attributeOf(kernel, "target-cpu", options.cpu)};
  gpu.generation = target::capabilityOf(gpu.cpu);
  if (gpu.maker != Maker::Amd)
    return gpu;
  const trace::Target described =
      describeCpu(triple, gpu.cpu, attributeOf(kernel, "target-features", options.features));
  gpu.generation = AMDGPU::getIsaVersion(gpu.cpu).Major;
  gpu.waveSize = described.waveSize;
  gpu.hasClusters = described.hasClusters;
  gpu.sharedBytes = target::ldsOfOneGroup(described);
  return gpu;
}

/// Lanes of several threads may ask at once.
struct KernelDecoder::Sites {
  launch::Place placeOf(simulator::Site site) {
    const std::scoped_lock lock(mutex);
    const auto [found, isNew] = places.try_emplace(site);
    if (const auto [value, position] = all.at(site); isNew) {
      const std::string text = spelt(*value);
      const auto* argument = dyn_cast<Argument>(value);
      const Instruction& instruction =
          argument ? argument->getParent()->front().front() : *cast<Instruction>(value);
      found->second = {instruction.getFunction()->getName().str(), argument ? 0 : position,
                       instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0,
                       argument                ? text.substr(text.rfind(' ') + 1)
                       : text.starts_with('%') ? text.substr(0, text.find(" = "))
                                               : "",
                       text.substr(0, text.find(", !"))};
    }
    return found->second;
  }

  std::vector<std::pair<const Value*, std::uint32_t>> all;
  std::map<simulator::Site, launch::Place> places;
  std::mutex mutex;
};

KernelDecoder::KernelDecoder(Function& kernel, const DeviceModule::Options& options,
                             Globals& globals, const Verdicts* verdicts,
                             simulator::Program& program)
    : globals(globals), types(globals.types),
      surroundings(surroundingsOf(kernel, gpuOf(*kernel.getParent(), &kernel, options))),
      verdicts(verdicts), manners(kernel), builder(prepared(program, kernel, options)),
      program_(program), functions_{&kernel}, sites_(std::make_shared<Sites>()) {}

void KernelDecoder::decode() {
  constexpr unsigned firstThatTakesTurns = 70;
  constexpr unsigned firstWithNewArguments = 500;
  const std::uint64_t codeObject =
      numberIn(functions_[0]->getParent()->getModuleFlag("amdhsa_code_object_version"));
  program_.hasOldHiddenArguments = codeObject > 0 && codeObject < firstWithNewArguments;
  program_.lanesTakeTurns =
      surroundings.maker != Maker::Amd &&
      (surroundings.generation == 0 || surroundings.generation >= firstThatTakesTurns);
  program_.placeOf = [sites = sites_](simulator::Site site) { return sites->placeOf(site); };
  program_.maySkipBarriers = !surroundings.isOpenCl;
  readBounds();
  layOutParameters();
  findFunctions();
  program_.functions.resize(functions_.size());
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    present_ = i;
    program_.functions[i].name = functions_[i]->getName();
    program_.functions[i].address = globals.addressOf(*functions_[i]);
    FunctionDecoder(*this, *functions_[i], program_.functions[i]).decode(i == 0);
  }
}

void KernelDecoder::readBounds() {
  constexpr std::uint32_t anySize = 1024;
  const Function& kernel = *functions_[0];
  program_.block = sizesIn(kernel, "nvvm.reqntid");
  if (const MDNode* sizes = kernel.getMetadata("reqd_work_group_size");
      sizes && sizes->getNumOperands() == 3)
    for (unsigned axis = 0; std::uint32_t& size : program_.block.emplace())
      size = numberIn(sizes->getOperand(axis++));
  if (const auto most = sizesIn(kernel, "nvvm.maxntid"))
    program_.mostThreads = std::min<std::uint64_t>(launch::volumeOf(*most), program_.mostThreads);
  if (const auto range = sizesIn(kernel, "amdgpu-flat-work-group-size"))
    program_.mostThreads = std::min((*range)[1], program_.mostThreads);
  for (const char* attribute : {"nvvm.cluster_dim", "amdgpu-cluster-dims"})
    if (const auto sizes = sizesIn(kernel, attribute);
        sizes && launch::volumeOf(*sizes) > 0 && (*sizes)[0] != anySize)
      program_.cluster = sizes;
  program_.forbidsClusters = sizesIn(kernel, "amdgpu-cluster-dims") == launch::Dims{};
  program_.mostBlocks = sizesIn(kernel, "amdgpu-max-num-workgroups");
}

void KernelDecoder::layOutParameters() {
  using Kind = simulator::Parameter::Kind;
  for (const Argument& argument : functions_[0]->args()) {
    if (isHidden(argument))
      break;
    Type* const held = argument.getPointeeInMemoryValueType();
    Type* const type = held ? held : argument.getType();
    const Types registers = held ? Types() : types.registersOf(type);
    const Align alignment =
        (held ? argument.getParamAlign() : MaybeAlign()).value_or(types.data.getABITypeAlign(type));
    simulator::Parameter& made = program_.parameters.emplace_back(simulator::Parameter{
        .kind = held || registers.size() != 1 || type->isAggregateType() ? Kind::Aggregate
                : !type->isPointerTy()                                   ? Kind::Number
                : types.windowOf(type->getPointerAddressSpace()) == simulator::sharedWindow
                    ? Kind::SharedPointer
                    : Kind::Pointer,
        .type = registers.empty() ? launch::i8 : registers[0],
        .offset = alignUp(program_.argumentBytes, alignment.value()),
        .size = static_cast<std::uint32_t>(types.data.getTypeAllocSize(type)),
        .text = StringRef(spelt(*type)).split(" = ").first.str() +
                (argument.hasName() ? " %" + argument.getName().str() : ""),
        .isNoAlias = argument.hasNoAliasAttr(),
        .name = argument.hasName() ? '`' + argument.getName().split(".coerce").first.str() + '`'
                                   : "argument " + std::to_string(argument.getArgNo())});
    program_.argumentBytes = made.offset + made.size;
  }
}

std::uint32_t KernelDecoder::offsetOf(const Argument& argument) const {
  std::uint32_t offset = simulator::factsOffset(program_);
  if (argument.getArgNo() < program_.parameters.size())
    return program_.parameters[argument.getArgNo()].offset;
  // amdgpu-preload-kernel-arguments adds the hidden ones, from the first and with no gap.
  for (unsigned i = program_.parameters.size(); i < argument.getArgNo(); ++i)
    offset += types.data.getTypeAllocSize(argument.getParent()->getArg(i)->getType());
  return offset;
}

void KernelDecoder::findFunctions() {
  const auto reach = [&](Function& function) {
    if (!function.isDeclaration() && !builtins::isService(function.getName()) &&
        indices_.try_emplace(&function, functions_.size()).second)
      functions_.push_back(&function);
  };
  SetVector<const Constant*> constants;
  bool callsPointers = false;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
  for (std::size_t i = 0; i < functions_.size(); ++i)
    for (Instruction& instruction : instructions(*functions_[i])) {
      for (const Value* operand : instruction.operand_values())
        if (isa<Constant>(operand) && !isa<ConstantData>(operand))
          constants.insert(cast<Constant>(operand));
      auto* const call = dyn_cast<CallBase>(&instruction);
      if (!call || call->isInlineAsm())
        continue;
      if (Function* const callee = calleeOf(*call))
        reach(*callee);
      else if (!std::exchange(callsPointers, true))
        for (Function& each : *functions_[0]->getParent())
          if (each.hasAddressTaken() && !each.hasKernelCallingConv())
            reach(each);
    }
  std::vector<const GlobalVariable*> variables;
  for (std::size_t i = 0; i < constants.size(); ++i)
    if (const auto* variable = dyn_cast<GlobalVariable>(constants[i]);
        variable && isShared(*variable))
      variables.push_back(variable);
    else if (!isa<GlobalObject>(constants[i]))
      for (const Value* operand : constants[i]->operand_values())
        if (const auto* part = dyn_cast<Constant>(operand))
          constants.insert(part);
  layOutShared(variables);
}

void KernelDecoder::layOutShared(ArrayRef<const GlobalVariable*> variables) {
  // An index that runs off an array falls into the gap. Each starts at the first bank.
  constexpr std::uint32_t gap = 128;
  constexpr std::uint64_t mostBytes = 1 << (simulator::rankShift - 1);
  const auto sizeOf = [&](const GlobalVariable* variable) -> std::uint64_t {
    return variable->getValueType()->isSized()
               ? types.data.getTypeAllocSize(variable->getValueType())
               : 0;
  };
  std::uint64_t end = simulator::reservedShared - gap;
  std::optional<std::uint32_t> dynamic;
  for (const bool fixed : {true, false})
    for (const GlobalVariable* variable : variables) {
      const auto range = variable->getAbsoluteSymbolRange();
      const std::uint64_t size = sizeOf(variable);
      if (range.has_value() != fixed || (size == 0 && !range))
        continue;
      const std::uint64_t start =
          range ? range->getLower().getLimitedValue(mostBytes)
                : alignTo(end + gap, std::max(Align(gap), variable->getAlign().valueOrOne()));
      if (size > mostBytes || start + size > mostBytes)
        throw simulator::NotModelled("more shared memory than any GPU has");
      shared[variable] = start;
      end = std::max(end, start + size);
      program_.sharedBytes += size;
      if (size == 0)
        dynamic = start;
      else
        program_.shared.push_back({static_cast<std::uint32_t>(start),
                                   static_cast<std::uint32_t>(size),
                                   nameOf(*variable, "a shared variable")});
    }
  std::ranges::sort(program_.shared, {}, &simulator::Extent::start);
  program_.dynamicShared = dynamic.value_or(alignUp(end + gap, 8 * std::size_t{gap}));
  for (const GlobalVariable* variable : variables)
    shared.try_emplace(variable, program_.dynamicShared);
}

std::optional<std::size_t> KernelDecoder::indexOf(const Function& callee) const {
  const auto found = indices_.find(&callee);
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

void KernelDecoder::stand(const Value& value, std::uint32_t position) {
  builder.setSite(sites_->all.size());
  sites_->all.emplace_back(&value, position);
  program_.sites.push_back({present_, position, isa<Argument>(value)});
}

} // namespace lanescope::engine
