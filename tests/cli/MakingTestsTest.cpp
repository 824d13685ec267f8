// Updating checks, reducing, and a step as a test. What they write is run by LLVM's own tools.
#include "tests/benchmarks/Inputs.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

class MakingTests : public Test {
protected:
  /// Runs the test's RUN lines in a shell, with none of our code.
  static bool passes(const QString& test) {
    QString script = "set -e -o pipefail; PATH=" + llvmToolsFolder() + ":$PATH\n";
    for (const auto& line : QRegularExpression("RUN: (.*)").globalMatch(contentsOf(test)))
      script += line.captured(1).replace("%s", test).replace("%t", test + ".tmp") + '\n';
    return script.count('\n') > 1 && runProgram("bash", {"-c", script}).status == 0;
  }

  Json reduce(const QStringList& arguments) const {
    const Result result = lanescope(QStringList{"reduce", "--json", "-o", out_} + arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.json();
  }

  Scratch scratch_;
  QString out_ = scratch_.path("out.ll");
};

TEST_F(MakingTests, ReduceKeepsTheFewFunctionsThatDecideClusterDims) {
  const QStringList run{scratch_.write("graph.ll", randomCallGraphOf(20, 3)), "--mcpu", "gfx1250",
                        "--passes", "amdgpu-attributor"};
  const Json shown = lanescope(QStringList{"show", "--json"} + run).json();
  const auto helper = std::ranges::find_if(shown["functions"], [](const Json& each) {
    return each["clusterDims"]["kind"] == "variable";
  });
  ASSERT_NE(helper, shown["functions"].end());
  const QStringList subject{"--function",
                            QString::fromStdString(helper->at("name").get<std::string>()),
                            "--attribute", "amdgpu-cluster-dims"};
  const Json reduced = reduce(run + subject);
  EXPECT_EQ(reduced["before"]["functions"], 20);
  EXPECT_LE(reduced["after"]["functions"], 5);
  EXPECT_TRUE(passes(out_)) << contentsOf(out_).toStdString();
  const Json why = lanescope(QStringList{"why", out_, "--json"} + subject).json();
  EXPECT_EQ(why["value"], "1024,1024,1024");
  EXPECT_EQ(why["reason"], "dims-differ");
}

TEST_F(MakingTests, ReduceTakesCannotSelectToOneFunction) {
  const QString file = scratch_.write("large.ll", callGraphOf(60) + unselectableKernel());
  EXPECT_EQ(reduce({file, "--mcpu", "gfx900", "--lower"})["after"]["functions"], 1);
  EXPECT_THAT(contentsOf(out_).toStdString(), HasSubstr("RUN: llc"));
  EXPECT_THAT(llvmTool("llc", {"-mcpu=gfx900", out_, "-o", "/dev/null"}).err,
              HasSubstr("Cannot select"));
}

TEST_F(MakingTests, ReduceTakesAnMlirFailureToOneFunction) {
  const QString file = scratch_.write("three.mlir", R"(func.func @first(%x: i32) -> i32 {
  return %x : i32
}
func.func @stuck(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
  %z = tosa.custom %y {operator_name = "a", domain_name = "b", implementation_attrs = ""} : (tensor<4xf32>) -> tensor<4xf32>
  return %z : tensor<4xf32>
}
func.func @last() {
  return
}
)");
  const QString pipeline = "builtin.module(func.func(tosa-to-linalg))";
  out_ = scratch_.path("out.mlir");
  EXPECT_EQ(reduce({file, "--passes", pipeline})["after"]["functions"], 1);
  EXPECT_THAT(llvmTool("mlir-opt", {"--pass-pipeline=" + pipeline, out_}).err,
              HasSubstr("failed to legalize"));
}

TEST_F(MakingTests, ReduceKeepsAValuesVerdict) {
  const Json reduced = reduce(
      {exampleFile("divergence.ll"), "--step", "0", "--function", "collatz", "--value", "%long"});
  EXPECT_LT(reduced["after"]["lines"], reduced["before"]["lines"]);
  EXPECT_TRUE(passes(out_)) << contentsOf(out_).toStdString();
  EXPECT_THAT(contentsOf(out_).toStdString(), HasSubstr("CHECK: DIVERGENT:"));
}

TEST_F(MakingTests, ReduceKeepsAFinding) {
  const QString file = scratch_.write("race.ll", R"(target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p, ptr %q) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %q, i32 %t
  %square = mul i32 %t, %t
  store i32 %square, ptr %own
  store i32 %t, ptr %p
  ret void
})");
  reduce({file, "--finding", "race", "--block", "64", "--arg", "i32[1]=0", "--arg", "i32[64]=0"});
  EXPECT_EQ(contentsOf(out_).count("  store "), 1);
  EXPECT_THAT(lanescope({"run", out_, "--run", "none", "--block", "64", "--arg", "i32[1]=0",
                         "--arg", "i32[64]=0"})
                  .err,
              HasSubstr("race"));
}

