#include "core/engine/mlir/OpWatcher.h"

#include "core/text/Lines.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/xxhash.h>

namespace lanescope::engine {
namespace {

using namespace mlir;

/// A rank is the position in each module on the way down, so that a change inside one moves nothing
/// outside it. Deeper than this, symbols keep the order in which they came.
constexpr std::array rankShifts{40, 20, 8, 0};

std::string memberLine(std::size_t indentation, trace::SymbolId symbol) {
  return std::string(indentation, ' ') + trace::memberMark + std::to_string(symbol.value) + '\n';
}

} // namespace

OpWatcher::OpWatcher(Operation* root, trace::ModuleId module, trace::Writer& writer)
    : writer_(writer), module_(module), rootOp_(root), root_(add(nullptr, "")) {
  root_.op = root;
}

OpWatcher::Symbol& OpWatcher::add(Symbol* parent, StringRef key) {
  Symbol& symbol = symbols_.emplace_back(Symbol{{.module = module_}, parent, key.str()});
  symbol.state.symbol = writer_.newSymbol(pathOf(symbol));
  return symbol;
}

OpWatcher::Symbol& OpWatcher::member(Symbol& scope, StringRef key) {
  Symbol*& known = scope.members[key];
  return *(known = known ? known : &add(&scope, key));
}

bool OpWatcher::isMember(Operation* op, const Symbol& scope) const {
  const Symbol* symbol = byOp_.lookup(op);
  return symbol && symbol->parent == &scope;
}

// A pass that runs others, as the inliner does, may hand them an op that we have not seen.
OpWatcher::Symbol& OpWatcher::holderOf(Operation* op) {
  for (; op && op != rootOp_; op = op->getParentOp())
    if (Symbol* known = byOp_.lookup(op);
        known && known->parent->op == op->getParentOp() && known->function == isFunction(op) &&
        (known->function ? known->key == symbolNameOf(op) : isScope(op)))
      return *known;
  return root_;
}

std::string OpWatcher::pathOf(const Symbol& symbol) {
  return symbol.parent && symbol.parent->parent ? pathOf(*symbol.parent) + "::" + symbol.key
                                                : symbol.key;
}

std::string OpWatcher::pathOf(Operation* scope) const {
  const Symbol* symbol = byOp_.lookup(scope);
  return symbol ? pathOf(*symbol) : "";
}

trace::SymbolId OpWatcher::symbolOf(Operation* op) const {
  const Symbol* symbol = byOp_.lookup(op);
  return symbol && symbol->function ? symbol->state.symbol : trace::SymbolId();
}

const OpIds::Entries& OpWatcher::opsOf(Operation* function) const {
  const Symbol* symbol = byOp_.lookup(function);
  return (symbol ? *symbol : root_).ops;
}

void OpWatcher::locate(Location location, trace::Diagnostic& diagnostic) {
  if (byLocation_.empty())
    for (const Symbol& symbol : symbols_)
      if (symbol.op && symbol.function) {
        byLocation_.try_emplace(symbol.location, symbol.state.symbol, trace::InstructionId());
        for (const OpIds::Entry& entry : symbol.ops)
          byLocation_.try_emplace(entry.location, symbol.state.symbol, entry.id);
      }
  if (!isa<UnknownLoc>(location))
    std::tie(diagnostic.function, diagnostic.instruction) = byLocation_.lookup(location);
}

void OpWatcher::remove(Symbol& symbol) {
  for (Symbol* inside : std::exchange(symbol.present, {}))
    remove(*inside);
  if (byOp_.lookup(symbol.op) == &symbol)
    byOp_.erase(symbol.op);
  operations_ -= symbol.operations;
  symbol = {{writer_.nextStep(), module_, symbol.state.symbol}, symbol.parent, symbol.key};
  writer_.add(symbol.state);
  changed_ = true;
}

void OpWatcher::enrol(Symbol& scope, int depth) {
  llvm::StringSet<> keys;
  llvm::StringSet<> entryPoints;
  std::vector<std::pair<Operation*, StringRef>> found;
  const auto visit = [&, unnamed = 0](Operation& op) mutable {
    if (op.getName().getStringRef() == "spirv.EntryPoint")
      if (const auto function = op.getAttrOfType<FlatSymbolRefAttr>("fn"))
        entryPoints.insert(function.getValue());
    if (!isFunction(&op) && !isScope(&op))
      return;
    std::string key = symbolNameOf(&op).str();
    while (key.empty() || keys.contains(key))
      key = std::to_string(unnamed++);
    found.emplace_back(&op, keys.insert(key).first->first());
  };
  if (auto take = visit; isFunction(scope.op)) // The root, with --no-implicit-module.
    take(*scope.op);
  else
    for (Region& region : scope.op->getRegions())
      llvm::for_each(region.getOps(), std::ref(take));

  for (const auto& [op, key] : found)
    if (Symbol* renamed = byOp_.lookup(op);
        renamed && renamed->parent == &scope && renamed->location == op->getLoc() &&
        !keys.contains(renamed->key) && (!scope.members.contains(key) || !scope.members[key]->op)) {
      scope.members.erase(renamed->key);
      scope.members[renamed->key = key.str()] = renamed;
    }
  for (Symbol* old : std::exchange(scope.present, {}))
    if (!keys.contains(old->key))
      remove(*old);
    else if (byOp_.lookup(old->op) == old)
      byOp_.erase(old->op);

  for (const auto& [op, key] : found) {
    Symbol& symbol = member(scope, key);
    if (symbol.op && symbol.function != isFunction(op))
      remove(symbol);
    scope.present.push_back(byOp_[op] = &symbol);
    symbol.op = op;
    symbol.location = op->getLoc();
    symbol.function = isFunction(op);
    symbol.entryPoint = entryPoints.contains(key);
    symbol.rank =
        scope.rank +
        (depth < std::ssize(rankShifts) ? scope.present.size() << rankShifts.at(depth) : 0);
    if (!symbol.function)
      enrol(symbol, depth + 1);
  }
}

trace::SymbolId OpWatcher::resolve(const Symbol& from, SymbolRefAttr reference, bool anyway) {
  Symbol* symbol = &member(*from.parent, reference.getRootReference());
  for (const FlatSymbolRefAttr nested : reference.getNestedReferences())
    symbol = &member(*symbol, nested.getValue());
  return anyway || symbol->function ? symbol->state.symbol : trace::SymbolId();
}

void OpWatcher::update(Symbol& symbol, const std::string& text,
                       function_ref<trace::Body(trace::Version&)> describe) {
  const std::uint64_t textHash = llvm::xxh3_64bits(text);
  symbol.state.visible = std::exchange(symbol.textHash, textHash) != textHash;
  const std::string scope = symbol.parent ? pathOf(*symbol.parent) : "";
  trace::VersionId& id = versions_[llvm::hash_combine(textHash, symbol.state.symbol.value, scope,
                                                      symbol.entryPoint, verified_)];
  if (!id.valid()) {
    trace::Version version;
    trace::Body body = describe(version);
    version.scope = scope;
    version.dialects =
        facts_.countDialects(symbol.op, [&](Operation* op) { return isMember(op, symbol); });
    std::size_t operations = 0;
    for (const trace::DialectCount& count : version.dialects)
      operations += count.operations;
    version.body = writer_.attach(std::move(body));
    id = writer_.add(std::move(version));
    operationsIn_[id] = operations;
  }
  symbol.state.version = id;
  operations_ += operationsIn_[id] - std::exchange(symbol.operations, operationsIn_[id]);
}

void OpWatcher::describeFunction(Symbol& symbol) {
  const PrintedOp printed(symbol.op, verified_);
  update(symbol, printed.text, [&](trace::Version& version) {
    version = facts_.summarise(symbol.op);
    if (symbol.entryPoint)
      version.role = trace::Role::Kernel;
    return facts_.describe(
        symbol.op, printed, verified_,
        [&](SymbolRefAttr reference, bool anyway) { return resolve(symbol, reference, anyway); },
        version);
  });
  const OpIds::Entries before =
      std::exchange(symbol.ops, ids_.follow(symbol.ops, printed, symbol.state.replaced));
  if (std::ranges::equal(before, symbol.ops, {}, &OpIds::Entry::id, &OpIds::Entry::id))
    return;
  std::vector<trace::InstructionId> ids;
  std::ranges::transform(symbol.ops, std::back_inserter(ids), &OpIds::Entry::id);
  symbol.state.identities = writer_.attach(std::move(ids));
}

void OpWatcher::describeHeader(Symbol& symbol) {
  std::string text;
  if (isFunction(symbol.op)) {
    text = memberLine(0, symbol.present.front()->state.symbol);
  } else {
    std::vector<Operation*> members;
    if (verified_) // Else the printer verifies, and the module must be whole for that.
      std::ranges::transform(symbol.present, std::back_inserter(members), &Symbol::op);
    const StandIns standIns(members);
    const PrintedOp printed(symbol.op, verified_);
    const std::string_view whole = printed.text;
    std::size_t copied = 0;
    for (auto start = printed.starts.begin(); start != printed.starts.end(); ++start) {
      Operation* const op = standIns.original(start->op);
      if (!isMember(op, symbol))
        continue;
      const auto next = std::find_if(start + 1, printed.starts.end(), [&](const auto& each) {
        return !start->op->isAncestor(each.op);
      });
      // What stands before the next op and is indented less belongs to the module.
      const std::size_t indentation = text::indentationOf(whole.substr(start->offset));
      std::size_t end = next == printed.starts.end() ? whole.size() : next->offset;
      for (std::size_t line = 0; line = whole.rfind('\n', end - 2) + 1,
                       text::indentationOf(whole.substr(line)) < indentation;)
        end = line;
      text.append(whole.substr(copied, start->offset - copied));
      text += memberLine(indentation, byOp_.at(op)->state.symbol);
      copied = end;
    }
    text.append(whole.substr(copied));
  }
  update(symbol, text, [&](trace::Version& version) {
    version = {
        .kind = trace::SymbolKind::Header, .language = trace::Language::Mlir, .name = symbol.key};
    return trace::Body{.language = trace::Language::Mlir, .text = text};
  });
}

void OpWatcher::look(Symbol& symbol) {
  const auto standIn = [&](Operation* op) {
    return isMember(op, symbol) ? std::optional(byOp_.at(op)->state.symbol.value) : std::nullopt;
  };
  const llvm::hash_code print =
      hash_combine(symbol.function ? fingerprint(symbol.op) : fingerprint(symbol.op, standIn),
                   pathOf(symbol), symbol.entryPoint);
  const trace::Change before = symbol.state;
  symbol.state.visible = false;
  if (std::exchange(symbol.print, print) != print)
    symbol.function ? describeFunction(symbol) : describeHeader(symbol);
  if (symbol.state.version != before.version || symbol.state.identities != before.identities ||
      symbol.rank != before.rank || !symbol.state.replaced.empty()) {
    symbol.state.step = writer_.nextStep();
    symbol.state.rank = symbol.rank;
    changed_ = changed_ || symbol.state.visible;
    writer_.add(symbol.state);
    symbol.state.replaced.clear();
    byLocation_.clear();
  }
  for (Symbol* inside : symbol.present)
    look(*inside);
}

bool OpWatcher::check(Operation* anchor, bool verified) {
  verified_ = verified;
  changed_ = false;
  Symbol& holder = holderOf(anchor);
  int depth = 0;
  for (const Symbol* around = holder.parent; around; around = around->parent)
    ++depth;
  if (!holder.function)
    enrol(holder, depth);
  look(holder);
  return changed_;
}

} // namespace lanescope::engine
