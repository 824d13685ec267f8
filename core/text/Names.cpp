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

SymbolId Names::findFunction(std::string_view name) const {
  SymbolId other;
  int others = 0;
  for (const SymbolId symbol : trace_.symbolsAt(step_, SymbolKind::Function)) {
    if (of(symbol) == name)
      return symbol;
    const Version& version = *trace_.versionAt(symbol, step_);
    // A module that was translated keeps the name of the one that it came from.
    const std::string& scope =
        version.scope.empty() ? trace_.module(trace_.step(step_).module).scope : version.scope;
    const std::string_view demangled = version.demangled;
    const std::string_view bare = demangled.substr(0, demangled.find('('));
    // A template's name follows its return type.
    const bool asTemplate = bare.ends_with('>') && bare.ends_with(' ' + std::string(name));
    const bool inScope =
        !scope.empty() && ("::" + scope + "::" + version.name).ends_with("::" + std::string(name));
    if (!name.empty() && (demangled == name || bare == name || asTemplate || inScope)) {
      other = symbol;
      ++others;
    }
  }
  return others == 1 ? other : SymbolId();
}

} // namespace lanescope::text
