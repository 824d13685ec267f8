#include "core/engine/dumps/Driver.h"

#include "core/dump/MlirModule.h"
#include "core/engine/Channel.h"
#include "core/engine/dumps/Saved.h"
#include "core/engine/dumps/Tool.h"
#include "core/text/Lines.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <regex>

namespace lanescope::engine {
namespace {

using protocol::Source;
using trace::Language;
using Flags = std::vector<std::string>;
using text::nowhere;

std::size_t countOf(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != nowhere; at += part.size())
    ++count;
  return count;
}

/// A dump of the whole module after each pass on each function is the only kind that shows
/// attributes and metadata. It is used where it comes to no more than this.
bool affordsWholeModules(std::string_view module, std::size_t passes) {
  constexpr double mostBytes = 3e8;
  const std::size_t functions = countOf(module, "\ndefine ") + countOf(module, ".func ") + 1;
  return static_cast<double>(module.size()) * static_cast<double>(functions * passes) <= mostBytes;
}

bool hasUnnamedValue(std::string_view module) {
  return std::ranges::any_of(text::splitLines(module), [](std::string_view line) {
    return line.starts_with("  %") && line.size() > 3 &&
           std::isdigit(static_cast<unsigned char>(line[3])) != 0;
  });
}

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

void readAll(int descriptor, const std::function<void(std::string_view)>& take) {
  std::string buffer(1 << 20, '\0');
  for (ssize_t got = 0; (got = read(descriptor, buffer.data(), buffer.size())) > 0;)
    take(std::string_view(buffer).substr(0, static_cast<std::size_t>(got)));
}

/// Those that make the legacy pass manager dump all that Recorder needs. `passes` are the flags
/// that name passes, if any do.
Flags legacyDumpFlags(std::string_view module, const Flags& passes = {}) {
  // A dump before the pass that follows a region or loop pass shows what that one did.
  std::string before = "-print-before=verify,lcssa-verification,amdgpu-annotate-uniform,mergeicmps";
  for (const std::string& flag : passes)
    before += ',' + std::string(plan::flagName(flag));
  Flags flags{"-print-after-all", before};
  if (affordsWholeModules(module, passes.empty() ? 200 : 4 * passes.size()))
    flags.emplace_back("-print-module-scope");
  return flags;
}

class Driver {
public:
  Driver(Task& task, trace::Writer& writer, dump::Recorder::Options options)
      : task_(task), writer_(writer), options_(std::move(options)) {
    task.flags = withoutDumpFlags(std::move(task.flags));
    for (const std::string& sentence : Skips(task).unmatched("only the built-in engine can"))
      warn(sentence);
  }

  void readLog() {
    options_.isLog = true;
    writer_.setCompiler({"a saved log"});
    dump::Recorder recorder(writer_, options_);
    const sandbox::Descriptor file =
        task_.file.empty() ? sandbox::Descriptor(dup(STDIN_FILENO), "cannot read the log")
                           : sandbox::Descriptor::open(task_.file, O_RDONLY);
    readAll(file.get(), [&](std::string_view bytes) { recorder.feed(bytes); });
    recorder.flush();
    if (writer_.nextStep().value > 1 && !recorder.sawCode())
      throw dump::DumpError(1, "it holds no whole function. Make it with -print-module-scope");
    if (writer_.nextStep().value <= 1)
      throw dump::DumpError(1, "it holds no dump of a pass");
    if (std::string rest = recorder.takeChatter(); !rest.empty())
      writer_.add(trace::Note{.step = trace::StepIndex(writer_.nextStep().value - 1),
                              .text = std::move(rest)});
  }

  void run() {
    readAll(STDIN_FILENO, [this](std::string_view bytes) { input_ += bytes; });
    const bool mlir = task_.source == Source::MlirOpt;
    const bool llc = task_.source == Source::Llc || task_.source == Source::LlcOnMir;
    const Tool tool(task_, mlir  ? (task_.program.empty() ? "mlir-opt" : task_.program)
                           : llc ? "llc"
                                 : "opt");
    writer_.setCompiler({tool.title(), trace::Release::parse(tool.version().number)});
    options_.compiler.major = static_cast<unsigned>(tool.version().major);
    if (mlir)
      return runMlirOpt(tool);
    options_.rehearsal = llc ? nullptr : std::make_shared<dump::Rehearsal>();
    dump::Recorder recorder(writer_, options_);
    if (llc)
      return runLlc(tool, recorder);
    std::string result = runOpt(tool, recorder);
    if (task_.lowering != plan::Lowering::None) {
      task_.file.clear();
      input_ = result;
      recorder.enterBackEnd();
      plan::Invocation target{.cpu = task_.cpu, .features = task_.features};
      std::ranges::copy_if(task_.flags, std::back_inserter(target.flags), plan::steersBackEnd);
      result = generate(Tool(task_, "llc"),
                        only({"mtriple"}) + target.arguments() +
                            Flags{"-O" + std::to_string(task_.level)},
                        result, recorder);
    }
    writer_.setResult(std::move(result));
  }

private:
  void warn(const std::string& text) {
    if (warned_.insert(text).second)
      writer_.add(trace::Diagnostic{.severity = trace::Severity::Warning,
                                    .text = text,
                                    .topic = trace::topicOfLlvmMessage(text)});
  }

