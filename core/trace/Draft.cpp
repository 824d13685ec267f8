#include "core/trace/Draft.h"

#include "core/trace/Error.h"

#include <cctype>
#include <span>
#include <utility>

namespace lanescope::trace {
namespace {

/// A first block without a label takes the number after the arguments'.
std::string entryName(const Body& body) {
  return std::to_string(std::ranges::count_if(body.arguments, [](const Argument& argument) {
    return argument.name.size() > 1 &&
           std::isdigit(static_cast<unsigned char>(argument.name[1])) != 0;
  }));
}

std::string joined(std::string_view own, std::string_view base,
                   std::span<const std::uint32_t> pieces) {
  std::string whole;
  // No byte of the base is used twice, which bounds what a damaged trace can ask for.
  const std::size_t most = own.size() + base.size();
  for (; pieces.size() >= 3; pieces = pieces.subspan(3)) {
    if (pieces[0] > own.size() || std::uint64_t{pieces[1]} + pieces[2] > base.size() ||
        whole.size() > most)
      throw damaged("a function's text is longer than the one that it is made of");
    whole.append(own.substr(0, pieces[0])).append(base.substr(pieces[2], pieces[1]));
    own.remove_prefix(pieces[0]);
  }
  return whole.append(own);
}

std::string labelIn(std::string_view line) {
  return std::string(line.starts_with('"') ? line.substr(1, line.find('"', 1) - 1)
                                           : line.substr(0, line.find(':')));
}

} // namespace

void spliceOnto(Body& body, BlobId id, std::string_view base) {
  constexpr std::size_t leastSaving = 8;
  const std::string_view text = body.text;
  const auto front = static_cast<std::size_t>(std::ranges::mismatch(text, base).in1 - text.begin());
  const std::string_view rest = text.substr(front);
  const std::string_view restOfBase = base.substr(front);
  const auto back = static_cast<std::size_t>(
      std::ranges::mismatch(rest.rbegin(), rest.rend(), restOfBase.rbegin(), restOfBase.rend())
          .in1 -
      rest.rbegin());
  if ((rest.size() - back) * leastSaving > text.size())
    return;
  body.splice = {id, static_cast<std::uint32_t>(front), static_cast<std::uint32_t>(back)};
  body.text = std::string(rest.substr(0, rest.size() - back));
}

void unsplice(Body& body, std::string_view base) {
  const auto [id, front, back, pieces] = std::exchange(body.splice, {});
  if (!pieces.empty()) {
    body.text = joined(body.text, base, pieces);
    return;
  }
  if (std::uint64_t{front} + back > base.size())
    throw damaged("a function's text is longer than the one that it is made of");
  body.text.insert(0, base.substr(0, front)).append(base.substr(base.size() - back));
}

// An instruction starts two spaces in. A switch, an invoke and a few others go on over more lines,
// which are indented further or close a bracket; debug records stand between them.
void findLines(Body& body) {
  const bool lists = body.blocks.empty();
  std::uint32_t count = 0;
  bool inside = false;
  std::string_view rest = body.text;
  for (std::uint32_t number = 0; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with("   ") || line.starts_with("  ]")) {
      if (!line.starts_with("    #dbg_") && count > 0)
        ++body.instructions[count - 1].lineCount;
    } else if (line.starts_with("  ") && (lists || count < body.instructions.size())) {
      if (lists) {
        if (body.blocks.empty())
          body.blocks.push_back({.name = entryName(body)});
        ++body.blocks.back().instructionCount;
        body.instructions.emplace_back();
      }
      body.instructions[count].line = number;
      body.instructions[count++].lineCount = 1;
    } else if (lists && inside && !line.empty() && line != "}") {
      body.blocks.push_back({.name = labelIn(line), .firstInstruction = count});
    }
    inside = inside || line.starts_with("define ");
  }
}

} // namespace lanescope::trace
