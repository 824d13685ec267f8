#include "core/trace/Writer.h"

#include "core/trace/Codec.h"

#include <utility>

namespace lanescope::trace {
namespace {

constexpr std::size_t maxWaitingText = std::size_t{16} << 20;

std::vector<NoteIndex> indexNotes(const std::vector<Note>& notes, BlobId blob) {
  std::vector<NoteIndex> index;
  for (const Note& note : notes) {
    if (index.empty() || index.back().step != note.step)
      index.push_back({.step = note.step, .blob = blob});
    if (note.kind == NoteKind::Output)
      index.back().output = true;
    else if (note.kind != NoteKind::State)
      ++index.back().remarks;
  }
  return index;
}

} // namespace

template <typename T>
void Writer::append(std::vector<T>& table, T row) {
  const std::scoped_lock lock(mutex_);
  table.push_back(std::move(row));
  dirty_ = true;
}

void Writer::knowStrings(const Handover& handover) {
  strings_.clear();
  for (std::size_t id = 0; id < handover.strings.size(); ++id)
    strings_.emplace(handover.strings[id], StringId(id));
}

void Writer::takePart(const Handover& handover) {
  const std::scoped_lock lock(mutex_);
  next_ = handover.from;
  knowStrings(handover);
  hasSequel_ = handover.hasSequel;
  rehearsing_ = handover.afterRehearsal.has_value();
  if (next_.steps > 0 || rehearsing_)
    succession_.emplace(handover);
  settling_ = next_.steps > 0;
}

void Writer::endRehearsal() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(rehearsing_, false) || !succession_)
    return;
  next_ = succession_->handover().afterRehearsal.value_or(next_);
  knowStrings(succession_->handover());
  batch_ = {};
  notes_.clear();
  payloads_.clear();
  waitingText_ = 0;
}

void Writer::finish() {
  const std::scoped_lock lock(mutex_);
  finished_ = true;
  dirty_ = dirty_ || hasSequel_;
}

// Called under the lock, with the successor's first step.
void Writer::settle() {
  if (!std::exchange(settling_, false) || !succession_)
    return;
  std::unordered_map<BlobId, const std::vector<InstructionId>*> lists;
  for (const auto& [blob, payload] : payloads_)
    lists[blob] = std::get_if<std::vector<InstructionId>>(&payload);
  for (const Change& change : batch_.changes)
    if (const auto* ids = lists[change.identities])
      succession_->inherit(change.symbol, *ids);
  succession_->settle(batch_);
}

SymbolId Writer::newSymbol(std::string_view name) {
  const SymbolId older = succession_ ? succession_->claim(name) : SymbolId();
  return older.valid() ? older : SymbolId(next_.symbols++);
}

StringId Writer::intern(std::string_view text) {
  if (const auto found = strings_.find(text); found != strings_.end())
    return found->second;
  const StringId id(next_.strings++);
  strings_.emplace(text, id);
  append(batch_.strings, std::string(text));
  return id;
}

ModuleId Writer::add(Module module) {
  if (const ModuleId older = succession_ ? succession_->continues(module) : ModuleId();
      older.valid())
    return older;
  append(batch_.modules, std::move(module));
  return ModuleId(next_.modules++);
}

AttributeSetId Writer::add(AttributeSet set) {
  append(batch_.attributeSets, std::move(set));
  return AttributeSetId(next_.attributeSets++);
}

VersionId Writer::add(Version version) {
  append(batch_.versions, std::move(version));
  return VersionId(next_.versions++);
}

GroupId Writer::add(Group group) {
  append(batch_.groups, group);
  return GroupId(next_.groups++);
}

StepIndex Writer::add(Step step) {
  if (succession_ && next_.steps > 0 && next_.steps == succession_->handover().from.steps)
    step.unit.name = intern(succession_->handover().title);
  const std::scoped_lock lock(mutex_);
  batch_.steps.push_back(step);
  batch_.running.reset();
  settle();
  dirty_ = true;
  return StepIndex(next_.steps++);
}

void Writer::add(Change change) {
  append(batch_.changes, std::move(change));
}

void Writer::add(Definition definition) {
  append(batch_.definitions, std::move(definition));
}

void Writer::add(Resolution resolution) {
  append(batch_.resolutions, std::move(resolution));
}

void Writer::add(Derivation derivation) {
  append(batch_.derivations, derivation);
}

void Writer::add(Checkpoint checkpoint) {
  append(batch_.checkpoints, checkpoint);
}

void Writer::add(Chunk chunk) {
  append(batch_.chunks, std::move(chunk));
}

void Writer::add(Note note) {
  append(notes_, std::move(note));
}

void Writer::add(Diagnostic diagnostic) {
  append(batch_.diagnostics, std::move(diagnostic));
}

void Writer::add(Fact fact) {
  append(batch_.facts, std::move(fact));
}

void Writer::add(Reanalysis reanalysis) {
  append(batch_.reanalyses, std::move(reanalysis));
}

BlobId Writer::attach(Payload payload) {
  std::unique_lock lock(mutex_);
  taken_.wait(lock, [this] { return settling_ || waitingText_ < maxWaitingText; });
  if (const auto* body = std::get_if<Body>(&payload))
    waitingText_ += body->text.size();
  else if (const auto* text = std::get_if<std::string>(&payload))
    waitingText_ += text->size();
  const BlobId id(next_.blobs++);
  payloads_.emplace_back(id, std::move(payload));
  dirty_ = true;
  return id;
}

void Writer::setCompiler(Compiler compiler) {
  const std::scoped_lock lock(mutex_);
  batch_.compiler = std::move(compiler);
  dirty_ = true;
}

void Writer::setResult(std::string text) {
  if (succession_ && succession_->handover().afterRehearsal)
    return; // A later compiler has had the last word.
  const BlobId blob = attach(std::move(text));
  const std::scoped_lock lock(mutex_);
  batch_.result = blob;
  dirty_ = true;
}

void Writer::setRunning(Activity activity) {
  const std::scoped_lock lock(mutex_);
  batch_.running = activity;
  dirty_ = true;
}

std::optional<Packet> Writer::take() {
  std::unique_lock lock(mutex_);
  if ((settling_ && !finished_) || !std::exchange(dirty_, false))
    return std::nullopt;
  Batch batch = std::exchange(batch_, Batch{.running = batch_.running});
  const auto notes = std::exchange(notes_, {});
  auto payloads = std::exchange(payloads_, {});
  const BlobId notesBlob = notes.empty() ? BlobId() : BlobId(next_.blobs++);
  waitingText_ = 0;
  if (finished_ && hasSequel_ && next_.steps > 0)
    batch.facts.push_back(makeFact({.step = StepIndex(next_.steps - 1)}, numberingAtEnd, next_));
  const bool dropped = rehearsing_;
  const Succession* const succession = succession_ ? &*succession_ : nullptr;
  lock.unlock();
  taken_.notify_all();
  if (dropped)
    return std::nullopt;
  if (succession) {
    succession->adapt(batch);
    for (auto& [blob, payload] : payloads)
      if (auto* ids = std::get_if<std::vector<InstructionId>>(&payload))
        for (InstructionId& id : *ids)
          succession->renumber(id);
  }

  batch.notes = indexNotes(notes, notesBlob);
  Packet packet = pack(batch);
  for (const auto& [id, payload] : payloads)
    packet.blobs.push_back(
        {id, std::visit([](const auto& value) { return encode(value); }, payload)});
  if (!notes.empty())
    packet.blobs.push_back({notesBlob, encode(notes)});
  return packet;
}

} // namespace lanescope::trace