  Flags only(std::initializer_list<std::string_view> names) const {
    Flags flags;
    std::ranges::copy_if(task_.flags, std::back_inserter(flags), [&](const std::string& flag) {
      return std::ranges::count(names, plan::flagName(flag)) > 0;
    });
    return flags;
  }

  Flags source() const { return {task_.file.empty() ? "-" : task_.file}; }

  /// Runs the tool for its output alone.
  std::string ask(const Tool& tool, const Flags& flags, std::string_view input) {
    std::string said;
    const Tool::Result result =
        tool.run(flags, input, [&](std::string_view bytes) { said += bytes; });
    tool.check(result, said);
    for (const std::string_view line : text::splitLines(said))
      if (line.find("is not a recognized") != nowhere || line.find("warning: ") != nowhere)
        warn(std::string(line));
    return result.output;
  }

  std::string record(const Tool& tool, const Flags& flags, std::string_view input,
                     dump::Recorder& recorder) {
    const Tool::Result result =
        tool.run(flags, input, [&](std::string_view bytes) { recorder.feed(bytes); });
    try {
      recorder.flush();
    } catch (const dump::DumpError&) {
      tool.check(result, recorder.takeChatter()); // A tool that dies cuts its last dump short.
      throw;
    }
    std::string said = recorder.takeChatter();
    tool.check(result, said);
    if (!said.empty() && recorder.hasModule())
      writer_.add(trace::Note{.step = trace::StepIndex(writer_.nextStep().value - 1),
                              .text = std::move(said)});
    return result.output;
  }

  void warnOfScope(const Flags& flags) {
    if (std::ranges::none_of(
            flags, [](const std::string& flag) { return flag.ends_with("module-scope"); }))
      warn("The module is too large to dump whole after each pass. A change to attributes or "
           "metadata may show only at the next pass on the module");
  }

  /// See dump::Rehearsal. Whatever goes wrong here is for the real run to report.
  void rehearse(const Tool& tool, const Flags& flags, const std::string& module) {
    constexpr std::size_t largest = 1 << 20;
    if (module.size() > largest || !hasUnnamedValue(module))
      return;
    const Tool::Result named =
        tool.run({"-S", "-passes=instnamer"}, module, [](std::string_view) {});
    if (!named.exit.succeeded())
      return;
    trace::Writer unheard;
    dump::Recorder recorder(unheard, options_);
    try {
      recorder.setState(Language::Llvm, named.output);
      tool.run(flags + Flags{"-disable-output"}, named.output, [&](std::string_view bytes) {
        recorder.feed(bytes);
        unheard.take();
      });
      recorder.flush();
    } catch (const dump::DumpError&) {
      return;
    }
  }

  std::string runOpt(const Tool& tool, dump::Recorder& recorder) {
    const std::string module =
        ask(tool,
            only({"mtriple", "mcpu", "mattr", "data-layout", "disable-verify"}) + Flags{"-S"} +
                source(),
            input_);
    recorder.setState(Language::Llvm, module);
    const Flags pipeline = only({"passes"});
    const std::string passes = pipeline.empty() ? "" : pipeline.back();
    Flags dumps{"-print-changed", "-print-before-changed"};
    if (task_.source == Source::LegacyOpt)
      dumps = legacyDumpFlags(module, task_.flags);
    else if (affordsWholeModules(module,
                                 2 * (countOf(passes, ",") + 1 + 100 * countOf(passes, "<O"))))
      dumps.emplace_back("-print-module-scope");
    warnOfScope(dumps);
    if (!passes.empty())
      rehearse(tool, task_.flags + dumps, module);
    options_.rehearsal->end();
    std::string result =
        record(tool, task_.flags + dumps + Flags{"-S"} + source(), input_, recorder);
    if (const std::size_t start = result.find("; ModuleID"); start != nowhere)
      recorder.setState(Language::Llvm, result.substr(start));
    recorder.flush();
    return result;
  }

