// `run` on whole CUDA and HIP programs.
#include "tests/support/GpuSource.h"
#include "tests/support/SharedFiles.h"

#include <gmock/gmock.h>

#include <QFileInfo>

namespace lanescope::tests {
namespace {

using namespace testing;

QStringList withoutSdk(const QString& file, const QStringList& options = {}) {
  return QStringList{"run", file} + options + QStringList{"--", "-nogpuinc"};
}

/// Our headers at step 0 and after -O3, and the SDK's where there is one. The SDK's are tried at
/// step 0 where `turn` is odd, since each run takes seconds.
std::vector<QStringList> waysToRun(const QString& file, qsizetype turn) {
  std::vector ways{withoutSdk(file), withoutSdk(file, {"--step", "0"})};
  if (hasCuda())
    ways.push_back({"run", file, "--step", turn % 2 == 0 ? "last" : "0"});
  return ways;
}

class RightProgram : public TestWithParam<int> {};

TEST_P(RightProgram, PrintsItsExpectedText) {
  if (sharedPath("programs/right").isEmpty())
    GTEST_SKIP() << "the outside programs are absent";
  const QStringList files = sharedFiles("programs/right", {"*.cu"});
  ASSERT_GE(files.size(), 9);
  for (qsizetype turn = GetParam(); turn < files.size(); turn += 3)
    for (const QStringList& way : waysToRun(files[turn], turn)) {
      const Result result = lanescope(way);
      EXPECT_EQ(result.status, 0) << way.join(' ').toStdString() << '\n' << result.err;
      EXPECT_EQ(result.out, contentsOf(files[turn].chopped(2) + "expected").toStdString())
          << way.join(' ').toStdString();
    }
}
INSTANTIATE_TEST_SUITE_P(Run, RightProgram, Range(0, 3));

TEST(RunProgram, TheRuntimeAnswersAsTheVendorsDo) {
  for (const char* gpu : {"sm_90", "gfx942"}) {
    const Result result = lanescope(withoutSdk(inputFile("run/runtime.cu"), {"--mcpu", gpu}));
    EXPECT_EQ(result.out, "done\n") << gpu << '\n' << result.err;
    EXPECT_THAT(result.err, AllOf(HasSubstr("the kernel is compiled for 64"),
                                  HasSubstr("MiB was refused"), HasSubstr("simulated")));
  }
}

TEST(RunProgram, LanesWavesAndBlocksWorkTogether) {
  const QString file = inputFile("run/together.cu");
  std::vector ways = waysToRun(file, 0);
  ways.front() = withoutSdk(file, {"--mcpu", "gfx1100"});
  for (const QStringList& way : ways) {
    const Result result = lanescope(way);
    EXPECT_EQ(result.out, "done\n") << way.join(' ').toStdString() << '\n' << result.err;
    EXPECT_EQ(result.status, 0);
  }
}

/// CUDA's libdevice has its own code for the maths, and at step 0 LLVM has folded nothing.
TEST(RunProgram, IntrinsicsAndMathsAgreeForBothMakersAndWithTheSdk) {
  const QString file = inputFile("run/intrinsics.cu");
  const Result amd = lanescope(withoutSdk(file, {"--mcpu", "gfx942"}));
  ASSERT_THAT(amd.out, HasSubstr("sinf(t) 29.086\n")) << amd.err;
  EXPECT_EQ(lanescope(withoutSdk(file, {"--step", "0"})).out, amd.out);
  if (hasCuda())
    EXPECT_EQ(lanescope({"run", file}).out, amd.out);
}

TEST(RunProgram, CountsRequestsSectorsAndBankConflicts) {
  const QString file = sharedPath("programs/right/transpose.cu");
  if (file.isEmpty())
    GTEST_SKIP() << "the outside programs are absent";
  std::vector<std::array<int, 5>> counts;
  for (const Json report = lanescope(withoutSdk(file, {"--json"})).json();
       const Json& launch : report["launches"])
    counts.push_back({launch["loads"]["requests"], launch["loads"]["sectors"],
                      launch["stores"]["requests"], launch["stores"]["sectors"],
                      launch["bankConflicts"]});
  EXPECT_THAT(counts, ElementsAre(ElementsAre(128, 512, 128, 4096, 0),
                                  ElementsAre(128, 512, 128, 512, 3968),
                                  ElementsAre(128, 512, 128, 512, 0)));
}

/// One program with many faults, since compiling takes far longer than running.
constexpr auto troubled = R"(#include <fstream>
#include <unistd.h>
__global__ void check(int n) {
  printf("lane %d\n", threadIdx.x);
  assert(threadIdx.x < n);
}
__global__ void spin(volatile int* flag) {
  for (int tries = 0; *flag == 0; flag[1] = ++tries) {}
}
int main(int, char** words) {
  int* cell;
  cudaMalloc(&cell, 8);
  if (words[1][0] == 'a') {
    check<<<1, 2>>>(1);
    puts("launched");
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    puts(cudaGetErrorName(cudaFree(cell)));
    cudaDeviceReset();
    check<<<1, 1>>>(1);
    int given = 0, read = 0;
    scanf("%d", &given);
    std::ifstream("in.txt") >> read;
    std::ofstream("out.txt") << 1;
    printf("%d %d %s %d\n", given, read, words[2], bool(std::ofstream(words[3])));
    return 3;
  }
  puts("before");
  if (words[1][0] == 'c') return *cell;
  if (words[1][0] == 'f') return fork();
  spin<<<1, 1>>>(cell);
  cudaDeviceSynchronize();
})";

TEST(RunProgram, IsConfinedAndKeepsItsStreamsArgumentsAndStatus) {
  const Scratch scratch;
  scratch.write("in.txt", "17");
  scratch.write("my program.cu", troubled);
  const Result result =
      lanescope(withoutSdk("my program.cu", {"--json", "--program-args",
                                             "a '-O3 x' " + scratch.path("outside.txt")}),
                "5", scratch.path());
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.json()["status"], 3);
  EXPECT_EQ(result.json()["output"],
            "launched\nlane 0\nlane 1\ncudaErrorAssert\ncudaErrorAssert\n5 17 -O3 x 0\n");
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("my program.cu:5: void check(int): block: [0,0,0], thread: "
                              "[1,0,0] Assertion `threadIdx.x < n` failed."),
                    HasSubstr("what a kernel printed is lost")));
  EXPECT_THAT(scratch.files(), UnorderedElementsAre("in.txt", "my program.cu"));
}

