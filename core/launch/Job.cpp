#include "core/launch/Job.h"

#include "core/trace/Wire.h"

#include <cstring>

namespace lanescope::trace::wire {

// clang-format off
template <> struct Fields<launch::Shape> { static void list(auto& v, auto&& f) {
  f(1, v.grid), f(2, v.block), f(3, v.cluster), f(4, v.sharedBytes);
}};
template <> struct Fields<launch::Buffer> { static void list(auto& v, auto&& f) {
  f(1, v.element.type.kind), f(2, v.element.type.bits), f(3, v.element.isSigned), f(4, v.bytes);
}};
template <> struct Fields<launch::Argument> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.text), f(3, v.count), f(4, v.fill), f(5, v.values);
}};
template <> struct Fields<launch::Request> { static void list(auto& v, auto&& f) {
  f(1, v.kernel), f(2, v.shape), f(3, v.arguments), f(4, v.dumps);
}};
template <> struct Fields<launch::DeclaredCluster> { static void list(auto& v, auto&& f) {
  f(1, v.kernel), f(2, v.size);
}};
template <> struct Fields<launch::Job> { static void list(auto& v, auto&& f) {
  f(1, v.module), f(2, v.cpu), f(3, v.features), f(4, v.request), f(5, v.checks), f(6, v.threads),
  f(7, v.memoryMiB), f(8, v.clusters);
}};
template <> struct Fields<launch::Place> { static void list(auto& v, auto&& f) {
  f(1, v.function), f(2, v.position), f(3, v.line), f(4, v.value), f(5, v.instruction);
}};
template <> struct Fields<launch::Finding> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.stack), f(3, v.block), f(4, v.thread), f(5, v.count), f(6, v.text);
}};
template <> struct Fields<launch::MemoryCounts> { static void list(auto& v, auto&& f) {
  f(1, v.loads.requests), f(2, v.loads.sectors), f(3, v.stores.requests), f(4, v.stores.sectors),
  f(5, v.bankConflicts);
}};
template <> struct Fields<launch::Launched> { static void list(auto& v, auto&& f) {
  f(1, v.kernel), f(2, v.shape), f(3, v.counts.waveInstructions), f(4, v.counts.laneInstructions),
  f(5, v.counts.memory);
}};
template <> struct Fields<launch::Progress> { static void list(auto& v, auto&& f) {
  f(1, v.kernel), f(2, v.blocksDone), f(3, v.blocks), f(4, v.stack);
}};
template <> struct Fields<launch::Failure> { static void list(auto& v, auto&& f) {
  f(1, v.text), f(2, v.stack), f(3, v.wrongUsage);
}};
template <> struct Fields<launch::Dump> { static void list(auto& v, auto&& f) {
  f(1, v.argument), f(2, v.contents);
}};
template <> struct Fields<launch::Record> { static void list(auto& v, auto&& f) {
  f(1, v.launched), f(2, v.findings), f(3, v.progress), f(4, v.failure), f(5, v.dump), f(6, v.note);
}};
// clang-format on

} // namespace lanescope::trace::wire

namespace lanescope::launch {

using Length = std::uint64_t;

std::string encode(const Job& job) {
  return trace::wire::toBytes(job);
}

Job decodeJob(std::string_view bytes) {
  return trace::wire::fromBytes<Job>(bytes);
}

std::string encode(const Record& record) {
  const std::string bytes = trace::wire::toBytes(record);
  const Length length = bytes.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + bytes;
}

std::optional<Record> takeRecord(std::string_view& bytes) {
  Length length = 0;
  if (bytes.size() < sizeof length)
    return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length)
    return std::nullopt;
  auto record = trace::wire::fromBytes<Record>(bytes.substr(sizeof length, length));
  bytes.remove_prefix(sizeof length + length);
  // The user's program could have written it.
  if (record.dump && !elementNamed(nameOf(record.dump->contents.element)))
    throw std::runtime_error("the simulator's report is damaged");
  return record;
}

} // namespace lanescope::launch
