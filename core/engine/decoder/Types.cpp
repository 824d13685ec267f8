#include "core/engine/decoder/Types.h"

#include "core/target/Lanes.h"

#include <llvm/IR/DerivedTypes.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace lanescope::engine {

using namespace llvm;
using simulator::NotModelled;
using simulator::Values;

TypeLayout::TypeLayout(const Module& module)
    : data(module.getDataLayout()), isAmdgpu_(module.getTargetTriple().isAMDGPU()) {}

Types TypeLayout::limbsOf(unsigned bits) {
  Types limbs(bits / 64, launch::i64);
  if (bits % 64 != 0)
    limbs.push_back(launch::integer(bits % 64));
  return limbs;
}

void TypeLayout::forEachLeaf(Type* type, std::uint64_t offset,
                             const std::function<void(Type*, std::uint64_t)>& visit) const {
  if (auto* const members = dyn_cast<StructType>(type))
    for (unsigned i = 0; i < members->getNumElements(); ++i)
      forEachLeaf(members->getElementType(i),
                  offset + data.getStructLayout(members)->getElementOffset(i), visit);
  else if (const auto* array = dyn_cast<ArrayType>(type))
    for (std::uint64_t i = 0; i < array->getNumElements(); ++i)
      forEachLeaf(array->getElementType(),
                  offset + i * data.getTypeAllocSize(array->getElementType()), visit);
  else
    visit(type, offset);
}

Types TypeLayout::registersOf(Type* type) const {
  constexpr std::uint64_t mostBytes = 1 << 16;
  if (type->isVoidTy() || type->isTokenTy() || type->isMetadataTy() || type->isLabelTy())
    return {};
  if (!type->isSized() || type->isScalableTy() || data.getTypeAllocSize(type) > mostBytes)
    throw NotModelled("a value of type " + spelt(*type));
  Types all;
  forEachLeaf(type, 0, [&](Type* leaf, std::uint64_t) {
    Type* const scalar = leaf->getScalarType();
    const Types each = scalar->isIntOrPtrTy() ? limbsOf(data.getTypeSizeInBits(scalar))
                       : scalar->isHalfTy()   ? Types{launch::f16}
                       : scalar->isBFloatTy() ? Types{launch::bf16}
                       : scalar->isFloatTy()  ? Types{launch::f32}
                       : scalar->isDoubleTy() ? Types{launch::f64}
                                              : throw NotModelled("the type " + spelt(*scalar));
    const auto* vector = dyn_cast<FixedVectorType>(leaf);
    for (unsigned i = 0; i < (vector ? vector->getNumElements() : 1); ++i)
      all.insert(all.end(), each.begin(), each.end());
  });
  return all;
}

std::pair<std::size_t, std::size_t> TypeLayout::memberOf(Type* type,
                                                         ArrayRef<unsigned> indices) const {
  std::size_t first = 0;
  for (const unsigned index : indices) {
    for (unsigned i = 0; type->isStructTy() && i < index; ++i)
      first += registersOf(type->getStructElementType(i)).size();
    if (type->isArrayTy())
      first += index * registersOf(type->getArrayElementType()).size();
    type = type->getContainedType(type->isStructTy() ? index : 0);
  }
  return {first, registersOf(type).size()};
}

Types TypeLayout::storedAs(Type* leaf) const {
  return data.getTypeSizeInBits(leaf->getScalarType()) % 8 == 0
             ? registersOf(leaf)
             : limbsOf(data.getTypeSizeInBits(leaf));
}

Values
TypeLayout::gather(Type* type, std::uint64_t offset,
                   const std::function<simulator::Value(std::uint64_t, launch::Type)>& read) const {
  Values all;
  all.reserve(registersOf(type).size());
  forEachLeaf(type, offset, [&](Type* leaf, std::uint64_t at) {
    Values parts;
    for (const launch::Type part : storedAs(leaf))
      parts.push_back(read(std::exchange(at, at + part.bytes()), part));
    append_range(all, parts.front().builder->repack(parts, registersOf(leaf)));
  });
  return all;
}

void TypeLayout::scatter(Type* type, std::uint64_t offset, std::span<const simulator::Value> values,
                         const std::function<void(std::uint64_t, simulator::Value)>& write) const {
  forEachLeaf(type, offset, [&](Type* leaf, std::uint64_t at) {
    const std::size_t count = registersOf(leaf).size();
    for (const simulator::Value& part :
         values.front().builder->repack(values.first(count), storedAs(leaf)))
      write(std::exchange(at, at + part.type.bytes()), part);
    values = values.subspan(count);
  });
}

simulator::Address TypeLayout::windowOf(unsigned space) const {
  if (space == target::sharedAddressSpace ||
      (!isAmdgpu_ && space == NVPTXAS::ADDRESS_SPACE_SHARED_CLUSTER))
    return simulator::sharedWindow;
  if (space == target::privateAddressSpace)
    return simulator::privateWindow;
  if (data.getPointerSizeInBits(space) < 64)
    throw NotModelled("a pointer of " + std::to_string(data.getPointerSizeInBits(space)) +
                      " bits in address space " + std::to_string(space));
  return 0;
}

bool TypeLayout::isFat(Type* pointer) const {
  return isAmdgpu_ && pointer->getPointerAddressSpace() == AMDGPUAS::BUFFER_FAT_POINTER;
}

std::uint64_t TypeLayout::nullOf(unsigned space) const {
  return isAmdgpu_ && windowOf(space) != 0 ? ~0U : 0;
}

bool isShared(const GlobalValue& global) {
  return global.getAddressSpace() == target::sharedAddressSpace;
}

} // namespace lanescope::engine
