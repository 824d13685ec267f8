#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Terminal.h"
#include "core/text/ModuleText.h"

namespace lanescope::app {
namespace {

std::string textOf(const Recording& recording) {
  const trace::Trace& trace = *recording.trace;
  // The tool's own output has every chunk, and what only its flags add, such as use-list orders.
  const bool lowered =
      recording.step.valid() && trace.module(trace.step(recording.step).module).parent.valid();
  if (recording.step == trace.lastStep() && !recording.function.valid() && !lowered)
    if (auto result = trace.result())
      return std::move(*result);
  if (!recording.step.valid())
    return "";
  const text::ModuleText module(trace, recording.step);
  if (!recording.function.valid())
    return module.whole();
  return module.numbered(trace.body(*trace.versionAt(recording.function, recording.step)));
}

} // namespace

ExitStatus runIr(const Options& options) {
  const Recording recording = record(options);
  if (options.json) {
    Json object = jsonHead(*recording.trace);
    object["step"] = recording.step.valid() ? Json(recording.step.value) : Json();
    object["text"] = recording.step.valid() ? Json(textOf(recording)) : Json();
    printJson(object);
  } else {
    print(highlighted(textOf(recording), recording.step.valid()
                                             ? recording.trace->step(recording.step).language
                                             : trace::Language::Mlir));
  }
  return recording.status();
}

} // namespace lanescope::app
