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
  const launch::Place place = launch::Sighting{stack}.place();
  return {{"function", place.function.empty() ? Json() : Json(place.function)},
          {"value", place.value.empty() ? Json() : Json(place.value)},
          {"line", place.line > 0 ? Json(place.line) : Json()},
          {"text", text}};
}

} // namespace

Json jsonOf(const std::vector<launch::Finding>& findings) {
  Json all = Json::array();
  for (const launch::Finding& finding : findings) {
    const std::uint32_t otherLine = finding.other ? finding.other->place().line : 0;
    Json& made = all.emplace_back(Json{{"kind", nameOf(finding.kind)}});
    made.update(jsonAt(finding.at.stack, describe(finding)));
    made.update({{"otherLine", otherLine > 0 ? Json(otherLine) : Json()},
                 {"count", finding.count},
                 {"launch", finding.launch ? Json(*finding.launch) : Json()},
                 {"block", finding.at.block},
                 {"thread", finding.at.thread}});
  }
  return all;
}

RunReport::RunReport(const trace::Trace& trace, runner::Simulated result)
    : trace_(trace), step_(result.step), result_(std::move(result)), findings_(result_.findings()) {
}

void RunReport::saveDumps(const std::map<std::uint32_t, std::string>& files) {
  const auto saving = delayEnd();
  std::erase_if(result_.dumps, [&](const launch::Dump& dump) {
    if (files.contains(dump.argument))
      files::save(files.at(dump.argument), launch::writeNpy(dump.contents));
    return files.contains(dump.argument);
  });
}

void RunReport::printResults() const {
  print(result_.output);
  for (const launch::Dump& dump : result_.dumps) {
    std::string line;
    for (std::size_t i = 0; i < dump.contents.size(); ++i)
      line += (i > 0 ? " " : "") + dump.contents.spell(i);
    print(line + '\n');
  }
  std::fflush(stdout);
}

Json RunReport::json() const {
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
  object["output"] = result_.output;
  object["buffers"] = Json::object();
  for (const launch::Dump& dump : result_.dumps)
    object["buffers"][std::to_string(dump.argument)] = numbersOf(dump.contents);
  object["findings"] = jsonOf(findings_);
  for (const char* list : {"failures", "launches"})
    object[list] = Json::array();
  for (const launch::Failure& failure : result_.failures)
    object["failures"].push_back(jsonAt(failure.stack, failure.text));
  for (const launch::Launched& launched : result_.launches)
    object["launches"].push_back(jsonOfLaunch(launched));
  return object;
}

std::string RunReport::describePlainly(launch::CallStack stack) const {
  for (launch::Place& place : stack)
    place.function = runner::plainNameOf(trace_, step_, place.function);
  return describe(stack);
}

void RunReport::printAt(const launch::CallStack& stack, const std::string& message,
                        const std::string& after) const {
  if (stack.empty())
    return printError(message);
  const std::uint32_t line = trace_.origin().gpuSource ? ownCode(stack).front().line : 0;
  printErrorAt(trace_.origin().inputName + (line > 0 ? ':' + std::to_string(line) : ""),
               message + '\n' + describePlainly(stack) + after);
}

void RunReport::tellCounts() const {
  for (const launch::Launched& launched : result_.launches) {
    const auto& [waves, lanes, memory] = launched.counts;
    std::string text =
        runner::plainNameOf(trace_, step_, launched.kernel) + ": " + std::to_string(waves) +
        " wave instructions, " +
        std::to_string(100 * lanes / std::max<std::uint64_t>(waves * launched.waveSize, 1)) +
        "% of lanes active";
    if (memory)
      text += ", " + std::to_string(memory->loads.sectors) + " sectors in " +
              std::to_string(memory->loads.requests) + " loads, " +
              std::to_string(memory->stores.sectors) + " in " +
              std::to_string(memory->stores.requests) + " stores, " +
              std::to_string(memory->bankConflicts) + " bank conflicts";
    printNote(text);
  }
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
  const std::size_t findings = findings_.size();
  const std::string cpu = runner::cpuAt(trace_, step_).cpu;
  printNote("simulated " + (cpu.empty() ? "" : cpu + ' ') + "at step " +
            std::to_string(step_.value) + " (" + trace_.string(trace_.step(step_).pass) +
            "): " + std::to_string(launches) + (launches == 1 ? " launch, " : " launches, ") +
            QLocale(QLocale::English).toString(qulonglong{counts.waveInstructions}).toStdString() +
            " wave instructions" +
            (findings == 0
                 ? ""
                 : ", " + std::to_string(findings) + (findings == 1 ? " finding" : " findings")));
}

void RunReport::tell(bool ofOneKernel, bool withCounts) const {
  for (const std::string& note : result_.notes)
    printNote(note);
  std::set<launch::FindingKind> taught;
  for (const launch::Finding& finding : findings_)
    printAt(finding.at.stack, describe(finding),
            (finding.other ? "\n  " + std::string(nameOfOther(finding.kind)) + " is" +
                                 describePlainly(finding.other->stack).erase(0, 1)
                           : "") +
                (taught.insert(finding.kind).second ? "\n  " + std::string(lessonOf(finding.kind))
                                                    : ""));
  for (const launch::Failure& failure : result_.failures)
    printAt(failure.stack, failure.text);
  tellEnding(ofOneKernel);
  if (withCounts)
    tellCounts();
  if (!result_.launches.empty() || result_.exit.succeeded())
    tellLaunches();
}

ExitStatus RunReport::status() const {
  return std::ranges::any_of(result_.failures, &launch::Failure::wrongUsage)
             ? ExitStatus::WrongUsage
         : result_.exit.succeeded() && findings_.empty() ? ExitStatus::Done
                                                         : ExitStatus::Failed;
}

} // namespace lanescope::app
