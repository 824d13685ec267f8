#include "core/diff/History.h"

#include "core/diff/Alignment.h"
#include "core/explain/Naming.h"

#include <algorithm>

namespace lanescope::diff {
namespace {

using namespace trace;
using Kind = InstructionEvent::Kind;

std::size_t lineOf(const Listing& listing, InstructionId instruction) {
  return static_cast<std::size_t>(std::ranges::find(listing, instruction, &Line::instruction) -
                                  listing.begin());
}

std::size_t labelAbove(const Listing& listing, std::size_t line) {
  while (line > 0 && listing[line].kind != Line::Kind::Label)
    --line;
  return line;
}

std::string trimmed(const Line& line) {
  return line.text.substr(line.text.find_first_not_of(' '));
}

std::string costChange(const PerCostKind<Cost>& before, const PerCostKind<Cost>& after) {
  constexpr PerCostKind<const char*> names{{"throughput", "latency", "size", "size and latency"}};
  const auto spell = [](Cost cost) {
    return cost.known()                         ? std::to_string(cost.value)
           : cost.state == Cost::State::Invalid ? "invalid"
                                                : "unknown";
  };
  std::string text;
  for (const CostKind kind : costKinds)
    if (before[kind] != after[kind])
      text += (text.empty() ? "" : ", ") + std::string(names[kind]) + ' ' + spell(before[kind]) +
              " → " + spell(after[kind]);
  return text;
}

void compareStep(const Listing& before, const Listing& after, const Change& change,
                 InstructionId instruction, std::vector<InstructionEvent>& events) {
  const std::size_t was = lineOf(before, instruction);
  const std::size_t is = lineOf(after, instruction);
  const auto add = [&](Kind kind, std::string detail = {}) {
    events.push_back({change.step, kind, std::move(detail)});
  };
  if (was == before.size() || is == after.size()) {
    if (is < after.size())
      add(Kind::Created, trimmed(after[is]));
    else if (was < before.size())
      add(Kind::Deleted);
    return;
  }

  const std::vector<Row> rows = align(before, after);
  const auto partnerOf = [&](std::size_t line) {
    return std::ranges::find(rows, line, &Row::before)->after;
  };
  if (std::ranges::count(change.replaced, instruction) > 0)
    add(Kind::Replaced, trimmed(after[is]));
  else if (differ(before, after, was, is))
    add(Kind::Changed, trimmed(after[is]));
  const std::size_t label = labelAbove(after, is);
  if (partnerOf(was) != is || partnerOf(labelAbove(before, was)) != label)
    add(Kind::Moved, after[label].defines);
  if (before[was].uniformity != after[is].uniformity && after[is].uniformity != Uniformity::Unknown)
    add(Kind::Divergence, after[is].uniformity == Uniformity::Divergent ? "divergent" : "uniform");
  if (const auto &old = before[was].costs, &now = after[is].costs; old && now && *old != *now)
    add(Kind::Cost, costChange(*old, *now));
}

} // namespace

std::string_view nameOf(Kind kind) {
  constexpr std::array names{"created", "changed",    "moved", "replaced",
                             "deleted", "divergence", "cost"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<InstructionEvent> historyOf(const Trace& trace, SymbolId function,
                                        InstructionId instruction) {
  std::vector<InstructionEvent> events;
  Listing before;
  for (const Change& change : trace.history(function)) {
    const bool present =
        change.version.valid() && std::ranges::count(trace.identities(change), instruction) > 0;
    Listing after = present ? listFunction(trace, function, change.step) : Listing();
    compareStep(before, after, change, instruction, events);
    before = std::move(after);
  }
  return events;
}

void tellHistory(const Trace& trace, const std::vector<InstructionEvent>& events,
                 explain::Prose& prose) {
  using Style = explain::Paragraph::Style;
  constexpr std::array verbs{" created it as ",    " changed it to ", " moved it to its place in ",
                             " replaced it with ", " deleted it",     " made it ",
                             " changed its cost: "};
  if (!events.empty())
    prose.add(Style::Heading) << "History";
  const explain::Naming naming(trace, StepIndex(0), StepIndex(0));
  for (const InstructionEvent& event : events) {
    if (event.step.value == 0)
      prose.add(Style::Item) << explain::Phrase{"the input", explain::Link{.step = event.step}}
                             << " has it as " + event.detail;
    else
      prose.add(Style::Item) << naming.step(event.step)
                             << verbs.at(static_cast<std::size_t>(event.kind)) + event.detail;
  }
}

std::vector<TextEvent> findText(const Trace& trace, SymbolId only, std::string_view text) {
  std::vector<TextEvent> events;
  const std::size_t end = only.valid() ? std::size_t{only.value} + 1 : trace.symbolCount();
  for (SymbolId symbol(only.valid() ? only.value : 0); symbol.value < end && !text.empty();
       ++symbol.value) {
    std::size_t before = 0;
    for (const Change& change : trace.history(symbol)) {
      if (!change.visible)
        continue;
      const std::string body =
          change.version.valid()
              ? resolve(trace, change.step, trace.body(trace.version(change.version)).text)
              : "";
      std::size_t count = 0;
      for (std::size_t at = 0; (at = body.find(text, at)) != std::string::npos; at += text.size())
        ++count;
      if (count != before && change.step.value > 0)
        events.push_back({change.step, symbol, count > before});
      before = count;
    }
  }
  return events;
}

} // namespace lanescope::diff
