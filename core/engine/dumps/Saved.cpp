#include "core/engine/dumps/Saved.h"

#include "core/engine/dumps/Tool.h"
#include "core/target/Clues.h"

#include <fcntl.h>

#include <iostream>

namespace lanescope::engine {
namespace {

using trace::Language;

/// The module as opt prints it, which is the only form that is read from text. It is not told
/// the file's name, or each stage would differ from the last by that.
std::string printed(const Task& task, const std::string& bytes) {
  const Tool opt(task, "opt");
  std::vector<std::string> flags{"-S"};
  if (!task.triple.empty() && !bytes.starts_with("BC") && target::namedTriple(bytes).empty())
    flags.push_back("-mtriple=" + task.triple);
  std::string said;
  const Tool::Result result = opt.run(flags, bytes, [&](std::string_view more) { said += more; });
  opt.check(result, said);
  return result.output;
}

} // namespace

void recordSaved(const Task& task, trace::Writer& writer, dump::Recorder::Options options) {
  writer.setCompiler({"saved text"});
  const trace::Module described = options.module;
  std::optional<dump::Recorder> recorder;
  bool inMlir = false;
  for (const plan::StageFile& file : task.shown) {
    const std::string name = std::filesystem::path(file.path).filename();
    std::string text = file.path.empty()
                           ? std::string(std::istreambuf_iterator<char>(std::cin), {})
                           : sandbox::Descriptor::open(file.path, O_RDONLY).contents();
    if (file.language == Language::Llvm)
      try {
        text = printed(task, text);
      } catch (const ToolFailure& failure) {
        const bool binary = file.path.ends_with(".bc");
        writer.add(
            trace::Diagnostic{trace::Severity::Warning,
                              name + (binary ? " is left out" : " is shown as text alone") +
                                  ", since opt cannot read it. --toolchain can name the LLVM "
                                  "that wrote it\n" +
                                  failure.what()});
        if (binary)
          continue;
      }
    std::erase(text, '\r');
    // As after a translation, what follows MLIR is a module of its own.
    if (const bool mlir = file.language == Language::Mlir; !recorder || inMlir != mlir) {
      options.module = described;
      if (recorder)
        options.module = {name, described.triple, 0, recorder->module()};
      recorder.emplace(writer, options);
      inMlir = mlir;
    }
    recorder->addSaved(file.stage, name, file.language, std::move(text));
  }
}

} // namespace lanescope::engine