  std::string generate(const Tool& llc, const Flags& flags, std::string_view module,
                       dump::Recorder& recorder) {
    Flags dumps = legacyDumpFlags(module);
    // Under the new pass manager, the module that a machine pass would dump is the IR.
    if (std::ranges::any_of(flags, [](const std::string& flag) {
          return plan::flagName(flag) == "passes" || plan::flagName(flag) == "enable-new-pm";
        }))
      std::erase(dumps, "-print-module-scope");
    else if (task_.source != Source::LlcOnMir)
      warnOfScope(dumps);
    std::string output = record(llc, flags + dumps + Flags{"-o", "-"} + source(), input_, recorder);
    if (!output.empty() && !output.starts_with("---")) // Unless llc stopped early, and wrote MIR.
      recorder.addAssembly(output);
    return output;
  }

  void runLlc(const Tool& llc, dump::Recorder& recorder) {
    Flags target = only({"mtriple", "mcpu", "mattr"});
    std::string module;
    if (task_.source == Source::LlcOnMir) {
      task_.flags.emplace_back("-x=mir");
      // llc shows machine functions only around a pass, and this one changes nothing.
      const Tool::Result shown =
          llc.run(only({"mtriple", "mcpu", "mattr", "march", "x"}) +
                      Flags{"-run-pass=machineverifier", "-print-before-all", "-o", "-"} + source(),
                  input_, [&](std::string_view bytes) { recorder.feed(bytes); });
      if (!shown.exit.succeeded())
        recorder.takeChatter(); // The run itself will say it again, if it matters.
    } else {
      for (const std::string& flag : only({"mtriple"}).empty() ? only({"march"}) : Flags())
        target.push_back("-mtriple" + flag.substr(flag.find('=')));
      try {
        module = ask(Tool(task_, "opt"), target + Flags{"-S"} + source(), input_);
        recorder.setState(Language::Llvm, module);
      } catch (const ToolFailure&) {
        // opt only prints the input for us. What is wrong with that is for llc to say.
        module = input_;
      }
    }
    recorder.enterBackEnd();
    writer_.setResult(generate(llc, task_.flags, module, recorder));
  }

  /// A binary takes the vendor's tools, which a confined run cannot start.
  void stopAtAssembly() {
    static const std::regex pass(
        R"((gpu-module-to-binary|gpu-lower-to-nvvm-pipeline)(=?)(\{?)([^,)}]*))");
    const auto namesVendor = [](const std::string& text) {
      return text.find("nvvm") != nowhere || text.find("rocdl") != nowhere;
    };
    if (!namesVendor(input_) && std::ranges::none_of(task_.flags, namesVendor))
      return;
    for (std::string& flag : task_.flags)
      if (std::smatch found;
          task_.confined && flag.size() < 4096 && std::regex_search(flag, found, pass)) {
        const std::string option =
            found[1].str().ends_with("binary") ? "format=isa" : "cubin-format=isa";
        const std::string options =
            std::regex_replace(found[4].str(), std::regex("(cubin-)?format=(fat)?bin(ary)?"), "");
        if (options.find("format=") != nowhere)
          continue;
        const bool textual = plan::flagName(flag) == "pass-pipeline";
        flag = found.prefix().str() + found[1].str() + (textual ? "{" : "=" + found[3].str()) +
               option + ' ' + options + (textual && found[3].length() == 0 ? "}" : "") +
               found.suffix().str();
        warn("Making a binary starts the vendor's tools, which needs --trust, so "
             "gpu-module-to-binary stops at assembly");
      }
  }

  /// Each on the lines that it had.
  std::vector<std::string> chunks() {
    constexpr std::string_view marker = "// -----";
    if (only({"split-input-file"}).empty())
      return {input_};
    std::erase_if(task_.flags, [](const std::string& flag) {
      return plan::flagName(flag) == "split-input-file";
    });
    std::vector<std::string> all;
    for (std::size_t start = 0, end = 0; start <= input_.size(); start = end + marker.size()) {
      end = std::min(input_.find(marker, start), input_.size());
      all.push_back(std::string(countOf(std::string_view(input_).substr(0, start), "\n"), '\n') +
                    input_.substr(start, end - start));
    }
    for (const std::string& chunk : all.size() > 1 ? all : std::vector<std::string>()) {
      const std::size_t name = std::min(chunk.find('@'), chunk.size() - 1) + 1;
      writer_.add(trace::Chunk{
          static_cast<int>(std::min(chunk.find_first_not_of('\n'), chunk.size())) + 1,
          chunk.empty() ? "" : chunk.substr(name, chunk.find_first_of("( {:\n", name) - name)});
    }
    task_.file.clear();
    return all;
  }

