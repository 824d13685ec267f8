#include "core/runner/Inquiries.h"

#include "core/explain/Naming.h"
#include "core/explain/Remarks.h"
#include "core/explain/SourceMap.h"
#include "core/protocol/Protocol.h"
#include "core/runner/EngineRun.h"
#include "core/runner/Runnable.h"
#include "core/text/Lines.h"
#include "core/text/ModuleText.h"
#include "core/text/Seeds.h"
#include "core/work/Stop.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::runner {
namespace {

using namespace trace;
using explain::Phrase;
using protocol::Account;
using Style = explain::Paragraph::Style;

struct TopicText {
  std::string_view key;
  std::string_view deed;
  std::array<std::string_view, 2> passes;
};

/// In the order of Account::Topic.
constexpr std::array topicTexts{
    TopicText{"cost"},
    TopicText{"unroll", "unrolled", {"loop-unroll-full", "loop-unroll"}},
    TopicText{"vectorize", "vectorised", {"loop-vectorize"}},
    TopicText{"inline", "inlined", {"always-inline", "inline"}},
    TopicText{"promote", "in registers", {"mem2reg", "sroa"}},
    TopicText{"address-space", "given an address space", {"infer-address-spaces"}}};

/// The command is all that a saved trace keeps of how it was run.
void takeSettings(const std::string& command, protocol::Inquiry& inquiry) {
  static const QRegularExpression threshold(
      R"((?<=\s)--?(?:unroll|inline|force-vector|vectorize|amdgpu|nvptx|intrinsic-cost)[-\w]*=[-\w]+)");
  static const QRegularExpression level(R"((?:\s-|<)O([1-3])\b)");
  const QString line = QString::fromStdString(command).section('\n', 0, 0);
  for (const QRegularExpressionMatch& match : threshold.globalMatch(line))
    if (const std::string flag = match.captured().toStdString();
        std::ranges::count(inquiry.flags, plan::flagName(flag), plan::flagName) == 0)
      inquiry.flags.push_back(flag);
  for (const QRegularExpressionMatch& match : level.globalMatch(line))
    inquiry.level = match.captured(1).toUInt();
}

class Inquirer {
public:
  Inquirer(const Trace& trace, explain::Snapshot at)
      : trace_(trace), at_(at), naming_(trace, at.step, at.step), source_(trace),
        functions_(trace.symbolsAt(at.step, SymbolKind::Function)),
        body_(trace.body(*trace.versionAt(at.function, at.step))),
        lines_(text::splitLines(body_.text)),
        ids_(trace.identities(*trace.stateAt(at.function, at.step))) {}

  protocol::Inquiry inquiryFor(const Wonder& wonder) const {
    const Target& target = trace_.versionAt(at_.function, at_.step)->target;
    protocol::Inquiry inquiry{.function = static_cast<std::uint32_t>(
                                  std::ranges::find(functions_, at_.function) - functions_.begin()),
                              .cost = indexOf({wonder.cost}),
                              .cpu = target.cpu.starts_with("generic") ? "" : target.cpu,
                              .level = trace_.origin().gpuSource ? 3U : 2U,
                              .forSource = trace_.origin().gpuSource};
    takeSettings(trace_.origin().command, inquiry);
    if (const auto own = indexOf(wonder.missed); own && mayBeMissed(*own))
      inquiry.missed.push_back(*own);
    const std::string& name = trace_.versionAt(at_.function, at_.step)->name;
    for (std::uint32_t i = 0; i < ids_.size() && wonder.line > 0; ++i) {
      const std::string_view opcode = opcodeAt(i);
      const int line = opcode == "alloca" ? source_.declarationOf(name, source_.variableOf(ids_[i]))
                                          : source_.lineOf(ids_[i]);
      if (line == wonder.line && opcode != "getelementptr" && mayBeMissed(arguments() + i))
        inquiry.missed.push_back(arguments() + i);
    }
    return inquiry;
  }

  Explanation explanationOf(const Account& account) const {
    constexpr std::array verdicts{"unknown", "blocked", "possible"};
    const TopicText& topic = topicTexts.at(static_cast<std::size_t>(account.topic));
    Explanation answer{topic.key, verdicts.at(static_cast<std::size_t>(account.verdict))};
    explain::Prose& prose = answer.prose;
    if (account.topic == Account::Topic::Cost ? !beginCost(account, prose)
                                              : !beginMissed(account, topic, answer))
      return answer;
    for (const protocol::Sentence& sentence : account.sentences) {
      explain::Paragraph& text = prose.add(sentence.aside ? Style::Aside : Style::Body);
      for (const protocol::Words& words : sentence.words) {
        Phrase phrase = words.mention ? phraseOf(*words.mention, true)
                                      : Phrase{.text = words.text, .strong = words.strong};
        if (&words == &sentence.words.front() && phrase.text.starts_with("the "))
          phrase.text.front() = 'T';
        text << phrase;
      }
    }
    for (const protocol::Mention& mention : account.because) {
      const Phrase phrase = phraseOf(mention, false);
      answer.because.push_back(phrase.text);
      if (const explain::Link link = phrase.link.value_or(explain::Link()); link.value.valid())
        prose.evidence.values.insert(link.value);
    }
    answer.remedy = account.remedy;
    if (account.verdict == Account::Verdict::Possible)
      tellWhen(topic, prose.add());
    return answer;
  }

private:
  std::uint32_t arguments() const { return static_cast<std::uint32_t>(body_.arguments.size()); }

