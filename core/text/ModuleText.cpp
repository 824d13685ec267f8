#include "core/text/ModuleText.h"

#include "core/text/Members.h"
#include "core/text/References.h"
#include "core/trace/Codec.h"

#include <algorithm>

namespace lanescope::text {

using namespace trace;
using enum SymbolKind;

bool ModuleText::Numbering::add(std::uint32_t id) {
  const bool fresh = numbers.try_emplace(id, order.size()).second;
  if (fresh)
    order.push_back(id);
  return fresh;
}

const Change* lastStateAsIr(const Trace& trace, SymbolId symbol, StepIndex step) {
  const Change* last = nullptr;
  for (const Change& change : trace.history(symbol))
    if (change.step <= step && change.version.valid() &&
        trace.version(change.version).language == Language::Llvm)
      last = &change;
  return last;
}

ModuleText::ModuleText(const Trace& trace, StepIndex step, Compiled compiled)
    : trace_(trace), step_(step), language_(trace.step(step).language), names_(trace, step) {
  if (language_ != Language::Llvm)
    return;
  for (const SymbolKind kind : {Header, Variable, Alias, IFunc, Function, NamedMetadata}) {
    std::vector<Part>& ofKind = parts_[kind];
    for (const SymbolId symbol : trace.symbolsAt(step, kind)) {
      const Change* state = trace.stateAt(symbol, step);
      if (trace.version(state->version).language != Language::Llvm)
        state = compiled == Compiled::AsLastIr ? lastStateAsIr(trace, symbol, step) : nullptr;
      if (!state)
        continue;
      const Version& version = trace.version(state->version);
      Body body = trace.body(version);
      ofKind.push_back({std::move(body.text), std::move(body.comdat), std::move(body.typeUses),
                        version.attributes});
    }
  }
  numberAttributeSetsAndMetadata();
  numberTypes();
}

const Definition& ModuleText::definition(DefinitionRef::Kind kind, std::uint32_t id) const {
  const Definition* found = trace_.definitionAt({kind, id}, step_);
  if (!found)
    throw damaged("a type or metadata node is missing");
  return *found;
}

void ModuleText::walk(DefinitionRef root, const std::function<bool(DefinitionRef)>& enter) const {
  std::vector<DefinitionRef> pending{root};
  while (!pending.empty()) {
    const DefinitionRef ref = pending.back();
    pending.pop_back();
    if (!enter(ref))
      continue;
    const auto& uses = definition(ref.kind, ref.id).uses;
    pending.insert(pending.end(), uses.rbegin(), uses.rend());
  }
}

void ModuleText::numberAttributeSetsAndMetadata() {
  // LLVM numbers the sets of all globals before that of any call site.
  for (const SymbolKind kind : {Variable, Function})
    for (const Part& part : parts(kind))
      if (part.attributes.valid())
        attributeSets_.add(part.attributes.value);

  const auto enterNode = [this](DefinitionRef ref) {
    return ref.kind == DefinitionRef::Kind::Metadata && metadata_.add(ref.id);
  };
  const Respell number = [&](const Reference& reference, std::string&) {
    if (reference.kind == Reference::Kind::AttributeSet)
      attributeSets_.add(reference.id);
    else if (reference.kind == Reference::Kind::Metadata)
      walk({DefinitionRef::Kind::Metadata, reference.id}, enterNode);
  };
  std::string unused;
  for (const SymbolKind kind : {Variable, IFunc, NamedMetadata, Function})
    for (const Part& part : parts(kind)) {
      unused.clear();
      respellReferences(part.text, unused, number);
    }
}

void ModuleText::numberTypes() {
  Numbering seenNodes;
  const std::function<bool(DefinitionRef)> enter = [&](DefinitionRef ref) {
    if (ref.kind == DefinitionRef::Kind::Metadata)
      return seenNodes.add(ref.id);
    (definition(ref.kind, ref.id).name.empty() ? unnamedTypes_ : namedTypes_).add(ref.id);
    return false;
  };
  for (const SymbolKind kind : {Variable, Alias, IFunc, Function, NamedMetadata})
    for (const Part& part : parts(kind))
      for (const DefinitionRef use : part.typeUses)
        walk(use, enter);
}

void ModuleText::appendNumbered(std::string_view stored, std::string& out) const {
  respellReferences(stored, out, [this](const Reference& reference, std::string& to) {
    const auto append = [&](char sigil, const Numbering& numbering) {
      const auto found = numbering.numbers.find(reference.id);
      if (found == numbering.numbers.end())
        to += reference.spelling;
      else
        to += sigil + std::to_string(found->second);
    };
    switch (reference.kind) {
    case Reference::Kind::AttributeSet:
      return append('#', attributeSets_);
    case Reference::Kind::Metadata:
      return append('!', metadata_);
    case Reference::Kind::Type:
      return append('%', unnamedTypes_);
    case Reference::Kind::Symbol:
      to += '@' + names_.of(SymbolId(reference.id));
    }
  });
}

std::string ModuleText::numbered(const Body& body) const {
  if (body.language != Language::Llvm)
    return body.text;
  std::string out;
  appendNumbered(body.text, out);
  return out;
}

void ModuleText::appendTypes(std::string& out) const {
  if (!unnamedTypes_.order.empty() || !namedTypes_.order.empty())
    out += '\n';
  for (const Numbering* types : {&unnamedTypes_, &namedTypes_})
    for (const std::uint32_t id : types->order) {
      const Definition& type = definition(DefinitionRef::Kind::Type, id);
      out += type.name.empty() ? '%' + std::to_string(types->numbers.at(id)) : type.name;
      out += " = ";
      appendNumbered(type.text, out);
      out += '\n';
    }
}

void ModuleText::appendComdats(std::string& out) const {
  std::set<std::string_view> seen;
  for (const SymbolKind kind : {Function, Variable})
    for (const Part& part : parts(kind))
      if (!part.comdat.empty() && seen.insert(part.comdat).second)
        out += '\n' + part.comdat;
}

std::string ModuleText::whole() const {
  if (auto kept = trace_.checkpointAt(step_))
    return std::move(*kept);
  if (language_ == Language::Mir) {
    std::string functions;
    for (const SymbolId symbol : trace_.symbolsAt(step_, Function))
      if (const Version& version = *trace_.versionAt(symbol, step_);
          version.language == Language::Mir)
        functions += trace_.body(version).text + '\n';
    return functions;
  }
  if (language_ != Language::Llvm)
    return joinMembers(trace_, step_, Functions::Whole) + (language_ == Language::Mlir ? "\n" : "");
  std::string out;
  const auto appendSection = [&](SymbolKind kind) {
    if (!parts(kind).empty())
      out += '\n';
    for (const Part& part : parts(kind))
      appendNumbered(part.text, out);
  };

  for (const Part& header : parts(Header))
    out += header.text;
  appendTypes(out);
  appendComdats(out);
  for (const SymbolKind kind : {Variable, Alias, IFunc})
    appendSection(kind);
  for (const Part& function : parts(Function)) {
    out += '\n';
    appendNumbered(function.text, out);
  }

  if (!attributeSets_.order.empty())
    out += '\n';
  for (std::size_t number = 0; const std::uint32_t id : attributeSets_.order)
    out += "attributes #" + std::to_string(number++) + " = { " +
           trace_.attributes(AttributeSetId(id)).text + " }\n";

  appendSection(NamedMetadata);
  if (!metadata_.order.empty())
    out += '\n';
  for (std::size_t number = 0; const std::uint32_t id : metadata_.order) {
    out += '!' + std::to_string(number++) + " = ";
    appendNumbered(definition(DefinitionRef::Kind::Metadata, id).text, out);
    out += '\n';
  }
  return out;
}

} // namespace lanescope::text
