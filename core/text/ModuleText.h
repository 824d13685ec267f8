// Puts a step's module together from the trace, byte for byte as its tool would print it. For LLVM
// IR, most of the work is giving attribute sets, metadata and unnamed types LLVM's numbers.
#pragma once

#include "core/text/Lines.h"
#include "core/text/Names.h"

#include <set>

namespace lanescope::text {

class ModuleText {
public:
  /// At a step of LLVM IR, the back end may already have made machine code of other functions.
  enum class Compiled : std::uint8_t { LeftOut, AsLastIr };

  /// Reads every symbol of the module once, since a number depends on all that comes before it.
  ModuleText(const trace::Trace& trace, trace::StepIndex step,
             Compiled compiled = Compiled::LeftOut);

  std::string whole() const;
  /// The body's text, with this module's numbers in place of trace-wide ids.
  std::string numbered(const trace::Body& body) const;

private:
  /// Ids in the order of first appearance.
  struct Numbering {
    bool add(std::uint32_t id);

    std::vector<std::uint32_t> order;
    std::unordered_map<std::uint32_t, std::size_t> numbers;
  };
  struct Part {
    std::string text;
    std::string comdat;
    std::vector<trace::DefinitionRef> typeUses;
    trace::AttributeSetId attributes;
  };

  const std::vector<Part>& parts(trace::SymbolKind kind) const { return parts_.at(kind); }
  const trace::Definition& definition(trace::DefinitionRef::Kind kind, std::uint32_t id) const;
  void numberAttributeSetsAndMetadata();
  void numberTypes();
  /// Visits `root` and what it uses, depth first, not going past what `enter` refuses.
  void walk(trace::DefinitionRef root,
            const std::function<bool(trace::DefinitionRef)>& enter) const;
  void appendNumbered(std::string_view stored, std::string& out) const;
  void appendTypes(std::string& out) const;
  void appendComdats(std::string& out) const;

  const trace::Trace& trace_;
  trace::StepIndex step_;
  trace::Language language_;
  Names names_;
  std::map<trace::SymbolKind, std::vector<Part>> parts_;
  Numbering attributeSets_;
  Numbering metadata_;
  Numbering namedTypes_;
  Numbering unnamedTypes_;
};

/// The latest up to the step in which the symbol is LLVM IR; or null.
const trace::Change* lastStateAsIr(const trace::Trace& trace, trace::SymbolId symbol,
                                   trace::StepIndex step);

} // namespace lanescope::text
