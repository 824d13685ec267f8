#include "core/target/Function.h"

#include <algorithm>
#include <charconv>

namespace lanescope::target {
namespace {

using namespace trace;

constexpr unsigned agprFile = 256;

enum AmdgcnSpace : std::uint8_t {
  Region = 2,
  Local = 3,
  Private = 5,
  Constant32Bit = 6,
  BufferFatPointer = 7,
  BufferResource = 8,
  BufferStridedPointer = 9
};

/// Aligned to its own width.
unsigned placeAfter(unsigned used, unsigned width) {
  return (used + width - 1) / width * width + width;
}

} // namespace

Role roleOf(const Version& function) {
  const std::string& convention = function.convention;
  if (function.name.starts_with("llvm."))
    return Role::Intrinsic;
  if (convention.ends_with("_kernel"))
    return Role::Kernel;
  return convention.empty() || convention.starts_with("amdgpu_gfx") ? Role::Plain : Role::Shader;
}

bool isExact(const Version& function, bool alwaysInline) {
  return !function.declaration && (!function.externallyVisible || function.linkage == "external" ||
                                   function.convention == "amdgpu_kernel" || alwaysInline);
}

std::optional<Trait::Kind> traitOfCastFrom(unsigned addressSpace) {
  if (addressSpace != Private && addressSpace != Local)
    return std::nullopt;
  return addressSpace == Private ? Trait::Kind::CastFromPrivate : Trait::Kind::CastFromLocal;
}

bool isLocalMemory(unsigned addressSpace) {
  return addressSpace == Local || addressSpace == Region;
}

unsigned amdgcnPointerBits(unsigned addressSpace) {
  switch (addressSpace) {
  case Region:
  case Local:
  case Private:
  case Constant32Bit:
    return 32;
  case BufferFatPointer:
    return 160;
  case BufferResource:
    return 128;
  case BufferStridedPointer:
    return 192;
  default:
    return 64;
  }
}

unsigned agprsUpTo(std::string_view name) {
  if (!name.starts_with('a'))
    return 0;
  name.remove_prefix(1);
  if (name.starts_with('[') && name.ends_with(']'))
    name = name.substr(name.find(':') + 1, name.size() - name.find(':') - 2);
  unsigned last = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), last);
  return error == std::errc() && end == name.data() + name.size() ? std::min(last, agprFile - 1) + 1
                                                                  : 0;
}

// Registers that the allocator picks are placed after those that are named. Inputs and outputs may
// share them, unless an output is written early.
unsigned agprsOfAssembly(std::string_view constraints, std::span<const unsigned> results,
                         std::span<const unsigned> arguments) {
  unsigned named = 0;
  unsigned written = 0;
  unsigned read = 0;
  while (!constraints.empty()) {
    std::string_view codes = constraints.substr(0, constraints.find(','));
    constraints.remove_prefix(std::min(codes.size() + 1, constraints.size()));
    const std::string_view marks = codes.substr(0, codes.find_first_not_of("=~!*&%"));
    codes.remove_prefix(marks.size());
    const bool output = marks.starts_with('=');
    unsigned width = 0;
    if (auto& sizes = output ? results : arguments;
        !sizes.empty() && !marks.starts_with('~') && !marks.starts_with('!')) {
      width = (sizes.front() + 31) / 32;
      sizes = sizes.subspan(1);
    }
    if (codes.find('|') != std::string_view::npos)
      continue; // The pass does not look into alternatives.
    while (!codes.empty()) {
      const std::size_t length = codes.starts_with('{')
                                     ? std::min(codes.find('}'), codes.size() - 1) + 1
                                 : codes.starts_with('^') ? 3
                                                          : 1;
      const std::string_view code = codes.substr(0, length);
      codes.remove_prefix(code.size());
      if (code.starts_with('{'))
        named = std::max(named, agprsUpTo(code.substr(1, code.size() - 2)));
      if (code != "a" || width == 0)
        continue;
      if (output)
        written = placeAfter(written, width);
      if (!output || marks.find('&') != std::string_view::npos)
        read = placeAfter(read, width);
    }
  }
  return std::min(std::max(read, written) + named, agprFile);
}

void Traits::add(Trait trait) {
  if (trait.kind == Trait::Kind::IndirectCall || trait.kind == Trait::Kind::ImplicitArgumentPointer)
    return traits_.push_back(trait);
  const auto [entry, fresh] = positions_.try_emplace({trait.kind, trait.callee}, traits_.size());
  if (fresh)
    traits_.push_back(trait);
  else if (trait.amount > traits_[entry->second].amount)
    traits_[entry->second] = trait;
}

} // namespace lanescope::target
