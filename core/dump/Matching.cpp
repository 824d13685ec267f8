#include "core/dump/Matching.h"

#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <unordered_map>

namespace lanescope::dump {
namespace {

using namespace trace;
using text::Keys;
using text::Pair;
using text::Token;

constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
constexpr std::hash<std::string_view> hash;

std::size_t mix(std::size_t one, std::size_t other) {
  const std::array both{one, other};
  return hash({reinterpret_cast<const char*>(both.data()), sizeof both});
}

bool isMadeUp(const Token& token, std::string_view line, Language language) {
  return token.kind == Token::Kind::Local &&
         (language == Language::Mlir ||
          token.in(line).find_first_not_of("%0123456789") == std::string_view::npos);
}

/// Its number may differ from dump to dump.
bool isNode(const Token& token, std::string_view line) {
  return token.kind == Token::Kind::Metadata &&
         token.in(line).find_first_not_of("!0123456789") == std::string_view::npos;
}

/// How much of an instruction's surroundings goes into its key.
struct View {
  bool operands = false;
  bool users = false;
  /// Theirs too, and so on, as far as those that have a partner.
  bool deep = false;
};

/// The most telling first.
constexpr std::array views{View{true, true, true},   View{true, false, true},
                           View{false, true, true},  View{true, true, false},
                           View{true, false, false}, View{false, true, false}};

struct Side {
  explicit Side(const Outline& outline) : outline(outline), pairs(outline.texts.size(), none) {}

  bool isPaired(std::size_t position) const { return pairs[position] != none; }

  Keys keysIn(View view) const {
    Keys own = outline.texts;
    for (std::size_t i = 0; i < own.size(); ++i)
      own[i] = isPaired(i) ? pairs[i] : own[i] + (view.operands ? outline.inputs[i] : 0);
    const auto gather = [&](Keys& keys, std::size_t to, std::size_t from, std::size_t place,
                            bool complete) {
      if (!isPaired(to))
        keys[to] += mix(view.deep && complete ? keys[from] : own[from], place);
    };
    Keys down = own;
    Keys up = own;
    for (std::size_t i = 0; i < outline.uses.size(); ++i) {
      if (const Outline::Use& use = outline.uses[i]; view.operands)
        gather(down, use.user, use.used, use.place, use.used < use.user);
      if (const Outline::Use& use = outline.uses[outline.uses.size() - 1 - i]; view.users)
        gather(up, use.used, use.user, ~std::size_t{use.place}, use.used < use.user);
    }
    for (std::size_t i = 0; i < own.size(); ++i)
      own[i] = down[i] + up[i];
    return own;
  }

  /// By the places in which paired instructions use them, which a replacement takes over.
  Keys keysByUse(bool andOpcode, std::size_t forUnused) const {
    Keys keys(pairs.size());
    for (const Outline::Use& use : outline.uses)
      if (isPaired(use.user))
        keys[use.used] += mix(pairs[use.user], use.place);
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = keys[i] == 0 ? forUnused : keys[i] + (andOpcode ? outline.opcodes[i] : 0);
    return keys;
  }

  /// A plain jump has nothing else to be known by, so it keeps its text.
  Keys keysByOpcode() const {
    Keys keys = outline.opcodes;
    std::vector<bool> hasOperand(keys.size());
    for (const Outline::Use& use : outline.uses)
      hasOperand[use.user] = true;
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = keys[i] == hash("br") && !hasOperand[i] ? outline.texts[i] : keys[i];
    return keys;
  }

  /// For those that nothing uses, such as a branch whose labels have changed: by their opcodes and
  /// their operands, if each of those has a partner.
  Keys keysByOperands(std::size_t forOthers) const {
    Keys keys(pairs.size());
    for (const Outline::Use& use : outline.uses)
      keys[use.user] += mix(pairs[use.used], use.place);
    for (const Outline::Use& use : outline.uses) {
      keys[use.used] = 0;
      keys[use.user] = isPaired(use.used) ? keys[use.user] : 0;
    }
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = keys[i] == 0 ? forOthers : keys[i] + outline.opcodes[i];
    return keys;
  }

