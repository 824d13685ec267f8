// What intrinsics, inline PTX and the functions that a module only declares mean, as ops of the
// simulator. All functions throw simulator::NotModelled for what they do not know.
#pragma once

#include "core/simulator/Builder.h"

namespace lanescope::builtins {

using namespace simulator;

enum class Maker : std::uint8_t { Other, Amd, Nvidia };

/// What is the same for all calls in a kernel.
struct Surroundings {
  Maker maker = Maker::Other;
  /// 90 for sm_90, and 12 for gfx1200.
  unsigned generation = 0;
  bool isOpenCl = false;
  /// Whether a buffer resource has gfx1250's layout.
  bool hasWideResources = false;
  /// What __nvvm_reflect answers, besides the generation.
  bool flushesDenormals = false;
  bool hasPreciseRoots = false;
  /// Which amdgpu-lower-module-lds gave the kernel.
  std::optional<std::uint32_t> kernelNumber;
  /// Which amdgpu-printf-runtime-binding took out of the calls.
  std::vector<std::string> printFormats;
};

struct Call {
  /// An argument that is one value. Throws for any other, and for one that is not there.
  Value operator[](std::size_t argument) const;
  /// Of one that LLVM requires to be a constant.
  std::uint64_t constant(std::size_t argument) const;
  /// Where that argument points.
  Location location(std::size_t argument) const {
    const auto known = locations.find(argument);
    return known != locations.end() ? known->second
                                    : Location{(*this)[argument], windows.at(argument)};
  }
  /// Of the first result.
  Type type() const;
  [[noreturn]] void refuse() const { throw NotModelled("a call of " + std::string(callee)); }

  Builder& builder;
  const Surroundings& surroundings;
  /// For an intrinsic, without the types at its end.
  std::string_view callee;
  /// A vector or aggregate has a value for each element.
  std::vector<Values> arguments;
  /// Of each argument's address space; 0 if it is no pointer.
  std::vector<Address> windows;
  std::vector<Type> results;
  /// The constant string that the first argument points to, if it does.
  std::string text;
  bool isVariadic = false;
  /// Of the arguments of which the decoder knows more than their value.
  std::map<std::size_t, Location> locations;
};

/// Its results.
Values lower(const Call& call);
/// Whether lower() is to be asked even if the module has a body for it, which would need the
/// vendor's driver.
bool isService(std::string_view callee);

/// `operands` are the outputs, each with what it starts as, and then the inputs. This changes the
/// outputs.
void lowerPtx(Builder& builder, std::string_view text, Values& operands);

// For the decoder's own instructions.

/// In one of AMDGPU's buffers.
struct BufferPlace {
  /// Its 128 bits.
  Values resource;
  Value offset;
  std::optional<Value> index;
};
/// `access` runs for the lanes that are within the buffer's range, and the others get zeros.
Values accessBuffer(const Surroundings& surroundings, const BufferPlace& place, unsigned bytes,
                    const std::function<Values(const Location&)>& access);
void copyMemory(const Location& to, const Location& from, Value bytes);
Value remainderOf(Value a, Value b);
Value negated(Value real);

} // namespace lanescope::builtins
