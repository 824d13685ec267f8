#include "core/target/Resources.h"

#include <algorithm>
#include <charconv>

namespace lanescope::target {

std::span<const ResourceName> resourceNames() {
  using enum Resource;
  static constexpr std::array<ResourceName, 13> names{{
      {Occupancy, "occupancy", "Occupancy", ""},
      {Vgprs, "vgprs", "VGPRs", "VGPRs"},
      {Agprs, "agprs", "AGPRs", "AGPRs"},
      {TotalVgprs, "totalVgprs", "VGPRs and AGPRs", "VGPRs and AGPRs"},
      {Sgprs, "sgprs", "SGPRs", "SGPRs"},
      {Scratch, "scratch", "Scratch", "bytes of scratch"},
      {Lds, "lds", "Shared", "bytes of shared memory"},
      {VgprSpills, "vgprSpills", "VGPR spills", "VGPR spills"},
      {SgprSpills, "sgprSpills", "SGPR spills", "SGPR spills"},
      {DynamicStack, "dynamicStack", "Dynamic stack", ""},
      {Registers, "registers", "Registers", "registers"},
      {SpillStoreBytes, "spillStoreBytes", "Spill stores", "bytes of spill stores"},
      {SpillLoadBytes, "spillLoadBytes", "Spill loads", "bytes of spill loads"},
  }};
  return names;
}

const ResourceName& nameOf(Resource resource) {
  return resourceNames()[static_cast<std::size_t>(resource)];
}

std::optional<Resource> resourceNamed(std::string_view key) {
  const auto found = std::ranges::find(resourceNames(), key, &ResourceName::key);
  return found == resourceNames().end() ? std::nullopt : std::optional(found->resource);
}

// A trace of release 0.1.0 may hold an expression.
std::optional<std::int64_t> amountOf(const trace::Version& function, Resource resource) {
  const auto found =
      std::ranges::find(function.resources, nameOf(resource).key, &trace::Attribute::name);
  if (found == function.resources.end())
    return std::nullopt;
  std::uint32_t amount = 0;
  const char* const end = found->value.data() + found->value.size();
  const auto [rest, error] = std::from_chars(found->value.data(), end, amount);
  return error == std::errc() && rest == end ? std::optional(amount) : std::nullopt;
}

void setAmount(std::vector<trace::Attribute>& resources, Resource resource, std::string amount) {
  const std::string key = nameOf(resource).key;
  if (const auto old = std::ranges::find(resources, key, &trace::Attribute::name);
      old != resources.end())
    old->value = std::move(amount);
  else
    resources.push_back({key, std::move(amount)});
}

std::string withCommas(std::int64_t amount) {
  std::string digits = std::to_string(amount);
  for (std::size_t at = digits.size(); at > (amount < 0 ? 4U : 3U);)
    digits.insert(at -= 3, ",");
  return digits;
}

std::string spell(Resource resource, std::int64_t amount) {
  if (resource == Resource::DynamicStack)
    return amount > 0 ? "a dynamic stack" : "no dynamic stack";
  if (resource == Resource::Occupancy)
    return "occupancy " + withCommas(amount);
  std::string unit = nameOf(resource).unit;
  if (amount == 1 && resource != Resource::TotalVgprs)
    unit.erase(unit.starts_with("bytes") ? unit.find('s') : unit.size() - 1, 1);
  return withCommas(amount) + ' ' + unit;
}

} // namespace lanescope::target
