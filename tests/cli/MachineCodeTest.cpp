// From a line of source to assembly and back: lines, histories, reasons and errors.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

Json whyOf(const char* function, const char* value, const QStringList& more = {}) {
  const Result result =
      lanescope(QStringList{"why", inputFile("backend/choices.ll"), "--mcpu", "gfx942", "--lower",
                            "--function", function, "--value", value, "--json"} +
                more);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.json();
}

std::vector<std::string> eventsOf(const Json& answer) {
  std::vector<std::string> events;
  for (const Json& event : answer["history"])
    events.push_back(event["pass"].get<std::string>() + ' ' + event["event"].get<std::string>());
  return events;
}

TEST(MachineCode, TheBackEndRunsAtTheLevelAskedFor) {
  const QString file = inputFile("backend/choices.ll");
  std::set<std::string> results;
  for (const char* level : {"-O0", "-O1", "-O3"}) {
    const Result optimised = llvmTool("opt", {"-S", level, "-mcpu=gfx942", file});
    const std::string own = lanescope({"ir", file, level, "--mcpu", "gfx942", "--lower"}).out;
    EXPECT_EQ(
        own,
        llvmTool("llc", {level, "-mcpu=gfx942"}, QByteArray::fromStdString(optimised.out)).out);
    results.insert(own);
  }
  EXPECT_GT(results.size(), 1U);
}

TEST(MachineCode, StepsHaveTimesAndPeaks) {
  const Json steps =
      lanescope({"steps", inputFile("backend/choices.ll"), "--mcpu", "gfx942", "--lower", "--json"})
          .json()["steps"];
  const auto selection =
      std::ranges::find(steps, "amdgpu-isel", [](const Json& step) { return step["pass"]; });
  ASSERT_NE(selection, steps.end());
  EXPECT_EQ((*selection)["language"], "mir");
  EXPECT_GT((*selection)["seconds"], 0);
  EXPECT_GT((*selection)["peak"]["vgprs"], 0);
  EXPECT_THAT(steps, Each(Truly([](const Json& step) { return !step.contains("inferred"); })));
}

TEST(MachineCode, AHistoryRunsThroughSelectionAndAllocation) {
  const Json answer = whyOf("loads", "%scaled");
  EXPECT_THAT(eventsOf(answer), IsSupersetOf({"input created", "amdgpu-isel lowered",
                                              "virtregrewriter changed", "codegen lowered"}));
  EXPECT_THAT(answer["history"].back()["detail"], StartsWith("v_mul_f32"));
}

TEST(MachineCode, AHistoryRunsThroughInlining) {
  const auto historyOf = [](const char* function, const char* value, const char* step) {
    return eventsOf(lanescope({"why", inputFile("backend/choices.ll"), "--passes", "inline",
                               "--step", step, "--function", function, "--value", value, "--json"})
                        .json());
  };
  EXPECT_THAT(historyOf("square", "%product", "0"), ElementsAre("input created", "inline copied"));
  EXPECT_THAT(historyOf("caller", "%product.i", "last"),
              ElementsAre("input created", "inline copied"));
}

TEST(MachineCode, AHistoryRunsThroughOutlining) {
  const Scratch scratch;
  const QString file = scratch.write("launch.mlir", R"(func.func @main(%out: memref<8xindex>) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%x, %y, %z) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%bx = %one, %by = %one, %bz = %one) {
    %square = arith.muli %tx, %tx : index
    memref.store %square, %out[%tx] : memref<8xindex>
    gpu.terminator
  }
  return
})");
  EXPECT_THAT(eventsOf(lanescope({"why", file, "--passes", "gpu-kernel-outlining", "--step", "0",
                                  "--value", "%0", "--json"})
                           .json()),
              ElementsAre("input created", "gpu-kernel-outlining copied"));
}

