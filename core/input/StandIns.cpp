#include "core/input/StandIns.h"

#include <charconv>
#include <set>

namespace lanescope::input {
namespace {

using Kind = Word::Kind;

struct Shape {
  std::string spell() const {
    if (parts.empty())
      return leaf;
    if (array)
      return "[1 x " + parts.front().spell() + ']';
    std::string text;
    for (const Shape& part : parts)
      text += (text.empty() ? "{ " : ", ") + part.spell();
    return text + " }";
  }

  std::vector<Shape> parts;
  bool array = false;
  std::string leaf = "i32";
};

/// The part that an index reaches. Only a small constant can name a field.
Shape& enter(Shape& shape, const Word& index, bool mayBeField) {
  constexpr std::size_t mostFields = 1000;
  std::size_t field = mostFields;
  std::from_chars(index.text.data(), index.text.data() + index.text.size(), field);
  shape.array = shape.array || !mayBeField || field >= mostFields;
  field = shape.array ? 0 : field;
  shape.parts.resize(std::max(shape.parts.size(), field + 1));
  return shape.parts[field];
}

/// Whether only a type can stand there, and no value.
bool standsForType(const Words& words, std::size_t at) {
  const Word& next = words[at + 1];
  const bool inGep = words[at - 1].isAmong({"(", "inbounds", "nuw", "nusw"}) &&
                     words[at - 2].isAmong({"getelementptr", "inbounds", "nusw"});
  return inGep || words[words.startOfLine(at) + 2] == "type" ||
         words[at - 1].isAmong({"alloca", "load", "volatile", "getelementptr", "x", "global",
                                "constant", "phi", "declare"}) ||
         (words[at - 1] == "(" &&
          words[at - 2].isAmong({"byval", "byref", "sret", "elementtype"})) ||
         (!next.startsLine &&
          (next.kind == Kind::Local || next.kind == Kind::Global ||
           next.isAmong({"*", "addrspace", "poison", "undef", "zeroinitializer"})));
}

/// The type that the first use of a value gives it.
std::string typeOfValue(const Words& words, std::size_t definition) {
  constexpr std::size_t farthest = 5000;
  constexpr std::size_t longestType = 12;
  for (std::size_t at = definition + 1; at < std::min(definition + farthest, words.size()); ++at) {
    if (words[at].text != words[definition].text)
      continue;
    // The second operand of `add i32 %a, %b` has the type of the first.
    std::size_t end = words[at - 1] == "," ? at - 2 : at;
    while (words[end - 1].kind == Kind::Word)
      --end;
    for (std::size_t length = std::min(longestType, end - words.startOfLine(at)); length > 0;
         --length)
      if (words.skipType(end - length) == end)
        return std::string(words.between(end - length, end));
  }
  return "i32";
}

/// Learns from the instruction whose first operand is the type at `at`.
void learn(const Words& words, std::size_t at, Shape& whole) {
  constexpr std::size_t deepest = 32;
  std::size_t opcode = at - 1;
  while (words[opcode].isAmong({"(", "inbounds", "nuw", "nusw"}))
    --opcode;
  const bool gep = words[opcode] == "getelementptr";
  const bool inserts = words[opcode] == "insertvalue";
  if ((!gep && !inserts && words[opcode] != "extractvalue") || words.skipType(at) != at + 1)
    return;
  const std::vector<std::size_t> operands = words.items(at);
  Shape* shape = &whole;
  for (std::size_t i = gep       ? 3
                       : inserts ? 2
                                 : 1;
       i < std::min(operands.size(), deepest) && words[operands[i]].kind != Kind::Metadata; ++i)
    shape = &enter(*shape, words[gep ? words.skipType(operands[i]) : operands[i]],
                   !gep || words[operands[i]] == "i32");
  if (inserts && operands.size() > 1)
    shape->leaf = words.between(operands[1], words.skipType(operands[1]));
  else if (!gep)
    shape->leaf = typeOfValue(words, words.startOfLine(at));
}

} // namespace

std::map<std::string, std::string> standInTypes(const Words& words) {
  std::set<std::string_view> defined;
  for (std::size_t at = 0; at < words.size(); ++at)
    if (words[at + 1] == "=" && words[at + 2] == "type")
      defined.insert(words[at].text);
  std::map<std::string_view, Shape> shapes;
  for (std::size_t at = 0; at < words.size(); ++at)
    if (words[at].kind == Kind::Local && !defined.contains(words[at].text) &&
        standsForType(words, at))
      learn(words, at, shapes[words[at].text]);
  std::map<std::string, std::string> types;
  for (auto& [name, shape] : shapes)
    types.emplace(name,
                  shape.parts.empty() || shape.array ? "{ " + shape.spell() + " }" : shape.spell());
  return types;
}

} // namespace lanescope::input
