#include "core/explain/Advice.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

class MlirCommands : public Test {
protected:
  void SetUp() override { hideVendorSdks(); }

  static QString offered(std::size_t which) {
    return QString::fromStdString(explain::loweringOffers()[which].pipeline);
  }

  static Json instructionWith(const Json& function, const std::string& text) {
    for (const Json& instruction : function["instructions"])
      if (instruction["text"].get<std::string>().find(text) != std::string::npos)
        return instruction;
    throw std::runtime_error("no instruction with " + text);
  }
};

TEST_F(MlirCommands, AKernelReachesBothTargetsWithoutAnSdk) {
  const QString file = exampleFile("two-targets.mlir");
  const Result ptx = lanescope({"ir", file, "--passes", offered(0), "--lower"});
  EXPECT_EQ(ptx.status, 0);
  EXPECT_THAT(ptx.out, AllOf(HasSubstr(".entry shape"), HasSubstr("%tid.x"), HasSubstr("%ntid.x")));
  EXPECT_THAT(ptx.err, HasSubstr("libdevice was not found, so __nv_sinf stays unresolved"));
  const Result amdgcn = lanescope({"ir", file, "--passes", offered(1), "--lower"});
  EXPECT_EQ(amdgcn.status, 0);
  EXPECT_THAT(amdgcn.out, AllOf(HasSubstr("s_endpgm"), HasSubstr("__ocml_sin_f32")));
  EXPECT_THAT(amdgcn.err, HasSubstr("ROCm's device libraries were not found"));
}

TEST_F(MlirCommands, LinalgAndParallelLoopsBecomeKernelsByTheOfferedPipelines) {
  const QString file = inputFile("parallel-loops.mlir");
  const QString advice = QString::fromStdString(lanescope({"steps", file, "--lower"}).err);
  int kernels = 0;
  for (const auto& offer : QRegularExpression("For \\w+: --passes '(.*)'").globalMatch(advice)) {
    const Result real =
        llvmTool("mlir-opt", {file, "--pass-pipeline=builtin.module(" + offer.captured(1) + ')'});
    kernels += static_cast<int>(QByteArray::fromStdString(real.out).count("gpu.binary @"));
    EXPECT_THAT(lanescope({"ir", file, "--passes", offer.captured(1), "--lower"}).out,
                ContainsRegex("s_endpgm|\\.entry"));
  }
  EXPECT_EQ(kernels, 2 * 6);
}

TEST_F(MlirCommands, WithoutPtxasABinaryStopsAtPtx) {
  const Result run = lanescope({"ir", exampleFile("launch-clusters.mlir"), "--lower", "--trust",
                                "--passes", offered(0).remove(" cubin-format=isa")});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("ptxas was not found"));
  EXPECT_THAT(run.out, HasSubstr("vprintf"));
}

TEST_F(MlirCommands, OpsTakeTheirFactsFromTheLlvmIr) {
  const Json shape = functionIn(lanescope({"show", exampleFile("two-targets.mlir"), "--passes",
                                           offered(0), "--lower", "--step", "0", "--json"})
                                    .json(),
                                "shape");
  EXPECT_EQ(instructionWith(shape, "gpu.thread_id")["divergent"], true);
  EXPECT_EQ(instructionWith(shape, "gpu.return")["divergent"], false);
  EXPECT_EQ(instructionWith(shape, "memref.load")["derived"], true);
  const Json unlowered = lanescope({"show", exampleFile("two-targets.mlir"), "--json"}).json();
  EXPECT_EQ(instructionWith(functionIn(unlowered, "shape"), "gpu.thread_id")["divergent"], nullptr);
}

TEST_F(MlirCommands, LaunchesAreCheckedAgainstTheirKernels) {
  const Json launches =
      lanescope({"launch", inputFile("launch-faults.mlir"), "--json"}).json()["launches"];
  ASSERT_EQ(launches.size(), 5U);
  using Texts = std::vector<std::string>;
  EXPECT_THAT(Texts(launches[0]["warnings"]), ElementsAre(HasSubstr("known_block_size 64,1,1"),
                                                          HasSubstr("known_cluster_size 2,1,1")));
  EXPECT_THAT(Texts(launches[1]["warnings"]), ElementsAre(HasSubstr("does not divide")));
  EXPECT_THAT(Texts(launches[2]["warnings"]), ElementsAre(HasSubstr("portable limit of 8")));
  EXPECT_EQ(launches[3]["grid"].dump(), "[null,2,1]");
  EXPECT_EQ(launches[4]["clusterSize"], nullptr);
}

