#include "core/explain/WhyValue.h"

#include "core/explain/CallGraph.h"
#include "core/explain/Naming.h"
#include "core/explain/SourceMap.h"
#include "core/explain/Sources.h"
#include "core/explain/WhyLowered.h"
#include "core/explain/WhySelected.h"
#include "core/target/Target.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using namespace trace;
using flow::ChainLink;
using flow::Divergence;
using flow::Spread;
using Style = Paragraph::Style;

class Teller {
public:
  Teller(const Trace& trace, StepIndex step, SymbolId function)
      : trace_(trace), step_(step), function_(function), version_(*trace.versionAt(function, step)),
        body_(trace.body(version_)), lines_(text::splitLines(body_.text)),
        ids_(trace.identities(*trace.stateAt(function, step))),
        arguments_(static_cast<ValueIndex>(body_.arguments.size())) {}

  /// For GPU source: variables and lines come first in the prose, and the IR's names second.
  Teller& speakOfSource() {
    if (trace_.origin().gpuSource)
      source_.emplace(trace_);
    return *this;
  }

  ValueRef find(std::string_view name) const {
    const std::string wanted = text::unquoteName(name);
    for (ValueIndex value = 0; value < arguments_ + ids_.size(); ++value)
      if (const std::string own = resultName(value);
          !own.empty() && text::unquoteName(own) == wanted)
        return refOf(value);
    const auto block = std::ranges::find(body_.blocks, wanted, &Block::name);
    return block == body_.blocks.end() ? ValueRef()
                                       : refOf(arguments_ + flow::terminatorOf(*block));
  }

  std::string nameOf(const ValueRef& wanted) const {
    for (const Block& each : body_.blocks)
      if (refOf(arguments_ + flow::terminatorOf(each)) == wanted)
        return '%' + each.name;
    for (ValueIndex value = 0; value < arguments_ + ids_.size(); ++value)
      if (refOf(value) == wanted)
        return resultName(value);
    return "";
  }

  std::optional<ValueAnswer> tell(const ValueRef& wanted) const {
    ValueIndex value = 0;
    while (value < arguments_ + ids_.size() && refOf(value) != wanted)
      ++value;
    if (value == arguments_ + ids_.size())
      return std::nullopt;
    ValueAnswer answer{value < arguments_ ? body_.arguments[value].uniformity
                                          : instructionOf(value).uniformity};
    const Divergence divergence(body_, text::knownSeeds(body_, version_.role));
    answer.onlyCaution = divergence.isOnlyCaution(value);
    Paragraph& lead = answer.prose.add();
    lead << subject(value);
    if (answer.uniformity == Uniformity::Unknown)
      lead << " has no verdict: LLVM's analysis did not run on this function.";
    else if (!version_.target.hasDivergence)
      lead << " is " << strong("uniform")
           << " only because LLVM models no lanes for this target. Divergence does not apply.";
    else if (answer.uniformity == Uniformity::Uniform)
      tellUniform(value, divergence, lead << " is " << strong("uniform") << ": ");
    else
      tellDivergent(value, divergence, answer);
    if (value >= arguments_)
      tellContext(value, divergence, answer.prose);
    return answer;
  }

private:
  const Instruction& instructionOf(ValueIndex value) const {
    return body_.instructions.at(value - arguments_);
  }
  std::string_view lineOf(ValueIndex value) const { return lines_.at(instructionOf(value).line); }
  ValueRef refOf(ValueIndex value) const {
    return value < arguments_ ? ValueRef{.argument = body_.arguments[value].name}
                              : ValueRef{ids_.at(value - arguments_)};
  }

  std::string resultName(ValueIndex value) const {
    work::checkStop();
    if (value < arguments_)
      return body_.arguments[value].name;
    return resultNameIn(lineOf(value), body_.language);
  }

