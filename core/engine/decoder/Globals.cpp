#include "core/engine/decoder/Globals.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

namespace lanescope::engine {

using namespace llvm;
using simulator::NotModelled;
using simulator::Region;

std::string nameOf(const Value& variable, std::string_view otherwise) {
  const std::string whole = demangle(variable.getName());
  const std::size_t colons = whole.rfind("::");
  return whole.empty() ? std::string(otherwise)
                       : '`' + whole.substr(colons == std::string::npos ? 0 : colons + 2) + '`';
}

Globals::Globals(const Module& module, simulator::Memory& memory) : types(module), memory_(memory) {
  constexpr simulator::Address apart = 256;
  // By its name, so that a pointer in a capture means the same function at every step.
  DenseSet<simulator::Address> taken;
  for (const Function& function : module) {
    std::uint64_t slot = xxh3_64bits(function.getName());
    while (!taken.insert(slot * apart % simulator::windowSize).second)
      ++slot;
    functions_[&function] = simulator::codeWindow + slot * apart % simulator::windowSize;
  }
}

Globals::~Globals() {
  for (const auto& entry : variables_)
    memory_.release(entry.second->start);
}

simulator::Address Globals::addressOf(const Function& function) const {
  return functions_.lookup(&function);
}

const Region& Globals::regionOf(const GlobalVariable& variable, void* host) {
  if (const Region* known = variables_.lookup(&variable))
    return *known;
  const std::string name = nameOf(variable, "a variable");
  // clang declares threadIdx and its kin so, and takes their addresses but never reads there.
  if (variable.isDeclaration() && !variable.hasExternalWeakLinkage())
    throw NotModelled(name + ", a variable that is only declared");
  Type* const type = variable.getValueType();
  const std::uint64_t size =
      type->isSized() ? types.data.getTypeAllocSize(type).getFixedValue() : 0;
  Region* const region = host ? &memory_.adopt(Region::Kind::Variable, host, size, name)
                              : memory_.allocate(Region::Kind::Variable, size, name);
  if (!region)
    throw NotModelled(name + ", a variable larger than the device's memory");
  region->variable = variable.getName();
  variables_[&variable] = region;
  try {
    if (variable.hasInitializer())
      write(*variable.getInitializer(), region->bytes.get());
  } catch (const NotModelled&) {
    variables_.erase(&variable);
    throw;
  }
  return *region;
}

void Globals::adopt(const GlobalVariable& variable, const Region& region) {
  Type* const type = variable.getValueType();
  if (!type->isSized() || types.data.getTypeAllocSize(type) != region.size || isShared(variable))
    return;
  const auto* text = variable.isConstant() && variable.hasDefinitiveInitializer()
                         ? dyn_cast<ConstantDataSequential>(variable.getInitializer())
                         : nullptr;
  if (!text || text->getRawDataValues() ==
                   StringRef(reinterpret_cast<const char*>(region.bytes.get()), region.size))
    variables_[&variable] = &region;
}

void Globals::reset() {
  for (const auto& [variable, region] : variables_) {
    std::fill_n(region->bytes.get(), region->size, std::byte());
    if (variable->hasInitializer())
      write(*variable->getInitializer(), region->bytes.get());
  }
}

/// Over zeros.
void Globals::write(const Constant& constant, std::byte* bytes) {
  Type* const type = constant.getType();
  if (constant.isNullValue() || isa<UndefValue>(constant))
    return;
  if (const auto* numbers = dyn_cast<ConstantDataSequential>(&constant)) {
    std::memcpy(bytes, numbers->getRawDataValues().data(), numbers->getRawDataValues().size());
  } else if (!type->isAggregateType()) {
    StoreIntToMemory(bitsOf(constant), reinterpret_cast<std::uint8_t*>(bytes),
                     types.data.getTypeStoreSize(type));
  } else {
    auto* const members = dyn_cast<StructType>(type);
    for (unsigned i = 0; i < constant.getNumOperands(); ++i)
      write(*constant.getAggregateElement(i),
            bytes + (members ? types.data.getStructLayout(members)->getElementOffset(i)
                             : i * types.data.getTypeAllocSize(type->getArrayElementType())));
  }
}

APInt Globals::bitsOf(const Constant& constant, const SharedOffsets& shared) {
  const unsigned width = types.data.getTypeSizeInBits(constant.getType());
  if (constant.isNullValue() || isa<UndefValue>(constant))
    return APInt::getZero(width);
  if (const auto* expression = dyn_cast<ConstantExpr>(&constant);
      expression &&
      (!constant.getType()->isVectorTy() || expression->getOpcode() == Instruction::BitCast))
    return bitsOf(*expression, shared);
  if (const auto* vector = dyn_cast<FixedVectorType>(constant.getType())) {
    APInt all = APInt::getZero(width);
    for (unsigned i = 0; i < vector->getNumElements(); ++i) {
      const Constant* element = constant.getAggregateElement(i);
      if (!element)
        throw NotModelled("the constant " + spelt(constant));
      all.insertBits(bitsOf(*element, shared), width / vector->getNumElements() * i);
    }
    return all;
  }
  if (const auto* whole = dyn_cast<ConstantInt>(&constant))
    return whole->getValue();
  if (const auto* real = dyn_cast<ConstantFP>(&constant))
    return real->getValue().bitcastToAPInt();
  if (const auto* alias = dyn_cast<GlobalAlias>(&constant))
    return bitsOf(*alias->getAliasee(), shared);
  const auto address = [&](std::uint64_t bits) { return APInt(64, bits).zextOrTrunc(width); };
  if (const auto* function = dyn_cast<Function>(&constant))
    return address(addressOf(*function));
  const auto* variable = dyn_cast<GlobalVariable>(&constant);
  if (variable && types.windowOf(variable->getAddressSpace()) == 0)
    return address(regionOf(*variable).start);
  if (variable && shared.contains(variable))
    return address(shared.lookup(variable));
  if (const auto fixed = variable ? variable->getAbsoluteSymbolRange() : std::nullopt)
    return fixed->getLower().zextOrTrunc(width);
  throw NotModelled("the constant " + spelt(constant));
}

APInt Globals::bitsOf(const ConstantExpr& expression, const SharedOffsets& shared) {
  const unsigned width = types.data.getTypeSizeInBits(expression.getType());
  const APInt first = bitsOf(*expression.getOperand(0), shared);
  switch (expression.getOpcode()) {
  case Instruction::Trunc:
  case Instruction::BitCast:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
    return first.zextOrTrunc(width);
  case Instruction::Add:
    return first + bitsOf(*expression.getOperand(1), shared);
  case Instruction::Sub:
    return first - bitsOf(*expression.getOperand(1), shared);
  case Instruction::Xor:
    return first ^ bitsOf(*expression.getOperand(1), shared);
  case Instruction::AddrSpaceCast: {
    const Constant& source = *expression.getOperand(0);
    const unsigned from = source.getType()->getPointerAddressSpace();
    const unsigned to = expression.getType()->getPointerAddressSpace();
    if (first.getBitWidth() > 64 || width > 64)
      break;
    const bool isNull = first == types.nullOf(from) && !isa<GlobalValue>(source);
    return APInt(64, isNull ? types.nullOf(to)
                            : first.getZExtValue() + types.windowOf(from) - types.windowOf(to))
        .zextOrTrunc(width);
  }
  case Instruction::GetElementPtr:
    if (APInt offset(types.data.getIndexTypeSizeInBits(expression.getType()), 0);
        cast<GEPOperator>(expression).accumulateConstantOffset(types.data, offset))
      return first + offset.sextOrTrunc(width);
    break;
  default:
    break;
  }
  throw NotModelled("the constant " + spelt(expression));
}

} // namespace lanescope::engine
