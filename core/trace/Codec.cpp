#include "core/trace/Codec.h"

#include "core/trace/Records.h"

#include <zstd.h>

#include <cstring>
#include <memory>
#include <utility>

namespace lanescope::trace {

namespace {

using FrameLength = std::uint64_t;

/// The recorder compresses while the compiler runs, so speed counts for more than size.
constexpr int compressionLevel = 1;

/// A message for a value that is not a record.
template <typename T>
struct Alone {
  T value;
};

/// Ids mostly count upwards, so each is stored as its distance from the one before.
std::vector<std::int32_t> distancesOf(const std::vector<InstructionId>& ids) {
  std::vector<std::int32_t> distances;
  distances.reserve(ids.size());
  for (std::uint32_t last = 0; const InstructionId id : ids)
    distances.push_back(static_cast<std::int32_t>(id.value - std::exchange(last, id.value)));
  return distances;
}

std::size_t checked(std::size_t zstdResult) {
  if (ZSTD_isError(zstdResult))
    throw damaged(ZSTD_getErrorName(zstdResult));
  return zstdResult;
}

} // namespace

template <typename T>
struct wire::Fields<Alone<T>> {
  static void list(auto& v, auto&& f) { f(1, v.value); }
};

std::vector<InstructionId> idsAt(const std::vector<std::int32_t>& distances) {
  std::vector<InstructionId> ids;
  ids.reserve(distances.size());
  for (std::uint32_t last = 0; const std::int32_t distance : distances)
    ids.emplace_back(last += static_cast<std::uint32_t>(distance));
  return ids;
}

std::string compress(std::string_view plain) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compressionLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  packed.resize(checked(
      ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size())));
  return packed;
}

std::string decompress(std::string_view packed) {
  constexpr std::size_t bestRatio = std::size_t{1} << 15;
  constexpr std::size_t largestRow = std::size_t{2} << 30;
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  const std::size_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > std::min(packed.size() * bestRatio, largestRow))
    throw damaged("a record has no size, or one above 2 GiB");
  std::string plain(size, '\0');
  checked(ZSTD_decompressDCtx(context.get(), plain.data(), size, packed.data(), packed.size()));
  return plain;
}

template <typename T>
std::string encode(const T& value) {
  if constexpr (std::same_as<T, std::vector<InstructionId>>)
    return encode(distancesOf(value));
  else if constexpr (std::ranges::range<T>)
    return compress(wire::toBytes(Alone<const T&>{value}));
  else
    return compress(wire::toBytes(value));
}

template <typename T>
T decode(std::string_view bytes) {
  if constexpr (std::same_as<T, std::vector<InstructionId>>)
    return idsAt(decode<std::vector<std::int32_t>>(bytes));
  else if constexpr (std::ranges::range<T>)
    return wire::fromBytes<Alone<T>>(decompress(bytes)).value;
  else
    return wire::fromBytes<T>(decompress(bytes));
}

template std::string encode(const Batch&);
template std::string encode(const Body&);
template std::string encode(const std::string&);
template std::string encode(const std::vector<Note>&);
template std::string encode(const std::vector<InstructionId>&);
template std::string encode(const Numbering&);
template Numbering decode(std::string_view);
template Batch decode(std::string_view);
template Body decode(std::string_view);
template std::string decode(std::string_view);
template std::vector<Note> decode(std::string_view);
template std::vector<InstructionId> decode(std::string_view);

Packet pack(const Batch& batch) {
  Packet packet{.batch = encode(batch)};
  for (const Fact& fact : batch.facts)
    packet.facts.push_back(fact.value);
  return packet;
}

bool onlyAttaches(Batch batch) {
  batch.facts.clear();
  batch.reanalyses.clear();
  batch.diagnostics.clear();
  return wire::toBytes(batch).empty();
}

std::string frame(const Packet& packet) {
  const std::string content = wire::toBytes(packet);
  const FrameLength length = content.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + content;
}

std::optional<Packet> unframe(std::string_view& bytes) {
  FrameLength length = 0;
  if (bytes.size() < sizeof length)
    return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length)
    return std::nullopt;
  auto packet = wire::fromBytes<Packet>(bytes.substr(sizeof length, length));
  bytes.remove_prefix(sizeof length + length);
  return packet;
}

} // namespace lanescope::trace
