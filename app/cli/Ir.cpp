#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Terminal.h"
#include "core/text/ModuleText.h"

namespace lanescope::app {
namespace {

std::string textOf(const Recording& recording) {
  const trace::Trace& trace = *recording.trace;
  // opt's own output also has what only its flags add, such as use-list orders or a summary.
  if (recording.step == trace.lastStep() && !recording.function.valid())
    if (auto result = trace.result())
      return std::move(*result);
  const text::ModuleText module(trace, recording.step);
  if (!recording.function.valid())
    return module.whole();
  return module.numbered(trace.body(*trace.versionAt(recording.function, recording.step)).text);
}

} // namespace

ExitStatus runIr(const Options& options) {
  const Recording recording = record(options);
  if (options.json) {
    Json object = jsonHead(*recording.trace);
    object["step"] = recording.step.valid() ? Json(recording.step.value) : Json();
    object["text"] = recording.step.valid() ? Json(textOf(recording)) : Json();
    printJson(object);
  } else if (recording.step.valid()) {
    print(highlighted(textOf(recording)));
  }
  return recording.status();
}

} // namespace lanescope::app
