// `run` on one kernel with the options of a launch, and `lit --simulate`.
#include "tests/support/SharedFiles.h"

#include <gmock/gmock.h>

#include <QRegularExpression>

namespace lanescope::tests {
namespace {

using namespace testing;

/// Each line of `body` sees %lane, and %own, the lane's word of the buffer. What it calls %r is
/// stored there.
Result runBody(const QString& cpu, int lanes, const QString& body, const QStringList& more = {}) {
  const bool isAmd = cpu.startsWith("gfx");
  const QString module =
      QString("define %1_kernel void @k(ptr addrspace(1) %out) {\nentry:\n"
              "  %lane = call i32 @llvm.%2.x()\n"
              "  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane\n")
          .arg(isAmd ? "amdgpu" : "ptx", isAmd ? "amdgcn.workitem.id" : "nvvm.read.ptx.sreg.tid") +
      body + "\n  store i32 %r, ptr addrspace(1) %own\n  ret void\n}\n";
  return lanescope(QStringList{"run", "-", "--mtriple", isAmd ? "amdgcn-amd-amdhsa" : "nvptx64",
                               "--mcpu", cpu, "--block", QString::number(lanes), "--arg",
                               QString("i32[%1]=iota").arg(lanes), "--dump", "0", "--json"} +
                       more,
                   module.toUtf8());
}

void expectLanes(const QString& cpu, int lanes, const QString& body,
                 const std::function<int(int)>& expected, const QStringList& more = {}) {
  const Result result = runBody(cpu, lanes, body, more);
  ASSERT_EQ(result.status, 0) << body.toStdString() << '\n' << result.err;
  std::vector<int> wanted;
  while (std::ssize(wanted) < lanes)
    wanted.push_back(expected(static_cast<int>(wanted.size())));
  EXPECT_EQ(result.json()["buffers"]["0"], Json(wanted)) << body.toStdString();
}

TEST(RunKernel, AmdgpusLanesReadOneAnother) {
  const auto call = [](const QString& rest) { return "%r = call i32 @llvm.amdgcn." + rest; };
  expectLanes("gfx942", 64, call("ds.swizzle(i32 %lane, i32 7199)"), [](int l) { return l ^ 7; });
  expectLanes("gfx942", 64, call("ds.swizzle(i32 %lane, i32 32795)"), [](int l) { return l ^ 3; });
  expectLanes("gfx942", 70, call("readfirstlane(i32 %lane)"), [](int l) { return l & 64; });
  expectLanes("gfx942", 64, "%to = mul i32 %lane, 12\n" + call("ds.permute(i32 %to, i32 %lane)"),
              [](int l) { return l * 43 % 64; });
  expectLanes("gfx942", 40,
              "%from = mul i32 %lane, 8\n%got = call i32 @llvm.amdgcn.ds.bpermute(i32 %from, i32 "
              "%lane)\n%r = freeze i32 %got",
              [](int l) { return 2 * l % 64 < 40 ? 2 * l % 64 : 0; });
  expectLanes("gfx942", 64,
              call("update.dpp(i32 -1, i32 %lane, i32 258, i32 13, i32 15, i1 false)"),
              [](int l) { return l / 16 == 1 || l % 16 > 13 ? -1 : l + 2; });
  expectLanes("gfx1100", 32,
              call("permlanex16(i32 0, i32 %lane, i32 -1, i32 0, i1 false, i1 false)"),
              [](int l) { return (~l & 16) + (l % 16 < 8 ? 15 : 0); });
  expectLanes("gfx1100", 40, call("wave.reduce.add(i32 %lane, i32 0)"),
              [](int l) { return l < 32 ? 496 : 284; });
}

TEST(RunKernel, ABufferResourceChecksItsRange) {
  for (const char* cpu : {"gfx942", "gfx1250"})
    for (const char* load :
         {"call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %all, i32 %at, i32 4, i32 0)",
          "load i32, ptr addrspace(7) %next"})
      expectLanes(cpu, 8, QString(R"(
  %all = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 24, i32 0)
  %at = shl i32 %lane, 2
  %first = addrspacecast ptr addrspace(8) %all to ptr addrspace(7)
  %next = getelementptr [1 x i32], ptr addrspace(7) %first, i32 %lane, i32 1
  %r = )") + load,
                  [](int l) { return l < 5 ? l + 1 : 0; },
                  {"--no-checks"}); // Each reads what the next one writes.
}

/// a has its row in each element and b has ones, so the product has 16 times the row.
TEST(RunKernel, AmdgpusMatrixProductsHaveTheirLayouts) {
  const QString body = R"(
  %row = urem i32 %lane, 16
  %x = uitofp i32 %row to half
  %one = insertelement <%1 x half> poison, half %x, i32 0
  %a = shufflevector <%1 x half> %one, <%1 x half> poison, <%1 x i32> zeroinitializer
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<%1 x half> %a, <%1 x half> splat (half 1.0), <8 x float> splat (float 2.0))
  %third = extractelement <8 x float> %d, i32 3
  %r = fptosi float %third to i32)";
  expectLanes("gfx1100", 32, body.arg(16), [](int l) { return 16 * (6 + l / 16) + 2; });
  expectLanes("gfx1200", 32, body.arg(8), [](int l) { return 16 * (3 + l / 16 * 8) + 2; });
}

