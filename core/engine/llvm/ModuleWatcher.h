// Finds out what a pass did to the module, and writes that to the trace as changes.
//
// What a pass says it preserved is not believed. A fingerprint says which symbols may have changed,
// and their text decides. After a pass on part of the module only that part and what it touches is
// looked at, which keeps recording linear in the work done. That finds every way in which LLVM's
// own passes are known to reach outside their unit. A small module is looked at whole, for the
// others.
#pragma once

#include "core/engine/llvm/InstructionIds.h"
#include "core/engine/llvm/Snapshots.h"
#include "core/engine/llvm/Sources.h"

#include <deque>
#include <map>

namespace lanescope::engine {

class ModuleWatcher {
public:
  ModuleWatcher(llvm::Module& module, trace::ModuleId id, trace::Writer& writer,
                Transcript& transcript, std::unique_ptr<llvm::TargetMachine> machine);

  /// Both return whether the module reads differently than at the last check.
  bool checkAll(trace::StepIndex step);
  /// Checks the functions, the globals that they use or used, and globals that came or went.
  bool checkAround(llvm::ArrayRef<trace::SymbolId> functions, trace::StepIndex step);

  /// Whether checkAll() takes no longer than a typical pass.
  bool moduleIsSmall() const;

  std::size_t size() const { return size_; }
  Analyses& analyses() { return snapshots_.analyses(); }
  std::vector<trace::InstructionId> idsOf(const llvm::Function& function) {
    return instructionIds_.of(function);
  }
  trace::SymbolId symbolOf(const llvm::GlobalValue& global);
  /// The last change of each symbol that exists.
  std::vector<trace::Change> states() const;
  /// What tells where new instructions came from.
  Sources& sources() { return sources_; }

private:
  /// A symbol as the trace last had it.
  struct Symbol final : llvm::CallbackVH {
    Symbol(ModuleWatcher& watcher, trace::SymbolKind kind);
    llvm::GlobalValue* global() const {
      return llvm::cast_if_present<llvm::GlobalValue>(getValPtr());
    }
    void follow(const llvm::GlobalValue* global);
    void deleted() override;

    ModuleWatcher& watcher;
    trace::SymbolKind kind;
    trace::Change state;
    std::string name;
    Fingerprint print = 0;
    Fingerprint outline = 0;
    Shape shape;
    std::uint64_t identities = 0;
    std::size_t instructions = 0;
    std::vector<Symbol*> globals;
    std::vector<const llvm::MDNode*> nodes;
    std::vector<const llvm::Constant*> expressions;
    bool queued = false;
    /// To be printed again, whatever its fingerprint says.
    bool stale = false;
    /// Stands for another object than at the last check.
    bool replaced = false;
    bool touched = false;
  };

  Symbol& watch(const llvm::GlobalValue& global);
  Symbol& addSymbol(trace::SymbolKind kind);
  void enqueue(Symbol& symbol);
  void enqueueUsers(const llvm::Value& value);
  void shareExpressions(Symbol& symbol, const Uses& uses);
  void drain(bool everything);
  void check(Symbol& symbol, bool everything);
  void checkNamedMetadata(bool stale);
  void update(Symbol& symbol, Snapshot snapshot);
  void touch(Symbol& symbol, bool visible);
  template <typename List>
  void keepOrder(List&& globals);
  template <typename List>
  void rankNewcomer(List&& globals, const llvm::GlobalValue& newcomer);
  bool publish(trace::StepIndex step);

  llvm::Module& module_;
  trace::ModuleId id_;
  trace::Writer& writer_;
  Snapshots snapshots_;
  InstructionIds instructionIds_{writer_};
  Sources sources_{writer_};
  std::deque<Symbol> symbols_;
  llvm::DenseMap<std::uint32_t, Symbol*> byId_;
  llvm::DenseMap<const llvm::Value*, Symbol*> byValue_;
  llvm::StringMap<Symbol*> byName_;
  /// Keys may have been freed; they are only compared.
  llvm::DenseMap<const llvm::Constant*, llvm::SmallSetVector<Symbol*, 2>> byExpression_;
  std::map<std::string, Symbol*> namedMetadata_;
  Symbol* header_;
  std::deque<Symbol*> queue_;
  std::vector<Symbol*> touched_;
  bool reordered_ = false;
  /// Instructions, symbols and metadata nodes at the last checkAll().
  std::size_t size_ = 0;
};

} // namespace lanescope::engine
