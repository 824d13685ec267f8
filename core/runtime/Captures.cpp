#include "core/runtime/Captures.h"

#include "core/observers/Equipment.h"
#include "core/runtime/Reporter.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace lanescope::runtime {
namespace {

using namespace simulator;

std::string bytesOf(const std::byte* bytes, std::size_t size) {
  return bytes ? std::string(reinterpret_cast<const char*>(bytes), size) : "";
}

launch::CapturedRegion copyOf(const Region& region) {
  launch::CapturedRegion copy{static_cast<std::uint8_t>(region.kind),
                              region.start,
                              region.name,
                              region.variable,
                              bytesOf(region.bytes.get(), region.size),
                              bytesOf(region.written.get(), region.size)};
  if (copy.written.find_first_not_of('\xff') == std::string::npos)
    copy.written.clear();
  return copy;
}

/// False if it would never end.
bool runToEnd(Grid& grid) {
  while (!grid.run())
    if (grid.isStuck())
      return false;
  return true;
}

Launch launchOf(const launch::Capture& capture, const launch::Replay& asked) {
  const auto arguments = std::as_bytes(std::span(capture.arguments));
  Launch launch{
      .shape = capture.shape,
      .arguments = {arguments.begin(), arguments.end()},
      .cooperative = capture.cooperative,
      .onProgress = [](launch::Progress progress) { tell({.progress = std::move(progress)}); },
      .equip = [&asked](Worker& worker) { observers::equip(worker, &asked); }};
  if (asked.wave && asked.isAlone) {
    const launch::Dims size = capture.shape.cluster.value_or(launch::Dims{1, 1, 1});
    launch::Dims cluster = asked.wave->block;
    launch::Dims clusters = capture.shape.grid;
    for (const int axis : {0, 1, 2}) {
      cluster[axis] /= size[axis];
      clusters[axis] /= size[axis];
    }
    launch.onlyCluster = launch::rankOf(cluster, clusters);
  }
  return launch;
}

std::string spellBuffer(const std::string& type, std::string bytes, bool isWritten) {
  constexpr std::size_t mostListed = 4096;
  const launch::Element wanted = launch::elementNamed(type).value_or(launch::Element{launch::i8});
  const launch::Buffer buffer{bytes.size() % wanted.type.bytes() == 0 ? wanted
                                                                      : launch::Element{launch::i8},
                              std::move(bytes)};
  std::string text = nameOf(buffer.element) + '[' + std::to_string(buffer.size()) + ']';
  if (!isWritten)
    return text;
  const std::string_view all = buffer.bytes;
  const std::size_t width = buffer.element.type.bytes();
  if (all.starts_with(all.substr(width)))
    return text + '=' + buffer.spell(0);
  if (buffer.size() > mostListed)
    return text + "=0";
  for (std::size_t i = 0; i < buffer.size(); ++i)
    text += (i == 0 ? '=' : ',') + buffer.spell(i);
  return text;
}

} // namespace

std::optional<launch::Capture> capture(const Program& kernel, const Launch& launch,
                                       const Memory& memory, std::uint64_t mostBytes) {
  std::vector<const Region*> reached;
  std::set<const Region*> known{nullptr};
  std::uint64_t size = 0;
  const auto reach = [&](const Region* region) {
    if (known.insert(region).second && region->kind != Region::Kind::Arguments) {
      reached.push_back(region);
      size += region->size * (region->written ? 2 : 1);
    }
  };
  // Any word may be a pointer, also to the end of a buffer.
  const auto follow = [&](std::span<const std::byte> bytes) {
    constexpr Address highest = Address{1} << 47;
    for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += sizeof(Address)) {
      Address address = 0;
      std::memcpy(&address, &bytes[at], sizeof address);
      if (address > 1 << 20 && address < highest)
        reach(memory.find(address) ? memory.find(address) : memory.find(address - 1));
    }
  };
  follow(launch.arguments);
  for (const auto& [start, region] : memory.regions())
    if (region.kind == Region::Kind::Variable)
      reach(&region);
  for (std::size_t i = 0; i < reached.size() && size <= mostBytes; ++i)
    follow({reached[i]->bytes.get(), reached[i]->size});
  if (size > mostBytes)
    return std::nullopt;
  launch::Capture made{kernel.kernel, launch.shape, launch.cooperative,
                       bytesOf(launch.arguments.data(), launch.arguments.size())};
  for (const Region* region : reached)
    made.regions.push_back(copyOf(*region));
  return made;
}

