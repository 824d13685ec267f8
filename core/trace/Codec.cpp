#include "core/trace/Codec.h"

#include "core/trace/Archive.h"

#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <zstd.h>

#include <cstring>
#include <memory>
#include <utility>

namespace lanescope::trace {

// The order of the fields below is the file format. cereal finds these functions by
// argument-dependent lookup, so they cannot be in an anonymous namespace.
// NOLINTBEGIN(misc-use-internal-linkage)
// clang-format off
template <class Tag> void save(Packer& a, const Id<Tag>& v) { a(v.value + 1); }
template <class Tag> void load(Unpacker& a, Id<Tag>& v) { a(v.value); --v.value; }
template <class A, class T> void serialize(A& a, PerCostKind<T>& v) { a(v.values); }
template <class A> void serialize(A& a, Unit& v) { a(v.kind, v.name, v.function); }
template <class A> void serialize(A& a, Step& v) {
  a(v.pass, v.passClass, v.unit, v.parent, v.module, v.language, v.changed, v.skipped, v.failed, v.inferred, v.backEnd, v.seconds);
}
template <class A> void serialize(A& a, Group& v) { a(v.unit, v.parent); }
template <class A> void serialize(A& a, Activity& v) { a(v.pass, v.unit); }
template <class A> void serialize(A& a, Module& v) {
  a(v.name, v.triple, v.codeObjectVersion, v.parent, v.scope, v.chunk, v.backEndFlags);
}
template <class A> void serialize(A& a, Chunk& v) { a(v.line, v.title); }
template <class A> void serialize(A& a, Checkpoint& v) { a(v.step, v.text, v.language); }
template <class A> void serialize(A& a, Derivation& v) { a(v.step, v.instruction, v.source); }
template <class A> void serialize(A& a, Note& v) {
  a(v.step, v.kind, v.name, v.function, v.location, v.text);
}
template <class A> void serialize(A& a, Diagnostic& v) {
  a(v.severity, v.text, v.place.line, v.place.column, v.step, v.function, v.instruction);
}
template <class A> void serialize(A& a, Cost& v) { a(v.state, v.value); }
template <class A> void serialize(A& a, Argument& v) { a(v.name, v.uniformity, v.seed); }
template <class A> void serialize(A& a, Instruction& v) {
  a(v.line, v.lineCount, v.uniformity, v.seed, v.choosesByEdge, v.costs, v.operands, v.callee, v.attributes);
}
template <class A> void serialize(A& a, Block& v) {
  a(v.name, v.firstInstruction, v.instructionCount, v.successors, v.underDivergentControl);
}
template <class A> void serialize(A& a, Cycle& v) { a(v.entries, v.blocks); }
template <class A> void serialize(A& a, DefinitionRef& v) { a(v.kind, v.id); }
template <class A> void serialize(A& a, Body& v) {
  a(v.language, v.text, v.comdat, v.typeUses, v.arguments, v.blocks, v.instructions, v.cycles);
}
template <class A> void serialize(A& a, Attribute& v) { a(v.name, v.value, v.text); }
template <class A> void serialize(A& a, AttributeSet& v) { a(v.attributes, v.text); }
template <class A> void serialize(A& a, Totals& v) {
  a(v.instructions, v.divergentArguments, v.divergentValues, v.divergentBranches, v.costs);
}
template <class A> void serialize(A& a, Call& v) {
  a(v.callee, v.sites, v.firstSite, v.underDivergentControl);
}
template <class A> void serialize(A& a, Trait& v) { a(v.kind, v.instruction, v.callee, v.amount); }
template <class A> void serialize(A& a, Resolution& v) {
  a(v.step, v.function, v.instruction, v.complete, v.callees, v.slots);
}
template <class A> void serialize(A& a, Target& v) {
  a(v.cpu, v.hasDivergence, v.hasClusters, v.singleLane, v.hasApertureRegisters, v.hasDoorbellId,
    v.hasAgprs, v.mostWavesPerUnit, v.waveSize);
}
template <class A> void serialize(A& a, Launch& v) {
  a(v.instruction, v.kernel, v.kernelName, v.grid, v.block, v.cluster, v.place.line,
    v.place.column);
}
template <class A> void serialize(A& a, DialectCount& v) { a(v.dialect, v.operations); }
template <class A> void serialize(A& a, Version& v) {
  a(v.kind, v.language, v.name, v.scope, v.demangled, v.linkage, v.externallyVisible, v.declaration,
    v.exactDefinition, v.role, v.convention, v.attributes, v.target, v.analysed, v.totals, v.calls,
    v.traits, v.takesAddressOf, v.launches, v.dialects, v.resources, v.body); }
template <class A> void serialize(A& a, Reanalysis& v) { a(v.id, v.version); }
template <class A> void serialize(A& a, Change& v) {
  a(v.step, v.module, v.symbol, v.version, v.identities, v.rank, v.visible, v.cleanUp,
    v.replaced);
}
template <class A> void serialize(A& a, Definition& v) { a(v.ref, v.step, v.name, v.text, v.uses); }
template <class A> void serialize(A& a, SourceLines& v) { a(v.function, v.lines); }
template <class A> void serialize(A& a, Origin& v) { a(v.inputName, v.inputText, v.command, v.gpuSource, v.sourceLines); }
template <class A> void serialize(A& a, NoteIndex& v) { a(v.step, v.blob, v.remarks, v.output); }
template <class A> void serialize(A& a, Batch& v) {
  a(v.origin, v.compiler, v.strings, v.modules, v.attributeSets, v.definitions, v.versions, v.reanalyses, v.groups, v.steps,
    v.changes, v.resolutions, v.derivations, v.checkpoints, v.chunks, v.notes, v.diagnostics,
    v.running, v.failedStep, v.result, v.outcome);
}
template <class A> void serialize(A& a, Blob& v) { a(v.id, v.bytes); }
template <class A> void serialize(A& a, Packet& v) { a(v.batch, v.blobs); }
// clang-format on
// NOLINTEND(misc-use-internal-linkage)

namespace {

using FrameLength = std::uint64_t;

/// The recorder compresses while the compiler runs, so speed counts for more than size.
constexpr int compressionLevel = 1;

template <typename T>
std::string toBytes(const T& value) {
  Packer packer;
  packer(value);
  return std::move(packer.bytes);
}

template <typename T>
T fromBytes(std::string_view bytes) {
  Unpacker unpacker(bytes);
  T value;
  unpacker(value);
  return value;
}

/// Ids mostly count upwards, so each is stored as its distance from the one before.
template <>
std::string toBytes(const std::vector<InstructionId>& value) {
  std::vector<std::int32_t> distances;
  distances.reserve(value.size());
  for (std::uint32_t last = 0; const InstructionId id : value)
    distances.push_back(static_cast<std::int32_t>(id.value - std::exchange(last, id.value)));
  return toBytes(distances);
}

template <>
std::vector<InstructionId> fromBytes(std::string_view bytes) {
  std::vector<InstructionId> ids;
  for (std::uint32_t last = 0;
       const std::int32_t distance : fromBytes<std::vector<std::int32_t>>(bytes))
    ids.emplace_back(last += static_cast<std::uint32_t>(distance));
  return ids;
}

std::size_t checked(std::size_t zstdResult) {
  if (ZSTD_isError(zstdResult))
    throw damaged(ZSTD_getErrorName(zstdResult));
  return zstdResult;
}

} // namespace

std::string compress(std::string_view plain) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compressionLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  packed.resize(checked(
      ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size())));
  return packed;
}

