// The part of the FunctionDecoder for instructions that make pointers or go through them.
#include "core/engine/decoder/FunctionDecoder.h"
#include "core/simulator/Segment.h"
#include "core/simulator/Wave.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace lanescope::engine {

using namespace llvm;
using simulator::Access;
using simulator::Combination;
using simulator::NotModelled;
using simulator::Values;

namespace {

/// An index that runs off a variable falls into the gap before the next.
constexpr std::uint32_t gapInFrame = 8;

Combination combinationOf(AtomicRMWInst::BinOp operation) {
  using enum Combination;
  using Op = AtomicRMWInst;
  static const std::map<Op::BinOp, Combination> combinations{{Op::Xchg, Exchange},
                                                             {Op::Add, Add},
                                                             {Op::Sub, Subtract},
                                                             {Op::And, And},
                                                             {Op::Nand, Nand},
                                                             {Op::Or, Or},
                                                             {Op::Xor, Xor},
                                                             {Op::Max, Max},
                                                             {Op::Min, Min},
                                                             {Op::UMax, UnsignedMax},
                                                             {Op::UMin, UnsignedMin},
                                                             {Op::FAdd, Add},
                                                             {Op::FSub, Subtract},
                                                             {Op::FMax, Max},
                                                             {Op::FMin, Min},
                                                             {Op::FMaximum, Maximum},
                                                             {Op::FMinimum, Minimum},
                                                             {Op::UIncWrap, Increment},
                                                             {Op::UDecWrap, Decrement},
                                                             {Op::USubCond, SubtractIfLess},
                                                             {Op::USubSat, SubtractToZero}};
  return combinations.at(operation);
}

} // namespace

simulator::Value FunctionDecoder::newAlloca(Type* pointer, std::uint64_t size, Align alignment,
                                            const llvm::Value& named) {
  constexpr std::uint64_t beyondAnyStack = 1 << 24;
  const std::uint32_t start = simulator::alignUp(made_.stackBytes + gapInFrame,
                                                 std::max<std::uint64_t>(alignment.value(), 4));
  inFrame_[&named] = made_.allocas.size();
  made_.allocas.push_back({start, static_cast<std::uint32_t>(std::min(size, beyondAnyStack)),
                           nameOf(named, "a local variable")});
  made_.stackBytes = std::min(start + size, beyondAnyStack);
  return b_.frameAddress(start, types_.registersOf(pointer).at(0),
                         types_.windowOf(pointer->getPointerAddressSpace()));
}

Values FunctionDecoder::allocate(const AllocaInst& alloca) {
  if (const auto size = alloca.getAllocationSize(types_.data); size && alloca.isStaticAlloca())
    return {newAlloca(alloca.getType(), *size, alloca.getAlign(), alloca)};
  const Value bytes = valuesOf(*alloca.getArraySize()).at(0).to(launch::i64) *
                      types_.data.getTypeAllocSize(alloca.getAllocatedType()).getFixedValue();
  const Value start = b_.routine(
      std::array{launch::i32}, {&bytes, 1}, simulator::Builder::Effect::Acts,
      [name = nameOf(alloca, "a local variable"), alignment = alloca.getAlign().value()](
          simulator::Wave& wave, const simulator::Op& op, const simulator::Operands& registers) {
        simulator::Frame& frame = *wave.frame;
        const std::uint32_t first = simulator::alignUp(frame.stackTop + gapInFrame, alignment);
        std::uint64_t most = 0;
        for (const unsigned lane : simulator::LanesOf(wave.active)) {
          most = std::max(most, std::min<std::uint64_t>(wave.get(registers.in[0], lane), ~0U));
          wave.set(registers.out[0], lane, first);
        }
        wave.growStack(op, frame, first + most);
        frame.allocas.push_back({first - frame.stackBase, static_cast<std::uint32_t>(most), name});
      })[0];
  return {(start.to(launch::i64) +
           (simulator::privateWindow - types_.windowOf(alloca.getAddressSpace())))
              .to(types_.registersOf(alloca.getType()).at(0))};
}

Values FunctionDecoder::addressOf(const GetElementPtrInst& indexing) {
  const std::vector<Values> bases = elementsOf(*indexing.getPointerOperand());
  const auto* vector = dyn_cast<FixedVectorType>(indexing.getType());
  Values made;
  for (unsigned element = 0; element < (vector ? vector->getNumElements() : 1); ++element) {
    const Values& base = bases[element % bases.size()];
    // Of a buffer's pointer, only the lowest 32 bits move.
    const Values parts =
        base.size() == 3 ? b_.repack(base, Types{launch::i32, launch::i64, launch::i64}) : base;
    Value pointer = parts[0];
    std::uint64_t offset = 0;
    for (auto step = gep_type_begin(indexing); step != gep_type_end(indexing); ++step) {
      const std::vector<Values> indices = elementsOf(*step.getOperand());
      const Value index = indices[element % indices.size()][0];
      const auto known = index.constant();
      if (StructType* const members = step.getStructTypeOrNull()) {
        offset += types_.data.getStructLayout(members)->getElementOffset(known.value_or(0));
        continue;
      }
      const std::uint64_t stride = step.getSequentialElementStride(types_.data).getFixedValue();
      if (known) {
        offset += launch::signedOf(*known, index.type) * stride;
        continue;
      }
      const Value whole =
          index.signedTo(pointer.name.wide && index.name.wide ? launch::i64 : launch::i32);
      pointer = b_.compute(simulator::indexerOf(pointer.name.wide, whole.name.wide), pointer.type,
                           {pointer, whole}, stride);
    }
    Values moved = parts;
    moved[0] = pointer + offset;
    append_range(made, b_.repack(moved, types_.registersOf(indexing.getType()->getScalarType())));
  }
  return made;
}

