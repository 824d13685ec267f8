// IR, assembly and reports as people bring them; see docs/opening.md.
#include "tests/support/Steps.h"

#include <gmock/gmock.h>

#include <QDir>
#include <QRegularExpression>
#include <filesystem>
#include <fstream>

namespace lanescope::tests {
namespace {

using namespace testing;

constexpr auto ptxKernel = "define ptx_kernel void @k(ptr %out) {\n"
                           "  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
                           "  store i32 %lane, ptr %out\n  ret void\n}\n";
constexpr auto clusterModule =
    "define internal void @helper() {\n  ret void\n}\n"
    "define amdgpu_kernel void @k() \"amdgpu-cluster-dims\"=\"4,1,1\" {\n"
    "  call void @helper()\n  ret void\n}\n";
constexpr auto callsAndSpills = "define i32 @leaf(i32 %x) noinline {\n  ret i32 %x\n}\n"
                                "define CONVENTION void @k(ptr addrspace(1) %out, i32 %n) {\n"
                                "  %y = call i32 @leaf(i32 %n)\n"
                                "  store i32 %y, ptr addrspace(1) %out\n  ret void\n}\n";
constexpr auto triton = "module attributes {\"ttg.num-warps\" = 4 : i32} {\n"
                        "  tt.func public @k(%out: !tt.ptr<i32>) {\n"
                        "    %id = tt.get_program_id x : i32\n"
                        "    tt.store %out, %id : !tt.ptr<i32>\n    tt.return\n  }\n}\n";

std::string withoutName(const std::string& module) {
  return QString::fromStdString(module)
      .remove(QRegularExpression("; ModuleID.*\\nsource_filename.*\\n"))
      .toStdString();
}

/// What a shell gives for the run's command, with no tool of LLVM's on its path.
std::string pasted(const Json& run) {
  const Scratch scratch;
  const QString script = scratch.write("pasted", QByteArray::fromStdString(run["command"]));
  const Result result = runProgram("env", {"PATH=/bin", "sh", script});
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

TEST(Opening, AMissingTripleIsInferredAndSaid) {
  const Result shown = lanescope({"show", "-", "--json"}, ptxKernel);
  EXPECT_THAT(shown.err, HasSubstr("note: The module names no target. nvptx64-nvidia-cuda"));
  EXPECT_EQ(functionIn(shown.json(), "k")["instructions"][0]["divergent"], true);
  for (const auto& [code, triple] :
       {std::pair("define amdgpu_cs void @f() {\n  ret void\n}\n", "amdgcn-amd-amdpal"),
        {"declare float @__ocml_sin_f32(float)\n", "amdgcn-amd-amdhsa"},
        {"define void @f() \"target-cpu\"=\"sm_70\" {\n  ret void\n}\n", "nvptx64-nvidia-cuda"}})
    EXPECT_EQ(lanescope({"ir", "-"}, code).out,
              llvmTool("opt", {"-S", QString("-mtriple=") + triple}, code).out);
}

TEST(Opening, NoTripleIsInferredForATestOrFromMixedClues) {
  const QByteArray test = QByteArray("; RUN: opt -S -passes=dce < %s\n") + ptxKernel;
  const QByteArray mixed = QByteArray(ptxKernel) + "declare i32 @llvm.amdgcn.workitem.id.x()\n";
  for (const QByteArray& code :
       {test, mixed, QByteArray("; @llvm.nvvm.barrier0\n@g = global i8 0\n")})
    EXPECT_THAT(lanescope({"ir", "-"}, code).out,
                AllOf(HasSubstr("ModuleID"), Not(HasSubstr("target triple"))));
  EXPECT_THAT(lanescope({"show", "-"}, test).err,
              AllOf(HasSubstr("--mtriple nvptx64"), Not(HasSubstr("amdgcn"))));
}

TEST(Opening, TheBackEndTakesItsCpuFromTheFunctions) {
  const QByteArray code =
      "target triple = \"nvptx64-nvidia-cuda\"\n"
      "define ptx_kernel void @k(ptr %out) #0 {\n"
      "  %n = call i32 @llvm.nvvm.read.ptx.sreg.nclusterid.y()\n"
      "  store i32 %n, ptr %out\n  ret void\n}\n"
      "attributes #0 = { \"target-cpu\"=\"sm_90a\" \"target-features\"=\"+ptx83\" }\n";
  const std::string ptx = llvmTool("llc", {"-mcpu=sm_90a", "-mattr=+ptx83"}, code).out;
  const Result lowered = lanescope({"ir", "-", "--lower"}, code);
  EXPECT_EQ(lowered.out, ptx);
  EXPECT_THAT(lowered.err, HasSubstr("sm_90a with +ptx83"));
  EXPECT_EQ(lanescope({"ir", "-", "--lower", "--toolchain", llvmToolsFolder()}, code).out, ptx);
  const QByteArray bitcode = QByteArray::fromStdString(llvmTool("llvm-as", {}, code).out);
  EXPECT_EQ(lanescope({"ir", "-", "--lower"}, bitcode).out, ptx);
  EXPECT_EQ(lanescope({"ir", "-", "--lower", "--step", "0"}, code).out,
            llvmTool("opt", {"-S"}, code).out);
}

TEST(Opening, ATripleThatHoldsItsCpuIsRespelt) {
  const QByteArray run =
      "; RUN: opt -mtriple=amdgpu12.50-amd-amdhsa -passes=amdgpu-attributor %s\n";
  const Result shown = lanescope({"show", "-", "--json"}, run + clusterModule);
  EXPECT_THAT(shown.err, HasSubstr("gfx1250"));
  EXPECT_EQ(functionIn(shown.json(), "helper")["attributes"]["amdgpu-cluster-dims"], "4,1,1");
  for (const auto& [spelling, cpu] :
       {std::pair("9.0a", "gfx90a"), {"11.00", "gfx1100"}, {"10.3", "gfx10-3-generic"}})
    EXPECT_THAT(lanescope({"ir", "-", "--lower"}, QByteArray("target triple = \"amdgpu") +
                                                      spelling + "-amd-amdhsa\"\n" + clusterModule)
                    .out,
                HasSubstr(std::string("amdgcn-amd-amdhsa--") + cpu));
}

TEST(Opening, AnAnnotationMakesAKernelInEveryVersion) {
  const QString file = inputFile("pastes/crash-report.md");
  for (const QString& tools : {llvmToolsFolder(), QString(older)})
    if (QFileInfo::exists(tools + "/opt")) {
      const Json shown =
          lanescope({"show", file, "--run", "none", "--toolchain", tools, "--json"}).json();
      EXPECT_EQ(functionIn(shown, "swap_pair")["kernel"], true) << tools.toStdString();
    }
}

TEST(Opening, AListingGetsWhatItLacksAndIsToldSo) {
  const Result shown = lanescope({"show", inputFile("pastes/explorer-listing.txt"), "--json"});
  ASSERT_EQ(shown.status, 0) << shown.err;
  const Json kernel = functionIn(shown.json(), "demo_scale_float");
  EXPECT_THAT(kernel["callees"], Contains("demo_clamp"));
  EXPECT_EQ(kernel["instructions"][2]["divergent"], true);
  for (const char* supplied :
       {"@demo_clamp", "!dbg", "!tbaa", "#0", "struct.demo::Span", "may differ"})
    EXPECT_THAT(shown.err, HasSubstr(supplied));
  EXPECT_THAT(shown.err, Not(HasSubstr("version")));
}

TEST(Opening, ClangsOutputOpensAfterADemanglerAndAFilter) {
  constexpr auto source = R"(namespace demo {
struct Pair { __device__ Pair(int a) : first(a), second(a + 1) {} int first, second; };
template <typename T> __device__ T sum(const T* from, int n) {
  T total = 0;
  for (int i = 0; i < n; ++i) total += from[i];
  return total;
}
}
__global__ void k(int* cells, int n) { cells[0] = demo::sum(cells, demo::Pair(n).second); }
)";
  const Scratch scratch;
  for (const char* level : {"-O0", "-O2"}) {
    const Result whole =
        llvmTool("clang", {"-x", "cuda", "--cuda-device-only", "-nogpuinc", "-nogpulib",
                           "--cuda-gpu-arch=sm_80", "-D__device__=__attribute__((device))",
                           "-D__global__=__attribute__((global))", "-fno-discard-value-names", "-g",
                           "-S", "-emit-llvm", level, "-o", "-", scratch.write("k.cu", source)});
    ASSERT_EQ(whole.status, 0) << whole.err;
    const QByteArray module = QByteArray::fromStdString(whole.out);
    const QString listing = QString::fromStdString(llvmTool("llvm-cxxfilt", {}, module).out)
                                .remove(QRegularExpression("^(declare|attributes|target|[!;]).*",
                                                           QRegularExpression::MultilineOption));
    const auto shapeOf = [](const QByteArray& text) {
      std::vector<std::pair<std::size_t, std::size_t>> shape;
      const Result shown = lanescope({"show", "-", "--json"}, text);
      EXPECT_EQ(shown.status, 0) << shown.err;
      const Json functions = shown.json()["functions"];
      for (const Json& function : functions)
        if (function["declaration"] == false && function["recursive"] == false)
          shape.emplace_back(function["instructions"].size(), function["callees"].size());
      return shape;
    };
    EXPECT_THAT(shapeOf(listing.toUtf8()), AllOf(Not(IsEmpty()), Eq(shapeOf(module)))) << level;
  }
}

TEST(Opening, ASlipInAListingIsReportedOnItsLineAndATestIsNotMended) {
  const QByteArray code =
      "define void @f() {\n  call void @g(int)(i32 1), !dbg !4\n  rett void\n}\n";
  EXPECT_THAT(lanescope({"ir", "-"}, code).err, HasSubstr("<stdin>:3:3: error"));
  const Result test = lanescope(
      {"ir", "-"}, "; RUN: opt %s\ndefine void @f() {\n  call void @g()\n  ret void\n}\n");
  EXPECT_EQ(test.status, 1);
  EXPECT_THAT(test.err, HasSubstr("undefined value '@g'"));
}

struct Paste {
  const char* file;
  /// What its command must hold.
  std::vector<std::string> words;
  const char* function;
  bool kernel;
};

TEST(Opening, EachPasteOpensWithItsCommandAndThatWorksInAShell) {
  for (const Paste& paste : std::vector<Paste>{
           {"crash-report.md", {"llc", "-mcpu=sm_80"}, "swap_pair", true},
           {"terminal-session.txt", {"-passes=instcombine", "amdgcn-amd-amdhsa"}, "fold", true},
           {"explorer-listing.txt", {"amdgcn-amd-amdhsa"}, "demo_scale_float", true},
           {"julia-kernel.txt", {"nvptx64", "-mcpu=sm_86"}, "julia__throw_boundserror_4411", false},
           {"mlir-report.md", {"--gpu-kernel-outlining --cse"}, "launch_kernel", true},
           {"comment-command.ll",
            {"-passes=instcombine,simplifycfg", "-mcpu=gfx90a"},
            "shift",
            true},
           {"words-below.txt", {"-passes=instsimplify", "-mcpu=gfx942"}, "pick", true},
           {"shader-mail.txt", {"llc", "-march=amdgcn", "-mcpu=gfx1030", "-O1"}, "shade", false}}) {
    SCOPED_TRACE(paste.file);
    const QString file = inputFile(QString("pastes/") + paste.file);
    const Result last = lanescope({"ir", file, "--json"});
    ASSERT_EQ(last.status, 0) << last.err;
    const std::string command = last.json()["command"];
    for (const std::string& word : paste.words)
      EXPECT_THAT(command.substr(0, command.find('\n')), HasSubstr(word));
    EXPECT_EQ(withoutName(pasted(last.json())), withoutName(last.json()["text"]));
    EXPECT_EQ(functionIn(lanescope({"show", file, "--json"}).json(), paste.function)["kernel"],
              paste.kernel);
  }
}

TEST(Opening, AReportsCommandIsVettedAndCanBeDeclined) {
  const Scratch scratch;
  const QByteArray report =
      "To see it:\n\n$ opt -load-pass-plugin=./mine.so -passes=dot-cfg a.ll -o kept.ll\n\n" +
      QByteArray(ptxKernel);
  const Result run = lanescope({"steps", "-", "--json"}, report, scratch.path());
  EXPECT_THAT(run.err, AllOf(HasSubstr("left out '-load-pass-plugin=./mine.so' of command 1"),
                             HasSubstr("The command at line 3 is the run")));
  EXPECT_THAT(passesOf(run.json()), Contains("dot-cfg"));
  EXPECT_THAT(scratch.files(), IsEmpty());
  EXPECT_THAT(passesOf(lanescope({"steps", "-", "--run", "none", "--json"}, report).json()),
              ElementsAre("input"));
  const QByteArray remark = QByteArray("; Made by opt -O3 from a larger file.\n") + ptxKernel;
  EXPECT_THAT(passesOf(lanescope({"steps", "-", "--json"}, remark).json()), ElementsAre("input"));
}

TEST(Opening, AReproducerRunsItsPipeline) {
  const Scratch scratch;
  const QString file = scratch.path("saved.mlir");
  llvmTool("mlir-opt",
           {"--mlir-generate-reproducer=" + file,
            "--pass-pipeline=builtin.module(func.func(cse,canonicalize{max-iterations=3}))"},
           "func.func @f() {\n  %unused = arith.constant 1 : i32\n  return\n}\n");
  EXPECT_THAT(passesOf(lanescope({"steps", file, "--json"}).json()),
              ElementsAre("input", "cse", "canonicalize"));
  EXPECT_EQ(lanescope({"ir", file}).out, llvmTool("mlir-opt", {"--run-reproducer", file}).out);
}

TEST(Opening, AssemblyIsOneStepWithItsFunctions) {
  for (const auto& [triple, cpu, convention] :
       {std::tuple("amdgcn-amd-amdhsa", "gfx90a", "amdgpu_kernel"),
        {"nvptx64-nvidia-cuda", "sm_80", "ptx_kernel"}}) {
    const QByteArray code = QByteArray(callsAndSpills).replace("CONVENTION", convention);
    const QStringList target{QString("-mtriple=") + triple, QString("-mcpu=") + cpu};
    const QByteArray assembly = QByteArray::fromStdString(llvmTool("llc", target, code).out);
    const Json lowered =
        lanescope(QStringList{"show", "-", "--lower", "--json"} + target, code).json();
    EXPECT_EQ(lanescope({"ir", "-"}, assembly).out, assembly.toStdString());
    for (const QByteArray& text :
         {assembly, QByteArray(assembly).replace('\t', "    ").replace('\n', "\r\n")}) {
      const Json steps = lanescope({"steps", "-", "--json"}, text).json()["steps"];
      ASSERT_EQ(steps.size(), 1U);
      EXPECT_EQ(steps[0]["language"], "asm");
      const Json shown = lanescope({"show", "-", "--json"}, text).json();
      for (const char* name : {"k", "leaf"}) {
        for (const char* field : {"kernel", "callees", "resources"})
          EXPECT_EQ(functionIn(shown, name)[field], functionIn(lowered, name)[field])
              << name << field;
        EXPECT_EQ(functionIn(shown, name)["instructions"].size(),
                  functionIn(lowered, name)["instructions"].size());
      }
    }
    EXPECT_EQ(lanescope({"steps", "-", "-O3"}, assembly).status, 2);
    EXPECT_EQ(
        lanescope({"why", "-", "--function", "k", "--attribute", "convergent", "--json"}, assembly)
            .json()["reason"],
        "not-replayed");
  }
}

TEST(Opening, PastedAssemblyNeedsNoDirectives) {
  const Json bare = lanescope({"show", inputFile("pastes/explorer-assembly.txt"), "--json"}).json();
  EXPECT_EQ(functionIn(bare, "count(int*, int)")["instructions"].size(), 10U);
  EXPECT_EQ(functionIn(bare, "idle()")["instructions"].size(), 1U);
  const Json report = lanescope({"show", inputFile("pastes/ptx-report.md"), "--json"}).json();
  EXPECT_THAT(functionIn(report, "probe")["callees"], ElementsAre("lane_of"));
}

TEST(Opening, TritonsCacheIsItsStagesInOrder) {
  const Scratch scratch;
  QDir(scratch.path()).mkpath("cache/5F3A");
  const QByteArray ptx = QByteArray::fromStdString(
      llvmTool("llc", {"-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_80"}, ptxKernel).out);
  scratch.write("cache/5F3A/k.ptx", ptx);
  scratch.write("cache/5F3A/k.llir", ptxKernel);
  const QString alone = scratch.write("cache/5F3A/k.ttgir", triton);
  scratch.write("cache/5F3A/k.ttir",
                QByteArray(triton).replace(" attributes {\"ttg.num-warps\" = 4 : i32}", ""));
  scratch.write("cache/5F3A/k.json", "{}");
  for (const QString& folder : {scratch.path("cache"), scratch.path("cache/5F3A")})
    EXPECT_THAT(passesOf(lanescope({"steps", folder, "--json"}).json()),
                ElementsAre("input", "ttgir", "llir", "ptx"));
  const QString folder = scratch.path("cache");
  EXPECT_THAT(lanescope({"ir", folder, "--step", "1"}).out, StartsWith(triton));
  EXPECT_EQ(lanescope({"ir", folder}).out, ptx.toStdString());
  const Json shown = lanescope({"show", folder, "--step", "2", "--json"}).json();
  EXPECT_EQ(functionIn(shown, "k")["instructions"][0]["divergent"], true);

  const Result refused = lanescope({"show", alone});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("Triton IR"), HasSubstr("triton-opt"),
                                 HasSubstr(".llir"), Not(HasSubstr("version"))));
}

