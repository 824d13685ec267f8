// lanescope-engine-mlir: mlir-opt's own driver, with a recorder hooked into its pass manager.
#include "core/engine/mlir/Device.h"
#include "core/engine/mlir/PassRecorder.h"
#include "core/engine/mlir/internals/Entry.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/TargetSelect.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Pass/PassRegistry.h>
#include <mlir/Tools/mlir-opt/MlirOptMain.h>

namespace lanescope::engine {
namespace {

using namespace mlir;
using llvm::MemoryBuffer;

protocol::Catalog catalogOf(DialectRegistry& registry) {
  protocol::Catalog catalog;
  registerCLIOptions("", registry);
  for (const auto& entry : llvm::cl::getRegisteredOptions())
    if (PassInfo::lookup(entry.first) || PassPipelineInfo::lookup(entry.first))
      catalog.passes.emplace_back(entry.first);
  return catalog;
}

std::string titleOf(StringRef chunk) {
  static const llvm::Regex symbol("@([-a-zA-Z0-9_.$]+)");
  SmallVector<StringRef> found;
  for (const StringRef line : llvm::split(chunk, '\n'))
    if (symbol.match(line.split("//").first, &found))
      return found[1].str();
  return "";
}

std::vector<StringRef> splitInput(const MemoryBuffer& input, StringRef marker) {
  std::vector<StringRef> chunks;
  std::ignore = splitAndProcessBuffer(
      MemoryBuffer::getMemBuffer(input.getMemBufferRef()),
      [&](std::unique_ptr<MemoryBuffer> chunk, const llvm::MemoryBufferRef&, raw_ostream&) {
        chunks.push_back(chunk->getBuffer());
        return success();
      },
      llvm::nulls(), marker);
  return chunks;
}

/// Lists the chunks. Returns the input or, if one is asked for, that chunk on the lines it had.
std::string chooseChunk(const MemoryBuffer& input, MlirOptMainConfig& config, MlirRun& run) {
  const std::vector<StringRef> chunks = splitInput(input, config.inputSplitMarker());
  run.recording.transcript.takeErrors(); // The driver will say the same of a mistyped marker.
  std::vector<trace::Chunk> listed;
  int line = 1;
  for (const char* counted = input.getBufferStart(); const StringRef chunk : chunks) {
    line += static_cast<int>(std::count(std::exchange(counted, chunk.data()), chunk.data(), '\n'));
    listed.push_back({line, titleOf(chunk)});
  }
  if (chunks.size() > 1) {
    run.chunks = listed;
    for (const trace::Chunk& chunk : listed)
      run.recording.writer.add(chunk);
  }
  int& wanted = run.recording.task.chunk;
  wanted = chunks.size() == 1 ? 0 : std::min(wanted, static_cast<int>(chunks.size()));
  if (wanted == 0)
    return input.getBuffer().str();
  config.splitInputFile("");
  return std::string(listed[wanted - 1].line - 1, '\n') + chunks[wanted - 1].str();
}

int recordMlirOpt(Task& task, DialectRegistry& registry) {
  MlirRun run{Recording::start(task)};
  llvm::sys::PrintStackTraceOnErrorSignal("mlir-opt");
  llvm::install_out_of_memory_new_handler();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  forgetAbsentToolkit();
  if (llvm::none_of(task.flags,
                    [](StringRef flag) { return flag.contains("-mlir-disable-threading"); }))
    task.flags.emplace_back("--mlir-disable-threading");
  std::vector<char*> arguments = makeArguments("mlir-opt", task.flags);
  registerAndParseCLIOptions(static_cast<int>(arguments.size()) - 1, arguments.data(), "mlir-opt",
                             registry);

  const MlirOptMainConfig given = MlirOptMainConfig::createFromCLOptions();
  MlirOptMainConfig config = given;
  run.verifies = given.shouldVerifyPasses() && given.shouldVerifyOnParsing();
  run.messages.setVerifying(given.shouldVerifyDiagnostics());
  config.setPassPipelineSetupFn([&](PassManager& passes) {
    run.messages.collect(nullptr);
    run.messages.readPrinted();
    run.messages.listenTo(*passes.getContext());
    if (failed(given.setupPassPipeline(passes)))
      return failure();
    attachRecorder(passes, run);
    return success();
  });

  const auto input = MemoryBuffer::getSTDIN();
  if (!input)
    throw std::system_error(input.getError(), "cannot read the module");
  const std::string text = chooseChunk(**input, config, run);
  const auto drive = [&](raw_ostream& output) {
    return succeeded(
        MlirOptMain(output, MemoryBuffer::getMemBuffer(text, task.inputName), registry, config));
  };
  std::string result;
  llvm::raw_string_ostream output(result);
  const bool finished = drive(output);
  // The test expects an error of the parser. Only a run that does not verify gets to hear it.
  if (finished && run.recording.writer.nextStep().value == 0 && config.shouldVerifyDiagnostics() &&
      config.inputSplitMarker().empty()) {
    config.verifyDiagnostics(SourceMgrDiagnosticVerifierHandler::Level::None);
    drive(llvm::nulls());
    run.messages.readPrinted(true);
  }
  run.messages.finish(finished);
  if ((finished && !given.shouldShowDialects() && !given.shouldListPasses()) || !result.empty())
    run.recording.writer.setResult(std::move(result));
  if (finished && run.recording.writer.nextStep().value > 0)
    run.recording.transcript.collect(trace::StepIndex(run.recording.writer.nextStep().value - 1));
  run.recording.warnOfSkips();
  return finished && !run.loweringFailed ? 0 : 1;
}

} // namespace

mlir::LogicalResult internals::enterEngine(int argc, char** argv, llvm::StringRef,
                                           mlir::DialectRegistry& registry) {
  const int status = serve(
      argc, argv, [&](const std::string&) { return catalogOf(registry); },
      [&](Task& task) { return recordMlirOpt(task, registry); });
  return mlir::success(status == 0);
}

} // namespace lanescope::engine
