// A recorder's end of a trace. One thread adds records and gets their ids; another calls take()
// and bears the cost of encoding, so that the compiler is not held up.
#pragma once

#include "core/trace/Batch.h"

#include <condition_variable>
#include <mutex>
#include <unordered_map>
#include <variant>

namespace lanescope::trace {

class Writer {
public:
  using Payload = std::variant<Body, std::vector<InstructionId>, std::string>;

  StringId intern(std::string_view text);
  ModuleId add(Module module);
  AttributeSetId add(AttributeSet set);
  VersionId add(Version version);
  GroupId add(Group group);
  /// A step is added after its changes, which a reader therefore never sees half done.
  StepIndex add(Step step);
  void add(Change change);
  void add(Definition definition);
  void add(Resolution resolution);
  void add(Derivation derivation);
  void add(Checkpoint checkpoint);
  void add(Chunk chunk);
  void add(Note note);
  void add(Diagnostic diagnostic);
  /// Blocks while much is waiting for take(), which bounds the recorder's memory.
  BlobId attach(Payload payload);
  void setCompiler(std::string name);
  void setResult(std::string text);
  void setRunning(Activity activity);

  /// The index that the next step will get.
  StepIndex nextStep() const { return StepIndex(steps_); }
  SymbolId newSymbol() { return SymbolId(symbols_++); }
  InstructionId newInstruction() { return InstructionId(instructions_++); }

  /// All that was added since the last call, or nothing if that is nothing.
  std::optional<Packet> take();

private:
  struct StringHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  template <typename T>
  void append(std::vector<T>& table, T row);

  std::unordered_map<std::string, StringId, StringHash, std::equal_to<>> strings_;
  std::size_t modules_ = 0;
  std::size_t attributeSets_ = 0;
  std::size_t versions_ = 0;
  std::size_t groups_ = 0;
  std::size_t steps_ = 0;
  std::size_t symbols_ = 0;
  std::size_t instructions_ = 0;

  std::mutex mutex_; // Guards all that follows.
  std::condition_variable taken_;
  bool dirty_ = false;
  Batch batch_;
  std::vector<Note> notes_;
  std::vector<std::pair<BlobId, Payload>> payloads_;
  std::size_t blobs_ = 0;
  std::size_t waitingText_ = 0;
};

} // namespace lanescope::trace
