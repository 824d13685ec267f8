#include "core/diff/History.h"

#include "core/diff/Alignment.h"
#include "core/diff/Sighting.h"
#include "core/explain/Naming.h"
#include "core/text/Lines.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <cstring>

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
  constexpr std::size_t longest = 160;
  const std::string_view text = text::trim(line.text);
  return std::string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

/// Dumps cannot tell one from another: splitting a block reads the same whether the old jump moves
/// to the new block or is turned towards it.
bool isPlainJump(std::string_view text) {
  return text.starts_with("br label ");
}

bool isPlainJump(const Listing& listing, InstructionId instruction) {
  const std::size_t line = lineOf(listing, instruction);
  return line < listing.size() && isPlainJump(text::trim(listing[line].text));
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

/// What the sightings leave open.
struct Doubts {
  bool text = true;
  bool place = true;
};

void compareStep(const Listing& before, const Listing& after, const Change& change,
                 InstructionId instruction, Doubts doubts, std::vector<InstructionEvent>& events) {
  const std::size_t was = lineOf(before, instruction);
  const std::size_t is = lineOf(after, instruction);
  const auto add = [&](Kind kind, std::string detail = {}) {
    events.push_back({change.step, kind, std::move(detail), change.symbol, instruction});
  };
  if (was == before.size() || is == after.size()) {
    if (is < after.size())
      add(Kind::Created, trimmed(after[is]));
    else if (was < before.size())
      add(Kind::Deleted);
    return;
  }

  const std::vector<Row> rows = doubts.place ? align(before, after) : std::vector<Row>();
  const auto partnerOf = [&](std::size_t line) {
    return std::ranges::find(rows, line, &Row::before)->after;
  };
  if (std::ranges::count(change.replaced, instruction) > 0)
    add(Kind::Replaced, trimmed(after[is]));
  else if (doubts.text && differ(before, after, was, is))
    add(Kind::Changed, trimmed(after[is]));
  const std::size_t label = labelAbove(after, is);
  const bool labelled = after[label].kind == Line::Kind::Label;
  if (doubts.place &&
      (partnerOf(was) != is || (labelled && partnerOf(labelAbove(before, was)) != label)))
    add(Kind::Moved, labelled ? after[label].defines : "the entry block");
  // That a fact is known at only one of two steps is no change.
  if (before[was].uniformity != after[is].uniformity &&
      before[was].uniformity != Uniformity::Unknown && after[is].uniformity != Uniformity::Unknown)
    add(Kind::Divergence, after[is].uniformity == Uniformity::Divergent ? "divergent" : "uniform");
  if (const auto &old = before[was].costs, &now = after[is].costs;
      old && now && *old != *now && *old != PerCostKind<Cost>() && *now != PerCostKind<Cost>())
    add(Kind::Cost, costChange(*old, *now));
}

/// Leads to the step, with the instruction selected.
explain::Phrase phraseFor(const Trace& trace, const InstructionEvent& event) {
  return {trace.isInput(event.step)
              ? "the input"
              : explain::Naming(trace, event.step, event.step).step(event.step).text,
          explain::Link{event.step, event.function, {event.instruction}}};
}

} // namespace

