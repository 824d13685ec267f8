#include "core/text/Members.h"

#include "core/text/Lines.h"

#include <charconv>

namespace lanescope::text {
namespace {

using namespace trace;

void append(const Trace& trace, StepIndex step, SymbolId symbol, Functions functions,
            const std::string& indentation, std::string& out) {
  const Version* version = trace.versionAt(symbol, step);
  if (!version)
    return;
  const std::string text = trace.body(*version).text;
  for (const std::string_view line : splitLines(text)) {
    const std::size_t start = indentationOf(line);
    if (version->kind == SymbolKind::Header && line.substr(start).starts_with(memberMark)) {
      SymbolId member;
      std::from_chars(line.data() + start + 1, line.data() + line.size(), member.value);
      // A module has its id before anything in it, so this cannot go round in a circle.
      if (member > symbol || (trace.versionAt(member, step) &&
                              trace.versionAt(member, step)->kind == SymbolKind::Function))
        append(trace, step, member, functions, indentation + std::string(start, ' '), out);
      continue;
    }
    out.append(line.empty() ? "" : indentation).append(line);
    if (version->kind == SymbolKind::Function && functions == Functions::FirstLine) {
      out += version->declaration ? "\n" : line.ends_with('{') ? " ... }\n" : " ...\n";
      return;
    }
    out += '\n';
  }
}

} // namespace

std::string joinMembers(const Trace& trace, StepIndex step, Functions functions) {
  std::string text;
  if (const auto headers = trace.symbolsAt(step, SymbolKind::Header); !headers.empty())
    append(trace, step, headers.front(), functions, "", text);
  return text;
}

} // namespace lanescope::text
