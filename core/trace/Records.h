// The tags of format 2. A new field takes the next free tag of its record. No tag is ever changed,
// nor used again once its field is gone.
#pragma once

#include "core/trace/Batch.h"
#include "core/trace/Handover.h"
#include "core/trace/Wire.h"

namespace lanescope::trace::wire {

/// 0 is unknown and 1 invalid; known costs follow.
template <>
struct Number<Cost> {
  static std::uint64_t of(Cost cost) {
    return static_cast<std::uint64_t>(cost.state) + Number<std::int64_t>::of(cost.value);
  }
  static Cost from(std::uint64_t number) {
    constexpr auto known = static_cast<std::uint64_t>(Cost::State::Known);
    return number < known ? Cost{static_cast<Cost::State>(number)}
                          : Cost{Cost::State::Known, Number<std::int64_t>::from(number - known)};
  }
};

/// Sixteen bits for each file, from the lowest.
template <>
struct Number<Registers> {
  static constexpr std::uint32_t most = 0xffff;
  static std::uint64_t of(Registers counts) {
    return std::min(counts.vgprs, most) | std::min(counts.sgprs, most) << 16 |
           std::uint64_t{std::min(counts.agprs, most)} << 32;
  }
  static Registers from(std::uint64_t number) {
    const auto at = [&](int shift) { return static_cast<std::uint32_t>(number >> shift) & most; };
    return {at(0), at(16), at(32)};
  }
};

// clang-format off
template <> struct Fields<Unit> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.name), f(3, v.function);
}};
template <> struct Fields<Step> { static void list(auto& v, auto&& f) {
  f(1, v.pass), f(2, v.passClass), f(3, v.unit), f(4, v.parent), f(5, v.module), f(6, v.language),
  f(7, v.changed), f(8, v.skipped), f(9, v.failed), f(10, v.inferred), f(11, v.backEnd),
  f(12, v.seconds);
}};
template <> struct Fields<Group> { static void list(auto& v, auto&& f) {
  f(1, v.unit), f(2, v.parent);
}};
template <> struct Fields<Activity> { static void list(auto& v, auto&& f) {
  f(1, v.pass), f(2, v.unit);
}};
template <> struct Fields<Module> { static void list(auto& v, auto&& f) {
  f(1, v.name), f(2, v.triple), f(3, v.codeObjectVersion), f(4, v.parent), f(5, v.scope),
  f(6, v.chunk), f(7, v.backEndFlags);
}};
template <> struct Fields<Chunk> { static void list(auto& v, auto&& f) {
  f(1, v.line), f(2, v.title);
}};
template <> struct Fields<Checkpoint> { static void list(auto& v, auto&& f) {
  f(1, v.step), f(2, v.text), f(3, v.language);
}};
template <> struct Fields<Derivation> { static void list(auto& v, auto&& f) {
  f(1, v.step), f(2, v.instruction), f(3, v.source);
}};
template <> struct Fields<Note> { static void list(auto& v, auto&& f) {
  f(1, v.step), f(2, v.kind), f(3, v.name), f(4, v.function), f(5, v.location), f(6, v.text),
  f(7, v.instruction);
}};
template <> struct Fields<Diagnostic> { static void list(auto& v, auto&& f) {
  f(1, v.severity), f(2, v.text), f(3, v.place.line), f(4, v.place.column), f(5, v.step),
  f(6, v.function), f(7, v.instruction), f(8, v.topic);
}};
template <> struct Fields<Argument> { static void list(auto& v, auto&& f) {
  f(1, v.name), f(2, v.uniformity), f(3, v.seed);
}};
template <> struct Fields<LiveValue> { static void list(auto& v, auto&& f) {
  f(1, v.name), f(2, v.definition), f(3, v.width);
}};
template <> struct Fields<Allocation> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.name), f(3, v.bytes), f(4, v.instruction), f(5, v.sourceLine);
}};
template <> struct Fields<Capacity> { static void list(auto& v, auto&& f) {
  f(1, v.simds), f(2, v.barriers), f(3, v.vgprs), f(4, v.vgprGranule), f(5, v.vgprsPerWave),
  f(6, v.ldsBytes), f(7, v.sgprs);
}};
template <> struct Fields<Instruction> { static void list(auto& v, auto&& f) {
  f(1, v.line), f(2, v.lineCount), f(3, v.uniformity), f(4, v.seed), f(5, v.choosesByEdge),
  f(6, v.costs.values), f(7, v.operands), f(8, v.callee), f(9, v.attributes),
  f(10, v.onlyCaution),
  f(11, v.sourceLine), f(12, v.spill), f(13, v.live);
}};
template <> struct Fields<Block> { static void list(auto& v, auto&& f) {
  f(1, v.name), f(2, v.firstInstruction), f(3, v.instructionCount), f(4, v.successors),
  f(5, v.underDivergentControl);
}};
template <> struct Fields<Cycle> { static void list(auto& v, auto&& f) {
  f(1, v.entries), f(2, v.blocks);
}};
template <> struct Fields<DefinitionRef> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.id);
}};
template <> struct Fields<Splice> { static void list(auto& v, auto&& f) {
  f(1, v.base), f(2, v.front), f(3, v.back), f(4, v.pieces);
}};