std::string decompress(std::string_view packed) {
  constexpr std::size_t bestRatio = std::size_t{1} << 15;
  constexpr std::size_t largestRow = std::size_t{2} << 30;
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  const std::size_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > std::min(packed.size() * bestRatio, largestRow))
    throw damaged("a record has no size, or one above 2 GiB");
  std::string plain(size, '\0');
  checked(ZSTD_decompressDCtx(context.get(), plain.data(), size, packed.data(), packed.size()));
  return plain;
}

template <typename T>
std::string encode(const T& value) {
  return compress(toBytes(value));
}

template <typename T>
T decode(std::string_view bytes) {
  return fromBytes<T>(decompress(bytes));
}

template std::string encode(const Batch&);
template std::string encode(const Body&);
template std::string encode(const std::string&);
template std::string encode(const std::vector<Note>&);
template std::string encode(const std::vector<InstructionId>&);
template Batch decode(std::string_view);
template Body decode(std::string_view);
template std::string decode(std::string_view);
template std::vector<Note> decode(std::string_view);
template std::vector<InstructionId> decode(std::string_view);

std::string frame(const Packet& packet) {
  const std::string content = toBytes(packet);
  const FrameLength length = content.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + content;
}

std::optional<Packet> unframe(std::string_view& bytes) {
  FrameLength length = 0;
  if (bytes.size() < sizeof length)
    return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length)
    return std::nullopt;
  auto packet = fromBytes<Packet>(bytes.substr(sizeof length, length));
  bytes.remove_prefix(sizeof length + length);
  return packet;
}

} // namespace lanescope::trace
