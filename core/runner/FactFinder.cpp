#include "core/runner/FactFinder.h"

#include "core/lit/Programs.h"
#include "core/runner/Drafts.h"
#include "core/runner/Ptxas.h"
#include "core/text/ModuleText.h"
#include "core/trace/Codec.h"

#include <QRegularExpression>
#include <algorithm>
#include <future>
#include <span>

namespace lanescope::runner {
namespace {

using namespace trace;
using dump::Analysed;
using Flags = std::vector<std::string>;

struct Tool {
  /// Returns its standard error, or with `output` the other.
  std::string run(Flags flags, std::string_view input, const std::stop_token& stop,
                  bool output = false) const {
    const std::filesystem::path path = tools.find(name);
    if (path.empty())
      throw std::runtime_error("there is no " + name + " in " + tools.bin().string());
    flags.insert(flags.begin(), path);
    const sandbox::Command command{.words = std::move(flags), .confined = tools.canConfine(path)};
    sandbox::Captured said = sandbox::capture(command, input, patience, stop);
    if (!said.exit.succeeded())
      throw std::runtime_error(command.spelling() + ' ' + said.exit.describe() + '\n' +
                               said.errors.substr(0, 2000));
    return std::move(output ? said.output : said.errors);
  }

  toolchain::Toolchain tools;
  std::string name;
  std::chrono::seconds patience{120};
};

void analyse(const Tool& opt, const Flags& flags, const std::string& module,
             std::span<Analysed> functions, const std::stop_token& stop) {
  const auto print = [&](const char* passes, const char* kind) {
    Flags all = flags;
    all.insert(all.end(), {"-disable-output", "-disable-verify", std::string("-passes=") + passes,
                           std::string("-cost-kind=") + kind});
    return opt.run(all, module, stop);
  };
  const std::string first = print("print<uniformity>,print<cost-model>", "throughput");
  dump::readUniformity(first, functions);
  dump::readCosts(first, CostKind::Throughput, functions);
  for (const auto& [kind, name] : {std::pair(CostKind::Latency, "latency"),
                                   {CostKind::CodeSize, "code-size"},
                                   {CostKind::SizeLatency, "size-latency"}})
    dump::readCosts(print("print<cost-model>", name), kind, functions);
  std::ranges::for_each(functions, dump::conclude);
}

/// The definitions at the step in a language, in the module's order.
std::vector<Analysed> definitionsAt(const Trace& trace, StepIndex step, Language language) {
  std::vector<Analysed> functions;
  for (const SymbolId symbol : trace.symbolsAt(step, SymbolKind::Function))
    if (const Version& version = *trace.versionAt(symbol, step);
        !version.declaration && version.language == language)
      functions.push_back({trace.stateAt(symbol, step)->version, version, trace.body(version)});
  return functions;
}

FactFinder::Query queryOf(std::vector<Analysed> functions, std::unordered_set<VersionId> wanted,
                          std::function<void(std::span<Analysed>, const std::stop_token&)> work,
                          bool tellsFailure) {
  return [functions = std::move(functions), wanted = std::move(wanted), work = std::move(work),
          tellsFailure](const std::stop_token& stop) mutable {
    Batch batch;
    try {
      work(functions, stop);
      for (Analysed& function : functions)
        if (wanted.contains(function.id)) {
          batch.facts.push_back(makeFact({.version = function.id}, analysedBody, function.body));
          batch.reanalyses.push_back({function.id, std::move(function.version)});
        }
    } catch (const std::runtime_error& error) {
      if (tellsFailure && !stop.stop_requested())
        batch.diagnostics.push_back(
            {.severity = Severity::Warning,
             .text = std::string("Some divergence and costs are not known: ") + error.what(),
             .topic = Topic::MissingFacts});
    }
    return pack(batch);
  };
}

} // namespace

FactFinder::FactFinder(std::shared_ptr<Trace> trace, plan::Plan plan, input::Input input)
    : trace_(std::move(trace)) {
  addStage(StepIndex(0), std::move(plan), std::move(input));
}

void FactFinder::addStage(StepIndex first, plan::Plan plan, input::Input input) {
  stages_.push_back({first, std::move(plan), std::move(input)});
}

const FactFinder::Stage& FactFinder::stageOf(StepIndex step) const {
  return *std::prev(std::ranges::upper_bound(stages_, step, {}, &Stage::first));
}

FactFinder::Query FactFinder::draftQuery(StepIndex step) {
  std::vector<Analysed> drafts;
  std::unordered_set<VersionId> wanted;
  for (const SymbolId symbol : trace_->symbolsAt(step, SymbolKind::Function)) {
    const VersionId id = trace_->stateAt(symbol, step)->version;
    if (const Version& version = trace_->version(id); version.draft && asked_.insert(id).second) {
      drafts.push_back({id, version, trace_->body(version)});
      wanted.insert(id);
    }
  }
  return drafts.empty() ? Query()
                        : queryOf(std::move(drafts), wanted, analyserOfDrafts(*trace_, step), true);
}

FactFinder::Query FactFinder::ptxQuery(StepIndex step) {
  if (step.value >= trace_->stepCount())
    return {};
  const StepIndex last = trace_->stepsOf(trace_->step(step).module).last;
  return trace_->step(last).language == Language::Asm && assembled_.insert(last).second
             ? askPtxas(*trace_, last)
             : Query();
}

FactFinder::Query FactFinder::queryFor(StepIndex step) {
  if (step.value < trace_->stepCount() && !trace_->step(step).inferred)
    return draftQuery(step);
  const Stage& stage = stageOf(step);
  // Nothing is run for a saved trace, nor for a log unless the user has said which tools made it.
  if (stage.input.isTrace() || (stage.input.isLog && stage.plan.toolchain.isOwn()) ||
      step.value >= trace_->stepCount() || !trace_->step(step).inferred)
    return {};
  // Costs for no target would pass for those of the target that the log does not name.
  if (stage.input.isLog && trace_->module(trace_->step(step).module).triple.empty())
    return {};
  const Language language = trace_->step(step).language;
  std::unordered_set<VersionId> wanted;
  for (const SymbolId symbol : trace_->symbolsAt(step, SymbolKind::Function)) {
    const Change& state = *trace_->stateAt(symbol, step);
    const Version& version = trace_->version(state.version);
    // llc can be stopped only after a pass, for all functions at once.
    const bool reachable =
        language == Language::Llvm || step.value == 0 || symbol == trace_->step(step).unit.function;
    if (!version.declaration && !version.analysed && version.language == language && reachable &&
        (language == Language::Llvm || language == Language::Mir) &&
        asked_.insert(state.version).second)
      wanted.insert(state.version);
  }
  if (wanted.empty())
    return {};
  std::vector<Analysed> functions = definitionsAt(*trace_, step, language);
  if (language == Language::Mir) {
    std::erase_if(functions, [&](const Analysed& each) {
      const std::string_view text = each.body.text;
      return !wanted.contains(each.id) ||
             text.substr(0, text.find('\n')).find("IsSSA") == std::string_view::npos;
    });
    return functions.empty() || stage.input.isLog ? Query()
                                                  : machineQuery(step, std::move(functions));
  }
  plan::Invocation target{.triple = stage.input.isLog ? stage.plan.invocation.triple : std::nullopt,
                          .cpu = stage.plan.invocation.cpu,
                          .features = stage.plan.invocation.features};
  std::ranges::copy_if(stage.plan.invocation.flags, std::back_inserter(target.flags),
                       [](const std::string& flag) {
                         return flag.find('=') != std::string::npos && !lit::writesFile(flag) &&
                                plan::affectsFacts(flag);
                       });
  const bool first = std::ranges::none_of(trace_->diagnostics(), [](const Diagnostic& each) {
    return each.topic == Topic::MissingFacts;
  });
  return queryOf(
      std::move(functions), wanted,
      [opt = Tool{stage.plan.toolchain, "opt"}, flags = target.arguments(),
       module = text::ModuleText(*trace_, step).whole()](std::span<Analysed> all,
                                                         const std::stop_token& stop) {
        analyse(opt, flags, module, all, stop);
      },
      first);
}

FactFinder::Query FactFinder::machineQuery(StepIndex index, std::vector<Analysed> functions) const {
  const Stage& stage = stageOf(index);
  const Step& step = trace_->step(index);
  const std::string& pass = trace_->string(step.pass);
  plan::Invocation llc = stage.plan.invocation;
  std::string input = stage.input.bytes.toStdString();
  if (llc.tool != plan::Tool::Llc) {
    StepIndex optimised = index;
    while (trace_->step(optimised).backEnd)
      optimised = stepBefore(optimised);
    input = text::ModuleText(*trace_, optimised).whole();
    llc = plan::backEndOf(stage.plan);
  }
  Flags printing =
      plan::Invocation{.triple = llc.triple, .cpu = llc.cpu, .features = llc.features}.arguments();
  std::ranges::copy_if(llc.flags, std::back_inserter(printing), [](const std::string& flag) {
    return plan::flagName(flag) == "march" || plan::flagName(flag) == "mcpu" ||
           plan::flagName(flag) == "mattr";
  });
  printing.insert(printing.end(), {"-x=mir", "-run-pass=print-machine-uniformity", "-o", "-"});

  Flags stopping;
  if (index.value > 0) {
    const auto earlier = std::ranges::count_if(trace_->stepsOfPass(pass), [&](StepIndex each) {
      return each < index && trace_->step(each).backEnd &&
             trace_->step(each).unit.function == step.unit.function;
    });
    std::erase_if(llc.flags, [](const std::string& flag) {
      return plan::flagName(flag).starts_with("stop-");
    });
    stopping = llc.arguments();
    // With a list of passes, llc runs them all. That is the state after the last one only.
    if (llc.passes || llc.hasFlag("run-pass")) {
      if (trace_->history(step.unit.function).back().step > index)
        return {};
    } else {
      stopping.push_back("-stop-after=" + pass + ',' + std::to_string(earlier));
    }
    stopping.insert(stopping.end(), {stage.input.isMir() ? "-x=mir" : "-x=ir", "-o", "-"});
  }
  std::unordered_set<VersionId> wanted;
  for (const Analysed& function : functions)
    wanted.insert(function.id);
  return queryOf(
      std::move(functions), wanted,
      [=, tool = Tool{stage.plan.toolchain, "llc"}](std::span<Analysed> all,
                                                    const std::stop_token& stop) {
        dump::readMachineUniformity(
            tool.run(printing, stopping.empty() ? input : tool.run(stopping, input, stop, true),
                     stop),
            all);
      },
      false);
}

FactFinder::Query FactFinder::nextQuery() {
  for (; next_.value < trace_->stepCount(); ++next_.value)
    if (trace_->step(next_).inferred && !trace_->changesAt(next_).empty())
      if (Query query = queryFor(next_))
        return query;
  return {};
}

void FactFinder::find(StepIndex step, const std::stop_token& stop) {
  std::vector<StepIndex> steps{step};
  for (const SymbolId symbol : step.valid() && trace_->step(step).language == Language::Mir
                                   ? trace_->symbolsAt(step, SymbolKind::Function)
                                   : std::vector<SymbolId>())
    steps.push_back(trace_->stateAt(symbol, step)->step);
  for (const StepIndex each : steps)
    if (const Query query = queryFor(each))
      add(query(stop));
  if (step.valid() && trace_->step(step).language == Language::Asm)
    if (const Query query = ptxQuery(step))
      add(query(stop));
}

void FactFinder::findAll(const std::stop_token& stop) {
  std::deque<std::future<Packet>> running;
  for (Query query; !stop.stop_requested() && ((query = nextQuery()) || !running.empty());) {
    if (query)
      running.push_back(std::async(std::launch::async, query, stop));
    if (!query || running.size() >= std::thread::hardware_concurrency()) {
      add(running.front().get());
      running.pop_front();
    }
  }
}

std::function<std::vector<Analysed>(const std::stop_token&)>
askForCpu(const Trace& trace, StepIndex step, const toolchain::Toolchain& toolchain,
          const std::string& cpu) {
  static const QRegularExpression own(
      R"re("target-(cpu|features)"="[^"]*")re"); // They outrank -mcpu.
  const std::string module = QString::fromStdString(text::ModuleText(trace, step).whole())
                                 .replace(own, R"re("was-\1")re")
                                 .toStdString();
  return [=, functions =
                 definitionsAt(trace, step, Language::Llvm)](const std::stop_token& stop) mutable {
    analyse({toolchain, "opt"}, {"-mcpu=" + cpu}, module, functions, stop);
    return functions;
  };
}

} // namespace lanescope::runner