template <> struct Fields<Body> { static void list(auto& v, auto&& f) {
  f(1, v.language), f(2, v.text), f(3, v.comdat), f(4, v.typeUses), f(5, v.arguments),
  f(6, v.blocks), f(7, v.instructions), f(8, v.cycles), f(9, v.splice),
  f(10, v.atVgprPeak), f(11, v.atSgprPeak), f(12, v.allowed), f(13, v.allocations);
}};
template <> struct Fields<Attribute> { static void list(auto& v, auto&& f) {
  f(1, v.name), f(2, v.value), f(3, v.text);
}};
template <> struct Fields<AttributeSet> { static void list(auto& v, auto&& f) {
  f(1, v.attributes), f(2, v.text);
}};
template <> struct Fields<Totals> { static void list(auto& v, auto&& f) {
  f(1, v.instructions), f(2, v.divergentArguments), f(3, v.divergentValues),
  f(4, v.divergentBranches), f(5, v.costs.values);
}};
template <> struct Fields<Call> { static void list(auto& v, auto&& f) {
  f(1, v.callee), f(2, v.sites), f(3, v.firstSite), f(4, v.underDivergentControl);
}};
template <> struct Fields<Trait> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.instruction), f(3, v.callee), f(4, v.amount);
}};
template <> struct Fields<Resolution> { static void list(auto& v, auto&& f) {
  f(1, v.step), f(2, v.function), f(3, v.instruction), f(4, v.complete), f(5, v.callees),
  f(6, v.slots);
}};
template <> struct Fields<Target> { static void list(auto& v, auto&& f) {
  f(1, v.cpu), f(2, v.hasDivergence), f(3, v.hasClusters), f(4, v.singleLane),
  f(5, v.hasApertureRegisters), f(6, v.hasDoorbellId), f(7, v.hasAgprs), f(8, v.mostWavesPerUnit),
  f(9, v.waveSize), f(10, v.capacity);
}};
template <> struct Fields<Launch> { static void list(auto& v, auto&& f) {
  f(1, v.instruction), f(2, v.kernel), f(3, v.kernelName), f(4, v.grid), f(5, v.block),
  f(6, v.cluster), f(7, v.place.line), f(8, v.place.column);
}};
template <> struct Fields<DialectCount> { static void list(auto& v, auto&& f) {
  f(1, v.dialect), f(2, v.operations);
}};
template <> struct Fields<Version> { static void list(auto& v, auto&& f) {
  f(1, v.kind), f(2, v.language), f(3, v.name), f(4, v.scope), f(5, v.demangled), f(6, v.linkage),
  f(7, v.externallyVisible), f(8, v.declaration), f(9, v.exactDefinition), f(10, v.role),
  f(11, v.convention), f(12, v.attributes), f(13, v.target), f(14, v.analysed), f(15, v.totals),
  f(16, v.calls), f(17, v.traits), f(18, v.takesAddressOf), f(19, v.launches), f(20, v.dialects),
  f(21, v.resources), f(22, v.body),
  f(23, v.draft), f(24, v.peak);
}};
template <> struct Fields<Reanalysis> { static void list(auto& v, auto&& f) {
  f(1, v.id), f(2, v.version);
}};
template <> struct Fields<Change> { static void list(auto& v, auto&& f) {
  f(1, v.step), f(2, v.module), f(3, v.symbol), f(4, v.version), f(5, v.identities), f(6, v.rank),
  f(7, v.visible), f(8, v.cleanUp), f(9, v.replaced);
}};
template <> struct Fields<Definition> { static void list(auto& v, auto&& f) {
  f(1, v.ref), f(2, v.step), f(3, v.name), f(4, v.text), f(5, v.uses);
}};
template <> struct Fields<SourceLines> { static void list(auto& v, auto&& f) {
  f(1, v.function), f(2, v.lines), f(3, v.first);
}};
template <> struct Fields<Origin> { static void list(auto& v, auto&& f) {
  f(1, v.inputName), f(2, v.inputText), f(3, v.command), f(4, v.gpuSource), f(5, v.sourceLines),
  f(6, v.helpers);
}};
template <> struct Fields<NoteIndex> { static void list(auto& v, auto&& f) {
  f(1, v.step), f(2, v.blob), f(3, v.remarks), f(4, v.output);
}};
template <> struct Fields<Release> { static void list(auto& v, auto&& f) {
  f(1, v.major), f(2, v.minor), f(3, v.patch);
}};
template <> struct Fields<Compiler> { static void list(auto& v, auto&& f) {
  f(1, v.name), f(2, v.release);
}};
template <> struct Fields<Subject> { static void list(auto& v, auto&& f) {
  f(1, v.step), f(2, v.version), f(3, v.instruction);
}};
template <> struct Fields<Fact> { static void list(auto& v, auto&& f) {
  f(1, v.subject), f(2, v.kind);
}};
template <> struct Fields<Batch> { static void list(auto& v, auto&& f) {
  f(1, v.origin), f(2, v.compiler), f(3, v.strings), f(4, v.modules), f(5, v.attributeSets),
  f(6, v.definitions), f(7, v.versions), f(8, v.reanalyses), f(9, v.groups), f(10, v.steps),
  f(11, v.changes), f(12, v.resolutions), f(13, v.derivations), f(14, v.checkpoints),
  f(15, v.chunks), f(16, v.notes), f(17, v.diagnostics), f(18, v.running), f(19, v.failedStep),
  f(20, v.result), f(21, v.outcome), f(22, v.facts);
}};
template <> struct Fields<Numbering> { static void list(auto& v, auto&& f) {
  f(1, v.strings), f(2, v.modules), f(3, v.attributeSets), f(4, v.versions), f(5, v.groups),
  f(6, v.steps), f(7, v.symbols), f(8, v.instructions), f(9, v.blobs);
}};
template <> struct Fields<Blob> { static void list(auto& v, auto&& f) {
  f(1, v.id), f(2, v.bytes);
}};
template <> struct Fields<Packet> { static void list(auto& v, auto&& f) {
  f(1, v.batch), f(2, v.blobs), f(3, v.facts);
}};
// clang-format on

} // namespace lanescope::trace::wire
