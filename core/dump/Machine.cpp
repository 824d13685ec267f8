#include "core/dump/Machine.h"

#include "core/flow/Cycles.h"
#include "core/flow/Sums.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lanescope::dump {
namespace {

using namespace trace;

/// Once slots are numbered, each line starts with its own. They are no part of the code.
std::string_view withoutSlot(std::string_view line) {
  const std::size_t tab = line.find('\t');
  return tab != std::string_view::npos && line.find_first_not_of("0123456789B") == tab
             ? line.substr(tab + 1)
             : line;
}

std::string blockNameIn(std::string_view text) {
  return std::string(
      text.substr(0, text.find_first_not_of("0123456789", std::string_view("bb.").size())));
}

/// PTX has no dots in names, and ELF marks a private one.
std::string spellingInAssembly(std::string_view name) {
  name.remove_prefix(name.starts_with(".L") ? 2 : 0);
  std::string plain;
  for (const char c : name)
    plain += std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '$' ? std::string(1, c)
                                                                                 : "_$_";
  return plain;
}

/// What stays true of a function in any language.
Version outlineOf(const Symbols::Entry& entry, const std::string& name) {
  Version version = entry.exists() ? entry.version
                                   : Version{.name = name,
                                             .demangled = demangle(name),
                                             .linkage = "external",
                                             .externallyVisible = true};
  version.declaration = false;
  version.traits.clear();
  return version;
}

/// The keys of the definitions that have no name, in the module's order.
std::vector<std::string> unnamedIn(Symbols& symbols) {
  std::vector<std::string> keys;
  for (auto entry = symbols.all().lower_bound("@0");
       entry != symbols.all().end() && entry->first < "@:"; ++entry)
    if (const Version& version = entry->second.version;
        entry->second.exists() && version.kind == SymbolKind::Function && !version.declaration)
      keys.push_back(entry->first);
  std::ranges::sort(keys, {}, [&](const std::string& key) { return symbols[key].state.rank; });
  return keys;
}

/// Those of the functions in `names`. PTX names the callee on a line after the call's own; AMDGCN
/// takes its address, in two halves, before it jumps.
std::vector<Call> findCalls(text::AssemblyFunction& function,
                            const std::set<std::string, std::less<>>& names, Symbols& symbols) {
  Body& body = function.body;
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  std::vector<std::uint32_t> sites;
  SymbolId named;
  for (std::uint32_t position = 0; position < body.instructions.size(); ++position) {
    const std::string& mnemonic = function.mnemonics[position];
    const bool ptxCall = mnemonic.starts_with("call");
    for (std::size_t number = body.instructions[position].line; number < lines.size(); ++number) {
      const std::string_view line = lines[number];
      for (const text::Token& token : text::tokenise(line, Language::Asm))
        if (names.contains(token.in(line)))
          named = symbols['@' + std::string(token.in(line))].state.symbol;
      if (!ptxCall || line.find(';') != std::string_view::npos)
        break;
    }
    if ((ptxCall || mnemonic.starts_with("s_swap")) && named.valid()) {
      body.instructions[position].callee = std::exchange(named, {});
      sites.push_back(position);
    }
  }
  return flow::callsOf(body, sites);
}

/// Where a function calls another, its resources are expressions. Each becomes a number, or goes.
void settleResources(std::string_view assembly, std::vector<text::AssemblyFunction>& functions,
                     const Compiler& compiler) {
  std::vector<Attribute*> open;
  std::vector<std::string> expressions;
  for (text::AssemblyFunction& function : functions)
    for (Attribute& resource : function.resources)
      if (resource.value.find_first_not_of("0123456789") != std::string::npos) {
        open.push_back(&resource);
        expressions.push_back(std::exchange(resource.value, {}));
      }
  if (!open.empty() && compiler.evaluate)
    for (std::size_t i = 0; const auto value : compiler.evaluate(assembly, expressions))
      open.at(i++)->value = value ? std::to_string(*value) : "";
  for (text::AssemblyFunction& function : functions)
    std::erase_if(function.resources, [](const Attribute& each) { return each.value.empty(); });
}

} // namespace

std::size_t UnnamedTurns::take(const std::string& pass, std::size_t functions) {
  done_.resize(functions);
  const auto awaits = [&](std::size_t done) {
    return done < passes_.size() && passes_[done] == pass;
  };
  if (last_ >= functions || !awaits(done_[last_])) {
    auto next = std::ranges::find_if(done_, awaits);
    if (next == done_.end()) {
      next = std::ranges::max_element(done_);
      passes_.push_back(pass);
    }
    last_ = static_cast<std::size_t>(next - done_.begin());
  }
  ++done_[last_];
  return last_;
}

std::string keyOfFunction(std::string_view name, Symbols& symbols) {
  if (std::string plain = '@' + std::string(name); symbols.find(plain))
    return plain;
  for (const auto& [key, entry] : symbols.all())
    if (key.starts_with("@\"") && text::unquoteName(key) == name)
      return key;
  return '@' + std::string(name);
}

