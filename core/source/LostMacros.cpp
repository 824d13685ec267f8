#include "core/source/LostMacros.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::source {

namespace {

QString textOf(const Outline& code, Span bytes) {
  return QString::fromStdString(code.text().substr(bytes.begin, bytes.end - bytes.begin));
}

std::optional<Edit> ofDirective(const Outline& code, std::vector<Span>::const_iterator directive) {
  static const QRegularExpression keyword(R"(^#\s*(\w+))");
  static const QRegularExpression aboutDevice("__CUDA_ARCH|__HIP_DEVICE|__gfx|__AMDGCN");
  const QString word = keyword.match(textOf(code, *directive)).captured(1);
  if (word == "if" || word == "elif")
    return Edit{*directive, '#' + word.toStdString() + " 0"};
  if (word != "error")
    return std::nullopt;
  // One that refuses the GPU is meant, whatever is missing.
  for (auto above = directive; above != code.directives().begin();) {
    const QString text = textOf(code, *--above);
    if (text.contains(aboutDevice))
      return std::nullopt;
    if (keyword.match(text).captured(1).startsWith("if"))
      return Edit{*directive, ""};
  }
  return std::nullopt;
}

bool readsLikeMacro(std::string_view name) {
  return name.size() > 2 && std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

bool defines(const Outline& code, std::string_view macro) {
  const QRegularExpression definition(R"(^#\s*define\s+)" +
                                      QString::fromUtf8(macro.data(), std::ssize(macro)) + R"(\b)");
  return std::ranges::any_of(code.directives(),
                             [&](Span each) { return textOf(code, each).contains(definition); });
}

/// Whether what follows has a type and a name of its own, so that the macro was neither.
bool isWhole(const Outline& code, const Vocabulary& words, Span rest) {
  if (isOneOf(code[rest.begin], {"template", "struct", "class", "namespace", "typedef", "using"}))
    return true;
  int names = 0;
  for (std::size_t i = rest.begin; i < rest.end && !isOneOf(code[i], {"{", "=", ";"});
       i = code.next(i))
    names += code.isName(i) && !words.deviceMarks.contains(code[i]) &&
             !isOneOf(code[i], {"static", "inline", "extern", "const", "constexpr", "unsigned",
                                "__host__", "__forceinline__", "__launch_bounds__"});
  return names >= 2;
}

} // namespace

std::optional<Edit> withoutLostMacro(const Outline& code, const Vocabulary& words,
                                     std::size_t byte) {
  if (const auto directive =
          std::ranges::find_if(code.directives(), [&](Span each) { return each.holds(byte); });
      directive != code.directives().end())
    return ofDirective(code, directive);

  const std::size_t at = code.tokenAt(byte);
  const Outline::Declaration* declaration = code.declarationAround(at);
  if (!declaration || declaration->isMember)
    return std::nullopt;
  const std::size_t name = declaration->whole.begin;
  const Span macro{name, code[name + 1] == "(" ? code.next(name + 1) : name + 1};
  if (!macro.holds(at) || !code.isName(name) || !readsLikeMacro(code[name]) ||
      words.deviceMarks.contains(code[name]) || defines(code, code[name]) ||
      !isWhole(code, words, {macro.end, code.size()}))
    return std::nullopt;
  return Edit{code.bytesOf(macro), ""};
}

} // namespace lanescope::source
