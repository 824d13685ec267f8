#include "core/explain/Remarks.h"

#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Terminal.h"
#include "core/explain/Naming.h"
#include "core/text/Tokens.h"

namespace lanescope::app {

ExitStatus runRemarks(const Options& options) {
  const Recording recording = record(options);
  const trace::Trace& trace = *recording.trace;
  std::optional<JsonList> list;
  if (options.json)
    list.emplace(jsonHead(trace), "remarks");
  std::array<std::int64_t, 3> counts{};
  for (const explain::Remark& remark : explain::remarksOf(trace)) {
    const std::string& pass = trace.string(trace.step(remark.step).pass);
    if (remark.step > recording.step ||
        (recording.function.valid() && remark.symbol != recording.function) ||
        (remark.ofHelper && !list))
      continue;
    ++counts.at(static_cast<std::size_t>(remark.kind));
    if (list) {
      list->add({{"step", remark.step.value},
                 {"pass", pass},
                 {"kind", nameOf(remark.kind)},
                 {"name", remark.name},
                 {"function", remark.function},
                 {"line", remark.line > 0 ? Json(remark.line) : Json()},
                 {"message", remark.text}});
      continue;
    }
    constexpr std::array inks{Ink::Green, Ink::Red, Ink::Dim};
    const std::string function =
        remark.symbol.valid()
            ? explain::Naming(trace, remark.step, remark.step).function(remark.symbol).text
            : remark.function;
    print(padded(std::to_string(remark.step.value), 7) + "  " + padded(pass, -22) + ' ' +
          inked(inks.at(static_cast<std::size_t>(remark.kind)), padded(nameOf(remark.kind), -9)) +
          inked(Ink::Bold, text::printable(function) +
                               (remark.line > 0 ? ':' + std::to_string(remark.line) : "")) +
          "  " + text::printable(explain::plainTextOf(trace, remark)) + '\n');
  }
  if (!list && trace.stepCount() > 0)
    print('\n' + std::to_string(counts[0]) + " passed, " + std::to_string(counts[1]) + " missed, " +
          std::to_string(counts[2]) + " analysis\n");
  return recording.status();
}

} // namespace lanescope::app
