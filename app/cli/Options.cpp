#include "app/cli/Options.h"

#include "app/cli/LaunchOptions.h"
#include "app/cli/Terminal.h"
#include "app/cli/TestOptions.h"
#include "app/cli/Words.h"
#include "core/input/Paths.h"
#include "core/sandbox/Shell.h"

#include <CLI/CLI.hpp>

#include <QCoreApplication>
#include <charconv>
#include <filesystem>

namespace lanescope::app {
namespace {

using Command = Options::Command;

/// A whole number from `lowest`, or `word`, which gives nothing.
std::optional<int> numberOrWord(const std::string& option, const std::string& text,
                                const std::string& word, int lowest) {
  if (text == word)
    return std::nullopt;
  int number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end || number < lowest)
    throw CLI::ValidationError(option + " takes a number from " + std::to_string(lowest) +
                               ", or '" + word + "', not '" + text + "'");
  return number;
}

/// Those that `lit` shares with the commands that record.
void addTestOptions(CLI::App& app, plan::Request& request) {
  app.add_flag("--trust", request.trusted,
               "Let the file load code, start programs and write files");
  addText(app, "--toolchain", "DIR",
          "A bin folder whose tools to run, in place of the built-in LLVM",
          [&](const std::string& text) { request.toolchain.named = text; });
  app.add_option("--feature", request.settings.features, "A feature, for REQUIRES and its kin")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->delimiter(',');
  app.add_option_function<std::vector<std::string>>(
         "--substitute",
         [&](const std::vector<std::string>& all) {
           for (const std::string& each : all) {
             const std::size_t equals = each.find('=');
             if (equals == std::string::npos || equals == 0)
               throw CLI::ValidationError("--substitute takes %NAME=TEXT, not '" + each + "'");
             request.settings.substitutions.push_back(
                 lit::literalSubstitution(each.substr(0, equals), each.substr(equals + 1)));
           }
         },
         "A substitution for RUN lines")
      ->type_name("%NAME=TEXT")
      ->allow_extra_args(false);
  app.add_option_function<int>(
         "--timeout", [&](int seconds) { request.patience = std::chrono::seconds(seconds); },
         "How long one pass, or one program of a test, may take")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber.description(""));
}

void addLimitOptions(CLI::App& app, plan::Limits& limits) {
  for (const auto& [name, type, value, help] :
       {std::tuple("--max-input", "MIB", &limits.inputMiB, "The largest input"),
        {"--max-nesting", "N", &limits.nesting, "How deep brackets may be nested"},
        {"--max-memory", "MIB", &limits.memoryMiB, "How much memory the compiler may take"}})
    app.add_option(name, *value, help)
        ->type_name(type)
        ->capture_default_str()
        ->check(CLI::PositiveNumber.description(""));
}

void addLitCommand(CLI::App& app, Options& options) {
  CLI::App& sub = *app.add_subcommand("lit", "Run lit tests, and say why they fail");
  sub.preparse_callback([&options](std::size_t) { options.command = Command::Lit; });
  sub.add_option("PATH", options.paths, "Tests, or folders of them; or - for standard input")
      ->type_name("")
      ->required();
  addTestOptions(sub, options.request);
  addJobsOption(sub, options, "How many tests run at once. Default: one for each core");
  sub.add_flag("--simulate", options.simulates,
               "Run MLIR's GPU tests in the simulator. This runs their host code, confined");
  sub.add_flag("-v,--verbose", options.verbose, "Print all that a failing line said");
  sub.add_flag("--json", options.json, "Print JSON, for programs");
}

