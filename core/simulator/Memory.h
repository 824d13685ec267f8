// The device's addresses, and the global memory behind them.
//
// Shared and private memory are windows in the generic addresses, and a pointer of their own space
// is the offset in the window. Memory that the host can use too has the host's address. The rest
// has addresses that the host has not mapped, and that are never given out twice.
#pragma once

#include "core/simulator/Program.h"

#include <deque>
#include <map>
#include <memory>

namespace lanescope::simulator {

inline constexpr Address windowSize = Address{1} << 32;
inline constexpr Address sharedWindow = 0x1000 * windowSize;
inline constexpr Address privateWindow = 0x1100 * windowSize;
inline constexpr Address codeWindow = 0x1200 * windowSize;
inline constexpr Address firstDeviceAddress = 0x2000 * windowSize;
/// From this bit on, an offset in shared memory has one more than the rank in the cluster of the
/// block that it is in; or 0 for the lane's own.
inline constexpr unsigned rankShift = 24;

/// No variable lies below that offset. NVIDIA's headers keep things of their own there.
inline constexpr std::uint32_t reservedShared = 1024;

inline Address windowOf(Address address) {
  return address & ~(windowSize - 1);
}

struct Region {
  enum class Kind : std::uint8_t {
    Device,
    Managed,
    Pinned,
    /// The host's own, which it has lent.
    Registered,
    Variable,
    /// From a kernel's malloc.
    Heap,
    Arguments
  };

  bool holds(Address address, std::uint64_t bytes) const {
    return bytes <= size && address - start <= size - bytes;
  }
  std::byte* at(Address address) const { return bytes.get() + (address - start); }

  Kind kind = Kind::Device;
  Address start = 0;
  std::uint64_t size = 0;
  std::string name;
  std::shared_ptr<std::byte> bytes;
  /// For each byte, the bits that something has written. Null where all count as written.
  std::shared_ptr<std::byte> written;
  /// Of a Variable, its name in the module.
  std::string variable;
};

/// For messages.
std::string nameOf(const Region& region);

class Memory {
public:
  /// With `isChecked`, it keeps track of what is written of memory that only the device has.
  explicit Memory(std::uint64_t capacity, bool isChecked = false)
      : capacity_(capacity), isChecked_(isChecked) {}

  /// Filled with zeros. Null if there is no room.
  Region* allocate(Region::Kind kind, std::uint64_t size, std::string name = {});
  /// The memory stays the caller's.
  Region& adopt(Region::Kind kind, void* memory, std::uint64_t size, std::string name = {});
  void release(Address start);
  /// At the address that it had. Throws std::runtime_error if it overlaps another.
  const Region& restore(const launch::CapturedRegion& captured);
  /// What is allocated from now on lies beyond that address.
  void skipTo(Address address) { nextAddress_ = std::max(nextAddress_, address); }
  /// After the host has copied or filled so many bytes. `from` is 0 for a fill.
  void noteCopy(Address to, Address from, std::uint64_t bytes);

  /// The one that has that byte, or null.
  const Region* find(Address address) const;
  /// Null unless one region has them all.
  std::byte* bytesAt(Address address, std::uint64_t size) const;
  /// Whether the host would crash on it.
  bool isOfDevice(Address address) const {
    return address >= firstDeviceAddress && address < nextAddress_;
  }

  /// Of an access that no region holds.
  struct Miss {
    /// Such as "4 bytes past the end of a buffer of 400 bytes".
    std::string text;
    /// Hardware notices only an access that is far from all of them.
    bool wild = false;
  };
  Miss missAt(Address address) const;

  std::uint64_t capacity() const { return capacity_; }
  std::uint64_t used() const { return used_; }
  const std::map<Address, Region>& regions() const { return regions_; }

private:
  std::map<Address, Region> regions_;
  /// The latest, without their bytes.
  std::deque<Region> released_;
  std::uint64_t capacity_;
  bool isChecked_;
  std::uint64_t used_ = 0;
  Address nextAddress_ = firstDeviceAddress;
};

/// Where an access at `offset` lies that `what`, of `size` bytes, does not hold.
std::string besides(std::int64_t offset, std::uint64_t size, const std::string& what);

} // namespace lanescope::simulator
