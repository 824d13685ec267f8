#include "core/source/Macros.h"

#include "core/text/Lines.h"

#include <algorithm>
#include <utility>

namespace lanescope::source {
namespace {

/// With the blank that stood before it, if one did.
std::string wordAt(const Outline& code, std::size_t token) {
  const bool apart = code.bytesOf({token - 1, token}).end < code.bytesOf({token, token}).begin;
  return (apart ? " " : "") + std::string(code[token]);
}

/// As the preprocessor parts them: only round brackets hold a comma. From `most` on they are one.
std::vector<std::string> argumentsIn(const Outline& code, Span list, std::size_t most) {
  std::vector<std::string> arguments(1);
  int depth = 0;
  for (std::size_t i = list.begin; i < list.end; ++i) {
    depth += code[i] == "(" ? 1 : code[i] == ")" ? -1 : 0;
    if (code[i] == "," && depth == 0 && arguments.size() < most)
      arguments.emplace_back();
    else
      arguments.back() += arguments.back().empty() ? std::string(code[i]) : wordAt(code, i);
  }
  arguments.resize(most);
  return arguments;
}

} // namespace

void Macros::learn(const Outline& code) {
  for (const Span bytes : code.directives()) {
    // To an outline, # would begin a directive.
    std::string line = code.text().substr(bytes.begin + 1, bytes.end - bytes.begin - 1);
    std::ranges::replace(line, '#', '@');
    const Outline words(std::move(line));
    if (words[0] != "define")
      continue;
    const std::size_t start = wordAt(words, 2) == "(" ? words.next(2) : 2;
    const auto [entry, isNew] = macros_.try_emplace(std::string(words[1]));
    Macro& macro = entry->second;
    macro.expandable = isNew && start > 2;
    for (std::size_t i = 3; i + 1 < start; ++i)
      if (words.isName(i))
        macro.parameters.emplace_back(words[i]);
      else if (words[i] == "." && isOneOf(words[i - 1], {"(", ","}))
        macro.parameters.emplace_back("__VA_ARGS__");
    for (std::size_t i = start; i < words.size(); ++i)
      if (words.textOf({i, i + 3}) == "<<<") {
        macro.body.emplace_back("<<<");
        i += 2;
      } else if (words.textOf({i, i + 2}) == "@@") {
        macro.body.emplace_back("##");
        ++i;
      } else {
        macro.body.push_back(words[i] == "@" ? "#" : wordAt(words, i));
      }
  }
}

void Macros::addThoseHolding(Vocabulary::Names& names) const {
  const auto isNamed = [&](const std::string& word) { return names.contains(text::trim(word)); };
  for (std::size_t before = 0; std::exchange(before, names.size()) < names.size();)
    for (const auto& [name, macro] : macros_)
      if (std::ranges::any_of(macro.body, isNamed))
        names.insert(name);
}

std::optional<Edit> Macros::expand(const Outline& code, std::size_t byte,
                                   const Vocabulary& words) const {
  const std::size_t name = code.tokenAt(byte);
  const auto found = macros_.find(code[name]);
  const Outline::Declaration* around = code.declarationAround(name);
  if (found == macros_.end() || !found->second.expandable || !around ||
      !words.templates.contains(code[name]) || code[name + 1] != "(" ||
      code.next(name + 1) == name + 2)
    return std::nullopt;
  for (std::size_t i = around->whole.begin; i <= name; ++i)
    if ((i == name || !around->body || i < around->body->begin) &&
        words.deviceMarks.contains(code[i]))
      return std::nullopt;

  const auto& [parameters, body, expandable] = found->second;
  const Span use{name, code.next(name + 1)};
  const std::vector<std::string> arguments =
      argumentsIn(code, {name + 2, use.end - 1}, parameters.size());
  std::string text;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const std::string_view word = text::trim(body[i]);
    const auto parameter = std::ranges::find(parameters, word);
    const std::string value =
        parameter == parameters.end()
            ? std::string(word)
            : arguments[static_cast<std::size_t>(parameter - parameters.begin())];
    const std::string_view before = i > 0 ? std::string_view(body[i - 1]) : "";
    if (before == "#") // No kernel can see a string of the host's.
      text += "\"\"";
    else if (before == "##" && text.ends_with(',') && value.empty())
      text.pop_back();
    else if (!isOneOf(word, {"#", "##"}))
      text += (before != "##" && body[i].starts_with(' ') ? " " : "") + value;
  }
  return Edit{code.bytesOf(use), text};
}

} // namespace lanescope::source
