#include "core/explain/WhyLowered.h"

#include "core/explain/Launches.h"
#include "core/explain/Naming.h"
#include "core/explain/WhyResource.h"
#include "core/explain/WhySelected.h"
#include "core/text/Lines.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <utility>

namespace lanescope::explain {
namespace {

using namespace trace;
using flow::Spread;
using Style = Paragraph::Style;

/// By its result if it has one.
Phrase nameAt(const Trace& trace, StepIndex shown, Snapshot at, std::uint32_t position) {
  const Body body = trace.body(*trace.versionAt(at.function, at.step));
  return Naming(trace, shown, at.step)
      .instruction(at.function, position, resultNameIn(briefText(body, position), body.language));
}

void tellConvergence(const Trace& trace, Snapshot at, InstructionId call, Prose& prose) {
  const StepIndex since = convergentSince(trace, at, call);
  if (!since.valid())
    return;
  Paragraph& text = prose.add();
  text << (call.valid() ? "The call is " : "It is ") << strong("convergent");
  if (trace.isInput(since))
    text << " in the input.";
  else
    text << " since " << Naming(trace, at.step, at.step).step(since) << ".";
}

/// The chain of the counterpart, with each link put back to the op that it came from.
void carryBack(const Trace& trace, Snapshot at, const DerivedFacts::Counterpart& counterpart,
               ValueAnswer& answer) {
  const Snapshot there = counterpart.snapshot;
  const auto original =
      whyValue(trace, there.step, there.function,
               Naming(trace, at.step, there.step).valueAt(there.function, counterpart.position));
  const Relatives relatives(trace, there.step, at);
  const Body body = trace.body(*trace.versionAt(at.function, at.step));
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  const std::vector<InstructionId> ids = trace.identities(*trace.stateAt(at.function, at.step));
  const auto nameOfOp = [&](std::uint32_t position) {
    const std::string brief =
        briefText(lines.at(body.instructions.at(position).line), body.language);
    const std::string result = resultNameIn(brief, body.language);
    return Phrase{result.empty() ? brief : result,
                  Link{.function = at.function, .value = {ids.at(position)}}};
  };
  std::vector<Phrase> names;
  for (const ValueAnswer::Step& link : original.value_or(ValueAnswer()).chain) {
    const auto ops = relatives.of(link.ref.instruction);
    const Phrase name = ops.empty() ? Phrase{link.value + " of the LLVM IR",
                                             Link{there.step, there.function, link.ref}}
                                    : nameOfOp(ops.front());
    const ValueRef ref = name.link.value_or(Link()).value;
    if (!answer.chain.empty() && answer.chain.back().ref == ref) {
      if (link.cause != Spread::Operand)
        answer.chain.back().cause = link.cause;
      continue;
    }
    answer.chain.push_back({name.text, link.cause, ref});
    answer.prose.evidence.values.insert(ref);
    names.push_back(name);
  }
  constexpr std::array verbs{
      " is a source of divergence", " uses ", " is where lanes meet after a branch on ",
      " leaves a loop whose exit depends on ", " is in a cycle entered by a branch on "};
  for (std::size_t i = 0; i < names.size(); ++i) {
    Paragraph& item = answer.prose.add(Style::Item);
    item << names[i]
         << (answer.onlyCaution && answer.chain[i].cause == Spread::Source
                 ? " is what LLVM takes for a source"
                 : verbs.at(static_cast<std::size_t>(answer.chain[i].cause)));
    if (i + 1 < names.size())
      item << names[i + 1];
    item << ".";
  }
}

/// The rest of a sentence that begins with a machine instruction.
std::string originOf(const Trace& trace, Snapshot at, std::uint32_t position) {
  const InstructionId id = trace.identities(*trace.stateAt(at.function, at.step)).at(position);
  const Body body = trace.body(*trace.versionAt(at.function, at.step));
  if (const int line = SourceMap(trace).lineOf(id, body.instructions.at(position)); line > 0)
    return " comes from line " + std::to_string(line) + '.';
  const Snapshot selected = beforeSelection(trace, at.function);
  return !selected.valid() || trace.step(at.step).inferred ||
                 positionOf(trace, selected, ancestorAt(trace, id, selected.step))
             ? " is an instruction of the back end's."
             : " was added by the back end, for no one LLVM instruction.";
}

void tellOp(const Trace& trace, Snapshot at, std::uint32_t position, InstructionId op,
            ValueAnswer& answer) {
  const auto counterparts = DerivedFacts(trace, at.step).counterpartsOf(at.function, op);
  Paragraph& lead = answer.prose.add() << nameAt(trace, at.step, at, position);
  if (counterparts.empty()) {
    lead << (lastIn(trace, at.function, Language::Llvm).valid()
                 ? " has no counterpart in the optimised LLVM IR, and so no divergence or cost."
                 : " has no divergence or cost: those come from LLVM IR, and this run does not "
                   "lower its function that far.");
    return;
  }
  const auto decisive =
      std::ranges::max_element(counterparts, {}, &DerivedFacts::Counterpart::weight);
  answer.uniformity = decisive->uniformity;
  answer.onlyCaution = decisive->onlyCaution;
  if (answer.uniformity == Uniformity::Unknown) {
    lead << " has no verdict: LLVM models no lanes for its target.";
    return;
  }
  lead << " is " << strong(answer.uniformity == Uniformity::Divergent ? "divergent" : "uniform")
       << ". That is derived: LLVM says so of "
       << nameAt(trace, at.step, decisive->snapshot, decisive->position) << ", which it becomes."
       << (answer.onlyCaution ? " But that is only its caution: no lane can differ." : "");
  carryBack(trace, at, *decisive, answer);
}

} // namespace

std::optional<ValueAnswer> whyLoweredValue(const Trace& trace, Snapshot at, const ValueRef& value) {
  ValueAnswer answer;
  if (!value.argument.empty()) {
    answer.prose.add() << value.argument + " is an argument. Only ops get a verdict from LLVM IR.";
    return answer;
  }
  const std::vector<InstructionId> ids = trace.identities(*trace.stateAt(at.function, at.step));
  const auto found = std::ranges::find(ids, value.instruction);
  if (found == ids.end())
    return std::nullopt;
  const auto position = static_cast<std::uint32_t>(found - ids.begin());

  for (const Diagnostic& diagnostic : trace.diagnostics())
    if (diagnostic.instruction == value.instruction && diagnostic.step == at.step)
      for (const std::string_view line : text::splitLines(diagnostic.text))
        answer.prose.add(Style::Warning) << line;
  const Version& shown = *trace.versionAt(at.function, at.step);
  if (shown.language != Language::Mlir)
    answer.uniformity = trace.body(shown).instructions.at(position).uniformity;
  if (shown.language == Language::Mlir)
    tellOp(trace, at, position, value.instruction, answer);
  else if (answer.uniformity != Uniformity::Unknown)
    answer.prose.add() << nameAt(trace, at.step, at, position) << " is "
                       << strong(answer.uniformity == Uniformity::Divergent ? "divergent"
                                                                            : "uniform")
                       << ", as print-machine-uniformity says.";
  else
    answer.prose.add() << nameAt(trace, at.step, at, position) << originOf(trace, at, position);
  if (shown.language != Language::Mlir) {
    tellSelection(trace, at, position, answer.prose);
    tellPeak(trace, at, position, answer.prose);
  }
  tellConvergence(trace, at, value.instruction, answer.prose);
  tellRelatives(trace, at, value.instruction, answer.prose);
  return answer;
}

void tellRelatives(const Trace& trace, Snapshot at, InstructionId instruction, Prose& prose) {
  constexpr std::size_t mostListed = 3;
  bool first = true;
  for (const auto& [language, title] : {std::pair(Language::Mlir, "MLIR: "),
                                        {Language::Llvm, "LLVM IR: "},
                                        {Language::Mir, "Machine IR: "},
                                        {Language::Asm, "Assembly: "}}) {
    if (language == trace.step(at.step).language)
      continue;
    const Snapshot there = language == Language::Mlir || language == Language::Mir
                               ? firstIn(trace, at.function, language)
                               : lastIn(trace, at.function, language);
    const auto positions = relativesOf(trace, instruction, at.step, there);
    if (!positions.empty() && std::exchange(first, false))
      prose.add(Style::Heading) << "At other levels";
    for (std::size_t i = 0; i < std::min(positions.size(), mostListed); ++i)
      prose.add(Style::Item)
          << title << Naming(trace, at.step, there.step).instruction(there.function, positions[i])
          << (i + 1 == mostListed && positions.size() > mostListed
                  ? " and " + std::to_string(positions.size() - mostListed) + " more"
                  : "");
  }
}

void tellClusterSize(const Trace& trace, Snapshot at, AttributeAnswer& answer) {
  const Naming naming(trace, at.step, at.step);
  const CallGraph graph(trace, at.step);
  const FunctionFacts& function = *graph.find(at.function);
  const ClusterDims declared = clusterDimsOf(trace.attributes(function.version->attributes));
  const bool kernel = function.version->role == Role::Kernel;
  answer.state = function.clusterDims.kindName();
  answer.reason = kernel ? "kernel" : "not-propagated-yet";
  Paragraph& lead = answer.prose.add() << naming.function(at.function);
  if (!kernel)
    lead << " is not a kernel, and MLIR gives a cluster size to kernels only.";
  else if (declared.kind == ClusterDims::Kind::Fixed)
    lead << " declares clusters of " << strong(declared.spelling()) << " blocks.";
  else if (!graph.launchedWith(at.function))
    lead << " has an " << strong("unknown")
         << " cluster size: it declares none, and this module does not launch it.";
  else
    lead << " declares no cluster size. Its launches give "
         << strong(function.clusterDims.spelling()) << ".";
  if (kernel)
    answer.origins = {at.function};

  for (const LaunchSite& site : findLaunches(trace, at.step)) {
    if (site.launch.kernel != at.function && site.host != at.function)
      continue;
    answer.prose.add(Style::Item)
        << naming.function(site.host) << " "
        << naming.instruction(site.host, site.launch.instruction, "launches") << " "
        << (site.launch.kernelName.empty() ? "a body" : site.launch.kernelName) + " on a grid of " +
               spell(site.launch.grid) +
               (site.launch.cluster ? ", in clusters of " + spell(*site.launch.cluster) + '.'
                                    : ", without clusters.");
    answer.prose.evidence.calls.emplace(site.host, site.launch.kernel);
    for (const std::string& warning : site.warnings())
      answer.prose.add(Style::Warning) << warning + '.';
  }
  tellConvergence(trace, at, {}, answer.prose);
}

StepIndex convergentSince(const Trace& trace, Snapshot at, InstructionId call) {
  const auto holds = [&](StepIndex step) {
    work::checkStop();
    const Change* state = trace.stateAt(at.function, step);
    if (!state)
      return false;
    const Version& version = trace.version(state->version);
    if (!call.valid())
      return trace.attributes(version.attributes).find("convergent") != nullptr;
    const std::vector<InstructionId> ids = trace.identities(*state);
    const auto found = std::ranges::find(ids, ancestorAt(trace, call, step));
    return found != ids.end() && isConvergent(trace, step,
                                              trace.body(version).instructions.at(
                                                  static_cast<std::size_t>(found - ids.begin())));
  };
  if (!holds(at.step))
    return {};
  // A call is convergent by its callee too, which may change while the caller does not.
  StepIndex since = at.step;
  for (const StepIndex first = trace.stepsOf(trace.step(since).module).first; since > first;
       --since.value)
    if ((call.valid() ? trace.step(since).changed : trace.changedAt(at.function, since)) &&
        !holds(stepBefore(since)))
      break;
  return since;
}

} // namespace lanescope::explain
