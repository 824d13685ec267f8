#include "core/trace/Format1.h"

#include "core/trace/Codec.h"
#include "core/trace/Wire.h"

#include <set>

namespace lanescope::trace::format1 {
namespace {

/// 0.1.0 stored no topics, and these are the words that it used.
Topic topicIn(const std::string& text) {
  return text.starts_with("brackets are nested") ? Topic::Limit
         : text.starts_with("Some divergence")   ? Topic::MissingFacts
                                                 : topicOfLlvmMessage(text);
}

/// Numbers are as in format 2. A list starts with its length, and an optional with 1 if it is
/// absent.
class Reader {
public:
  explicit Reader(std::string_view bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

  template <wire::Numeric T>
  void read(T& value) {
    value = wire::Number<T>::from(protozero::decode_varint(&next_, end_));
  }
  void read(std::string& text) {
    const std::size_t size = length();
    text.assign(next_, size);
    next_ += size;
  }
  template <typename T>
  void read(std::vector<T>& list) {
    list.resize(length());
    for (T& each : list)
      read(each);
  }
  template <typename T, std::size_t Size>
  void read(std::array<T, Size>& array) {
    for (T& each : array)
      read(each);
  }
  template <typename T>
  void read(std::optional<T>& value) {
    if (protozero::decode_varint(&next_, end_) == 0)
      read(value.emplace());
  }
  template <typename T>
  void read(PerCostKind<T>& v) {
    read(v.values);
  }

  void read(Unit& v) { all(v.kind, v.name, v.function); }
  void read(Step& v) {
    all(v.pass, v.passClass, v.unit, v.parent, v.module, v.language, v.changed, v.skipped, v.failed,
        v.inferred, v.backEnd, v.seconds);
  }
  void read(Group& v) { all(v.unit, v.parent); }
  void read(Activity& v) { all(v.pass, v.unit); }
  void read(Module& v) {
    all(v.name, v.triple, v.codeObjectVersion, v.parent, v.scope, v.chunk, v.backEndFlags);
  }
  void read(Chunk& v) { all(v.line, v.title); }
  void read(Checkpoint& v) { all(v.step, v.text, v.language); }
  void read(Derivation& v) { all(v.step, v.instruction, v.source); }
  void read(Note& v) { all(v.step, v.kind, v.name, v.function, v.location, v.text); }
  void read(Cost& v) { all(v.state, v.value); }
  void read(Argument& v) { all(v.name, v.uniformity, v.seed); }
  void read(Instruction& v) {
    all(v.line, v.lineCount, v.uniformity, v.seed, v.choosesByEdge, v.costs, v.operands, v.callee,
        v.attributes);
  }
  void read(Block& v) {
    all(v.name, v.firstInstruction, v.instructionCount, v.successors, v.underDivergentControl);
  }
  void read(Cycle& v) { all(v.entries, v.blocks); }
  void read(DefinitionRef& v) { all(v.kind, v.id); }
  void read(Body& v) {
    all(v.language, v.text, v.comdat, v.typeUses, v.arguments, v.blocks, v.instructions, v.cycles);
  }
  void read(Attribute& v) { all(v.name, v.value, v.text); }
  void read(AttributeSet& v) { all(v.attributes, v.text); }
  void read(Totals& v) {
    all(v.instructions, v.divergentArguments, v.divergentValues, v.divergentBranches, v.costs);
  }
  void read(Call& v) { all(v.callee, v.sites, v.firstSite, v.underDivergentControl); }
  void read(Trait& v) { all(v.kind, v.instruction, v.callee, v.amount); }
  void read(Resolution& v) {
    all(v.step, v.function, v.instruction, v.complete, v.callees, v.slots);
  }
  void read(Target& v) {
    all(v.cpu, v.hasDivergence, v.hasClusters, v.singleLane, v.hasApertureRegisters,
        v.hasDoorbellId, v.hasAgprs, v.mostWavesPerUnit, v.waveSize);
  }
  void read(Launch& v) {
    all(v.instruction, v.kernel, v.kernelName, v.grid, v.block, v.cluster, v.place.line,
        v.place.column);
  }
  void read(DialectCount& v) { all(v.dialect, v.operations); }
  void read(Version& v) {
    all(v.kind, v.language, v.name, v.scope, v.demangled, v.linkage, v.externallyVisible,
        v.declaration, v.exactDefinition, v.role, v.convention, v.attributes, v.target, v.analysed,
        v.totals, v.calls, v.traits, v.takesAddressOf, v.launches, v.dialects, v.resources, v.body);
  }
  void read(Reanalysis& v) { all(v.id, v.version); }
  void read(Change& v) {
    all(v.step, v.module, v.symbol, v.version, v.identities, v.rank, v.visible, v.cleanUp,
        v.replaced);
  }
  void read(Definition& v) { all(v.ref, v.step, v.name, v.text, v.uses); }
  void read(SourceLines& v) { all(v.function, v.lines); }
  void read(Origin& v) { all(v.inputName, v.inputText, v.command, v.gpuSource, v.sourceLines); }
  void read(NoteIndex& v) { all(v.step, v.blob, v.remarks, v.output); }
  void read(Diagnostic& v) {
    all(v.severity, v.text, v.place.line, v.place.column, v.step, v.function, v.instruction);
    v.topic = topicIn(v.text);
  }
  void read(Batch& v) {
    std::string compiler;
    all(v.origin, compiler, v.strings, v.modules, v.attributeSets, v.definitions, v.versions,
        v.reanalyses, v.groups, v.steps, v.changes, v.resolutions, v.derivations, v.checkpoints,
        v.chunks, v.notes, v.diagnostics, v.running, v.failedStep, v.result, v.outcome);
    constexpr std::string_view numbered = "LLVM ";
    if (!compiler.empty())
      v.compiler = {compiler, compiler.starts_with(numbered)
                                  ? Release::parse(compiler.substr(numbered.size()))
                                  : Release()};
  }

private:
  void all(auto&... fields) { (read(fields), ...); }

  /// Each element takes a byte at least, so a false length is caught before it is allocated.
  std::size_t length() {
    const std::uint64_t size = protozero::decode_varint(&next_, end_);
    if (std::cmp_greater(size, end_ - next_))
      throw protozero::end_of_buffer_exception();
    return size;
  }

  const char* next_;
  const char* end_;
};

} // namespace

template <typename T>
T decode(std::string_view bytes) try {
  const std::string plain = decompress(bytes);
  if constexpr (std::same_as<T, std::vector<InstructionId>>) {
    std::vector<std::int32_t> distances;
    Reader(plain).read(distances);
    return idsAt(distances);
  } else {
    T value;
    Reader(plain).read(value);
    return value;
  }
} catch (const protozero::exception&) {
  throw damaged("a record is cut short");
}

template Batch decode(std::string_view);
template Body decode(std::string_view);
template std::string decode(std::string_view);
template std::vector<Note> decode(std::string_view);
template std::vector<InstructionId> decode(std::string_view);

Store upgrade(const Store& old) {
  Store fresh;
  std::set<BlobId> done;
  for (const Store::Row& row : old.batches()) {
    const auto batch = decode<Batch>(row.bytes);
    Packet packet = pack(batch);
    const auto carry = [&]<typename T>(BlobId id, std::type_identity<T>) {
      if (id.valid() && done.insert(id).second)
        packet.blobs.push_back({id, encode(decode<T>(old.blob(id).bytes))});
    };
    for (const Version& version : batch.versions)
      carry(version.body, std::type_identity<Body>());
    for (const Reanalysis& again : batch.reanalyses)
      carry(again.version.body, std::type_identity<Body>());
    for (const Change& change : batch.changes)
      carry(change.identities, std::type_identity<std::vector<InstructionId>>());
    for (const NoteIndex& notes : batch.notes)
      carry(notes.blob, std::type_identity<std::vector<Note>>());
    for (const Checkpoint& checkpoint : batch.checkpoints)
      carry(checkpoint.text, std::type_identity<std::string>());
    carry(batch.result, std::type_identity<std::string>());
    fresh.append(packet);
  }
  return fresh;
}

} // namespace lanescope::trace::format1
