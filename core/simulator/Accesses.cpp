#include "core/simulator/Accesses.h"

#include "core/simulator/Meetings.h"
#include "core/simulator/Reach.h"
#include "core/simulator/Vectors.h"

namespace lanescope::simulator {
namespace {

using std::uint32_t;
using std::uint64_t;

/// Lanes are looked at in so many, since a row of a tile is often no longer.
constexpr unsigned run = 16;
constexpr uint32_t wholeRun = (1U << run) - 1;

/// A pointer of 32 bits wraps within its window.
template <typename Pointer>
[[gnu::always_inline]] inline Address addressOf(Pointer pointer, const Op& op) {
  return sizeof pointer == 8 ? pointer + op.number
                             : windowOf(op.number) | static_cast<uint32_t>(pointer + op.number);
}

Address addressOf(const Wave& wave, const Op& op, unsigned lane) {
  return op.in[0].wide ? addressOf(wave.row<uint64_t>(op.in[0])[lane], op)
                       : addressOf(wave.row<uint32_t>(op.in[0])[lane], op);
}

[[gnu::always_inline]] inline std::byte* bytesOf(const Wave& wave, const Span& span) {
  return span.bytes ? span.bytes : wave.block.shared.data() + static_cast<uint32_t>(span.start);
}

template <typename T>
[[gnu::always_inline]] inline T valueAt(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename T>
[[gnu::always_inline]] inline void put(std::byte* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

/// Moves one lane's value. `Stores` says which way.
template <typename T, bool Stores>
[[gnu::always_inline]] inline void transfer(std::byte* bytes, Cell<sizeof(T)>& cell) {
  if constexpr (Stores)
    put(bytes, static_cast<T>(cell));
  else
    cell = valueAt<T>(bytes);
}

template <typename T, bool Stores>
void transferPrivate(Wave& wave, unsigned lane, uint32_t offset, Cell<sizeof(T)>& cell) {
  if constexpr (sizeof(T) == 8) {
    auto halves = std::bit_cast<std::array<uint32_t, 2>>(cell);
    transfer<uint32_t, Stores>(privateByte(wave, lane, offset), halves[0]);
    transfer<uint32_t, Stores>(privateByte(wave, lane, offset + 4), halves[1]);
    if (!Stores)
      cell = std::bit_cast<uint64_t>(halves);
  } else {
    transfer<T, Stores>(privateByte(wave, lane, offset), cell);
  }
}

/// For lanes that are not all in the op's span. This gives it the span of the last that has one.
template <typename T, bool Stores>
[[gnu::noinline]] void transferEach(Wave& wave, const Op& op, Mask lanes) {
  auto* const cells = wave.row<Cell<sizeof(T)>>(Stores ? op.in[1] : op.result);
  Span span;
  for (const unsigned lane : LanesOf(lanes)) {
    const Address address = addressOf(wave, op, lane);
    const bool isPrivate = windowOf(address) == privateWindow;
    if (address - span.start >= span.limit) {
      span = spanAt(wave, address, sizeof(T));
      if (!isPrivate && span.limit > 0)
        wave.worker.spans[op.index] = span;
    }
    if (span.limit > 0 && !isPrivate)
      transfer<T, Stores>(bytesOf(wave, span) + (address - span.start), cells[lane]);
    else if (span.limit > 0 && address % std::min(sizeof(T), sizeof(uint32_t)) == 0)
      transferPrivate<T, Stores>(wave, lane, static_cast<uint32_t>(address), cells[lane]);
    else if (Stores)
      writeNumber(wave, op, lane, address, sizeof(T), cells[lane]);
    else
      cells[lane] = readNumber(wave, op, lane, address, sizeof(T));
  }
}

/// Spelt out in vectors, since a compiler makes a poor job of the loop.
template <typename Pointer>
[[gnu::always_inline]] inline bool stepBy(const Pointer* pointers, Pointer step) {
  using Run [[gnu::vector_size(run * sizeof(Pointer)), gnu::may_alias]] = Pointer;
  constexpr Run places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Run actual;
  std::memcpy(&actual, pointers, sizeof actual);
  const Run stray = actual ^ (pointers[0] + places * step);
#if __has_builtin(__builtin_reduce_or)
  return __builtin_reduce_or(stray) == 0;
#else
  constexpr Run none{};
  return std::memcmp(&stray, &none, sizeof stray) == 0;
#endif
}

/// One run of lanes. False, with nothing done, unless all lie in the span.
template <typename Pointer, typename T, bool Stores>
[[gnu::always_inline]] inline bool transferRun(std::byte* bytes, Pointer limit, Pointer shift,
                                               const Pointer* pointers, Cell<sizeof(T)>* cells,
                                               uint32_t lanes) {
  std::array<Cell<sizeof(T)>, run> values;
  if (const Pointer first = pointers[0] + shift; lanes == wholeRun && first < limit) {
    if (!Stores && pointers[0] == pointers[1] && stepBy<Pointer>(pointers, 0)) {
      values.fill(valueAt<T>(bytes + first));
      blend(cells, values, wholeRun);
      return true;
    }
    if (limit - first > (run - 1) * sizeof(T) && stepBy<Pointer>(pointers, sizeof(T))) {
      std::array<T, run> packed;
      if constexpr (Stores) {
        for (unsigned i = 0; i < run; ++i)
          packed[i] = static_cast<T>(cells[i]);
        std::memcpy(bytes + first, packed.data(), sizeof packed);
      } else {
        std::memcpy(packed.data(), bytes + first, sizeof packed);
        for (unsigned i = 0; i < run; ++i)
          cells[i] = packed[i];
      }
      return true;
    }
  }
  std::array<Pointer, run> offsets;
  Pointer furthest = 0;
  for (unsigned i = 0; i < run; ++i) {
    const Pointer offset = pointers[i] + shift;
    offsets[i] = (lanes & 1U << i) != 0 ? offset : 0;
    furthest = std::max(furthest, offsets[i]);
  }
  if (furthest >= limit)
    return false;
  if constexpr (Stores) {
    for (const unsigned i : LanesOf(lanes))
      put(bytes + offsets[i], static_cast<T>(cells[i]));
  } else {
    for (unsigned i = 0; i < run; ++i)
      values[i] = valueAt<T>(bytes + offsets[i]);
    blend(cells, values, lanes);
  }
  return true;
}

template <typename Pointer, typename T, bool Stores>
[[gnu::always_inline]] inline const Op* access(Wave& wave, const Op& op) {
  const Span span = wave.worker.spans[op.index];
  std::byte* const bytes = bytesOf(wave, span);
  const auto shift = static_cast<Pointer>(op.number - span.start);
  const auto* pointers = wave.row<Pointer>(op.in[0]);
  auto* cells = wave.row<Cell<sizeof(T)>>(Stores ? op.in[1] : op.result);
  unsigned first = 0;
  for (Mask left = wave.active; left != 0; left >>= run, first += run)
    if (const uint32_t lanes = left & wholeRun;
        lanes != 0 &&
        !transferRun<Pointer, T, Stores>(bytes, static_cast<Pointer>(span.limit), shift,
                                         pointers + first, cells + first, lanes)) [[unlikely]] {
      transferEach<T, Stores>(wave, op, left << first);
      break;
    }
  return &op + 1;
}

template <typename Pointer, bool Stores>
Handler accessHandler(unsigned bytes) {
  return bytes == 1   ? vectorised<access<Pointer, std::uint8_t, Stores>>()
         : bytes == 2 ? vectorised<access<Pointer, std::uint16_t, Stores>>()
         : bytes == 4 ? vectorised<access<Pointer, uint32_t, Stores>>()
                      : vectorised<access<Pointer, uint64_t, Stores>>();
}

template <typename T, bool Stores>
[[gnu::always_inline]] inline const Op* frameAccess(Wave& wave, const Op& op) {
  const uint32_t offset = wave.frame->stackBase + op.number;
  auto* const low = reinterpret_cast<uint32_t*>(privateByte(wave, 0, offset & ~3U));
  uint32_t* const high = low + wave.width;
  const unsigned shift = offset % 4 * 8;
  auto* const cells = wave.row<Cell<sizeof(T)>>(Stores ? op.in[1] : op.result);
  if constexpr (sizeof(T) == 8 && Stores) {
    fill(wave, low, [=](std::size_t lane) { return static_cast<uint32_t>(cells[lane]); });
    fill(wave, high, [=](std::size_t lane) { return static_cast<uint32_t>(cells[lane] >> 32); });
  } else if constexpr (sizeof(T) == 8) {
    fill(wave, cells, [=](std::size_t lane) { return uint64_t{high[lane]} << 32 | low[lane]; });
  } else if constexpr (Stores) {
    constexpr uint32_t own = ~0U >> (32 - 8 * sizeof(T));
    fill(wave, low, [=](std::size_t lane) {
      return sizeof(T) == 4 ? cells[lane]
                            : (low[lane] & ~(own << shift)) | (cells[lane] & own) << shift;
    });
  } else {
    fill(wave, cells, [=](std::size_t lane) { return static_cast<T>(low[lane] >> shift); });
  }
  return &op + 1;
}

template <bool Stores>
Handler frameHandler(unsigned bytes) {
  return bytes == 1   ? vectorised<frameAccess<std::uint8_t, Stores>>()
         : bytes == 2 ? vectorised<frameAccess<std::uint16_t, Stores>>()
         : bytes == 4 ? vectorised<frameAccess<uint32_t, Stores>>()
                      : vectorised<frameAccess<uint64_t, Stores>>();
}

template <typename Pointer>
[[gnu::always_inline]] inline const Op* frameAddress(Wave& wave, const Op& op) {
  const auto address = static_cast<Pointer>(wave.frame->stackBase + op.number);
  fill(wave, wave.row<Pointer>(op.result), [address](std::size_t) { return address; });
  return &op + 1;
}

/// Lane by lane, `change` is given the old value and gives the new.
template <typename T>
void updateEach(Wave& wave, const Op& op, const auto& change) {
  Span& span = wave.worker.spans[op.index];
  auto* const results = wave.row<Cell<sizeof(T)>>(op.result);
  for (const unsigned lane : LanesOf(wave.active)) {
    const Address address = addressOf(wave, op, lane);
    if (address - span.start >= span.limit && windowOf(address) != privateWindow)
      span = spanAt(wave, address, sizeof(T));
    T old = 0;
    if (address - span.start < span.limit) {
      std::byte* const bytes = bytesOf(wave, span) + (address - span.start);
      old = valueAt<T>(bytes);
      put(bytes, static_cast<T>(change(old, lane)));
    } else if (read(wave, op, lane, address, std::as_writable_bytes(std::span(&old, 1)))) {
      writeNumber(wave, op, lane, address, sizeof(T), change(old, lane));
    }
    results[lane] = old;
  }
}

const Op* update(Wave& wave, const Op& op, unsigned bytes, const auto& change) {
  if (bytes == 4)
    updateEach<uint32_t>(wave, op, change);
  else if (bytes == 8)
    updateEach<uint64_t>(wave, op, change);
  else if (bytes == 2)
    updateEach<std::uint16_t>(wave, op, change);
  else
    updateEach<std::uint8_t>(wave, op, change);
  return &op + 1;
}

template <typename Pointer>
[[gnu::always_inline]] inline void fillAddresses(const Wave& wave, const Op& op,
                                                 launch::Cells& addresses) {
  const auto* const pointers = wave.row<Pointer>(op.in[0]);
  const Op own = op;
  for (std::size_t first = 0; first < wave.width; first += piece) {
    std::array<Address, piece> some;
    for (std::size_t i = 0; i < piece; ++i)
      some[i] = addressOf(pointers[first + i], own);
    blend(&addresses[first], some, ~0U);
  }
}

[[gnu::always_inline]] inline Mask findWithin(const Wave& wave, const launch::Cells& addresses,
                                              const Span& span, Address start,
                                              launch::Cells& offsets) {
  fill(wave, offsets.data(), [&](std::size_t lane) { return addresses[lane] - start; });
  return lanesWhere(wave,
                    [&](std::size_t lane) { return addresses[lane] - span.start < span.limit; });
}

template <typename Pointer>
[[gnu::always_inline]] inline const Op* announce(Wave& wave, const Op& op) {
  Access access;
  access.kind = static_cast<Access::Kind>(op.targets[0]);
  access.bytes = op.targets[1];
  access.manner = wave.program.traits[&op - wave.program.ops.data()].manner;
  fillAddresses<Pointer>(wave, op, access.addresses);
  for (const auto& observer : wave.worker.observers)
    observer->see(wave, op, access);
  return &op + 1;
}

} // namespace

Handler loadHandler(bool widePointer, unsigned bytes) {
  return (widePointer ? accessHandler<uint64_t, false> : accessHandler<uint32_t, false>)(bytes);
}

Handler storeHandler(bool widePointer, unsigned bytes) {
  return (widePointer ? accessHandler<uint64_t, true> : accessHandler<uint32_t, true>)(bytes);
}

Handler frameLoadHandler(unsigned bytes) {
  return frameHandler<false>(bytes);
}

Handler frameStoreHandler(unsigned bytes) {
  return frameHandler<true>(bytes);
}

Handler frameAddressHandler(bool widePointer) {
  return widePointer ? vectorised<frameAddress<uint64_t>>() : vectorised<frameAddress<uint32_t>>();
}

const Op* runAtomic(Wave& wave, const Op& op) {
  const Combiner combine = combinerOf(wave.get(op.in[2], 0));
  if (combine.combination == Combination::Add && combine.type.isInteger())
    return update(wave, op, combine.type.bytes(),
                  [&](uint64_t old, unsigned lane) { return old + wave.get(op.in[1], lane); });
  return update(wave, op, combine.type.bytes(), [&](uint64_t old, unsigned lane) {
    return combine(old, wave.get(op.in[1], lane));
  });
}

const Op* runCompareExchange(Wave& wave, const Op& op) {
  return update(wave, op, op.targets[0], [&](uint64_t old, unsigned lane) {
    return old == wave.get(op.in[1], lane) ? wave.get(op.in[2], lane) : old;
  });
}

const Op* runPoll(Wave& wave, const Op& op) {
  uint64_t digest = wave.active;
  for (const unsigned lane : LanesOf(wave.active))
    digest = digest * 31 + (addressOf(wave, op, lane) << 20) + wave.get(op.in[1], lane);
  wave.poll(digest * 2);
  return &op + 1;
}

void addressesOf(const Wave& wave, const Op& op, launch::Cells& addresses) {
  static const std::array each{vectorised<fillAddresses<uint32_t>>(),
                               vectorised<fillAddresses<uint64_t>>()};
  each[op.in[0].wide](wave, op, addresses);
}

Mask lanesWithin(const Wave& wave, const launch::Cells& addresses, const Span& span, Address start,
                 launch::Cells& offsets) {
  static const auto find = vectorised<findWithin>();
  return find(wave, addresses, span, start, offsets);
}

Handler announceHandler(bool widePointer) {
  return widePointer ? vectorised<announce<uint64_t>>() : vectorised<announce<uint32_t>>();
}

} // namespace lanescope::simulator