launch::Form formOf(const launch::Capture& capture, const simulator::Program& kernel,
                    launch::Form guess) {
  using Kind = simulator::Parameter::Kind;
  guess.shape = capture.shape;
  for (std::size_t place = 0; const simulator::Parameter& parameter : kernel.parameters) {
    std::string& value = guess.fields.at(place++).value;
    const std::string bytes = capture.arguments.substr(parameter.offset, parameter.size);
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
    const auto region =
        std::ranges::find_if(capture.regions, [&](const launch::CapturedRegion& each) {
          return bits - each.start < each.bytes.size();
        });
    if (parameter.kind == Kind::SharedPointer) {
      value =
          "shared[" + std::to_string(std::max<std::uint64_t>(capture.shape.sharedBytes, 1)) + ']';
      guess.shape.sharedBytes = 0;
    } else if (parameter.kind == Kind::Aggregate) {
      value = spellBuffer("u8", bytes, true);
    } else if (parameter.kind == Kind::Number) {
      value = launch::spell(bits & parameter.type.allOnes(), parameter.type);
    } else {
      value = region == capture.regions.end()
                  ? "0"
                  : spellBuffer(value.substr(0, value.find('[')),
                                region->bytes.substr(bits - region->start),
                                region->written.empty() ||
                                    region->written.find_first_not_of('\0') != std::string::npos);
    }
  }
  return guess;
}

launch::Record recordOf(const Grid& grid, Outcome outcome) {
  const Program& program = grid.program();
  const bool races =
      std::ranges::count(outcome.findings, launch::FindingKind::Race, &launch::Finding::kind) > 0;
  return {.launched = {{.kernel = program.kernel,
                        .shape = grid.shape(),
                        .counts = outcome.counts,
                        .waveSize = program.waveSize,
                        .profile = std::move(outcome.profile),
                        .clustersAreIndependent = program.isChecked() && outcome.hasSeenAllRaces &&
                                                  !races && !program.blocksInteract}},
          .log = std::move(outcome.log),
          .lastStore = std::move(outcome.lastStore),
          .findings = std::move(outcome.findings),
          .failure = std::move(outcome.failure),
          .note = outcome.hasSeenAllRaces
                      ? ""
                      : engine::demangled(program.kernel) +
                            " is too large for all its accesses to be remembered, so races between "
                            "those far apart were not looked for"};
}

void replay(const launch::Job& job, const launch::Replay& asked) {
  // Beyond all that the run had, and then beyond this step's own constants.
  constexpr Address forVariables = 2 * firstDeviceAddress;
  constexpr Address forHeap = forVariables + windowSize;
  Memory memory(~std::uint64_t{0}, true);
  engine::DeviceModule module(job.module, {job.cpu, job.features, job.scrutiny}, memory);
  for (const launch::Capture& capture : asked.captures) {
    module.forgetVariables();
    memory = Memory(~std::uint64_t{0}, true);
    memory.skipTo(forVariables);
    for (const launch::CapturedRegion& region : capture.regions)
      module.adoptVariable(memory.restore(region));
    const Program* const kernel = module.program(capture.kernel);
    if (!kernel || kernel->argumentBytes != capture.arguments.size())
      throw std::runtime_error(
          engine::demangled(capture.kernel) +
          (kernel ? " has other parameters at this step" : " is not there at this step"));
    memory.skipTo(forHeap);

    Grid grid(*kernel, memory, launchOf(capture, asked));
    if (!runToEnd(grid))
      grid.reportDeadlock();
    launch::Record record = recordOf(grid, grid.outcome());
    if (asked.wantsAftermath) {
      launch::Aftermath& left = record.aftermath.emplace();
      left.printed = grid.takeOutput() + grid.takeErrors();
      for (const launch::CapturedRegion& before : capture.regions)
        if (const Region* after = memory.find(before.start))
          left.regions.push_back(copyOf(*after));
    }
    std::fputs(grid.takeOutput().c_str(), stdout);
    std::fputs(grid.takeErrors().c_str(), stderr);
    tell(record);
  }
}

} // namespace lanescope::runtime
