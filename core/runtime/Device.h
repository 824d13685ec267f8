// The simulated GPU as a host sees it: memory, streams, modules and launches, once for the CUDA,
// HIP and MLIR faces. Whoever uses it holds its mutex. What fails throws a Refusal.
#pragma once

#include "core/runtime/Limits.h"
#include "core/runtime/Streams.h"
#include "core/simulator/Grid.h"

#include <mutex>

namespace lanescope::runtime {

using simulator::Region;

/// Of rows and layers, each so many bytes after the last.
struct Pitched {
  const void* start = nullptr;
  std::size_t row = 0;
  std::size_t layer = 0;
};

/// In bytes, rows and layers.
using Volume = std::array<std::size_t, 3>;

class Device {
public:
  /// The process's one, which is never destroyed.
  static Device& get();

  /// Ends the process if the module cannot be read.
  engine::DeviceModule& load(std::string_view module);
  /// The job's.
  engine::DeviceModule& module();

  void* allocate(Region::Kind kind, std::size_t bytes, std::string name = {});
  /// Only of those kinds.
  void release(void* memory, std::initializer_list<Region::Kind> kinds);
  /// Null for the host's own memory.
  const Region* regionOf(const void* pointer) const;

  /// Checked now, and done by whoever gets the work.
  Work copy(Pitched to, Pitched from, Volume size);
  /// With the lowest `bytesEach` bytes of the pattern.
  Work fill(Pitched to, std::uint32_t pattern, unsigned bytesEach, Volume size);
  /// There is a pointer to each argument.
  Work launch(const simulator::Program& kernel, const Limits& limits, launch::Shape shape,
              void* const* arguments, bool cooperative = false);

  /// Until it holds. Then shows what kernels have printed, and throws what went wrong in them.
  void waitUntil(const std::function<bool()>& holds);
  void wait(const Mark& mark) {
    waitUntil([&] { return mark.isReached(); });
  }
  void waitForAll() {
    waitUntil([&] { return streams.areIdle(); });
  }
  /// Once the host has waited for a kernel that failed, every call fails so.
  Error fault() const { return isFaultKnown_ ? fault_ : Error::None; }
  bool holdsOutput() const { return !output_.empty() || !errors_.empty(); }
  /// Frees what the program has allocated, and forgets a fault.
  void reset();

  std::recursive_mutex mutex;
  simulator::Memory memory;
  Streams streams;
  std::map<const simulator::Program*, KernelSettings> settings;

private:
  Device();

  /// Where the host has those bytes.
  std::byte* bytesOf(Pitched at, Volume size) const;
  /// Keeps a region's bytes for work that is done after it has been freed.
  std::shared_ptr<std::byte> keeperOf(const void* pointer) const;
  /// A launch that has begun.
  struct Running {
    Running(const simulator::Program& kernel, simulator::Memory& memory,
            const simulator::Launch& launch)
        : grid(kernel, memory, launch) {}

    simulator::Grid grid;
    std::optional<launch::Capture> capture;
    bool hasWaited = false;
  };

  Running& begin(const simulator::Program& kernel, const simulator::Launch& launch);
  void conclude(Running& running, bool isAmd);
  void showOutput();

  std::list<engine::DeviceModule> modules_;
  std::list<Running> running_;
  /// What captures may still take.
  std::uint64_t captureRoom_;
  std::uint64_t uncaptured_ = 0;
  Error fault_ = Error::None;
  bool isFaultKnown_ = false;
  std::string output_;
  std::string errors_;
};

/// Null if the module lacks it. Ends the process if the kernel's parameters are not modelled.
const simulator::Program* kernelIn(engine::DeviceModule& module, const std::string& name);

} // namespace lanescope::runtime
