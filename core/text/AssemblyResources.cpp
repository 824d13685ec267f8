#include "core/text/AssemblyResources.h"

#include "core/target/Resources.h"
#include "core/text/Lines.h"

#include <map>

namespace lanescope::text {
namespace {

using target::Resource;
using Spelling = std::pair<std::string_view, Resource>;

constexpr std::array<Spelling, 8> comments{{{"; NumSgprs: ", Resource::Sgprs},
                                            {"; TotalNumSgprs: ", Resource::Sgprs},
                                            {"; NumVgprs: ", Resource::Vgprs},
                                            {"; NumAgprs: ", Resource::Agprs},
                                            {"; TotalNumVgprs: ", Resource::TotalVgprs},
                                            {"; ScratchSize: ", Resource::Scratch},
                                            {"; LDSByteSize: ", Resource::Lds},
                                            {"; Occupancy: ", Resource::Occupancy}}};

constexpr std::array<Spelling, 3> symbols{{{".num_vgpr", Resource::Vgprs},
                                           {".private_seg_size", Resource::Scratch},
                                           {".has_dyn_sized_stack", Resource::DynamicStack}}};

constexpr std::array<Spelling, 8> keys{{{".sgpr_count", Resource::Sgprs},
                                        {".vgpr_count", Resource::TotalVgprs},
                                        {".agpr_count", Resource::Agprs},
                                        {".private_segment_fixed_size", Resource::Scratch},
                                        {".group_segment_fixed_size", Resource::Lds},
                                        {".vgpr_spill_count", Resource::VgprSpills},
                                        {".sgpr_spill_count", Resource::SgprSpills},
                                        {".uses_dynamic_stack", Resource::DynamicStack}}};

} // namespace

void readResource(std::string_view line, AssemblyFunction& function) {
  line = trim(line);
  for (const auto& [comment, resource] : comments)
    if (line.starts_with(comment))
      target::setAmount(
          function.resources, resource,
          std::string(line.substr(comment.size(), line.find(" bytes/workgroup") - comment.size())));
  const std::size_t comma = line.find(", ");
  if (!line.starts_with(".set ") || comma == std::string_view::npos)
    return;
  for (const auto& [suffix, resource] : symbols)
    if (line.substr(0, comma).ends_with(function.name + std::string(suffix)))
      target::setAmount(function.resources, resource, std::string(line.substr(comma + 2)));
}

// The metadata is YAML, of which LLVM writes a key to a line. A kernel's own stand four columns in.
void readKernelMetadata(std::span<const std::string_view> lines,
                        std::vector<AssemblyFunction>& functions) {
  constexpr std::size_t depth = 4;
  auto line = std::ranges::find(lines, "amdhsa.kernels:", trim);
  if (line == lines.end())
    return;
  std::map<std::string_view, AssemblyFunction*> byName;
  for (AssemblyFunction& function : functions)
    byName[function.name] = &function;

  std::vector<std::map<std::string_view, std::string_view>> kernels;
  for (++line; line != lines.end() && line->starts_with(' '); ++line) {
    if (line->starts_with("  - "))
      kernels.emplace_back();
    if (const std::size_t colon = line->find(':');
        !kernels.empty() && line->find('.') == depth && colon != std::string_view::npos)
      kernels.back()[line->substr(depth, colon - depth)] = trim(line->substr(colon + 1));
  }
  for (auto& kernel : kernels) {
    std::string_view name = kernel[".symbol"];
    name = name.substr(0, name.rfind(".kd"));
    name.remove_prefix(name.starts_with('\'') || name.starts_with('"') ? 1 : 0);
    AssemblyFunction* function = byName[name];
    for (const auto& [key, resource] : keys)
      if (const std::string_view value = kernel[key]; function && !value.empty())
        target::setAmount(function->resources, resource,
                          value == "true"    ? "1"
                          : value == "false" ? "0"
                                             : std::string(value));
  }
}

} // namespace lanescope::text
