#include "core/simulator/Reach.h"

#include "core/simulator/Grid.h"
#include "core/simulator/Touches.h"

#include <algorithm>
#include <cstring>

namespace lanescope::simulator {
namespace {

constexpr std::uint32_t offsetInBlock = (1U << rankShift) - 1;

/// A variable, placed in its window.
struct Variable {
  std::uint32_t start = 0;
  std::uint64_t size = 0;
  std::string_view name;
};

/// The one that has the offset or, failing that, lies nearest to it.
class NearestVariable {
public:
  explicit NearestVariable(std::uint32_t offset) : offset_(static_cast<std::int32_t>(offset)) {}

  void consider(const Variable& variable) {
    const std::int64_t end = variable.start + static_cast<std::int64_t>(variable.size);
    const std::int64_t distance = std::max({variable.start - offset_, offset_ - end + 1, 0L});
    if (distance < distance_)
      std::tie(best, distance_) = std::pair(variable, distance);
  }
  void consider(std::span<const Extent> sorted, std::uint32_t base) {
    const auto after = std::ranges::upper_bound(sorted, offset_ - base, {}, &Extent::start);
    for (auto each = after - (after == sorted.begin() ? 0 : 1);
         each != sorted.end() && each <= after; ++each)
      consider({base + each->start, each->size, each->name});
  }
  bool isInside() const { return distance_ == 0; }

