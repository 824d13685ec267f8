// Patches, listings, reports and encodings; what kind of file it is; and how deep it is nested.
#include "core/input/Commands.h"
#include "core/input/Input.h"
#include "core/input/Mend.h"
#include "core/input/Nesting.h"
#include "tests/fuzz/Target.h"

void lanescope::tests::feed(std::string_view bytes) {
  input::findDeepNesting(bytes, ";", 50);
  input::findDeepNesting(bytes, "//", 50);
  const auto parts =
      input::decode({.name = "<pasted>", .bytes = {bytes.data(), std::ssize(bytes)}});
  if (const auto* all = std::get_if<std::vector<input::Input>>(&parts))
    for (const input::Input& part : *all) {
      part.fileName();
      input::findCommands(part, input::mendLlvm(part.text()).text);
    }
}