TEST(Opening, ClangsSavedStagesOpenForEachTarget) {
  const Scratch scratch;
  scratch.write("k.hip", "extern \"C\" __attribute__((global)) void k(int* p) { *p = 1; }\n");
  runProgram(llvmToolsFolder() + "/clang",
             {"-x", "hip", "k.hip", "-nogpuinc", "-nogpulib", "--offload-arch=gfx942,gfx1100",
              "-O2", "-save-temps", "--offload-device-only", "-S"},
             {}, scratch.path());
  EXPECT_THAT(lanescope({"steps", scratch.path()}).err,
              AllOf(HasSubstr("--part"), HasSubstr("gfx942"), HasSubstr("gfx1100")));
  const QString stem = "k-hip-amdgcn-amd-amdhsa-gfx942";
  EXPECT_EQ(lanescope({"ir", scratch.path(), "--part", stem}).out,
            contentsOf(scratch.path(stem + ".s")).toStdString());
  EXPECT_THAT(lanescope({"ir", scratch.path(), "--part", stem, "--step", "0"}).out,
              HasSubstr("amdgpu_kernel void @k("));
  EXPECT_THAT(lanescope({"steps", inputFile("pastes")}).err, HasSubstr("lanescope lit"));
}

TEST(Opening, TheLinkersSavedStagesComeInItsOrder) {
  const Scratch scratch;
  llvmTool("opt", {"-mtriple=amdgcn-amd-amdhsa", "-o", scratch.path("in.bc")}, clusterModule);
  const Result linked =
      runProgram(llvmToolsFolder() + "/llvm-lto2",
                 {"run", "in.bc", "-save-temps", "-mcpu=gfx1250", "-o", "out", "-r=in.bc,k,plx"},
                 {}, scratch.path());
  ASSERT_EQ(linked.status, 0) << linked.err;
  const Json steps = lanescope({"steps", scratch.path(), "--json"}).json();
  EXPECT_THAT(passesOf(steps), ElementsAre("input", "internalize", "opt", "precodegen"));
  EXPECT_EQ(steps["steps"][2]["changed"], true);
  EXPECT_EQ(steps["steps"][3]["changed"], false);
}