void addRunOptions(CLI::App& app, Options& options) {
  app.add_option(
         "FILE", options.file,
         "IR, GPU source, assembly, a log, a trace or saved stages; or - for standard input")
      ->type_name("")
      ->required(app.get_parent() != nullptr);
  plan::Request& request = options.request;
  addText(app, "--run", "N|none", "Which RUN line, from 1. Default: the first that can be stepped",
          [&](const std::string& text) {
            request.runLine =
                numberOrWord("--run", text, "none", 1).value_or(plan::Request::noRunLine);
          });
  plan::Invocation& overrides = request.overrides;
  addText(app, "--passes", "P", "The pipeline, as for opt or mlir-opt. -O3 and its kin work too",
          [&](const std::string& text) { overrides.passes = text; });
  addText(app, "--mtriple", "T", "The target triple",
          [&](const std::string& text) { overrides.triple = text; });
  addText(app, "--mcpu", "C", "The target CPU",
          [&](const std::string& text) { overrides.cpu = text; });
  app.add_option_function<std::vector<std::string>>(
         "--mattr",
         [&](const std::vector<std::string>& lists) {
           overrides.features = CLI::detail::join(lists);
         },
         "The target's features")
      ->type_name("A")
      ->allow_extra_args(false);
  app.add_flag_callback("--lower", [&] { request.lower = true; }, "Go on to assembly");
  app.add_option("--chunk", request.chunk, "Only this part of a split MLIR input, from 1")
      ->type_name("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
  addText(
      app, "--stage", "N|all", "Which compiler in that RUN line, from 1; or all, as one timeline",
      [&](const std::string& text) {
        request.stage = numberOrWord("--stage", text, "all", 1).value_or(plan::Request::allStages);
      });
  app.add_option("--part", options.part,
                 "Which of the files in a patch or page: its number or name")
      ->type_name("N|NAME");
  app.add_flag("--verify-each", request.verifiesEach,
               "Verify after each step, and stop at the one that broke the IR");
  if (app.get_parent())
    app.add_option("--reproducer", options.reproducer,
                   "Write a test of a pass that fails or, for run, of a value that is not uniform")
        ->type_name("OUT");
  addTestOptions(app, request);
  addLimitOptions(app, request.limits);
  app.footer("Flags after -- go to opt, mlir-opt or, for GPU source, clang. Source also takes\n"
             "--offload-arch, -arch, -x, -I, -D and nvcc's common flags, before -- or after.\n"
             "Exit status: 0 done, 1 the input or the pipeline failed, 2 wrong usage.");
}

void addPositionOptions(CLI::App& app, Position& position) {
  addText(app, "--step", "N|last",
          app.get_parent() ? "0 is the input. Default: last" : "0 is the input",
          [&](const std::string& text) {
            const auto number = numberOrWord("--step", text, "last", 0);
            position.step =
                number ? trace::StepIndex(static_cast<std::size_t>(*number)) : Position::last;
          });
  addText(app, "--function", "NAME", "A function's name: plain, demangled or MODULE::NAME",
          [&](const std::string& text) { position.function = text; });
}

void addBlockOption(CLI::App& app, Options& options) {
  app.add_option_function<std::array<std::int64_t, 3>>(
         "--block", [&](const auto& block) { options.block = block; },
         "The block of a launch whose ids to give")
      ->delimiter(',')
      ->type_name("X,Y,Z")
      ->check(CLI::NonNegativeNumber.description(""));
}

void addResourceOption(CLI::App& app, Options& options, const std::string& help) {
  std::vector<std::string> keys;
  std::ranges::transform(target::resourceNames(), std::back_inserter(keys),
                         &target::ResourceName::key);
  addText(app, "--resource", "", help, [&](const std::string& key) {
    options.resource = target::resourceNamed(key);
  })->check(CLI::IsMember(keys));
}

void addRenderOptions(CLI::App& app, Options& options) {
  using View = Options::View;
  static const std::map<std::string, View> views{
      {"call-graph", View::CallGraph}, {"cfg", View::Cfg},       {"ir", View::Ir},
      {"launch", View::Launch},        {"window", View::Window}, {"costs", View::Costs},
      {"report", View::Report},        {"lanes", View::Lanes},   {"memory", View::Memory}};
  addText(app, "--view", "", "What to draw",
          [&](const std::string& name) { options.view = views.at(name); })
      ->check(CLI::IsMember(views))
      ->required();
  app.add_option(
         "-o,--output", options.output,
         "A .svg, .png or .pdf file; for a graph also .dot; .csv for costs; .html for a report")
      ->type_name("OUT")
      ->required();
  app.add_option("--attribute", options.attribute, "Colour the call graph by this attribute")
      ->type_name("NAME");
  addResourceOption(app, options, "Colour the call graph by this resource. Implies --lower");
  addPictureOptions(app, options);
  // CLI11 takes options in the order of their declaration, so the view is known by now.
  addText(app, "--block", "X[,Y,Z]", "In threads. For --view launch, the block whose ids to give",
          [&](const std::string& text) {
            if (options.view != View::Launch)
              return takeBlockSize(text, options.run);
            CLI::App alone;
            addBlockOption(alone, options);
            alone.parse(std::vector<std::string>{text, "--block"});
          });
  app.add_option("--value", options.position.value,
                 "Select this argument or result; for --view memory, that load")
      ->type_name("%NAME");
  app.add_option("--pane", options.panes, "In the window, bring this tab to the front")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_flag("--dark", options.dark, "Use the dark theme");
  app.add_option("--size", options.windowSize, "The window's size. Default: 1366x768")
      ->delimiter('x')
      ->type_name("WxH")
      ->check(CLI::Range(400, 8000).description(""));
}

} // namespace

