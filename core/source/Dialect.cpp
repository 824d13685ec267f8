#include "core/source/Dialect.h"

#include <QRegularExpression>

namespace lanescope::source {
namespace {

/// nvcc reads `%laneid` as the register. To clang that is `%%laneid`.
std::vector<Edit> escapeRegisters(const Outline& code, Span statement) {
  static const QRegularExpression percent("%%|%(?=[A-Za-z_])");
  std::vector<Edit> edits;
  for (std::size_t token = statement.begin; token < statement.end; ++token) {
    if (!code[token].starts_with('"'))
      continue;
    const std::size_t begin = code.bytesOf({token, token + 1}).begin;
    for (const auto& match :
         percent.globalMatch(QString::fromLatin1(code[token].data(), std::ssize(code[token]))))
      if (const std::size_t at = begin + static_cast<std::size_t>(match.capturedStart());
          match.capturedLength() == 1)
        edits.push_back({{at, at}, "%"});
  }
  return edits;
}

/// nvcc runs no constructor for a shared variable, so it is as many bytes under the same name.
std::vector<Edit> skipConstructor(const Outline& code, Span body, Span statement,
                                  std::size_t name) {
  std::size_t end = name + 1;
  while (code[end] == "[")
    end = code.next(end);
  if (!code.isName(name) || code[end] != ";" || code.find(statement, "__shared__") > name ||
      code.itemAround(statement, name).begin != statement.begin)
    return {};
  // The name becomes a reference, through which such a lambda would copy the variable.
  for (std::size_t i = end; i < body.end; ++i)
    if (code[i] == "[" && code[i + 1] == "=")
      return {};

  const std::string own(code[name]);
  const std::string type = "__lanescope_type_of_" + own;
  std::string alignment;
  std::vector<Edit> edits;
  for (std::size_t i = statement.begin; i < name; i = code.next(i))
    if (isOneOf(code[i], {"__shared__", "static", "__device__"})) {
      edits.push_back({code.bytesOf({i, i + 1}), code[i] == "__shared__" ? "typedef" : ""});
    } else if (isOneOf(code[i], {"alignas", "__align__"})) {
      alignment += "alignas" + std::string(code.textOf({i + 1, code.next(i + 1)}));
      edits.push_back({code.bytesOf({i, code.next(i + 1)}), ""});
    }
  edits.push_back({code.bytesOf({name, name + 1}), type});
  edits.push_back({code.bytesOf({end, end + 1}), "; " + type + "& " + own + " = *({ alignas(" +
                                                     type + ") " + alignment + " __shared__ char " +
                                                     own + "[sizeof(" + type + ")]; (" + type +
                                                     "*)" + own + "; });"});
  return edits;
}

} // namespace

Flags lenientFlags() {
  Flags flags;
  for (const char* name : {"c++11-narrowing", "register", "return-mismatch", "increment-bool",
                           "reserved-user-defined-literal"})
    flags.push_back(std::string("-Wno-error=") + name);
  return flags;
}

std::vector<Edit> respell(const Outline& code, std::size_t byte, std::string_view error) {
  const std::size_t token = code.tokenAt(byte);
  const Outline::Declaration* function = code.declarationAround(token);
  if (!function || !function->body || !function->body->holds(token))
    return {};
  const Span statement = code.statementAround(*function->body, token).whole;
  if (error.starts_with("invalid % escape in inline assembly"))
    return escapeRegisters(code, statement);
  if (error.starts_with("initialization is not supported for __shared__"))
    return skipConstructor(code, *function->body, statement, token);
  return {};
}

} // namespace lanescope::source