TEST(Opening, AdviceFitsTheCause) {
  for (const auto& [bytes, advice] :
       {std::pair<QByteArray, const char*>("import torch\nprint(1)\n", "does not look like"),
        {QByteArray("\x7f"
                    "ELF\2\1\1\0\0\0",
                    10),
         "compiled code"},
        {"func.func @f() {\n  flow.return\n}\n", "no dialect 'flow'"}}) {
    const Result result = lanescope({"show", "-"}, bytes);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, AllOf(HasSubstr(advice), Not(HasSubstr("another version"))));
  }
  EXPECT_THAT(
      lanescope({"steps", "-", "--lower"}, "func.func @f() {\n  nvvm.barrier0\n  return\n}\n").err,
      AllOf(HasSubstr("For PTX"), Not(HasSubstr("AMDGCN"))));
  // No version from 15 on reads this constant.
  EXPECT_THAT(lanescope({"show", "-"}, "@g = global float fdiv (float 1.0, float 3.0)\n").err,
              AllOf(HasSubstr("error"), Not(HasSubstr("can read this"))));
}

TEST(Opening, LlcsOwnErrorIsToldUnderItsName) {
  for (const auto& [flags, code] :
       {std::pair<QString, QByteArray>("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a",
                                       "define amdgpu_kernel void @k() "
                                       "\"amdgpu-flat-work-group-size\"=\"x\" {\n  ret void\n}\n"),
        {"-mtriple=nvptx64 -mcpu=sm_80 -mattr=+ptx60", ptxKernel}}) {
    const QString said = QString::fromStdString(llvmTool("llc", flags.split(' '), code).err);
    const QString own = QRegularExpression("(?:error|ERROR): (.*)").match(said).captured(1);
    ASSERT_FALSE(own.isEmpty());
    const Result run =
        lanescope({"steps", "-", "--json"}, "; RUN: llc " + flags.toUtf8() + " < %s\n" + code);
    EXPECT_EQ(run.status, 1);
    for (const std::string& told : {run.err, run.json()["diagnostics"].dump()})
      EXPECT_THAT(
          told, AllOf(HasSubstr(own.toStdString()), HasSubstr("llc was "), Not(HasSubstr("opt "))));
  }
}

