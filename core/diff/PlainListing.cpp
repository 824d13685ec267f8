#include "core/diff/ListingParts.h"
#include "core/explain/CallGraph.h"
#include "core/flow/Cycles.h"
#include "core/text/Lines.h"
#include "core/text/Members.h"
#include "core/text/Tokens.h"
#include "core/work/Stop.h"

#include <span>

namespace lanescope::diff {
namespace {

using namespace trace;
using text::Token;

/// A listing has one column for each byte.
std::string withoutTabs(std::string_view line) {
  constexpr std::size_t tabStop = 2;
  constexpr std::size_t longest = 2000; // A binary is one line, and may have megabytes.
  std::string spaced;
  for (const char c : line.substr(0, longest))
    spaced.append(c == '\t' ? tabStop - spaced.size() % tabStop : 1, c == '\t' ? ' ' : c);
  return line.size() > longest ? spaced + "..." : spaced;
}

bool isAssemblyLabel(std::string_view line) {
  const std::vector<Token> tokens = text::tokenise(line, Language::Asm);
  return !tokens.empty() && tokens.front().kind == Token::Kind::Label;
}

/// The attributes are listed below the function.
std::string withoutAttributes(std::string signature) {
  int depth = 0;
  std::size_t start = std::string::npos;
  for (const Token& token : text::tokenise(signature, Language::Mlir)) {
    const std::string_view word = token.in(signature);
    if (depth == 0 && word == "attributes" && token.start > 0)
      start = token.start - 1;
    depth +=
        static_cast<int>(word == "{" || word == "(") - static_cast<int>(word == "}" || word == ")");
    if (depth == 0 && word == "}" && start != std::string::npos)
      return signature.erase(start, token.start + 1 - start);
  }
  return signature;
}

/// Results stand before the op. A region's arguments are bound with `=`, or have not been seen.
void findDefinitions(Line& line, std::set<std::string>& seen) {
  const std::vector<Token> tokens = text::tokenise(line.text, Language::Mlir);
  const bool label = line.kind == Line::Kind::Label;
  bool results = line.kind == Line::Kind::Instruction;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    results = results && tokens[i].kind != Token::Kind::Opcode;
    std::string name(tokens[i].in(line.text));
    if (tokens[i].kind != Token::Kind::Local || (name.starts_with('^') && !label))
      continue;
    const bool bound = i + 1 < tokens.size() && tokens[i + 1].in(line.text) == "=";
    if (const bool fresh = seen.insert(name).second; (results || label) && line.defines.empty())
      line.defines = std::move(name);
    else if (results || label || bound || (fresh && line.text.ends_with('{')))
      line.alsoDefines.push_back(std::move(name));
  }
}

std::pair<Severity, std::string> briefly(const Diagnostic& diagnostic) {
  return {diagnostic.severity, diagnostic.text.substr(0, diagnostic.text.find('\n'))};
}

void addFacts(const Trace& trace, explain::Snapshot at, const Instruction& facts, InstructionId id,
              Line& line) {
  work::checkStop();
  line.kind = Line::Kind::Instruction;
  line.key = std::to_string(id.value);
  line.instruction = id;
  line.uniformity = facts.uniformity;
  line.onlyCaution = facts.onlyCaution;
  line.convergent = explain::isConvergent(trace, at.step, facts);
  if (facts.costs != PerCostKind<Cost>())
    line.costs = facts.costs;
  if (const Version* callee = trace.versionAt(facts.callee, at.step))
    line.demangled = callee->demangled;
}

} // namespace

Listing listPlainFunction(const Trace& trace, explain::Snapshot at, const Body& body) {
  const Change& state = *trace.stateAt(at.function, at.step);
  const Version& version = trace.version(state.version);
  const std::vector<InstructionId> ids = trace.identities(state);
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  const bool mlir = body.language == Language::Mlir;

  Listing listing;
  appendSignature(withoutAttributes(withoutTabs(lines.at(0))), body, listing);
  listing.front().demangled = version.demangled;
  const std::size_t opening = listing.size() - 1;
  for (const std::string_view text : std::span(lines).subspan(1)) {
    const bool label = mlir ? text::trim(text).starts_with('^')
                       : body.language == Language::Mir
                           ? text.starts_with("bb.")
                           : !text.starts_with('\t') && isAssemblyLabel(text);
    listing.push_back({label ? Line::Kind::Label : Line::Kind::Other, withoutTabs(text)});
    if (label && !mlir)
      listing.back().defines =
          body.language == Language::Asm
              ? std::string(text.substr(0, text.find(':')))
              : '%' + std::string(text.substr(0, text.find_first_of(".: ", 3)));
  }

  std::unordered_map<InstructionId, const Diagnostic*> said;
  for (const Diagnostic& each : trace.diagnostics())
    if (each.step == at.step)
      said.try_emplace(each.instruction, &each);
  std::vector<Instruction> costed;
  const std::vector<std::uint32_t> depths = flow::loopDepthsOf(body);
  for (const Block& block : body.blocks)
    for (std::size_t i = block.firstInstruction;
         i < block.firstInstruction + block.instructionCount; ++i) {
      Line& line = listing.at(opening + body.instructions.at(i).line);
      addFacts(trace, at, body.instructions[i], ids.at(i), line);
      if (const auto found = said.find(ids[i]); found != said.end())
        line.diagnostic = briefly(*found->second);
      line.underDivergentControl = block.underDivergentControl;
      line.live = body.instructions[i].live;
      line.spill = body.instructions[i].spill;
      line.loopDepth = depths.at(i);
      if (body.language == Language::Mir && line.text.starts_with("  %"))
        line.defines = text::tokenise(line.text, body.language).front().in(line.text);
      if (line.costs)
        costed.push_back(body.instructions[i]);
    }
  if (!costed.empty())
    listing.front().costs = sumOf(costed);
  for (const Diagnostic& each : trace.diagnostics())
    if (each.function == at.function && !each.instruction.valid() && each.step == at.step)
      listing.at(opening).diagnostic = briefly(each);

  std::set<std::string> seen;
  if (mlir) {
    for (Line& line : listing)
      findDefinitions(line, seen);
    appendAttributes(trace.attributes(version.attributes), "//", listing);
  }
  for (Line& line : listing)
    line.language = body.language;
  return listing;
}

Listing listPlainGlobals(const Trace& trace, StepIndex step) {
  Listing listing;
  const std::string whole = text::joinMembers(trace, step, text::Functions::FirstLine);
  for (const std::string_view line : text::splitLines(whole))
    listing.push_back({.text = withoutTabs(line), .language = trace.step(step).language});
  return listing;
}

} // namespace lanescope::diff