  std::string_view lineAt(std::uint32_t position) const {
    return lines_.at(body_.instructions.at(position).line);
  }

  std::string_view opcodeAt(std::uint32_t position) const {
    return text::Operation(lineAt(position)).opcode;
  }

  std::optional<ValueIndex> indexOf(const explain::ValueRef& value) const {
    if (const auto found = std::ranges::find(ids_, value.instruction); found != ids_.end())
      return arguments() + (found - ids_.begin());
    const auto found = std::ranges::find(body_.arguments, value.argument, &Argument::name);
    return found == body_.arguments.end()
               ? std::nullopt
               : std::optional<ValueIndex>(found - body_.arguments.begin());
  }

  /// It only spares the engine a start.
  bool mayBeMissed(ValueIndex value) const {
    if (value < arguments())
      return true;
    const std::string_view opcode = opcodeAt(value - arguments());
    return opcode == "br" || opcode == "switch"
               ? !body_.cycles.empty()
               : opcode == "alloca" || opcode == "call" || opcode == "invoke" ||
                     lineAt(value - arguments()).find(" ptr") != text::nowhere;
  }

  Phrase phraseOf(const protocol::Mention& mention, bool forReading) const {
    const SymbolId function = functions_.at(mention.function);
    Phrase phrase = naming_.function(function);
    if (!mention.value)
      return phrase;
    const Body other =
        function == at_.function ? Body() : trace_.body(*trace_.versionAt(function, at_.step));
    const Body& body = function == at_.function ? body_ : other;
    if (*mention.value < body.arguments.size()) {
      const std::string& name = body.arguments[*mention.value].name;
      return {forReading ? source_.spell(name, {}) : name,
              explain::Link{.function = function, .value = {.argument = name}}};
    }
    const auto position = static_cast<std::uint32_t>(*mention.value - body.arguments.size());
    const std::string text = explain::briefText(body, position);
    const std::string name = explain::resultNameIn(text, Language::Llvm);
    phrase = naming_.instruction(function, position, name.empty() ? text : name);
    if (forReading)
      phrase.text = source_.spell(phrase.text, naming_.valueAt(function, position).instruction);
    return phrase;
  }

  /// Returns whether our own cost model is the run's.
  bool beginCost(const Account& account, explain::Prose& prose) const {
    const PerCostKind<Cost>& recorded = body_.instructions.at(account.subject - arguments()).costs;
    const auto spell = [](Cost cost) {
      return cost.known() ? std::to_string(cost.value) : std::string("an invalid amount");
    };
    const Cost shown = recorded[CostKind::Throughput];
    const Cost ours = account.costs[CostKind::Throughput];
    prose.add(Style::Heading) << "Why it costs " +
                                     spell(shown.state == Cost::State::Unknown ? ours : shown);
    if (shown.state == Cost::State::Unknown || shown == ours)
      return true;
    prose.add() << explain::strong("We do not know")
                << ": our own LLVM, asked again, says " + spell(ours) +
                       ". The run had another version, or flags that we lack.";
    return false;
  }

  /// What the run's own passes say that they did to the loop of that branch.
  std::vector<explain::Remark> doneTo(std::uint32_t branch, const TopicText& topic) const {
    const Cycle* loop = nullptr;
    for (const Cycle& cycle : body_.cycles)
      for (const BlockIndex block : cycle.blocks)
        if (branch - body_.blocks.at(block).firstInstruction < body_.blocks[block].instructionCount)
          loop = &cycle;
    std::set<InstructionId> marks;
    for (const BlockIndex index : loop ? loop->blocks : std::vector<BlockIndex>()) {
      const Block& block = body_.blocks[index];
      if (index == loop->entries.at(0))
        marks.insert(ids_.begin() + block.firstInstruction,
                     ids_.begin() + block.firstInstruction + block.instructionCount);
      // A remark of GPU source is about the branch back, as the input had it.
      if (std::ranges::count(block.successors, loop->entries[0]) > 0)
        marks.insert(explain::ancestorAt(
            trace_, ids_.at(block.firstInstruction + block.instructionCount - 1), StepIndex(0)));
    }
    std::vector<StepIndex> steps;
    for (const std::string_view pass : topic.passes)
      std::ranges::copy_if(
          trace_.stepsOfPass(pass), std::back_inserter(steps), [&](StepIndex step) {
            return step <= at_.step && trace_.step(step).unit.function == at_.function &&
                   trace_.noteCount(step).remarks > 0;
          });
    std::vector<explain::Remark> remarks = explain::remarksOf(trace_, steps);
    const int line = source_.lineOf(ids_.at(branch));
    std::erase_if(remarks, [&](const explain::Remark& remark) {
      return (remark.name != "PartialUnrolled" && remark.name != "Vectorized") ||
             !remark.instruction.valid() ||
             (!marks.contains(remark.instruction) && (line == 0 || remark.line != line));
    });
    return remarks;
  }

