#include "core/explain/Narrator.h"

#include "core/explain/Naming.h"
#include "core/explain/Needs.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using namespace trace;
using Style = Paragraph::Style;

constexpr std::size_t mostPaths = 4;

class Narrator {
public:
  Narrator(const Trace& trace, StepIndex step, const Replay& replay)
      : replay_(replay), program_(replay.program()), naming_(trace, step, program_.step()),
        downwards_(replay.rule().direction == Rule::Direction::CallerToCallee),
        clusters_(replay.rule().attribute == amdgpuClusterDims) {}

  void tell(FunctionIndex function, AttributeAnswer& answer) {
    findOrigins(function);
    for (const FunctionIndex origin : origins_)
      answer.origins.push_back(symbolOf(origin));
    Paragraph& lead = answer.prose.add();
    lead << name(function)
         << (downwards_ || replay_.rule().attribute == "convergent" ? " is " : ": ")
         << strong(spell(function)) << ". ";
    answer.reason = downwards_ ? tellDownwards(function, lead) : tellUpwards(function, lead);
    findBlocker(function, answer);
    tellPaths(function, answer.prose);
    tellIndirectCalls(function, answer.prose);
  }

  Prose round(std::size_t number) const {
    constexpr std::size_t mostLines = 60;
    Prose prose;
    const Rule& rule = replay_.rule();
    for (FunctionIndex function = 0; number == 0 && function < program_.members().size();
         ++function)
      if (const State state = replay_.start(function).state;
          state.reached() && (replay_.applies(function) || !downwards_)) {
        prose.evidence.functions.insert(symbolOf(function));
        Paragraph& line = prose.add(Style::Item);
        if (prose.paragraphs.size() > mostLines)
          continue; // It is only counted.
        line << name(function) << " starts as " << strong(rule.spell(state)) << ": it ";
        tellStart(function, line);
      }
    for (std::size_t i = 0; number > 0 && i < replay_.rounds().at(number - 1).size(); ++i) {
      const Flow& flow = replay_.rounds()[number - 1][i];
      Paragraph& line = prose.add(Style::Item);
      line << name(flow.from) << " to " << name(flow.to) << ": ";
      if (flow.before.reached())
        line << rule.spell(flow.before) + " with " + rule.spell(flow.value) +
                    (flow.before == flow.after ? " stays " : " gives ");
      line << strong(rule.spell(flow.after));
      addCall(flow.from, flow.to, prose.evidence);
    }
    if (const std::size_t count = prose.paragraphs.size(); count > mostLines) {
      prose.paragraphs.resize(mostLines);
      prose.add(Style::Aside) << "and " + std::to_string(count - mostLines) + " more";
    }
    return prose;
  }

private:
  SymbolId symbolOf(FunctionIndex function) const { return program_[function].facts->symbol; }
  Phrase name(FunctionIndex function) const { return naming_.function(symbolOf(function)); }
  std::string spell(FunctionIndex function) const {
    return replay_.rule().spell(replay_.state(function));
  }
  /// Whether two values, and not a loss elsewhere, made the pass give up here.
  bool clashed(FunctionIndex function) const {
    return replay_.lostBy(function) && !replay_.lostBy(function)->value.isLost();
  }

  void addCall(FunctionIndex from, FunctionIndex to, Evidence& evidence) const {
    evidence.functions.insert({symbolOf(from), symbolOf(to)});
    evidence.calls.insert(downwards_ ? std::pair(symbolOf(from), symbolOf(to))
                                     : std::pair(symbolOf(to), symbolOf(from)));
  }

