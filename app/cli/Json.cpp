#include "app/cli/Json.h"

#include "app/cli/Terminal.h"
#include "core/runner/Locate.h"

#include <utility>

namespace lanescope::app {
namespace {

using namespace trace;

/// A name in LLVM is any bytes, which JSON cannot hold.
std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json positiveOrNull(int number) {
  return number > 0 ? Json(number) : Json();
}

} // namespace

std::string_view nameOf(NoteKind kind) {
  constexpr std::array names{"passed", "missed", "analysis", "output", "state"};
  return names.at(static_cast<std::size_t>(kind));
}

Json jsonHead(const Trace& trace) {
  constexpr std::array outcomes{"running", "finished", "failed", "crashed", "cancelled"};
  Json diagnostics = Json::array();
  for (const Diagnostic& diagnostic : runner::locatedDiagnostics(trace))
    diagnostics.push_back(
        {{"severity", diagnostic.severity == Severity::Error ? "error" : "warning"},
         {"message", diagnostic.text},
         {"line", positiveOrNull(diagnostic.place.line)},
         {"column", positiveOrNull(diagnostic.place.column)}});
  return {{"schema", 1},
          {"outcome", outcomes.at(static_cast<std::size_t>(trace.outcome()))},
          {"command", trace.origin().command},
          {"compiler", trace.compiler()},
          {"diagnostics", std::move(diagnostics)}};
}

void addNotes(const Trace& trace, StepIndex step, Json& object) {
  for (const Note& note : trace.notes(step)) {
    if (note.kind == NoteKind::Output)
      object["output"] = object.value("output", "") + note.text;
    else if (note.kind != NoteKind::State)
      object["remarks"].push_back(
          {{"kind", nameOf(note.kind)},
           {"name", note.name},
           {"function", note.function},
           {"location", note.location.empty() ? Json() : Json(note.location)},
           {"message", note.text}});
  }
  for (const Diagnostic& each : trace.diagnostics())
    if (each.step == step && each.function.valid() && each.severity == Severity::Warning)
      object["warnings"].push_back(each.text);
}

void printJson(const Json& object) {
  print(dump(object) + '\n');
}

JsonList::JsonList(const Json& head, std::string_view name) {
  std::string opening = dump(head);
  opening.back() = ',';
  print(opening + dump(name) + ":[");
}

JsonList::~JsonList() {
  print("\n]}\n");
}

void JsonList::add(const Json& item) {
  print((std::exchange(empty_, false) ? "\n" : ",\n") + dump(item));
}

Json jsonOf(const PerCostKind<Cost>& costs) {
  const auto of = [&](CostKind kind) {
    const Cost cost = costs[kind];
    return cost.known()                         ? Json(cost.value)
           : cost.state == Cost::State::Invalid ? Json("invalid")
                                                : Json();
  };
  return {{"throughput", of(CostKind::Throughput)},
          {"codeSize", of(CostKind::CodeSize)},
          {"latency", of(CostKind::Latency)},
          {"sizeLatency", of(CostKind::SizeLatency)}};
}

Json jsonOf(trace::Registers registers) {
  Json object{{"vgprs", registers.vgprs}, {"sgprs", registers.sgprs}};
  if (registers.agprs > 0)
    object["agprs"] = registers.agprs;
  return object;
}

} // namespace lanescope::app