  std::optional<Variable> best;

private:
  std::int64_t offset_;
  std::int64_t distance_ = std::numeric_limits<std::int64_t>::max();
};

std::optional<Variable> variableNear(const Wave& wave, Address address) {
  NearestVariable nearest(static_cast<std::uint32_t>(address));
  if (windowOf(address) == sharedWindow) {
    nearest.consider(wave.program.shared, 0);
    if (const std::uint64_t size = wave.worker.shape().sharedBytes; size > 0 || !nearest.best)
      nearest.consider({wave.program.dynamicShared, size, "the launch's shared memory"});
    return nearest.best;
  }
  for (const Frame* frame = wave.frame; frame && !nearest.isInside(); frame = frame->caller) {
    nearest.consider(frame->function->allocas, frame->stackBase);
    nearest.consider(frame->allocas, frame->stackBase);
  }
  return nearest.best;
}

bool isInWindow(Address address) {
  return windowOf(address) == sharedWindow || windowOf(address) == privateWindow;
}

bool fits(const Wave& wave, Address address, std::uint64_t bytes) {
  return spanAt(wave, inOwnBlock(wave, address).first, bytes).limit > 0;
}

void reportMiss(Wave& wave, const Op& op, unsigned lane, Address address, std::uint64_t bytes,
                const char* verb) {
  wave.worker.report(wave, op, lane, launch::FindingKind::OutOfBounds, [&] {
    // A pointer of 64 bits leaves its window when it runs below zero.
    const Address inside = isInWindow(address + offsetInBlock)
                               ? windowOf(address + offsetInBlock) | (address & (windowSize - 1))
                               : address;
    std::string where = "in private memory that it does not have";
    if (!isInWindow(inside)) {
      const Memory::Miss miss = wave.worker.memory().missAt(address);
      where = miss.text;
      if (miss.wild)
        wave.worker.grid().spoil(Trouble::IllegalAddress);
    } else if (const auto variable = variableNear(wave, inside)) {
      where = besides(std::int64_t{static_cast<std::int32_t>(inside)} - variable->start,
                      variable->size, std::string(variable->name));
    }
    return verb + std::to_string(bytes) + (bytes == 1 ? " byte " : " bytes ") + where;
  });
}

/// Calls `visit` with each run of the host's bytes, its length and its offset in the access.
bool visitBytes(Wave& wave, const Op& op, unsigned lane, Address given, std::uint64_t bytes,
                const char* verb, const auto& visit) {
  const auto [address, block] = inOwnBlock(wave, given);
  const Span span = spanAt(wave, address, bytes);
  if (span.limit == 0) {
    reportMiss(wave, op, lane, address, bytes, verb);
    return false;
  }
  const auto offset = static_cast<std::uint32_t>(address);
  if (windowOf(address) != privateWindow)
    visit(span.bytes ? span.bytes + (address - span.start) : block->shared.data() + offset, bytes,
          0);
  else
    for (std::uint64_t done = 0, some = 0; done < bytes; done += some) {
      some = std::min(bytes - done, 4 - (offset + done) % 4);
      visit(privateByte(wave, lane, offset + done), some, done);
    }
  return true;
}

} // namespace

std::pair<Address, Block*> inOwnBlock(const Wave& wave, Address address) {
  const std::uint32_t rank = static_cast<std::uint32_t>(address) >> rankShift;
  std::deque<Block>& blocks = wave.block.cluster.blocks;
  if (windowOf(address) != sharedWindow || rank == 0 || rank > blocks.size())
    return {address, &wave.block};
  return {sharedWindow | (address & offsetInBlock), &blocks[rank - 1]};
}

Home homeOf(const Wave& wave, Address given) {
  const Address address = inOwnBlock(wave, given).first;
  if (const Region* region = wave.worker.memory().find(address)) {
    for (const Parameter& parameter : wave.program.parameters) {
      Address pointer = 0;
      if (parameter.kind == Parameter::Kind::Pointer)
        std::memcpy(&pointer, &wave.worker.grid().arguments()[parameter.offset], sizeof pointer);
      if (pointer == region->start && region->kind != Region::Kind::Variable)
        return {parameter.name, region->start};
    }
    return {nameOf(*region), region->start};
  }
  const auto variable = isInWindow(address) ? variableNear(wave, address) : std::nullopt;
  return variable ? Home{std::string(variable->name),
                         windowOf(address) + variable->start + (given - address)}
                  : Home{"memory"};
}

Span spanAt(const Wave& wave, Address address, std::uint64_t bytes) {
  if (!isInWindow(address)) {
    const Region* region = wave.worker.memory().find(address);
    return region && region->holds(address, bytes)
               ? Span{region->start, region->size - bytes + 1, region->bytes.get(),
                      region->written.get()}
               : Span();
  }
  const auto variable = variableNear(wave, address);
  if (!variable || variable->size < bytes)
    return {};
  const Span span{windowOf(address) + variable->start, variable->size - bytes + 1};
  return address - span.start < span.limit ? span : Span();
}

bool read(Wave& wave, const Op& op, unsigned lane, Address address, std::span<std::byte> into) {
  return visitBytes(wave, op, lane, address, into.size(), "reads ",
                    [&](const std::byte* bytes, std::size_t size, std::size_t offset) {
                      std::memcpy(&into[offset], bytes, size);
                    });
}

bool write(Wave& wave, const Op& op, unsigned lane, Address address,
           std::span<const std::byte> from) {
  return visitBytes(wave, op, lane, address, from.size(), "writes ",
                    [&](std::byte* bytes, std::size_t size, std::size_t offset) {
                      std::memcpy(bytes, &from[offset], size);
                    });
}

std::uint64_t readNumber(Wave& wave, const Op& op, unsigned lane, Address address, unsigned bytes) {
  std::uint64_t bits = 0;
  read(wave, op, lane, address, std::as_writable_bytes(std::span(&bits, 1)).first(bytes));
  return bits;
}

void writeNumber(Wave& wave, const Op& op, unsigned lane, Address address, unsigned bytes,
                 std::uint64_t bits) {
  write(wave, op, lane, address, std::as_bytes(std::span(&bits, 1)).first(bytes));
}

std::string readString(Wave& wave, const Op& op, unsigned lane, Address address, std::size_t most) {
  std::string text;
  while (const auto letter =
             text.size() < most ? readNumber(wave, op, lane, address + text.size(), 1) : 0)
    text += static_cast<char>(letter);
  return text;
}

void copyBytes(Wave& wave, const Op& op, unsigned lane, Address to, Address from,
               std::uint64_t bytes) {
  std::vector<std::byte> held;
  if (bytes == 0 || !visitBytes(wave, op, lane, from, bytes, "reads ",
                                [&](const std::byte* some, std::size_t size, std::size_t) {
                                  held.insert(held.end(), some, some + size);
                                }))
    return;
  if (wave.program.isChecked() && fits(wave, to, bytes)) {
    std::vector written(bytes, ~std::byte());
    checkBytes(wave, op, lane, from, bytes, nullptr, written.data());
    checkBytes(wave, op, lane, to, bytes, held.data(), written.data());
  }
  write(wave, op, lane, to, held);
}

void fillBytes(Wave& wave, const Op& op, unsigned lane, Address to, std::byte value,
               std::uint64_t bytes) {
  if (wave.program.isChecked() && fits(wave, to, bytes))
    checkBytes(wave, op, lane, to, bytes, std::vector(bytes, value).data(), nullptr);
  if (bytes > 0)
    visitBytes(
        wave, op, lane, to, bytes, "writes ",
        [&](std::byte* some, std::size_t size, std::size_t) { std::fill_n(some, size, value); });
}

} // namespace lanescope::simulator