  /// Walks against the flow, nearest first, through the functions that had a say.
  void findOrigins(FunctionIndex function) {
    std::vector<FunctionIndex> queue{function};
    towards_[function] = function;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const FunctionIndex at = queue[next];
      const State state = replay_.state(at);
      const bool lossHandedOn = state.isLost() && !clashed(at);
      if (replay_.start(at).state.reached() && (replay_.start(at).final || !lossHandedOn))
        origins_.push_back(at);
      for (const FunctionIndex source : replay_.sources(at)) {
        const State given = replay_.state(source);
        // Upwards the neediest callee decides; downwards all callers do, unless one is lost.
        const bool hadASay = lossHandedOn || !downwards_ ? given == state : given.reached();
        if (hadASay && given.reached() && towards_.try_emplace(source, at).second)
          queue.push_back(source);
      }
    }
    nearest_ = origins_.empty() ? function : origins_.front();
    std::ranges::sort(origins_);
  }

  /// Goes on from "it " or a name.
  void tellStart(FunctionIndex function, Paragraph& text) const {
    const Start& start = replay_.start(function);
    const Member& member = program_[function];
    const std::string entry = member.version().role == Role::Kernel ? "kernel" : "shader";
    switch (start.cause) {
    case Cause::Entry:
      text << "is a " + entry +
                  (member.has(replay_.rule().attribute)
                       ? ", and keeps what it declares"
                       : " that does not declare " + replay_.rule().attribute);
      break;
    case Cause::ExternallyVisible:
      text << "is visible outside the module, so it may have callers out of sight";
      break;
    case Cause::AddressTaken:
      text << "has its address taken by " << naming_.addressTakers(symbolOf(function))
           << ", so it may be called from anywhere";
      break;
    case Cause::Skipped:
      text << std::string("is ") + (member.has("optnone") ? "optnone" : "naked") +
                  ", so the pass leaves it alone";
      break;
    case Cause::Blocker:
      text << (start.instruction
                   ? naming_.instruction(symbolOf(function), *start.instruction, start.deed)
                   : Phrase{start.deed});
      break;
    case Cause::Preset:
    case Cause::None:
      text << "has the attribute already";
    }
    text << ".";
  }

  bool originsAgree() const {
    return std::ranges::all_of(origins_, [this](FunctionIndex origin) {
      return replay_.start(origin).state == replay_.start(nearest_).state;
    });
  }

  /// "a and b give 2,2,2; c gives none"
  void tellOriginValues(FunctionIndex function, Paragraph& text) const {
    std::map<State, std::vector<Phrase>> byValue;
    for (const FunctionIndex origin : origins_) {
      byValue[replay_.start(origin).state].push_back(
          origin == function ? Phrase{"its own attribute"} : name(origin));
      if (replay_.deletes(origin))
        byValue[replay_.start(origin).state].back().text += " (dead, but it still counts)";
    }
    for (std::size_t told = 0; const auto& [value, names] : byValue)
      text << (told++ == 0 ? "" : "; ") << names << (names.size() == 1 ? " gives " : " give ")
           << strong(replay_.rule().spell(value));
    text << ".";
  }

  std::string tellDownwards(FunctionIndex function, Paragraph& text) const {
    if (const Start& start = replay_.start(function); start.final) {
      tellStart(function, text << "It ");
      constexpr std::array reasons{
          "", "kernel", "preset", "externally-visible", "address-taken", "skipped", "blocked"};
      return reasons.at(static_cast<std::size_t>(start.cause));
    }
    std::set<State> arriving;
    for (const FunctionIndex source : replay_.sources(function))
      if (replay_.state(source).reached())
        arriving.insert(replay_.state(source));
    if (arriving.empty()) {
      text << "No kernel reaches it, so no value arrives.";
      return "no-callers";
    }
    if (clashed(function)) {
      tellOriginValues(function, text << "It runs both inside a cluster and outside one: ");
      return "cluster-and-no-cluster";
    }
    if (const Flow* loss = replay_.lostBy(function)) {
      FunctionIndex first = loss->from;
      for (const Flow* earlier = loss; earlier && earlier->value.isLost();
           earlier = replay_.lostBy(first))
        first = earlier->from;
      text << "Its caller " << name(loss->from);
      if (first != loss->from)
        text << " is " + spell(loss->from) + " too. The information was lost at " << name(first)
             << ", which";
      if (clashed(first))
        tellOriginValues(function, text << " runs both inside a cluster and outside one: ");
      else
        tellStart(first, text << " ");
      return "unknown-caller";
    }
    if (const State own = replay_.start(function).state; own.reached())
      arriving.insert(own);
    tellOriginValues(function,
                     text << (arriving.size() > 1 ? "Different values meet here: "
                              : originsAgree()    ? "Its callers agree: "
                                                  : "Its callers agree on that, and further up "));
    return arriving.size() == 1 ? "callers-agree" : clusters_ ? "dims-differ" : "callers-differ";
  }

  std::string tellUpwards(FunctionIndex function, Paragraph& text) const {
    const Member& member = program_[function];
    const std::string& attribute = replay_.rule().attribute;
    if (replay_.state(function).reached()) {
      text << (nearest_ == function
                   ? Phrase{"It "}
                   : Phrase{towards_.at(nearest_) == function ? "It calls " : "It reaches "});
      if (nearest_ != function)
        text << name(nearest_) << ", which ";
      tellStart(nearest_, text);
      return "blocked";
    }
    if (attribute == "convergent") {
      text << (member.has(attribute) ? "It makes no call that stays convergent."
                                     : "It did not have the attribute.");
      return member.has(attribute) ? "inferred" : "not-declared";
    }
    if (replay_.start(function).cause == Cause::Preset) {
      text << "It has the attribute already, and the pass takes that on trust.";
      return "preset";
    }
    const bool alwaysThere = member.isEntry() && attribute.ends_with("-id-x");
    text << (alwaysThere ? "A kernel always gets its x ids, so its own reads do not count; and "
                           "nothing that it calls needs this one."
                         : "Neither it nor anything that it calls needs any.");
    return "inferred";
  }

  void findBlocker(FunctionIndex function, AttributeAnswer& answer) const {
    const Start& start = replay_.start(nearest_);
    if (start.cause == Cause::Skipped)
      answer.blocker = program_[nearest_].has("optnone") ? "optnone" : "naked";
    if (start.cause != Cause::Blocker)
      return;
    // For a declaration, what is there to point at is the call of it.
    const bool viaCall =
        !start.instruction && nearest_ != function && program_[nearest_].version().declaration;
    const FunctionIndex holder = viaCall ? towards_.at(nearest_) : nearest_;
    if (const auto site =
            viaCall ? siteOf(program_[holder], program_[nearest_]) : start.instruction) {
      const Phrase instruction = naming_.instruction(symbolOf(holder), *site);
      answer.blocker = instruction.text;
      answer.prose.add(Style::Item) << instruction;
      answer.prose.evidence.values.insert(instruction.link.value_or(Link()).value);
    } else {
      answer.blocker =
          start.attribute.empty() ? "declare @" + program_[nearest_].facts->name : start.attribute;
    }
  }

  void tellPaths(FunctionIndex function, Prose& prose) const {
    for (std::size_t told = 0; const FunctionIndex origin : origins_) {
      work::checkStop();
      std::vector<FunctionIndex> path{origin};
      // Origins share most of their way, and what is evidence already need not be walked again.
      const bool tell = told < mostPaths && (downwards_ || origin == nearest_);
      while (path.back() != function &&
             (tell || !prose.evidence.functions.contains(symbolOf(path.back()))))
        path.push_back(towards_.at(path.back()));
      for (std::size_t i = 1; i < path.size(); ++i) {
        addCall(path[i - 1], path[i], prose.evidence);
        if (const auto site = downwards_ || !tell
                                  ? std::nullopt
                                  : siteOf(program_[path[i]], program_[path[i - 1]]))
          prose.evidence.values.insert(naming_.valueAt(symbolOf(path[i]), *site));
      }
      if (!tell || path.size() < 3)
        continue;
      ++told;
      if (!downwards_)
        std::ranges::reverse(path);
      constexpr std::size_t ends = 4;
      Paragraph& line = prose.add(Style::Item);
      for (std::size_t i = 0; i < path.size(); ++i)
        if (i < ends || i + ends >= path.size())
          line << (i == 0                                             ? ""
                   : i >= ends && i + ends == path.size() && i > ends ? " → … → "
                                                                      : " → ")
               << name(path[i]);
    }
  }

  void tellIndirectCalls(FunctionIndex function, Prose& prose) const {
    if (downwards_ || !replay_.rule().followsIndirectCalls)
      return;
    constexpr std::size_t mostTold = 8;
    const std::span sites(program_[function].indirectCalls);
    for (const ResolvedSite& site : sites.first(std::min(sites.size(), mostTold)))
      naming_.tellResolution(site.resolution,
                             prose.add(Style::Aside)
                                 << naming_.instruction(symbolOf(function), site.instruction)
                                 << ": ");
    if (sites.size() > mostTold)
      prose.add(Style::Aside) << "It makes " + std::to_string(sites.size() - mostTold) +
                                     " more indirect calls.";
  }

  const Replay& replay_;
  const Program& program_;
  Naming naming_;
  bool downwards_;
  bool clusters_;
  std::vector<FunctionIndex> origins_;
  FunctionIndex nearest_ = 0;
  /// The next function on the way from each one that was reached to the one asked about.
  std::unordered_map<FunctionIndex, FunctionIndex> towards_;
};

} // namespace

void narrate(const Trace& trace, StepIndex step, const Replay& replay, FunctionIndex function,
             AttributeAnswer& answer) {
  Narrator(trace, step, replay).tell(function, answer);
}

Prose narrateRound(const Trace& trace, StepIndex step, const Replay& replay, std::size_t round) {
  return Narrator(trace, step, replay).round(round);
}

} // namespace lanescope::explain
