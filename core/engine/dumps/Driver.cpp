#include "core/engine/dumps/Driver.h"

#include "core/dump/MlirModule.h"
#include "core/engine/Channel.h"
#include "core/engine/dumps/Tool.h"
#include "core/text/Lines.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <regex>

namespace lanescope::engine {
namespace {

using trace::Language;
using Flags = std::vector<std::string>;
constexpr auto nowhere = std::string::npos;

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

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

std::string_view nameOfFlag(std::string_view flag) {
  flag.remove_prefix(std::min(flag.find_first_not_of('-'), flag.size()));
  return flag.substr(0, flag.find('='));
}

void readAll(int descriptor, const std::function<void(std::string_view)>& take) {
  std::string buffer(1 << 20, '\0');
  for (ssize_t got = 0; (got = read(descriptor, buffer.data(), buffer.size())) > 0;)
    take(std::string_view(buffer).substr(0, static_cast<std::size_t>(got)));
}

class Driver {
public:
  Driver(Request& request, trace::Writer& writer, dump::Recorder::Options options)
      : request_(request), writer_(writer), options_(std::move(options)) {
    // The tool's own flags for dumps would get in the way of ours.
    std::erase_if(request.flags, [](const std::string& flag) {
      const std::string_view name = nameOfFlag(flag);
      return name.starts_with("print-after") || name.starts_with("print-before") ||
             name == "print-changed" || name == "print-module-scope" ||
             name == "filter-print-funcs" || name.starts_with("mlir-print-ir-");
    });
    for (std::string& sentence : request.skips.unmatched())
      warn(sentence.substr(0, sentence.find(':')) + ": only the built-in engine can");
  }

  void readLog() {
    options_.isLog = true;
    options_.llvmMajor = 22;
    writer_.setCompiler("a saved log");
    dump::Recorder recorder(writer_, options_);
    const sandbox::Descriptor file =
        request_.file.empty() ? sandbox::Descriptor(dup(STDIN_FILENO), "cannot read the log")
                              : sandbox::Descriptor::open(request_.file, O_RDONLY);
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
    const bool mlir = request_.drive == "mlir";
    const bool llc = request_.drive == "llc" || request_.drive == "mir";
    const Tool tool(request_, mlir  ? (request_.program.empty() ? "mlir-opt" : request_.program)
                              : llc ? "llc"
                                    : "opt");
    writer_.setCompiler(tool.title());
    options_.llvmMajor = tool.version().major;
    if (mlir)
      return runMlirOpt(tool);
    dump::Recorder recorder(writer_, options_);
    if (llc)
      return runLlc(tool, recorder);
    std::string result = runOpt(tool, recorder);
    if (request_.lowering != Request::Lowering::None) {
      request_.file.clear();
      input_ = result;
      recorder.enterBackEnd();
      result = generate(Tool(request_, "llc"),
                        only({"mtriple", "mcpu", "mattr", "fp-contract"}) +
                            Flags{"-O" + std::to_string(request_.level)},
                        result, recorder);
    }
    writer_.setResult(std::move(result));
  }

private:
  void warn(std::string text) {
    if (warned_.insert(text).second)
      writer_.add(trace::Diagnostic{trace::Severity::Warning, std::move(text)});
  }

  Flags only(std::initializer_list<std::string_view> names) const {
    Flags flags;
    std::ranges::copy_if(request_.flags, std::back_inserter(flags), [&](const std::string& flag) {
      return std::ranges::count(names, nameOfFlag(flag)) > 0;
    });
    return flags;
  }