std::string_view nameOf(Kind kind) {
  constexpr std::array names{"created",    "changed", "moved",   "replaced", "deleted",
                             "divergence", "cost",    "lowered", "copied",   "derived"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<InstructionEvent> eventsOf(const Trace& trace, SymbolId function,
                                       InstructionId instruction) {
  std::vector<InstructionEvent> events;
  Sighting seen;
  // Kept, since the version after one event is often that before the next.
  std::pair<StepIndex, Listing> listed;
  StepIndex previous;
  for (const Change& change : trace.history(function)) {
    work::checkStop();
    Sighting now(trace, change, instruction);
    const Doubts doubts{!now.readsAs(seen), !now.standsAs(seen)};
    if ((now.exists() || seen.exists()) && (doubts.text || doubts.place || !now.hasFactsOf(seen) ||
                                            std::ranges::count(change.replaced, instruction) > 0)) {
      const Listing before = !seen.exists()             ? Listing()
                             : listed.first == previous ? std::move(listed.second)
                                                        : listFunction(trace, function, previous);
      listed = {change.step, now.exists() ? listFunction(trace, function, change.step) : Listing()};
      if (trace.step(change.step).inferred && !trace.isInput(change.step) &&
          isPlainJump(seen.exists() ? before : listed.second, instruction))
        break;
      compareStep(before, listed.second, change, instruction, doubts, events);
    }
    seen = std::move(now);
    previous = change.step;
  }
  return events;
}

void tellHistory(const Trace& trace, const std::vector<InstructionEvent>& events,
                 explain::Prose& prose) {
  using Style = explain::Paragraph::Style;
  constexpr std::array verbs{" created it as ",     " changed it to ", " moved it to its place in ",
                             " replaced it with ",  " deleted it",     " made it ",
                             " changed its cost: ", " lowered it to ", " copied it into ",
                             " made of it "};
  if (!events.empty())
    prose.add(Style::Heading) << (trace.step(events.front().step).inferred
                                      ? "History, inferred from the text of dumps"
                                      : "History");
  for (const InstructionEvent& event : events)
    prose.add(Style::Item) << phraseFor(trace, event)
                           << (trace.isInput(event.step)
                                   ? " has it as "
                                   : verbs.at(static_cast<std::size_t>(event.kind))) +
                                  event.detail;
  if (!events.empty() && trace.step(events.back().step).inferred &&
      isPlainJump(events.back().detail))
    prose.add(Style::Item)
        << "Dumps cannot tell one plain jump from another, so it is not followed.";
}

void tellConsequences(const Trace& trace, explain::Snapshot kernel, explain::Prose& prose) {
  constexpr std::size_t mostFollowed = 12; // Each is a walk through the whole run.
  std::set<std::string_view> ranged;
  std::size_t followed = 0;
  const Listing listing = listFunction(trace, kernel.function, kernel.step);
  for (const Line& line : listing) {
    const auto tokens = tokensOf(line);
    const auto opcode = std::ranges::find(tokens, text::Token::Kind::Opcode, &text::Token::kind);
    if (line.kind != Line::Kind::Instruction || opcode == tokens.end())
      continue;
    const std::string_view op = opcode->in(line.text);
    const bool readsId = op.starts_with("gpu.") && (op.ends_with("_id") || op.ends_with("_dim"));
    const bool acts = op.ends_with("printf") || op.ends_with("store") || op.ends_with("assert") ||
                      op.find("atomic") != std::string_view::npos;
    if (readsId ? !ranged.insert(op).second : !acts || ++followed > mostFollowed)
      continue;

    const auto events = historyOf(trace, kernel.function, line.instruction);
    const explain::Phrase name{std::string(op),
                               explain::Link{kernel.step, kernel.function, {line.instruction}}};
    const auto bounded = std::ranges::find_if(events, [](const InstructionEvent& event) {
      return event.detail.find(" range <") != std::string::npos;
    });
    if (readsId && bounded != events.end()) {
      const std::string range = bounded->detail.substr(bounded->detail.find("range <"));
      prose.add(explain::Paragraph::Style::Item)
          << phraseFor(trace, *bounded) << " gave " << name << " the "
          << explain::strong(range.substr(0, range.find('>') + 1)) << ".";
    } else if (acts && events.back().kind == Kind::Deleted &&
               trace.versionAt(events.back().function, events.back().step)) {
      prose.add(explain::Paragraph::Style::Item)
          << phraseFor(trace, events.back()) << " " << explain::strong("deleted") << " " << name
          << ".";
    }
  }
}

std::vector<TextEvent> findText(const Trace& trace, SymbolId only, std::string_view text) {
  std::vector<TextEvent> events;
  const std::size_t end = only.valid() ? std::size_t{only.value} + 1 : trace.symbolCount();
  const std::string wanted(text);
  for (SymbolId symbol(only.valid() ? only.value : 0); symbol.value < end && !text.empty();
       ++symbol.value) {
    std::size_t before = 0;
    for (const Change& change : trace.history(symbol)) {
      work::checkStop();
      if (!change.visible)
        continue;
      const Body stored =
          change.version.valid() ? trace.body(trace.version(change.version)) : Body();
      const std::string body = stored.language == Language::Llvm
                                   ? resolve(trace, change.step, stored.text)
                                   : stored.text;
      std::size_t count = 0;
      for (const char* at = body.c_str(); (at = strcasestr(at, wanted.c_str()));
           at += wanted.size())
        ++count;
      if (count != before && change.step.value > 0)
        events.push_back({change.step, symbol, count > before});
      before = count;
    }
  }
  return events;
}

} // namespace lanescope::diff
