#include "core/runtime/Device.h"

#include "core/runtime/Reporter.h"

#include <algorithm>
#include <cstring>
#include <thread>

namespace lanescope::runtime {
namespace {

using simulator::Trouble;

/// The host needs room too.
std::uint64_t deviceBytes() {
  constexpr std::uint64_t usual = std::uint64_t{16} << 30;
  return job().memoryMiB > 0 ? (std::uint64_t{job().memoryMiB} << 20) / 4 * 3 : usual;
}

void forEachRow(Volume size, const auto& visit) {
  for (std::size_t layer = 0; size[0] > 0 && layer < size[2]; ++layer)
    for (std::size_t row = 0; row < size[1]; ++row)
      visit([&](Pitched at) { return layer * at.layer + row * at.row; });
}

} // namespace

Device::Device() : memory(deviceBytes()) {}

Device& Device::get() {
  static Device& device = *new Device;
  return device;
}

engine::DeviceModule& Device::load(std::string_view module) try {
  return modules_.emplace_back(
      module, engine::DeviceModule::Options{job().cpu, job().features, job().checks}, memory);
} catch (const std::runtime_error& error) {
  giveUp({error.what()}, EXIT_FAILURE);
}

engine::DeviceModule& Device::module() {
  return modules_.empty() ? load(job().module) : modules_.front();
}

const simulator::Program* kernelIn(engine::DeviceModule& module, const std::string& name) try {
  return module.program(name);
} catch (const simulator::NotModelled& what) {
  giveUp({engine::demangled(name) + " has " + what.what() + ", which the simulator does not model"},
         launch::notModelled);
}

void* Device::allocate(Region::Kind kind, std::size_t bytes, std::string name) {
  const Region* const region = bytes > 0 ? memory.allocate(kind, bytes, std::move(name)) : nullptr;
  if (bytes > 0 && !region)
    throw Refusal{
        Error::OutOfMemory,
        "an allocation of " + std::to_string(bytes >> 20) + " MiB was refused: the device has " +
            std::to_string((memory.capacity() - memory.used()) >> 20) + " of its " +
            std::to_string(memory.capacity() >> 20) + " MiB left. --max-memory sets that"};
  return std::bit_cast<void*>(region ? region->start : 0);
}

const Region* Device::regionOf(const void* pointer) const {
  return memory.find(reinterpret_cast<simulator::Address>(pointer));
}

void Device::release(void* pointer, std::initializer_list<Region::Kind> kinds) {
  if (!pointer)
    return;
  const Region* const region = regionOf(pointer);
  if (!region || std::bit_cast<void*>(region->start) != pointer ||
      std::ranges::count(kinds, region->kind) == 0)
    throw Refusal{Error::InvalidValue,
                  "memory was not freed: it is free already, or was allocated in another way"};
  memory.release(region->start);
}

std::byte* Device::bytesOf(Pitched at, Volume size) const {
  if (std::ranges::count(size, 0) > 0)
    return nullptr;
  if (size[1] > 1 && size[0] > at.row)
    throw Refusal{Error::InvalidPitch};
  const auto address = reinterpret_cast<simulator::Address>(at.start);
  const std::size_t bytes = (size[2] - 1) * at.layer + (size[1] - 1) * at.row + size[0];
  const Region* const region = memory.find(address);
  if (region && (region->holds(address, bytes) || region->kind == Region::Kind::Registered))
    return region->at(address);
  if (region || !at.start || memory.isOfDevice(address))
    throw Refusal{Error::InvalidValue,
                  "a copy or fill of " + std::to_string(bytes) +
                      " bytes was refused: it reaches memory " +
                      memory.missAt(region ? region->start + region->size : address).text};
  return std::bit_cast<std::byte*>(address);
}

std::shared_ptr<std::byte> Device::keeperOf(const void* pointer) const {
  const Region* const region = regionOf(pointer);
  return region ? region->bytes : nullptr;
}

Work Device::copy(Pitched to, Pitched from, Volume size) const {
  return [=, target = bytesOf(to, size), source = bytesOf(from, size),
          keep = std::pair(keeperOf(to.start), keeperOf(from.start))] {
    forEachRow(size, [&](const auto& offsetIn) {
      std::memmove(target + offsetIn(to), source + offsetIn(from), size[0]);
    });
    return true;
  };
}

Work Device::fill(Pitched to, std::uint32_t pattern, unsigned bytesEach, Volume size) const {
  if (size[0] > 0 && !regionOf(to.start))
    throw Refusal{Error::InvalidValue, "a fill was refused: its memory is not the device's"};
  return [=, target = bytesOf(to, size), keep = keeperOf(to.start)] {
    forEachRow(size, [&](const auto& offsetIn) {
      if (bytesEach == 1)
        std::memset(target + offsetIn(to), static_cast<int>(pattern), size[0]);
      for (std::size_t done = 0; bytesEach > 1 && done + bytesEach <= size[0]; done += bytesEach)
        std::memcpy(target + offsetIn(to) + done, &pattern, bytesEach);
    });
    return true;
  };
}

Work Device::launch(const simulator::Program& kernel, const Limits& limits, launch::Shape shape,
                    void* const* arguments, bool cooperative) {
  simulator::Launch asked{.arguments = std::vector<std::byte>(kernel.argumentBytes),
                          .cooperative = cooperative,
                          .threads = job().threads};
  for (const launch::DeclaredCluster& declared : job().clusters)
    if (declared.kernel == kernel.kernel && !shape.cluster)
      shape.cluster = declared.size;
  try {
    asked.shape = limits.admit(kernel, settings[&kernel], shape, cooperative);
  } catch (Refusal& refusal) {
    refusal.reason =
        "a launch of " + engine::demangled(kernel.kernel) + " was refused: " + refusal.reason;
    throw;
  }
  for (const simulator::Parameter& parameter : kernel.parameters)
    std::memcpy(&asked.arguments[parameter.offset], *arguments++, parameter.size);
  if (isWatched())
    asked.onProgress = [](launch::Progress progress) { tell({.progress = std::move(progress)}); };
  return [this, &kernel, asked, isAmd = limits.isAmd,
          grid = std::shared_ptr<simulator::Grid>()]() mutable {
    if (fault_ != Error::None)
      return true;
    try {
      grid = grid ? grid : std::make_shared<simulator::Grid>(kernel, memory, asked);
      if (!grid->run())
        return false;
    } catch (const std::bad_alloc&) {
      giveUp({engine::demangled(kernel.kernel) + " ran out of memory; --max-memory gives it more"},
             EXIT_FAILURE);
    }
    conclude(*std::exchange(grid, nullptr), isAmd);
    return true;
  };
}

void Device::conclude(simulator::Grid& grid, bool isAmd) {
  output_ += grid.takeOutput();
  errors_ += grid.takeErrors();
  const simulator::Outcome outcome = grid.outcome();
  const Trouble trouble = outcome.trouble;
  // AMD's runtime prints as kernels run, and ends the process when one traps.
  const bool ends = trouble == Trouble::NotModelled || (isAmd && trouble == Trouble::Trap);
  if (isAmd || ends)
    showOutput();
  tell({.launched = {{grid.program().kernel, grid.shape(), outcome.counts}},
        .findings = outcome.findings,
        .failure = ends ? std::nullopt : outcome.failure});
  if (ends)
    giveUp(outcome.failure.value_or(launch::Failure()),
           trouble == Trouble::Trap ? EXIT_FAILURE : launch::notModelled);
  fault_ = trouble == Trouble::None             ? fault_
           : trouble == Trouble::IllegalAddress ? Error::IllegalAddress
           : trouble == Trouble::Assertion      ? Error::Assertion
           : trouble == Trouble::Deadlock       ? Error::LaunchTimeout
                                                : Error::LaunchFailure;
}

void Device::showOutput() {
  for (const auto& [text, stream] : {std::pair(&output_, stdout), {&errors_, stderr}})
    if (!text->empty()) {
      std::fwrite(text->data(), 1, text->size(), stream);
      std::fflush(stream);
      text->clear();
    }
}

void Device::waitUntil(const std::function<bool()>& holds) {
  while (!holds()) {
    streams.advance();
    // Another of the host's threads may have what a kernel waits for.
    mutex.unlock();
    std::this_thread::yield();
    mutex.lock();
  }
  showOutput();
  isFaultKnown_ = fault_ != Error::None;
  if (isFaultKnown_)
    throw Refusal{fault_};
}

void Device::reset() {
  try {
    waitForAll();
  } catch (const Refusal&) {
    fault_ = Error::None;
    isFaultKnown_ = false;
  }
  std::vector<simulator::Address> allocated;
  for (const auto& [start, region] : memory.regions())
    if (region.kind != Region::Kind::Variable)
      allocated.push_back(start);
  for (const simulator::Address start : allocated)
    memory.release(start);
  for (engine::DeviceModule& each : modules_)
    each.resetVariables();
}

} // namespace lanescope::runtime
