// Sets a lesson's page against the run of its input.
#pragma once

#include "core/explain/Prose.h"
#include "core/lesson/Lesson.h"
#include "core/runs/Execution.h"
#include "core/trace/Trace.h"

namespace lanescope::lesson {

/// Where the page puts the cursor. A part that the run lacks is not valid.
explain::Link placeOf(const Page& page, const trace::Trace& trace);

/// A page's input, compiled and perhaps run.
struct Result {
  const trace::Trace& trace;
  /// Null unless the program has run.
  const runs::Execution* execution = nullptr;
};

struct Judgement {
  bool holds = false;
  /// What the run says where the claim has its last word.
  QString found;
};

Judgement judge(const Claim& claim, const Page& page, const Result& result);

/// What is untrue of the page, each starting with its line. So is a task that needs no work.
QStringList check(const Page& page, const Result& result);
/// The same for the goals of its task, given the result of its solution.
QStringList checkSolution(const Page& page, const Result& result);

} // namespace lanescope::lesson
