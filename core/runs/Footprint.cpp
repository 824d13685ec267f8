#include "core/runs/Footprint.h"

#include "core/text/Counts.h"

#include <bit>
#include <set>
#include <utility>

namespace lanescope::runs {
namespace {

using launch::LanesOf;
using Space = launch::LogEntry::Space;
using std::to_string;

using text::counted;

/// From one active lane to the next, if that is the same for most of them.
struct Stride {
  std::int64_t bytes = 0;
  bool isForAll = false;
};

std::optional<Stride> strideOf(const WaveAccess& access) {
  std::map<std::int64_t, int> gaps;
  std::optional<std::uint64_t> last;
  for (const unsigned lane : LanesOf(access.lanes))
    if (const auto before = std::exchange(last, access.addresses[lane]))
      ++gaps[static_cast<std::int64_t>(access.addresses[lane] - *before)];
  const auto usual = std::ranges::max_element(gaps, {}, [](const auto& gap) { return gap.second; });
  if (usual == gaps.end() || 4 * usual->second < 3 * (std::popcount(access.lanes) - 1))
    return std::nullopt;
  return Stride{std::abs(usual->first), gaps.size() == 1};
}

std::string whatLanesDo(const WaveAccess& access, std::optional<Stride> stride) {
  const int lanes = std::popcount(access.lanes);
  const std::string verb = access.kind == launch::LogEntry::Kind::Load    ? "read"
                           : access.kind == launch::LogEntry::Kind::Store ? "write"
                                                                          : "update";
  const std::string bytes = counted(access.bytes, "byte");
  if (lanes == 1)
    return "One lane " + verb + "s " + bytes + " of " + access.name + ". ";
  const std::string head = to_string(lanes) + " lanes " + verb + ' ';
  if (stride && stride->bytes == 0 && stride->isForAll)
    return head + "the same " + bytes + " of " + access.name + ". ";
  return head + bytes + " each of " + access.name + ", " +
         (stride && !stride->isForAll ? "mostly " : "") +
         (!stride              ? "in no even pattern"
          : stride->bytes == 0 ? "at their neighbour's address"
          : std::cmp_equal(stride->bytes, access.bytes)
              ? "side by side"
              : to_string(stride->bytes) + " bytes apart") +
         ". ";
}

std::uint64_t bytesWanted(const WaveAccess& access) {
  std::set<std::uint64_t> distinct;
  for (const unsigned lane : LanesOf(access.lanes))
    distinct.insert(access.addresses[lane]);
  return distinct.size() * access.bytes;
}

std::uint64_t fewestSectors(const WaveAccess& access) {
  return (bytesWanted(access) + launch::sectorBytes - 1) / launch::sectorBytes;
}

std::string explainSectors(const WaveAccess& access, std::optional<Stride> stride) {
  const std::uint64_t wanted = bytesWanted(access);
  const std::uint64_t fewest = fewestSectors(access);
  const std::string head =
      "Memory moves whole sectors of 32 bytes, and this takes " + to_string(access.cost);
  if (access.cost <= fewest)
    return head + ", the fewest that hold " + counted(wanted, "byte") + ": it is coalesced.";
  const std::string waste =
      head + " where " + to_string(fewest) + " would hold the data, so " +
      to_string(100 * wanted / (std::uint64_t{access.cost} * launch::sectorBytes)) +
      "% of what moves is used. ";
  return waste + (stride && std::cmp_equal(stride->bytes, access.bytes)
                      ? "The lanes' bytes do not fill their first or last sector."
                      : "Let neighbouring lanes use neighbouring elements.");
}

std::string explainBanks(const WaveAccess& access, std::optional<Stride> stride) {
  if (access.cost == 0)
    return stride && stride->bytes == 0
               ? "Lanes that want one word share it, so there is no conflict."
               : "No bank is asked for two different words at once, so there is no conflict.";
  std::array<unsigned, launch::bankCount> words{};
  for (const auto& [address, lanes] : piecesOf(access))
    ++words[address / launch::bankBytes % launch::bankCount];
  const auto* const busiest = std::ranges::max_element(words);
  const bool isEven = stride && std::cmp_greater(stride->bytes, access.bytes) &&
                      stride->bytes % (std::int64_t{2} * launch::bankBytes) == 0;
  return "A bank gives one word at a time, and bank " + to_string(busiest - words.begin()) +
         " is asked for " + to_string(*busiest) + ", so it takes " +
         counted(access.cost, "extra pass", "extra passes") + '.' +
         (isEven ? " An odd number of words apart, as after padding each row by one, they would "
                   "fall on different banks."
                 : "");
}

} // namespace

std::map<std::uint64_t, Mask> piecesOf(const WaveAccess& access) {
  const unsigned size = access.space == Space::Global ? launch::sectorBytes : launch::bankBytes;
  std::map<std::uint64_t, Mask> pieces;
  for (const unsigned lane : LanesOf(access.lanes))
    for (unsigned byte = 0; byte < access.bytes; ++byte)
      pieces[(access.addresses[lane] + byte) / size * size] |= Mask{1} << lane;
  return pieces;
}

bool isWasteful(const WaveAccess& access) {
  return access.cost > (access.space == Space::Global ? fewestSectors(access) : 0);
}

std::string costOf(const WaveAccess& access) {
  return access.space == Space::Private  ? ""
         : access.space == Space::Global ? counted(access.cost, "sector")
         : access.cost == 0              ? "no conflict"
                                         : counted(access.cost, "conflict");
}

std::string explainCost(const WaveAccess& access) {
  if (access.space == Space::Private)
    return "Each lane has its own copy of " + access.name + ", which is not counted.";
  const auto stride = strideOf(access);
  return whatLanesDo(access, stride) +
         (access.space == Space::Global ? explainSectors : explainBanks)(access, stride);
}

} // namespace lanescope::runs