  /// Returns whether anything is still to be done.
  bool beginMissed(const Account& account, const TopicText& topic, Explanation& answer) const {
    const bool isLoop =
        account.topic == Account::Topic::Unrolling || account.topic == Account::Topic::Vectorising;
    const auto done =
        isLoop ? doneTo(account.subject - arguments(), topic) : std::vector<explain::Remark>();
    explain::Paragraph& heading = answer.prose.add(Style::Heading);
    if (!done.empty()) {
      answer.verdict = "done";
      const bool inPart = account.topic == Account::Topic::Unrolling;
      heading << (inPart ? "Why the loop is unrolled only in part"
                         : "The loop has been vectorised");
      answer.prose.add() << "It is what " << naming_.step(done.back().step)
                         << " left, which says: " + done.back().text + '.';
      return inPart;
    }
    const SymbolId callee = account.topic == Account::Topic::Inlining
                                ? body_.instructions.at(account.subject - arguments()).callee
                                : SymbolId();
    const auto own = static_cast<std::uint32_t>(std::ranges::find(functions_, at_.function) -
                                                functions_.begin());
    heading << "Why "
            << (isLoop ? Phrase{"the loop"}
                : account.topic == Account::Topic::Inlining
                    ? (callee.valid() ? naming_.function(callee) : Phrase{"the call"})
                : account.topic == Account::Topic::Promotion
                    ? phraseOf({own, account.subject}, true)
                    : Phrase{"the pointer"})
            << " is not " + std::string(topic.deed);
    return true;
  }

  void tellWhen(const TopicText& topic, explain::Paragraph& text) const {
    std::set<StepIndex> steps;
    for (const std::string_view pass : topic.passes)
      for (const StepIndex step : trace_.stepsOfPass(pass))
        if (const Unit& unit = trace_.step(step).unit;
            unit.function == at_.function || !unit.function.valid())
          steps.insert(step);
    if (const auto next = steps.upper_bound(at_.step); next != steps.end())
      text << "Its next chance is " << naming_.step(*next) << ".";
    else if (!steps.empty())
      text << "Its last chance was " << naming_.step(*steps.rbegin())
           << ". Go to the step before that, and ask there.";
    else
      text << "This run has no step of " +
                  std::string(topic.passes[topic.passes[1].empty() ? 0 : 1]) + '.';
  }

  const Trace& trace_;
  explain::Snapshot at_;
  explain::Naming naming_;
  explain::SourceMap source_;
  std::vector<SymbolId> functions_;
  Body body_;
  std::vector<std::string_view> lines_;
  std::vector<InstructionId> ids_;
};

} // namespace

std::vector<Explanation> inquire(const Trace& trace, explain::Snapshot at, const Wonder& wonder,
                                 const std::stop_token& stop) {
  const Version* const version = trace.versionAt(at.function, at.step);
  if (!version || version->language != Language::Llvm || version->declaration)
    return {};
  const Inquirer inquirer(trace, at);
  protocol::Inquiry inquiry = inquirer.inquiryFor(wonder);
  if (inquiry.missed.empty() && !inquiry.cost)
    return {};

  sandbox::Command command{.words = {enginePath().toStdString(), protocol::serveWord}};
  command.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1";
  const sandbox::Captured said = sandbox::capture(
      command,
      protocol::encode(protocol::Question{.inquiry = inquiry}) +
          text::ModuleText(trace, at.step, text::ModuleText::Compiled::AsLastIr).whole(),
      std::chrono::minutes(2), stop);
  if (stop.stop_requested())
    throw work::Stopped();
  if (!said.exit.succeeded())
    throw std::runtime_error("LLVM could not be asked: the engine " + said.exit.describe() + ". " +
                             said.errors.substr(0, said.errors.find('\n')));

  std::vector<Explanation> all;
  std::set<std::string> told;
  for (const Account& account : protocol::decodeAccounts(said.output).all) {
    // A line has many accesses, and most have nothing in their way.
    const bool isPicked = wonder.missed.valid() && !inquiry.missed.empty() &&
                          account.subject == inquiry.missed.front();
    if (account.topic == Account::Topic::AddressSpace &&
        account.verdict == Account::Verdict::Possible && !isPicked)
      continue;
    if (Explanation answer = inquirer.explanationOf(account);
        told.insert(answer.prose.plain()).second)
      all.push_back(std::move(answer));
  }
  return all;
}

} // namespace lanescope::runner
