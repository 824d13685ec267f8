#include "core/simulator/Touches.h"

#include "core/simulator/Accesses.h"
#include "core/simulator/Doubts.h"
#include "core/simulator/Meetings.h"
#include "core/simulator/Reach.h"

#include <cstring>

namespace lanescope::simulator {
namespace {

using std::uint32_t;
using std::uint64_t;

/// Fills in where the address lies. Returns how far its variable reaches, from where.
Span locate(Wave& wave, Address given, Touch& touch) {
  const auto [address, block] = inOwnBlock(wave, given);
  Span span = spanAt(wave, address, touch.bytes);
  span.start += given - address;
  const bool isShared = windowOf(address) == sharedWindow;
  touch.block = isShared ? block : nullptr;
  touch.start = span.bytes ? span.start : windowOf(address) + (given - address);
  touch.memory = isShared ? block->shared.data() : span.bytes;
  touch.written = isShared     ? block->written.data()
                  : span.bytes ? span.written
                               : wave.written.data();
  return span;
}

std::byte& writtenAt(const Wave& wave, const Touch& touch, unsigned lane, uint64_t offset) {
  return touch.written[touch.isPrivate() ? privateIndex(wave, lane, offset) : offset];
}

/// Under which its block keeps why a byte is doubtful, if it was written so.
uint64_t keyOf(const Wave& wave, const Touch& touch, unsigned lane) {
  return touch.offsets[lane] |
         (touch.isPrivate() ? uint64_t{wave.rank * wave.width + lane + 1} << 32 : 0);
}

std::unordered_map<uint64_t, Doubt>* causesOf(const Wave& wave, const Touch& touch) {
  return touch.block ? &touch.block->causes : touch.isPrivate() ? &wave.block.causes : nullptr;
}

Doubt doubtInMemory(const Wave& wave, const Op& op, const Touch& touch, unsigned lane) {
  Doubt doubt{0, op.site, Doubt::Cause::Unwritten};
  for (unsigned i = 0; i < touch.bytes; ++i)
    doubt.bits |= static_cast<uint64_t>(~writtenAt(wave, touch, lane, touch.offsets[lane] + i))
                  << 8 * i;
  const auto* const causes = causesOf(wave, touch);
  if (doubt.bits == 0 || !causes || causes->empty())
    return doubt;
  const auto known = causes->find(keyOf(wave, touch, lane) + std::countr_zero(doubt.bits) / 8);
  return known == causes->end() ? doubt
                                : Doubt{doubt.bits, known->second.origin, known->second.cause};
}

void putDoubt(Wave& wave, const Op& op, const Touch& touch, unsigned lane, Doubt doubt) {
  using enum Doubt::Cause;
  using Content = Manner::Content;
  auto* const causes = causesOf(wave, touch);
  const bool isNumber = touch.manner.content == Content::Number ||
                        (touch.manner.content == Content::Word &&
                         doubt.bits == launch::integer(8 * touch.bytes).allOnes());
  if (!causes && doubt.bits != 0 && isNumber && doubt.cause < Poison)
    reportDoubt(wave, op, lane, doubt, "stores to global memory");
  // Global memory keeps no cause, so only padding stays unwritten there.
  if (!causes && (isNumber || (doubt.cause != Unwritten && doubt.cause != Undefined)))
    doubt.bits = 0;
  for (unsigned i = 0; touch.written && i < touch.bytes; ++i) {
    const auto bits = static_cast<std::byte>(doubt.bits >> 8 * i);
    writtenAt(wave, touch, lane, touch.offsets[lane] + i) = ~bits;
    if (causes && bits != std::byte())
      (*causes)[keyOf(wave, touch, lane) + i] = doubt;
  }
}

/// Calls `visit` with each lane's word or words of `written`. False, with nothing done, unless the
/// accesses are of whole words.
bool forEachWord(const Wave& wave, const Touch& touch, Mask lanes, const auto& visit) {
  if (touch.bytes % 4 != 0)
    return false;
  if (!touch.isPrivate()) {
    for (unsigned part = 0; part < touch.bytes; part += 4)
      for (const unsigned lane : LanesOf(lanes))
        visit(touch.written + touch.offsets[lane] + part);
    return true;
  }
  for (const unsigned lane : LanesOf(lanes))
    if (touch.offsets[lane] % 4 != 0)
      return false;
  for (unsigned part = 0; part < touch.bytes; part += 4)
    for (const unsigned lane : LanesOf(lanes))
      visit(touch.written + privateIndex(wave, lane, touch.offsets[lane] + part));
  return true;
}

bool isAllWritten(const Wave& wave, const Touch& touch) {
  uint32_t all = ~0U;
  return !touch.written || (forEachWord(wave, touch, touch.lanes,
                                        [&](const std::byte* at) {
                                          uint32_t word = 0;
                                          std::memcpy(&word, at, sizeof word);
                                          all &= word;
                                        }) &&
                            all == ~0U);
}

void carryDoubt(Wave& wave, const Op& op, const Touch& touch) {
  const Mask doubtful = touch.flow == Flow::Load ? 0 : doubtfulLanes(wave, op.in[1]) & touch.lanes;
  if (touch.flow == Flow::Store) {
    const Mask sure = touch.lanes & ~doubtful;
    const bool done = !touch.written || forEachWord(wave, touch, sure, [](std::byte* at) {
      std::memset(at, 0xff, 4);
    });
    for (const unsigned lane : LanesOf(done ? doubtful : touch.lanes))
      putDoubt(wave, op, touch, lane, doubtOf(wave, op, op.in[1], lane));
    return;
  }
  if (doubtful == 0 && isAllWritten(wave, touch))
    return trust(wave, *wave.frame, op.result, touch.lanes);
  const bool replaces = touch.flow == Flow::Atomic &&
                        combinerOf(wave.get(op.in[2], 0)).combination == Combination::Exchange;
  for (const unsigned lane : LanesOf(touch.lanes)) {
    const Doubt old = touch.written ? doubtInMemory(wave, op, touch, lane) : Doubt();
    // Who compares and exchanges hears of doubt from the result. Bits may be set one at a time.
    if (touch.flow == Flow::Atomic)
      putDoubt(wave, op, touch, lane,
               old.bits != 0 && !replaces ? old : doubtOf(wave, op, op.in[1], lane));
    else if (touch.flow == Flow::CompareExchange)
      putDoubt(wave, op, touch, lane, {});
    setDoubt(wave, *wave.frame, op.result, lane, old);
  }
}

/// Nearly all accesses of unoptimised code are these, and trusted.
bool checkFrameQuickly(Wave& wave, const Op& op, const Traits& traits) {
  const bool stores = traits.flow == Flow::FrameStore;
  if (traits.bits < 32 || (stores && (doubtfulLanes(wave, op.in[1]) & wave.active) != 0))
    return false;
  auto* const words = reinterpret_cast<uint32_t*>(
      wave.written.data() + privateIndex(wave, 0, wave.frame->stackBase + op.number));
  const unsigned count = traits.bits / 32 * wave.width;
  if (stores && wave.active == wave.live)
    return std::fill_n(words, count, ~0U), true;
  uint32_t all = ~0U;
  for (unsigned i = 0; !stores && i < count; ++i)
    all &= words[i];
  if (!stores && all == ~0U)
    trust(wave, *wave.frame, op.result, wave.active);
  return !stores && all == ~0U;
}

void tellObservers(Wave& wave, const Op& op, const Touch& touch) {
  if (!touch.isPrivate())
    for (const auto& observer : wave.worker.observers)
      observer->touch(wave, op, touch);
}

} // namespace

void checkAccess(Wave& wave, const Op& op, const Traits& traits) {
  const bool inFrame = traits.flow >= Flow::FrameLoad;
  if (inFrame && checkFrameQuickly(wave, op, traits))
    return;
  Touch touch;
  touch.flow = !inFrame ? traits.flow : traits.flow == Flow::FrameLoad ? Flow::Load : Flow::Store;
  touch.manner = traits.manner;
  touch.bytes = traits.bits / 8;
  touch.values = wave.row<std::byte>(op.in[1]);
  touch.valueStride = op.in[1].wide ? 8 : 4;
  if (inFrame) {
    touch.lanes = wave.active;
    touch.written = wave.written.data();
    touch.offsets.fill(wave.frame->stackBase + op.number);
    return carryDoubt(wave, op, touch);
  }
  demandTrust(wave, op, op.in[0], "takes an address from");
  alignas(64) launch::Cells addresses;
  addressesOf(wave, op, addresses);
  for (Mask left = wave.active; left != 0; left &= ~touch.lanes) {
    const Span span = locate(wave, addresses[std::countr_zero(left)], touch);
    touch.lanes = left & lanesWithin(wave, addresses, span, touch.start, touch.offsets);
    if (touch.lanes != 0) {
      tellObservers(wave, op, touch);
      carryDoubt(wave, op, touch);
    } else if (touch.lanes = left & -left; touch.flow != Flow::Store) {
      setDoubt(wave, *wave.frame, op.result, std::countr_zero(left),
               {~uint64_t{0} >> (64 - traits.bits)});
    }
  }
}

void checkBytes(Wave& wave, const Op& op, unsigned lane, Address address, uint64_t bytes,
                const std::byte* stored, std::byte* written) {
  Touch touch;
  touch.flow = stored ? Flow::Store : Flow::Load;
  touch.lanes = Mask{1} << lane;
  touch.bytes = 1;
  locate(wave, address, touch);
  for (uint64_t done = 0; done < bytes; done += touch.bytes) {
    touch.bytes = std::min<uint64_t>(bytes - done, 8);
    touch.offsets[lane] = address + done - touch.start;
    touch.values = stored ? stored + done : nullptr;
    tellObservers(wave, op, touch);
    for (unsigned i = 0; touch.written && i < touch.bytes; ++i)
      if (std::byte& bits = writtenAt(wave, touch, lane, touch.offsets[lane] + i); stored)
        bits = written ? written[done + i] : ~std::byte();
      else if (written)
        written[done + i] = bits;
  }
}

void forgetPrivate(Wave& wave, Mask lanes, uint32_t first, uint32_t end) {
  first = alignUp(first, 4);
  end = alignUp(end, 4);
  if (lanes == wave.live && first < end)
    std::memset(wave.written.data() + privateIndex(wave, 0, first), 0,
                std::size_t{end - first} * wave.width);
  for (uint32_t offset = first; lanes != wave.live && offset < end; offset += 4)
    for (const unsigned lane : LanesOf(lanes))
      std::memset(wave.written.data() + privateIndex(wave, lane, offset), 0, 4);
}

} // namespace lanescope::simulator
