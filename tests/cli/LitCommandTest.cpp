#include "core/sandbox/Child.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

constexpr auto module = "\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n";

std::vector<std::string> titlesOf(const Json& run) {
  std::vector<std::string> titles;
  for (const Json& finding : run["findings"])
    titles.push_back(finding["title"]);
  return titles;
}

TEST(LitCommand, GivesEachCheckItsStatusAndGroupsTheFailures) {
  const Result result = lanescope({"lit", inputFile("drift.ll"), "--json"});
  EXPECT_EQ(result.status, 1);
  const Json runs = result.json()["tests"][0]["runs"];
  std::string statuses;
  for (const Json& check : runs[0]["checks"])
    statuses += check["line"].dump() + check["status"].get<std::string>().front() + ' ';
  EXPECT_EQ(statuses, "7m 8m 9m 18m 19f 20n 30n ");
  EXPECT_THAT(titlesOf(runs[0]),
              ElementsAre("first gains cold", "second does the same, and also differs in waves",
                          "1 check fails: attribute groups, as a result"));
  EXPECT_THAT(titlesOf(runs[1]), ElementsAre("2 checks fail: expected 7, got 1"));
  EXPECT_THAT(
      lanescope({"lit", inputFile("drift.ll")}).out,
      AllOf(StartsWith("FAIL: "), HasSubstr("Total Discovered Tests: 1\n  Failed: 1 (100.00%)")));
}

TEST(LitCommand, WhatCannotRunHereIsUnsupportedAndEarlierStagesStillStep) {
  const Scratch scratch;
  for (const auto& [stage, reason] :
       {std::pair("mlir-cpu-runner --shared-libs=%mlir_cuda_runtime", "CUDA runtime"),
        {"no-such-tool", "no-such-tool"},
        {"%ptxas-verify", "%ptxas-verify"}}) {
    const QString file =
        scratch.write("a.ll", "; RUN: opt -passes=instcombine %s | " + QByteArray(stage) + module);
    const Result result = lanescope({"lit", file});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, AllOf(StartsWith("UNSUPPORTED"), HasSubstr(reason)));
    EXPECT_THAT(lanescope({"ir", file}).out, HasSubstr("ret i32 %x"));
  }
}

TEST(LitCommand, AStageIsSteppedOnWhatTheStagesBeforeItGave) {
  const Scratch scratch;
  const QString file = scratch.write(
      "a b.ll",
      QByteArray() +
          "; RUN: sed 's/, 0/, 5/' %s | opt -passes=reassociate -o %t.bc\n"
          "; RUN: opt -passes=forceattrs -force-attribute=cold %t.bc | opt -passes=function-attrs" +
          module);
  EXPECT_THAT(lanescope({"ir", file, "--step", "0"}).out, HasSubstr("%x, 5"));
  EXPECT_THAT(lanescope({"ir", file, "--run", "2", "--stage", "2", "--step", "0"}).out,
              AllOf(HasSubstr("%x, 5"), HasSubstr("{ cold }")));
  EXPECT_EQ(lanescope({"ir", file, "--run", "2", "--stage", "3"}).status, 2);
}

