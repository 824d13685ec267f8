#include "core/engine/llvm/ModuleWatcher.h"

#include "core/engine/llvm/Structure.h"

#include <llvm/Support/xxhash.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using trace::SymbolKind;

/// Ranks start this far apart, so that an insertion seldom moves its neighbours. Zero is no rank.
constexpr std::uint64_t rankGap = std::uint64_t{1} << 32;

template <typename Visit>
void forEachList(Module& module, Visit visit) {
  visit(module.globals());
  visit(module.aliases());
  visit(module.ifuncs());
  visit(module.functions());
}

template <typename List>
using ElementOf = std::remove_cvref_t<decltype(*std::declval<List>().begin())>;

} // namespace

ModuleWatcher::Symbol::Symbol(ModuleWatcher& watcher, SymbolKind kind, trace::SymbolId id)
    : watcher(watcher), kind(kind),
      state{.step = trace::StepIndex(0), .module = watcher.id_, .symbol = id} {}

void ModuleWatcher::Symbol::follow(const GlobalValue* global) {
  if (getValPtr())
    watcher.byValue_.erase(getValPtr());
  setValPtr(const_cast<GlobalValue*>(global));
  if (global)
    watcher.byValue_[global] = this;
  stale = replaced = true;
  watcher.enqueue(*this);
}

void ModuleWatcher::Symbol::deleted() {
  follow(nullptr);
}

ModuleWatcher::ModuleWatcher(Module& module, trace::ModuleId id, trace::Writer& writer,
                             Transcript& transcript, std::unique_ptr<TargetMachine> machine,
                             ArrayRef<Legacy> legacies)
    : module_(module), id_(id), writer_(writer),
      versions_(module, writer, transcript, std::move(machine),
                [this](const GlobalValue& global) { return symbolOf(global); }) {
  if (legacies.empty())
    header_ = &addSymbol(SymbolKind::Header);
  else
    inherit(legacies);
}

ModuleWatcher::Symbol& ModuleWatcher::addSymbol(SymbolKind kind, StringRef name) {
  Symbol& symbol = symbols_.emplace_back(*this, kind, writer_.newSymbol(name));
  byId_[symbol.state.symbol.value] = &symbol;
  return symbol;
}

trace::SymbolId ModuleWatcher::symbolOf(const GlobalValue& global) {
  return watch(global).state.symbol;
}

ModuleWatcher::Symbol& ModuleWatcher::watch(const GlobalValue& global) {
  if (Symbol* known = byValue_.lookup(&global))
    return *known;

  // A pass changes a function's type by building a new one and handing it the old one's name.
  Symbol* symbol = global.hasName() ? byName_.lookup(global.getName()) : nullptr;
  const GlobalValue* husk = symbol ? symbol->global() : nullptr;
  if (!symbol || symbol->kind != kindOf(global) || (husk && husk->hasName())) {
    symbol = &addSymbol(kindOf(global), global.getName());
    husk = nullptr;
  }
  symbol->follow(&global);
  symbol->state.rank = 0;
  if (husk)
    watch(*husk);
  return *symbol;
}

void ModuleWatcher::enqueue(Symbol& symbol) {
  if (!std::exchange(symbol.queued, true))
    queue_.push_back(&symbol);
}

void ModuleWatcher::enqueueUsers(const Value& value) {
  if (!value.hasUseList())
    return;
  for (const User* user : value.users()) {
    const auto* inst = dyn_cast<Instruction>(user);
    const auto* holder =
        inst && inst->getParent() ? inst->getFunction() : dyn_cast<GlobalValue>(user);
    if (holder && holder->getParent() == &module_) {
      Symbol& symbol = watch(*holder);
      symbol.stale = true;
      enqueue(symbol);
    } else if (!holder && isa<Constant>(user)) {
      enqueueUsers(*user);
    }
  }
}

// All functions share one object for a constant expression. A function pass that replaces it, as
// infer-address-spaces does, changes the others too.
void ModuleWatcher::shareExpressions(Symbol& symbol, const Uses& uses) {
  for (const Constant* expression : symbol.expressions) {
    if (uses.expressions.contains(expression))
      continue;
    auto& sharers = byExpression_[expression];
    sharers.remove(&symbol);
    for (Symbol* sharer : sharers)
      enqueue(*sharer);
  }
  symbol.expressions.assign(uses.expressions.begin(), uses.expressions.end());
  for (const Constant* expression : symbol.expressions)
    byExpression_[expression].insert(&symbol);
}

void ModuleWatcher::touch(Symbol& symbol, bool visible) {
  if (!std::exchange(symbol.touched, true)) {
    touched_.push_back(&symbol);
    symbol.state.visible = false;
  }
  symbol.state.visible = symbol.state.visible || visible;
}

