#include "core/explain/WhyValue.h"

#include "core/explain/CallGraph.h"
#include "core/explain/Naming.h"
#include "core/explain/WhyLowered.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using namespace trace;
using Style = Paragraph::Style;

class Teller {
public:
  Teller(const Trace& trace, StepIndex step, SymbolId function)
      : trace_(trace), step_(step), function_(function), version_(*trace.versionAt(function, step)),
        body_(trace.body(version_)), lines_(text::splitLines(body_.text)),
        ids_(trace.identities(*trace.stateAt(function, step))),
        arguments_(static_cast<ValueIndex>(body_.arguments.size())) {}

  ValueRef find(std::string_view name) const {
    for (ValueIndex value = 0; value < arguments_ + ids_.size(); ++value)
      if (const std::string own = resultName(value);
          !own.empty() && text::unquoteName(own) == text::unquoteName(name))
        return refOf(value);
    const auto block = std::ranges::find(body_.blocks, text::unquoteName(name), &Block::name);
    return block == body_.blocks.end() ? ValueRef() : refOf(arguments_ + terminatorOf(*block));
  }

  std::string nameOf(const ValueRef& wanted) const {
    for (const Block& each : body_.blocks)
      if (refOf(arguments_ + terminatorOf(each)) == wanted)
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
    const Divergence divergence(body_);
    Paragraph& lead = answer.prose.add();
    lead << phrase(value);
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
      tellContext(value, divergence.flow(), answer.prose);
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
    if (value < arguments_)
      return body_.arguments[value].name;
    return resultNameIn(lineOf(value), body_.language);
  }

  Phrase phrase(ValueIndex value) const {
    const std::string name = resultName(value);
    return {name.empty() ? briefText(body_, value - arguments_) : name,
            Link{.function = function_, .value = refOf(value)}};
  }

  Phrase block(BlockIndex index) const {
    const Block& described = body_.blocks.at(index);
    return {'%' + described.name,
            Link{.function = function_, .value = refOf(arguments_ + terminatorOf(described))}};
  }

  std::string calleeOf(ValueIndex value) const {
    const Version* callee = trace_.versionAt(instructionOf(value).callee, step_);
    return callee ? callee->name : "";
  }

  std::string_view opcodeOf(ValueIndex value) const {
    std::string_view opcode;
    for (const text::Token& token : text::tokenise(lineOf(value)))
      opcode = token.kind == text::Token::Kind::Opcode ? token.in(lineOf(value)) : opcode;
    return opcode;
  }

  std::string whySource(ValueIndex value) const {
    if (value < arguments_ && version_.target.cpu.starts_with("sm_"))
      return "is an argument of a function that is not a kernel, so each thread may pass its own";
    if (value < arguments_)
      return "is an argument without inreg in " +
             (version_.role == Role::Shader ? "a shader"
                                            : std::string("a function that is not a kernel")) +
             ", so the calling convention gives each lane its own, whatever the callers pass";
    const std::string callee = calleeOf(value);
    const std::string_view opcode = opcodeOf(value);
    const auto calls = [&](std::initializer_list<const char*> parts) {
      return callee.starts_with("llvm.") && std::ranges::any_of(parts, [&](const char* part) {
               return callee.find(part) != std::string::npos;
             });
    };
    if (calls({"workitem.id", "mbcnt", ".tid.", "laneid", "tidig"}))
      return "reads the thread id (" + callee + "), which is different in every lane";
    if (opcode == "atomicrmw" || opcode == "cmpxchg" || calls({"atomic"}) ||
        lineOf(value).find(" atomic ") != std::string_view::npos)
      return "is atomic: the lanes take turns, and each sees what the one before it left";
    if (opcode == "load")
      return lineOf(value).find("ptr addrspace(5) ") != std::string_view::npos
                 ? "is a load from private memory, where one address is a different cell in each "
                   "lane"
                 : "is a load through a flat pointer, which may point to private memory, where "
                   "each lane has its own cell";
    if (opcode == "addrspacecast" || calls({"addrspacecast"}))
      return "casts a private pointer to flat, which gives each lane its own address";
    if (callee.starts_with("llvm.") &&
        trace_.module(trace_.step(step_).module).triple.starts_with("nvptx"))
      return "calls " + callee +
             ", and for NVPTX LLVM takes every call to be divergent, even one that gives all lanes "
             "the same result";
    if (callee.starts_with("llvm."))
      return "calls " + callee + ", which the target lists as giving each lane its own result";
    if (lineOf(value).find(" asm ") != std::string_view::npos)
      return "is inline assembly, whose result the target takes to differ between lanes";
    return "is a call, and LLVM does not look into the callee: any call may give each lane its own "
           "result";
  }

