// What `run` finds and counts, and what it must not; `bisect`; and runs that a trace keeps.
#include "tests/support/SharedFiles.h"

#include <gmock/gmock.h>

#include <QRegularExpression>

namespace lanescope::tests {
namespace {

using namespace testing;
using Marks = std::set<std::pair<std::string, int>>;

/// Where a bad value came from is not marked.
Marks marksOf(const Json& findings) {
  Marks marks;
  for (const Json& finding : findings)
    for (const char* field : {"line", "otherLine"})
      if (const std::string kind = finding["kind"];
          finding[field].is_number() &&
          (field[0] == 'l' || kind == "race" || kind == "barrier-divergence"))
        marks.emplace(kind, finding[field]);
  return marks;
}

struct MarkedKernel {
  QStringList launch;
  Marks marks;
};

std::vector<MarkedKernel> kernelsMarkedIn(const QString& file) {
  std::vector<MarkedKernel> kernels;
  for (int number = 0; const QString& line : QString(contentsOf(file)).split('\n')) {
    ++number;
    if (line.startsWith("// LAUNCH: "))
      kernels.push_back({line.split(' ').mid(2)});
    else if (line.startsWith("__global__"))
      kernels.back().launch << "--kernel" << line.section(' ', 2, 2).section('(', 0, 0);
    else if (line.contains(QRegularExpression(R"(\S +// FINDS )")))
      kernels.back().marks.emplace(line.section(' ', -1).toStdString(), number);
  }
  return kernels;
}

class FaultyKernels : public TestWithParam<const char*> {};

TEST_P(FaultyKernels, AreFoundAtTheirLinesAndNowhereElse) {
  const Scratch scratch;
  const QString saved = scratch.path("faults.lanescope");
  const QString source = inputFile("run/faults.cu");
  ASSERT_EQ(
      lanescope({"record", source, "--mcpu", GetParam(), "-o", saved, "--", "-nogpuinc"}).status,
      0);
  const std::vector<MarkedKernel> kernels = kernelsMarkedIn(source);
  ASSERT_GT(kernels.size(), 20U);
  for (const auto& [launch, marks] : kernels)
    for (const char* step : {"0", "last"}) {
      const Result result = lanescope(
          QStringList{"run", saved, "--json", "--timeout", "30", "--step", step} + launch);
      SCOPED_TRACE(launch.last().toStdString() + " at step " + step + '\n' + result.err);
      EXPECT_EQ(marksOf(result.json()["findings"]), marks);
      EXPECT_EQ(result.status, marks.empty() ? 0 : 1);
    }
}

INSTANTIATE_TEST_SUITE_P(Findings, FaultyKernels, Values("sm_90", "gfx942"));

std::vector<std::string> kindsIn(const Result& result) {
  std::vector<std::string> kinds;
  for (const Json whole = result.json(); const Json& finding : whole["findings"])
    kinds.push_back(finding["kind"]);
  return kinds;
}

Result runIr(const QString& command, const QString& module, const QStringList& launch) {
  return lanescope(
      QStringList{command, "-", "--mtriple", "amdgcn-amd-amdhsa", "--mcpu", "gfx1250", "--json"} +
          launch,
      module.toUtf8());
}

TEST(Findings, InOpenClNoLaneMaySkipABarrier) {
  const Scratch scratch;
  const QString file =
      scratch.write("k.cl", "kernel void k(global int* out) {\n if (get_local_id(0) != 3)\n "
                            "barrier(CLK_LOCAL_MEM_FENCE);\n out[get_local_id(0)] = 1;\n}");
  const Result result = lanescope({"run", file, "--json", "--block", "4", "--arg", "i32[4]"});
  EXPECT_EQ(marksOf(result.json()["findings"]), (Marks{{"barrier-divergence", 3}}));
}

TEST(Findings, PromisesOfRangesAndSizesAreHeldToTheLaunch) {
  const QString module = R"(
define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="1,64" "amdgpu-max-num-workgroups"="2,1,1" {
  %lane = call range(i32 0, 16) i32 @llvm.amdgcn.workitem.id.x()
  ret void
})";
  EXPECT_THAT(kindsIn(runIr("run", module, {"--block", "16", "--grid", "2"})), IsEmpty());
  for (const auto& [launch, words] : {std::pair(QStringList{"--block", "17"}, "gets 16, where"),
                                      {{"--block", "65"}, "compiled for 64"},
                                      {{"--grid", "3"}, "at most 2,1,1"}}) {
    const Result result = runIr("run", module, launch);
    EXPECT_THAT(kindsIn(result), ElementsAre("broken-promise"));
    EXPECT_THAT(result.err, HasSubstr(words));
    EXPECT_EQ(result.status, 1);
  }
  EXPECT_THAT(kindsIn(runIr("run", module, {"--block", "17", "--no-checks"})), IsEmpty());
}

TEST(Findings, ALoopWithNoWayOutIsADeadlock) {
  EXPECT_THAT(
      kindsIn(runIr("run", "define amdgpu_kernel void @k() {\nbr label %l\nl:\nbr label %l\n}",
                    {"--block", "1", "--timeout", "60"})),
      ElementsAre("deadlock"));
}

/// Its store goes wrong once a pass trusts `nsw`, which no check sees, since nothing branches on
/// it.
constexpr auto trustsNsw = R"(
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %start = add i32 %x, %lane
  %next = add nsw i32 %start, 1
  %rose = icmp sgt i32 %next, %start
  %r = zext i1 %rose to i32
  store i32 %r, ptr addrspace(1) %own
  ret void
})";