void ModuleWatcher::update(Symbol& symbol, StoredVersion stored) {
  symbol.draft = stored.draft;
  if (stored.version == symbol.state.version)
    return;
  const bool cameOrWent = !stored.version.valid() || !symbol.state.version.valid();
  touch(symbol, cameOrWent || !versions_.definitions().readTheSame(symbol.shape, stored.shape));
  symbol.state.version = stored.version;
  symbol.shape = std::move(stored.shape);
}

void ModuleWatcher::beginLoop(trace::SymbolId function) {
  if (Symbol* symbol = byId_.at(function.value); symbol != looping_) {
    endLoops();
    looping_ = symbol;
  }
}

void ModuleWatcher::endLoops() {
  loopWork_ = 0;
  Symbol* symbol = std::exchange(looping_, nullptr);
  GlobalValue* global = symbol && symbol->draft ? symbol->global() : nullptr;
  if (global && fingerprint(*global, blockPrints_) == symbol->print)
    symbol->draft = versions_.of(*global, usesOf(*global), blockPrints_, Detail::Whole).draft;
}

Detail ModuleWatcher::detailFor(const Symbol& symbol) {
  constexpr std::size_t mostLoopWork = 50'000;
  if (&symbol != looping_)
    return Detail::Whole;
  loopWork_ += symbol.instructions;
  return loopWork_ > mostLoopWork ? Detail::Draft : Detail::Whole;
}

void ModuleWatcher::identify(Symbol& symbol, const Function& function) {
  std::vector<trace::InstructionId> ids = instructionIds_.of(function, &symbol.state.replaced);
  sources_.link(function, ids);
  symbol.instructions = ids.size();
  const std::uint64_t hash = xxh3_64bits(
      StringRef(reinterpret_cast<const char*>(ids.data()), ids.size() * sizeof(ids.front())));
  if (!symbol.state.replaced.empty())
    touch(symbol, false);
  if (std::exchange(symbol.identities, hash) != hash) {
    symbol.state.identities = ids.empty() ? trace::BlobId() : writer_.attach(std::move(ids));
    touch(symbol, false);
  }
}

void ModuleWatcher::check(Symbol& symbol, bool everything) {
  if (symbol.retired)
    return;
  if (!symbol.name.empty() && (!symbol.global() || !symbol.global()->hasName()))
    if (const GlobalValue* successor = module_.getNamedValue(symbol.name))
      watch(*successor);

  GlobalValue* global = symbol.global();
  if (global && global->getParent() != &module_) { // Taken out of the module, and not yet freed.
    symbol.follow(nullptr);
    global = nullptr;
  }
  const bool stale = std::exchange(symbol.stale, false);
  if (stale)
    versions_.forgetText();
  const Fingerprint print = global ? fingerprint(*global, blockPrints_) : 0;
  if (std::exchange(symbol.print, print) == print && !stale) {
    if (everything)
      versions_.definitions().check(symbol.nodes);
    return;
  }

  const StringRef name = global ? global->getName() : "";
  const bool renamed = name != symbol.name;
  if (renamed) {
    if (byName_.lookup(symbol.name) == &symbol)
      byName_.erase(symbol.name);
    symbol.name = name;
    if (!name.empty())
      byName_[name] = &symbol;
  }
  symbol.globals.clear();
  symbol.nodes.clear();
  if (!global)
    return update(symbol, {});
  // A user's text holds this symbol's name, and its facts hold this symbol's id.
  if ((std::exchange(symbol.replaced, false) || renamed) && size_ > 0)
    enqueueUsers(*global);

  auto* function = dyn_cast<Function>(global);
  const std::vector<trace::InstructionId> stamped =
      stamps_ && function ? stamps_->lift(*function) : std::vector<trace::InstructionId>();
  const Uses uses = usesOf(*global);
  shareExpressions(symbol, uses);
  symbol.outline = outlineFingerprint(*global);
  symbol.nodes.assign(uses.nodes.begin(), uses.nodes.end());
  for (const GlobalValue* used : uses.globals)
    symbol.globals.push_back(&watch(*used));
  update(symbol, versions_.of(*global, uses, blockPrints_, detailFor(symbol)));

  if (function)
    identify(symbol, *function);
  if (stamps_ && function) {
    stamps_->put(*function, idsOf(*function), stamped);
    symbol.print = fingerprint(*function, blockPrints_);
  }
  if (symbol.state.rank == 0)
    touch(symbol, false);
}

void ModuleWatcher::drain(bool everything) {
  for (; !queue_.empty(); queue_.pop_front()) {
    queue_.front()->queued = false;
    check(*queue_.front(), everything);
  }
}

void ModuleWatcher::checkNamedMetadata(bool stale) {
  for (const auto& [name, symbol] : namedMetadata_)
    if (!module_.getNamedMetadata(name))
      update(*symbol, {});
  for (std::uint64_t rank = 1; const NamedMDNode& list : module_.named_metadata()) {
    Symbol*& symbol = namedMetadata_[list.getName().str()];
    if (!symbol)
      symbol = &addSymbol(SymbolKind::NamedMetadata);
    const Fingerprint print = fingerprint(list);
    if (std::exchange(symbol->print, print) != print || stale || !symbol->state.version.valid())
      update(*symbol, versions_.of(list));
    else
      versions_.definitions().check(usesOf(list).nodes.getArrayRef());
    if (std::exchange(symbol->state.rank, rank) != rank) {
      touch(*symbol, false);
      reordered_ = true;
    }
    ++rank;
  }
}

