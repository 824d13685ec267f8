#include "app/cli/RunReport.h"

#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"

#include <QLocale>
#include <csignal>

namespace lanescope::app {
namespace {

using Ending = sandbox::Exit::Kind;

Json numbersOf(const launch::Buffer& buffer) {
  Json numbers = Json::array();
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    const std::string text = buffer.spell(i);
    numbers.push_back(text.ends_with("nan") || text.ends_with("inf") ? Json(text)
                      : text == "-0"                                 ? Json(-0.0)
                                                                     : Json::parse(text));
  }
  return numbers;
}

Json jsonOfLaunch(const launch::Launched& launched) {
  const auto& memory = launched.counts.memory;
  const auto traffic = [&](launch::Traffic launch::MemoryCounts::* which) {
    return memory ? Json{{"requests", ((*memory).*which).requests},
                         {"sectors", ((*memory).*which).sectors}}
                  : Json();
  };
  return {{"kernel", launched.kernel},
          {"grid", launched.shape.grid},
          {"block", launched.shape.block},
          {"cluster", launched.shape.cluster ? Json(*launched.shape.cluster) : Json()},
          {"waveInstructions", launched.counts.waveInstructions},
          {"laneInstructions", launched.counts.laneInstructions},
          {"loads", traffic(&launch::MemoryCounts::loads)},
          {"stores", traffic(&launch::MemoryCounts::stores)},
          {"bankConflicts", memory ? Json(memory->bankConflicts) : Json()}};
}

Json jsonAt(const launch::CallStack& stack, const std::string& text) {
  const launch::Place place = stack.empty() ? launch::Place() : stack.front();
  return {{"function", place.function.empty() ? Json() : Json(place.function)},
          {"value", place.value.empty() ? Json() : Json(place.value)},
          {"line", place.line > 0 ? Json(place.line) : Json()},
          {"text", text}};
}

} // namespace

RunReport::RunReport(const trace::Trace& trace, trace::StepIndex step, std::string cpu,
                     runner::Simulated result)
    : trace_(trace), step_(step), cpu_(std::move(cpu)), result_(std::move(result)) {
  if (result_.findings.empty() && result_.failures.empty() && !result_.unfinished)
    return;
  const runner::PlaceFinder places(trace, step);
  for (launch::Finding& finding : result_.findings)
    places.complete(finding.stack);
  for (launch::Failure& failure : result_.failures)
    places.complete(failure.stack);
  if (result_.unfinished)
    places.complete(result_.unfinished->stack);
}

void RunReport::saveDumps(const std::map<std::uint32_t, std::string>& files) {
  const auto saving = delayEnd();
  std::erase_if(result_.dumps, [&](const launch::Dump& dump) {
    if (files.contains(dump.argument))
      files::save(files.at(dump.argument), launch::writeNpy(dump.contents));
    return files.contains(dump.argument);
  });
}

void RunReport::printDumps() const {
  for (const launch::Dump& dump : result_.dumps) {
    std::string line;
    for (std::size_t i = 0; i < dump.contents.size(); ++i)
      line += (i > 0 ? " " : "") + dump.contents.spell(i);
    print(line + '\n');
  }
  std::fflush(stdout);
}

