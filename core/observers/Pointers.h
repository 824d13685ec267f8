// Holds accesses to what the IR promises of their pointers.
#pragma once

#include "core/observers/Trails.h"

namespace lanescope::observers {

class AlignmentCheck : public Observer {
public:
  void see(Wave& wave, const Op& op, const Access& access) override;
};

/// Finds a byte that is written, and is reached through two of the kernel's parameters of which one
/// is `noalias`. It sees only accesses whose pointer is known to come from one parameter.
class AliasCheck : public Observer {
public:
  /// Only if such a parameter and another point into one buffer.
  static bool isNeeded(const Grid& grid);

  void touch(Wave& wave, const Op& op, const Touch& touch) override;

private:
  /// Of a byte: the last store or, before any, a load.
  struct Use {
    std::uint32_t trail : Trails::bits = 0;
    std::uint32_t parameter : 8 = 0;
    std::uint32_t writes : 1 = 0;
  };

  static constexpr std::size_t pageBytes = 4096;

  Trails trails_;
  std::unordered_map<Address, std::array<Use, pageBytes>> pages_;
};

/// Keeps the last store to one byte of global memory.
class StoreWatch : public Observer {
public:
  explicit StoreWatch(Address address) : address_(address) {}

  void touch(Wave& wave, const Op& op, const Touch& touch) override;
  void conclude(Outcome& outcome) override;

private:
  Address address_;
  std::optional<launch::LastStore> last_;
};

} // namespace lanescope::observers
