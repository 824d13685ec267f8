#include "core/engine/decoder/Forms.h"

#include "core/engine/decoder/Manners.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace lanescope::engine {

using namespace llvm;
using Kind = simulator::Parameter::Kind;

namespace {

struct Use {
  std::string element = "i32";
  bool isRead = false;
  bool isWritten = false;
  bool isUpdated = false;
};

std::string elementOf(const Type& type) {
  const Type& scalar = *type.getScalarType();
  const unsigned bits = scalar.getPrimitiveSizeInBits();
  return scalar.isBFloatTy()          ? "bf16"
         : scalar.isFloatingPointTy() ? 'f' + std::to_string(bits)
         : bits == 8                  ? "u8"
         : bits == 16 || bits == 64   ? 'i' + std::to_string(bits)
                                      : "i32";
}

std::map<const Argument*, Use> usesIn(const Function& kernel) {
  std::map<const Argument*, Use> uses;
  for (const Function& function : *kernel.getParent())
    for (const Instruction& access : instructions(function)) {
      if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(access))
        continue;
      const bool stores = isa<StoreInst>(access);
      Use& use = uses[parameterBehind(*access.getOperand(stores ? 1 : 0), kernel)];
      use.element = elementOf(*access.getAccessType());
      (stores ? use.isWritten : isa<LoadInst>(access) ? use.isRead : use.isUpdated) = true;
    }
  return uses;
}

bool hasTwoAxes(const Function& kernel) {
  const Regex alongY(R"((workitem|workgroup)\.id\.y|sreg\.(tid|ctaid)\.y)");
  SmallSetVector<const Function*, 16> reached;
  reached.insert(&kernel);
  for (std::size_t i = 0; i < reached.size(); ++i)
    for (const Instruction& instruction : instructions(reached[i])) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      const Function* const callee = call ? call->getCalledFunction() : nullptr;
      if (!callee)
        continue;
      if (const StringRef name = callee->getName(); name.starts_with("_Z") &&
                                                    name.contains("get_") && name.contains("_id") &&
                                                    call->arg_size() == 1) {
        if (const auto* axis = dyn_cast<ConstantInt>(call->getArgOperand(0)); axis && axis->isOne())
          return true;
      } else if (alongY.match(name)) {
        return true;
      } else {
        reached.insert(callee);
      }
    }
  return false;
}

} // namespace

launch::Form formOf(const Function& kernel, const simulator::Program& program) {
  // Enough for a stride, or for a few elements a thread.
  constexpr std::uint64_t elementsInThread = 32;
  constexpr std::uint32_t tile = 16;
  const bool isSquare = hasTwoAxes(kernel) && program.mostThreads >= tile * tile;
  launch::Form form{program.kernel};
  launch::Shape& shape = form.shape;
  shape.block =
      program.block.value_or(isSquare ? launch::Dims{tile, tile, 1}
                                      : launch::Dims{std::min(program.mostThreads, 128U), 1, 1});
  shape.grid = program.cluster.value_or(launch::Dims{2, isSquare ? 2U : 1U, 1});
  const std::uint64_t threads = launch::volumeOf(shape.grid) * launch::volumeOf(shape.block);
  const std::string bytesInBlock = std::to_string(16 * launch::volumeOf(shape.block));
  if (any_of(kernel.getParent()->globals(), [](const GlobalVariable& each) {
        return each.getAddressSpace() == 3 && each.isDeclaration() && !each.use_empty();
      }))
    shape.sharedBytes = std::stoull(bytesInBlock);

  auto uses = usesIn(kernel);
  const Regex isSize(
      "^%(n|m|k|w|h|ld.?|.*(size|count|len|num|width|height|rows|cols|dim|pitch).*)$",
      Regex::IgnoreCase);
  for (const auto [argument, parameter] : zip(kernel.args(), program.parameters)) {
    const Use& use = uses[&argument];
    const bool isOutput = use.isUpdated || (use.isWritten && !use.isRead);
    const StringRef name = StringRef(parameter.text).rsplit(' ').second;
    form.fields.push_back(
        {parameter.text,
         parameter.kind == Kind::Pointer
             ? use.element + '[' + std::to_string(elementsInThread * threads) +
                   (isOutput ? "]=0" : "]=random")
         : parameter.kind == Kind::SharedPointer ? "shared[" + bytesInBlock + ']'
         : parameter.kind == Kind::Aggregate     ? "u8[" + std::to_string(parameter.size) + "]=0"
         : !parameter.type.isInteger()           ? "2"
         : parameter.type.bits < 16              ? "1"
         : isSize.match(name) || name.empty()    ? std::to_string(shape.grid[0] * shape.block[0])
                                                 : "2"});
  }
  return form;
}

} // namespace lanescope::engine
