#include "app/cli/LaunchOptions.h"

#include "core/sandbox/Shell.h"

namespace lanescope::app {
namespace {

launch::Dims dimsIn(const std::string& option, const std::string& text) try {
  return launch::readDims(text);
} catch (const std::invalid_argument& error) {
  throw CLI::ValidationError(option, error.what());
}

launch::Request& asked(RunOptions& run) {
  return run.launch ? *run.launch : run.launch.emplace();
}

} // namespace

void takeBlockSize(const std::string& text, RunOptions& run) {
  asked(run).shape.block = dimsIn("--block", text);
}

void addBlockSizeOption(CLI::App& app, RunOptions& run) {
  addText(app, "--block", "X[,Y,Z]", "In threads",
          [&run](const std::string& text) { takeBlockSize(text, run); });
}

void addLaunchOptions(CLI::App& app, RunOptions& run) {
  addText(app, "--kernel", "NAME", "Run this kernel, with no host code",
          [&run](const std::string& text) { asked(run).kernel = text; });
  addText(app, "--grid", "X[,Y,Z]", "In blocks",
          [&run](const std::string& text) { asked(run).shape.grid = dimsIn("--grid", text); });
  addText(app, "--cluster", "X[,Y,Z]", "In blocks", [&run](const std::string& text) {
    asked(run).shape.cluster = dimsIn("--cluster", text);
  });
  app.add_option_function<std::uint32_t>(
         "--shared-bytes", [&run](std::uint32_t bytes) { asked(run).shape.sharedBytes = bytes; },
         "Of dynamic shared memory")
      ->type_name("N");
  addEach(app, "--arg", "A",
          "One for each parameter: a number; f32[1024]=0, =3,1,4, =iota, =random or with no = "
          "unwritten; a .npy file; or shared[BYTES]",
          [&run](const std::string& text) {
            asked(run);
            run.arguments.push_back(text);
          });
  addText(app, "--program-args", "\"A B\"", "The program's arguments, quoted as for a shell",
          [&run](const std::string& text) {
            try {
              run.programArguments = sandbox::splitWords(text);
            } catch (const std::invalid_argument& error) {
              throw CLI::ValidationError("--program-args", error.what());
            }
          });
}

void addRunCommandOptions(CLI::App& app, Options& options) {
  RunOptions& run = options.run;
  addLaunchOptions(app, run);
  addBlockSizeOption(app, run);
  addEach(app, "--dump", "N[=OUT.npy]", "Print or save that argument's buffer afterwards, from 0",
          [&run](const std::string& text) {
            const std::size_t equals = text.find('=');
            const auto place = launch::readNumber(text.substr(0, equals), launch::i32);
            if (!place || (equals != std::string::npos && !text.ends_with(".npy")))
              throw CLI::ValidationError("--dump takes N or N=OUT.npy, not '" + text + "'");
            asked(run).dumps.push_back(*place);
            if (equals != std::string::npos)
              run.dumpFiles[*place] = text.substr(equals + 1);
          });
  app.add_flag_callback(
      "--no-checks", [&run] { run.checks = false; },
      "Look for no race or other subtle fault, count no memory traffic, and use all cores");
  addJobsOption(app, options, "With --no-checks, how many cores run blocks. Default: all");
  app.add_flag("-v,--verbose", options.verbose, "Print each launch's counts");
  app.add_option("-o,--output", options.output, "Save the trace, with this run and its captures")
      ->type_name("OUT.lanescope");
}

void addPictureOptions(CLI::App& app, Options& options) {
  RunOptions& run = options.run;
  addLaunchOptions(app, run);
  app.add_flag(
      "--simulate", options.simulates,
      "Run the program first. A launch, --measure, and the views lanes and memory imply it");
  app.add_option("--launch", run.launchShown, "Which of the program's launches, from 1")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  app.add_option("--wave", run.wave, "Which of all its waves, from 0")->type_name("N");
  app.add_option("--line", options.line, "Go to where that wave first runs this source line")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  app.add_flag("--by-instruction", run.byInstruction,
               "For lanes, a strip for each instruction, and not for each source line");
  std::vector<std::string> keys;
  std::ranges::transform(runs::measures(), std::back_inserter(keys), &runs::MeasureText::key);
  addText(app, "--measure", "", "Colour code by what the launch did",
          [&run, keys](const std::string& key) {
            run.measure = runs::measures()[std::ranges::find(keys, key) - keys.begin()].measure;
          })
      ->check(CLI::IsMember(keys));
}

} // namespace lanescope::app
