// A RUN line that pipes several compilers, as one timeline.
#include "tests/support/Steps.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

constexpr auto llvmModule = "target triple = \"amdgcn-amd-amdhsa\"\n"
                            "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
                            "  %lane = call i32 @llvm.amdgcn.workitem.id.x(), !range !0\n"
                            "  %dead = add i32 %lane, 1\n  %twice = mul i32 %lane, 2\n"
                            "  store i32 %twice, ptr addrspace(1) %out\n  ret void\n}\n"
                            "!0 = !{i32 0, i32 64}\n";
constexpr auto mlirModule = R"(func.func @main(%out: memref<4xindex>) {
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %four, %sy = %one, %sz = %one) {
    memref.store %tx, %out[%tx] : memref<4xindex>
    gpu.terminator
  }
  return
}
)";

/// What the real tools give.
std::string outputOf(const QString& line, const QString& file) {
  const Result result = runProgram(
      "sh", {"-c", "PATH=\"$0:$PATH\"; " + QString(line).replace("%s", file), llvmToolsFolder()});
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

std::string code(const std::string& module) {
  return module.substr(std::min(module.find("\ntarget "), module.size()));
}

TEST(Stages, EachStepIsWhatThePipeHoldsThere) {
  const Scratch scratch;
  const QStringList stages{"opt -S -passes=dce %s", "opt -S -structurizecfg",
                           "opt -S -passes=instcombine", "llc -mcpu=gfx90a"};
  const QString file =
      scratch.write("a.ll", "; RUN: " + stages.join(" | ").toUtf8() + '\n' + llvmModule);
  EXPECT_THAT(passesOf(lanescope({"steps", file, "--json"}).json()), ElementsAre("input", "dce"));

  const QString trace = scratch.path("a.lanescope");
  ASSERT_EQ(lanescope({"record", file, "--stage", "all", "-o", trace}).status, 0);
  const std::vector<std::string> passes = passesOf(lanescope({"steps", trace, "--json"}).json());
  for (const auto& [pass, count] : {std::pair("dce", 1), {"instcombine", 3}}) {
    const auto step = std::ranges::find(passes, pass) - passes.begin();
    EXPECT_EQ(code(lanescope({"ir", trace, "--step", QString::number(step)}).out),
              code(outputOf(stages.first(count).join(" | "), file)));
  }
  EXPECT_EQ(lanescope({"ir", trace}).out, outputOf(stages.join(" | "), file));
  const Json steps = lanescope({"steps", trace, "--json"}).json();
  EXPECT_EQ(outputOf(QString::fromStdString(steps["command"]), file),
            outputOf(stages.join(" | "), file));
  for (const Json& step : steps["steps"])
    EXPECT_FALSE(step["pass"] == "input" && step["changed"] == true);

  // An instruction has one history, in which a handover is no event.
  const auto third = std::ranges::find(passes, "instcombine") - passes.begin();
  const Json history = lanescope({"why", trace, "--step", QString::number(third), "--function", "k",
                                  "--value", "%twice", "--json"})
                           .json()["history"];
  EXPECT_EQ(history[0]["step"], 0);
  EXPECT_EQ(history[1]["pass"], "instcombine");
}

TEST(Stages, DeviceStepsComeAfterAllOfMlirs) {
  const Scratch scratch;
  const QString line =
      "mlir-opt %s -gpu-kernel-outlining"
      " | mlir-opt -pass-pipeline='builtin.module(gpu.module(convert-gpu-to-nvvm,"
      "reconcile-unrealized-casts),nvvm-attach-target)'"
      " | mlir-opt -gpu-module-to-binary=format=isa | mlir-opt -convert-arith-to-llvm";
  const QString file = scratch.write("a.mlir", "// RUN: " + line.toUtf8() + '\n' + mlirModule);
  const auto timeless = [](const std::string& text) {
    return QString::fromStdString(text).remove(QRegularExpression("InMs = \\d+")).toStdString();
  };
  EXPECT_EQ(timeless(lanescope({"ir", file, "--stage", "all"}).out),
            timeless(outputOf(line, file)));

  const QString trace = scratch.path("a.lanescope");
  const Result recorded = lanescope({"record", file, "--stage", "all", "--lower", "-o", trace});
  EXPECT_EQ(recorded.err, "");
  const std::vector<std::string> passes = passesOf(lanescope({"steps", trace, "--json"}).json());
  const auto translation = std::ranges::find(passes, "mlir-to-llvmir");
  ASSERT_NE(translation, passes.end());
  EXPECT_EQ(translation[-1], "convert-arith-to-llvm");
  EXPECT_EQ(std::ranges::count(passes, "gpu-module-to-binary"), 1);
  EXPECT_THAT(lanescope({"ir", trace}).out, HasSubstr(".entry main_kernel"));

  // What LLVM found reaches back to the op that the first stage made.
  const Json kernel =
      functionIn(lanescope({"show", trace, "--step", "1", "--json"}).json(), "main_kernel");
  const auto& ops = kernel["instructions"];
  const auto lane = std::ranges::find_if(ops, [](const Json& op) {
    return op["text"].get<std::string>().find("%thread_id_x =") != std::string::npos;
  });
  ASSERT_NE(lane, ops.end());
  EXPECT_EQ((*lane)["divergent"], true);
}

TEST(Stages, AnotherProgramMayStandBetweenTwoCompilers) {
  const Scratch scratch;
  const QString line = "mlir-opt %s -convert-to-llvm | mlir-translate --mlir-to-llvmir | opt -S "
                       "-passes=instsimplify";
  const QString file =
      scratch.write("a.mlir", "// RUN: " + line.toUtf8() +
                                  "\nfunc.func @f(%x: i32) -> i32 {\n  %y = arith.muli %x, %x : "
                                  "i32\n  return %y : i32\n}\n");
  const Json steps = lanescope({"steps", file, "--stage", "all", "--json"}).json();
  EXPECT_THAT(passesOf(steps), ElementsAre("input", "convert-to-llvm", "input", "instsimplify"));
  EXPECT_EQ(lanescope({"ir", file, "--stage", "all"}).out, outputOf(line, file));
}

TEST(Stages, AFailureKeepsTheStagesBeforeIt) {
  const QByteArray test =
      QByteArray("; RUN: opt -passes=dce %s | opt -passes=no-such-pass\n") + llvmModule;
  const Result run = lanescope({"steps", "-", "--stage", "all", "--json"}, test);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("no-such-pass"));
  EXPECT_THAT(passesOf(run.json()), ElementsAre("input", "dce"));
  EXPECT_EQ(lanescope({"steps", "-", "--stage", "all", "-O2"}, test).status, 2);
}

} // namespace
} // namespace lanescope::tests
