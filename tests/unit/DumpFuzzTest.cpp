#include "core/diff/Listing.h"
#include "core/dump/Recorder.h"
#include "core/explain/CallGraph.h"
#include "core/text/ModuleText.h"
#include "tests/support/Programs.h"

#include <gtest/gtest.h>

#include <random>

namespace lanescope::tests {
namespace {

using namespace trace;

/// Returns the number of steps, after looking at the last as the window would.
std::size_t readLog(const std::string& log, int& errors) {
  Writer writer;
  dump::Recorder recorder(writer, {.isLog = true});
  try {
    recorder.feed(log);
    recorder.flush();
  } catch (const dump::DumpError& error) {
    EXPECT_GT(error.line, 0);
    ++errors;
  }
  Trace trace;
  if (const auto packet = writer.take())
    trace.append(*packet);
  if (trace.stepCount() > 0) {
    text::ModuleText(trace, trace.lastStep()).whole();
    const explain::CallGraph graph(trace, trace.lastStep());
    for (const explain::FunctionFacts& function : graph.functions())
      diff::listFunction(trace, function.symbol, trace.lastStep());
  }
  return trace.stepCount();
}

TEST(DumpFuzz, ACutOrMangledLogIsAnErrorOrAShorterTrace) {
  const std::vector<std::string> logs{
      llvmTool("opt", {inputFile("module-shapes.ll"), "-passes=function(instcombine),globalopt",
                       "-print-changed", "-print-module-scope", "-disable-output"})
          .err,
      llvmTool("opt", {inputFile("divergence-kinds.ll"), "-passes=function(loop(loop-rotate),gvn)",
                       "-print-after-all", "-disable-output"})
          .err,
      llvmTool("llc",
               {inputFile("branch.ll"), "-mtriple=amdgcn", "-O0", "-print-after-all", "-o", "-"})
          .err,
      llvmTool("mlir-opt", {exampleFile("launch-clusters.mlir"), "-cse", "-convert-scf-to-cf",
                            "--mlir-print-ir-after-all"})
          .err};
  constexpr std::string_view alphabet = "\n \"{}()@%!#:=*;0^,";
  std::mt19937 random(6);
  int errors = 0;
  for (const std::string& log : logs) {
    const std::size_t whole = readLog(log, errors);
    ASSERT_GT(whole, 2U);
    for (int round = 0; round < (qEnvironmentVariableIsSet("LANESCOPE_THOROUGH") ? 2000 : 60);
         ++round) {
      EXPECT_LE(readLog(log.substr(0, random() % log.size()), errors), whole);
      std::string mangled = log;
      for (int edit = 0; edit < 1 + round % 60; ++edit)
        mangled.replace(random() % mangled.size(), random() % 30, random() % 3,
                        alphabet[random() % alphabet.size()]);
      EXPECT_LE(readLog(mangled, errors), 2 * whole);
    }
  }
  EXPECT_GT(errors, 0);
}

} // namespace
} // namespace lanescope::tests
