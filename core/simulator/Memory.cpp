#include "core/simulator/Memory.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace lanescope::simulator {
namespace {

constexpr std::uint64_t page = 4096;
constexpr std::uint64_t hugePage = std::uint64_t{2} << 20;

/// A page follows that is no region's, so that running off the end never reaches another.
std::shared_ptr<std::byte> mapPages(std::uint64_t size) {
  void* const memory =
      mmap(nullptr, size + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return nullptr;
  if (size >= hugePage)
    madvise(memory, size, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory), [size](std::byte* all) { munmap(all, size + page); }};
}

std::shared_ptr<std::byte> zeros(std::uint64_t size) {
  return size >= hugePage ? mapPages(size)
                          : std::shared_ptr<std::byte>(
                                static_cast<std::byte*>(std::calloc(size + 1, 1)), std::free);
}

std::shared_ptr<std::byte> copyOf(std::string_view bytes) {
  std::shared_ptr<std::byte> copy = zeros(bytes.size());
  if (!copy)
    throw std::bad_alloc();
  std::memcpy(copy.get(), bytes.data(), bytes.size());
  return copy;
}

} // namespace

std::string nameOf(const Region& region) {
  return region.kind == Region::Kind::Arguments ? "the kernel's arguments"
         : region.name.empty()                  ? "a buffer"
                                                : region.name;
}

std::string besides(std::int64_t offset, std::uint64_t size, const std::string& what) {
  return "at byte " + std::to_string(offset) + " of " + what + ", which has " +
         std::to_string(size);
}

Region* Memory::allocate(Region::Kind kind, std::uint64_t size, std::string name) {
  if (size > capacity_ - std::min(used_, capacity_))
    return nullptr;
  const bool ofHost = kind == Region::Kind::Managed || kind == Region::Kind::Pinned;
  Region region{kind, nextAddress_, size, std::move(name), ofHost ? mapPages(size) : zeros(size)};
  if (!region.bytes)
    return nullptr;
  if (isChecked_ && (kind == Region::Kind::Device || kind == Region::Kind::Heap))
    region.written = zeros(size);
  // The gap is so wide that most wrong indices fall into it.
  const std::uint64_t gap = kind == Region::Kind::Device ? std::max(size, hugePage) : page;
  if (ofHost)
    region.start = reinterpret_cast<Address>(region.bytes.get());
  else
    nextAddress_ += (size + gap + page) / page * page;
  used_ += size;
  return &regions_.insert_or_assign(region.start, region).first->second;
}

Region& Memory::adopt(Region::Kind kind, void* memory, std::uint64_t size, std::string name) {
  const auto start = reinterpret_cast<Address>(memory);
  const std::shared_ptr<std::byte> unowned(std::shared_ptr<void>(),
                                           static_cast<std::byte*>(memory));
  return regions_[start] = {kind, start, size, std::move(name), unowned};
}

const Region& Memory::restore(const launch::CapturedRegion& captured) {
  const std::uint64_t size = captured.bytes.size();
  const auto next = regions_.lower_bound(captured.start);
  if (find(captured.start) || (next != regions_.end() && next->first - captured.start < size) ||
      (!captured.written.empty() && captured.written.size() != size))
    throw std::runtime_error("the capture is damaged");
  used_ += size;
  return regions_[captured.start] = {static_cast<Region::Kind>(captured.kind),
                                     captured.start,
                                     size,
                                     captured.name,
                                     copyOf(captured.bytes),
                                     captured.written.empty() ? nullptr : copyOf(captured.written),
                                     captured.variable};
}

void Memory::noteCopy(Address to, Address from, std::uint64_t bytes) {
  const Region* const target = find(to);
  const Region* const source = find(from);
  if (!target || !target->written || !target->holds(to, bytes))
    return;
  std::byte* const written = target->written.get() + (to - target->start);
  if (source && source->written && source->holds(from, bytes))
    std::memmove(written, source->written.get() + (from - source->start), bytes);
  else if (bytes == target->size)
    regions_[to].written.reset();
  else
    std::memset(written, 0xff, bytes);
}

void Memory::release(Address start) {
  constexpr std::size_t mostRemembered = 256;
  Region region = std::move(regions_.extract(start).mapped());
  used_ -= region.bytes.use_count() > 0 ? region.size : 0;
  region.bytes.reset();
  region.written.reset();
  if (region.kind != Region::Kind::Arguments)
    released_.push_front(std::move(region));
  if (released_.size() > mostRemembered)
    released_.pop_back();
}

const Region* Memory::find(Address address) const {
  auto after = regions_.upper_bound(address);
  if (after == regions_.begin())
    return nullptr;
  const Region& region = (--after)->second;
  return region.holds(address, 1) || region.start == address ? &region : nullptr;
}

std::byte* Memory::bytesAt(Address address, std::uint64_t size) const {
  const Region* region = find(address);
  return region && region->holds(address, size) ? region->at(address) : nullptr;
}

Memory::Miss Memory::missAt(Address address) const {
  if (address < hugePage)
    return {"through a null pointer", true};
  for (const Region& region : released_)
    if (region.holds(address, 1))
      return {"in " + nameOf(region) + " that was freed", region.size >= hugePage};
  const Region* nearest = nullptr;
  std::uint64_t distance = ~std::uint64_t{0};
  const auto after = regions_.upper_bound(address);
  if (after != regions_.begin()) {
    nearest = &std::prev(after)->second;
    distance = std::max(address - nearest->start, nearest->size) - nearest->size;
  }
  if (after != regions_.end() && after->first - address < distance) {
    nearest = &after->second;
    distance = after->first - address;
  }
  if (nearest && (isOfDevice(nearest->start) ? distance < windowSize : distance < page))
    return {besides(static_cast<std::int64_t>(address - nearest->start), nearest->size,
                    nameOf(*nearest)),
            distance > hugePage};
  return {"at an address that the device was not given, such as one of the host's", true};
}

} // namespace lanescope::simulator