  const Outline& outline;
  /// For each instruction, the number of its pair.
  std::vector<std::size_t> pairs;
};

class Matcher {
public:
  Matcher(const Outline& before, const Outline& after) : before_(before), after_(after) {}

  std::vector<Pair> run() && {
    // Each pair tells its neighbours apart, so a second turn finds more.
    for (int turn = 0; turn < 2; ++turn)
      for (const View view : views)
        if (!isDone())
          pairUnique(before_.keysIn(view), after_.keysIn(view));
    if (isDone())
      return std::move(pairs_);
    pairUnique(before_.outline.names, after_.outline.names);
    pairUnique(before_.keysByUse(true, none), after_.keysByUse(true, none - 1));
    pairUnique(before_.keysByOperands(none), after_.keysByOperands(none - 1));

    for (const View view : {views[0], views[1], views[4]})
      rounds_.emplace_back(before_.keysIn(view), after_.keysIn(view));
    for (const auto keys : {&Outline::texts, &Outline::names})
      rounds_.emplace_back(before_.outline.*keys, after_.outline.*keys);
    rounds_.emplace_back(before_.keysByOpcode(), after_.keysByOpcode());
    Pair from;
    for (const Pair& anchor : anchors()) {
      pairBetween(0, from, anchor);
      from = {anchor.first + 1, anchor.second + 1};
    }
    pairUnique(before_.keysByUse(false, none), after_.keysByUse(false, none - 1));
    return std::move(pairs_);
  }

private:
  bool isDone() const {
    return pairs_.size() == std::min(before_.pairs.size(), after_.pairs.size());
  }

  void add(Pair pair) {
    before_.pairs[pair.first] = after_.pairs[pair.second] = pairs_.size();
    pairs_.push_back(pair);
  }

  /// Pairs those whose key no other has, wherever they stand.
  void pairUnique(const Keys& old, const Keys& now) {
    struct Found {
      Pair at;
      std::array<std::size_t, 2> counts{};
    };
    std::unordered_map<std::size_t, Found> byKey;
    for (std::size_t i = 0; i < old.size(); ++i)
      if (!before_.isPaired(i)) {
        Found& found = byKey[old[i]];
        found.at.first = i;
        ++found.counts[0];
      }
    for (std::size_t i = 0; i < now.size(); ++i)
      if (const auto found = after_.isPaired(i) ? byKey.end() : byKey.find(now[i]);
          found != byKey.end()) {
        found->second.at.second = i;
        ++found->second.counts[1];
      }
    for (const auto& [key, found] : byKey)
      if (found.counts[0] == 1 && found.counts[1] == 1)
        add(found.at);
  }

  /// The most pairs that keep their order, and then the two ends.
  std::vector<Pair> anchors() const {
    Keys now = after_.pairs;
    std::ranges::replace(now, none, none - 1);
    std::vector<Pair> kept = text::commonSubsequence(before_.pairs, now);
    kept.emplace_back(before_.pairs.size(), now.size());
    return kept;
  }

  /// Pairs in order by one round's keys, and what is left between two pairs by the next round's.
  void pairBetween(std::size_t round, Pair from, Pair to) {
    if (round == rounds_.size() || from.first == to.first || from.second == to.second)
      return;
    const auto part = [](const Side& side, const Keys& keys, std::size_t first, std::size_t end,
                         std::size_t forPaired) {
      Keys some;
      for (; first < end; ++first)
        some.push_back(side.isPaired(first) ? forPaired : keys[first]);
      return some;
    };
    Pair next = from;
    for (const auto& [left, right] : text::commonSubsequence(
             part(before_, rounds_[round].first, from.first, to.first, none),
             part(after_, rounds_[round].second, from.second, to.second, none - 1))) {
      const Pair pair{from.first + left, from.second + right};
      pairBetween(round + 1, next, pair);
      add(pair);
      next = {pair.first + 1, pair.second + 1};
    }
    pairBetween(round + 1, next, to);
  }

