// What MLIR's gpu dialect is lowered to, for CUDA and ROCm alike. As in MLIR's own wrappers, an
// error is printed and the program goes on.
#include "core/runtime/Reporter.h"
#include "core/runtime/faces/Face.h"

namespace lanescope::runtime {
namespace {

using std::intptr_t;

struct Kernel {
  const simulator::Program& program;
  Limits limits;
};

/// The start of a ranked memref's descriptor. Its sizes follow, and then its strides.
struct MemRef {
  void* allocated;
  char* aligned;
  std::int64_t offset;
};

struct MemRefOfRankOne {
  MemRef start;
  std::int64_t size;
  std::int64_t stride;
};

void attempt(const char* what, const std::function<void(Device&)>& body) {
  if (const Error error = answer(body); error != Error::None)
    std::fprintf(stderr, "'%s' failed with '%s'\n", what, cudaNameOf(error));
}

Stream& orStandard(Stream* stream) {
  return stream ? *stream : Device::get().streams.standard();
}

launch::Dims dimsOf(intptr_t x, intptr_t y, intptr_t z) {
  const auto size = [](intptr_t given) {
    return std::in_range<std::uint32_t>(given) ? static_cast<std::uint32_t>(given) : 0;
  };
  return {size(x), size(y), size(z)};
}

void launchKernel(const Kernel* kernel, const launch::Shape& shape, Stream* stream,
                  void** arguments) {
  attempt("mgpuLaunchKernel", [&](Device& device) {
    device.settings[&out(kernel).program].mostDynamicShared =
        std::min(shape.sharedBytes, kernel->limits.mostSharedInBlock);
    device.streams.add(orStandard(stream),
                       device.launch(kernel->program, kernel->limits, shape, arguments));
  });
}

void fillWith(void* to, std::uint32_t pattern, unsigned bytesEach, std::size_t count,
              Stream* stream) {
  attempt("mgpuMemset", [&](Device& device) {
    device.streams.add(orStandard(stream),
                       device.fill({to}, pattern, bytesEach, {count * bytesEach, 1, 1}));
  });
}

} // namespace

/// A module is loaded for good, since it is unloaded while its kernels may still wait. The job's
/// takes the place of the one that has the same kernels.
EXPORT(void*, mgpuModuleLoad, const char* bitcode, std::size_t bytes) {
  Device& device = Device::get();
  const std::scoped_lock lock(device.mutex);
  engine::DeviceModule* const ofStep = job().module.empty() ? nullptr : &device.module();
  engine::DeviceModule& given = device.load({bitcode, bytes});
  return ofStep && ofStep->kernels() == given.kernels() ? ofStep : &given;
}

EXPORT(void*, mgpuModuleLoadJIT) {
  giveUp({"the module is assembly, and the simulator runs LLVM IR: compile it with format=llvm"},
         launch::notModelled);
}

EXPORT(void, mgpuModuleUnload) {}
EXPORT(void, mgpuSetDefaultDevice) {}

EXPORT(const void*, mgpuModuleGetFunction, engine::DeviceModule* module, const char* name) {
  static auto& kernels = *new std::map<const simulator::Program*, Kernel>;
  const Kernel* found = nullptr;
  attempt("mgpuModuleGetFunction", [&](Device&) {
    const simulator::Program* program = kernelIn(out(module), name);
    require(program != nullptr, Error::InvalidFunction);
    if (!kernels.contains(program))
      kernels.emplace(program, Kernel{*program, Limits(module->gpu(name))});
    found = &kernels.at(program);
  });
  return found;
}

EXPORT(void, mgpuLaunchKernel, const Kernel* kernel, intptr_t gridX, intptr_t gridY, intptr_t gridZ,
       intptr_t blockX, intptr_t blockY, intptr_t blockZ, std::uint32_t shared, Stream* stream,
       void** arguments) {
  launchKernel(kernel, {dimsOf(gridX, gridY, gridZ), dimsOf(blockX, blockY, blockZ), {}, shared},
               stream, arguments);
}

EXPORT(void, mgpuLaunchClusterKernel, const Kernel* kernel, intptr_t clusterX, intptr_t clusterY,
       intptr_t clusterZ, intptr_t gridX, intptr_t gridY, intptr_t gridZ, intptr_t blockX,
       intptr_t blockY, intptr_t blockZ, std::uint32_t shared, Stream* stream, void** arguments) {
  launchKernel(kernel,
               {dimsOf(gridX, gridY, gridZ), dimsOf(blockX, blockY, blockZ),
                dimsOf(clusterX, clusterY, clusterZ), shared},
               stream, arguments);
}

EXPORT(Stream*, mgpuStreamCreate) {
  Stream* made = nullptr;
  attempt("mgpuStreamCreate", [&](Device& device) { made = &device.streams.create(false); });
  return made;
}

EXPORT(void, mgpuStreamDestroy) {}

EXPORT(void, mgpuStreamSynchronize, Stream* stream) {
  attempt("mgpuStreamSynchronize",
          [&](Device& device) { device.wait(Streams::endOf(orStandard(stream))); });
}

EXPORT(void, mgpuStreamWaitEvent, Stream* stream, Stream* event) {
  attempt("mgpuStreamWaitEvent", [&](Device& device) {
    device.streams.await(orStandard(stream), {.mark = Streams::endOf(orStandard(event))});
  });
}

// MLIR 22 passes streams for events between async regions, and destroys one twice. So an event is a
// stream that only waits.
ALSO(mgpuEventCreate, mgpuStreamCreate);
ALSO(mgpuEventDestroy, mgpuStreamDestroy);
ALSO(mgpuEventRecord, mgpuStreamWaitEvent);
ALSO(mgpuEventSynchronize, mgpuStreamSynchronize);

EXPORT(void*, mgpuMemAlloc, std::uint64_t bytes, Stream*, std::uint8_t sharedWithHost) {
  void* memory = nullptr;
  attempt("mgpuMemAlloc", [&](Device& device) {
    memory =
        device.allocate(sharedWithHost != 0 ? Region::Kind::Managed : Region::Kind::Device, bytes);
  });
  return memory;
}

EXPORT(void, mgpuMemFree, void* memory) {
  attempt("mgpuMemFree", [&](Device& device) {
    device.waitForAll();
    device.release(memory, {Region::Kind::Device, Region::Kind::Managed});
  });
}

EXPORT(void, mgpuMemcpy, void* to, const void* from, std::size_t bytes, Stream* stream) {
  attempt("mgpuMemcpy", [&](Device& device) {
    device.streams.add(orStandard(stream), device.copy({to}, {from}, {bytes, 1, 1}));
  });
}

EXPORT(void, mgpuMemset32, void* to, std::uint32_t value, std::size_t count, Stream* stream) {
  fillWith(to, value, sizeof value, count, stream);
}

EXPORT(void, mgpuMemset16, void* to, std::uint16_t value, std::size_t count, Stream* stream) {
  fillWith(to, value, sizeof value, count, stream);
}

EXPORT(void, mgpuMemHostRegister, void* memory, std::uint64_t bytes) {
  attempt("mgpuMemHostRegister",
          [&](Device& device) { device.memory.adopt(Region::Kind::Registered, memory, bytes); });
}

EXPORT(void, mgpuMemHostUnregister, void* memory) {
  attempt("mgpuMemHostUnregister",
          [&](Device& device) { device.release(memory, {Region::Kind::Registered}); });
}

EXPORT(void, mgpuMemHostRegisterMemRef, std::int64_t rank, const MemRef* memory,
       std::int64_t elementBytes) {
  std::int64_t bytes = elementBytes;
  for (const std::int64_t size : std::span(&memory->offset + 1, rank))
    bytes *= size;
  mgpuMemHostRegisterFace(memory->aligned + memory->offset * elementBytes, bytes);
}

EXPORT(void, mgpuMemHostUnregisterMemRef, std::int64_t, const MemRef* memory,
       std::int64_t elementBytes) {
  mgpuMemHostUnregisterFace(memory->aligned + memory->offset * elementBytes);
}

EXPORT(MemRefOfRankOne, mgpuMemGetDeviceMemRef1dFloat, void*, char* aligned, std::int64_t offset,
       std::int64_t size, std::int64_t stride) {
  return {{aligned, aligned, offset}, size, stride};
}
ALSO(mgpuMemGetDeviceMemRef1dInt32, mgpuMemGetDeviceMemRef1dFloat);

} // namespace lanescope::runtime