  void tellUniform(ValueIndex value, const Divergence& divergence, Paragraph& text) const {
    if (value < arguments_) {
      text << (version_.role == Role::Kernel
                   ? "it is a kernel argument, and all lanes are launched with the same."
               : singleLane() ? "only one lane runs this function."
                              : "it is inreg or otherwise passed in a scalar register, which the "
                                "whole wave shares.");
      return;
    }
    std::vector<Phrase> operands;
    for (const ValueIndex operand : instructionOf(value).operands)
      operands.push_back(phrase(operand));
    if (divergence.seedOf(value) == Seed::AlwaysUniform)
      text << (calleeOf(value).empty() ? "the target knows that this" : calleeOf(value)) +
                  " gives one result for the whole wave, whatever goes in.";
    else if (singleLane())
      text << "only one lane runs this function.";
    else if (operands.empty())
      text << "it is no source of divergence, and has no operand that could differ.";
    else
      text << (operands.size() == 1 ? "its operand " : "its operands ") << operands
           << (operands.size() == 1 ? " is uniform." : " are uniform.");
  }

  bool singleLane() const { return version_.target.singleLane; }

  void tellLink(const ChainLink& link, const ChainLink* next, Paragraph& text) const {
    text << phrase(link.value);
    switch (link.cause) {
    case Spread::Source:
      text << " " + whySource(link.value);
      break;
    case Spread::Operand:
      text << " uses " << phrase(next->value);
      break;
    case Spread::Join:
      text << " is a phi where lanes meet after the branch in " << block(link.branch)
           << ", which depends on " << phrase(next->value);
      break;
    case Spread::Temporal:
      text << " uses " << phrase(link.operand)
           << " outside its loop, which lanes leave at different iterations by the branch in "
           << block(link.branch) << ", which depends on " << phrase(next->value);
      break;
    case Spread::Cycle:
      text << " is in an irreducible cycle, in which lanes fall out of step after the branch in "
           << block(link.branch) << ", which depends on " << phrase(next->value);
    }
    text << (link.cautious ? ". That is LLVM erring on the safe side in a cycle: we find no two "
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
      prose.add(Style::Warning)
          << "LLVM says so, but we found no way from it to a source. That is a bug in Lanescope.";
      return;
    }
    if (chain.size() == 1)
      lead << ", and a source: it " + whySource(value) + '.';
    else
      lead << " because of " << phrase(chain.back().value) << ".";
    for (std::size_t i = 0; i < chain.size(); ++i) {
      answer.chain.push_back({phrase(chain[i].value).text, chain[i].cause, refOf(chain[i].value)});
      prose.evidence.values.insert(refOf(chain[i].value));
      if (chain[i].cause > Spread::Operand)
        prose.evidence.values.insert(
            refOf(arguments_ + terminatorOf(body_.blocks[chain[i].branch])));
      if (i == longestTold && i + 1 < chain.size())
        prose.add(Style::Item) << "…";
      else if (chain.size() > 1 && (i < longestTold || i + 1 == chain.size()))
        tellLink(chain[i], i + 1 < chain.size() ? &chain[i + 1] : nullptr, prose.add(Style::Item));
    }
    if (chain.size() > 1)
      return;
    std::vector<Phrase> tainted;
    for (const ValueIndex each : divergence.taintedBy(value)) {
      answer.taints.push_back(tainted.emplace_back(phrase(each)).text);
      prose.evidence.values.insert(refOf(each));
    }
    prose.add() << (tainted.empty() ? "It makes nothing else divergent" : "It taints ") << tainted
                << ".";
  }

  void tellContext(ValueIndex value, const ControlFlow& flow, Prose& prose) const {
    const BlockIndex home = flow.blockOf(value - arguments_);
    const DivergentBranch* own = flow.branchAt(home);
    if (own && value == arguments_ + terminatorOf(body_.blocks[home])) {
      Paragraph& text = prose.add();
      if (own->reconvergence)
        text << "The lanes come together again at " << block(*own->reconvergence) << ".";
      else
        text << "The lanes never all come together again.";
      text << (own->cyclesLeft.empty() ? "" : " They can leave the loop at different iterations.");
    }
    std::vector<Phrase> controllers;
    for (const DivergentBranch& branch : flow.branches())
      if (std::ranges::binary_search(branch.region, home))
        controllers.push_back(block(branch.block));
    if (!controllers.empty() && isConvergent(trace_, step_, instructionOf(value)))
      prose.add(Style::Warning) << "This convergent call is under the divergent branch in "
                                << controllers << ", so only some lanes take part.";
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
  auto answer = Teller(trace, step, function).tell(value);
  if (answer && trace.step(step).inferred && answer->uniformity == Uniformity::Divergent)
    answer->prose.add(Paragraph::Style::Aside)
        << "The verdicts are the toolchain's. Which value is a source is inferred.";
  if (answer)
    tellRelatives(trace, {step, function}, value.instruction, answer->prose);
  return answer;
}

} // namespace lanescope::explain