TEST(Opening, APathNeedNotBeUtf8) {
  const Scratch scratch;
  const std::filesystem::path folder = scratch.path().toStdString() + "/d\xe9p\xf4t";
  std::filesystem::create_directory(folder);
  for (const char* name : {"caf\xe9.ll", "plain.ll"})
    std::ofstream(folder / name) << "; RUN: llc -mtriple=nvptx64 %s -o - | FileCheck %s\n"
                                    "; CHECK: .entry k\n"
                                 << ptxKernel;
  for (const char* words : {"ir d*/caf*", "ir d*/plain.ll", "lit d*/caf*", "lit d*"}) {
    const Result run = runProgram("sh", {"-c", QString("\"$0\" %1").arg(words), lanescopePath()},
                                  {}, scratch.path());
    EXPECT_EQ(run.status, 0) << words << run.err;
    EXPECT_THAT(run.out, HasSubstr(words[0] == 'i' ? ".entry k" : "PASS"));
  }
  std::filesystem::remove_all(folder);
}

TEST(Opening, TheSharedFaultsGiveTheirAnswers) {
  if (sharedPath("faults").isEmpty())
    GTEST_SKIP() << "there are no faults under LANESCOPE_SHARED_DIR";
  const auto json = [](const char* command, const char* name) {
    return lanescope({command, sharedPath(QString("faults/") + name), "--json"}).json();
  };
  EXPECT_EQ(functionIn(json("show", "no-triple.llir"), "fill")["divergenceApplies"], true);
  EXPECT_EQ(functionIn(json("show", "new-triple.ll"), "helper")["clusterDims"]["dims"],
            Json({2, 1, 1}));
  EXPECT_EQ(functionIn(json("show", "trimmed.ll"), "copy")["divergenceApplies"], true);
  EXPECT_THAT(functionIn(json("show", "demangled.ll"), "square")["callees"], ElementsAre("twice"));
  EXPECT_THAT(passesOf(json("steps", "issue-with-command.md")), Contains("amdgpu-attributor"));
  EXPECT_THAT(passesOf(json("steps", "issue-plain.txt")), Contains("print<uniformity>"));
  EXPECT_THAT(passesOf(json("steps", "reproducer.mlir")),
              ElementsAre("input", "canonicalize", "cse"));
  EXPECT_EQ(functionIn(json("show", "fill.amdgcn"), "fill")["resources"]["vgprs"], 2);
  EXPECT_EQ(functionIn(json("show", "fill.ptx"), "fill")["kernel"], true);
}

} // namespace
} // namespace lanescope::tests
