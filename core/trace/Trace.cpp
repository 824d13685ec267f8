#include "core/trace/Trace.h"

#include "core/trace/Audit.h"
#include "core/trace/Draft.h"
#include "core/trace/Format1.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <span>
#include <utility>

namespace lanescope::trace {
namespace {

template <typename Table, typename Rows>
void extend(Table& table, Rows& rows) {
  std::ranges::move(rows, std::back_inserter(table));
}

/// The last of `rows`, which are in step order, that is not after `step`.
template <typename Row>
const Row* inForce(std::span<const Row> rows, StepIndex step) {
  const auto after = std::ranges::upper_bound(rows, step, {}, &Row::step);
  return after == rows.begin() ? nullptr : &*std::prev(after);
}

template <typename T>
T decodeRow(const Store::Row& row) {
  work::checkStop(); // All long work on a trace passes here often.
  return row.format == 1 ? format1::decode<T>(row.bytes) : decode<T>(row.bytes);
}

} // namespace

Trace::Trace(Store store) : store_(std::move(store)), untrusted_(true) {
  try {
    for (const Store::Row& row : store_.batches())
      index(decodeRow<Batch>(row));
    audit(*this);
  } catch (const std::logic_error&) {
    throw damaged("a record refers to one that is missing");
  }
}

void Trace::catchUp(std::size_t batches) {
  constexpr std::size_t atOnce = 16; // The store is locked meanwhile.
  while (batches_ < batches)
    for (const Store::Row& row : store_.batches(batches_, std::min(batches_ + atOnce, batches)))
      index(decodeRow<Batch>(row));
}

void Trace::append(const Packet& packet) {
  auto batch = decode<Batch>(packet.batch);
  if (batch.facts.size() != packet.facts.size())
    throw damaged("a fact has no value");
  const bool ended = outcome_ != Outcome::Running;
  if (ended && !onlyAttaches(batch))
    throw TraceError("a trace that has ended takes only facts");
  if (store_.format() == 1)
    store_.become(format1::upgrade(store_));
  store_.append(packet);
  ended ? attach(batch) : index(std::move(batch));
}

void Trace::append(const Batch& batch) {
  append(pack(batch));
}

void Trace::attach(Batch& batch) {
  {
    const std::scoped_lock lock(mutex_);
    for (const Fact& fact : batch.facts)
      facts_[{fact.subject, fact.kind}] = FactId(factCount_++);
  }
  for (Reanalysis& again : batch.reanalyses) {
    again.version.analysis = findFact({.version = again.id}, analysedBody.number);
    versions_.at(again.id.value) = &allVersions_.emplace_back(std::move(again.version));
  }
  if (batch.diagnostics.empty())
    return;
  if (outcome_ != Outcome::Running)
    allDiagnostics_.push_back(allDiagnostics_.back());
  extend(allDiagnostics_.back(), batch.diagnostics);
  diagnostics_ = &allDiagnostics_.back();
}

FactId Trace::findFact(Subject subject, std::uint32_t kind) const {
  const std::scoped_lock lock(mutex_);
  const auto found = facts_.find({subject, kind});
  return found == facts_.end() ? FactId() : found->second;
}

void Trace::index(Batch batch) {
  ++batches_;
  if (batch.origin)
    origin_ = std::move(*batch.origin);
  extend(strings_, batch.strings);
  extend(modules_, batch.modules);
  extend(attributeSets_, batch.attributeSets);
  for (Version& version : batch.versions)
    versions_.emplace_back(&allVersions_.emplace_back(std::move(version)));
  attach(batch);
  if (batch.compiler)
    compiler_ = std::move(*batch.compiler);
  extend(groups_, batch.groups);
  for (const Step& step : batch.steps) {
    if (!step.skipped)
      stepsByPass_[step.pass].emplace_back(steps_.size());
    const StepIndex index(steps_.size());
    if (step.module.value == ranges_.size())
      ranges_.push_back({index});
    ranges_.at(step.module.value).last = index;
    steps_.push_back(step);
    if (step.changed)
      changed_.insert(changed_.end(), index);
  }
  extend(chunks_, batch.chunks);
  extend(checkpoints_, batch.checkpoints);
  for (const Derivation& derivation : batch.derivations)
    derivations_.emplace(derivation.instruction, derivation);
  for (Resolution& resolution : batch.resolutions)
    resolutions_[resolution.instruction].push_back(std::move(resolution));
  for (Definition& definition : batch.definitions)
    definitions_[definition.ref].push_back(std::move(definition));
  for (const Change& change : batch.changes)
    index(change);
  for (const NoteIndex& notes : batch.notes)
    notes_.emplace(notes.step, notes);
  // A run that has died keeps the pass that it died in.
  if (batch.running || !batch.steps.empty() || batch.outcome == Outcome::Finished)
    running_ = batch.running;
  if (batch.failedStep.valid())
    steps_.at(batch.failedStep.value).failed = true;
  // The result of one compiler is not that of the next, which may fail.
  if (batch.result.valid() || !batch.steps.empty())
    result_ = batch.result;
  if (batch.outcome != Outcome::Running) {
    outcome_ = batch.outcome;
    replicas_.clear();
  }
}

void Trace::index(const Change& change) {
  // Few symbols are named and never seen, so ids cannot run far ahead.
  constexpr std::size_t widestGap = std::size_t{1} << 20;
  if (untrusted_ && change.symbol.value > histories_.size() + widestGap)
    throw damaged("a symbol makes no sense");
  if (change.symbol.value >= histories_.size())
    histories_.resize(std::size_t{change.symbol.value} + 1);
  std::vector<Change>& history = histories_[change.symbol.value];
  if (const Version* first =
          history.empty() && change.version.valid() ? &version(change.version) : nullptr;
      first && first->language == Language::Mlir && first->kind == SymbolKind::Function)
    if (const auto [other, fresh] =
            firstOfName_.try_emplace({change.module, first->name}, change.symbol);
        !fresh)
      namesakes_.insert({other->second, change.symbol});
  std::vector<Change>& ofStep = changes_[change.step];
  if (!history.empty() && history.back().step == change.step) {
    // A pass manager finished what the step began; the step then has one change, the later.
    Change merged = change;
    merged.visible = change.visible || history.back().visible;
    history.back() = merged;
    *std::ranges::find(ofStep, change.symbol, &Change::symbol) = merged;
  } else {
    history.push_back(change);
    ofStep.push_back(change);
  }
  if (change.visible && change.step.value < steps_.size() && !isInput(change.step) &&
      !std::exchange(steps_[change.step.value].changed, true))
    changed_.insert(change.step);
}

std::optional<std::string> Trace::result() const {
  if (!result_.valid())
    return std::nullopt;
  return decodeRow<std::string>(store_.blob(result_));
}

bool Trace::isInput(StepIndex index) const {
  const ModuleId id = step(index).module;
  return stepsOf(id).first == index && !module(id).parent.valid();
}

const Derivation* Trace::derivationOf(InstructionId instruction) const {
  const auto found = derivations_.find(instruction);
  return found == derivations_.end() ? nullptr : &found->second;
}

std::vector<Derivation> Trace::derivedFrom(InstructionId instruction) const {
  std::vector<Derivation> made;
  for (const auto& [id, derivation] : derivations_)
    if (derivation.source == instruction)
      made.push_back(derivation);
  std::ranges::sort(made, {}, &Derivation::instruction);
  return made;
}

std::optional<std::string> Trace::checkpointAt(StepIndex at) const {
  const auto* checkpoint = inForce<Checkpoint>(checkpoints_, at);
  if (!checkpoint || !checkpoint->text.valid() || checkpoint->language != step(at).language)
    return std::nullopt;
  return decodeRow<std::string>(store_.blob(checkpoint->text));
}

std::span<const StepIndex> Trace::stepsOfPass(std::string_view pass) const {
  for (const auto& [name, steps] : stepsByPass_)
    if (string(name) == pass)
      return steps;
  return {};
}

const Resolution* Trace::resolutionAt(InstructionId instruction, StepIndex step) const {
  const auto found = resolutions_.find(instruction);
  return found == resolutions_.end() ? nullptr : inForce<Resolution>(found->second, step);
}

std::span<const Change> Trace::changesAt(StepIndex step) const {
  const auto found = changes_.find(step);
  return found == changes_.end() ? std::span<const Change>() : found->second;
}

bool Trace::changedAt(SymbolId symbol, StepIndex step) const {
  const Change* change = inForce(history(symbol), step);
  return change && change->step == step && change->visible && step.value < steps_.size() &&
         !isInput(step);
}

Totals Trace::effect(StepIndex step) const {
  Totals sum;
  for (const Change& change : changesAt(step))
    if (change.visible || step.value == 0)
      sum += difference(step.value > 0 ? versionBefore(change.symbol, step) : nullptr,
                        change.version.valid() ? &version(change.version) : nullptr);
  return sum;
}

NoteCount Trace::noteCount(StepIndex step) const {
  NoteCount count;
  for (auto [entry, end] = notes_.equal_range(step); entry != end; ++entry) {
    count.remarks += entry->second.remarks;
    count.output = count.output || entry->second.output;
  }
  return count;
}

std::vector<Note> Trace::notes(StepIndex step) const {
  std::set<BlobId> blobs;
  for (auto [entry, end] = notes_.equal_range(step); entry != end; ++entry)
    blobs.insert(entry->second.blob);
  std::vector<Note> found;
  const std::scoped_lock lock(mutex_);
  for (const BlobId blob : blobs) {
    if (recentNotes_.first != blob)
      recentNotes_ = {blob, decodeRow<std::vector<Note>>(store_.blob(blob))};
    std::ranges::copy_if(recentNotes_.second, std::back_inserter(found),
                         [step](const Note& note) { return note.step == step; });
  }
  return found;
}

std::span<const Change> Trace::history(SymbolId symbol) const {
  return symbol.value < histories_.size() ? histories_[symbol.value] : std::span<const Change>();
}

const Change* Trace::stateAt(SymbolId symbol, StepIndex step) const {
  const Change* change = inForce(history(symbol), step);
  return change && change->version.valid() ? change : nullptr;
}

const Version* Trace::versionAt(SymbolId symbol, StepIndex step) const {
  const Change* state = stateAt(symbol, step);
  return state ? &version(state->version) : nullptr;
}

const Version* Trace::versionBefore(SymbolId symbol, StepIndex step) const {
  return versionAt(symbol, stepBefore(step));
}

std::vector<SymbolId> Trace::symbolsAt(StepIndex at, SymbolKind kind) const {
  const ModuleId module = step(at).module;
  std::vector<std::pair<std::uint64_t, SymbolId>> ranked;
  for (std::size_t i = 0; i < histories_.size(); ++i) {
    const Change* state = stateAt(SymbolId(i), at);
    if (state && state->module == module && version(state->version).kind == kind)
      ranked.emplace_back(state->rank, state->symbol);
  }
  if (!std::ranges::is_sorted(ranked))
    std::ranges::sort(ranked);
  std::vector<SymbolId> symbols;
  symbols.reserve(ranked.size());
  for (const auto& entry : ranked)
    symbols.push_back(entry.second);
  return symbols;
}

const AttributeSet& Trace::attributes(AttributeSetId id) const {
  static const AttributeSet empty;
  return id.valid() ? attributeSets_.at(id.value) : empty;
}

const Definition* Trace::definitionAt(DefinitionRef ref, StepIndex step) const {
  const auto found = definitions_.find(ref);
  return found == definitions_.end() ? nullptr : inForce<Definition>(found->second, step);
}

Body Trace::body(const Version& version) const {
  Body body = decodeRow<Body>(version.analysis.valid()
                                  ? Store::Row{Store::presentFormat, store_.fact(version.analysis)}
                                  : store_.blob(version.body));
  if (body.splice.base.valid())
    unsplice(body, decodeRow<Body>(store_.blob(body.splice.base)).text);
  if (version.draft)
    findLines(body);
  if (untrusted_)
    audit(body, version);
  return body;
}

std::vector<InstructionId> Trace::identities(const Change& change) const {
  if (!change.identities.valid())
    return {};
  auto ids = decodeRow<std::vector<InstructionId>>(store_.blob(change.identities));
  if (untrusted_ && change.version.valid() &&
      std::ssize(ids) < version(change.version).totals.instructions)
    throw damaged("some instructions have no id");
  return ids;
}

} // namespace lanescope::trace
