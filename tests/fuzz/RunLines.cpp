// Lit's directives, conditions and shell, and the flags of a compiler. Nothing is run.
#include "core/lit/Planning.h"
#include "core/lit/Script.h"
#include "tests/fuzz/Target.h"

void lanescope::tests::feed(std::string_view bytes) {
  lit::readScript(bytes, lit::builtInSettings());
  const std::vector<lit::RunLine> runs = lit::findRunLines(bytes);
  for (int line = 0; line <= std::min<int>(std::ssize(runs), 4); ++line) {
    const auto planned = lit::makePlan(runs, {.runLine = line}, "/a/b.ll");
    if (const auto* plan = std::get_if<plan::Plan>(&planned))
      plan->invocation.command("b.ll");
  }
}