TEST(RunKernel, NamedBarriersHandOverBetweenWarps) {
  expectLanes("sm_90", 96, R"(
  %warp = lshr i32 %lane, 5
  switch i32 %warp, label %done [i32 0, label %take i32 2, label %give]
give:
  store i32 77, ptr addrspace(1) %out
  call void asm sideeffect "bar.arrive 3, 64;", ""()
  br label %done
take:
  call void @llvm.nvvm.barrier.cta.sync.count(i32 3, i32 64)
  %got = load i32, ptr addrspace(1) %out
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br label %done
done:
  %r = phi i32 [%got, %take], [1, %entry], [2, %give])",
              [](int l) { return l < 32 ? 77 : l / 32; });
}

TEST(RunKernel, InlinePtxHasRegistersPredicatesAndCarries) {
  expectLanes("sm_90", 4, R"(%r = call i32 asm "{ .reg .pred p; .reg .u32 low;
    add.cc.u32 low, $1, 0xfffffffe; addc.u32 $0, 10, 0; // a carry from lane 2 on
    setp.eq.s32 p, $1, 3; @p mad.lo.s32 $0, $0, -2, %laneid; }", "=r,r"(i32 %lane))",
              [](int l) { return l < 2    ? 10
                                 : l == 2 ? 11
                                          : -19; });
}

TEST(RunKernel, WhatIsNotModelledIsNamedOnlyWhenALaneReachesIt) {
  const QString body = R"(
  %last = icmp eq i32 %lane, 40
  br i1 %last, label %odd, label %done
odd:
  %1
  br label %done
done:
  %r = add i32 %lane, 1)";
  for (const auto& [cpu, instruction, name] :
       {std::tuple("sm_90", "call void @llvm.nvvm.wgmma.fence.sync.aligned()",
                   "llvm.nvvm.wgmma.fence"),
        {"sm_90", R"(call i32 asm "add.wobble.s32 $0, 1, 2;", "=r"())", "add.wobble.s32"},
        {"sm_90", "fadd fp128 undef, undef", "fp128"},
        {"gfx942", R"(call void asm "v_nop", ""())", "v_nop"}}) {
    EXPECT_EQ(runBody(cpu, 40, body.arg(instruction)).status, 0);
    const Result result = runBody(cpu, 41, body.arg(instruction));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err,
                AllOf(HasSubstr("thread 40,0,0"), HasSubstr(name), HasSubstr("does not model")));
  }
}

TEST(RunKernel, AFaultyAccessIsAFindingAtItsLineAndReachesNothing) {
  const Scratch scratch;
  const QString file = scratch.write("k.cl", R"(kernel void k(global int* out, int far) {
  local int tile[4];
  int own[3] = {1, 2, 3}, i = get_local_id(0);
  tile[i] = 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = own[i + far] +
           tile[i - 1];
})");
  for (const char* step : {"0", "last"}) {
    const Result result = lanescope({"run", file, "--step", step, "--block", "5", "--arg", "i32[4]",
                                     "--arg", "0", "--dump", "0", "--json"});
    const Json report = result.json();
    std::vector<std::pair<int, int>> found;
    for (const Json& finding : report["findings"]) {
      EXPECT_EQ(finding["kind"], "out-of-bounds");
      found.emplace_back(finding["line"], finding["count"]);
    }
    EXPECT_THAT(found, UnorderedElementsAre(Pair(4, 1), Pair(6, 2), Pair(7, 1), Pair(6, 1)))
        << result.err;
    EXPECT_EQ(report["buffers"]["0"], Json({1, 7, 8, 5}));
    EXPECT_THAT(result.err,
                HasSubstr("k.cl:7: error: out-of-bounds: thread 0,0,0 of block 0,0,0 reads "
                          "4 bytes at byte -4 of"));
    EXPECT_EQ(result.status, 1);
  }
}