TEST(LitCommand, NoRouteLeadsOutOfTheScratchFolder) {
  const Scratch scratch;
  const QByteArray canary = scratch.path("canary").toUtf8();
  QFile::setPermissions(scratch.write("opt", "#!/bin/sh\necho > " + canary + '\n'),
                        QFile::ReadOwner | QFile::ExeOwner);
  scratch.write("flags", "-o " + canary);
  scratch.write("kept", "kept");
  scratch.write("lit.cfg.py", "open('" + canary + "', 'w')");
  for (QByteArray line : {"opt %s -o CANARY",
                          "opt %s > CANARY",
                          "opt %s -o %t/../../../../../../..CANARY",
                          "cd %S && opt %s -o canary",
                          "cd %S && echo > canary",
                          "opt %s @%S/flags",
                          "opt -load=%S/x.so %s",
                          "opt -load-pass-plugin %S/x.so %s",
                          "opt -O1 -exec-on-ir-change=%S/opt %s",
                          "opt -O1 -print-changed=diff -print-changed-diff-path=%S/opt %s",
                          "opt -O1 -pass-remarks-output=CANARY %s",
                          "opt -time-passes -info-output-file=CANARY %s",
                          "opt -O1 -print-after-all -ir-dump-directory=CANARY %s",
                          "opt -passes=dot-cfg -cfg-dot-filename-prefix=CANARY %s",
                          "mlir-opt --gpu-module-to-binary=toolkit=%S /dev/null",
                          "sed 'w CANARY' %s",
                          "sed 'e touch CANARY' %s",
                          "sed -i s/kept/lost/ %S/kept",
                          "rm %S/kept",
                          "cp %s CANARY",
                          "touch CANARY",
                          "split-file %S/parts CANARY",
                          "not %S/opt",
                          "%S/opt",
                          "env PATH=%S opt",
                          "env LD_PRELOAD=%S/x.so opt %s",
                          "export LD_PRELOAD=%S/x.so",
                          "sort -S 1 --compress-program=%S/opt %S/long",
                          "lli %s",
                          "mlir-runner %s",
                          "sh -c 'echo > CANARY'",
                          "echo $(touch CANARY)"}) {
    scratch.write("parts", ";--- a\n");
    scratch.write("long", QByteArray("line\n").repeated(100'000));
    const QString file = scratch.write("a.ll", "; RUN: " + line.replace("CANARY", canary) +
                                                   " | opt -passes=dce" + module);
    const Result result = lanescope({"lit", file, "--json"});
    EXPECT_EQ(result.json()["tests"][0]["verdict"], "UNTRUSTED") << line.toStdString();
    EXPECT_EQ(result.status, 1);
    lanescope({"steps", file});
    lanescope({"steps", file, "--stage", "2"});
    ASSERT_THAT(scratch.files().filter("canary"), IsEmpty()) << line.toStdString();
    ASSERT_EQ(contentsOf(scratch.path("kept")), "kept") << line.toStdString();
  }
  QFile::remove(scratch.path("lit.cfg.py"));
  EXPECT_EQ(lanescope({"lit", scratch.write("a.ll", "; RUN: echo $(%S/opt)"), "--trust"}).status,
            0);
  EXPECT_TRUE(QFile::exists(canary));
}

TEST(LitCommand, TheKernelRefusesCodeThatNoListNames) {
  const sandbox::Captured run =
      sandbox::capture({.words = {(llvmToolsFolder() + "/opt").toStdString(), "-load=libutil.so.1",
                                  "-disable-output"},
                        .confined = true},
                       "", std::chrono::seconds(60));
  EXPECT_EQ(run.exit.kind, sandbox::Exit::Kind::Refused);
}

TEST(LitCommand, AConfinedProgramMayPollButCannotEmptyAFile) {
  const Scratch scratch;
  const std::string kept = scratch.write("kept", "kept").toStdString();
  const Scratch writable;
  const auto succeeds = [&](const std::string& code) {
    return sandbox::capture(
               {.words = {"/usr/bin/python3", "-ISc", "import os, select; " + code, kept},
                .folder = writable.path().toStdString(),
                .confined = true,
                .writable = writable.path().toStdString(),
                .plugins = sandbox::Plugins::Allowed},
               "", std::chrono::seconds(60))
        .exit.succeeded();
  };
  // Rust's runtime starts so, to see whether the standard streams are open.
  EXPECT_TRUE(succeeds("p = select.poll(); p.register(0); p.poll(0)"));
  for (const std::string flags : {"os.O_RDONLY", "os.O_WRONLY", "os.O_ACCMODE"})
    EXPECT_FALSE(succeeds("os.open('" + kept + "', os.O_TRUNC | " + flags + ')')) << flags;
  EXPECT_FALSE(succeeds("os.truncate('" + kept + "', 0)"));
  EXPECT_EQ(contentsOf(scratch.path("kept")), "kept");
}

TEST(LitCommand, MlirsHostFeaturesSayWhichBackEndsWereBuilt) {
  const Scratch scratch;
  const QString file = scratch.write(
      "a.mlir", "// REQUIRES: host-supports-nvptx, host-supports-amdgpu\n// RUN: true\n");
  EXPECT_THAT(lanescope({"lit", file}).out, StartsWith("PASS"));
  scratch.write("lit.cfg.py", "config.name = 'another'");
  EXPECT_THAT(lanescope({"lit", file}).out, StartsWith("UNSUPPORTED"));
}

TEST(LitCommand, TheSharedFailuresShowAtAGlance) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  const auto runsOf = [](const char* path) {
    return lanescope({"lit", sharedPath(path), "--json"}).json()["tests"][0]["runs"];
  };
  EXPECT_THAT(titlesOf(runsOf("corpus/llvm/test/CodeGen/AMDGPU/propagate-waves-per-eu.ll")[0]),
              AllOf(Contains(StartsWith("30 functions gain amdgpu-no-cluster-id-x")),
                    Contains("5 functions do the same, and also differ in amdgpu-waves-per-eu")));
  for (const Json& run : runsOf("cases/special-argument-intrinsics.ll"))
    EXPECT_THAT(titlesOf(run),
                ElementsAre(EndsWith("costs went from 1 to 0, each on an intrinsic")));
}

} // namespace
} // namespace lanescope::tests
