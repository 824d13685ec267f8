// A test's directives, a tool's output and FileCheck's account, with a form feed between them.
#include "core/checks/Findings.h"
#include "tests/fuzz/Target.h"

void lanescope::tests::feed(std::string_view bytes) {
  const auto take = [&] {
    std::string part(bytes.substr(0, bytes.find('\f')));
    bytes.remove_prefix(std::min(part.size() + 1, bytes.size()));
    return part;
  };
  const auto request = checks::Flags::parse(std::vector<std::string>{"test"});
  checks::CheckRun run{.ownFile = true, .text = take(), .output = take()};
  std::string said = take();
  checks::readAccount(request, false, said, run);
  checks::findings(run);
}
