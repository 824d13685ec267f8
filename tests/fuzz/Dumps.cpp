// A log of dumps in any language, and the reports of the printer passes.
#include "core/dump/Facts.h"
#include "core/dump/MlirModule.h"
#include "core/dump/Recorder.h"
#include "tests/fuzz/Target.h"

void lanescope::tests::feed(std::string_view bytes) {
  trace::Writer writer;
  dump::Recorder recorder(writer, {.isLog = true});
  try {
    recorder.feed(bytes);
    recorder.flush();
  } catch (const dump::DumpError&) { // NOLINT(bugprone-empty-catch): the steps so far still count
  }
  dump::embeddedAssembly(bytes);
  trace::Trace trace;
  if (const auto packet = writer.take())
    trace.append(*packet);
  if (trace.stepCount() == 0)
    return;
  lookAt(trace::Trace(trace.store()), trace.lastStep()); // It must pass as a saved trace, too.
  std::vector<dump::Analysed> functions;
  for (const trace::SymbolId symbol :
       trace.symbolsAt(trace.lastStep(), trace::SymbolKind::Function)) {
    const trace::Version& version = *trace.versionAt(symbol, trace.lastStep());
    functions.push_back({{}, version, trace.body(version)});
  }
  dump::readUniformity(bytes, functions);
  dump::readCosts(bytes, {}, functions);
  dump::readMachineUniformity(bytes, functions);
  std::ranges::for_each(functions, dump::conclude);
}
