// A module of LLVM IR on the simulated device: its variables in the device's memory, and its
// kernels as the simulator's programs. Both are made when first asked for. This header has none of
// LLVM's.
#pragma once

#include "core/builtins/Builtins.h"
#include "core/simulator/Memory.h"

namespace lanescope::engine {

struct Gpu {
  builtins::Maker maker = builtins::Maker::Other;
  std::string cpu;
  /// 90 for sm_90, and 12 for gfx1200. 0 if the CPU is not known.
  unsigned generation = 0;
  unsigned waveSize = 32;
  // These two are of AMDGPU only.
  bool hasClusters = false;
  std::uint32_t sharedBytes = 0;
};

class DeviceModule {
public:
  struct Options {
    /// For functions that name none.
    std::string cpu;
    std::string features;
    simulator::Scrutiny scrutiny = simulator::Scrutiny::None;
  };

  /// Of text or bitcode. The memory must outlive it. Throws std::runtime_error.
  DeviceModule(std::string_view module, Options options, simulator::Memory& memory);
  ~DeviceModule();
  DeviceModule(const DeviceModule&) = delete;
  DeviceModule& operator=(const DeviceModule&) = delete;

  /// Which that kernel, or else the first, is compiled for.
  Gpu gpu(const std::string& kernel = {}) const;
  /// Those with a kernel's calling convention or, if there are none, all that have a body.
  std::vector<std::string> kernels() const;
  /// Null if the module has no such function. Throws simulator::NotModelled for its parameters.
  const simulator::Program* program(const std::string& kernel);
  /// Of one of kernels(). Throws as program() does.
  launch::Form form(const std::string& kernel);

  /// Null if it has none in global memory. Throws simulator::NotModelled.
  const simulator::Region* variable(const std::string& name);
  /// Makes the host's memory the variable's, before anything has used that.
  void shareWithHost(const std::string& name, void* memory);
  /// Gives the variables their first values again.
  void resetVariables();
  /// Drops them without freeing their memory, and with them all programs.
  void forgetVariables();
  /// Makes a region of a capture the variable that it was, if this module has one like it.
  void adoptVariable(const simulator::Region& region);

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Such as "scale<float>(float*, int)"; a name that is not mangled stays.
std::string demangled(const std::string& name);

} // namespace lanescope::engine
