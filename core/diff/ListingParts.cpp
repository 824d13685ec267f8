#include "core/diff/ListingParts.h"

#include "core/text/Tokens.h"

namespace lanescope::diff {

using namespace trace;
using text::Token;

PerCostKind<Cost> sumOf(std::span<const Instruction> instructions) {
  PerCostKind<Cost> sum;
  sum.values.fill({Cost::State::Known});
  for (const Instruction& instruction : instructions)
    for (const CostKind kind : costKinds)
      sum[kind] += instruction.costs[kind];
  return sum;
}

void appendSignature(const std::string& signature, const Body& body, Listing& listing) {
  std::vector<std::size_t> breaks;
  int depth = 0;
  bool named = false;
  for (const Token& token : text::tokenise(signature, body.language)) {
    named = named || token.kind == Token::Kind::Global;
    if (!named || token.kind != Token::Kind::Punctuation || token.length > 1)
      continue;
    const char mark = signature[token.start];
    depth += static_cast<int>(std::string_view("([{<").find(mark) != std::string_view::npos) -
             static_cast<int>(std::string_view(")]}>").find(mark) != std::string_view::npos);
    if (depth == 1 && (mark == ',' || breaks.empty()))
      breaks.push_back(token.start + 1);
    if (depth == 0)
      break;
  }
  breaks.resize(std::min(breaks.size(), body.arguments.size()));
  breaks.push_back(signature.size());

  listing.push_back({Line::Kind::Signature, signature.substr(0, breaks[0]), "signature"});
  if (!body.instructions.empty() && body.language == Language::Llvm)
    listing.back().costs = sumOf(body.instructions);
  for (std::size_t i = 0; i + 1 < breaks.size(); ++i) {
    const Argument& argument = body.arguments[i];
    const std::size_t start = std::min(signature.find_first_not_of(' ', breaks[i]), breaks[i + 1]);
    listing.push_back({.kind = Line::Kind::Argument,
                       .text = "    " + signature.substr(start, breaks[i + 1] - start),
                       .key = "argument " + argument.name,
                       .defines = argument.name,
                       .uniformity = argument.uniformity});
  }
}

void appendAttributes(const AttributeSet& set, const std::string& comment, Listing& listing) {
  if (!set.attributes.empty())
    listing.insert(listing.end(), {{.key = "before attributes"},
                                   {.text = comment + " attributes", .key = "attributes"}});
  for (const Attribute& attribute : set.attributes)
    listing.push_back({Line::Kind::Attribute, "  " + attribute.text, attributeKey(attribute.name)});
}

} // namespace lanescope::diff
