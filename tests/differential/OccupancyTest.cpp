// Our working of occupancy, against LLVM's result for each kind of AMD GPU, and against NVIDIA's
// own calculator where CUDA is installed.
#include "core/target/Occupancy.h"

#include "core/explain/WhyResource.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QFileInfo>
#include <random>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace trace;

/// Kernels that only name their last registers, and use so much shared memory.
QByteArray probes(unsigned seed, unsigned mostLds) {
  std::mt19937 random(seed);
  const auto upTo = [&](unsigned most) { return static_cast<unsigned>(1 + random() % most); };
  QString text = "target triple = \"amdgcn-amd-amdhsa\"\n";
  for (int i = 0; i < 40; ++i) {
    const unsigned most = upTo(i % 2 == 0 ? 256 : 1024);
    const unsigned least = i % 3 == 0 ? most : i % 3 == 1 ? 1 : upTo(most);
    text += QString(R"(@m%1 = addrspace(3) global [%2 x i8] poison
define amdgpu_kernel void @k%1() "amdgpu-flat-work-group-size"="%3,%4" %7 {
  call void asm sideeffect "", "~{v%5},~{s%6}"()
  store volatile i8 0, ptr addrspace(3) @m%1
  ret void
}
)")
                .arg(i)
                .arg(upTo(i % 4 == 0 ? mostLds : 2000))
                .arg(least)
                .arg(most)
                .arg(upTo(i % 2 == 0 ? 250 : 30))
                .arg(upTo(95))
                .arg(i % 8 == 7 ? R"("amdgpu-waves-per-eu"="4,5")" : "");
  }
  return text.toUtf8();
}

TEST(Occupancy, OurLimitsGiveLlvmsResultOnEachKindOfGpu) {
  const Scratch scratch;
  std::set<std::string> binding;
  unsigned seed = 0;
  for (const auto& [cpu, features] :
       std::vector<std::pair<std::string, std::string>>{{"gfx600", ""},
                                                        {"gfx700", ""},
                                                        {"gfx803", ""},
                                                        {"gfx908", ""},
                                                        {"gfx942", ""},
                                                        {"gfx950", ""},
                                                        {"gfx1010", ""},
                                                        {"gfx1030", "+cumode"},
                                                        {"gfx1100", "+wavefrontsize64"},
                                                        {"gfx1102", ""},
                                                        {"gfx1201", ""},
                                                        {"gfx1250", ""}}) {
    const std::shared_ptr<Trace> trace =
        record(scratch.write("probes.ll", probes(++seed, 32000)),
               {.cpu = cpu, .features = features, .tool = plan::Tool::Llc});
    ASSERT_EQ(trace->outcome(), Outcome::Finished) << cpu;
    for (const SymbolId kernel : trace->symbolsAt(trace->lastStep(), SymbolKind::Function)) {
      const auto answer = explain::whyResource(*trace, kernel, target::Resource::Occupancy);
      ASSERT_FALSE(answer.limitedBy.empty()) << cpu << ": " << answer.prose.plain();
      EXPECT_EQ(
          answer.value,
          std::ranges::min(answer.limits, {}, [](const auto& each) { return each.second; }).second)
          << cpu << ": " << answer.prose.plain();
      binding.insert(answer.limitedBy);
    }
  }
  EXPECT_THAT(binding,
              ElementsAre("attribute", "hardware", "lds", "sgprs", "vgprs", "workgroup-size"));
}

TEST(Occupancy, OurWarpsAreThoseOfNvidiasCalculator) {
  const QString headers = qEnvironmentVariable("CUDA_HOME", "/usr/local/cuda") + "/include";
  if (!QFileInfo::exists(headers + "/cuda_occupancy.h"))
    GTEST_SKIP() << "CUDA is not installed";
  const Scratch scratch;
  const QString source = scratch.write("ask.cpp", R"(#include <cstdio>
#include <cuda_occupancy.h>
int main() {
  for (int cpu, warps, memory, registers, shared, lanes;
       scanf("%d %d %d %d %d %d", &cpu, &warps, &memory, &registers, &shared, &lanes) == 6;) {
    cudaOccDeviceProp gpu;
    gpu.computeMajor = cpu / 10, gpu.computeMinor = cpu % 10, gpu.numSms = 1, gpu.warpSize = 32;
    gpu.maxThreadsPerBlock = 1024, gpu.maxThreadsPerMultiprocessor = warps * 32;
    gpu.regsPerBlock = gpu.regsPerMultiprocessor = 65536;
    gpu.sharedMemPerBlock = gpu.sharedMemPerBlockOptin = 49152;
    gpu.sharedMemPerMultiprocessor = memory * 1024;
    gpu.reservedSharedMemPerBlock = cpu >= 80 ? 1024 : 0;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024, kernel.numRegs = registers, kernel.sharedSizeBytes = shared;
    cudaOccDeviceState state;
    cudaOccResult result{};
    cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, lanes, 0);
    printf("%d\n", result.activeBlocksPerMultiprocessor * ((lanes + 31) / 32));
  }
})");
  ASSERT_EQ(llvmTool("clang++", {"-I", headers, source, "-o", scratch.path("ask")}).err, "");

  std::mt19937 random(1);
  QString questions;
  std::string ours;
  for (const auto& [cpu, warps, memory] : {std::tuple(75, 32, 64),
                                           {80, 64, 164},
                                           {86, 48, 100},
                                           {89, 48, 100},
                                           {90, 64, 228},
                                           {100, 64, 228},
                                           {120, 48, 100}})
    for (int i = 0; i < 100; ++i) {
      const auto registers = static_cast<unsigned>(8 + random() % (i % 2 == 0 ? 56 : 240));
      const auto shared = static_cast<unsigned>(random() % (i % 3 == 0 ? 48000 : 2000));
      const auto lanes = static_cast<unsigned>(1 + random() % (i % 2 == 0 ? 1024 : 256));
      questions += QString("%1 %2 %3 %4 %5 %6\n")
                       .arg(cpu)
                       .arg(warps)
                       .arg(memory)
                       .arg(registers)
                       .arg(shared)
                       .arg(lanes);
      ours +=
          std::to_string(target::warpLimitsOf("sm_" + std::to_string(cpu), registers, shared, lanes)
                             .value_or(target::WarpLimits())
                             .warps()) +
          '\n';
    }
  EXPECT_EQ(ours, runProgram(scratch.path("ask"), {}, questions.toUtf8()).out);
}

} // namespace
} // namespace lanescope::tests
