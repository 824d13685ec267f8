// A recorder's end of a trace. One thread adds records and gets their ids; another calls take()
// and bears the cost of encoding, so that the compiler is not held up.
#pragma once

#include "core/trace/Succession.h"

#include <condition_variable>
#include <mutex>
#include <unordered_map>
#include <variant>

namespace lanescope::trace {

class Writer {
public:
  using Payload = std::variant<Body, std::vector<InstructionId>, std::string>;

  /// For one of several compilers in a row. To be called before all else.
  void takePart(const Handover& handover);
  /// See Handover::afterRehearsal. It does nothing where there is no rehearsal.
  void endRehearsal();
  /// After all else.
  void finish();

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
  void add(Fact fact);
  /// After the fact that is its body.
  void add(Reanalysis reanalysis);
  /// Blocks while much is waiting for take(), which bounds the recorder's memory.
  BlobId attach(Payload payload);
  void setCompiler(Compiler compiler);
  void setResult(std::string text);
  void setRunning(Activity activity);

  /// The index that the next step will get.
  StepIndex nextStep() const { return StepIndex(next_.steps); }
  /// By its name, with its scope, a symbol gets the id that it had under the compiler before.
  SymbolId newSymbol(std::string_view name = {});
  InstructionId nextInstruction() const { return InstructionId(next_.instructions); }
  InstructionId newInstruction() { return InstructionId(next_.instructions++); }

  /// All that was added since the last call, or nothing if that is nothing.
  std::optional<Packet> take();

private:
  struct StringHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  template <typename T>
  void append(std::vector<T>& table, T row);
  void settle();
  void knowStrings(const Handover& handover);

  std::unordered_map<std::string, StringId, StringHash, std::equal_to<>> strings_;
  /// Its blobs are under the lock.
  Numbering next_;

  std::mutex mutex_; // Guards all that follows.
  std::condition_variable taken_;
  bool dirty_ = false;
  Batch batch_;
  std::vector<Note> notes_;
  std::vector<std::pair<BlobId, Payload>> payloads_;
  std::size_t waitingText_ = 0;
  /// Set if another compiler came before.
  std::optional<Succession> succession_;
  /// Until the first step of such a successor, nothing is sent.
  bool settling_ = false;
  bool rehearsing_ = false;
  bool hasSequel_ = false;
  bool finished_ = false;
};

} // namespace lanescope::trace