TEST_F(MakingTests, ReduceKeepsWhatTwoToolchainsDisagreeOn) {
  const QString file = scratch_.write("two.ll", R"(target triple = "amdgcn-amd-amdhsa"
define i32 @same(i32 %x) {
  ret i32 %x
}
define i32 @differs() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
})");
  EXPECT_EQ(reduce({file, "--passes", "instcombine", "--against", older})["after"]["functions"], 1);
  EXPECT_THAT(contentsOf(out_).toStdString(), HasSubstr("workitem.id.x"));
  EXPECT_TRUE(passes(out_));
}

TEST_F(MakingTests, ReduceRefusesARunWithNothingToKeep) {
  EXPECT_EQ(lanescope({"reduce", exampleFile("optimise.ll"), "-o", out_}).status, 2);
  EXPECT_FALSE(QFile::exists(out_));
}

TEST_F(MakingTests, AStepOfEachKindIsATestThatPasses) {
  hideVendorSdks();
  const auto extract = [&](const QStringList& run, const std::string& pass, const QString& suffix,
                           const char* sign) {
    SCOPED_TRACE(pass);
    const Json steps = lanescope(QStringList{"steps", "--json", "--changed"} + run).json()["steps"];
    const auto step =
        std::ranges::find_if(steps, [&](const Json& each) { return each["pass"] == pass; });
    ASSERT_NE(step, steps.end());
    const QString test = scratch_.path("step" + suffix);
    const Result made =
        lanescope(QStringList{"extract", "--step", QString::number(step->at("index").get<int>()),
                              "-o", test} +
                  run);
    ASSERT_EQ(made.status, 0) << made.err;
    EXPECT_THAT(contentsOf(test).toStdString(), AllOf(HasSubstr(sign), HasSubstr("CHECK-NEXT")));
    EXPECT_TRUE(passes(test));
  };
  const QStringList source{inputFile("missed.cu"), "--mcpu", "sm_90"};
  extract(source, "simplifycfg", ".ll", "simplifycfg<bonus-inst-threshold=1;");
  extract(source, "loop-rotate", ".ll", "loop-rotate<header-duplication");
  extract({inputFile("wave.hip"), "--mcpu", "gfx942", "--lower"}, "si-fold-operands", ".mir",
          "-run-pass=si-fold-operands");
  extract({exampleFile("launch-clusters.mlir")}, "convert-gpu-to-nvvm", ".mlir",
          "gpu.module(convert-gpu-to-nvvm");
}

TEST_F(MakingTests, UpdateNeedsTrustAndTakesActualTextWithoutAScript) {
  const QByteArray stale =
      "; RUN: opt -S -passes=instcombine %s | FileCheck %s\r\n"
      "; CHECK-LABEL: @f(\r\n; CHECK-NEXT: %y = shl i32 %x, 2\r\n; CHECK-NEXT: ret i32 %y\r\n"
      "define i32 @f(i32 %x) {\r\n  %y = mul i32 %x, 8\r\n  ret i32 %y\r\n}\r\n";
  const QString test = scratch_.write("stale.ll", stale);
  EXPECT_THAT(lanescope({"update", test}).err, HasSubstr("--trust"));
  EXPECT_THAT(lanescope({"update", test, "--trust"}).err, HasSubstr("names no script"));
  EXPECT_EQ(lanescope({"update", test, "--accept", "-o", out_}).status, 0);
  EXPECT_EQ(contentsOf(test), stale);
  EXPECT_EQ(contentsOf(out_), QByteArray(stale).replace("%x, 2", "%x, 3"));
}

TEST_F(MakingTests, UpdateMendsTheCorpusAndLeavesWhatItCannot) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "the corpus is absent";
  const QString copy = scratch_.path("corpus");
  runProgram("cp", {"-r", "--no-preserve=mode", sharedPath("corpus"), copy});
  const Json tests = lanescope({"update", copy, "--trust", "--json"}).json()["tests"];
  QStringList updated;
  int left = 0;
  for (const Json& test : tests) {
    const QString path = QString::fromStdString(test["path"].get<std::string>());
    const QByteArray original = contentsOf(QString(path).replace(copy, sharedPath("corpus")));
    EXPECT_EQ(contentsOf(path) != original, test["result"] == "updated") << test["path"];
    if (test["result"] == "updated")
      updated << path;
    else
      left += original.left(original.indexOf('\n')).contains("update_") &&
                      !test["reason"].get<std::string>().empty()
                  ? 1
                  : 0;
  }
  EXPECT_GE(updated.size(), 45);
  EXPECT_EQ(left, 2);
  EXPECT_THAT(llvmTool("lit", updated).out,
              HasSubstr("Passed: " + std::to_string(updated.size()) + " (100"));
}

} // namespace
} // namespace lanescope::tests
