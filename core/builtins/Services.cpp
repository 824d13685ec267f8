// What a kernel asks of the vendor's runtime: printf, assert and malloc.
#include "core/builtins/Families.h"
#include "core/builtins/Format.h"
#include "core/simulator/Grid.h"
#include "core/simulator/Reach.h"

#include <charconv>
#include <cstring>

namespace lanescope::builtins {
namespace {

Grid& gridOf(const Lane& lane) {
  return lane.wave.worker.grid();
}

std::string stringAt(const Lane& lane, Address address) {
  return address == 0 ? "(null)" : readString(lane.wave, lane.op, lane.number, address);
}

std::string bytesOf(std::uint64_t bits, unsigned bytes = 8) {
  return {reinterpret_cast<const char*>(&bits), bytes};
}

void print(const Lane& lane, std::string text) {
  gridOf(lane).output.emplace_back([text = std::move(text)] { return text; });
}

/// The first is the format.
std::string formatItems(std::span<const std::string> items) {
  std::size_t taken = 1;
  return items.empty()
             ? ""
             : format(items[0], [&](Wanted) { return taken < items.size() ? items[taken++] : ""; });
}

/// CUDA's: the arguments lie in memory, each aligned to its size. It returns how many there were.
void printFromMemory(const Lane& lane) {
  Address next = lane[1];
  unsigned count = 0;
  print(lane, format(stringAt(lane, lane[0]), [&](Wanted wanted) {
          next += -next % wanted.bytes;
          const std::uint64_t bits =
              readNumber(lane.wave, lane.op, lane.number, std::exchange(next, next + wanted.bytes),
                         wanted.bytes);
          ++count;
          return wanted.isString ? stringAt(lane, bits) : bytesOf(bits, wanted.bytes);
        }));
  lane.give(count);
}

/// OpenCL's, with the arguments in the call.
Values printFromCall(const Call& call) {
  Values all;
  std::vector<std::pair<std::size_t, unsigned>> sizes;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const Values argument =
        call.windows[i] != 0 ? Values{call.location(i).address()} : call.arguments[i];
    all.insert(all.end(), argument.begin(), argument.end());
    sizes.emplace_back(argument.size(), argument.at(0).type.bytes());
  }
  return call.builder.eachLane(call.results, all, [sizes](const Lane& lane) {
    std::size_t argument = 1;
    std::size_t operand = 1;
    print(lane, format(stringAt(lane, lane[0]), [&](Wanted wanted) -> std::string {
            if (argument == sizes.size())
              return "";
            const auto [count, bytes] = sizes[argument++];
            std::string item;
            for (std::size_t i = 0; i < count; ++i)
              item += bytesOf(lane[operand++], bytes);
            item.resize(std::bit_ceil(count) * bytes);
            return wanted.isString ? stringAt(lane, lane[operand - 1]) : item;
          }));
    lane.give(0);
  });
}

/// A format is "number:count:size:…:text", with some of its characters escaped. The buffer has the
/// number, and then each argument in its size.
std::string formatBuffer(std::span<const std::string> formats, std::string_view buffer) {
  std::uint32_t number = 0;
  std::memcpy(&number, buffer.data(), sizeof number);
  buffer.remove_prefix(sizeof number);
  for (std::string_view rest : formats) {
    const auto field = [&] {
      std::size_t value = 0;
      rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), value).ptr -
                         rest.data());
      dropPrefix(rest, ":");
      return value;
    };
    if (field() != number)
      continue;
    std::vector<std::string> items(1);
    for (std::size_t count = std::min(field(), rest.size()); count > 0; --count)
      buffer.remove_prefix(items.emplace_back(buffer.substr(0, field())).size());
    while (!rest.empty()) {
      const std::size_t escape = rest.size() > 1 && rest[0] == '\\'
                                     ? std::string_view("abfnrv").find(rest[1])
                                     : std::string_view::npos;
      const bool isColon = rest.starts_with("\\72");
      items[0] += isColon                            ? ':'
                  : escape != std::string_view::npos ? "\a\b\f\n\r\v"[escape]
                                                     : rest[0];
      rest.remove_prefix(isColon ? 3 : escape != std::string_view::npos ? 2 : 1);
    }
    return formatItems(items);
  }
  return "";
}

Values reserveForPrinting(const Call& call) {
  const auto formats = std::make_shared<std::vector<std::string>>(call.surroundings.printFormats);
  return call.builder.eachLane(call.results, Values{call[0]}, [formats](const Lane& lane) {
    Memory& memory = gridOf(lane).memory();
    const Region* region = memory.allocate(Region::Kind::Arguments, std::max(lane[0], 4UL));
    lane.give(region ? region->start : 0);
    if (region)
      gridOf(lane).output.emplace_back([formats, region, &memory] {
        std::string text =
            formatBuffer(*formats, {reinterpret_cast<char*>(region->bytes.get()), region->size});
        memory.release(region->start);
        return text;
      });
  });
}