std::variant<Options, ExitStatus> parseOptions(std::vector<std::string> typed) {
  auto [words, forOpt, sourceFlag, hasTwoPipelines] = sortWords(std::move(typed));
  if (hasTwoPipelines) {
    printError("give either -O or --passes. To run both, write --passes 'default<O3>,other-pass'");
    return ExitStatus::WrongUsage;
  }

  Options options;
  CLI::App app(
      "A debugger for GPU kernels and their compiler. With no subcommand, opens the window.",
      "lanescope");
  app.set_version_flag("--version",
                       "Lanescope " + QCoreApplication::applicationVersion().toStdString());
  app.require_subcommand(0, 1);
  const auto add = [&](Command command, const char* name, const char* help) -> CLI::App& {
    CLI::App& sub = *app.add_subcommand(name, help);
    sub.preparse_callback([&options, command](std::size_t) {
      options.command = command;
      options.position.step = Position::last;
    });
    addRunOptions(sub, options);
    if (command != Command::Steps && command != Command::Record)
      addPositionOptions(sub, options.position);
    if (command != Command::Render && command != Command::Record && command != Command::Extract)
      sub.add_flag("--json", options.json, "Print JSON, for programs");
    return sub;
  };
  CLI::App& steps = add(Command::Steps, "steps", "List the steps");
  steps.add_flag("--changed", options.changedOnly, "Only those that changed the IR");
  steps.add_flag("--overview", options.overview,
                 "Only the few that mattered most to each function, in a phrase");
  add(Command::Remarks, "remarks", "List the optimisation remarks of the run, with their lines");
  add(Command::Ir, "ir", "Print the module, or one function, after a step");
  add(Command::Show, "show", "Print functions and instructions with their facts");
  CLI::App& question =
      *add(Command::Why, "why",
           "Explain an attribute, a resource, a value, a cost, or what was not optimised")
           .add_option_group("Question");
  question.add_option("--attribute", options.attribute, "A function attribute")->type_name("NAME");
  question
      .add_option("--value", options.value, "An argument or result; or a block, for its branch")
      ->type_name("%NAME");
  question.add_option("--cost", options.cost, "A result: what its cost depends on")
      ->type_name("%NAME");
  question.add_option("--call", options.callee, "A function: why its first call is not inlined")
      ->type_name("NAME");
  addResourceOption(question, options, "A resource of the function's assembly. Implies --lower");
  question
      .add_option("--line", options.line,
                  "A line of GPU source: what became of its code, and what did not")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  question.require_option(1);
  addBlockOption(add(Command::Launch, "launch", "Print the launch geometry of an MLIR module"),
                 options);
  addRenderOptions(add(Command::Render, "render", "Draw a view into a file"), options);
  add(Command::Record, "record", "Save a run as a trace, which every command can open")
      .add_option("-o,--output", options.output, "The trace")
      ->type_name("OUT.lanescope")
      ->required();
  addRunCommandOptions(
      add(Command::Run, "run", "Run a program or a kernel in the simulator, with no GPU"), options);
  CLI::App& bisect =
      add(Command::Bisect, "bisect",
          "Find the first step after which the simulated program does something else");
  addLaunchOptions(bisect, options.run);
  addBlockSizeOption(bisect, options.run);
  addReduceOptions(
      add(Command::Reduce, "reduce", "Shrink a module to a test that keeps a failure or a fact"),
      options);
  add(Command::Extract, "extract",
      "Write a step as a test: the module before it, its pass alone, and checks")
      .add_option("-o,--output", options.output, "The test. Default: standard output")
      ->type_name("OUT");
  CLI::App& update = *app.add_subcommand("update", "Regenerate a test's CHECK lines");
  update.preparse_callback([&options](std::size_t) { options.command = Command::Update; });
  addUpdateOptions(update, options);
  addTestOptions(update, options.request);

  CLI::App& compare =
      *app.add_subcommand("compare", "Compare the last steps of two runs, or two functions");
  compare.preparse_callback([&options](std::size_t) {
    options.command = Command::Compare;
    options.position.step = Position::last;
  });
  compare.add_option("TRACE", options.paths, "Two traces, or files to run by their RUN lines")
      ->type_name("")
      ->expected(1, 2)
      ->required();
  compare
      .add_option("--function", options.functions,
                  "Only this one. Given twice: one against the other")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->expected(1, 2);
  compare.add_flag_callback(
      "--lower", [&] { options.request.lower = true; }, "Take each file on to assembly");
  addText(compare, "--mcpu", "C", "The target CPU of each file",
          [&](const std::string& text) { options.request.overrides.cpu = text; });
  compare.add_flag("--json", options.json, "Print JSON, for programs");
  addLimitOptions(compare, options.request.limits);
  CLI::App& lesson = *app.add_subcommand("lesson", "Check a lesson's claims, or make its handout");
  lesson.add_flag("--trust", options.request.trusted, "Let the lesson run its program");
  lesson
      .add_option("-o,--output", options.output, "Write a handout of one lesson to this .html file")
      ->type_name("OUT");
  lesson
      .add_option("--page", options.page, "Write this page to a .png file, as the window shows it")
      ->type_name("N")
      ->check(CLI::PositiveNumber)
      ->needs("-o");
  lesson.preparse_callback([&options](std::size_t) { options.command = Command::Lesson; });
  lesson.add_option("LESSON", options.paths, "Markdown files. Default: those that are built in")
      ->type_name("");
  addLitCommand(app, options);
  addRunOptions(app, options);
  options.position.step = Position::opening;
  addPositionOptions(app, options.position);
  app.add_option("--value", options.position.value, "The argument or result to select")
      ->type_name("%NAME");
  app.add_option("--attribute", options.attribute, "The attribute to colour by")->type_name("NAME");

  try {
    std::ranges::reverse(words);
    app.parse(words);
    if (options.command != Command::Window && app.count("FILE") > 0)
      throw CLI::ExtrasError({options.file});
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0)
      return static_cast<ExitStatus>(app.exit(error));
    std::string hint;
    if (error.get_name() == "ExtrasError" && !options.file.empty())
      hint = options.command == Command::Window
                 ? "'" + options.file + "' is no subcommand, so it was taken for FILE. "
                 : "Flags for opt or mlir-opt go after --. ";
    printError(std::string(error.what()) + '\n' + hint + "See lanescope --help.");
    return ExitStatus::WrongUsage;
  }
  if (options.command == Command::Compare && options.paths.size() < 2 &&
      options.functions.size() < 2) {
    printError("compare takes two traces, or one with --function twice");
    return ExitStatus::WrongUsage;
  }
  if (options.resource)
    options.request.lower = true;
  const std::string suffix = std::filesystem::path(options.file).extension();
  if (!sourceFlag.empty() &&
      (options.file.empty() ||
       std::set<std::string>{".ll", ".bc", ".mlir", ".mir"}.contains(suffix))) {
    printError(sourceFlag + " is a flag for GPU source. For IR, name the GPU with --mcpu, and put "
                            "the tool's own flags after --");
    return ExitStatus::WrongUsage;
  }
  for (const std::string& written : {options.output, options.reproducer})
    if (std::error_code absent; options.command != Command::Update &&
                                std::filesystem::equivalent(options.file, written, absent)) {
      printError(written + " is the input, and is not saved over. Name another file");
      return ExitStatus::WrongUsage;
    }
  options.request.overrides.overrideWith(plan::Invocation::parse(forOpt));
  if (options.request.stage == plan::Request::allStages && options.request.overrides.passes) {
    printError("--passes takes the place of one stage's pipeline. Give its number to --stage");
    return ExitStatus::WrongUsage;
  }
  options.file = input::spellable(options.file);
  for (std::string& path : options.paths)
    path = options.command == Command::Lit ? path : input::spellable(path);
  return options;
}

} // namespace lanescope::app