  void runMlirOpt(const Tool& tool) {
    stopAtAssembly();
    const Flags whole = task_.flags + source();
    const std::vector<std::string> all = chunks();
    const Flags reading = only({"allow-unregistered-dialect", "load-dialect-plugin",
                                "no-implicit-module", "irdl-file"}) +
                          source();
    std::string result;
    for (int number = 1; number <= std::ssize(all); ++number) {
      if (task_.chunk > 0 && number != std::min<std::ptrdiff_t>(task_.chunk, std::ssize(all)))
        continue;
      const std::string& chunk = all[static_cast<std::size_t>(number) - 1];
      options_.module.chunk = all.size() > 1 ? number : 0;
      dump::Recorder recorder(writer_, options_);
      Flags dumps{"--mlir-print-ir-after-all"};
      if (only({"mlir-disable-threading"}).empty())
        dumps.emplace_back("--mlir-disable-threading");
      try {
        const std::string module = ask(tool, reading, chunk);
        recorder.setState(Language::Mlir, module);
        if (affordsWholeModules(module, 20))
          dumps.emplace_back("--mlir-print-ir-module-scope");
      } catch (const ToolFailure&) {
        if (only({"verify-diagnostics"}).empty()) // Otherwise the test may expect that.
          throw;
      }
      const std::string output = record(tool, task_.flags + dumps + source(), chunk, recorder);
      result += (number > 1 && task_.chunk == 0 ? "// -----\n" : "") + output;
      if (task_.lowering != plan::Lowering::None && recorder.hasModule())
        addEmbedded(output, recorder.module());
    }
    // The chunks came on standard input, so their locations lack the file's name.
    if (all.size() > 1 && task_.chunk == 0)
      result = tool.run(whole, input_, [](std::string_view) {}).output;
    writer_.setResult(std::move(result));
  }

  void addEmbedded(std::string_view module, trace::ModuleId parent) {
    for (const auto& [name, assembly] : dump::embeddedAssembly(module)) {
      warn("gpu-module-to-binary dumps nothing of LLVM's optimiser and back end, so their steps "
           "are absent");
      dump::Recorder(writer_,
                     {.module = {.name = name + " in assembly", .parent = parent, .scope = name}})
          .addAssembly(assembly);
    }
  }

  Task& task_;
  trace::Writer& writer_;
  dump::Recorder::Options options_;
  std::string input_;
  std::set<std::string> warned_;
};

} // namespace

Flags withoutDumpFlags(Flags flags) {
  std::erase_if(flags, [](const std::string& flag) {
    const std::string_view name = plan::flagName(flag);
    return name.starts_with("print-after") || name.starts_with("print-before") ||
           name == "print-changed" || name == "print-module-scope" ||
           name == "filter-print-funcs" || name.starts_with("mlir-print-ir-");
  });
  return flags;
}

int recordDumps(Task& task, const dump::Compiler& compiler) {
  Channel channel(STDOUT_FILENO);
  if (task.handover)
    channel.writer().takePart(*task.handover);
  int status = 1;
  try {
    const dump::Recorder::Options options{{.name = task.inputName, .triple = task.triple},
                                          compiler};
    if (task.source == Source::Files)
      recordSaved(task, channel.writer(), options);
    else if (Driver driver(task, channel.writer(), options); task.source == Source::Log)
      driver.readLog();
    else
      driver.run();
    status = 0;
  } catch (const ToolFailure& failure) {
    std::cerr << failure.what() << '\n';
    status = failure.crashed ? protocol::toolCrashed : 1;
  } catch (const dump::DumpError& error) {
    std::cerr << (task.source == Source::Log
                      ? "<stdin>:" + std::to_string(error.line) + ":1: error: cannot read the log: "
                      : "error: cannot read line " + std::to_string(error.line) +
                            " of the tool's dumps: ")
              << error.what() << '\n';
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  channel.close();
  return status;
}

} // namespace lanescope::engine