TEST(RunKernel, ADeadlockAndEndlessRecursionEnd) {
  const Result stuck = runBody("sm_90", 64, R"(
  %warp = lshr i32 %lane, 5
  call void @llvm.nvvm.barrier.cta.sync.all(i32 %warp)
  %r = add i32 0, 0)");
  EXPECT_EQ(stuck.json()["findings"][0]["kind"], "deadlock");
  const Result deep = lanescope({"run", "-", "--kernel", "k"},
                                "define void @f() {\n  call void @f()\n  ret void\n}\n"
                                "define ptx_kernel void @k() {\n  call void @f()\n  ret void\n}\n");
  EXPECT_EQ(deep.status, 1);
  EXPECT_THAT(deep.err, HasSubstr("overflowed its stack"));
}

constexpr auto mixer = R"(typedef struct { int add; float times; } Recipe;
kernel void mix_in(global float* out, global const short* in, local float* room, Recipe recipe, double more) {
  const int i = get_local_id(0), at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  room[i] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = (room[1 - i] + recipe.add) * recipe.times + more;
  if (at == 7) printf("%s: %d of %u, %.2f %v2d\n", "final", at, get_work_dim(), more, (int2)(4, -5));
}
kernel void other(void) {})";

TEST(RunKernel, TakesEachKindOfArgumentAndSavesNumpyFiles) {
  const Scratch scratch;
  const QString file = scratch.write("k.cl", mixer);
  const QString saved = scratch.path("in.npy");
  const auto run = [&](const QString& in, const QStringList& more) {
    return lanescope(QStringList{"run",    file,        "--kernel", "mix_in",
                                 "--grid", "2,2",       "--block",  "2",
                                 "--arg",  "f32[8]",    "--arg",    in,
                                 "--arg",  "shared[8]", "--arg",    "i32[2]=1,0x3f000000",
                                 "--arg",  "-0.25",     "--dump",   "0"} +
                     more);
  };
  const std::string expected =
      "final: 7 of 2, -0.25 4,-5\n0.75 0.25 1.75 1.25 2.75 2.25 3.75 3.25\n";
  const Result first = run("i16[8]=iota", {"--dump", "1=" + saved, "--step", "0"});
  EXPECT_EQ(first.out, expected) << first.err;
  const QByteArray bytes = contentsOf(saved);
  EXPECT_TRUE(bytes.startsWith("\x93NUMPY\x01") && bytes.size() == 128 + 16 &&
              bytes.contains("'descr': '<i2', 'fortran_order': False, 'shape': (8,)"));
  EXPECT_EQ(run(saved, {}).out, expected);
  EXPECT_THAT(run(scratch.write("cut.npy", bytes.chopped(1)), {}).err, HasSubstr("its length"));
}

