#include "core/input/Mend.h"

#include "core/input/Demangled.h"
#include "core/input/StandIns.h"
#include "core/text/Lines.h"

#include <QRegularExpression>
#include <algorithm>
#include <map>
#include <set>

namespace lanescope::input {
namespace {

using Kind = Word::Kind;
using Names = std::vector<std::string>;

/// `part` lies in `text`.
void blankOut(std::string& text, std::string_view part) {
  const auto start = text.begin() + (part.data() - text.data());
  std::replace_if(start, start + std::ssize(part), [](char c) { return c != '\n'; }, ' ');
}

/// Blanks a report's words between the functions, and what it quotes there. Returns their lines.
Names dropProse(std::string& text) {
  static const QRegularExpression code(
      R"(^\s*(;|$|(define|declare)\s.*@|target (triple|datalayout)|source_filename\s*=|module asm)"
      R"(|attributes #|uselistorder|[@$!^]\S.* = |%.* = type\b))");
  static const QRegularExpression prose(
      R"(^\s*([A-Z][a-z]*\b[ ,:.!?']|[A-Z][a-z]+\s*$|\S*[$>\x{276f}] |(\.\.\.|\x{2026}|\[\.\.\.\])\s*$|LLVM ERROR)"
      R"(|\S*\b(opt|llc)(-\d+)?:? |(error|warning): |[a-z]+( [a-z`']+)*:\s*$|```|#+ ))");
  static const QRegularExpression definition(R"(^\s*define\s[^@]*(@[^(]*\(.*)\{\s*(;.*)?$)");
  const std::vector<std::string_view> lines = text::splitLines(text);
  std::vector<std::size_t> dropped;
  std::set<QString> defined;
  bool inBody = false;
  bool inProse = false;
  for (std::size_t number = 0; number < lines.size(); ++number) {
    if (inBody) {
      inBody = !text::trim(lines[number]).starts_with('}');
      continue;
    }
    const QString line = QString::fromUtf8(lines[number].data(), std::ssize(lines[number]));
    if (!line.contains(code)) {
      inProse = inProse || line.contains(prose);
      if (inProse)
        dropped.push_back(number);
    } else if (const auto function = definition.match(line); function.hasMatch()) {
      inBody = true;
      // The same function again, after some words, is what a tool made of it.
      if (!defined.insert(function.captured(1).section('(', 0, 0)).second && inProse)
        for (number = dropped.back(); number + 1 < lines.size();)
          dropped.push_back(++number);
      inProse = false;
    }
  }
  Names ranges;
  for (std::size_t i = 0, first = 0; i < dropped.size() && !defined.empty(); ++i) {
    blankOut(text, lines[dropped[i]]);
    if (i + 1 < dropped.size() && dropped[i + 1] <= dropped[i] + 2)
      continue;
    ranges.push_back(std::to_string(dropped[first] + 1) +
                     (i > first ? '-' + std::to_string(dropped[i] + 1) : ""));
    first = i + 1;
  }
  return ranges;
}

/// Such as `!7` or `#7`.
bool isNumbered(const Word& word, char sigil) {
  return word.text.size() > 1 && word.text.front() == sigil &&
         word.text.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

/// The nodes that are not defined, and those that lead to one.
std::set<std::string_view> brokenNodes(const Words& words) {
  std::set<std::string_view> defined;
  std::multimap<std::string_view, std::string_view> users;
  for (std::size_t at = 0; at < words.size(); ++at)
    if (isNumbered(words[at], '!') && words[at + 1] == "=")
      defined.insert(words[at].text);
    else if (isNumbered(words[at], '!'))
      users.emplace(words[at].text, words[words.startOfLine(at)].text);
  std::vector<std::string_view> waiting;
  for (const auto& [node, user] : users)
    if (!defined.contains(node))
      waiting.push_back(node);
  std::set<std::string_view> broken;
  while (!waiting.empty()) {
    const std::string_view node = waiting.back();
    waiting.pop_back();
    if (broken.insert(node).second)
      for (auto [user, end] = users.equal_range(node); user != end; ++user)
        if (defined.contains(user->second))
          waiting.push_back(user->second);
  }
  return broken;
}

/// Returns the kinds of metadata that were dropped.
Names dropMissingMetadata(std::string& text) {
  const Words words(text);
  const std::set<std::string_view> broken = brokenNodes(words);
  std::set<std::string> kinds;
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!broken.contains(words[at].text))
      continue;
    const std::size_t start = words.startOfLine(at);
    const std::size_t end = words.endOfLine(at);
    const std::string_view line = words.between(start, end);
    const bool hint = line.find("@llvm.dbg.") != std::string_view::npos ||
                      line.find("@llvm.experimental.noalias.") != std::string_view::npos;
    if (words[start].kind == Kind::Metadata || hint) { // A definition, or a debug record.
      if (!isNumbered(words[start], '!') && !hint)
        kinds.emplace(words[start].text);
      parts.push_back(line);
      at = end - 1;
    } else if (words[at - 1].kind == Kind::Metadata) {
      kinds.emplace(words[at - 1].text);
      parts.push_back(words.between(words[at - 2] == "," ? at - 2 : at - 1, at + 1));
    }
  }
  for (const std::string_view part : parts)
    blankOut(text, part);
  return kinds.empty() && !parts.empty() ? Names{"hints"} : Names(kinds.begin(), kinds.end());
}

/// From the call of the global at `callee`; empty if that is no call.
std::string functionDeclaration(const Words& words, std::size_t callee) {
  std::size_t at = words.startOfLine(callee);
  while (at < callee && !words[at].isAmong({"call", "invoke"}))
    ++at;
  // Flags, a convention and attributes come before the type.
  std::string convention;
  while (at < callee && words.skipType(at) == at) {
    if (const std::string_view word = words[at].text;
        word.ends_with("cc") || word.starts_with("spir_") || word.starts_with("ptx_") ||
        word.starts_with("amdgpu_"))
      convention = std::string(word) + ' ';
    at = words.skip(at);
  }
  if (at >= callee || words.skipType(at) != callee || words[callee + 1] != "(")
    return "";
  const std::string name(words[callee].text);
  for (std::size_t open = at; open < callee; open = words.skip(open))
    if (words[open] == "(" && words.skip(open) == callee && words[open - 1] != "addrspace" &&
        words[open - 1] != "target") // The call spells the function's whole type.
      return "declare " + convention + std::string(words.between(at, open)) + ' ' + name +
             std::string(words.between(open, callee));
  std::string parameters;
  for (const std::size_t argument : words.items(callee + 2))
    parameters.append(parameters.empty() ? "" : ", ")
        .append(words.between(argument, words.skipType(argument)));
  return "declare " + convention + std::string(words.between(at, callee)) + ' ' + name + '(' +
         parameters + ')';
}

/// " addrspace(3)" for the global in `ptr addrspace(3) noundef @g`, or nothing.
std::string addressSpaceOf(const Words& words, std::size_t global) {
  constexpr std::size_t farthest = 24;
  // The second operand of a comparison, and a phi's, have their type further back.
  const bool bare = words[global - 1].isAmong({",", "["});
  for (std::size_t at = global - 1; !words[at + 1].startsLine && (bare || global - at < farthest);
       --at) {
    if (words[at] == "addrspace")
      return ' ' + std::string(words.between(at, words.skip(at + 1)));
    if (words[at] == "ptr" || (!bare && words[at] == ",") ||
        (words[at] == "*" && words[at - 4] != "addrspace"))
      break;
  }
  return "";
}

struct Supplies {
  std::string text;
  Names globals;
};

Supplies declareMissing(const Words& words) {
  std::set<std::string> known;
  std::map<std::string, std::string> comdats;
  std::string owner;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Word& word = words[at];
    if (word.startsLine)
      owner.clear();
    if (word.kind == Kind::Global && owner.empty() &&
        (word.startsLine || words[words.startOfLine(at)].isAmong({"define", "declare"}))) {
      owner = word.text.substr(1);
      known.insert(text::unquoteName(word.text));
    } else if (word == "comdat" && words[at - 1] == "=") {
      comdats[std::string(words.between(words.startOfLine(at), at - 1))] = "";
    } else if (word == "comdat") {
      comdats.try_emplace(words[at + 1] == "("
                              ? std::string(words.between(at + 2, words.skip(at + 1) - 1))
                              : '$' + owner,
                          " = comdat any\n");
    }
  }
  Supplies supplies;
  for (const auto& [name, definition] : comdats)
    supplies.text += definition.empty() ? "" : name + definition;

