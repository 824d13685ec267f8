// What the JSON of all subcommands has in common.
#pragma once

#include "core/trace/Trace.h"

#include <nlohmann/json.hpp>

namespace lanescope::app {

using Json = nlohmann::ordered_json;

/// The schema number, the run's outcome and its diagnostics.
Json jsonHead(const trace::Trace& trace);

/// Adds "remarks" and "output" where the step has any.
void addNotes(const trace::Trace& trace, trace::StepIndex step, Json& object);

void printJson(const Json& object);

/// Prints `head` with one more member, an array whose items are printed as they are added. A
/// million steps then never stand in memory as JSON.
class JsonList {
public:
  JsonList(const Json& head, std::string_view name);
  ~JsonList();
  JsonList(const JsonList&) = delete;
  JsonList& operator=(const JsonList&) = delete;

  void add(const Json& item);

private:
  bool empty_ = true;
};

std::string_view nameOf(trace::NoteKind kind);

Json jsonOf(trace::Registers registers);
Json jsonOf(const trace::PerCostKind<trace::Cost>& costs);

} // namespace lanescope::app