TEST(Bisect, NamesThePassTheValueAndItsLane) {
  QStringList launch{"--passes", "mem2reg,reassociate,instsimplify,instcombine",
                     "--block",  "8",
                     "--arg",    "i32[8]=7",
                     "--arg",    "2147483642"};
  const Json found = runIr("bisect", trustsNsw, launch).json();
  // Real opt agrees on which pass folds it.
  ASSERT_THAT(llvmTool("opt", {"-S", "-passes=mem2reg,reassociate"}, trustsNsw).out,
              HasSubstr("icmp"));
  ASSERT_THAT(llvmTool("opt", {"-S", "-passes=mem2reg,reassociate,instsimplify"}, trustsNsw).out,
              HasSubstr("store i32 1,"));
  EXPECT_EQ(found["pass"], "instsimplify");
  EXPECT_EQ(found["value"]["before"], "0");
  EXPECT_EQ(found["value"]["after"], "1");
  EXPECT_EQ(found["value"]["thread"], Json({5, 0, 0}));
  EXPECT_THAT(found["diff"].get<std::string>(), HasSubstr("-  %rose = icmp"));
  launch.last() = "5";
  EXPECT_TRUE(runIr("bisect", trustsNsw, launch).json()["step"].is_null());
}

TEST(SavedRun, IsReplayedAndDrawnWithoutItsProgram) {
  const Scratch scratch;
  const QString saved = scratch.path("p.lanescope");
  const QString source = scratch.write("p.cu", R"(#include <cstdio>
__device__ int scale = 3;
struct Cells { int* first; };
__global__ void k(Cells* cells) {
  printf("%d\n", cells->first[1] * scale);
  cells->first[2] = 1;
}
int main() {
  Cells* cells;
  cudaMallocManaged(&cells, sizeof *cells);
  cudaMallocManaged(&cells->first, 8);
  cells->first[1] = 7;
  const int five = 5;
  cudaMemcpyToSymbol(scale, &five, 4);
  k<<<1, 1>>>(cells);
  cudaDeviceSynchronize();
  puts("host");
})");
  EXPECT_EQ(lanescope({"run", source, "-o", saved, "--", "-nogpuinc"}).out, "35\nhost\n");
  QFile::remove(source);
  for (const char* step : {"0", "last"}) {
    const Json again = lanescope({"run", saved, "--json", "--step", step}).json();
    EXPECT_EQ(again["output"], "35\n");
    EXPECT_EQ(marksOf(again["findings"]), (Marks{{"out-of-bounds", 6}}));
  }
  ASSERT_EQ(lanescope({"render", saved, "--view", "lanes", "-o", scratch.path("l.svg")}).status, 0);
  EXPECT_THAT(contentsOf(scratch.path("l.svg")).toStdString(),
              AllOf(HasSubstr("cells-&gt;first[2] = 1;"), HasSubstr("out-of-bounds")));
  ASSERT_EQ(
      lanescope({"render", saved, "--view", "memory", "--line", "5", "-o", scratch.path("m.svg")})
          .status,
      0);
  EXPECT_THAT(contentsOf(scratch.path("m.svg")).toStdString(),
              HasSubstr("Line 5: load from global memory, 1 sector"));
  ASSERT_EQ(lanescope({"render", saved, "--view", "report", "-o", scratch.path("r.html")}).status,
            0);
  EXPECT_EQ(contentsOf(scratch.path("r.html")).count("<img"), 2);
  EXPECT_EQ(
      lanescope({"render", saved, "--view", "lanes", "--wave", "1", "-o", scratch.path("l.svg")})
          .status,
      2);
}