std::string readMachineFunction(std::string_view text, Symbols& symbols, const std::string& pass,
                                UnnamedTurns& turns) {
  constexpr std::string_view opening = "# Machine code for function ";
  const std::string_view first = text.substr(0, text.find('\n'));
  std::string name(first.substr(opening.size(), first.rfind(": ") - opening.size()));

  Body body{.language = Language::Mir};
  std::vector<std::string_view> successors;
  std::uint32_t number = 0;
  for (const std::string_view whole : text::splitLines(text)) {
    const std::string_view line = withoutSlot(whole);
    if (text::trim(line).empty())
      continue;
    const std::string_view code = text::trim(line);
    if (line.starts_with("bb.")) {
      body.blocks.push_back(
          {blockNameIn(line), static_cast<std::uint32_t>(body.instructions.size())});
      successors.emplace_back();
    } else if (code.starts_with("successors:") && !successors.empty()) {
      successors.back() = code.substr(0, code.find(';'));
    } else if (line.starts_with("  ") && !body.blocks.empty() && !code.starts_with("liveins:") &&
               !code.starts_with(';') && code != "}") {
      ++body.blocks.back().instructionCount;
      body.instructions.push_back({.line = number, .lineCount = 1});
    }
    body.text.append(line).push_back('\n');
    ++number;
  }
  if (const auto unnamed = name.empty() ? unnamedIn(symbols) : std::vector<std::string>();
      !unnamed.empty())
    name = unnamed[turns.take(pass, unnamed.size())].substr(1);
  Symbols::Entry& entry = symbols[keyOfFunction(name, symbols)];
  if (entry.text == body.text)
    return name;

  std::map<std::string, BlockIndex> places;
  for (const Block& block : body.blocks)
    places.emplace(block.name, places.size());
  for (std::size_t block = 0; block < body.blocks.size(); ++block)
    for (std::size_t at = 0; (at = successors[block].find("%bb.", at)) != std::string_view::npos;)
      if (const auto place = places.find(blockNameIn(successors[block].substr(++at)));
          place != places.end())
        body.blocks[block].successors.push_back(place->second);
  body.cycles = flow::findLoops(body.blocks);
  symbols.update(entry, outlineOf(entry, name), std::move(body), true);
  return name;
}

void readAssembly(std::string_view text, Symbols& symbols, const Compiler& compiler,
                  const Identify& identify) {
  std::map<std::string, Symbols::Entry*> functions;
  std::set<SymbolId> staying;
  for (auto& [key, entry] : symbols.all()) {
    const bool function = entry.exists() && entry.version.kind == SymbolKind::Function;
    // A declaration stays as it is.
    entry.seen = key == "header" ||
                 (function && entry.version.declaration && entry.version.role != Role::Intrinsic);
    if (function && !entry.version.declaration)
      functions[spellingInAssembly(entry.version.name)] = &entry;
    if (function && entry.version.role != Role::Intrinsic)
      staying.insert(entry.state.symbol);
  }
  Symbols::Entry& header = symbols["header"];
  header.seen = true;
  Body around{.language = Language::Asm};
  std::size_t copied = 0;
  const bool knowsNoFunction = functions.empty();
  const std::vector<std::string> unnamed = unnamedIn(symbols);
  auto nextUnnamed = unnamed.begin();
  std::vector<text::AssemblyFunction> all = text::splitAssembly(text);
  std::set<std::string, std::less<>> names;
  for (const text::AssemblyFunction& function : all)
    names.insert(function.name);
  std::vector<std::tuple<text::AssemblyFunction*, Symbols::Entry*, std::vector<InstructionId>>>
      kept;
  for (text::AssemblyFunction& function : all) {
    const std::string name = spellingInAssembly(function.name);
    if (name.starts_with("__unnamed_") && nextUnnamed != unnamed.end() && !functions.contains(name))
      functions[name] = &symbols[*nextUnnamed++];
    const auto found = functions.find(name);
    if (found == functions.end() && !knowsNoFunction)
      continue; // The back end made it, and it stays with the text around the functions.
    Symbols::Entry& entry = knowsNoFunction ? symbols['@' + function.name] : *found->second;
    entry.seen = true;
    around.text += std::string(text.substr(copied, function.offset - copied)) + memberMark +
                   std::to_string(entry.state.symbol.value) + '\n';
    copied = std::min(function.offset + function.body.text.size(), text.size());
    kept.emplace_back(&function, &entry,
                      identify ? identify(function, entry.state.symbol)
                               : std::vector<InstructionId>());
  }
  settleResources(text, all, compiler);
  for (auto& [described, home, ids] : kept) {
    text::AssemblyFunction& function = *described;
    Symbols::Entry& entry = *home;
    Version version = outlineOf(entry, function.name);
    version.resources = function.resources;
    if (knowsNoFunction) {
      version.role = function.kernel ? Role::Kernel : Role::Plain;
      version.calls = findCalls(function, names, symbols);
    }
    std::erase_if(version.calls, [&](const Call& call) {
      return !knowsNoFunction && call.callee.valid() && !staying.contains(call.callee);
    });
    if (identify)
      flow::placeCalls(version.calls, function.body);
    symbols.update(entry, std::move(version), std::move(function.body), true, std::move(ids));
  }
  around.text += text.substr(copied);
  symbols.update(header, {.kind = SymbolKind::Header}, std::move(around), true);
  for (auto& entry : symbols.all())
    if (!entry.second.seen)
      symbols.remove(entry.second);
}

} // namespace lanescope::dump
