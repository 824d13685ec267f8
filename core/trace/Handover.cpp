#include "core/trace/Handover.h"

#include "core/trace/Trace.h"

namespace lanescope::trace {

Handover handoverAtEnd(const Trace& trace, bool sameModule) {
  const StepIndex last = trace.lastStep();
  const std::optional<Numbering> numbering = trace.fact({.step = last}, numberingAtEnd);
  if (!numbering)
    throw TraceError("the compiler before left nothing to go on from");
  Handover handover{*numbering};
  for (StringId id(0); id.value < trace.stringCount(); ++id.value)
    handover.strings.push_back(trace.string(id));
  if (!sameModule)
    return handover;
  handover.module = trace.step(last).module;
  handover.triple = trace.module(handover.module).triple;
  for (SymbolId symbol(0); symbol.value < trace.symbolCount(); ++symbol.value) {
    const Change* state = trace.stateAt(symbol, last);
    if (!state || state->module != handover.module)
      continue;
    const Version& version = trace.version(state->version);
    const bool named = version.kind == SymbolKind::Function || version.kind == SymbolKind::Variable;
    handover.heirlooms.push_back({!named                  ? ""
                                  : version.scope.empty() ? version.name
                                                          : version.scope + "::" + version.name,
                                  symbol, trace.identities(*state)});
  }
  return handover;
}

} // namespace lanescope::trace