TEST(MachineCode, WhySaysWhyAnInstructionWasChosen) {
  EXPECT_THAT(whyOf("loads", "%early")["text"], HasSubstr("It is a scalar load"));
  EXPECT_THAT(whyOf("loads", "%each")["text"],
              HasSubstr("its address %own is divergent, which comes from %lane"));
  EXPECT_THAT(whyOf("loads", "%late")["text"],
              HasSubstr("the kernel may have written there before"));
  EXPECT_THAT(whyOf("loads", "%scaled")["text"],
              HasSubstr("vector register although %scaled is uniform"));
  EXPECT_THAT(whyOf("indirect", "%value")["text"],
              HasSubstr("where %row points, since it is loaded from memory"));
  const Json waterfall = whyOf("waterfall", "%value");
  EXPECT_THAT(waterfall["text"],
              HasSubstr("takes the buffer's descriptor from SGPRs, but %buffer is divergent"));
  EXPECT_THAT(waterfall["text"], Not(HasSubstr("but %offset")));
}

TEST(MachineCode, LinesAreThoseThatClangsLineTablesGive) {
  hideVendorSdks();
  const auto linesOf = [](const char* debug) {
    const Scratch scratch;
    const QString source = inputFile("backend/memories.hip");
    // With debug info, the lines of the IR alone are LLVM's own.
    const QString file =
        *debug == '\0'
            ? source
            : scratch.write("a.ll",
                            QByteArray::fromStdString(
                                lanescope({"ir", source, "--mcpu", "gfx942", "--", debug}).out));
    const Json shown = lanescope({"show", file, "--mcpu", "gfx942", "--lower", "--json"}).json();
    std::set<std::pair<std::string, int>> lines;
    for (const Json& function : shown["functions"])
      for (const Json& instruction : function["instructions"])
        if (const std::string text = instruction["text"];
            text.starts_with("ds_") || text.starts_with("global_store"))
          lines.emplace(text.substr(0, text.find(' ')),
                        instruction["line"].is_null() ? 0 : instruction["line"].get<int>());
    return lines;
  };
  EXPECT_THAT(linesOf(""), AllOf(SizeIs(Gt(4)), Eq(linesOf("-gline-tables-only"))));
}

TEST(MachineCode, ALineWithNoCodeLeftNamesTheStepThatRemovedIt) {
  hideVendorSdks();
  const QStringList run{inputFile("backend/memories.hip"), "--mcpu", "gfx942", "--json"};
  const auto ask = [&](const QString& step) {
    return lanescope(QStringList{"why", "--line", "15", "--step", step} + run).json();
  };
  const int removal = ask("last")["removedAt"];
  EXPECT_EQ(ask(QString::number(removal))["instructions"], 0);
  EXPECT_GT(ask(QString::number(removal - 1))["instructions"], 0);
}

TEST(MachineCode, AnErrorNamesItsInstructionAndLineAndGivesAReproducer) {
  const Scratch scratch;
  for (const QStringList& selector : {QStringList(), QStringList{"--", "-global-isel"}}) {
    const Result result =
        lanescope(QStringList{"steps", inputFile("backend/unselectable.ll"), "--mcpu", "gfx900",
                              "--lower", "--reproducer", scratch.path("again.ll")} +
                  selector);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, AllOf(ContainsRegex("unselectable.ll:6:3: error: [Cc]annot select"),
                                  HasSubstr("at %result = call"), Not(HasSubstr("<lanescope>"))));
    EXPECT_THAT(contentsOf(scratch.path("again.ll")).toStdString(), HasSubstr("RUN: llc"));
    EXPECT_THAT(lanescope({"steps", scratch.path("again.ll")}).err, HasSubstr("annot select"));
  }
}

TEST(MachineCode, AnErrorInGpuSourceNamesItsLine) {
  hideVendorSdks();
  const Scratch scratch;
  const QString file = scratch.write("k.hip", R"(__global__ void k(int* out) {
  int x = out[0];
  asm volatile("v_mov_b32 %0, %1" : "=v"(x) : "n"(out[1]));
  out[2] = x;
})");
  const Result result = lanescope({"steps", file, "--mcpu", "gfx942", "--lower"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("k.hip:3:1: error: "));
}

} // namespace
} // namespace lanescope::tests
