#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Terminal.h"
#include "core/diff/Comparison.h"
#include "core/text/Lines.h"
#include "views/common/Text.h"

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
  if (difference.what == Difference::What::Resource)
    object["kind"] = difference.subject;
  else if (!difference.subject.empty())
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
  const bool isResource = difference.what == Difference::What::Resource;
  print("  " +
        padded(isResource        ? difference.subject
               : difference.kind ? views::textOf(*difference.kind).name
                                 : std::string(nameOf(difference.what)),
               -17) +
        inked(Ink::Red, spell(difference, difference.a)) + " against " +
        inked(Ink::Green, spell(difference, difference.b)) + "  " +
        inked(Ink::Dim, isResource ? "" : text::printable(difference.subject)) + '\n');
}

void printDifferences(const std::vector<Difference>& differences,
                      const std::vector<diff::MixChange>& mix) {
  const auto rest = std::ranges::find_if(
      differences, [](const Difference& each) { return each.what != Difference::What::Resource; });
  std::for_each(differences.begin(), rest, printDifference);
  for (const diff::MixChange& change : mix)
    print("  " + padded(text::printable(change.sort), -17) +
          inked(Ink::Red, std::to_string(change.a)) + " against " +
          inked(Ink::Green, std::to_string(change.b)) + inked(Ink::Dim, "  instructions") + '\n');
  std::for_each(rest, differences.end(), printDifference);
}

using Partings = std::vector<std::pair<trace::StepIndex, trace::StepIndex>>;

std::string nameIn(diff::Moment run, const std::string& function) {
  const text::Names names(run.trace, run.step);
  if (const trace::SymbolId found = names.findFunction(function); found.valid())
    return names.of(found);
  throw CommandError(ExitStatus::WrongUsage, "there is no function '" + function + "'");
}

Json headOf(diff::Moment a, diff::Moment b, const Partings& partings,
            const diff::Comparer& comparer, const std::vector<std::string>& functions,
            const std::string& other) {
  const auto describe = [&](const diff::Moment& run, auto side) {
    return Json{{"compiler", run.trace.compiler()},
                {"command", run.trace.origin().command},
                {"partsAt", partings.empty() ? Json() : Json((partings.front().*side).value)}};
  };
  Json head{{"schema", 1},
            {"a", describe(a, &Partings::value_type::first)},
            {"b", describe(b, &Partings::value_type::second)},
            {"partings", Json::array()},
            {"mix", Json::array()}};
  for (const auto& [first, second] : partings)
    head["partings"].push_back({{"a", first.value}, {"b", second.value}});
  for (const std::string& function : functions)
    for (const diff::MixChange& change : comparer.mixOf(function, other))
      head["mix"].push_back(
          {{"function", function}, {"sort", change.sort}, {"a", change.a}, {"b", change.b}});
  return head;
}

void printSummary(diff::Moment a, diff::Moment b, std::int64_t differing,
                  const Partings& partings) {
  constexpr std::size_t mostListed = 8;
  const auto spell = [](diff::Moment run, trace::StepIndex step) {
    return "step " + std::to_string(step.value) + " (" +
           run.trace.string(run.trace.step(step).pass) + ')';
  };
  print(text::printable(a.trace.compiler() + " against " + b.trace.compiler()) + ": " +
        views::counted(differing, "function").toStdString() +
        (differing == 1 ? " differs. " : " differ. ") +
        (partings.empty() ? "The code is the same at every step.\n"
                          : "The runs part at " + spell(a, partings[0].first) + " and " +
                                spell(b, partings[0].second) + ".\n"));
  for (std::size_t i = 1; i < std::min(partings.size(), mostListed); ++i)
    print((i == 1 ? "They part again at " : ", ") + spell(a, partings[i].first));
  if (partings.size() > mostListed)
    print(" and " + std::to_string(partings.size() - mostListed) + " more");
  if (partings.size() > 1)
    print(".\n");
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
  const diff::Moment a{*runs.front().trace, runs.front().step};
  const diff::Moment b{*runs.back().trace, runs.back().step};
  const std::vector<std::string> functions =
      options.functions.empty() ? diff::functionsOfEither(a, b)
                                : std::vector{nameIn(a, options.functions.front())};
  const std::string other = options.functions.empty() ? "" : nameIn(b, options.functions.back());
  const auto partings = runs.size() > 1 ? diff::partings(a.trace, b.trace) : Partings();
  const diff::Comparer comparer(a, b);

  std::optional<JsonList> list;
  if (options.json)
    list.emplace(headOf(a, b, partings, comparer, functions, other), "differences");
  std::int64_t differing = 0;
  for (const std::string& function : functions) {
    const std::vector<Difference> differences = comparer.differencesOf(function, other);
    differing += differences.empty() ? 0 : 1;
    if (list) {
      for (const Difference& difference : differences)
        list->add(toJson(difference));
    } else if (!differences.empty()) {
      print(inked(Ink::Bold, '@' + text::printable(function) +
                                 (other.empty() || other == function
                                      ? ""
                                      : " against @" + text::printable(other))) +
            '\n');
      printDifferences(differences, comparer.mixOf(function, other));
    }
  }
  if (!list && runs.size() > 1)
    printSummary(a, b, differing, partings);
  else if (!list && differing == 0)
    print("The two are the same.\n");
  return ExitStatus::Done;
}

} // namespace lanescope::app
