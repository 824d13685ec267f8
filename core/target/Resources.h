// What a function takes of a GPU. Each is a number, or is not known.
#pragma once

#include "core/trace/Symbol.h"

#include <span>

namespace lanescope::target {

enum class Resource : std::uint8_t {
  /// Waves on each SIMD; for NVIDIA, warps on each multiprocessor.
  Occupancy,
  Vgprs,
  Agprs,
  /// VGPRs and AGPRs as a wave is given them, which is what the metadata calls `.vgpr_count`.
  TotalVgprs,
  Sgprs,
  /// Bytes for each lane.
  Scratch,
  /// Bytes for each work-group.
  Lds,
  VgprSpills,
  SgprSpills,
  /// 1 where more scratch is taken at run time.
  DynamicStack,
  // These three are what ptxas reports.
  Registers,
  SpillStoreBytes,
  SpillLoadBytes
};

struct ResourceName {
  Resource resource;
  /// In JSON, on the command line and in a trace.
  const char* key;
  /// Above a column.
  const char* heading;
  /// After a number.
  const char* unit;
};

/// In the order of the enumeration.
std::span<const ResourceName> resourceNames();
const ResourceName& nameOf(Resource resource);
std::optional<Resource> resourceNamed(std::string_view key);

std::optional<std::int64_t> amountOf(const trace::Version& function, Resource resource);
void setAmount(std::vector<trace::Attribute>& resources, Resource resource, std::string amount);

std::string withCommas(std::int64_t amount);
/// Such as "2,084 bytes of scratch" or "occupancy 4".
std::string spell(Resource resource, std::int64_t amount);

} // namespace lanescope::target
