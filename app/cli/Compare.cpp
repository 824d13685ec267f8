#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Terminal.h"
#include "core/diff/Comparison.h"
#include "core/text/Lines.h"
#include "views/shared/Text.h"

namespace lanescope::app {
namespace {

using diff::Difference;

Json toJson(const Difference::Value& value) {
  return std::visit(
      []<typename T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>)
          return Json();
        else
          return Json(held);
      },
      value);
}

Json toJson(const Difference& difference) {
  constexpr trace::PerCostKind<const char*> kinds{
      {"throughput", "latency", "codeSize", "sizeLatency"}};
  Json object{{"function", difference.function},
              {"what", nameOf(difference.what)},
              {"a", toJson(difference.a)},
              {"b", toJson(difference.b)}};
  if (!difference.subject.empty())
    object[difference.what == Difference::What::Attribute ? "attribute" : "instruction"] =
        difference.subject;
  if (difference.kind)
    object["kind"] = kinds[*difference.kind];
  return object;
}

void printDifference(const Difference& difference) {
  if (difference.what == Difference::What::Text) {
    for (const auto& [value, sign, ink] :
         {std::tuple(difference.a, "  -", Ink::Red), {difference.b, "  +", Ink::Green}})
      for (const std::string_view line : text::splitLines(std::get<std::string>(value)))
        print(inked(ink, sign + text::printable(line)) + '\n');
    return;
  }
  print("  " +
        padded(difference.kind ? views::textOf(*difference.kind).name : nameOf(difference.what),
               -17) +
        inked(Ink::Red, spell(difference, difference.a)) + " against " +
        inked(Ink::Green, spell(difference, difference.b)) + "  " +
        inked(Ink::Dim, text::printable(difference.subject)) + '\n');
}

} // namespace

ExitStatus runCompare(const Options& options) {
  std::vector<Recording> runs;
  for (const std::string& path : options.paths) {
    Options one = options;
    one.file = path;
    if (!runs.emplace_back(record(one)).step.valid())
      return ExitStatus::Failed;
  }
  const diff::Moment a{*runs.at(0).trace, runs[0].step};
  const diff::Moment b{*runs.at(1).trace, runs[1].step};
  const auto parting = diff::firstParting(a.trace, b.trace);
  const auto describe = [&](const diff::Moment& run, trace::StepIndex parts) {
    return Json{{"compiler", run.trace.compiler()},
                {"command", run.trace.origin().command},
                {"partsAt", parting ? Json(parts.value) : Json()}};
  };
  const auto [first, second] = parting.value_or(std::pair(a.step, b.step));

  std::optional<JsonList> list;
  if (options.json)
    list.emplace(Json{{"schema", 1}, {"a", describe(a, first)}, {"b", describe(b, second)}},
                 "differences");
  std::int64_t differing = 0;
  for (const std::string& function : diff::functionsOfEither(a, b)) {
    const std::vector<Difference> differences = diff::compareFunction(a, b, function);
    differing += differences.empty() ? 0 : 1;
    if (!list && !differences.empty())
      print(inked(Ink::Bold, '@' + text::printable(function)) + '\n');
    for (const Difference& difference : differences)
      list ? list->add(toJson(difference)) : printDifference(difference);
  }
  if (!list)
    print(text::printable(a.trace.compiler() + " against " + b.trace.compiler()) + ": " +
          views::counted(differing, "function").toStdString() +
          (differing == 1 ? " differs. " : " differ. ") +
          (parting ? "The runs part at step " + std::to_string(first.value) + " (" +
                         a.trace.string(a.trace.step(first).pass) + ") and step " +
                         std::to_string(second.value) + " (" +
                         b.trace.string(b.trace.step(second).pass) + ").\n"
                   : "The code is the same at every step.\n"));
  return ExitStatus::Done;
}

} // namespace lanescope::app
