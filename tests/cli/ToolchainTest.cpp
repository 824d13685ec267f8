// Other compilers, the back end, logs, and comparing runs.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QDir>

namespace lanescope::tests {
namespace {

using namespace testing;

std::vector<std::string> changedPasses(const Json& listed) {
  std::vector<std::string> passes;
  for (const Json& step : listed["steps"])
    if (step["changed"])
      passes.push_back(step["pass"]);
  return passes;
}

class Toolchains : public Test {
protected:
  static Json stepNamed(const Json& listed, const std::string& pass) {
    for (const Json& step : listed["steps"])
      if (step["pass"] == pass)
        return step;
    throw std::runtime_error("no step " + pass);
  }

  /// A folder whose opt answers --version and then does as the script says.
  QString fakeOpt(const QByteArray& version, const QByteArray& script) const {
    QFile::setPermissions(
        scratch_.write("opt", "#!/bin/sh\nREAL=" + llvmToolsFolder().toUtf8() +
                                  "/opt\ncase \"$*\" in --version) echo LLVM version " + version +
                                  ";; *-passes*) " + script + ";; *) exec $REAL \"$@\";; esac\n"),
        QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return scratch_.path();
  }

  Scratch scratch_;
};

TEST_F(Toolchains, LlcIsSteppedThroughIrAndMachinePassesToAssembly) {
  const QString file = inputFile("branch.ll");
  const Json listed = lanescope({"steps", file, "--json"}).json();
  for (const auto& [pass, language] : {std::pair("structurizecfg", "llvm"),
                                       {"si-annotate-control-flow", "llvm"},
                                       {"amdgpu-isel", "mir"},
                                       {"si-lower-control-flow", "mir"},
                                       {"codegen", "asm"}}) {
    EXPECT_EQ(stepNamed(listed, pass)["changed"], true) << pass;
    EXPECT_EQ(stepNamed(listed, pass)["language"], language) << pass;
  }
  EXPECT_EQ(stepNamed(listed, "greedy")["unit"], "pick");

  const QString selected = QString::number(stepNamed(listed, "finalize-isel")["index"].get<int>());
  std::map<std::string, Json> verdicts;
  const Json machine =
      functionIn(lanescope({"show", file, "--step", selected, "--json"}).json(), "pick");
  for (const Json& instruction : machine["instructions"])
    for (const char* part : {"= COPY $vgpr0", "= S_LOAD_DWORDX2_IMM"})
      if (instruction["text"].get<std::string>().find(part) != std::string::npos)
        verdicts[part] = instruction["divergent"];
  EXPECT_EQ(Json(verdicts).dump(), R"({"= COPY $vgpr0":true,"= S_LOAD_DWORDX2_IMM":false})");

  const Json resources =
      functionIn(lanescope({"show", file, "--json"}).json(), "pick")["resources"];
  EXPECT_THAT(llvmTool("llc", {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", file, "-o", "-"}).out,
              AllOf(HasSubstr("NumVgprs: " + resources["vgprs"].dump() + '\n'),
                    HasSubstr("NumSgprs: " + resources["sgprs"].dump() + '\n'),
                    HasSubstr("Occupancy: " + resources["occupancy"].dump() + '\n')));
}

TEST_F(Toolchains, LegacyPassesAndMirInputsAreStepped) {
  const QString file = inputFile("branch.ll");
  EXPECT_EQ(stepNamed(lanescope({"steps", file, "--run", "2", "--json"}).json(),
                      "structurizecfg")["changed"],
            true);
  EXPECT_EQ(lanescope({"ir", file, "--run", "2"}).out,
            llvmTool("opt", {"-S", "-mtriple=amdgcn-amd-amdhsa", "-structurizecfg", file}).out);
  const QString mir = scratch_.write(
      "a.mir",
      "# RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -run-pass=si-lower-control-flow -o - "
      "%s\n" +
          QByteArray::fromStdString(llvmTool("llc", {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900",
                                                     "-stop-after=finalize-isel", file, "-o", "-"})
                                        .out));
  const Json listed = lanescope({"steps", mir, "--json"}).json();
  EXPECT_EQ(listed["steps"][0]["language"], "mir");
  EXPECT_THAT(changedPasses(listed), ElementsAre("si-lower-control-flow"));

  const QStringList target{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "--run", "none", mir};
  const Result alone = lanescope(QStringList{"steps", "--json"} + target);
  EXPECT_EQ(alone.status, 0);
  EXPECT_EQ(alone.json()["steps"].size(), 1U);
  EXPECT_THAT(lanescope(QStringList{"ir", "--lower"} + target).out, HasSubstr("s_endpgm"));
  EXPECT_THAT(
      lanescope(QStringList{"ir", "-passes=si-lower-control-flow", "--function", "pick"} + target)
          .out,
      AllOf(HasSubstr("S_CBRANCH_EXECZ"), Not(HasSubstr("SI_IF"))));
}

TEST_F(Toolchains, UnnamedFunctionsStayThemselvesInTheBackEnd) {
  const QString file = scratch_.write("a.ll", R"(target triple = "amdgcn-amd-amdhsa"
define i32 @0(i32 %x) { %y = mul i32 %x, 77  ret i32 %y }
define i32 @1(i32 %x) { %y = xor i32 %x, 9  ret i32 %y }
)");
  const QString trace = scratch_.path("a.lanescope");
  lanescope({"record", file, "-mcpu=gfx942", "--lower", "-o", trace});
  const Json listed = lanescope({"steps", trace, "--json"}).json();
  const QString late = QString::number(listed["steps"].size() - 2);
  for (const auto& [function, machine, assembly] :
       {std::tuple("0", "V_MUL", "v_mul"), {"1", "V_XOR", "v_xor"}}) {
    EXPECT_THAT(lanescope({"ir", trace, "--function", function, "--step", late}).out,
                HasSubstr(machine));
    EXPECT_THAT(lanescope({"ir", trace, "--function", function}).out, HasSubstr(assembly));
  }
  EXPECT_EQ(lanescope({"show", trace, "--step", late, "--json"}).json()["functions"].size(), 2U);
}

TEST_F(Toolchains, ALogOpensAsATrace) {
  const QString file = exampleFile("cluster-dims.ll");
  const QByteArray whole = QByteArray::fromStdString(
      llvmTool("opt", {file, "-O1", "-print-changed", "-print-module-scope", "-disable-output"})
          .err);
  EXPECT_EQ(changedPasses(lanescope({"steps", scratch_.write("a.log", whole), "--json"}).json()),
            changedPasses(lanescope({"steps", file, "-O1", "--run", "none", "--json"}).json()));
  const QByteArray parts = QByteArray::fromStdString(
      llvmTool("opt", {file, "-passes=sroa,reg2mem", "-print-after-all", "-disable-output"}).err);
  EXPECT_THAT(lanescope({"ir", "-", "--function", "blur"}, parts).out, HasSubstr("reg2mem"));
  const QByteArray ops = QByteArray::fromStdString(
      llvmTool("mlir-opt", {exampleFile("two-targets.mlir"), "-cse", "-convert-scf-to-cf",
                            "--mlir-print-ir-after-all"})
          .err);
  EXPECT_THAT(lanescope({"ir", "-", "--function", "shape"}, ops).out, HasSubstr("cf.cond_br"));

  const QByteArray cut = parts.left(parts.lastIndexOf("\n}"));
  const Result failed = lanescope({"steps", "-", "--json"}, cut);
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(failed.json()["diagnostics"][0]["line"],
            cut.left(cut.lastIndexOf("define ")).count('\n') + 1);
  EXPECT_GT(failed.json()["steps"].size(), 2U);
}

TEST_F(Toolchains, ALogGivesALoopPassItsChange) {
  const QString file = scratch_.write("a.ll", R"(define void @f(ptr %p, i32 %n) {
  br label %1
1:
  %2 = phi i32 [0, %0], [%4, %1]
  %3 = mul i32 %n, %n
  store volatile i32 %3, ptr %p
  %4 = add i32 %2, 1
  %5 = icmp ult i32 %4, %n
  br i1 %5, label %1, label %6
6:
  ret void
})");
  const auto logOf = [&](const QStringList& flags) {
    return QByteArray::fromStdString(
        llvmTool("opt", flags + QStringList{file, "-disable-output"}).err);
  };
  for (const char* passes :
       {"-passes=loop-mssa(licm),dce", "-passes=loop-mssa(licm,loop-instsimplify),dce",
        "-passes=loop-mssa(licm),loop(indvars),dce", "-passes=loop-mssa(licm),reg2mem"})
    for (const QStringList& dumps : {QStringList{"-print-after-all"},
                                     {"-print-after-all", "-print-before-all"},
                                     {"-print-after-all", "-print-loop-func-scope"}})
      EXPECT_EQ(changedPasses(
                    lanescope({"steps", "-", "--json"}, logOf(dumps + QStringList{passes})).json()),
                changedPasses(lanescope({"steps", file, passes, "--json"}).json()))
          << passes << ' ' << dumps.last().toStdString();
  EXPECT_THAT(changedPasses(lanescope({"steps", "-", "--json"},
                                      logOf({"-passes=loop-mssa(licm),dce", "-print-before-all"}))
                                .json()),
              ElementsAre("licm"));
  EXPECT_THAT(lanescope({"steps", "-"}, logOf({"-passes=licm", "-print-after=licm"})).err,
              HasSubstr("no whole function"));
}

TEST_F(Toolchains, ALogOfLlcGivesARegionPassItsChangeAndTakesATarget) {
  const QString log = scratch_.write(
      "a.log", QByteArray::fromStdString(
                   llvmTool("llc", {inputFile("branch.ll"), "-mtriple=amdgcn-amd-amdhsa",
                                    "-mcpu=gfx900", "-print-after-all", "-o", "-"})
                       .err));
  const Json step = stepNamed(lanescope({"steps", log, "--json"}).json(), "structurizecfg");
  EXPECT_EQ(step["changed"], true);
  const QStringList parts{"-mtriple=amdgcn-amd-amdhsa", inputFile("branch.ll"), "-passes=dce,dce",
                          "-print-after-all", "-disable-output"};
  const QStringList show{
      "show", scratch_.write("b.log", QByteArray::fromStdString(llvmTool("opt", parts).err)),
      "--json", "--toolchain", llvmToolsFolder()};
  EXPECT_EQ(functionIn(lanescope(show).json(), "pick")["instructions"].back()["cost"]["throughput"],
            nullptr); // The log names no target.
  EXPECT_EQ(functionIn(lanescope(show + QStringList{"--mtriple", "amdgcn-amd-amdhsa"}).json(),
                       "pick")["instructions"]
                .back()["cost"]["throughput"],
            10);
}

TEST_F(Toolchains, ABadToolGivesItsCommandAndOutputAndKeepsTheSteps) {
  const auto run = [&](const QString& bin) {
    return lanescope(
        {"steps", exampleFile("cluster-dims.ll"), "--toolchain", bin, "--timeout", "1", "--json"});
  };
  EXPECT_THAT(run(scratch_.path("nowhere")).err, HasSubstr("there is no opt in"));
  EXPECT_THAT(run(fakeOpt("15.0.7", "true")).err, HasSubstr("LLVM 15.0.7, which is too old"));
  for (const auto& [ending, said, outcome] :
       {std::tuple("kill -SEGV $$", "Segmentation fault", "crashed"),
        {"exec sleep 100", "stopped after 1 s", "failed"}}) {
    const Result result =
        run(fakeOpt("22.1.0", "$REAL \"$@\"; echo last words >&2; " + QByteArray(ending)));
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.json()["outcome"], outcome);
    EXPECT_THAT(changedPasses(result.json()), ElementsAre("amdgpu-attributor"));
    EXPECT_THAT(result.err, AllOf(HasSubstr(said), HasSubstr("last words"),
                                  HasSubstr("command: " + scratch_.path("opt").toStdString())));
  }
}

TEST_F(Toolchains, AToolThatTakesMlirOptsFlagsCanBeNamed) {
  QFile::link(llvmToolsFolder() + "/mlir-opt", scratch_.path("triton-opt"));
  const Json listed =
      lanescope({"steps", exampleFile("two-targets.mlir"), "--passes", "convert-scf-to-cf",
                 "--toolchain", scratch_.path("triton-opt"), "--json"})
          .json();
  EXPECT_THAT(listed["compiler"].get<std::string>(), EndsWith("triton-opt"));
  EXPECT_THAT(changedPasses(listed), ElementsAre("convert-scf-to-cf"));
}

TEST_F(Toolchains, APluginOfTheUsersLoadsInBothRecorders) {
  for (const QStringList& tools : {QStringList(), QStringList{"--toolchain", llvmToolsFolder()}}) {
    const QString file =
        scratch_.write("a.ll", "; RUN: opt -passes=make-cold %s\ndeclare void @f()\n");
    EXPECT_THAT(
        lanescope(QStringList{"ir", file, "--load-pass-plugin", LANESCOPE_TEST_PLUGIN} + tools).out,
        HasSubstr("{ cold }"));
    scratch_.write("a.ll", "; RUN: opt -load-pass-plugin=" LANESCOPE_TEST_PLUGIN
                           " -passes=make-cold %s\ndeclare void @f()\n");
    EXPECT_EQ(lanescope(QStringList{"ir", file} + tools).status, 1);
    EXPECT_THAT(lanescope(QStringList{"ir", file, "--trust"} + tools).out, HasSubstr("{ cold }"));
  }
}

TEST_F(Toolchains, TwoTracesAreComparedWithoutTheirInputs) {
  const QString file = scratch_.write("a.ll", contentsOf(exampleFile("cluster-dims.ll")));
  lanescope({"record", file, "--passes", "dce", "-o", scratch_.path("a.lanescope")});
  lanescope({"record", file, "--passes", "function(dce),amdgpu-attributor", "-o",
             scratch_.path("b.lanescope")});
  QFile::remove(file);
  const Json compared =
      lanescope({"compare", scratch_.path("a.lanescope"), scratch_.path("b.lanescope"), "--json"})
          .json();
  EXPECT_THAT(compared["differences"], Contains(Json{{"function", "wrap"},
                                                     {"what", "attribute"},
                                                     {"attribute", "amdgpu-cluster-dims"},
                                                     {"a", nullptr},
                                                     {"b", "2,2,1"}}));
  EXPECT_EQ(compared["b"]["partsAt"],
            lanescope({"steps", scratch_.path("b.lanescope"), "--json"}).json()["steps"].size() -
                1);
  EXPECT_THAT(
      lanescope({"compare", scratch_.path("a.lanescope"), scratch_.path("a.lanescope"), "--json"})
          .json()["differences"],
      IsEmpty());
}

TEST_F(Toolchains, Llvm19GivesItsOwnVerdictsCostsAndSyntax) {
  if (sharedPath("cases").isEmpty() || !QFile::exists(older + "/mlir-opt"))
    GTEST_SKIP() << "this needs the cases under LANESCOPE_SHARED_DIR, and LLVM 19";
  const QString costs = sharedPath("cases/special-argument-intrinsics.ll");
  EXPECT_EQ(lanescope({"lit", costs, "--toolchain", older}).status, 0);
  EXPECT_EQ(lanescope({"lit", costs}).status, 1);
  lanescope({"record", costs, "--toolchain", older, "-o", scratch_.path("19.lanescope")});
  const Json compared =
      lanescope({"compare", scratch_.path("19.lanescope"), costs, "--json"}).json();
  int costDifferences = 0;
  for (const Json& difference : compared["differences"])
    if (difference["what"] == "cost") {
      ++costDifferences;
      EXPECT_THAT(difference.dump(),
                  AllOf(HasSubstr(R"("a":1,"b":0)"), HasSubstr("@llvm.amdgcn.")));
    }
  EXPECT_GE(costDifferences, 14);

  const QString old = sharedPath("cases/cga_cluster-llvm19.mlir");
  EXPECT_THAT(lanescope({"steps", old}).err,
              HasSubstr("Try --toolchain " + QString(older).toStdString()));
  EXPECT_THAT(lanescope({"ir", old, "--toolchain", older, "--lower"}).out,
              AllOf(HasSubstr(".entry kernel_cluster"), HasSubstr("vprintf")));
  EXPECT_EQ(lanescope({"launch", old, "--toolchain", older, "--json"})
                .json()["launches"][0]["clusters"]
                .dump(),
            "[2,2,1]");
}

TEST_F(Toolchains, ARuleThatAnOlderLlvmDoesNotFollowIsNotReplayed) {
  if (!QDir(older).exists())
    GTEST_SKIP() << "LLVM 19 is not installed";
  QByteArray module = "define internal void @shared() { ret void }\n";
  for (const QByteArray range : {"2,3", "5,7"})
    module += "define amdgpu_kernel void @k" + range.left(1) + R"(() "amdgpu-waves-per-eu"=")" +
              range + R"(" "uniform-work-group-size"="true" { call void @shared() ret void })" +
              '\n';
  const auto why = [&](const char* attribute, const QStringList& options) {
    return lanescope(QStringList{"why", scratch_.write("a.ll", module), "--json", "--mtriple",
                                 "amdgcn-amd-amdhsa", "--mcpu", "gfx90a", "--passes",
                                 "amdgpu-attributor", "--function", "shared", "--attribute",
                                 attribute} +
                     options)
        .json();
  };
  EXPECT_EQ(why("amdgpu-waves-per-eu", {})["agrees"], true);
  const Json old = why("amdgpu-waves-per-eu", {"--toolchain", older});
  EXPECT_EQ(old["reason"], "not-replayed");
  EXPECT_THAT(old["text"].get<std::string>(),
              AllOf(HasSubstr("LLVM 19 does not follow"), Not(HasSubstr("bug"))));
  EXPECT_EQ(why("uniform-work-group-size", {"--toolchain", older})["agrees"], true);
}

TEST_F(Toolchains, ANewerLlvmsUniformWorkGroupSizeHasNoValue) {
  const auto module = [](const QByteArray& helper) {
    return "target triple = \"amdgcn-amd-amdhsa\"\n\ndefine internal void @helper() " + helper +
           "{\n  ret void\n}\n\ndefine amdgpu_kernel void @k() #0 {\n  call void @helper()\n  ret "
           "void\n}\n\n"
           "attributes #0 = { \"uniform-work-group-size\" }\n";
  };
  const auto why = [&](const QString& file, const QStringList& options) {
    return lanescope(QStringList{"why", file, "--json", "--function", "helper", "--attribute",
                                 "uniform-work-group-size"} +
                     options)
        .json();
  };
  const QByteArray heading = " AMDGPUAttributorPass on [module] ***\n; ModuleID = 'a.ll'\n";
  const Json logged =
      why(scratch_.write("a.log", "; *** IR Dump Before" + heading + module("") +
                                      "; *** IR Dump After" + heading + module("#0 ")),
          {});
  EXPECT_EQ(logged["state"], "true");
  EXPECT_EQ(logged["agrees"], true);
  // LLVM 22 does not know that form, and the user must be told.
  const Json own = why(scratch_.write("a.ll", module("")), {"--passes", "amdgpu-attributor"});
  EXPECT_EQ(own["value"], "false");
  EXPECT_THAT(own["text"].get<std::string>(), HasSubstr("written without a value"));
}

TEST_F(Toolchains, AnOlderLlvmNamesItsCrashAndKnowsNoClusters) {
  if (!QFile::exists(older + "/opt"))
    GTEST_SKIP() << "LLVM 19 is not installed";
  const QStringList run{exampleFile("cluster-dims.ll"), "--toolchain", older};
  EXPECT_THAT(
      lanescope(QStringList{"steps", "--passes", "function(trigger-crash-function)"} + run).err,
      HasSubstr(" in trigger-crash-function on blur\n"));
  EXPECT_THAT(
      lanescope(QStringList{"why", "--function", "sync", "--attribute", "amdgpu-cluster-dims"} +
                run)
          .out,
      HasSubstr("from version 22 on"));
}

TEST_F(Toolchains, FileCheckIsFoundWhereCondaKeepsIt) {
  QDir(scratch_.path()).mkpath("libexec/llvm");
  QDir(scratch_.path()).mkpath("bin");
  QFile::link(llvmToolsFolder() + "/opt", scratch_.path("bin/opt"));
  QFile::link("/bin/false", scratch_.path("libexec/llvm/FileCheck"));
  const QString test =
      scratch_.write("a.ll", "; RUN: opt -S %s | FileCheck %s\n; CHECK: ModuleID\n");
  EXPECT_EQ(lanescope({"lit", test, "--toolchain", scratch_.path("bin"), "--json"})
                .json()["tests"][0]["verdict"],
            "FAIL");
}

} // namespace
} // namespace lanescope::tests