  Side before_;
  Side after_;
  std::vector<Pair> pairs_;
  std::vector<std::pair<Keys, Keys>> rounds_;
};

/// In MLIR a name means its latest definition. In machine code a register keeps its number from
/// dump to dump, so it counts as an input.
void addUsesByName(std::string_view line, std::span<const Token> tokens, Language language,
                   std::unordered_map<std::string_view, std::uint32_t>& defined, Outline& outline) {
  const auto user = static_cast<std::uint32_t>(outline.inputs.size() - 1);
  const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
  for (std::uint32_t place = 0; const Token& token : tokens) {
    if (!isMadeUp(token, line, language))
      continue;
    if (language == Language::Mlir && opcode != tokens.end() && token.start < opcode->start)
      defined[token.in(line)] = user;
    else if (const auto found = defined.find(token.in(line)); found != defined.end())
      outline.uses.push_back({user, found->second, place++});
    else
      outline.inputs.back() += mix(hash(token.in(line)), place++);
  }
}

void addOperands(const Body& body, const Instruction& instruction, Outline& outline) {
  const auto user = static_cast<std::uint32_t>(outline.inputs.size() - 1);
  const auto arguments = static_cast<ValueIndex>(body.arguments.size());
  for (std::uint32_t place = 0; const ValueIndex operand : instruction.operands)
    if (operand < arguments)
      outline.inputs.back() += mix(hash(body.arguments[operand].name), place++);
    else
      outline.uses.push_back({user, operand - arguments, place++});
}

} // namespace

Outline::Outline(const Body& body) {
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  std::unordered_map<std::string_view, std::uint32_t> defined;
  for (const Instruction& instruction : body.instructions) {
    const std::string_view line = lines.at(instruction.line);
    const std::vector<Token> tokens = text::tokenise(line, body.language);
    std::string plain;
    for (const Token& token : tokens)
      plain
          .append(isMadeUp(token, line, body.language) ? "%"
                  : isNode(token, line)                ? "!"
                                                       : token.in(line))
          .push_back(' ');
    const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
    const bool named = opcode != tokens.begin() && text::isName(tokens.front().kind) &&
                       !isMadeUp(tokens.front(), line, body.language);
    texts.push_back(hash(plain));
    names.push_back(named ? hash(tokens.front().in(line)) : texts.back());
    const std::string_view name = opcode == tokens.end() ? "" : opcode->in(line);
    // A conversion in MLIR mostly keeps an op's name, and changes its dialect.
    opcodes.push_back(
        hash(body.language == Language::Mlir ? name.substr(name.rfind('.') + 1) : name));
    inputs.push_back(0);
    if (body.language == Language::Llvm)
      addOperands(body, instruction, *this);
    else
      addUsesByName(line, tokens, body.language, defined, *this);
  }
}

std::vector<Pair> match(const Outline& before, const Outline& after) {
  return Matcher(before, after).run();
}

std::vector<Pair> Rehearsal::match(const std::string& function, const Outline& before,
                                   const Outline& after) {
  // By all that does not depend on names.
  std::size_t key = hash(function);
  for (const Outline* side : {&before, &after}) {
    for (const std::size_t opcode : side->opcodes)
      key = mix(key, opcode);
    for (const Outline::Use& use : side->uses)
      key = mix(key, mix(use.user, use.used));
  }
  if (const auto known = byChange_.find(key); known != byChange_.end() && !learning_)
    return known->second;
  std::vector<Pair> pairs = dump::match(before, after);
  if (learning_)
    byChange_.try_emplace(key, pairs);
  return pairs;
}

} // namespace lanescope::dump
