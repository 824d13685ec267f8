#include "core/diff/Sighting.h"

#include "core/flow/ControlFlow.h"
#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/References.h"
#include "core/text/Tokens.h"

#include <algorithm>

namespace lanescope::diff {
namespace {

using namespace trace;
using text::Reference;

bool isNumber(std::string_view name) {
  return !name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos;
}

/// A block without a name is known by its terminator.
std::string keyOf(const Block& block, const std::vector<InstructionId>& ids) {
  return isNumber(block.name) && block.instructionCount > 0
             ? "block of " + std::to_string(ids.at(flow::terminatorOf(block)).value)
             : block.name;
}

bool intersect(const std::vector<InstructionId>& one, const std::vector<InstructionId>& other) {
  return std::ranges::any_of(
      one, [&](InstructionId id) { return std::ranges::binary_search(other, id); });
}

/// A dump numbers metadata anew each time, and nodes that read alike cannot be told apart. So a
/// node goes by its text.
std::string withNodesSpelt(const Trace& trace, StepIndex step, std::string_view line, int depth) {
  std::string spelt;
  text::respellReferences(line, spelt, [&](const Reference& reference, std::string& out) {
    if (reference.kind != Reference::Kind::Metadata)
      out += reference.spelling;
    else if (const Definition* node =
                 trace.definitionAt({DefinitionRef::Kind::Metadata, reference.id}, step);
             node && depth > 0)
      out += withNodesSpelt(trace, step, node->text, depth - 1);
  });
  return spelt;
}

} // namespace

Sighting::Sighting(const Trace& trace, const Change& change, InstructionId instruction) {
  if (!change.version.valid())
    return;
  const std::vector<InstructionId> ids = trace.identities(change);
  const auto own = std::ranges::find(ids, instruction);
  const Version& version = trace.version(change.version);
  exists_ = own != ids.end();
  const bool machine = version.language == Language::Mir;
  comparable_ = exists_ && (version.language == Language::Llvm || machine);
  if (!comparable_)
    return;

  const Body body = trace.body(version);
  const auto position = static_cast<std::uint32_t>(own - ids.begin());
  facts_ = body.instructions.at(position);
  const auto home = std::ranges::find_if(body.blocks, [&](const Block& block) {
    return position < block.firstInstruction + block.instructionCount;
  });
  comparable_ = home != body.blocks.end();
  if (!comparable_)
    return;
  block_ = machine ? std::to_string(ids.at(flow::terminatorOf(*home)).value) : keyOf(*home, ids);
  blockIsGuessed_ = !machine && trace.step(change.step).inferred && isNumber(home->name);
  above_.assign(ids.begin() + std::min(home->firstInstruction, position), own);
  below_.assign(own + 1, ids.begin() +
                             std::min<std::ptrdiff_t>(
                                 home->firstInstruction + home->instructionCount, std::ssize(ids)));
  std::ranges::sort(above_);
  std::ranges::sort(below_);

  const std::vector<std::string_view> lines = text::splitLines(body.text);
  if (machine) {
    // These flags come and go with the analyses.
    for (const std::string_view word : text::splitOutsideBrackets(lines.at(facts_.line), ' '))
      if (word != "killed" && word != "dead" && word != "renamable")
        words_.emplace_back(word);
    return;
  }
  std::unordered_map<std::string, std::string> meanings;
  for (const Block& block : body.blocks)
    if (isNumber(block.name))
      meanings['%' + block.name] = trace.step(change.step).inferred ? "a block" : keyOf(block, ids);
  const auto learn = [&](std::size_t of) {
    if (const std::string_view name = text::firstWord(lines.at(body.instructions.at(of).line));
        name.starts_with('%') && isNumber(name.substr(1)))
      meanings[std::string(name)] = "value " + std::to_string(ids.at(of).value);
  };
  learn(position);
  for (const ValueIndex operand : facts_.operands)
    if (operand >= body.arguments.size())
      learn(operand - body.arguments.size());

  const std::string line = trace.step(change.step).inferred
                               ? withNodesSpelt(trace, change.step, lines.at(facts_.line), 1)
                               : std::string(lines.at(facts_.line));
  for (const text::Token& token : text::tokenise(line)) {
    std::string word(token.in(line));
    const auto meaning = meanings.find(word);
    words_.push_back(meaning == meanings.end() ? std::move(word) : meaning->second);
  }
}

bool Sighting::readsAs(const Sighting& earlier) const {
  return comparable_ && earlier.comparable_ && words_ == earlier.words_;
}

bool Sighting::standsAs(const Sighting& earlier) const {
  return comparable_ && earlier.comparable_ &&
         (blockIsGuessed_ || earlier.blockIsGuessed_ ||
          (block_ == earlier.block_ && !intersect(above_, earlier.below_) &&
           !intersect(below_, earlier.above_)));
}

bool Sighting::hasFactsOf(const Sighting& earlier) const {
  return facts_.uniformity == earlier.facts_.uniformity && facts_.costs == earlier.facts_.costs;
}

} // namespace lanescope::diff