  /// As the IR has it.
  std::string irText(ValueIndex value) const {
    const std::string name = resultName(value);
    return name.empty() ? briefText(lineOf(value), body_.language) : name;
  }

  Phrase phrase(ValueIndex value) const {
    const InstructionId id = refOf(value).instruction;
    return {!source_ ? irText(value)
                     : source_->spell(id.valid() && source_->lineOf(id) > 0
                                          ? briefText(lineOf(value), body_.language)
                                          : irText(value),
                                      id),
            Link{.function = function_, .value = refOf(value)}};
  }

  /// For the start of a sentence.
  Phrase subject(ValueIndex value) const {
    Phrase made = phrase(value);
    if (made.text.starts_with("the "))
      made.text.front() = 'T';
    return made;
  }

  /// In GPU source it is the line of the block's branch, or that of its start.
  Phrase block(BlockIndex index, bool atStart = false) const {
    const Block& described = body_.blocks.at(index);
    const std::uint32_t last = flow::terminatorOf(described);
    int line = 0;
    for (std::uint32_t at = atStart ? described.firstInstruction : last;
         source_ && line == 0 && at <= last; ++at)
      line = source_->lineOf(ids_.at(at));
    return {line > 0 ? "line " + std::to_string(line) + " (%" + described.name + ')'
                     : '%' + described.name,
            Link{.function = function_, .value = refOf(arguments_ + last)}};
  }

  std::string calleeOf(ValueIndex value) const {
    const Version* callee = trace_.versionAt(instructionOf(value).callee, step_);
    return callee ? callee->name : "";
  }

  /// `real` is whether the lanes can differ in it.
  std::string whySource(ValueIndex value, bool real) const {
    const target::Family family = target::familyOf(trace_.module(trace_.step(step_).module).triple);
    if (value < arguments_)
      return whyArgumentIsSource(family, version_.role);
    const text::Operation operation(lineOf(value));
    return real ? whyIsSource(family, operation) : whyIsOnlyCaution(family, operation);
  }

  /// Those at which lanes really part, and can then reach the phi by different edges.
  flow::Blocks branchesMissedAt(ValueIndex value, const Divergence& divergence) const {
    if (!instructionOf(value).choosesByEdge)
      return {};
    const flow::ControlFlow& flow = divergence.flow();
    const BlockIndex join = flow.blockOf(value - arguments_);
    return divergence.withoutCaution(flow::Joins(flow).branchesJoinedAt(join));
  }

  void tellUniform(ValueIndex value, const Divergence& divergence, Paragraph& text) const {
    if (value < arguments_) {
      text << (version_.role == Role::Kernel
                   ? "it is a kernel argument, and all lanes are launched with the same."
               : singleLane()
                   ? "only one lane runs this function."
                   : "it is passed in a scalar register, as inreg arguments are, and the whole "
                     "wave shares that.");
      return;
    }
    std::vector<Phrase> operands;
    for (const ValueIndex operand : instructionOf(value).operands)
      operands.push_back(phrase(operand));
    if (divergence.seedOf(value) == Seed::AlwaysUniform)
      text << (calleeOf(value).empty() ? "the target knows that this" : calleeOf(value)) +
                  " gives one result for the whole wave.";
    else if (singleLane())
      text << "only one lane runs this function.";
    else if (std::ranges::any_of(instructionOf(value).operands,
                                 [&](ValueIndex each) { return divergence.isDivergent(each); }))
      text << "an operand is divergent, but LLVM's analysis does not carry that on to it.";
    else if (const flow::Blocks missed = branchesMissedAt(value, divergence); !missed.empty())
      text << "LLVM sees no divergent join here. " << strong("That looks wrong:")
           << " lanes that part at the divergent branch in " << block(missed.front())
           << " can come to this phi by different edges, and would then hold different values.";
    else if (operands.empty())
      text << "it is no source of divergence, and has no operand that could differ.";
    else
      text << (operands.size() == 1 ? "its operand " : "its operands ") << operands
           << (operands.size() == 1 ? " is uniform." : " are uniform.");
  }

