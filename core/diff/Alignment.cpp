#include "core/diff/Alignment.h"

#include "core/explain/ClusterDims.h"
#include "core/text/Tokens.h"

#include <algorithm>

namespace lanescope::diff {
namespace {

using text::Token;
using Pair = std::pair<std::size_t, std::size_t>;
using Keys = std::vector<std::size_t>;

/// Bounds the work on long stretches of look-alike lines, which are then shown as replaced.
constexpr std::size_t mostMatches = 2'000'000;

/// Hunt and Szymanski's method: the longest run of matches that rises on both sides. It takes
/// n log n where keys are unique, as identities are, however much else differs.
std::vector<Pair> commonSubsequence(const Keys& left, const Keys& right) {
  struct Match {
    Pair at;
    std::size_t previous;
  };
  std::unordered_map<std::size_t, std::vector<std::size_t>> positions;
  for (std::size_t i = right.size(); i-- > 0;)
    positions[right[i]].push_back(i);

  std::vector<Match> matches;
  std::vector<std::size_t> tails; // The last match of the best run of each length.
  std::size_t tried = 0;
  for (std::size_t i = 0; i < left.size() && tried < mostMatches; ++i)
    for (const std::size_t position : positions[left[i]]) {
      ++tried;
      const auto tail = std::ranges::lower_bound(
          tails, position, {}, [&](std::size_t match) { return matches[match].at.second; });
      if (tail != tails.end() && matches[*tail].at.second == position)
        continue;
      matches.push_back({{i, position}, tail == tails.begin() ? Row::noLine : *std::prev(tail)});
      (tail == tails.end() ? tails.emplace_back() : *tail) = matches.size() - 1;
    }

  std::vector<Pair> pairs;
  for (std::size_t at = tails.empty() ? Row::noLine : tails.back(); at != Row::noLine;
       at = matches[at].previous)
    pairs.push_back(matches[at].at);
  std::ranges::reverse(pairs);
  return pairs;
}

/// A line without an identity gets a key that matches nothing.
std::size_t identityKey(const Line& line) {
  return line.key.empty() ? std::hash<const Line*>()(&line) : std::hash<std::string>()(line.key);
}

bool isNumbered(std::string_view name) {
  return name.size() > 1 && name[0] == '%' &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

std::string nameIn(const Token& token, std::string_view line) {
  return (token.kind == Token::Kind::Label ? "%" : "") + std::string(token.in(line));
}

/// The line without its value numbers.
std::size_t textKey(const Line& line) {
  std::string key;
  for (const Token& token : text::tokenise(line.text))
    if (const std::string word = nameIn(token, line.text); !isNumbered(word))
      key.append(word).push_back(' ');
  return std::hash<std::string>()(key);
}

/// What sort of line it is: lines of one sort are worth showing as a change of words.
std::size_t sortKey(const Line& line) {
  if (line.kind == Line::Kind::Attribute)
    return textKey(line);
  const auto tokens = text::tokenise(line.text);
  const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
  const bool byOpcode = opcode != tokens.end() && line.kind != Line::Kind::Argument;
  return std::hash<std::string_view>()(byOpcode ? opcode->in(line.text) : "") +
         static_cast<std::size_t>(line.kind) + (line.text.empty() ? 1U << 8 : 0);
}

/// Adds, in each gap between `pairs`, the lines that `keyOf` finds common.
std::vector<Pair> fillGaps(const Listing& before, const Listing& after, std::vector<Pair> pairs,
                           std::size_t (*keyOf)(const Line&)) {
  const auto keys = [&](const Listing& listing, std::size_t from, std::size_t to) {
    Keys result;
    std::ranges::transform(std::span(listing).subspan(from, to - from), std::back_inserter(result),
                           keyOf);
    return result;
  };
  std::vector<Pair> filled;
  Pair from;
  pairs.emplace_back(before.size(), after.size());
  for (const Pair& to : pairs) {
    if (from.first < to.first && from.second < to.second)
      for (const auto& [left, right] : commonSubsequence(keys(before, from.first, to.first),
                                                         keys(after, from.second, to.second)))
        filled.emplace_back(from.first + left, from.second + right);
    filled.push_back(to);
    from = {to.first + 1, to.second + 1};
  }
  filled.pop_back();
  return filled;
}

/// What each numbered value of the listing before is called after.
using Renumbering = std::unordered_map<std::string, std::string>;

Renumbering renumber(const Listing& before, const Listing& after, const std::vector<Pair>& pairs) {
  std::unordered_map<std::string_view, const Line*> byKey;
  for (const Line& line : after)
    if (isNumbered(line.defines))
      byKey.emplace(line.key, &line);
  Renumbering numbers;
  for (const Line& line : before)
    if (isNumbered(line.defines)) {
      const auto moved = byKey.find(line.key);
      numbers[line.defines] = moved == byKey.end() ? "" : moved->second->defines;
    }
  for (const auto& [left, right] : pairs)
    if (isNumbered(before[left].defines) && isNumbered(after[right].defines))
      numbers[before[left].defines] = after[right].defines;
  return numbers;
}

std::vector<Span> spansOutside(const std::vector<Token>& tokens, const std::vector<Pair>& common,
                               std::size_t Pair::* side) {
  std::vector<bool> kept(tokens.size());
  for (const Pair& pair : common)
    kept[pair.*side] = true;
  std::vector<Span> spans;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (kept[i])
      continue;
    if (i == 0 || kept[i - 1])
      spans.push_back({tokens[i].start});
    spans.back().length = tokens[i].start + tokens[i].length - spans.back().start;
  }
  return spans;
}

void markWords(const Line& before, const Line& after, const Renumbering& numbers, Row& row) {
  const auto keys = [](const Line& line, const std::vector<Token>& tokens,
                       const Renumbering& names) {
    Keys result;
    for (const Token& token : tokens) {
      const std::string word = nameIn(token, line.text);
      const auto renamed = names.find(word);
      result.push_back(std::hash<std::string>()(renamed == names.end() ? word : renamed->second));
    }
    return result;
  };
  const auto oldTokens = text::tokenise(before.text);
  const auto newTokens = text::tokenise(after.text);
  const Keys oldKeys = keys(before, oldTokens, numbers);
  const Keys newKeys = keys(after, newTokens, {});
  if (oldKeys == newKeys)
    return;
  const auto common = commonSubsequence(oldKeys, newKeys);
  row.edit = Edit::Changed;
  row.removedWords = spansOutside(oldTokens, common, &Pair::first);
  row.addedWords = spansOutside(newTokens, common, &Pair::second);
}

std::vector<Pair> pairLines(const Listing& before, const Listing& after) {
  std::vector<Pair> pairs;
  for (const auto keyOf : {identityKey, textKey, sortKey})
    pairs = fillGaps(before, after, std::move(pairs), keyOf);
  return pairs;
}

} // namespace

bool differ(const Listing& before, const Listing& after, std::size_t oldLine, std::size_t newLine) {
  Row row;
  markWords(before.at(oldLine), after.at(newLine),
            renumber(before, after, pairLines(before, after)), row);
  return row.edit != Edit::Same;
}

std::vector<Row> align(const Listing& before, const Listing& after) {
  const std::vector<Pair> pairs = pairLines(before, after);
  const Renumbering numbers = renumber(before, after, pairs);

  std::vector<Row> rows;
  Pair next;
  const auto addUnpaired = [&](Pair upTo) {
    while (next.first < upTo.first)
      rows.push_back({.before = next.first++, .edit = Edit::Removed});
    while (next.second < upTo.second)
      rows.push_back({.after = next.second++, .edit = Edit::Added});
  };
  for (const Pair& pair : pairs) {
    addUnpaired(pair);
    rows.push_back({next.first++, next.second++});
    markWords(before[pair.first], after[pair.second], numbers, rows.back());
  }
  addUnpaired({before.size(), after.size()});
  return rows;
}

std::vector<AttributeEdit> compare(const trace::AttributeSet& before,
                                   const trace::AttributeSet& after) {
  std::vector<AttributeEdit> edits;
  for (const trace::Attribute& now : after.attributes) {
    const trace::Attribute* old = before.find(now.name);
    const Edit edit = !old ? Edit::Added : *old == now ? Edit::Same : Edit::Changed;
    edits.push_back({edit, now.name, old ? old->value : "", now.value});
  }
  for (const trace::Attribute& old : before.attributes)
    if (!after.find(old.name))
      edits.push_back({Edit::Removed, old.name, old.value});
  // One with a value says more than one of the many flags that come with it.
  std::ranges::sort(edits, {}, [](const AttributeEdit& edit) {
    return std::tuple(edit.name != explain::amdgpuClusterDims, edit.edit == Edit::Same,
                      edit.edit == Edit::Added, edit.before.empty() && edit.after.empty(),
                      edit.name);
  });
  return edits;
}

void leadWith(const std::vector<AttributeEdit>& edits, Listing& before, Listing& after) {
  std::vector<std::string> keys;
  for (const AttributeEdit& edit : edits)
    if (edit.edit != Edit::Same)
      keys.push_back(attributeKey(edit.name));
  const std::size_t leading = keys.size() <= 3 ? keys.size() : 2;
  for (Listing* listing : {&before, &after}) {
    auto next = listing->begin();
    for (const std::string& key : std::span(keys).first(leading))
      if (const auto line = std::ranges::find(*listing, key, &Line::key); line != listing->end()) {
        line->text.erase(0, line->text.find_first_not_of(' '));
        next = std::rotate(next, line, line + 1);
      }
    if (leading < keys.size())
      listing->insert(next, {.text = "; " + std::to_string(keys.size() - leading) +
                                     " more attributes differ, below",
                             .key = "more"});
  }
}

} // namespace lanescope::diff
