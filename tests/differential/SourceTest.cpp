// GPU source against clang itself.
#include "tests/support/GpuSource.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

std::vector<std::string> instructionsIn(const std::string& assembly) {
  std::vector<std::string> lines;
  for (const QString& line : QString::fromStdString(assembly).split('\n'))
    if (line.contains(QRegularExpression(R"(^\t[@a-z])")))
      lines.push_back(line.section(QRegularExpression(" ;|//"), 0, 0).simplified().toStdString());
  return lines;
}

TEST(GpuSource, EndsInTheInstructionsOfClang) {
  const Scratch scratch;
  const QString headers = ownHeaders();
  const QStringList device{
      "--offload-device-only", "-nogpuinc", "-nogpulib", "-isystem", headers, "-include",
      "hip/hip_runtime.h"};
  const QString openCl = exampleFile("../templates/kernel.cl");
  std::vector<std::pair<QStringList, QStringList>> runs{
      {{openCl},
       {openCl, "-O3", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1250", "-nogpulib", "-include",
        headers + "/lanescope/opencl.h"}},
      {{openCl, "--mcpu", "sm_80"},
       {openCl, "-O3", "--target=nvptx64-nvidia-nvcl", "-march=sm_80", "-include",
        headers + "/lanescope/opencl.h"}}};
  for (const QString& file : {inputFile("wave.hip"), exampleFile("reduce.hip")}) {
    const QString cuda = scratch.write(QFileInfo(file).baseName() + ".cu", contentsOf(file));
    runs.emplace_back(QStringList{file},
                      device + QStringList{file, "-O3", "--offload-arch=gfx1250"});
    runs.emplace_back(QStringList{file, "-O1", "--mcpu", "gfx1251"},
                      device + QStringList{file, "-O1", "--offload-arch=gfx1251"});
    runs.emplace_back(QStringList{cuda}, device + QStringList{cuda, "-O3", "--offload-arch=sm_90",
                                                              "--cuda-feature=+ptx88"});
  }
  runs.emplace_back(QStringList{inputFile("wave.hip"), "--mcpu", "gfx942"},
                    device + QStringList{inputFile("wave.hip"), "-O3", "--offload-arch=gfx942"});
  for (const auto& [ours, clangs] : runs) {
    SCOPED_TRACE(ours.join(' ').toStdString());
    const Result expected = llvmTool("clang", clangs + QStringList{"-S", "-o", "-"});
    ASSERT_GT(instructionsIn(expected.out).size(), 10U) << expected.err;
    const Result result =
        lanescope(QStringList{"ir", "--lower"} + ours + QStringList{"--", "-nogpuinc"});
    EXPECT_EQ(result.err, "");
    EXPECT_EQ(instructionsIn(result.out), instructionsIn(expected.out));
  }
}

TEST(GpuSource, ClusterDimsReachHelpersStaticOrNot) {
  const Json shown =
      lanescope(
          {"show", "-", "--json"},
          "__device__ __attribute__((noinline)) int open(int x) { return x * threadIdx.x; }\n"
          "static __device__ __attribute__((noinline)) int own(int x) { return x / threadIdx.y; }\n"
          "__global__ __attribute__((cluster_dims(2,2,1))) void k(int* p) { *p = open(p[1]) + "
          "own(p[2]); }\n")
          .json();
  for (const char* helper : {"_Z4openi", "_ZL3owni"})
    EXPECT_EQ(functionIn(shown, helper)["clusterDims"].dump(),
              R"({"dims":[2,2,1],"kind":"fixed"})");
}

TEST(GpuSource, InstructionsKeepTheirLinesDownToAssembly) {
  const auto lineOf = [](const QStringList& options, const std::string& part) {
    const Json kernel = functionIn(
        lanescope(QStringList{"show", exampleFile("reduce.hip"), "--json"} + options).json(),
        "_Z4meanPKfPfi");
    for (const Json& instruction : kernel["instructions"])
      if (instruction["text"].get<std::string>().find(part) != std::string::npos)
        return instruction["line"];
    return Json("absent");
  };
  EXPECT_EQ(lineOf({"--step", "0"}, "fadd"), 17);
  EXPECT_EQ(lineOf({}, "workitem.id.x"), 11);
  EXPECT_EQ(lineOf({}, "s.barrier"), 15);
  EXPECT_EQ(lineOf({"--lower"}, "v_add_f32"), 17);
}

TEST(GpuSource, ClangsErrorsHaveTheirPlaceAndItsAbsenceIsExplained) {
  const Scratch scratch;
  const QString file = scratch.write(
      "a.hip",
      "#include <hip/hip_runtime.h>\n__global__ void k(int* p) {\n  p[threadIdx.x] = oops;\n}\n");
  const Result failed = lanescope({"steps", file});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err,
              StartsWith(file.toStdString() + ":3:20: error: use of undeclared identifier 'oops'"));
  EXPECT_EQ(lanescope({"steps", file, "--", "-Doops=1"}).status, 0);
  EXPECT_THAT(lanescope({"steps", file, "--toolchain", scratch.path()}).err,
              HasSubstr("needs clang"));
}