  bool singleLane() const { return version_.target.singleLane; }

  void tellLink(const ChainLink& link, const ChainLink* next, bool real, Paragraph& text) const {
    text << subject(link.value);
    switch (link.cause) {
    case Spread::Source:
      text << " " + whySource(link.value, real);
      break;
    case Spread::Operand:
      text << " uses " << phrase(next->value);
      break;
    case Spread::Join:
      text << " is a phi where the ways meet after the branch in " << block(link.branch)
           << ", which depends on " << phrase(next->value);
      break;
    case Spread::Temporal:
      text << " uses " << phrase(link.operand)
           << (real ? " outside its loop, which lanes may leave at different iterations by the "
                      "branch in "
                    : " outside its loop, which is left by the branch in ")
           << block(link.branch) << ", which depends on " << phrase(next->value);
      break;
    case Spread::Cycle:
      text << (real ? " is in an irreducible cycle, in which lanes may fall out of step after the "
                      "branch in "
                    : " is in an irreducible cycle, after the branch in ")
           << block(link.branch) << ", which depends on " << phrase(next->value);
    }
    text << (link.widened ? ". That is LLVM erring on the safe side in a cycle: we find no two "
                            "ways that part so."
                          : ".");
  }

  void tellDivergent(ValueIndex value, const Divergence& divergence, ValueAnswer& answer) const {
    constexpr std::size_t longestTold = 24;
    Prose& prose = answer.prose;
    const std::vector<ChainLink> chain = divergence.chainOf(value);
    Paragraph& lead = prose.paragraphs.back() << " is " << strong("divergent");
    if (chain.empty()) {
      lead << ".";
      prose.add(Style::Warning) << "LLVM says so, but we found no way from it to a source. "
                                << (trace_.step(step_).inferred
                                        ? "This version of LLVM may have a rule that we lack."
                                        : "That is a bug in Lanescope.");
      return;
    }
    const bool real = !answer.onlyCaution;
    if (chain.size() > 1)
      lead << " because of " << phrase(chain.back().value);
    if (!real)
      lead << ", but that is " << strong("only LLVM's caution") << ": no lane can differ";
    if (chain.size() == 1)
      lead << (real ? ", and a source: it " : ". It ") + whySource(value, real);
    lead << ".";
    for (std::size_t i = 0; i < chain.size(); ++i) {
      answer.chain.push_back({irText(chain[i].value), chain[i].cause, refOf(chain[i].value)});
      prose.evidence.values.insert(refOf(chain[i].value));
      if (chain[i].cause > Spread::Operand)
        prose.evidence.values.insert(
            refOf(arguments_ + flow::terminatorOf(body_.blocks[chain[i].branch])));
      if (i == longestTold && i + 1 < chain.size())
        prose.add(Style::Item) << "…";
      else if (chain.size() > 1 && (i < longestTold || i + 1 == chain.size()))
        tellLink(chain[i], i + 1 < chain.size() ? &chain[i + 1] : nullptr, real,
                 prose.add(Style::Item));
    }
    if (chain.size() > 1)
      return;
    std::vector<Phrase> tainted;
    for (const ValueIndex each : divergence.taintedBy(value)) {
      tainted.push_back(phrase(each));
      answer.taints.push_back(irText(each));
      prose.evidence.values.insert(refOf(each));
    }
    prose.add() << (tainted.empty() ? "It makes nothing else divergent" : "It taints ") << tainted
                << ".";
  }

