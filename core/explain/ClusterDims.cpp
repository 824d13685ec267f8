#include "core/explain/ClusterDims.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace lanescope::explain {
namespace {

constexpr unsigned variableEncoding = 1024;

/// As LLVM reads an integer in an attribute: blanks around it, and a prefix for its base.
std::optional<unsigned> parseInteger(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  int base = 10;
  if (text.size() > 1 && text[0] == '0') {
    const char letter = static_cast<char>(std::tolower(static_cast<unsigned char>(text[1])));
    base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
    text.remove_prefix(letter == 'x' || letter == 'b' || letter == 'o' ? 2 : 1);
  }
  unsigned value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// NVPTX may leave out trailing dimensions, which are then 1.
ClusterDims parse(std::string_view text, std::size_t fewest) {
  ClusterDims parsed{.kind = ClusterDims::Kind::Fixed, .dims = {1, 1, 1}};
  const auto numbers = parseIntegers(text);
  if (!numbers || numbers->size() < fewest || numbers->size() > parsed.dims.size())
    return {.malformed = true};
  std::ranges::copy(*numbers, parsed.dims.begin());
  return parsed;
}

} // namespace

std::optional<std::vector<unsigned>> parseIntegers(std::string_view text) {
  if (text.starts_with("array<") && text.ends_with('>') && text.find(':') != std::string_view::npos)
    text = text.substr(0, text.size() - 1).substr(text.find(':') + 1);
  std::vector<unsigned> numbers;
  while (!text.empty()) {
    const std::size_t comma = std::min(text.find(','), text.size());
    const auto value = parseInteger(text.substr(0, comma));
    if (!value)
      return std::nullopt;
    numbers.push_back(*value);
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return numbers;
}

std::string_view ClusterDims::kindName() const {
  constexpr std::array<std::string_view, 4> names{"unknown", "none", "fixed", "variable"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string ClusterDims::spelling() const {
  if (kind != Kind::Fixed)
    return std::string(kindName());
  return std::to_string(dims[0]) + ',' + std::to_string(dims[1]) + ',' + std::to_string(dims[2]);
}

ClusterDims clusterDimsOf(const trace::AttributeSet& attributes) {
  if (const trace::Attribute* attribute = attributes.find(amdgpuClusterDims)) {
    const ClusterDims parsed = parse(attribute->value, 3);
    const auto all = [&](unsigned value) { return parsed.dims == std::array{value, value, value}; };
    if (!parsed.malformed && all(0))
      return {ClusterDims::Kind::None};
    return all(variableEncoding) ? ClusterDims{ClusterDims::Kind::Variable} : parsed;
  }
  if (const trace::Attribute* attribute = attributes.find(nvvmClusterDim))
    return parse(attribute->value, 1);
  if (const trace::Attribute* attribute = findKnownSize(attributes, "cluster"))
    return parse(attribute->value, 3);
  return {};
}

ClusterDims clusterDimsOf(const trace::Launch& launch) {
  if (!launch.cluster)
    return {ClusterDims::Kind::None};
  ClusterDims fixed{ClusterDims::Kind::Fixed};
  for (std::size_t axis = 0; axis < fixed.dims.size(); ++axis) {
    const std::optional<std::int64_t> size = (*launch.cluster)[axis];
    if (!size || !std::in_range<unsigned>(*size))
      return {ClusterDims::Kind::Variable};
    fixed.dims[axis] = static_cast<unsigned>(*size);
  }
  return fixed;
}

ClusterDims join(const ClusterDims& one, const ClusterDims& other) {
  if (one == other)
    return one;
  return std::min(one.kind, other.kind) >= ClusterDims::Kind::Fixed
             ? ClusterDims{ClusterDims::Kind::Variable}
             : ClusterDims();
}

const trace::Attribute* findKnownSize(const trace::AttributeSet& attributes,
                                      std::string_view kind) {
  const std::string name = "known_" + std::string(kind) + "_size";
  const trace::Attribute* own = attributes.find(name);
  return own ? own : attributes.find("gpu." + name);
}

} // namespace lanescope::explain
