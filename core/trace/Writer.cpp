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

StringId Writer::intern(std::string_view text) {
  if (const auto found = strings_.find(text); found != strings_.end())
    return found->second;
  const StringId id(strings_.size());
  strings_.emplace(text, id);
  append(batch_.strings, std::string(text));
  return id;
}

ModuleId Writer::add(Module module) {
  append(batch_.modules, std::move(module));
  return ModuleId(modules_++);
}

AttributeSetId Writer::add(AttributeSet set) {
  append(batch_.attributeSets, std::move(set));
  return AttributeSetId(attributeSets_++);
}

VersionId Writer::add(Version version) {
  append(batch_.versions, std::move(version));
  return VersionId(versions_++);
}

GroupId Writer::add(Group group) {
  append(batch_.groups, group);
  return GroupId(groups_++);
}

StepIndex Writer::add(Step step) {
  const std::scoped_lock lock(mutex_);
  batch_.steps.push_back(step);
  batch_.running.reset();
  dirty_ = true;
  return StepIndex(steps_++);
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

BlobId Writer::attach(Payload payload) {
  std::unique_lock lock(mutex_);
  taken_.wait(lock, [this] { return waitingText_ < maxWaitingText; });
  if (const auto* body = std::get_if<Body>(&payload))
    waitingText_ += body->text.size();
  else if (const auto* text = std::get_if<std::string>(&payload))
    waitingText_ += text->size();
  const BlobId id(blobs_++);
  payloads_.emplace_back(id, std::move(payload));
  dirty_ = true;
  return id;
}

void Writer::setCompiler(std::string name) {
  const std::scoped_lock lock(mutex_);
  batch_.compiler = std::move(name);
  dirty_ = true;
}

void Writer::setResult(std::string text) {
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
  if (!std::exchange(dirty_, false))
    return std::nullopt;
  Batch batch = std::exchange(batch_, Batch{.running = batch_.running});
  const auto notes = std::exchange(notes_, {});
  const auto payloads = std::exchange(payloads_, {});
  const BlobId notesBlob = notes.empty() ? BlobId() : BlobId(blobs_++);
  waitingText_ = 0;
  lock.unlock();
  taken_.notify_all();

  Packet packet;
  for (const auto& [id, payload] : payloads)
    packet.blobs.push_back(
        {id, std::visit([](const auto& value) { return encode(value); }, payload)});
  if (!notes.empty()) {
    packet.blobs.push_back({notesBlob, encode(notes)});
    batch.notes = indexNotes(notes, notesBlob);
  }
  packet.batch = encode(batch);
  return packet;
}

} // namespace lanescope::trace