TEST(GpuSource, FloatMathsStaysFloatBesideTheStandardHeaders) {
  for (const char* cpu : {"gfx942", "sm_90"})
    for (const QByteArray& headers :
         {QByteArray(),
          QByteArray(
              "#include <cmath>\n#include <math.h>\n#include <vector>\nusing namespace std;\n")}) {
      const Result result = lanescope(
          {"ir", "-", "--mcpu", cpu, "--", "-nogpuinc"},
          headers +
              "__global__ void k(float* p) { p[0] = sqrt(p[1]) + fabs(p[2]) + powf(p[3], p[4]); }");
      EXPECT_THAT(result.out,
                  AllOf(ContainsRegex(R"(sqrt\.(approx\.f|f32))"), Not(HasSubstr("double"))))
          << result.err;
    }
}

TEST(GpuSource, AFileMayBringItsOwnDefinitions) {
  EXPECT_THAT(lanescope({"ir", "-"},
                        "#define __global__ __attribute__((global))\nstruct dim3 { int x; };\n"
                        "__global__ void k(dim3* p) { p->x = 42; }\n")
                  .out,
              HasSubstr("store i32 42"));
}

TEST(GpuSource, CooperativeGroupsOpenWithCudasOwnHeaders) {
  if (!hasCuda())
    GTEST_SKIP() << "clang finds no CUDA";
  const Result result = lanescope(
      {"ir", "-", "-x", "cuda"},
      "#include <cooperative_groups.h>\n#include <cuda/std/bit>\n"
      "__global__ void k(unsigned* p) {\n"
      "  *p = cuda::std::popcount(cooperative_groups::this_cluster().block_rank());\n}\n");
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(result.out, AllOf(HasSubstr("cluster.ctarank"), HasSubstr("ctpop")));
}

TEST(GpuSource, OpenClsGroupIdIsUniformWithNoInclude) {
  // With libclc where it is installed, and with our header.
  for (const QStringList& flags : {QStringList(), {"--", "-nogpulib"}}) {
    const Result result = lanescope(QStringList{"show", "-", "--json"} + flags,
                                    "kernel void k(global int* p) {\n"
                                    "  if (get_group_id(1) == 2) {\n"
                                    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                    "    p[get_local_id(0)] = get_num_groups(1);\n"
                                    "  }\n}\n");
    EXPECT_EQ(result.err, "");
    const Json kernel = functionIn(result.json(), "k");
    std::map<int, bool> divergent;
    for (const Json& instruction : kernel["instructions"])
      if (instruction["line"].is_number())
        divergent[instruction["line"]] |= instruction["divergent"].get<bool>();
    EXPECT_THAT(divergent, IsSupersetOf({Pair(2, false), Pair(4, true)}));
    EXPECT_THAT(result.out, AllOf(HasSubstr("s.barrier"), Not(HasSubstr("_Z12get_group_id"))));
  }
}

TEST(GpuSource, OpenCl2IsTriedUnlessAVersionIsNamed) {
  const QByteArray source = "kernel void k(global int* p) { work_group_barrier(0); }\n";
  const Result result = lanescope({"ir", "-"}, source);
  EXPECT_THAT(result.out, HasSubstr("s.barrier"));
  EXPECT_THAT(result.err, HasSubstr("read as 2.0"));
  EXPECT_EQ(lanescope({"ir", "-", "--", "-cl-std=CL1.2"}, source).status, 1);
}

TEST(GpuSource, HelpersOfHeadersAreFoldedAwayButStayInTheModule) {
  const QByteArray source = "__device__ int own(int x) { return __popc(x); }\n"
                            "__global__ void k(int* p) { atomicAdd(p, own(threadIdx.x)); }\n";
  for (const QStringList& flags : {QStringList{"--mcpu", "sm_90"}, {"--", "-nogpuinc"}}) {
    const Json shown =
        lanescope(QStringList{"show", "-", "--json", "--step", "0"} + flags, source).json();
    std::vector<std::string> names;
    for (const Json& function : shown["functions"])
      names.push_back(function["name"]);
    EXPECT_THAT(names, UnorderedElementsAre("_Z3owni", "_Z1kPi"));
    EXPECT_THAT(lanescope(QStringList{"ir", "-", "--step", "0"} + flags, source).out,
                ContainsRegex("define [^\n]*atomicAdd"));
  }
}

TEST(GpuSource, ATemplateIsNamedWithoutItsReturnType) {
  EXPECT_THAT(lanescope({"ir", "-", "--function", "times<3>"},
                        "template <int N> __device__ __attribute__((noinline)) int times(int x) { "
                        "return x * N; }\n"
                        "__global__ void k(int* p) { *p = times<3>(p[1]) + times<13>(p[2]); }\n")
                  .out,
              HasSubstr("%x, 3\n"));
}

} // namespace
} // namespace lanescope::tests