  // A call says the most about a global, so those come first. Unnamed ones must be in order.
  std::map<std::pair<std::size_t, std::string>, std::string> declarations;
  for (const bool calls : {true, false})
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (words[at].kind != Kind::Global || known.contains(text::unquoteName(words[at].text)))
        continue;
      const std::string name(words[at].text);
      const std::string declaration =
          calls ? functionDeclaration(words, at)
                : name + " = external" + addressSpaceOf(words, at) + " global [0 x i8]";
      if (declaration.empty())
        continue;
      known.insert(text::unquoteName(name));
      supplies.globals.push_back(name);
      declarations[{isNumbered(words[at], '@') ? name.size() : 0, name}] = declaration;
    }
  for (const auto& entry : declarations)
    supplies.text += entry.second + '\n';
  return supplies;
}

Names missingAttributes(const Words& words) {
  std::set<std::string> missing;
  for (const bool defines : {false, true})
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (isNumbered(words[at], '#') && !defines)
        missing.emplace(words[at].text);
      else if (isNumbered(words[at], '#') && words[at - 1] == "attributes")
        missing.erase(std::string(words[at].text));
    }
  return {missing.begin(), missing.end()};
}

} // namespace

Mended mendLlvm(std::string_view original) {
  Mended mended{std::string(original)};
  std::string& text = mended.text;
  const auto tell = [&](const std::string& deed, const Names& names) {
    if (!names.empty())
      mended.deeds.push_back(deed + listOf(names));
  };
  tell("left out the text that is not IR, at line ", dropProse(text));
  if (quoteDemangledLabels(text))
    mended.deeds.emplace_back("put demangled labels in quotes");
  tell("renamed ", renameDemangled(text));
  tell("dropped the metadata that is not defined: ", dropMissingMetadata(text));

  const Words words(text);
  mended.lostAttributes = listOf(missingAttributes(words));
  const Supplies supplies = declareMissing(words);
  Names unknown = supplies.globals;
  // LLVM gives an intrinsic its attributes, so nothing is lost with its declaration.
  std::erase_if(unknown, [](const std::string& name) { return name.starts_with("@llvm."); });
  tell("declared, with no attributes, ", unknown);
  if (unknown.empty() && !supplies.text.empty())
    mended.deeds.emplace_back(supplies.globals.empty() ? "defined the missing comdats"
                                                       : "declared the intrinsics");
  std::string types;
  Names typeNames;
  for (const auto& [name, definition] : standInTypes(words)) {
    types.append(name).append(" = type ").append(definition).push_back(' ');
    typeNames.push_back(name);
  }
  tell("made up a layout, so sizes and offsets are not the real ones, for ", typeNames);
  // The parser must know a type's size where it is used, so the types share a line with what
  // follows.
  std::size_t first = 0;
  while (first < words.size() && words[first].isAmong({"target", "source_filename"}))
    first = words.endOfLine(first);
  if (first < words.size())
    text.insert(static_cast<std::size_t>(words[first].text.data() - text.data()), types);
  if (!supplies.text.empty())
    text += '\n' + supplies.text;
  return mended;
}

} // namespace lanescope::input