  Flags source() const { return {request_.file.empty() ? "-" : request_.file}; }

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
    if (request_.drive == "legacy")
      dumps = legacyDumpFlags(module, request_.flags);
    else if (affordsWholeModules(module,
                                 2 * (countOf(passes, ",") + 1 + 100 * countOf(passes, "<O"))))
      dumps.emplace_back("-print-module-scope");
    warnOfScope(dumps);
    std::string result =
        record(tool, request_.flags + dumps + Flags{"-S"} + source(), input_, recorder);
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
          return nameOfFlag(flag) == "passes" || nameOfFlag(flag) == "enable-new-pm";
        }))
      std::erase(dumps, "-print-module-scope");
    else if (request_.drive != "mir")
      warnOfScope(dumps);
    std::string output = record(llc, flags + dumps + Flags{"-o", "-"} + source(), input_, recorder);
    if (!output.empty() && !output.starts_with("---")) // Unless llc stopped early, and wrote MIR.
      recorder.addAssembly(output);
    return output;
  }

  void runLlc(const Tool& llc, dump::Recorder& recorder) {
    Flags target = only({"mtriple", "mcpu", "mattr"});
    std::string module;
    if (request_.drive == "mir") {
      request_.flags.emplace_back("-x=mir");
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
      module = ask(Tool(request_, "opt"), target + Flags{"-S"} + source(), input_);
      recorder.setState(Language::Llvm, module);
    }
    recorder.enterBackEnd();
    writer_.setResult(generate(llc, request_.flags, module, recorder));
  }

  /// A binary takes the vendor's tools, which a confined run cannot start.
  void stopAtAssembly() {
    static const std::regex pass(
        R"((gpu-module-to-binary|gpu-lower-to-nvvm-pipeline)(=?)(\{?)([^,)}]*))");
    const auto namesVendor = [](const std::string& text) {
      return text.find("nvvm") != nowhere || text.find("rocdl") != nowhere;
    };
    if (!namesVendor(input_) && std::ranges::none_of(request_.flags, namesVendor))
      return;
    for (std::string& flag : request_.flags)
      if (std::smatch found;
          request_.confined && flag.size() < 4096 && std::regex_search(flag, found, pass)) {
        const std::string option =
            found[1].str().ends_with("binary") ? "format=isa" : "cubin-format=isa";
        const std::string options =
            std::regex_replace(found[4].str(), std::regex("(cubin-)?format=(fat)?bin(ary)?"), "");
        if (options.find("format=") != nowhere)
          continue;
        const bool textual = nameOfFlag(flag) == "pass-pipeline";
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
    std::erase_if(request_.flags,
                  [](const std::string& flag) { return nameOfFlag(flag) == "split-input-file"; });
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
    request_.file.clear();
    return all;
  }

  void runMlirOpt(const Tool& tool) {
    stopAtAssembly();
    const Flags whole = request_.flags + source();
    const std::vector<std::string> all = chunks();
    const Flags reading = only({"allow-unregistered-dialect", "load-dialect-plugin",
                                "no-implicit-module", "irdl-file"}) +
                          source();
    std::string result;
    for (int number = 1; number <= std::ssize(all); ++number) {
      if (request_.chunk > 0 && number != std::min<std::ptrdiff_t>(request_.chunk, std::ssize(all)))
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
      const std::string output = record(tool, request_.flags + dumps + source(), chunk, recorder);
      result += (number > 1 && request_.chunk == 0 ? "// -----\n" : "") + output;
      if (request_.lowering != Request::Lowering::None && recorder.hasModule())
        addEmbedded(output, recorder.module());
    }
    // The chunks came on standard input, so their locations lack the file's name.
    if (all.size() > 1 && request_.chunk == 0)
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

  Request& request_;
  trace::Writer& writer_;
  dump::Recorder::Options options_;
  std::string input_;
  std::set<std::string> warned_;
};

} // namespace

Flags legacyDumpFlags(std::string_view module, const Flags& passes) {
  // A dump before the pass that follows a region or loop pass shows what that one did.
  std::string before = "-print-before=verify,lcssa-verification,amdgpu-annotate-uniform,mergeicmps";
  for (const std::string& flag : passes)
    before += ',' + std::string(nameOfFlag(flag));
  Flags flags{"-print-after-all", before};
  if (affordsWholeModules(module, passes.empty() ? 200 : 4 * passes.size()))
    flags.emplace_back("-print-module-scope");
  return flags;
}

int recordDumps(Request& request, const decltype(dump::Recorder::Options::nameOf)& nameOf) {
  Channel channel(STDOUT_FILENO);
  int status = 1;
  try {
    Driver driver(
        request, channel.writer(),
        {.module = {.name = request.inputName, .triple = request.triple}, .nameOf = nameOf});
    request.drive == "log" ? driver.readLog() : driver.run();
    status = 0;
  } catch (const ToolFailure& failure) {
    std::cerr << failure.what() << '\n';
    status = failure.crashed ? toolCrashed : 1;
  } catch (const dump::DumpError& error) {
    std::cerr << (request.drive == "log"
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