simulator::Location FunctionDecoder::locationOf(const llvm::Value& pointer, std::uint64_t bytes) {
  const llvm::Value* base = &pointer;
  std::int64_t offset = 0;
  while (const auto* step = dyn_cast<Instruction>(base)) {
    const auto* indexing = dyn_cast<GEPOperator>(step);
    APInt more(types_.data.getIndexTypeSizeInBits(step->getType()), 0);
    if (indexing && indexing->accumulateConstantOffset(types_.data, more))
      offset += more.getSExtValue();
    else if (!isa<AddrSpaceCastInst>(step) || !isa<AllocaInst>(step->getOperand(0)))
      break;
    base = step->getOperand(0);
  }
  const Values value = valuesOf(*base);
  if (value.size() != 1)
    throw NotModelled("this use of a buffer's pointer");
  Location at{value[0], types_.windowOf(base->getType()->getPointerAddressSpace()), offset};
  const llvm::Value* const object = getUnderlyingObject(base);
  const auto* argument = dyn_cast<Argument>(object);
  const unsigned space = object->getType()->getPointerAddressSpace();
  at.isConstant = space == NVPTXAS::ADDRESS_SPACE_CONST || space == NVPTXAS::ADDRESS_SPACE_PARAM ||
                  (argument && argument->getPointeeInMemoryValueType());
  if (const auto found = inFrame_.find(base); found != inFrame_.end())
    if (const simulator::Extent& variable = made_.allocas[found->second];
        offset >= 0 && bytes <= variable.size && std::cmp_less_equal(offset, variable.size - bytes))
      at.inFrame = variable.start;
  return at;
}

Values FunctionDecoder::access(const Instruction& instruction) {
  const bool stores = isa<StoreInst>(instruction);
  const llvm::Value& pointer = *instruction.getOperand(stores ? 1 : 0);
  const std::uint64_t bytes = types_.data.getTypeStoreSize(instruction.getAccessType());
  if (!types_.isFat(pointer.getType())) {
    Location at = locationOf(pointer, bytes);
    at.manner = b_.program().isChecked() ? kernel_.manners.of(instruction) : simulator::Manner();
    return accessAt(instruction, at);
  }
  const Values parts = b_.repack(valuesOf(pointer), Types{launch::i32, launch::i64, launch::i64});
  return builtins::accessBuffer(kernel_.surroundings, {{parts[1], parts[2]}, parts[0]}, bytes,
                                [&](Location at) {
                                  at.manner = kernel_.manners.of(instruction);
                                  return accessAt(instruction, at);
                                });
}

Values FunctionDecoder::accessAt(const Instruction& instruction, const Location& at) {
  Type* const type = instruction.getAccessType();
  const unsigned bytes = types_.data.getTypeStoreSize(type);
  const bool isWatched = instruction.isAtomic() || instruction.isVolatile();
  Values made;
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    b_.program().blocksInteract |= isWatched && at.window == 0;
    b_.announce(at, Access::Kind::Store, bytes);
    types_.scatter(type, 0, valuesOf(*store->getValueOperand()),
                   [&](std::int64_t offset, Value part) { b_.store(at + offset, part); });
    return {};
  }
  if (isa<LoadInst>(instruction)) {
    b_.announce(at, Access::Kind::Load, bytes);
    made = types_.gather(type, 0, [&](std::int64_t offset, launch::Type part) {
      return b_.load(at + offset, part);
    });
  } else if (type->getScalarSizeInBits() > 64) {
    throw NotModelled("an atomic on more than 64 bits");
  } else if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    types_.scatter(
        type, 0, valuesOf(*update->getValOperand()), [&](std::int64_t offset, Value part) {
          made.push_back(b_.atomic(at + offset, combinationOf(update->getOperation()), part));
        });
  } else {
    const Value expected = valuesOf(*instruction.getOperand(1)).at(0);
    const Value old = b_.compareExchange(at, expected, valuesOf(*instruction.getOperand(2)).at(0));
    return {old, isEqual(old, expected)};
  }
  if (isWatched && !instruction.use_empty() && !made.empty())
    b_.poll(at, made[0]);
  return made;
}

} // namespace lanescope::engine
