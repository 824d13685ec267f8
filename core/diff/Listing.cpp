#include "core/diff/Listing.h"

#include "core/diff/ListingParts.h"
#include "core/explain/CallGraph.h"
#include "core/text/Lines.h"
#include "core/text/Names.h"
#include "core/text/References.h"
#include "core/text/Tokens.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <span>
#include <utility>

namespace lanescope::diff {
namespace {

using namespace trace;
using text::Reference;

/// Resolves stored text, and remembers which metadata nodes it has met.
class Resolver {
public:
  Resolver(const Trace& trace, StepIndex step) : trace_(trace), step_(step), names_(trace, step) {}

  std::string operator()(std::string_view stored, bool withAttributes = true) {
    std::string resolved;
    text::respellReferences(stored, resolved, [&](const Reference& reference, std::string& out) {
      if (reference.kind == Reference::Kind::Symbol) {
        out += '@' + names_.of(SymbolId(reference.id));
      } else if (reference.kind != Reference::Kind::AttributeSet) {
        out += reference.spelling;
        if (reference.kind == Reference::Kind::Metadata && seen_.insert(reference.id).second)
          nodes_.push_back(reference.id);
      } else if (withAttributes) {
        out += trace_.attributes(AttributeSetId(reference.id)).text;
      } else if (out.ends_with(' ')) {
        out.pop_back();
      }
    });
    return resolved;
  }

  /// Debug info is left out unless asked for: below any function lies most of the module's.
  void appendNodes(Listing& listing, bool withDebugInfo) {
    bool first = true;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows while it is read
    for (std::size_t next = 0; next < nodes_.size(); ++next) {
      const Definition* node =
          trace_.definitionAt({DefinitionRef::Kind::Metadata, nodes_[next]}, step_);
      if (!node || (!withDebugInfo &&
                    (node->text.starts_with("!DI") || node->text.starts_with("distinct !DI"))))
        continue;
      if (std::exchange(first, false))
        listing.push_back({.key = "metadata"});
      const std::string name = '!' + std::to_string(node->ref.id);
      listing.push_back({Line::Kind::Definition, name + " = " + (*this)(node->text), name, name});
    }
  }

private:
  const Trace& trace_;
  StepIndex step_;
  text::Names names_;
  std::set<std::uint32_t> seen_;
  std::vector<std::uint32_t> nodes_;
};

Line labelLine(std::string text, const Body& body, const Block& block, InstructionId terminator) {
  // LLVM pads the list of predecessors out to column 50, which wastes a narrow pane.
  if (const std::size_t comment = text.rfind("  ; "); comment != std::string::npos) {
    const std::size_t end = text.find_last_not_of(' ', comment) + 1;
    text.erase(end, comment - end);
  }
  const std::string name = '%' + std::string(text::firstWord(text));
  const bool numbered = name.find_first_not_of("%0123456789") == std::string::npos;
  return {.kind = Line::Kind::Label,
          .text = std::move(text),
          .key = numbered ? "block of " + std::to_string(terminator.value) : "block " + name,
          .defines = name,
          .costs = sumOf(
              std::span(body.instructions).subspan(block.firstInstruction, block.instructionCount)),
          .underDivergentControl = block.underDivergentControl};
}

} // namespace

std::string resolve(const Trace& trace, StepIndex step, std::string_view stored) {
  return Resolver(trace, step)(stored);
}

Listing listFunction(const Trace& trace, SymbolId function, StepIndex step,
                     const explain::DerivedFacts* derived) {
  const Change* state = trace.stateAt(function, step);
  if (!state)
    return {};
  return listFunction(trace, {step, function},
                      derived ? derived->bodyOf(function)
                              : trace.body(trace.version(state->version)));
}

Listing listFunction(const Trace& trace, explain::Snapshot at, const Body& body) {
  const auto [step, function] = at;
  const Change* state = trace.stateAt(function, step);
  const Version& version = trace.version(state->version);
  if (body.language != Language::Llvm)
    return listPlainFunction(trace, {step, function}, body);
  const std::vector<InstructionId> ids = trace.identities(*state);
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  Resolver resolve(trace, step);
  Listing listing;

  // The comment above a function repeats attributes, which are listed below.
  std::size_t next = 0;
  while (next + 1 < lines.size() && lines[next].starts_with(';'))
    ++next;
  appendSignature(resolve(lines.at(next++), false), body, listing);

  listing.front().demangled = version.demangled;

  for (const Block& block : body.blocks) {
    const std::size_t end = block.firstInstruction + block.instructionCount;
    const std::size_t first =
        block.instructionCount > 0 ? body.instructions.at(block.firstInstruction).line : next + 2;
    // An entry block without a name has no label, yet needs a line for its totals.
    std::string label = block.name + ':';
    for (; next < std::min(first, lines.size()) && !lines[next].starts_with(' '); ++next)
      label = lines[next].empty() || lines[next] == "}" ? label : lines[next];
    listing.push_back(
        labelLine(label, body, block, block.instructionCount ? ids.at(end - 1) : InstructionId()));

    for (std::size_t i = block.firstInstruction; i < end; ++i) {
      work::checkStop();
      const Instruction& facts = body.instructions.at(i);
      for (; next < facts.line; ++next)
        listing.push_back({.text = resolve(lines.at(next))});
      Line line{.kind = Line::Kind::Instruction,
                .text = resolve(lines.at(facts.line)),
                .key = std::to_string(ids.at(i).value),
                .instruction = ids[i],
                .uniformity = facts.uniformity,
                .onlyCaution = facts.onlyCaution,
                .costs = facts.costs,
                .convergent = explain::isConvergent(trace, step, facts),
                .underDivergentControl = block.underDivergentControl};
      if (const Version* callee = trace.versionAt(facts.callee, step))
        line.demangled = callee->demangled;
      if (line.text.starts_with("  %"))
        line.defines = text::firstWord(line.text);
      listing.push_back(std::move(line));
      for (next = facts.line + 1; next < facts.line + facts.lineCount; ++next)
        listing.push_back({.text = resolve(lines.at(next))});
    }
  }
  if (!body.blocks.empty())
    listing.push_back({.text = "}", .key = "end"});
  appendAttributes(trace.attributes(version.attributes), ";", listing);
  resolve.appendNodes(listing, false);
  return listing;
}

Listing listGlobals(const Trace& trace, StepIndex step) {
  if (trace.step(step).language != Language::Llvm)
    return listPlainGlobals(trace, step);
  Resolver resolve(trace, step);
  Listing listing;
  for (const SymbolKind kind : {SymbolKind::Header, SymbolKind::Variable, SymbolKind::Alias,
                                SymbolKind::IFunc, SymbolKind::NamedMetadata})
    for (const SymbolId symbol : trace.symbolsAt(step, kind)) {
      work::checkStop();
      const Body body = trace.body(*trace.versionAt(symbol, step));
      for (const std::string_view line : text::splitLines(body.text)) {
        if (kind == SymbolKind::Header) {
          listing.push_back({.text = std::string(line)});
          continue;
        }
        const std::string resolved = resolve(line);
        listing.push_back({Line::Kind::Definition, resolved, '@' + std::to_string(symbol.value),
                           std::string(text::firstWord(resolved))});
      }
    }
  resolve.appendNodes(listing, true);
  return listing;
}

} // namespace lanescope::diff
