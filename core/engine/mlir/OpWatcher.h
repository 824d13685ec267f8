// Finds out what an MLIR pass did, and writes that to the trace as changes.
//
// The symbols are the functions, and for each module a header with all else that is in it. A symbol
// is known by its name and its module, since a conversion builds a new op for it. A pass cannot
// reach outside its anchor, so only that is looked at.
#pragma once

#include "core/engine/mlir/OpFacts.h"
#include "core/engine/mlir/OpIds.h"

#include <llvm/ADT/StringMap.h>

#include <deque>

namespace lanescope::engine {

class OpWatcher {
public:
  OpWatcher(mlir::Operation* root, trace::ModuleId module, trace::Writer& writer);

  /// Gives the changes to the next step, and returns whether the module reads differently.
  bool check(mlir::Operation* anchor, bool verified);

  /// As of the last check; not valid unless the op is a function.
  trace::SymbolId symbolOf(mlir::Operation* op) const;
  /// The op's name, with those of the modules around it: `outer::inner`.
  std::string pathOf(mlir::Operation* scope) const;
  const OpIds::Entries& opsOf(mlir::Operation* function) const;
  /// Gives the diagnostic the function and op that lie at the location, if any do.
  void locate(mlir::Location location, trace::Diagnostic& diagnostic);
  std::size_t operationCount() const { return operations_; }

private:
  struct Symbol {
    trace::Change state;
    Symbol* parent = nullptr;
    /// Its name, or for an unnamed module its number.
    std::string key;
    /// Null while the symbol does not exist.
    mlir::Operation* op = nullptr;
    mlir::LocationAttr location;
    bool function = false;
    bool entryPoint = false;
    std::uint64_t rank = 0;
    llvm::hash_code print = 0;
    std::uint64_t textHash = 0;
    std::size_t operations = 0;
    OpIds::Entries ops;
    llvm::StringMap<Symbol*> members;
    std::vector<Symbol*> present;
  };

  Symbol& add(Symbol* parent, llvm::StringRef key);
  Symbol& member(Symbol& scope, llvm::StringRef key);
  Symbol& holderOf(mlir::Operation* op);
  static std::string pathOf(const Symbol& symbol);
  void enrol(Symbol& scope, int depth);
  void remove(Symbol& symbol);
  void look(Symbol& symbol);
  void describeFunction(Symbol& symbol);
  void describeHeader(Symbol& symbol);
  void update(Symbol& symbol, const std::string& text,
              llvm::function_ref<trace::Body(trace::Version&)> describe);
  bool isMember(mlir::Operation* op, const Symbol& scope) const;
  trace::SymbolId resolve(const Symbol& from, mlir::SymbolRefAttr reference, bool anyway);

  trace::Writer& writer_;
  trace::ModuleId module_;
  mlir::Operation* rootOp_;
  OpFacts facts_{writer_};
  OpIds ids_{writer_};
  std::deque<Symbol> symbols_;
  Symbol& root_;
  /// Keys may have been freed; they are only compared.
  llvm::DenseMap<mlir::Operation*, Symbol*> byOp_;
  std::unordered_map<std::size_t, trace::VersionId> versions_;
  std::unordered_map<trace::VersionId, std::size_t> operationsIn_;
  llvm::DenseMap<mlir::Location, std::pair<trace::SymbolId, trace::InstructionId>> byLocation_;
  std::size_t operations_ = 0;
  bool verified_ = true;
  bool changed_ = false;
};

} // namespace lanescope::engine
