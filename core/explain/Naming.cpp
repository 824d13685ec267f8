#include "core/explain/Naming.h"

#include "core/text/Lines.h"
#include "core/text/References.h"
#include "core/text/Tokens.h"

#include <algorithm>

namespace lanescope::explain {

using namespace trace;

std::string briefText(const Body& body, std::uint32_t instruction) {
  std::string_view line = body.text;
  for (std::uint32_t skip = body.instructions.at(instruction).line; skip > 0; --skip)
    line.remove_prefix(line.find('\n') + 1);
  return briefText(line.substr(0, line.find('\n')), body.language);
}

std::string briefText(std::string_view line, Language language) {
  line = text::trim(line);
  if (language != Language::Llvm) {
    // Without what leads into a region, an op's types, or the end of a long string.
    constexpr std::size_t longest = 72;
    std::string brief(line.substr(0, std::min(line.rfind(" : "), line.rfind(" {"))));
    std::ranges::replace(brief, '\t', ' ');
    return brief.size() > longest ? brief.substr(0, longest - 3) + "..." : brief;
  }
  std::string brief;
  text::respellReferences(line.substr(0, line.find(", !")), brief,
                          [](const text::Reference& reference, std::string& out) {
                            if (reference.kind != text::Reference::Kind::AttributeSet)
                              out += reference.spelling;
                            else if (out.ends_with(' '))
                              out.pop_back();
                          });
  return brief;
}

std::string resultNameIn(std::string_view line, Language language) {
  line = text::trim(line);
  return line.starts_with('%') && language != Language::Asm && language != Language::Mir
             ? std::string(text::tokenise(line, language).front().in(line))
             : "";
}

Phrase Naming::function(SymbolId symbol) const {
  const Version* version = text::nearestVersion(trace_, symbol, described_);
  if (version && version->kind != SymbolKind::Function)
    return {'@' + names_.of(symbol)};
  // Of a demangled name, the parameters would bury the sentence.
  const std::string name = version && !version->demangled.empty()
                               ? version->demangled.substr(0, version->demangled.find('(', 1))
                               : names_.of(symbol);
  return {name,
          Link{.step = trace_.versionAt(symbol, shown_) &&
                               trace_.step(shown_).language == trace_.step(described_).language
                           ? StepIndex()
                           : described_,
               .function = symbol}};
}

Phrase Naming::step(StepIndex step) const {
  return {"step " + std::to_string(step.value) + " (" + trace_.string(trace_.step(step).pass) + ')',
          Link{.step = step}};
}

ValueRef Naming::valueAt(SymbolId function, std::uint32_t instruction) const {
  return {trace_.identities(*trace_.stateAt(function, described_)).at(instruction)};
}

Phrase Naming::instruction(SymbolId function, std::uint32_t instruction, std::string text) const {
  Link link = this->function(function).link.value_or(Link());
  link.value = valueAt(function, instruction);
  return {text.empty()
              ? briefText(trace_.body(*trace_.versionAt(function, described_)), instruction)
              : std::move(text),
          link};
}

std::vector<Phrase> Naming::addressTakers(SymbolId function) const {
  std::vector<Phrase> takers;
  for (std::size_t holder = 0; holder < trace_.symbolCount(); ++holder)
    if (const Version* version = trace_.versionAt(SymbolId(holder), described_);
        version && std::ranges::count(version->takesAddressOf, function) > 0)
      takers.push_back(this->function(SymbolId(holder)));
  return takers;
}

void Naming::tellResolution(const Resolution* resolution, Paragraph& text) const {
  if (!resolution) {
    text << "LLVM was not asked for this indirect call's targets at this step, so they count as "
            "unknown.";
    return;
  }
  std::vector<Phrase> targets;
  targets.reserve(resolution->callees.size());
  for (const SymbolId callee : resolution->callees)
    targets.push_back(function(callee));
  if (!resolution->complete)
    text << "LLVM could not resolve this indirect call.";
  else if (targets.empty())
    text << "LLVM found that this indirect call can reach no function.";
  else
    text << "LLVM resolved this indirect call to " << targets << ".";
}

} // namespace lanescope::explain