Json RunReport::json(const std::string& output) const {
  constexpr int signalled = 128;
  const auto [ending, code] = result_.exit;
  Json object = jsonHead(trace_);
  object["outcome"] = ending == Ending::Cancelled                               ? "cancelled"
                      : ending == Ending::Signalled                             ? "crashed"
                      : ending == Ending::Exited && code != launch::notModelled ? "finished"
                                                                                : "failed";
  object["simulated"] = true;
  object["step"] = step_.value;
  object["status"] = ending == Ending::Exited ? Json(code)
                     : ending == Ending::Signalled || ending == Ending::Refused
                         ? Json(signalled + code)
                         : Json();
  object["output"] = output;
  object["buffers"] = Json::object();
  for (const launch::Dump& dump : result_.dumps)
    object["buffers"][std::to_string(dump.argument)] = numbersOf(dump.contents);
  for (const char* list : {"findings", "failures", "launches"})
    object[list] = Json::array();
  for (const launch::Finding& finding : result_.findings) {
    Json made{{"kind", nameOf(finding.kind)}};
    made.update(jsonAt(finding.stack, describe(finding)));
    made.update({{"otherLine", nullptr},
                 {"count", finding.count},
                 {"block", finding.block},
                 {"thread", finding.thread}});
    object["findings"].push_back(std::move(made));
  }
  for (const launch::Failure& failure : result_.failures)
    object["failures"].push_back(jsonAt(failure.stack, failure.text));
  for (const launch::Launched& launched : result_.launches)
    object["launches"].push_back(jsonOfLaunch(launched));
  return object;
}

void RunReport::printAt(const launch::CallStack& stack, const std::string& message) const {
  if (stack.empty())
    return printError(message);
  launch::CallStack plain = stack;
  for (launch::Place& place : plain)
    place.function = runner::plainNameOf(trace_, step_, place.function);
  const bool hasLine = trace_.origin().gpuSource && stack.front().line > 0;
  printErrorAt(trace_.origin().inputName +
                   (hasLine ? ':' + std::to_string(stack.front().line) : ""),
               message + '\n' + describe(plain));
}

void RunReport::tellEnding(bool ofOneKernel) const {
  const sandbox::Exit& exit = result_.exit;
  const std::string who = ofOneKernel ? "the kernel " : "the program ";
  if (exit.kind == Ending::Exited) {
    if (exit.code != 0 && result_.failures.empty() && !ofOneKernel)
      printError(who + exit.describe());
  } else if (const auto& launch = result_.unfinished) {
    printAt(launch->stack, who + exit.describe() + ". " +
                               runner::plainNameOf(trace_, step_, launch->kernel) +
                               " had finished " + std::to_string(launch->blocksDone) + " of its " +
                               std::to_string(launch->blocks) + " blocks");
  } else if (exit.kind != Ending::Signalled || exit.code != SIGPIPE) {
    printError(who + exit.describe() +
               (exit.kind == Ending::Refused ? ". If you trust it, add --trust"
                : ofOneKernel                ? ""
                                             : ", while no kernel was running"));
  }
}

void RunReport::tellLaunches() const {
  launch::Counts counts;
  for (const launch::Launched& launched : result_.launches)
    counts += launched.counts;
  const std::size_t launches = result_.launches.size();
  const std::size_t findings = result_.findings.size();
  printNote("simulated " + (cpu_.empty() ? "" : cpu_ + ' ') + "at step " +
            std::to_string(step_.value) + " (" + trace_.string(trace_.step(step_).pass) +
            "): " + std::to_string(launches) + (launches == 1 ? " launch, " : " launches, ") +
            QLocale(QLocale::English).toString(qulonglong{counts.waveInstructions}).toStdString() +
            " wave instructions" +
            (findings == 0
                 ? ""
                 : ", " + std::to_string(findings) + (findings == 1 ? " finding" : " findings")));
}

void RunReport::tell(bool ofOneKernel) const {
  for (const std::string& note : result_.notes)
    printNote(note);
  for (const launch::Finding& finding : result_.findings)
    printAt(finding.stack, describe(finding));
  for (const launch::Failure& failure : result_.failures)
    printAt(failure.stack, failure.text);
  tellEnding(ofOneKernel);
  if (!result_.launches.empty() || result_.exit.succeeded())
    tellLaunches();
}

ExitStatus RunReport::status() const {
  return std::ranges::any_of(result_.failures, &launch::Failure::wrongUsage)
             ? ExitStatus::WrongUsage
         : result_.exit.succeeded() && result_.findings.empty() ? ExitStatus::Done
                                                                : ExitStatus::Failed;
}

} // namespace lanescope::app
