#include "core/input/Demangled.h"

#include "core/text/Lines.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <string_view>
#include <utility>

namespace lanescope::input {
namespace {

using text::nowhere;
constexpr std::string_view anonymous = "(anonymous namespace)";

bool isLetter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || c == '_';
}

std::size_t lengthOfPlain(std::string_view text) {
  return std::ranges::find_if_not(
             text, [](char c) { return isLetter(c) || c == '.' || c == '$' || c == '-'; }) -
         text.begin();
}

/// Of the piece of a C++ name at the front: a word, a mark, or all within a pair of brackets. Zero
/// for what can only be IR.
std::size_t lengthOfPiece(std::string_view text) {
  constexpr std::string_view function = "operator";
  if (text.starts_with("operator()") || text.starts_with("operator[]"))
    return function.size() + 2;
  if (text.starts_with(function) && lengthOfPlain(text) <= function.size() + 2)
    return std::min(text.find_first_not_of("+-*/%^&|~!=<>,", function.size()), text.size());
  if (const std::size_t plain = lengthOfPlain(text); plain > 0 || text.empty())
    return plain;
  if (std::string_view(" :*&~'").find(text.front()) != nowhere)
    return 1;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    depth += static_cast<int>(std::string_view("(<[{").find(c) != nowhere) -
             static_cast<int>(std::string_view(")>]}").find(c) != nowhere);
    if (c == '%' || c == '@' || c == '"' || (at == 0 && depth <= 0))
      return 0;
    if (depth == 0)
      return at + 1;
  }
  return 0;
}

/// Of the demangled name that follows an `@`; zero if the name is IR's own.
std::size_t lengthOfName(std::string_view text, bool startsLine) {
  if (const std::size_t end = text.find(" = "); startsLine)
    return end == nowhere || text.starts_with('"') ||
                   lengthOfPlain(text) == text::trim(text.substr(0, end)).size()
               ? 0
               : end;
  std::size_t sure = 0;

  bool afterParameters = false;
  for (std::size_t at = 0, length = 0; at < text.size(); at += length) {
    const std::string_view rest = text.substr(at);
    // C++'s parameters, and then IR's. No IR has two such lists in a row.
    if (afterParameters && rest.starts_with('('))
      return at;
    length = lengthOfPiece(rest);
    if (length == 0)
      break;
    const std::string_view piece = rest.substr(0, length);
    const bool qualifies = piece == " " || piece == "const" || piece == "volatile" ||
                           piece == "&" || piece.starts_with("[clone") || piece.starts_with('.') ||
                           piece.starts_with("(.");
    afterParameters =
        (piece.starts_with('(') && piece != anonymous) || (afterParameters && qualifies);

    if (text.substr(0, at).ends_with("::") || (sure == at && piece.starts_with('<')))
      sure = piece.starts_with('(') ? sure : at + length;
  }
  return sure;
}

/// Its words joined by underscores, without a function's return type.
std::string identifierFor(std::string_view name, bool withParameters) {
  std::string kept;
  const bool function = name.find(')') != nowhere && name.find(")::") == nowhere;
  for (std::size_t length = 0; !name.empty(); name.remove_prefix(length)) {
    length = std::max<std::size_t>(lengthOfPiece(name), 1);
    const std::string_view piece = name.substr(0, length);
    if (piece == " " && function && !kept.ends_with("operator") && kept.find('(') == nowhere)
      kept.clear();
    else if (piece != anonymous)
      kept += piece.starts_with('(') && !withParameters ? "()" : piece;
  }
  std::string identifier;
  for (const char c : kept)
    if (isLetter(c))
      identifier += c;
    else if (!identifier.empty() && !identifier.ends_with('_'))
      identifier += '_';
  if (identifier.ends_with('_') && !kept.substr(0, kept.find('(')).ends_with('_'))
    identifier.pop_back();
  return identifier.empty() || std::isdigit(static_cast<unsigned char>(identifier.front()))
             ? '_' + identifier
             : identifier;
}

/// Calls `visit` with the text after each `@`, or `$` of a comdat, outside strings and comments. It
/// returns how much of that to pass over.
template <typename Visit>
void forEachName(std::string_view listing, Visit visit) {
  for (const std::string_view line : text::splitLines(listing))
    for (std::size_t at = 0; (at = line.find_first_of("@$\";", at)) != nowhere && line[at] != ';';
         ++at) {
      if (line[at] == '"')
        at = std::min(line.find('"', at + 1), line.size());
      else if (line[at] == '@' || at == 0 || line[at - 1] == '(')
        at += visit(line.substr(at + 1), at == text::indentationOf(line));
    }
}

} // namespace

