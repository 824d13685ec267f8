// The recorder of dumps against the engine, and against the tools that it drives.
#include "core/lit/Planning.h"
#include "core/plan/Plan.h"
#include "core/text/ModuleText.h"
#include "tests/support/Counts.h"
#include "tests/support/Programs.h"
#include "tests/support/SharedFiles.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

std::vector<std::string> changedSteps(const Json& listed) {
  std::vector<std::string> steps;
  for (const Json& step : listed["steps"])
    if (step["changed"])
      steps.push_back(step["pass"].get<std::string>() + " on " + step["unit"].get<std::string>());
  return steps;
}

/// What both recorders must agree on.
Json factsOf(const Json& shown) {
  Json facts = Json::array();
  for (Json function : shown["functions"]) {
    for (const char* own :
         {"linkage", "module", "divergenceApplies", "demangled", "addressTaken", "recursive"})
      function.erase(own);
    for (Json& instruction : function["instructions"])
      instruction.erase("underDivergentControl");
    facts.push_back(function);
  }
  return facts;
}

/// Returns whether the engine accepted the run.
bool expectBothRecordersAgree(const QStringList& run, bool llvm) {
  SCOPED_TRACE(run.join(' ').toStdString());
  const QStringList external = run + QStringList{"--toolchain", llvmToolsFolder()};
  const Result own = lanescope(QStringList{"ir"} + run);
  if (own.status != 0)
    return false;
  static const QRegularExpression time(R"(TimeInMs = \d+)");
  EXPECT_EQ(QString::fromStdString(lanescope(QStringList{"ir"} + external).out)
                .remove(time)
                .toStdString(),
            QString::fromStdString(own.out).remove(time).toStdString());
  EXPECT_EQ(changedSteps(lanescope(QStringList{"steps", "--json"} + external).json()),
            changedSteps(lanescope(QStringList{"steps", "--json"} + run).json()));
  if (llvm) {
    const Json patch =
        Json::diff(factsOf(lanescope(QStringList{"show", "--json"} + run).json()),
                   factsOf(lanescope(QStringList{"show", "--json"} + external).json()));
    EXPECT_EQ(patch.dump().substr(0, 400), "[]");
  }
  return true;
}

TEST(Dumps, BothRecordersAgreeOnOwnInputs) {
  for (const char* name : {"blockers.ll", "divergence-kinds.ll", "graph-kinds.ll"})
    EXPECT_TRUE(expectBothRecordersAgree(
        {inputFile(name), "--passes", "amdgpu-attributor,function(instcombine,structurizecfg)"},
        true));
  EXPECT_TRUE(expectBothRecordersAgree({exampleFile("cluster-dims.ll"), "-O3"}, true));
  EXPECT_TRUE(expectBothRecordersAgree(
      {inputFile("mlir-shapes.mlir"), "--passes", "canonicalize,convert-scf-to-cf"}, false));
}

class DumpsOfCorpus : public TestWithParam<int> {};

TEST_P(DumpsOfCorpus, BothRecordersAgree) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  hideVendorSdks();
  const QStringList files = sharedFiles("corpus", {"*.ll", "*.mlir"});
  int accepted = 0;
  for (qsizetype i = GetParam(); i < files.size();
       i += qEnvironmentVariableIsSet("LANESCOPE_THOROUGH") ? 2 : 14) {
    const auto runs = lit::findRunLines(contentsOf(files[i]).toStdString());
    const auto plan = std::get<plan::Plan>(lit::makePlan(
        runs, {}, "", files[i].endsWith(".ll") ? plan::Tool::Opt : plan::Tool::MlirOpt));
    if (!plan.readsDumps() && !files[i].contains("CUDA"))
      accepted += expectBothRecordersAgree({files[i]}, files[i].endsWith(".ll")) ? 1 : 0;
  }
  expectCompared("files", accepted, 20);
}

INSTANTIATE_TEST_SUITE_P(Shard, DumpsOfCorpus, Range(0, 2));

TEST(Dumps, TheBackEndGivesLlcsAssemblyByEveryRoute) {
  const Scratch scratch;
  const QString file = exampleFile("cluster-dims.ll");
  const std::string optimised =
      llvmTool("opt", {"-S", "-O3", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1250", file}).out;
  const std::string expected =
      llvmTool("llc", {"-O3", "-mcpu=gfx1250"}, QByteArray::fromStdString(optimised)).out;
  ASSERT_THAT(expected, HasSubstr("s_endpgm"));
  EXPECT_THAT(changedSteps(lanescope({"steps", file, "-O3", "--lower", "--json"}).json()),
              IsSupersetOf({"si-annotate-control-flow on blur", "si-lower-control-flow on blur"}));
  EXPECT_EQ(lanescope({"ir", file, "-O3", "--mcpu", "gfx1250", "--lower"}).out, expected);
  EXPECT_EQ(lanescope({"ir", file, "-O3", "--mcpu", "gfx1250", "--lower", "--toolchain",
                       llvmToolsFolder()})
                .out,
            expected);
  EXPECT_EQ(lanescope({"ir", scratch.write("a.ll", "; RUN: llc -O3 -mcpu=gfx1250 < %s\n" +
                                                       QByteArray::fromStdString(optimised))})
                .out,
            expected);
}

} // namespace
} // namespace lanescope::tests
