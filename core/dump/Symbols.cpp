#include "core/dump/Symbols.h"

#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <cxxabi.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace lanescope::dump {
namespace {

using namespace trace;
using text::Token;

std::array<diff::Keys, 3> keysOf(const Body& body) {
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  const std::hash<std::string_view> hash;
  std::array<diff::Keys, 3> keys;
  for (const Instruction& instruction : body.instructions) {
    const std::string_view line = lines.at(instruction.line);
    const std::vector<Token> tokens = text::tokenise(line, body.language);
    const auto isMadeUp = [&](const Token& token) {
      return token.kind == Token::Kind::Local &&
             (body.language == Language::Mlir ||
              token.in(line).find_first_not_of("%0123456789") == std::string_view::npos);
    };
    std::string plain;
    for (const Token& token : tokens)
      plain.append(isMadeUp(token) ? "%" : token.in(line)).push_back(' ');
    const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
    const bool named =
        opcode != tokens.begin() && text::isName(tokens.front().kind) && !isMadeUp(tokens.front());
    keys[0].push_back(hash(plain));
    keys[1].push_back(named ? hash(tokens.front().in(line)) : hash(plain));
    const std::string_view name = opcode == tokens.end() ? "" : opcode->in(line);
    // A conversion in MLIR mostly keeps an op's name, and changes its dialect.
    keys[2].push_back(
        hash(body.language == Language::Mlir ? name.substr(name.rfind('.') + 1) : name));
  }
  return keys;
}

/// Pairs by the first keys, and what is left between two pairs by the next.
void match(const std::array<diff::Keys, 3>& before, const std::array<diff::Keys, 3>& after,
           std::size_t round, diff::Pair from, diff::Pair to, std::vector<diff::Pair>& pairs) {
  if (round == before.size() || from.first == to.first || from.second == to.second)
    return;
  const auto part = [&](const diff::Keys& keys, std::size_t first, std::size_t end) {
    return diff::Keys(keys.begin() + static_cast<std::ptrdiff_t>(first),
                      keys.begin() + static_cast<std::ptrdiff_t>(end));
  };
  diff::Pair next = from;
  for (const auto& [left, right] :
       diff::commonSubsequence(part(before.at(round), from.first, to.first),
                               part(after.at(round), from.second, to.second))) {
    const diff::Pair pair{from.first + left, from.second + right};
    match(before, after, round + 1, next, pair, pairs);
    pairs.push_back(pair);
    next = {pair.first + 1, pair.second + 1};
  }
  match(before, after, round + 1, next, to, pairs);
}

} // namespace

Symbols::Entry& Symbols::operator[](const std::string& key) {
  const auto [entry, fresh] = entries_.try_emplace(key);
  if (fresh)
    entry->second.state = {.module = module, .symbol = writer.newSymbol()};
  return entry->second;
}

Symbols::Entry* Symbols::find(const std::string& key) {
  const auto found = entries_.find(key);
  return found == entries_.end() || !found->second.exists() ? nullptr : &found->second;
}

void Symbols::begin(StepIndex step) {
  step_ = step;
  changed_ = false;
}

void Symbols::publish(Entry& entry, bool visible) {
  const bool wasThere = lacksInput && !entry.state.step.valid();
  entry.state.step = wasThere ? StepIndex(0) : step_;
  entry.state.visible = visible && !quiet;
  changed_ = changed_ || (entry.state.visible && !wasThere);
  writer.add(entry.state);
}

void Symbols::update(Entry& entry, Version version, Body body, bool visible,
                     std::vector<InstructionId> ids) {
  std::array<diff::Keys, 3> keys = keysOf(body);
  if (ids.size() != body.instructions.size()) {
    std::vector<diff::Pair> pairs;
    if (entry.version.language == body.language)
      match(entry.keys, keys, 0, {}, {entry.keys[0].size(), keys[0].size()}, pairs);
    ids.assign(body.instructions.size(), {});
    for (const auto& [old, now] : pairs)
      ids[now] = entry.ids.at(old);
    for (InstructionId& id : ids)
      id = id.valid() ? id : writer.newInstruction();
  }
  entry.keys = std::move(keys);
  entry.ids = std::move(ids);
  entry.text = body.text;
  version.language = body.language;
  version.totals = {.instructions = std::ssize(body.instructions)};
  version.body = writer.attach(std::move(body));
  entry.version = version;
  entry.state.version = writer.add(std::move(version));
  entry.state.identities = entry.ids.empty() ? BlobId() : writer.attach(entry.ids);
  publish(entry, visible);
}

void Symbols::place(Entry& entry, std::uint64_t rank) {
  if (std::exchange(entry.state.rank, rank) != rank && entry.exists())
    publish(entry, false);
}

void Symbols::remove(Entry& entry) {
  if (!entry.exists())
    return;
  entry = {{.step = step_, .module = module, .symbol = entry.state.symbol}};
  publish(entry, true);
}

AttributeSetId Symbols::intern(const AttributeSet& set) {
  if (set.text.empty())
    return {};
  const auto [entry, fresh] = attributeIds_.try_emplace(set.text);
  if (fresh)
    attributeSets_[entry->second = writer.add(set)] = set;
  return entry->second;
}

const AttributeSet& Symbols::attributes(AttributeSetId id) {
  return attributeSets_[id];
}

std::string demangle(const std::string& name) {
  const std::unique_ptr<char, decltype(&std::free)> plain(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  return plain ? plain.get() : "";
}

void sumUpCalls(const Body& body, const std::vector<std::uint32_t>& sites, Version& version) {
  std::map<SymbolId, std::size_t> places;
  for (const std::uint32_t site : sites) {
    const SymbolId callee = body.instructions.at(site).callee;
    const auto [place, fresh] = places.try_emplace(callee, version.calls.size());
    if (fresh)
      version.calls.push_back({callee, 0, site});
    ++version.calls[place->second].sites;
  }
}

} // namespace lanescope::dump
