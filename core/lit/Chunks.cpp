#include "core/lit/Chunks.h"

#include "core/text/Lines.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::lit {
namespace {

int lineOfFailure(const LineResult& run) {
  // A diagnostic counts its line from the start of its chunk, or else of the file.
  static const QRegularExpression place(
      R"((?:within split at .*?:(\d+) offset )?:(\d+):\d+: error)");
  if (const auto match = place.match(QString::fromStdString(run.log));
      match.hasMatch() && !run.sound)
    return std::max(match.captured(1).toInt(), 1) + match.captured(2).toInt() - 1;
  for (const checks::CheckRun& checked : run.checkRuns)
    for (const checks::Check& check : checked.checks)
      if (checked.ownFile && check.status == checks::Status::Failed)
        return check.line;
  return 0;
}

} // namespace

int chunkOfFailure(std::string_view test, const LineResult& run) {
  const std::vector<std::string_view> lines = text::splitLines(test);
  const auto line = std::min<std::size_t>(lineOfFailure(run), lines.size());
  if (line == 0 || run.command.find("-split-input-file") == std::string::npos)
    return 0;
  return 1 + static_cast<int>(std::ranges::count_if(std::span(lines).first(line), [](auto each) {
           return text::trim(each) == "// -----";
         }));
}

} // namespace lanescope::lit
