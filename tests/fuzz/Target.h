// What the libFuzzer targets share. Each defines feed(), which may refuse its input by throwing the
// parser's own error. A crash, a sanitizer's report or any other exception is a finding.
#pragma once

#include "core/diff/Alignment.h"
#include "core/diff/History.h"
#include "core/explain/WhyAttribute.h"
#include "core/explain/WhyValue.h"
#include "core/text/ModuleText.h"

#include <span>
#include <string_view>

namespace lanescope::tests {

void feed(std::string_view bytes);

/// Reads a step as the panes would.
inline void lookAt(const trace::Trace& trace, trace::StepIndex step) {
  constexpr std::size_t mostFunctions = 4;
  text::ModuleText(trace, step).whole();
  trace.effect(step);
  trace.notes(step);
  diff::listGlobals(trace, step);
  const explain::CallGraph graph(trace, step);
  for (const auto& function :
       std::span(graph.functions()).first(std::min(graph.functions().size(), mostFunctions))) {
    const diff::Listing listing = diff::listFunction(trace, function.symbol, step);
    diff::align(diff::listFunction(trace, function.symbol, trace::stepBefore(step)), listing);
    explain::whyAttribute(trace, step, function.symbol, std::string(explain::amdgpuClusterDims));
    if (const auto ids = trace.identities(*trace.stateAt(function.symbol, step)); !ids.empty()) {
      explain::whyValue(trace, step, function.symbol, {ids[ids.size() / 2]});
      diff::historyOf(trace, function.symbol, ids[ids.size() / 2]);
    }
  }
}

} // namespace lanescope::tests
