// A recorded run, as every view and command reads it. The index (steps, changes and the summary of
// each version) is in memory; bodies and notes are read from the store when asked for.
//
//   for (SymbolId f : trace.symbolsAt(step, SymbolKind::Function))
//     print(trace.body(*trace.versionAt(f, step))->text);
//
// A trace only grows, and only its owner's thread appends to it. While its run goes on, references
// into it hold until the next append(), and other threads read it through a Loan. Once it has ended
// it takes only facts, reanalyses and diagnostics, references hold for good, and any thread may
// read it.
#pragma once

#include "core/trace/Codec.h"
#include "core/trace/Store.h"

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <unordered_map>

namespace lanescope::trace {

struct NoteCount {
  std::uint32_t remarks = 0;
  bool output = false;
};

/// The steps of one module, which follow one another.
struct StepRange {
  StepIndex first;
  StepIndex last;
};

class Trace {
public:
  Trace() = default;
  /// Of a saved store, which is checked and not trusted. Throws TraceError.
  explicit Trace(Store store);

  void append(const Packet& packet);
  void append(const Batch& batch);
  const Store& store() const { return store_; }

  const Origin& origin() const { return origin_; }
  const std::string& compiler() const { return compiler_.name; }
  Release release() const { return compiler_.release; }
  Outcome outcome() const { return outcome_; }
  const std::optional<Activity>& running() const { return running_; }
  const std::vector<Diagnostic>& diagnostics() const { return *diagnostics_; }
  /// What the tool itself wrote at the end of a finished run.
  std::optional<std::string> result() const;

  std::size_t stepCount() const { return steps_.size(); }
  /// Not valid while there is no step.
  StepIndex lastStep() const { return steps_.empty() ? StepIndex() : StepIndex(steps_.size() - 1); }
  const Step& step(StepIndex index) const { return steps_.at(index.value); }
  std::size_t groupCount() const { return groups_.size(); }
  std::size_t stringCount() const { return strings_.size(); }
  const Group& group(GroupId id) const { return groups_.at(id.value); }
  const Module& module(ModuleId id) const { return modules_.at(id.value); }
  /// Of those that have a step.
  std::size_t moduleCount() const { return ranges_.size(); }
  StepRange stepsOf(ModuleId id) const { return ranges_.at(id.value); }
  /// Whether the step only reads a module: step 0, or the first of a later chunk.
  bool isInput(StepIndex index) const;
  /// Empty unless the input is split.
  const std::vector<Chunk>& chunks() const { return chunks_; }
  const std::string& string(StringId id) const { return strings_.at(id.value); }
  /// In order, without those that were switched off.
  std::span<const StepIndex> stepsOfPass(std::string_view pass) const;
  const std::set<StepIndex>& changedSteps() const { return changed_; }
  std::span<const Change> changesAt(StepIndex step) const;
  /// Whether the step changed how the symbol reads. The input changes nothing.
  bool changedAt(SymbolId symbol, StepIndex step) const;
  /// What the step did to the module's totals; for the input, the totals themselves.
  Totals effect(StepIndex step) const;
  NoteCount noteCount(StepIndex step) const;
  std::vector<Note> notes(StepIndex step) const;

  std::size_t symbolCount() const { return histories_.size(); }
  std::span<const Change> history(SymbolId symbol) const;
  /// The change in force after the step, or null where the symbol does not exist then.
  const Change* stateAt(SymbolId symbol, StepIndex step) const;
  const Version* versionAt(SymbolId symbol, StepIndex step) const;
  /// As versionAt(), but before the step ran. For the input that is the input.
  const Version* versionBefore(SymbolId symbol, StepIndex step) const;
  /// Whether a function in another nested module ever has the same name.
  bool hasNamesake(SymbolId symbol) const { return namesakes_.contains(symbol); }
  /// The symbols of the step's module, in the module's order.
  std::vector<SymbolId> symbolsAt(StepIndex step, SymbolKind kind) const;