/// HIP's: a message is begun, and given strings and numbers until one is said to be the last. The
/// first item of a draft says whether it is for standard error.
void appendToDraft(const Lane& lane, bool isString) {
  auto& drafts = gridOf(lane).drafts;
  const auto draft = drafts.find(lane[0]);
  lane.give(lane[0]);
  if (draft == drafts.end())
    return;
  std::vector<std::string>& items = draft->second;
  if (isString)
    items.push_back(stringAt(lane, lane[1]));
  for (std::size_t i = 0; !isString && i < std::min(lane[1], lane.size() - 3); ++i)
    items.push_back(bytesOf(lane[2 + i]));
  if (lane[lane.size() - 1] == 0)
    return;
  std::string text = formatItems(std::span(items).subspan(1));
  lane.give(text.size());
  if (items[0].empty())
    print(lane, std::move(text));
  else
    gridOf(lane).errors += text;
  drafts.erase(draft);
}

void failAssertion(const Lane& lane) {
  const auto& ids = lane.wave.threadIds;
  const unsigned at = lane.number;
  gridOf(lane).errors += stringAt(lane, lane[1]) + ':' + std::to_string(lane[2]) + ": " +
                         stringAt(lane, lane[3]) + ": block: [" +
                         launch::spell(lane.wave.block.ids.inGrid) + "], thread: [" +
                         launch::spell({ids[0][at], ids[1][at], ids[2][at]}) + "] Assertion `" +
                         stringAt(lane, lane[0]) + "` failed.\n";
  gridOf(lane).spoil(Trouble::Assertion);
}

void allocate(const Lane& lane) {
  const Region* region = gridOf(lane).memory().allocate(Region::Kind::Heap, lane[0]);
  lane.give(region ? region->start : 0);
}

void release(const Lane& lane) {
  Memory& memory = gridOf(lane).memory();
  const Region* region = memory.find(lane[0]);
  if (region && region->start == lane[0] && region->kind == Region::Kind::Heap) {
    memory.release(lane[0]);
    std::ranges::fill(lane.wave.worker.spans, Span());
  } else if (lane[0] != 0) {
    lane.wave.worker.report(lane.wave, lane.op, lane.number, launch::FindingKind::OutOfBounds,
                            [] { return "frees what no kernel's malloc gave, or what is free"; });
  }
}

struct Service {
  std::size_t arguments = 0;
  void (*work)(const Lane&) = nullptr;
};

template <bool ForErrors>
void beginDraft(const Lane& lane) {
  auto& drafts = gridOf(lane).drafts;
  const std::uint64_t number = drafts.empty() ? 0 : drafts.rbegin()->first + 1;
  drafts[number] = {ForErrors ? "errors" : ""};
  lane.give(number);
}

const std::map<std::string_view, Service>& services() {
  static const std::map<std::string_view, Service> all{
      {"vprintf", {2, printFromMemory}},
      {"printf", {2, printFromMemory}},
      {"__printf_alloc", {}},
      {"__ockl_printf_begin", {1, beginDraft<false>}},
      {"__ockl_fprintf_stdout_begin", {0, beginDraft<false>}},
      {"__ockl_fprintf_stderr_begin", {0, beginDraft<true>}},
      {"__ockl_printf_append_string_n", {4, [](const Lane& lane) { appendToDraft(lane, true); }}},
      {"__ockl_fprintf_append_string_n", {4, [](const Lane& lane) { appendToDraft(lane, true); }}},
      {"__ockl_printf_append_args", {10, [](const Lane& lane) { appendToDraft(lane, false); }}},
      {"__ockl_fprintf_append_args", {10, [](const Lane& lane) { appendToDraft(lane, false); }}},
      {"__assertfail", {5, failAssertion}},
      {"malloc", {1, allocate}},
      {"free", {1, release}},
      {"__ockl_dm_alloc", {1, allocate}},
      {"__ockl_dm_dealloc", {1, release}}};
  return all;
}

} // namespace

bool isService(std::string_view callee) {
  return services().contains(callee);
}

Result lowerService(const Call& call) {
  Builder& b = call.builder;
  b.program().blocksInteract = true;
  if (call.callee == "printf" && call.isVariadic)
    return printFromCall(call);
  if (call.callee == "__printf_alloc")
    return reserveForPrinting(call);
  const Service service = services().at(call.callee);
  if (call.arguments.size() != service.arguments)
    return std::nullopt;
  Values operands;
  for (std::size_t i = 0; i < service.arguments; ++i)
    operands.push_back(call.location(i).address());
  Values results = b.eachLane(call.results, operands, service.work);
  if (call.callee == "__assertfail")
    b.endLanes();
  return results;
}

} // namespace lanescope::builtins
