#include "core/checks/Provenance.h"

#include "core/checks/Mismatch.h"
#include "core/diff/History.h"
#include "core/explain/WhyAttribute.h"
#include "core/text/Lines.h"
#include "core/text/ModuleText.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::checks {
namespace {

using namespace trace;

StepIndex lastChangeOf(const Trace& trace, SymbolId symbol) {
  StepIndex last(0);
  for (const Change& change : trace.history(symbol))
    last = change.visible ? change.step : last;
  return last;
}

/// The step whose printed text has the line. A printer says the same of many functions.
StepIndex printerOf(const Trace& trace, SymbolId function, std::string_view line) {
  for (StepIndex step(0); step.value < trace.stepCount(); ++step.value) {
    work::checkStop();
    const SymbolId unit = trace.step(step).unit.function;
    if (trace.noteCount(step).output && (!unit.valid() || !function.valid() || unit == function))
      for (const Note& note : trace.notes(step))
        if (note.kind == NoteKind::Output && note.text.find(line) != std::string::npos)
          return step;
  }
  return {};
}

/// The value whose text the line ends with. `earlier` lines of the output said the same.
explain::ValueRef valueIn(const Trace& trace, explain::Snapshot at, std::string_view line,
                          std::ptrdiff_t earlier) {
  const Change* state = trace.stateAt(at.function, at.step);
  if (!state)
    return {};
  const Body body = trace.body(trace.version(state->version));
  const std::string numbered = text::ModuleText(trace, at.step).numbered(body);
  const std::vector<std::string_view> lines = text::splitLines(numbered);
  const std::vector<InstructionId> ids = trace.identities(*state);
  for (std::size_t i = 0; i < body.instructions.size(); ++i)
    if (line.ends_with(text::trim(lines.at(body.instructions[i].line))) && earlier-- == 0)
      return {ids.at(i)};
  for (const Argument& argument : body.arguments)
    if (line.starts_with("DIVERGENT:") && line.ends_with(' ' + argument.name))
      return {.argument = argument.name};
  return {};
}

} // namespace

explain::Link provenanceOf(const Trace& trace, std::span<const std::string_view> output, int line) {
  if (trace.stepCount() == 0 || line < 0 || line >= std::ssize(output))
    return {};
  const std::string_view text = text::trim(output[static_cast<std::size_t>(line)]);
  const std::vector<std::string_view> owners = functionsOfLines(output);
  const auto own = static_cast<std::size_t>(line);
  std::string_view name = owners[own];
  if (text.starts_with("attributes #")) { // The first function that has the group stands for it.
    const std::string group = std::string(text.substr(10, text.find(" =") - 10));
    const auto user = std::ranges::find_if(output, [&](std::string_view each) {
      return each.starts_with("de") &&
             (std::string(each) + ' ').find(group + ' ') != std::string::npos;
    });
    name = user == output.end() ? "" : owners[static_cast<std::size_t>(user - output.begin())];
  }
  explain::Link link;
  for (std::size_t module = trace.moduleCount(); module-- > 0 && !link.function.valid();) {
    link.step = trace.stepsOf(ModuleId(module)).last;
    link.function = name.empty() ? SymbolId() : text::Names(trace, link.step).findFunction(name);
  }
  std::ptrdiff_t earlier = 0;
  for (std::size_t at = own;
       at > 0 && !name.empty() && functionsOfLines(output.subspan(at - 1, 1)).front().empty(); --at)
    earlier += text::trim(output[at - 1]) == text ? 1 : 0;
  const StepIndex printer = text.empty() ? StepIndex() : printerOf(trace, link.function, text);
  link.step = printer.valid() ? printer : link.step;
  link.value = valueIn(trace, {link.step, link.function}, text, earlier);
  if (printer.valid())
    return link;
  if (link.function.valid())
    link.step = lastChangeOf(trace, link.function);
  else
    for (const SymbolKind kind : {SymbolKind::Header, SymbolKind::Variable, SymbolKind::Alias})
      for (const SymbolId symbol : trace.symbolsAt(trace.lastStep(), kind))
        if (trace.body(*trace.versionAt(symbol, trace.lastStep()))
                .text.starts_with(text.substr(0, text.find('='))))
          link.step = lastChangeOf(trace, symbol);
  using enum diff::InstructionEvent::Kind;
  if (link.value.instruction.valid())
    for (const diff::InstructionEvent& event :
         diff::historyOf(trace, link.function, link.value.instruction))
      if (event.function == link.function &&
          (event.kind == Created || event.kind == Changed || event.kind == Replaced))
        link.step = event.step;
  return link;
}

explain::Link provenanceOf(const Trace& trace, const std::string& function,
                           const std::string& attribute) {
  if (trace.stepCount() == 0)
    return {};
  explain::Link link{trace.lastStep(), text::Names(trace, trace.lastStep()).findFunction(function)};
  if (link.function.valid())
    if (const auto history =
            explain::whyAttribute(trace, link.step, link.function, attribute).history;
        !history.empty() && history.back().step.value > 0)
      link.step = history.back().step;
  return link;
}

} // namespace lanescope::checks
