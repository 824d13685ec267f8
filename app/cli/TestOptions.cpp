#include "app/cli/TestOptions.h"

#include "app/cli/LaunchOptions.h"

namespace lanescope::app {

void addUpdateOptions(CLI::App& app, Options& options) {
  app.add_option("TEST", options.file, "A test, or a folder whose failing tests to update")
      ->type_name("")
      ->required();
  app.add_option("-o,--output", options.output, "Write here, and leave the test as it is")
      ->type_name("OUT");
  app.add_option("--scripts", options.scripts,
                 "LLVM's tree, or its utils folder. Default: the tree that the test is in")
      ->type_name("DIR");
  app.add_flag("--accept", options.accepts,
               "Run no script, but put the actual text in each failing check that is plain text");
  app.add_flag("-n,--dry-run", options.dryRun, "Only show the diff");
  app.add_flag("--json", options.json, "Print JSON, for programs");
}

void addReduceOptions(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "The test. It always has the best so far")
      ->type_name("OUT")
      ->required();
  CLI::App& kept = *app.add_option_group("What to keep, if not the failure");
  kept.add_option("--attribute", options.attribute, "This attribute's value and reason")
      ->type_name("NAME");
  kept.add_option("--value", options.value, "This value's verdict")->type_name("%NAME");
  std::vector<std::string> kinds;
  for (auto kind = static_cast<int>(launch::FindingKind::NotUniform); kind >= 0; --kind)
    kinds.emplace_back(nameOf(static_cast<launch::FindingKind>(kind)));
  kept.add_option("--finding", options.finding, "A finding of the simulator")
      ->type_name("")
      ->check(CLI::IsMember(kinds));
  kept.add_option("--against", options.against, "The difference that this toolchain makes")
      ->type_name("DIR");
  kept.require_option(0, 1);
  addLaunchOptions(app, options.run);
  addBlockSizeOption(app, options.run);
}

} // namespace lanescope::app