  void tellBranch(BlockIndex branch, const Divergence& divergence, Paragraph& text) const {
    const flow::ControlFlow& flow = divergence.flow();
    if (divergence.isOnlyCaution(divergence.valueOfBranch(branch))) {
      text << "All lanes go the same way here.";
      return;
    }
    if (const auto reconvergence = flow.reconvergenceOf(branch))
      text << "Lanes that part here come together again at " << block(*reconvergence, true) << ".";
    else
      text << "Lanes that part here may never all come together again.";
    if (std::ranges::any_of(flow.cyclesOf(branch), [&](std::uint32_t cycle) {
          return std::ranges::binary_search(flow.leaversOf(cycle), branch);
        }))
      text << " They can leave the loop at different iterations.";
  }

  void tellControllers(BlockIndex home, const Divergence& divergence, Prose& prose) const {
    const flow::Blocks all = divergence.flow().controllersOf(home);
    const flow::Blocks real = divergence.withoutCaution(all);
    std::vector<Phrase> names;
    for (const BlockIndex branch : real.empty() ? all : real)
      names.push_back(block(branch));
    if (!real.empty())
      prose.add(Style::Warning) << "This convergent call is under the divergent branch in " << names
                                << ", so some lanes may not take part.";
    else if (!all.empty())
      prose.add(Style::Aside) << "LLVM cannot tell, but all lanes go the same way in " << names
                              << ", and so reach this call together.";
  }

  void tellContext(ValueIndex value, const Divergence& divergence, Prose& prose) const {
    const BlockIndex home = divergence.flow().blockOf(value - arguments_);
    if (divergence.flow().endsInBranch(home) && value == divergence.valueOfBranch(home))
      tellBranch(home, divergence, prose.add());
    if (isConvergent(trace_, step_, instructionOf(value)))
      tellControllers(home, divergence, prose);
    if (std::ranges::any_of(version_.traits, [&](const Trait& trait) {
          return trait.kind == Trait::Kind::IndirectCall && trait.instruction == value - arguments_;
        }))
      Naming(trace_, step_, step_)
          .tellResolution(trace_.resolutionAt(refOf(value).instruction, step_), prose.add());
  }

  const Trace& trace_;
  StepIndex step_;
  SymbolId function_;
  const Version& version_;
  Body body_;
  std::vector<std::string_view> lines_;
  std::vector<InstructionId> ids_;
  ValueIndex arguments_;
  std::optional<SourceMap> source_;
};

} // namespace

std::string_view nameOf(Spread cause) {
  constexpr std::array names{"source", "operand", "join", "temporal", "cycle"};
  return names.at(static_cast<std::size_t>(cause));
}

ValueRef findValue(const Trace& trace, StepIndex step, SymbolId function, std::string_view name) {
  return trace.versionAt(function, step) && !name.empty() ? Teller(trace, step, function).find(name)
                                                          : ValueRef();
}

std::string nameOfValue(const Trace& trace, StepIndex step, SymbolId function,
                        const ValueRef& value) {
  return value.valid() && trace.versionAt(function, step)
             ? Teller(trace, step, function).nameOf(value)
             : "";
}

std::optional<ValueAnswer> whyValue(const Trace& trace, StepIndex step, SymbolId function,
                                    const ValueRef& value) {
  const Version* version = trace.versionAt(function, step);
  if (!version)
    return std::nullopt;
  if (version->language != Language::Llvm)
    return whyLoweredValue(trace, {step, function}, value);
  auto answer = Teller(trace, step, function).speakOfSource().tell(value);
  if (answer && trace.step(step).inferred && answer->uniformity == Uniformity::Divergent)
    answer->prose.add(Paragraph::Style::Aside)
        << "The verdicts are the toolchain's. Which value is a source is inferred.";
  if (answer) {
    tellSelectionOfIr(trace, {step, function}, value.instruction, answer->prose);
    tellRelatives(trace, {step, function}, value.instruction, answer->prose);
  }
  return answer;
}

std::vector<ValueAnswer::Step> chainOf(const Trace& trace, StepIndex step, SymbolId function,
                                       const ValueRef& value) {
  return Teller(trace, step, function).tell(value).value_or(ValueAnswer()).chain;
}

} // namespace lanescope::explain