TEST(RunProgram, ACrashAForkAndAnEndlessKernelEndWithAMessage) {
  const Scratch scratch;
  const QString file = scratch.write("k.cu", troubled);
  for (const auto& [argument, message] :
       {std::pair("c", "host code read or wrote the device's memory"),
        {"f", "tried to start a program"},
        {"s", "k.cu:8: error: the program was stopped after 8 s"}}) {
    const Result result =
        lanescope(withoutSdk(file, {"--timeout", "8", "--program-args", argument}));
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "before\n");
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST(RunProgram, WhatItLacksIsNamedBeforeAnythingRuns) {
  const Scratch scratch;
  for (const auto& [text, message] :
       {std::pair("extern \"C\" int cublasCreate_v2(void*);\n"
                  "int main() { puts(\"ran\"); return cublasCreate_v2(0); }",
                  "nor the simulator has: cublasCreate_v2"),
        {"#include <cudnn_of_old.h>\nint main() { puts(\"ran\"); Network n; }", "cudnn_of_old.h"},
        {"", "has no main()"}}) {
    const Result result =
        lanescope(withoutSdk(scratch.write("k.cu", QByteArray("__global__ void k() {}\n") + text)));
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST(RunProgram, AHipProgramHasManagedVariablesAndPrintsAtOnce) {
  const Result result = lanescope({"run", "-", "-x", "hip", "--mcpu", "gfx1250"}, R"(
#include <conio.h>
#include <hip/hip_runtime.h>
__managed__ float total = 0.5f;
template <int Blocks>
__global__ void __cluster_dims__(Blocks) count(const char* name) {
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  if (atomicAdd(&total, 1.0f) == 3.5f) printf("%s %u of %d %.1f\n", "cluster", __clusterIdx().x, warpSize, total);
}
__global__ void insist() { assert(total < 0); }
int main() {
  hipLaunchKernelGGL(count<2>, 4, 1, 0, 0, nullptr);
  hipLaunchKernelGGL(count<2>, 3, 1, 0, 0, nullptr);
  printf("%g %s\n", total, hipGetErrorName(hipGetLastError()));
  insist<<<1, 1>>>();
  puts("not reached");
})");
  EXPECT_EQ(result.out, "cluster 1 of 32 4.5\n4.5 hipErrorInvalidClusterSize\n") << result.err;
  EXPECT_THAT(result.err, HasSubstr("void insist(): Device-side assertion `total < 0' failed."));
  EXPECT_EQ(result.status, 1);
}

} // namespace
} // namespace lanescope::tests
