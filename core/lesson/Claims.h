// Sets a lesson's page against the run of its input.
#pragma once

#include "core/explain/Prose.h"
#include "core/lesson/Lesson.h"
#include "core/trace/Trace.h"

namespace lanescope::lesson {

/// Where the page puts the cursor. A part that the run lacks is not valid.
explain::Link placeOf(const Page& page, const trace::Trace& trace);

/// What is untrue of the page, each starting with its line.
QStringList check(const Page& page, const trace::Trace& trace);

} // namespace lanescope::lesson