  const Version& version(VersionId id) const { return *versions_.at(id.value); }
  std::size_t versionCount() const { return versions_.size(); }
  std::size_t attributeSetCount() const { return attributeSets_.size(); }
  /// The empty set for an id that is not valid.
  const AttributeSet& attributes(AttributeSetId id) const;
  const Definition* definitionAt(DefinitionRef ref, StepIndex step) const;
  /// The latest up to the step, or null.
  const Resolution* resolutionAt(InstructionId instruction, StepIndex step) const;
  const std::unordered_map<InstructionId, std::vector<Resolution>>& resolutions() const {
    return resolutions_;
  }
  /// Null for an instruction of the input, and for one whose source is not known.
  const Derivation* derivationOf(InstructionId instruction) const;
  /// What was made of the instruction, the oldest first. It reads all derivations.
  std::vector<Derivation> derivedFrom(InstructionId instruction) const;
  /// The exact text of the step's module, if it was kept.
  std::optional<std::string> checkpointAt(StepIndex step) const;
  Body body(const Version& version) const;
  std::vector<InstructionId> identities(const Change& change) const;

  template <typename T>
  std::optional<T> fact(Subject subject, FactKind<T> kind) const {
    const FactId id = findFact(subject, kind.number);
    return id.valid() ? std::optional(decode<T>(store_.fact(id))) : std::nullopt;
  }

private:
  friend class Loan;
  struct Replica;

  /// An empty index over the store of a trace that is still growing.
  struct Behind {};
  Trace(Behind, Store store) : store_(std::move(store)) {}

  void catchUp(std::size_t batches);
  FactId findFact(Subject subject, std::uint32_t kind) const;
  void attach(Batch& batch);
  void index(Batch batch);
  void index(const Change& change);

  Store store_;
  bool untrusted_ = false;
  std::size_t batches_ = 0;
  mutable std::vector<std::shared_ptr<Replica>> replicas_;
  Origin origin_;
  Compiler compiler_;
  Outcome outcome_ = Outcome::Running;
  std::optional<Activity> running_;
  BlobId result_;
  // Deques, so that growing to a million rows never stalls the window with a copy.
  std::deque<Step> steps_;
  // What may change after the end is replaced by a pointer's swap, and the old is kept.
  std::deque<Version> allVersions_;
  std::deque<std::atomic<const Version*>> versions_;
  std::deque<std::vector<Diagnostic>> allDiagnostics_{1};
  std::atomic<const std::vector<Diagnostic>*> diagnostics_ = &allDiagnostics_.back();
  std::vector<Group> groups_;
  std::vector<Module> modules_;
  std::vector<StepRange> ranges_;
  std::vector<Chunk> chunks_;
  std::map<std::pair<ModuleId, std::string>, SymbolId> firstOfName_;
  std::set<SymbolId> namesakes_;
  std::set<StepIndex> changed_;
  std::vector<Checkpoint> checkpoints_;
  std::unordered_map<InstructionId, Derivation> derivations_;
  std::vector<std::string> strings_;
  std::vector<AttributeSet> attributeSets_;
  std::vector<std::vector<Change>> histories_;
  std::unordered_map<StepIndex, std::vector<Change>> changes_;
  std::unordered_multimap<StepIndex, NoteIndex> notes_;
  std::unordered_map<StringId, std::vector<StepIndex>> stepsByPass_;
  std::unordered_map<InstructionId, std::vector<Resolution>> resolutions_;
  std::map<DefinitionRef, std::vector<Definition>> definitions_;
  /// The blob of notes read last. Neighbouring steps share one.
  mutable std::pair<BlobId, std::vector<Note>> recentNotes_;
  std::map<std::pair<Subject, std::uint32_t>, FactId> facts_;
  std::size_t factCount_ = 0;
  /// Guards the notes and the facts.
  mutable std::mutex mutex_;
};

} // namespace lanescope::trace
