// Finds out what a pass did to the module, and writes that to the trace as changes.
//
// What a pass says it preserved is not believed. A fingerprint says which symbols may have changed,
// and their text decides. After a pass on part of the module only that part and what it touches is
// looked at, which keeps recording linear in the number of functions. That finds every way in which
// LLVM's own passes are known to reach outside their unit. A small module is looked at whole, for
// the others.
#pragma once

#include "core/engine/llvm/InstructionIds.h"
#include "core/engine/llvm/Sources.h"
#include "core/engine/llvm/Stamps.h"
#include "core/engine/llvm/Versions.h"

#include <deque>
#include <map>

namespace lanescope::engine {

/// A symbol as the trace last had it, for whoever goes on with it.
struct Legacy {
  trace::SymbolKind kind = trace::SymbolKind::Function;
  std::string name;
  trace::Change state;
  std::vector<trace::InstructionId> ids;
};

class ModuleWatcher {
public:
  /// With `legacies`, the module is a copy of one that the trace has. It keeps that one's ids, and
  /// the first check shows no change.
  ModuleWatcher(llvm::Module& module, trace::ModuleId id, trace::Writer& writer,
                Transcript& transcript, std::unique_ptr<llvm::TargetMachine> machine,
                llvm::ArrayRef<Legacy> legacies = {});

  /// Both return whether the module reads differently than at the last check.
  bool checkAll(trace::StepIndex step);
  /// Checks the functions, the globals that they use or used, and globals that came or went.
  bool checkAround(llvm::ArrayRef<trace::SymbolId> functions, trace::StepIndex step);

  /// Until endLoops(), a loop pass may leave a draft of the function (core/trace/Draft.h), once its
  /// changes have been enough work.
  void beginLoop(trace::SymbolId function);
  /// The loop passes are done, and their last draft is made whole.
  void endLoops();

  /// Whether checkAll() takes no longer than a typical pass.
  bool moduleIsSmall() const;

  std::size_t size() const { return size_; }
  Analyses& analyses() { return versions_.analyses(); }
  std::vector<trace::InstructionId> idsOf(const llvm::Function& function) {
    return instructionIds_.of(function);
  }
  trace::InstructionId idOf(const llvm::Instruction& inst) const {
    return instructionIds_.of(inst);
  }
  trace::SymbolId symbolOf(const llvm::GlobalValue& global);
  /// Of each symbol that exists: the header, and then the rest in the module's order.
  std::vector<Legacy> legacies();
  const trace::Version& described(trace::VersionId function) const {
    return versions_.described(function);
  }
  /// What tells where new instructions came from.
  Sources& sources() { return sources_; }

  /// From now on, every instruction bears a stamp.
  Stamps& startStamping();
  /// The function has become machine code, and its IR is no longer looked at. Returns its state.
  trace::Change retire(const llvm::Function& function);

private:
  /// A symbol as the trace last had it.
  struct Symbol final : llvm::CallbackVH {
    Symbol(ModuleWatcher& watcher, trace::SymbolKind kind, trace::SymbolId id);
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
    bool draft = false;
    bool retired = false;
  };

  Symbol& watch(const llvm::GlobalValue& global);
  Symbol& addSymbol(trace::SymbolKind kind, llvm::StringRef name = {});
  void inherit(llvm::ArrayRef<Legacy> legacies);
  void enqueue(Symbol& symbol);
  void enqueueUsers(const llvm::Value& value);
  void shareExpressions(Symbol& symbol, const Uses& uses);
  void drain(bool everything);
  void check(Symbol& symbol, bool everything);
  void identify(Symbol& symbol, const llvm::Function& function);
  Detail detailFor(const Symbol& symbol);
  void checkNamedMetadata(bool stale);
  void update(Symbol& symbol, StoredVersion stored);
  void touch(Symbol& symbol, bool visible);
  template <typename List>
  void keepOrder(List&& globals);
  template <typename List>
  void rankNewcomer(List&& globals, const llvm::GlobalValue& newcomer);
  bool publish(trace::StepIndex step);

  llvm::Module& module_;
  trace::ModuleId id_;
  trace::Writer& writer_;
  Versions versions_;
  InstructionIds instructionIds_{writer_};
  Sources sources_{writer_};
  std::optional<Stamps> stamps_;
  std::deque<Symbol> symbols_;
  llvm::DenseMap<std::uint32_t, Symbol*> byId_;
  llvm::DenseMap<const llvm::Value*, Symbol*> byValue_;
  llvm::StringMap<Symbol*> byName_;
  /// Keys may have been freed; they are only compared.
  llvm::DenseMap<const llvm::Constant*, llvm::SmallSetVector<Symbol*, 2>> byExpression_;
  std::map<std::string, Symbol*> namedMetadata_;
  Symbol* header_ = nullptr;
  std::deque<Symbol*> queue_;
  std::vector<Symbol*> touched_;
  bool reordered_ = false;
  /// The module is only being told anew.
  bool quiet_ = false;
  /// Of the global that is being checked.
  std::vector<Fingerprint> blockPrints_;
  /// The function that loop passes are at, and the instructions of all its versions since they
  /// began.
  Symbol* looping_ = nullptr;
  std::size_t loopWork_ = 0;
  /// Instructions, symbols and metadata nodes at the last checkAll().
  std::size_t size_ = 0;
};

} // namespace lanescope::engine