TEST(RunKernel, WrongUsageSaysWhatTheKernelTakes) {
  const Scratch scratch;
  const QString trace = scratch.path("k.lanescope");
  ASSERT_EQ(lanescope({"record", scratch.write("k.cl", mixer), "--lower", "-o", trace}).status, 0);
  const QStringList five{"--kernel=mix_in", "--arg=f32[1]", "--arg=7",
                         "--arg=1",         "--arg=1",      "--arg=1"};
  for (const auto& [options, status, message] :
       std::vector<std::tuple<QStringList, int, const char*>>{
           {{"--grid", "1"}, 2, "say which kernel with --kernel:\n  mix_in\n  other"},
           {{"--kernel", "mix"}, 2, "there is no kernel 'mix'"},
           {{"--kernel", "mix_in"}, 2, "%room: shared[BYTES]"},
           {five, 2, "argument 1 is for `ptr addrspace(1) %in`, which takes a buffer"},
           {{"--arg", "i8[2]=1,300"}, 2, "'300' is no i8"},
           {{"--arg", "1", "--dump", "0"}, 2, "names no buffer"},
           {{"--grid", "0"}, 2, "each from 1"},
           {{"--kernel", "other", "--block", "512"}, 1, "compiled for 256"},
           {{"--kernel", "mix_in", "--arg=f32[99999999999999]", "--arg=0", "--arg=0", "--arg=0",
             "--arg=0"},
            1,
            "MiB was refused"},
           {{}, 1, "no host code"}}) {
    const Result result = lanescope(QStringList{"run", trace} + options);
    EXPECT_EQ(result.status, status) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  const QString assembly =
      QString::number(lanescope({"steps", trace, "--json"}).json()["steps"].size() - 1);
  EXPECT_THAT(lanescope({"run", trace, "--kernel", "other", "--step", assembly}).err,
              HasSubstr("runs LLVM IR"));
}

TEST(RunKernel, SeveralCoresAndAnotherToolchainGiveTheSameProduct) {
  constexpr int side = 128;
  const QStringList launch{"--kernel", "multiply",
                           "--grid",   "8,8",
                           "--block",  "16,16",
                           "--arg",    "f32[16384]=random",
                           "--arg",    "f32[16384]=random",
                           "--arg",    "f32[16384]",
                           "--arg",    "128",
                           "--dump",   "0",
                           "--dump",   "1",
                           "--dump",   "2",
                           "--json"};
  const QString file = inputFile("run/kernels.cl");
  const Json alone = lanescope(QStringList{"run", file} + launch).json();
  const Json& buffers = alone["buffers"];
  for (const int at : {0, 5000, side * side - 1}) {
    double sum = 0;
    for (int k = 0; k < side; ++k)
      sum += buffers["0"][at / side * side + k].get<double>() *
             buffers["1"][k * side + at % side].get<double>();
    EXPECT_NEAR(buffers["2"][at].get<double>(), sum, 1e-3);
  }
  const Json spread = lanescope(QStringList{"run", file, "--no-checks", "-j4"} + launch).json();
  EXPECT_EQ(spread["buffers"], buffers);
  EXPECT_EQ(spread["launches"][0]["laneInstructions"], alone["launches"][0]["laneInstructions"]);
  EXPECT_EQ(spread["launches"][0]["loads"], Json());
  if (QFile::exists(older))
    EXPECT_EQ(runBody("sm_80", 3, "%twice = add i32 %lane, %lane\n%r = add i32 %twice, %lane",
                      {"-O2", "--toolchain", older})
                  .json()["buffers"]["0"],
              Json({0, 3, 6}));
}

Json verdictOf(const QString& test, const QStringList& options) {
  return lanescope(QStringList{"lit", test, "--json"} + options).json()["tests"][0];
}

TEST(SimulatedTest, RunsOnlyWhenAskedAndIsLabelled) {
  const QString test = inputFile("run/sum.mlir");
  EXPECT_EQ(verdictOf(test, {})["verdict"], "UNSUPPORTED");
  EXPECT_THAT(lanescope({"lit", test, "--simulate"}).out,
              HasSubstr("PASS: " + test.toStdString() + " (1 of 1, simulated)"));
  EXPECT_EQ(verdictOf(inputFile("drift.ll"), {"--simulate"})["simulated"], false);

  const Json last = lanescope({"run", test, "--json"}).json();
  EXPECT_EQ(last["output"], "block 0 sums 780\nblock 1 sums 820\n");
  const Json steps = lanescope({"steps", test, "--lower", "--json"}).json()["steps"];
  const auto first =
      std::ranges::find(steps, "llvm", [](const Json& step) { return step["language"]; });
  const Json early =
      lanescope({"run", test, "--json", "--step", QString::number(first - steps.begin())}).json();
  EXPECT_EQ(early["output"], last["output"]);
  EXPECT_GT(early["launches"][0]["waveInstructions"], last["launches"][0]["waveInstructions"]);
}

TEST(SimulatedTest, MlirsOwnPassAndFailWhenACheckIsAltered) {
  if (sharedPath("programs/mlir").isEmpty())
    GTEST_SKIP() << "the outside programs are absent";
  const Scratch scratch;
  const QStringList tests = sharedFiles("programs/mlir", {"*.mlir"})
                            << sharedPath("cases/cga_cluster.mlir");
  ASSERT_GE(tests.size(), 13);
  for (const QString& test : tests) {
    const Json verdict = verdictOf(test, {"--simulate"});
    EXPECT_EQ(verdict["verdict"], "PASS") << verdict.dump(1);
    const QString text = contentsOf(test);
    const QString altered =
        QString(text).replace(QRegularExpression("(// CHECK[-A-Z0-9]*:.*)"), "\\1 never");
    if (altered != text && text.contains("FileCheck"))
      EXPECT_EQ(verdictOf(scratch.write("t.mlir", altered.toUtf8()), {"--simulate"})["verdict"],
                "FAIL")
          << test.toStdString();
  }
}

} // namespace
} // namespace lanescope::tests
