// LLVM against what lanes really do: the faults that simulating has found, and a search for more.
#include "core/runner/Runnable.h"
#include "tests/support/Counts.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <random>

namespace lanescope::tests {
namespace {

using namespace testing;

QStringList oneWave() {
  return {"--block", "32", "--arg", "i32[32]=0", "--arg", "4"};
}

/// Each block has a phi of constants and a counter, and branches on the lane, on the counter or on
/// both. Edges back are taken only while the counter is low.
QString randomFlow(std::mt19937& random, int number) {
  const int count = 3 + static_cast<int>(random() % 5);
  std::vector<std::vector<int>> from(count + 1);
  QStringList endings;
  for (int block = 0; block < count; ++block) {
    const int other = 1 + static_cast<int>(random() % count);
    const QString test =
        QStringList{"ult i32 %lane, 9",   "eq i32 %next$, %lane", "ne i32 %next$, %lane",
                    "ult i32 %next$, %n", "uge i32 %next$, %n",   "ult i32 %n, 3"}[random() % 6];
    from[block + 1].push_back(block);
    if (other != block + 1)
      from[other].push_back(block);
    endings << (other == block + 1
                    ? "  br label %b" + QString::number(other)
                    : QString("  %test$ = icmp " + test +
                              "\n  %early$ = icmp ult i32 %next$, 20\n  %go$ = and i1 %test$, "
                              "%early$\n  br i1 %go$, label %b") +
                          QString::number(other) + ", label %b" + QString::number(block + 1));
  }
  QString text = "define amdgpu_kernel void @k" + QString::number(number) +
                 "(ptr addrspace(1) %out, i32 %n) {\n";
  for (int block = 0; block <= count; ++block) {
    QStringList ways, counters;
    for (const int source : from[block]) {
      ways << "[ " + QString::number(source) + ", %b" + QString::number(source) + " ]";
      counters << "[ %next" + QString::number(source) + ", %b" + QString::number(source) + " ]";
    }
    text +=
        QString("b$:\n" +
                (block == 0
                     ? "  %lane = call i32 @llvm.amdgcn.workitem.id.x()\n  %next0 = add i32 0, 0\n"
                     : "  %way$ = phi i32 " + ways.join(", ") + "\n  %count$ = phi i32 " +
                           counters.join(", ") + "\n  %next$ = add i32 %count$, 1\n") +
                (block < count ? endings[block] : "  ret void\n}") + '\n')
            .replace('$', QString::number(block));
  }
  return text;
}

/// LLVM really says so, and Why has found the divergent branch that it missed.
void expectFaultOfLlvm(const Scratch& scratch, const QString& file, const QString& kernel,
                       const std::string& value) {
  const QString test = scratch.path("test.ll");
  const Result run = lanescope(
      QStringList{"run", file, "--kernel", kernel, "--json", "--reproducer", test} + oneWave());
  EXPECT_EQ(run.json()["findings"][0]["kind"], "not-uniform");
  EXPECT_EQ(run.json()["findings"][0]["value"], value);
  const Result verdicts = llvmTool("opt", {test, "-passes=print<uniformity>", "-disable-output"});
  EXPECT_THAT(llvmTool("FileCheck", {test}, verdicts.err.c_str()).err,
              ContainsRegex("CHECK: expected string not found|excluded string found"));
  EXPECT_THAT(lanescope({"why", file, "--function", kernel, "--value", value.c_str()}).out,
              HasSubstr("That looks wrong"));
}

TEST(Uniformity, LlvmMissesAJoinOfADivergentExitWithAUniformOne) {
  const Scratch scratch;
  const QString file = scratch.write("k.ll", R"(target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @search(ptr addrspace(1) %out, i32 %n) {
start:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %tried = phi i32 [ 0, %start ], [ %again, %look ]
  %tired = icmp uge i32 %tried, %n
  br i1 %tired, label %done, label %look
look:
  %again = add i32 %tried, 1
  %miss = icmp ne i32 %lane, %tried
  br i1 %miss, label %loop, label %done
done:
  %found = phi i1 [ false, %loop ], [ true, %look ]
  ret void
})");
  expectFaultOfLlvm(scratch, file, "search", "%found");
}

TEST(Structurizer, LlvmLosesAValueThatItHoistsOutOfAnElseBlock) {
  const Scratch scratch;
  const QString file = scratch.write("k.ll", R"(target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %way = and i32 %lane, 3
  %high = icmp sge i32 %way, 2
  br i1 %high, label %upper, label %lower
upper:
  %two = icmp eq i32 %way, 2
  br i1 %two, label %case2, label %default
lower:
  %zero = icmp eq i32 %way, 0
  br i1 %zero, label %case0, label %default
case2:
  %a = zext i32 %lane to i64
  br label %join
case0:
  %b = zext i32 %lane to i64
  store volatile i32 1, ptr addrspace(1) %out
  br label %join
join:
  %index = phi i64 [ %a, %case2 ], [ %b, %case0 ]
  %cell = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 1, ptr addrspace(1) %cell
  br label %end
default:
  br label %end
end:
  ret void
}
)");
  const QStringList eightLanes{"--mcpu", "gfx942", "--block", "8", "--arg", "i32[8]=0", "--json"};
  const QString structured = scratch.write(
      "structured.ll",
      llvmTool("opt", {file, "-S", "-mcpu=gfx942", "-passes=structurizecfg"}).out.c_str());
  EXPECT_EQ(lanescope(QStringList{"run", file, "--dump", "0"} + eightLanes).json()["buffers"]["0"],
            Json({1, 0, 1, 0, 1, 0, 1, 0}));
  EXPECT_EQ(lanescope(QStringList{"run", structured} + eightLanes).json()["findings"][0]["kind"],
            "broken-promise");
  const Json found =
      lanescope(QStringList{"bisect", file, "--passes", "mem2reg,structurizecfg"} + eightLanes)
          .json();
  EXPECT_EQ(found["pass"], "structurizecfg");
  EXPECT_EQ(found["blame"], "pass");
  EXPECT_EQ(found["value"]["thread"], Json({2, 0, 0}));
}

TEST(Uniformity, RandomKernelsShowNoOtherFault) {
  const Scratch scratch;
  std::mt19937 random(1);
  const int count = static_cast<int>(seedsOr(600));
  QString module = "target triple = \"amdgcn-amd-amdhsa\"\n";
  launch::Replay all;
  for (int number = 0; number < count; ++number) {
    module += randomFlow(random, number);
    all.captures.push_back({'k' + std::to_string(number),
                            {.block = {32, 1, 1}},
                            false,
                            std::string("\0\0\0\0\0\0\0\0\4\0\0\0", 12)});
  }
  const QString file = scratch.write("all.ll", module.toUtf8());
  const runner::Simulated result = runner::simulate(
      {}, {}, {},
      {{.module = module.toStdString(), .replay = all, .scrutiny = launch::Scrutiny::Checks}}, {});
  ASSERT_EQ(std::ssize(result.launches), count);
  std::size_t faulty = 0;
  for (const runs::Launch& each : result.launches)
    if (!each.findings.empty()) {
      ++faulty;
      SCOPED_TRACE(lanescope({"ir", file, "--function", each.kernel.c_str()}).out);
      expectFaultOfLlvm(scratch, file, each.kernel.c_str(), each.findings.front().at.place().value);
    }
  expectCompared("kernels with a fault of LLVM", faulty, 1);
}

} // namespace
} // namespace lanescope::tests
