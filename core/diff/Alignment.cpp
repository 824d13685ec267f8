#include "core/diff/Alignment.h"

#include "core/explain/ClusterDims.h"
#include "core/text/Subsequence.h"
#include "core/text/Tokens.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <set>

namespace lanescope::diff {
namespace {

using text::Pair;
using text::Token;

/// A line without an identity gets a key that matches nothing.
std::size_t identityKey(const Line& line) {
  return line.key.empty() ? std::hash<const Line*>()(&line) : std::hash<std::string>()(line.key);
}

/// MLIR's printer makes up every name.
bool isNumbered(std::string_view name, const Line& line) {
  if (line.language == trace::Language::Mlir)
    return name.starts_with('%') || name.starts_with('^');
  return name.size() > 1 && name[0] == '%' &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

std::string nameIn(const Token& token, std::string_view line) {
  return (token.kind == Token::Kind::Label ? "%" : "") + std::string(token.in(line));
}

/// The line without its value numbers.
std::size_t textKey(const Line& line) {
  work::checkStop();
  std::string key;
  for (const Token& token : tokensOf(line))
    if (const std::string word = nameIn(token, line.text); !isNumbered(word, line))
      key.append(word).push_back(' ');
  return std::hash<std::string>()(key);
}

/// What sort of line it is: lines of one sort are worth showing as a change of words.
std::size_t sortKey(const Line& line) {
  work::checkStop();
  if (line.kind == Line::Kind::Attribute)
    return textKey(line);
  const auto tokens = tokensOf(line);
  const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
  const bool byOpcode = opcode != tokens.end() && line.kind != Line::Kind::Argument;
  return std::hash<std::string_view>()(byOpcode ? opcode->in(line.text) : "") +
         static_cast<std::size_t>(line.kind) + (line.text.empty() ? 1U << 8 : 0);
}

/// Adds, in each gap between `pairs`, the lines that `keyOf` finds common.
std::vector<Pair> fillGaps(const Listing& before, const Listing& after, std::vector<Pair> pairs,
                           std::size_t (*keyOf)(const Line&)) {
  const auto keys = [&](const Listing& listing, std::size_t from, std::size_t to) {
    text::Keys result;
    std::ranges::transform(std::span(listing).subspan(from, to - from), std::back_inserter(result),
                           keyOf);
    return result;
  };
  std::vector<Pair> filled;
  Pair from;
  pairs.emplace_back(before.size(), after.size());
  for (const Pair& to : pairs) {
    if (from.first < to.first && from.second < to.second)
      for (const auto& [left, right] : text::commonSubsequence(keys(before, from.first, to.first),
                                                               keys(after, from.second, to.second)))
        filled.emplace_back(from.first + left, from.second + right);
    filled.push_back(to);
    from = {to.first + 1, to.second + 1};
  }
  filled.pop_back();
  return filled;
}

/// The keys of what a numbered value of the listing before is called after. In MLIR, regions side
/// by side use the same names, so there may be several.
struct NewNames {
  void add(const std::string& name) {
    const std::size_t key = std::hash<std::string>()(name);
    first = all.empty() ? key : first;
    all.insert(key);
  }

  std::size_t first = 0;
  std::set<std::size_t> all;
};
using Renumbering = std::unordered_map<std::string, NewNames>;

Renumbering renumber(const Listing& before, const Listing& after, const std::vector<Pair>& pairs) {
  std::unordered_map<std::string_view, const Line*> byKey;
  for (const Line& line : after)
    if (!line.key.empty())
      byKey.emplace(line.key, &line);
  std::vector<const Line*> partners(before.size());
  for (const auto& [left, right] : pairs)
    partners[left] = &after[right];

  Renumbering numbers;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Line& line = before[i];
    const Line* partner = partners[i];
    if (const auto moved = byKey.find(line.key);
        moved != byKey.end() && (!partner || !isNumbered(partner->defines, *partner)))
      partner = moved->second;
    if (isNumbered(line.defines, line))
      numbers[line.defines].add(partner && isNumbered(partner->defines, *partner) ? partner->defines
                                                                                  : "");
    for (std::size_t extra = 0; extra < line.alsoDefines.size(); ++extra)
      numbers[line.alsoDefines[extra]].add(
          partner && extra < partner->alsoDefines.size() ? partner->alsoDefines[extra] : "");
  }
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
  work::checkStop();
  const auto oldTokens = tokensOf(before);
  const auto newTokens = tokensOf(after);
  const std::hash<std::string> hash;
  text::Keys newKeys;
  for (const Token& token : newTokens)
    newKeys.push_back(hash(nameIn(token, after.text)));
  text::Keys oldKeys;
  for (const Token& token : oldTokens) {
    const std::string word = nameIn(token, before.text);
    const auto renamed = numbers.find(word);
    const std::size_t place = oldKeys.size();
    oldKeys.push_back(renamed == numbers.end() ? hash(word) : renamed->second.first);
    if (renamed != numbers.end() && place < newKeys.size() &&
        renamed->second.all.contains(newKeys[place]))
      oldKeys.back() = newKeys[place];
  }
  if (oldKeys == newKeys)
    return;
  const auto common = text::commonSubsequence(oldKeys, newKeys);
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

std::vector<Row> rowsOf(const Listing& before, const Listing& after,
                        const std::vector<Pair>& pairs) {
  std::vector<Row> rows;
  Pair next;
  const auto addUnpaired = [&](Pair upTo) {
    while (next.first < upTo.first)
      rows.push_back({.before = next.first++});
    while (next.second < upTo.second)
      rows.push_back({.after = next.second++});
  };
  for (const Pair& pair : pairs) {
    addUnpaired(pair);
    rows.push_back({next.first++, next.second++});
  }
  addUnpaired({before.size(), after.size()});
  return rows;
}

/// Machine instructions from dumps have no sources. Assembly spells most of them alike, and what
/// lies between two such stands side by side.
std::vector<Row> alignMachineCode(const Listing& before, const Listing& after) {
  const auto opcodeKey = [](const Line& line) {
    constexpr std::size_t telling = 6;
    const auto tokens = tokensOf(line);
    const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
    if (!line.instruction.valid() || opcode == tokens.end())
      return std::hash<const Line*>()(&line);
    std::string start(opcode->in(line.text).substr(0, telling));
    std::ranges::transform(start, start.begin(), [](unsigned char c) { return std::tolower(c); });
    return std::hash<std::string>()(start);
  };
  std::vector<Pair> anchors = fillGaps(before, after, {}, opcodeKey);
  anchors.emplace_back(before.size(), after.size());
  std::vector<Pair> pairs;
  for (Pair next; const Pair& anchor : anchors) {
    while (next.first < anchor.first && next.second < anchor.second)
      pairs.emplace_back(next.first++, next.second++);
    pairs.push_back(anchor);
    next = {anchor.first + 1, anchor.second + 1};
  }
  pairs.pop_back();
  return rowsOf(before, after, pairs);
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
  std::vector<Row> rows = rowsOf(before, after, pairs);
  for (Row& row : rows)
    if (row.before == Row::noLine || row.after == Row::noLine)
      row.edit = row.before == Row::noLine ? Edit::Added : Edit::Removed;
    else if (before[row.before].text != after[row.after].text || !numbers.empty())
      markWords(before[row.before], after[row.after], numbers, row);
  return rows;
}

std::vector<Row> alignLanguages(const trace::Trace& trace, trace::StepIndex stepBefore,
                                const Listing& before, const Listing& after) {
  const bool machine = before.front().language == trace::Language::Mir ||
                       after.front().language == trace::Language::Mir;
  if (machine && trace.step(stepBefore).inferred)
    return alignMachineCode(before, after);
  const auto keys = [&](const Listing& listing) {
    text::Keys result;
    for (const Line& line : listing)
      result.push_back(line.instruction.valid()
                           ? explain::ancestorAt(trace, line.instruction, stepBefore).value
                       : line.kind == Line::Kind::Label ? std::hash<const Line*>()(&line)
                                                        : identityKey(line));
    return result;
  };
  // What lies between two such pairs stands side by side, so that neither half is mostly blank.
  return rowsOf(before, after,
                fillGaps(before, after, text::commonSubsequence(keys(before), keys(after)),
                         [](const Line& line) -> std::size_t {
                           return line.instruction.valid() ? std::hash<const Line*>()(&line) : 0;
                         }));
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
    if (const trace::Language language = listing->back().language; leading < keys.size())
      listing->insert(next, {.text = (language == trace::Language::Mlir ? "// " : "; ") +
                                     std::to_string(keys.size() - leading) +
                                     " more attributes differ, below",
                             .key = "more",
                             .language = language});
  }
}

} // namespace lanescope::diff