TEST(Findings, OpenClsGroupCopiesGatherAndAreOrderedByTheirWait) {
  const Scratch scratch;
  const QByteArray source = R"(kernel void k(global int* from, global int* to) {
  local int near[4];
  event_t copied = async_work_group_strided_copy(near, from, 4, 2, 0);
  wait_group_events(1, &copied);
  to[get_local_id(0)] = near[3 - get_local_id(0)];
})";
  const auto run = [&](const QByteArray& text) {
    return lanescope({"run", scratch.write("k.cl", text), "--mcpu", "gfx942", "--block", "4",
                      "--arg", "i32[8]=iota", "--arg", "i32[4]=0", "--dump", "1", "--json"})
        .json();
  };
  const Json sound = run(source);
  EXPECT_EQ(sound["buffers"]["1"], Json({6, 4, 2, 0}));
  EXPECT_EQ(sound["findings"], Json::array());
  EXPECT_THAT(
      run(QByteArray(source).replace("wait_group_events(1, &copied);", ""))["findings"].dump(),
      HasSubstr("race"));
}

class OutsideFaults : public Test {
protected:
  void SetUp() override {
    if (sharedPath("programs/faulty").isEmpty())
      GTEST_SKIP() << "there are no programs under LANESCOPE_SHARED_DIR";
  }

  static Json jsonOf(const QString& command, const QString& name, QStringList more = {}) {
    if (name.endsWith(".cu"))
      more << "--" << "-nogpuinc";
    return lanescope(QStringList{command, sharedPath("programs/" + name), "--json"} + more).json();
  }
};

TEST_F(OutsideFaults, AreFoundAtTheirLines) {
  for (const auto& [name, marks] : std::map<QString, Marks>{
           {"past-the-end.cu", {{"out-of-bounds", 6}}},
           {"missing-barrier.cu", {{"race", 6}, {"race", 7}}},
           {"lost-update.cu", {{"race", 5}}},
           {"never-written.cu", {{"uninitialised", 5}}},
           {"split-barrier.cu", {{"barrier-divergence", 7}, {"barrier-divergence", 10}}},
           {"absent-lane.cu", {{"absent-lane", 6}}}})
    EXPECT_EQ(marksOf(jsonOf("run", "faulty/" + name)["findings"]), marks) << name.toStdString();
}

TEST_F(OutsideFaults, AreBisected) {
  const Json overlap = jsonOf("bisect", "faulty/overlap.hip");
  EXPECT_EQ(overlap["pass"], "early-cse");
  EXPECT_EQ(overlap["blame"], "program");
  const Json barrier =
      jsonOf("bisect", "faulty/twice-barrier.ll", {"-O3", "--block", "32", "--arg", "i32[32]=0"});
  EXPECT_EQ(barrier["pass"], "simplifycfg");
  EXPECT_EQ(barrier["newFindings"][0]["kind"], "barrier-divergence");
  // early-cse folds the branch around the printf, and ipsccp then deletes it.
  const Json grid = jsonOf("bisect", "../cases/cga_cluster-wrong-grid.mlir");
  EXPECT_EQ(grid["pass"], "early-cse");
  EXPECT_THAT(grid["text"].get<std::string>(), HasSubstr("ipsccp, deletes it"));
  EXPECT_EQ(grid["earlierFindings"][0]["kind"], "broken-promise");
}

TEST_F(OutsideFaults, CountsAreTheTextbooks) {
  std::vector<std::array<int, 3>> transposes;
  for (const Json whole = jsonOf("run", "right/transpose.cu");
       const Json& launch : whole["launches"])
    transposes.push_back(
        {launch["loads"]["sectors"], launch["stores"]["sectors"], launch["bankConflicts"]});
  EXPECT_EQ(transposes,
            (std::vector<std::array<int, 3>>{{512, 4096, 0}, {512, 512, 3968}, {512, 512, 0}}));
  const Json sums = jsonOf("run", "right/reductions.cu")["launches"];
  const auto laneUse = [&](int i) {
    return sums[i]["laneInstructions"].get<double>() / sums[i]["waveInstructions"].get<double>();
  };
  EXPECT_LT(laneUse(0), 0.8 * laneUse(1));
  EXPECT_GT(sums[1]["bankConflicts"], 0);
  EXPECT_EQ(sums[2]["bankConflicts"], 0);
  EXPECT_LT(sums[3]["waveInstructions"], sums[2]["waveInstructions"]);
}

} // namespace
} // namespace lanescope::tests