bool quoteDemangledLabels(std::string& listing) {
  std::set<std::string_view> labels;
  std::set<std::size_t, std::greater<>> lengths;
  const auto labelOf = [](std::string_view line) {
    const std::string_view code = text::trim(line.substr(0, line.find(';')));
    const bool demangled = text::indentationOf(line) == 0 && code.ends_with(':') &&
                           code.find('(') != nowhere && code.find_first_of("\"%@") == nowhere;
    return demangled ? code.substr(0, code.size() - 1) : std::string_view();
  };
  const std::vector<std::string_view> lines = text::splitLines(listing);
  for (const std::string_view line : lines)
    if (const std::string_view label = labelOf(line); !label.empty()) {
      labels.insert(label);
      lengths.insert(label.size());
    }
  if (labels.empty())
    return false;
  std::string result;
  for (std::string_view line : lines) {
    const auto quote = [&](std::size_t length) {
      result.append("\"").append(line.substr(0, length)).append("\"");
      line.remove_prefix(length);
    };
    if (const std::size_t length = labelOf(line).size(); length > 0)
      quote(length);
    for (std::size_t at = 0; (at = line.find('%')) != nowhere;) {
      result.append(line.substr(0, at + 1));
      line.remove_prefix(at + 1);
      if (const auto length = std::ranges::find_if(lengths,
                                                   [&](std::size_t each) {
                                                     return each <= line.size() &&
                                                            labels.contains(line.substr(0, each));
                                                   });
          length != lengths.end())
        quote(*length);
    }
    result.append(line).push_back('\n');
  }
  listing = std::move(result);
  return true;
}

std::vector<std::string> renameDemangled(std::string& listing) {
  constexpr std::size_t longest = 1 << 14;
  std::vector<std::string_view> names;
  std::map<std::string_view, std::string> renamed;
  forEachName(listing, [&](std::string_view rest, bool startsLine) {
    const std::string_view name = rest.substr(0, lengthOfName(rest.substr(0, longest), startsLine));
    if (!name.empty() && renamed.try_emplace(name).second)
      names.push_back(name);
    return name.size();
  });
  if (names.empty())
    return {};

  // A name whose address is taken has nothing to mark its end, but it is known from elsewhere.
  std::set<std::size_t, std::greater<>> lengths;
  for (const std::string_view name : names)
    lengths.insert(name.size());
  std::vector<std::string_view> uses;
  std::set<std::string> taken;
  forEachName(listing, [&](std::string_view rest, bool) -> std::size_t {
    for (const std::size_t length : lengths)
      if (length > lengthOfPlain(rest) && renamed.contains(rest.substr(0, length)))
        return uses.emplace_back(rest.substr(0, length)).size();
    taken.emplace(rest.substr(0, lengthOfPlain(rest)));
    return 0;
  });

  const std::set<std::string_view> used(uses.begin(), uses.end());
  std::erase_if(names, [&](std::string_view name) { return !used.contains(name); });

  std::map<std::string, int> overloads;
  for (const std::string_view name : names)
    ++overloads[identifierFor(name, false)];
  std::vector<std::string> renamings;
  for (const std::string_view name : names) {
    const std::string stem = identifierFor(name, overloads[identifierFor(name, false)] > 1);
    std::string& identifier = renamed[name] = stem;
    for (int number = 2; !taken.insert(identifier).second; ++number)
      identifier = stem + '_' + std::to_string(number);
    renamings.push_back('@' + std::string(name) + " to @" + identifier);
  }

  // A constructor has two symbols that demangle alike, of which the first calls the second.
  std::map<std::pair<std::string_view, char>, int> headings;
  std::map<std::string_view, int> twins;
  const auto startOfLine = [&](std::string_view use) {
    const auto at = static_cast<std::size_t>(use.data() - listing.data());
    const std::size_t start = listing.rfind('\n', at) + 1;
    return text::trim(std::string_view(listing).substr(start, at - start));
  };
  const auto isHeading = [](std::string_view start) {
    return start == "$" || ((start.starts_with("define ") || start.starts_with("declare ")) &&
                            start.find('@') == start.size() - 1);
  };
  for (const std::string_view use : uses)
    if (const std::string_view start = startOfLine(use); isHeading(start) && start != "$")
      ++twins[use];

  std::string result;
  const char* copied = listing.data();
  std::string_view inside;
  for (const std::string_view use : uses) {
    const std::string_view start = startOfLine(use);
    const std::string_view passed(copied, use.data());
    inside = passed.find("\n}") == nowhere ? inside : "";
    int number = 1;
    if (isHeading(start)) {
      number = ++headings[{use, start.back()}];
      inside = start.starts_with("define ") && number == 1 ? use : "";
    } else if (use == inside && twins[use] > 1) {
      number = 2;
    }
    result.append(passed).append(renamed[use]);
    if (number > 1)
      result += "__" + std::to_string(number);
    copied = use.data() + use.size();
  }
  result.append(copied, std::as_const(listing).data() + listing.size());
  listing = std::move(result);
  return renamings;
}

} // namespace lanescope::input