TEST_F(MlirCommands, RocdlIsSaidToDropAClusterSize) {
  const Result run =
      lanescope({"steps", inputFile("launch-faults.mlir"), "--passes", offered(1), "--lower"});
  EXPECT_THAT(run.err, HasSubstr("convert-gpu-to-rocdl drops the cluster size 2,1,1 of sized"));
}

TEST_F(MlirCommands, NamesakesAndChunksAreChosen) {
  const QString file = inputFile("mlir-shapes.mlir");
  EXPECT_THAT(lanescope({"ir", file, "--chunk", "1", "--function", "entry"}).err,
              HasSubstr("say left::entry or right::entry"));
  EXPECT_THAT(lanescope({"ir", file, "--function", "right::entry"}).out,
              HasSubstr("call_indirect"));
  EXPECT_THAT(lanescope({"ir", file, "--chunk", "2"}).out,
              AllOf(HasSubstr("@second"), Not(HasSubstr("@entry")), Not(HasSubstr("addi"))));
  EXPECT_EQ(lanescope({"ir", file, "--chunk", "3"}).status, 2);
}

TEST_F(MlirCommands, BytecodeAndUnregisteredDialectsOpen) {
  const Scratch scratch;
  const QString file = exampleFile("two-targets.mlir");
  llvmTool("mlir-opt", {file, "--emit-bytecode", "-o", scratch.path("a.mlirbc")});
  EXPECT_EQ(lanescope({"ir", scratch.path("a.mlirbc")}).out, llvmTool("mlir-opt", {file}).out);
  EXPECT_THAT(lanescope({"ir", "-"}, "func.func @f() {\n\"mine.op\"() : () -> ()\nreturn\n}").out,
              HasSubstr("\"mine.op\"()"));
}

TEST_F(MlirCommands, AFailedPassKeepsTheStepsBeforeIt) {
  const Result run = lanescope({"steps", exampleFile("launch-clusters.mlir"), "--passes",
                                "convert-scf-to-cf,gpu-module-to-binary", "--json"});
  EXPECT_EQ(run.status, 1);
  const Json listed = run.json();
  EXPECT_EQ(listed["steps"][1]["changed"], true);
  EXPECT_EQ(listed["steps"][2]["failed"], true);
  EXPECT_EQ(listed["diagnostics"][0]["line"], 20);
}

TEST_F(MlirCommands, TheSharedCasesGiveTheirAnswers) {
  if (sharedPath("cases").isEmpty())
    GTEST_SKIP() << "there are no cases under LANESCOPE_SHARED_DIR";
  const Json builtins =
      lanescope({"show", sharedPath("cases/non-uniform-ops-to-llvm.mlir"), "--json"}).json();
  EXPECT_GT(builtins["functions"].size(), 10U);
  for (const Json& function : builtins["functions"])
    EXPECT_EQ(function["convergent"], function["declaration"]) << function["name"];

  const QString clusters = sharedPath("cases/cga_cluster.mlir");
  EXPECT_THAT(lanescope({"ir", clusters, "--lower"}).out, HasSubstr("vprintf"));
  const Json ids =
      lanescope({"launch", clusters, "--block", "3,3,0", "--json"}).json()["launches"][0]["ids"];
  EXPECT_EQ(ids["gpu.cluster_id"]["value"].dump(), "[1,1,0]");
  EXPECT_EQ(ids["gpu.cluster_dim"]["value"].dump(), "[2,2,1]");
  EXPECT_THAT(lanescope({"ir", sharedPath("cases/cga_cluster-wrong-grid.mlir"), "--lower"}).out,
              AllOf(HasSubstr("ret;"), Not(HasSubstr("vprintf"))));
}

TEST_F(MlirCommands, AnErrorThatTheTestExpectsIsSaidOnce) {
  const Result result = lanescope({"steps", "-", "--json", "--", "-verify-diagnostics"},
                                  "// expected-error @+1 {{type of return}}\nfunc.func @f(%x: i32) "
                                  "-> i64 { return %x : i32 }\n");
  EXPECT_EQ(result.status, 0);
  ASSERT_EQ(result.json()["diagnostics"].size(), 1U);
  EXPECT_EQ(result.json()["diagnostics"][0]["line"], 2);
}

} // namespace
} // namespace lanescope::tests
