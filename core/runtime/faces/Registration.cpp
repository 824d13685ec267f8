// What clang's own code calls in a program: it names each kernel and variable before main(), and
// passes on what stands between <<< and >>>.
#include "core/runtime/Reporter.h"
#include "core/runtime/faces/Face.h"

#include <csignal>

// The linker gives these where a program has variables that our headers mark as managed.
extern "C" [[gnu::weak,
             gnu::visibility("default")]] char firstManaged __asm__("__start_lanescope_managed"),
    endOfManaged __asm__("__stop_lanescope_managed");

namespace lanescope::runtime {
namespace {

/// The device's name for each of the host's stand-ins.
std::map<const void*, std::string>& names() {
  static auto& all = *new std::map<const void*, std::string>;
  return all;
}

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t sharedBytes;
  void* stream;
};
thread_local std::vector<Configuration> configurations;

/// A first call with no crash makes the record, since a signal's handler may not allocate.
void explainCrash(int, siginfo_t* crash, void*) {
  static const std::string record =
      launch::encode({.note = "host code read or wrote the device's memory. Copy it to the host "
                              "first, or allocate it as managed memory"});
  if (crash &&
      Device::get().memory.isOfDevice(reinterpret_cast<simulator::Address>(crash->si_addr)))
    send(record);
}

void beginProgram() {
  job();
  // What was printed is then not lost if the program crashes or is stopped.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Device::get();
  explainCrash(0, nullptr, nullptr);
  struct sigaction action{};
  action.sa_sigaction = explainCrash;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
  std::atexit([] {
    if (!Device::get().streams.areIdle())
      note("the program ended while a kernel still waited for something");
    if (Device::get().holdsOutput())
      note("what a kernel printed is lost, as on a GPU: the program ended without waiting for it. "
           "Call cudaDeviceSynchronize() first");
  });
}

const std::string& nameOf(const void* handle, Error otherwise) {
  const auto found = names().find(handle);
  require(found != names().end(), otherwise);
  return found->second;
}

template <typename Work>
auto modelled(const Work& work) try {
  return work();
} catch (const simulator::NotModelled& what) {
  giveUp({std::string("the program uses ") + what.what() + ", which the simulator does not model"},
         launch::notModelled);
}

} // namespace

const simulator::Program& kernelOf(const void* handle) {
  const simulator::Program* kernel =
      kernelIn(Device::get().module(), nameOf(handle, Error::InvalidFunction));
  if (!kernel)
    throw Refusal{Error::InvalidFunction,
                  "the device's module has no kernel " + engine::demangled(names().at(handle))};
  return *kernel;
}

const Region& variableOf(const void* handle) {
  const Region* variable = modelled(
      [&] { return Device::get().module().variable(nameOf(handle, Error::InvalidSymbol)); });
  require(variable != nullptr, Error::InvalidSymbol);
  return *variable;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are clang's
EXPORT(void**, __cudaRegisterFatBinary, void*) {
  static void* handle = (beginProgram(), nullptr);
  return &handle;
}
ALSO(__hipRegisterFatBinary, __cudaRegisterFatBinary);

EXPORT(void, __cudaRegisterFatBinaryEnd, void**) {}
ALSO(__cudaUnregisterFatBinary, __cudaRegisterFatBinaryEnd);
ALSO(__hipUnregisterFatBinary, __cudaRegisterFatBinaryEnd);

EXPORT(int, __cudaRegisterFunction, void**, const void* handle, const char* name) {
  names()[handle] = name;
  return 0;
}
ALSO(__hipRegisterFunction, __cudaRegisterFunction);

EXPORT(void, __cudaRegisterVar, void**, char* standIn, const char* name) {
  names()[standIn] = name;
  if (std::less_equal()(&firstManaged, standIn) && std::less()(standIn, &endOfManaged))
    modelled([&] { Device::get().module().shareWithHost(name, standIn); });
}
ALSO(__hipRegisterVar, __cudaRegisterVar);

/// On both sides the variable is a pointer, to what the device has under another name.
EXPORT(void, __hipRegisterManagedVar, void**, void** pointer, void* first, const char* name) {
  modelled([&] {
    engine::DeviceModule& module = Device::get().module();
    const std::string held = std::string(name) + ".managed";
    names()[first] = held;
    module.shareWithHost(held, first);
    module.shareWithHost(name, static_cast<void*>(pointer));
    *pointer = first;
  });
}

EXPORT(int, __cudaPushCallConfiguration, dim3 grid, dim3 block, std::size_t sharedBytes,
       void* stream) {
  configurations.push_back({grid, block, sharedBytes, stream});
  return 0;
}
ALSO(__hipPushCallConfiguration, __cudaPushCallConfiguration);

EXPORT(int, __cudaPopCallConfiguration, dim3* grid, dim3* block, std::size_t* sharedBytes,
       void** stream) {
  const Configuration last = configurations.empty() ? Configuration() : configurations.back();
  std::tie(*grid, *block, *sharedBytes, *stream) =
      std::tie(last.grid, last.block, last.sharedBytes, last.stream);
  configurations.resize(std::max<std::size_t>(configurations.size(), 1) - 1);
  return 0;
}
ALSO(__hipPopCallConfiguration, __cudaPopCallConfiguration);
// NOLINTEND(bugprone-reserved-identifier)

} // namespace lanescope::runtime
