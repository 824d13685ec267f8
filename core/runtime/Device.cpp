#include "core/runtime/Device.h"

#include "core/observers/Equipment.h"
#include "core/runtime/Captures.h"
#include "core/runtime/Reporter.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <thread>

namespace lanescope::runtime {
namespace {

using simulator::Trouble;

/// The host needs room too.
std::uint64_t deviceBytes() {
  constexpr std::uint64_t usual = std::uint64_t{16} << 30;
  return job().memoryMiB > 0 ? (std::uint64_t{job().memoryMiB} << 20) / 4 * 3 : usual;
}

simulator::Address addressOf(Pitched at) {
  return reinterpret_cast<simulator::Address>(at.start);
}

/// Another thread of the host may have what a kernel waits for.
bool isOnlyThread() {
  std::error_code unknown;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", unknown), {}) == 1;
}

void reportPromise(const simulator::Program& kernel, const std::string& text) {
  tell({.findings = {{.kind = launch::FindingKind::BrokenPromise,
                      .at = {.stack = {{kernel.kernel}}},
                      .count = 1,
                      .text = text}}});
}

void forEachRow(Volume size, const auto& visit) {
  for (std::size_t layer = 0; size[0] > 0 && layer < size[2]; ++layer)
    for (std::size_t row = 0; row < size[1]; ++row)
      visit([&](Pitched at) { return layer * at.layer + row * at.row; });
}

} // namespace

Device::Device()
    : memory(deviceBytes(), job().scrutiny != launch::Scrutiny::None),
      captureRoom_(std::uint64_t{job().captureMiB} << 20) {}

Device& Device::get() {
  static Device& device = *new Device;
  return device;
}

engine::DeviceModule& Device::load(std::string_view module) try {
  return modules_.emplace_back(
      module, engine::DeviceModule::Options{job().cpu, job().features, job().scrutiny}, memory);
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
  const simulator::Address address = addressOf(at);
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

Work Device::copy(Pitched to, Pitched from, Volume size) {
  return [=, this, target = bytesOf(to, size), source = bytesOf(from, size),
          keep = std::pair(keeperOf(to.start), keeperOf(from.start))] {
    forEachRow(size, [&](const auto& offsetIn) {
      std::memmove(target + offsetIn(to), source + offsetIn(from), size[0]);
      memory.noteCopy(addressOf(to) + offsetIn(to), addressOf(from) + offsetIn(from), size[0]);
    });
    return true;
  };
}

Work Device::fill(Pitched to, std::uint32_t pattern, unsigned bytesEach, Volume size) {
  if (size[0] > 0 && !regionOf(to.start))
    throw Refusal{Error::InvalidValue, "a fill was refused: its memory is not the device's"};
  return [=, this, target = bytesOf(to, size), keep = keeperOf(to.start)] {
    forEachRow(size, [&](const auto& offsetIn) {
      memory.noteCopy(addressOf(to) + offsetIn(to), 0, size[0]);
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
  simulator::Launch asked{
      .arguments = std::vector<std::byte>(kernel.argumentBytes),
      .cooperative = cooperative,
      .threads = job().threads,
      .equip = [](simulator::Worker& worker) { observers::equip(worker, nullptr); }};
  for (const launch::DeclaredCluster& declared : job().clusters)
    if (declared.kernel == kernel.kernel && !shape.cluster)
      shape.cluster = declared.size;
  try {
    asked.shape = limits.admit(kernel, settings[&kernel], shape, cooperative);
  } catch (Refusal& refusal) {
    refusal.reason =
        "a launch of " + engine::demangled(kernel.kernel) + " was refused: " + refusal.reason;
    if (refusal.breaksPromise && kernel.isChecked())
      reportPromise(kernel, std::exchange(refusal.reason, ""));
    throw;
  }
  if (const std::string broken = brokenSizes(kernel, asked.shape);
      !broken.empty() && kernel.isChecked())
    reportPromise(kernel, engine::demangled(kernel.kernel) + " is launched " + broken);
  for (const simulator::Parameter& parameter : kernel.parameters)
    std::memcpy(&asked.arguments[parameter.offset], *arguments++, parameter.size);
  if (isWatched())
    asked.onProgress = [](launch::Progress progress) { tell({.progress = std::move(progress)}); };
  return [this, &kernel, asked, isAmd = limits.isAmd,
          running = static_cast<Running*>(nullptr)]() mutable {
    if (fault_ != Error::None && !running)
      return true;
    try {
      running = running ? running : &begin(kernel, asked);
      if (fault_ == Error::None && !running->grid.run()) {
        running->hasWaited = true;
        return false;
      }
    } catch (const std::bad_alloc&) {
      giveUp({engine::demangled(kernel.kernel) + " ran out of memory; --max-memory gives it more"},
             EXIT_FAILURE);
    }
    conclude(*running, isAmd);
    running_.remove_if(
        [ended = std::exchange(running, nullptr)](const Running& each) { return &each == ended; });
    return true;
  };
}

Device::Running& Device::begin(const simulator::Program& kernel, const simulator::Launch& launch) {
  // So that the number of captures has a bound too.
  constexpr std::uint64_t leastBytes = 64 << 10;
  auto taken =
      captureRoom_ >= leastBytes ? capture(kernel, launch, memory, captureRoom_) : std::nullopt;
  captureRoom_ -= taken ? std::clamp(taken->size(), leastBytes, captureRoom_) : 0;
  Running& running = running_.emplace_back(kernel, memory, launch);
  running.capture = std::move(taken);
  return running;
}

void Device::conclude(Running& running, bool isAmd) {
  simulator::Grid& grid = running.grid;
  output_ += grid.takeOutput();
  errors_ += grid.takeErrors();
  simulator::Outcome outcome = grid.outcome();
  const Trouble trouble = outcome.trouble;
  // AMD's runtime prints as kernels run, and ends the process when one traps.
  const bool ends = trouble == Trouble::NotModelled || (isAmd && trouble == Trouble::Trap);
  if (isAmd || ends)
    showOutput();
  const launch::Failure failure =
      ends ? std::exchange(outcome.failure, {}).value_or(launch::Failure()) : launch::Failure();
  launch::Record record = recordOf(grid, std::move(outcome));
  if (const bool isAlone = !running.hasWaited || trouble == Trouble::Deadlock;
      isAlone && running.capture)
    record.capture = std::move(running.capture);
  else if (job().captureMiB > 0 && record.launched)
    record.launched->whyNotCaptured =
        isAlone ? "a run's captures may have " + std::to_string(job().captureMiB) + " MiB in all"
                : "it waited for the host or for another launch";
  // Counts for each instruction are of little use without a capture, and a program may have many
  // launches.
  constexpr unsigned mostProfiled = 100;
  if (record.launched && !record.capture && ++uncaptured_ > mostProfiled)
    record.launched->profile.clear();
  tell(record);
  if (ends)
    giveUp(failure, trouble == Trouble::Trap ? EXIT_FAILURE : launch::notModelled);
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
  for (int stuckRounds = 0; !holds();) {
    streams.advance();
    if (!holds() && !running_.empty() &&
        std::ranges::all_of(running_, [](const Running& each) { return each.grid.isStuck(); }) &&
        isOnlyThread()) {
      // One may have been proved stuck just before another ended.
      if (++stuckRounds > 2)
        running_.front().grid.reportDeadlock();
    } else {
      stuckRounds = 0;
    }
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