template <typename List>
void ModuleWatcher::keepOrder(List&& globals) {
  std::uint64_t highest = 0;
  for (const GlobalValue& global : globals) {
    Symbol& symbol = watch(global);
    if (symbol.state.rank != 0 && symbol.state.rank <= highest) {
      symbol.state.rank = 0;
      touch(symbol, false);
      reordered_ = true;
    }
    highest = std::max(highest, symbol.state.rank);
  }
}

template <typename List>
void ModuleWatcher::rankNewcomer(List&& globals, const GlobalValue& newcomer) {
  const auto* element = dyn_cast<ElementOf<List>>(&newcomer);
  if (!element)
    return;
  const auto rankOf = [this](const GlobalValue& global) { return watch(global).state.rank; };
  auto first = const_cast<ElementOf<List>*>(element)->getIterator();
  auto end = first;
  while (first != globals.begin() && rankOf(*std::prev(first)) == 0)
    --first;
  while (end != globals.end() && rankOf(*end) == 0)
    ++end;

  std::uint64_t rank = first == globals.begin() ? 0 : rankOf(*std::prev(first));
  std::uint64_t gap = rankGap;
  if (end != globals.end())
    gap = (rankOf(*end) - rank) / (std::distance(first, end) + 1);
  if (gap == 0)
    std::tie(first, end, rank, gap) = std::tuple(globals.begin(), globals.end(), 0, rankGap);
  for (const GlobalValue& global : make_range(first, end)) {
    watch(global).state.rank = rank += gap;
    touch(watch(global), false);
  }
}

bool ModuleWatcher::publish(trace::StepIndex step) {
  // Ranking a newcomer can reveal another beside it, so the list grows while it is read.
  for (std::size_t i = 0; i < touched_.size(); ++i) { // NOLINT(modernize-loop-convert)
    if (const GlobalValue* global = touched_[i]->global(); global && touched_[i]->state.rank == 0)
      forEachList(module_, [&](auto&& globals) { rankNewcomer(globals, *global); });
    drain(false);
  }
  bool changed = std::exchange(reordered_, false) || versions_.definitions().changed();
  for (Symbol* symbol : std::exchange(touched_, {})) {
    symbol->touched = false;
    if (symbol->retired)
      continue;
    symbol->state.step = std::max(symbol->state.step, step);
    symbol->state.visible = symbol->state.visible && !quiet_;
    changed = changed || symbol->state.visible;
    symbol->state.cleanUp = step < writer_.nextStep();
    writer_.add(symbol->state);
    symbol->state.replaced.clear();
  }
  return !std::exchange(quiet_, false) && changed;
}

bool ModuleWatcher::checkAll(trace::StepIndex step) {
  versions_.definitions().begin(step, Definitions::Depth::All);
  const bool stale = versions_.definitions().checkTypes();
  update(*header_, versions_.ofHeader());
  forEachList(module_, [&](auto&& globals) {
    for (const GlobalValue& global : globals) {
      Symbol& symbol = watch(global);
      symbol.stale = symbol.stale || stale;
      enqueue(symbol);
    }
    keepOrder(globals);
  });
  checkNamedMetadata(stale);
  drain(true);
  size_ = byValue_.size() + versions_.definitions().nodeCount();
  for (const Symbol& symbol : symbols_)
    size_ += symbol.global() ? symbol.instructions : 0;
  return publish(step);
}

bool ModuleWatcher::moduleIsSmall() const {
  constexpr std::size_t largestSmallModule = 2000;
  return size_ <= largestSmallModule;
}

bool ModuleWatcher::checkAround(ArrayRef<trace::SymbolId> functions, trace::StepIndex step) {
  versions_.definitions().begin(step, Definitions::Depth::Changed);
  forEachList(module_, [&](auto&& globals) {
    for (const GlobalValue& global : reverse(globals)) {
      if (byValue_.contains(&global))
        break;
      watch(global);
    }
  });
  const auto enqueueChangedNeighbours = [&] {
    for (const trace::SymbolId function : functions)
      for (Symbol* used : byId_.at(function.value)->globals)
        if (!used->queued && used->global() && used->outline != outlineFingerprint(*used->global()))
          enqueue(*used);
  };

  for (const trace::SymbolId function : functions)
    enqueue(*byId_.at(function.value));
  enqueueChangedNeighbours();
  drain(false);
  if (!touched_.empty()) {
    enqueueChangedNeighbours();
    drain(false);
  }
  return publish(step);
}

} // namespace lanescope::engine
