#include "core/source/Outline.h"

#include "core/text/Lines.h"

#include <algorithm>
#include <cctype>

namespace lanescope::source {
namespace {

bool isDigit(char c) {
  return std::isdigit(static_cast<unsigned char>(c)) != 0;
}

bool isInName(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

std::size_t after(std::string_view text, std::string_view mark, std::size_t from) {
  const std::size_t at = text.find(mark, from);
  return at == std::string_view::npos ? text.size() : at + mark.size();
}

/// At the first line break that no backslash continues.
std::size_t endOfLine(std::string_view text, std::size_t at) {
  for (; (at = text.find('\n', at)) != std::string_view::npos; ++at)
    if (const std::string_view line = text.substr(0, at);
        !line.ends_with('\\') && !line.ends_with("\\\r"))
      return at;
  return text.size();
}

/// After the blank or the comment that begins here; the byte itself if none does.
std::size_t afterGap(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  return rest.starts_with("//")   ? endOfLine(text, at)
         : rest.starts_with("/*") ? after(text, "*/", at + 2)
         : std::isspace(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '\\' ? at + 1
                                                                                     : at;
}

std::size_t afterToken(std::string_view text, std::size_t begin) {
  std::size_t at = begin;
  while (at < text.size() && (isInName(text[at]) || (text[at] == '\'' && isDigit(text[begin]))))
    ++at;
  if (text.substr(at).starts_with('"') &&
      isOneOf(text.substr(begin, at - begin), {"R", "LR", "uR", "UR", "u8R"})) {
    const std::size_t open = std::min(text.find('(', at), text.size());
    return after(text, ')' + std::string(text.substr(at + 1, open - at - 1)) + '"', open);
  }
  if (at > begin)
    return at;
  if (const char quote = text[at]; quote == '"' || quote == '\'') {
    for (++at; at < text.size() && text[at] != quote && text[at] != '\n';)
      at += text[at] == '\\' ? 2 : 1;
    return std::min(at < text.size() && text[at] == quote ? at + 1 : at, text.size());
  }
  return at + (isOneOf(text.substr(at, 2), {"::", "->", "==", "!="}) ? 2 : 1);
}

std::size_t endOfDirective(std::string_view text, std::size_t at) {
  for (std::size_t end = endOfLine(text, at); at < end;) {
    const std::size_t gap = afterGap(text, at);
    at = gap > at ? gap : afterToken(text, at);
    if (at > end) // A comment goes on over the line's end.
      end = endOfLine(text, at);
  }
  return at;
}

/// Such as `__launch_bounds__`, whose brackets hold no parameters.
bool isAttribute(std::string_view word) {
  return (word.starts_with("__") && word.ends_with("__")) ||
         isOneOf(word, {"alignas", "decltype", "__declspec", "noexcept"});
}

} // namespace

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

Outline::Outline(std::string text) : text_(std::move(text)) {
  for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;)
    lineStarts_.push_back(++at);
  tokenise();
  pairBrackets();
  readScope({0, size()}, nullptr, 0);
}

void Outline::tokenise() {
  // Where both arms of an #if open a brace, only the first arm's may count.
  struct Conditional {
    int depthBefore = 0;
    bool skipping = false;
  };
  std::vector<Conditional> open;
  int depth = 0;
  for (std::size_t at = 0; at < text_.size();) {
    const std::size_t begin = at;
    if (at = afterGap(text_, begin); at > begin)
      continue;
    if (text_[begin] == '#') {
      at = endOfDirective(text_, begin);
      directives_.push_back({begin, at});
      const std::string_view rest =
          text::trim(std::string_view(text_).substr(begin + 1, at - begin - 1));
      const bool skipping = !open.empty() && open.back().skipping;
      if (rest.starts_with("if"))
        open.push_back({depth, skipping || rest == "if 0"});
      else if (rest.starts_with("el") && !open.empty())
        open.back().skipping =
            (open.size() > 1 && open[open.size() - 2].skipping) || depth != open.back().depthBefore;
      else if (rest.starts_with("endif") && !open.empty())
        open.pop_back();
      continue;
    }
    at = afterToken(text_, begin);
    if (!open.empty() && open.back().skipping)
      continue;
    tokens_.push_back({begin, at});
    depth += text_[begin] == '{' ? 1 : text_[begin] == '}' ? -1 : 0;
  }
}

// A round or square bracket that is never closed stands alone. A brace runs to the file's end.
void Outline::pairBrackets() {
  partners_.resize(size());
  std::vector<std::size_t> braces;
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < size(); ++i) {
    partners_[i] = i;
    const std::string_view word = (*this)[i];
    const auto inBrace = [&] {
      return !others.empty() && (braces.empty() || others.back() > braces.back());
    };
    if (word == "{") {
      partners_[i] = size();
      braces.push_back(i);
    } else if (word == "(" || word == "[") {
      others.push_back(i);
    } else if (word == "}" && !braces.empty()) {
      while (inBrace())
        others.pop_back();
      partners_[braces.back()] = i;
      braces.pop_back();
    } else if ((word == ")" || word == "]") && inBrace()) {
      partners_[others.back()] = i;
      others.pop_back();
    }
  }
}

std::string_view Outline::operator[](std::size_t token) const {
  return token < size() ? textOf({token, token + 1}) : "";
}

bool Outline::isName(std::size_t token) const {
  const std::string_view word = (*this)[token];
  return !word.empty() && !isDigit(word.front()) && isInName(word.front()) && isInName(word.back());
}

Span Outline::bytesOf(Span tokens) const {
  const std::size_t begin = tokens.begin < size() ? tokens_[tokens.begin].begin : text_.size();
  tokens.end = std::min(tokens.end, size());
  return {begin, tokens.empty() ? begin : tokens_[tokens.end - 1].end};
}

std::string_view Outline::textOf(Span tokens) const {
  const Span bytes = bytesOf(tokens);
  return std::string_view(text_).substr(bytes.begin, bytes.end - bytes.begin);
}

std::size_t Outline::tokenAt(std::size_t byte) const {
  const auto later = std::ranges::upper_bound(tokens_, byte, {}, &Span::begin);
  return later == tokens_.begin() ? 0 : static_cast<std::size_t>(later - tokens_.begin()) - 1;
}

std::size_t Outline::byteAt(int line, int column) const {
  if (line < 1 || line > std::ssize(lineStarts_))
    return text_.size();
  return std::min(lineStarts_[static_cast<std::size_t>(line) - 1] +
                      static_cast<std::size_t>(std::max(column, 1) - 1),
                  text_.size());
}

int Outline::lineOf(std::size_t token) const {
  return static_cast<int>(std::ranges::upper_bound(lineStarts_, bytesOf({token, token}).begin) -
                          lineStarts_.begin());
}

bool Outline::endsLine(std::size_t token) const {
  return lineOf(token + 1) > lineOf(token);
}

std::size_t Outline::next(std::size_t token) const {
  return token < size() ? std::min(partners_[token] + 1, size()) : token + 1;
}

bool Outline::opensLaunch(std::size_t token) const {
  return (*this)[token] == "<" && (*this)[token + 1] == "<" && (*this)[token + 2] == "<";
}

std::size_t Outline::afterAngles(std::size_t token) const {
  if ((*this)[token] != "<" || (*this)[token + 1] == "<")
    return token;
  int depth = 0;
  for (std::size_t i = token; !isOneOf((*this)[i], {"", ";", "{", "}", ")"}); i = next(i))
    if (depth += (*this)[i] == "<" ? 1 : (*this)[i] == ">" ? -1 : 0; depth == 0)
      return i + 1;
  return token;
}

std::size_t Outline::find(Span within, std::string_view word) const {
  while (!within.empty() && (*this)[within.begin] != word)
    within.begin = next(within.begin);
  return std::min(within.begin, within.end);
}

Span Outline::itemAround(Span list, std::size_t token) const {
  Span item = list;
  for (std::size_t i = list.begin; i < list.end; i = std::max(next(i), afterAngles(i)))
    if ((*this)[i] == "," && i >= token)
      return {item.begin, i};
    else if ((*this)[i] == ",")
      item.begin = i + 1;
  return item;
}

Outline::Declaration Outline::readDeclaration(Span rest) const {
  Declaration read{.whole = rest, .start = rest.begin};
  while ((*this)[read.start] == "template") {
    read.isTemplate = true;
    read.start = afterAngles(read.start + 1);
  }
  bool keyed = false;
  bool assigned = false;
  for (std::size_t i = read.start; i < rest.end; i = std::max(next(i), afterAngles(i))) {
    const std::string_view word = (*this)[i];
    const Span inside{i + 1, std::max(partners_[i], i + 1)};
    read.whole.end = std::min(next(i), rest.end);
    if (word == ";" || word == "}")
      break;
    if (isOneOf(word, {"struct", "class", "union"})) {
      keyed = keyed || (*this)[i - 1] != "enum";
    } else if (word == "=") {
      assigned = assigned || ((*this)[i - 1] != "operator" && (*this)[i - 2] != "operator");
    } else if (word == "(" && !read.parameters && !read.body && !assigned &&
               !isAttribute((*this)[i - 1])) {
      read.parameters = inside;
      // A macro that needs no semicolon.
      if (i == rest.begin + 1 && endsLine(inside.end) && isName(inside.end + 1) &&
          !isOneOf((*this)[inside.end + 1], {"const", "noexcept", "try"}))
        break;
    } else if (word == "{" && !assigned && !read.body) {
      if (read.parameters && !isOneOf((*this)[next(i)], {",", "{"})) {
        read.kind = Declaration::Kind::Function;
        read.body = inside;
        break;
      }
      if (keyed && !read.parameters) {
        read.kind = Declaration::Kind::Class;
        read.body = inside;
      }
    }
  }
  return read;
}

void Outline::readScope(Span scope, const Declaration* owner, int depth) {
  constexpr int deepest = 256; // As clang's own limit for brackets.
  while (!scope.empty() && depth < deepest) {
    const std::size_t at = scope.begin;
    if (isOneOf((*this)[at], {"public", "protected", "private"}) && (*this)[at + 1] == ":") {
      scope.begin += 2;
      continue;
    }
    std::size_t brace = at + 2;
    const bool named = (*this)[at] == "namespace" || (*this)[at + 1] == "namespace";
    if (named)
      for (brace = at; isName(brace) || (*this)[brace] == "::";)
        ++brace;
    if ((*this)[brace] == "{" && (named || (*this)[at + 1].starts_with('"'))) {
      readScope({brace + 1, partners_[brace]}, owner, depth + 1);
      scope.begin = next(brace);
      continue;
    }
    Declaration read = readDeclaration(scope);
    read.isMember = owner != nullptr;
    read.isTemplate = read.isTemplate || (owner && owner->isTemplate);
    declarations_.push_back(read);
    if (read.kind == Declaration::Kind::Class && read.body)
      readScope(*read.body, &read, depth + 1);
    scope.begin = std::max(read.whole.end, at + 1);
  }
}

const Outline::Declaration* Outline::declarationAround(std::size_t token) const {
  for (std::size_t i = declarations_.size(); i-- > 0;)
    if (declarations_[i].whole.holds(token))
      return &declarations_[i];
  return nullptr;
}

Outline::Statement Outline::statementAround(Span body, std::size_t token) const {
  for (std::size_t at = body.begin; at < body.end;) {
    const std::string_view word = (*this)[at];
    Statement statement{.whole = {at, at + 1}};
    const std::size_t open = at + ((*this)[at + 1] == "constexpr" ? 2 : 1);
    if (isOneOf(word, {"if", "for", "while", "switch", "catch"}) && (*this)[open] == "(" &&
        partners_[open] > open) {
      statement = {{at, next(open)}, Span{open + 1, partners_[open]}};
    } else if (isOneOf(word, {"case", "default"})) {
      statement.whole.end = find({at, body.end}, ":") + 1;
    } else if (isName(at) && (*this)[at + 1] == "(" && !isAttribute(word) &&
               !isOneOf(word, {"return", "else", "do"}) &&
               ((*this)[next(at + 1)] == "{" || isName(next(at + 1)))) {
      statement.whole.end = next(at + 1); // A macro that needs no semicolon, or is a loop's head.
    } else if (!isOneOf(word, {"{", "}", "else", "do", "try"})) {
      const std::size_t end = std::min(find({at, body.end}, ";") + 1, body.end);
      statement.whole.end = find({at, end}, "}");
    }
    if (statement.whole.holds(token))
      return statement;
    at = statement.whole.end;
  }
  return {body};
}

} // namespace lanescope::source
