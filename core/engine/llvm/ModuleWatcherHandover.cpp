// The part of ModuleWatcher that deals with the back end: going on in a copy of the module, and
// giving functions up to machine code.
#include "core/engine/llvm/ModuleWatcher.h"
#include "core/engine/llvm/Structure.h"

namespace lanescope::engine {

using namespace llvm;
using trace::SymbolKind;

std::vector<Legacy> ModuleWatcher::legacies() {
  std::vector<Legacy> all{{SymbolKind::Header, "", header_->state}};
  for (const GlobalValue& global : module_.global_values()) {
    const Symbol& symbol = watch(global);
    const auto* function = dyn_cast<Function>(&global);
    all.push_back(
        {symbol.kind, global.getName().str(), symbol.state,
         function && !symbol.retired ? idsOf(*function) : std::vector<trace::InstructionId>()});
  }
  for (const auto& [name, symbol] : namedMetadata_)
    all.push_back({SymbolKind::NamedMetadata, name, symbol->state});
  std::erase_if(all, [](const Legacy& each) { return !each.state.version.valid(); });
  return all;
}

void ModuleWatcher::inherit(ArrayRef<Legacy> legacies) {
  std::map<SymbolKind, std::deque<GlobalValue*>> unnamed;
  for (GlobalValue& global : module_.global_values())
    if (!global.hasName())
      unnamed[kindOf(global)].push_back(&global);

  quiet_ = true;
  for (const Legacy& legacy : legacies) {
    Symbol& symbol = symbols_.emplace_back(*this, legacy.kind, legacy.state.symbol);
    symbol.state = legacy.state;
    byId_[symbol.state.symbol.value] = &symbol;
    if (legacy.kind == SymbolKind::Header) {
      header_ = &symbol;
    } else if (legacy.kind == SymbolKind::NamedMetadata) {
      namedMetadata_[legacy.name] = &symbol;
    } else {
      GlobalValue* global = module_.getNamedValue(legacy.name);
      if (auto& waiting = unnamed[legacy.kind]; legacy.name.empty() && !waiting.empty()) {
        global = waiting.front();
        waiting.pop_front();
      }
      symbol.follow(global);
      if (const auto* function = dyn_cast_if_present<Function>(global))
        instructionIds_.adopt(*function, legacy.ids);
    }
  }
}

Stamps& ModuleWatcher::startStamping() {
  Stamps& stamps = stamps_.emplace(module_, writer_);
  for (Function& function : module_) {
    stamps.put(function, idsOf(function));
    watch(function).print = fingerprint(function, blockPrints_);
  }
  return stamps;
}

trace::Change ModuleWatcher::retire(const Function& function) {
  Symbol& symbol = watch(function);
  symbol.retired = true;
  return symbol.state;
}

} // namespace lanescope::engine
