// The tags under which jobs, records and saved runs travel. Saved traces hold those of a Launched,
// a Capture, a Finding and a Failure, so these are never changed or used again.
#pragma once

#include "core/launch/Job.h"
#include "core/trace/Wire.h"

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
template <> struct Fields<launch::CapturedRegion> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.start), f(3, v.name), f(4, v.variable),
  f(5, v.bytes), f(6, v.written);
}};
template <> struct Fields<launch::Capture> { static void list(auto& v, auto&& f) {
  f(1, v.kernel), f(2, v.shape), f(3, v.cooperative), f(4, v.arguments),
  f(5, v.regions);
}};
template <> struct Fields<launch::Aftermath> { static void list(auto& v, auto&& f) {
  f(1, v.regions), f(2, v.printed);
}};
template <> struct Fields<launch::WaveId> { static void list(auto& v, auto&& f) {
  f(1, v.block), f(2, v.rank);
}};
template <> struct Fields<launch::LoggedSite> { static void list(auto& v, auto&& f) {
  f(1, v.function), f(2, v.position), f(3, v.isArgument);
}};
template <> struct Fields<launch::WaveLog> { static void list(auto& v, auto&& f) {
  f(1, v.wave), f(2, v.width), f(3, v.names), f(4, v.sites),
  f(5, v.entries), f(6, v.cells), f(7, v.isCut);
}};
template <> struct Fields<launch::Replay> { static void list(auto& v, auto&& f) {
  f(1, v.captures), f(2, v.wave), f(3, v.isAlone), f(4, v.wantsAftermath),
  f(5, v.watchedAddress);
}};
template <> struct Fields<launch::Job> { static void list(auto& v, auto&& f) {
  f(1, v.module), f(2, v.cpu), f(3, v.features), f(4, v.request),
  f(5, v.scrutiny), f(6, v.threads), f(7, v.memoryMiB), f(8, v.clusters),
  f(9, v.replay), f(10, v.captureMiB), f(11, v.wantsForms);
}};
template <> struct Fields<launch::Place> { static void list(auto& v, auto&& f) {
  f(1, v.function), f(2, v.position), f(3, v.line), f(4, v.value), f(5, v.instruction);
}};
template <> struct Fields<launch::Sighting> { static void list(auto& v, auto&& f) {
  f(1, v.stack), f(2, v.block), f(3, v.thread), f(4, v.clock),
  f(5, v.address);
}};
template <> struct Fields<launch::Finding> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.at), f(3, v.other), f(4, v.count),
  f(5, v.text), f(6, v.launch);
}};
template <> struct Fields<launch::MemoryCounts> { static void list(auto& v, auto&& f) {
  f(1, v.loads.requests), f(2, v.loads.sectors), f(3, v.stores.requests), f(4, v.stores.sectors),
  f(5, v.bankConflicts), f(6, v.sharedAccesses);
}};
template <> struct Fields<launch::Counts> { static void list(auto& v, auto&& f) {
  f(1, v.waveInstructions), f(2, v.laneInstructions), f(3, v.memory);
}};
template <> struct Fields<launch::Observed> { static void list(auto& v, auto&& f) {
  f(1, v.position), f(2, v.counts), f(3, v.differed);
}};
template <> struct Fields<launch::FunctionProfile> { static void list(auto& v, auto&& f) {
  f(1, v.function), f(2, v.instructions);
}};
template <> struct Fields<launch::Launched> { static void list(auto& v, auto&& f) {
  f(1, v.kernel), f(2, v.shape), f(3, v.counts), f(4, v.waveSize),
  f(5, v.profile), f(6, v.clustersAreIndependent), f(7, v.whyNotCaptured);
}};
template <> struct Fields<launch::LastStore> { static void list(auto& v, auto&& f) {
  f(1, v.at), f(2, v.type.kind), f(3, v.type.bits);
}};
template <> struct Fields<launch::Progress> { static void list(auto& v, auto&& f) {
  f(1, v.kernel), f(2, v.blocksDone), f(3, v.blocks), f(4, v.stack);
}};
template <> struct Fields<launch::Failure> { static void list(auto& v, auto&& f) {
  f(1, v.text), f(2, v.stack), f(3, v.wrongUsage), f(4, v.isNotModelled);
}};
template <> struct Fields<launch::Dump> { static void list(auto& v, auto&& f) {
  f(1, v.argument), f(2, v.contents);
}};
template <> struct Fields<launch::Field> { static void list(auto& v, auto&& f) {
  f(1, v.parameter), f(2, v.value);
}};
template <> struct Fields<launch::Form> { static void list(auto& v, auto&& f) {
  f(1, v.kernel), f(2, v.shape), f(3, v.fields), f(4, v.hasClusters);
}};
template <> struct Fields<launch::Record> { static void list(auto& v, auto&& f) {
  f(1, v.launched), f(2, v.findings), f(3, v.progress), f(4, v.failure),
  f(5, v.dump), f(6, v.note), f(7, v.capture), f(8, v.aftermath),
  f(9, v.log), f(10, v.lastStore), f(11, v.form);
}};
// clang-format on

} // namespace lanescope::trace::wire
