#include "core/text/Names.h"

namespace lanescope::text {

using namespace trace;

const Version* nearestVersion(const Trace& trace, SymbolId symbol, StepIndex step) {
  if (const Version* present = trace.versionAt(symbol, step))
    return present;
  const Version* nearest = nullptr;
  for (const Change& change : trace.history(symbol)) {
    if (nearest && change.step > step)
      break;
    if (change.version.valid())
      nearest = &trace.version(change.version);
  }
  return nearest;
}

std::string qualifiedName(const Version& version) {
  return version.scope.empty() ? version.name : version.scope + "::" + version.name;
}

std::string Names::of(SymbolId symbol) const {
  const Version* version = nearestVersion(trace_, symbol, step_);
  if (version && trace_.hasNamesake(symbol))
    return qualifiedName(*version);
  return version && !version->name.empty() ? version->name : numberOf(symbol);
}

std::string Names::numberOf(SymbolId symbol) const {
  if (numbers_.empty())
    for (const SymbolKind kind :
         {SymbolKind::Variable, SymbolKind::Alias, SymbolKind::IFunc, SymbolKind::Function})
      for (const SymbolId each : trace_.symbolsAt(step_, kind))
        if (trace_.versionAt(each, step_)->name.empty())
          numbers_.emplace(each, numbers_.size());
  const auto found = numbers_.find(symbol);
  return found == numbers_.end() ? "(unnamed)" : std::to_string(found->second);
}

void Names::indexOtherSpellings() const {
  auto& index = byOtherSpelling_;
  for (const SymbolId symbol : trace_.symbolsAt(step_, SymbolKind::Function)) {
    const auto add = [&](std::string_view spelling) {
      if (SymbolId& known = index.try_emplace(std::string(spelling), symbol).first->second;
          known != symbol)
        known = {};
    };
    const auto addEachEnding = [&](std::string_view whole, std::string_view after) {
      for (std::size_t at = 0; (at = whole.find(after, at)) != std::string_view::npos;)
        add(whole.substr(at += after.size()));
    };
    const Version& version = *trace_.versionAt(symbol, step_);
    const std::string_view demangled = version.demangled;
    const std::string_view bare = demangled.substr(0, demangled.find('('));
    add(demangled);
    add(bare);
    if (bare.ends_with('>')) // A template's name follows its return type.
      addEachEnding(bare, " ");
    // A module that was translated keeps the name of the one that it came from.
    const std::string& scope =
        version.scope.empty() ? trace_.module(trace_.step(step_).module).scope : version.scope;
    if (!scope.empty())
      addEachEnding("::" + scope + "::" + version.name, "::");
  }
  index[""] = {};
}

SymbolId Names::findFunction(std::string_view name) const {
  if (name.empty())
    return {};
  if (byName_.empty())
    for (const SymbolId symbol : trace_.symbolsAt(step_, SymbolKind::Function))
      byName_.try_emplace(of(symbol), symbol);
  if (const auto exact = byName_.find(std::string(name)); exact != byName_.end())
    return exact->second;
  if (byOtherSpelling_.empty())
    indexOtherSpellings();
  const auto other = byOtherSpelling_.find(std::string(name));
  return other == byOtherSpelling_.end() ? SymbolId() : other->second;
}

} // namespace lanescope::text
