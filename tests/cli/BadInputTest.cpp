// Input that is wrong, and RUN lines that reach for more than they may have.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto body = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n";

class BadInput : public testing::Test {
protected:
  /// Runs in the scratch folder, so that a file written by a relative name would be seen.
  Result steps(const QByteArray& text, const QStringList& options = {}) const {
    scratch_.write("a.ll", text);
    return lanescope(QStringList{"steps", "a.ll", "--json"} + options, {}, scratch_.path());
  }

  void expectFailure(const QByteArray& text, const std::string& message) const {
    const Result result = steps(text);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_EQ(result.json()["outcome"], "failed");
  }

  Scratch scratch_;
};

TEST_F(BadInput, ParseError) {
  expectFailure("define void @f() {\n  ret i33 %nothing oops\n}\n",
                "a.ll:2:7: error: value doesn't match function result type");
}

TEST_F(BadInput, VerifierError) {
  expectFailure(body + QByteArray("define i32 @g() {\n  %a = add i32  %b, 1 ; early\n  %b = add "
                                  "i32 1, 1\n  ret i32 %a\n}\n"),
                "a.ll:6:3: error: Instruction does not dominate all uses!");
  expectFailure(body + QByteArray("define void @g() noinline alwaysinline {\n  ret void\n}\n"),
                "a.ll:5:13: error: Attributes 'noinline and alwaysinline' are incompatible!");
}

TEST_F(BadInput, UnknownPass) {
  expectFailure("; RUN: opt -passes=dce,instcombin %s\n" + QByteArray(body),
                "a.ll:1:24: error: unknown function pass 'instcombin'");
}

TEST_F(BadInput, MalformedAttribute) {
  const QByteArray text =
      "; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -passes=amdgpu-attributor %s\n"
      "define amdgpu_kernel void @good() \"amdgpu-cluster-dims\"=\"2,2,2\" { ret void }\n"
      "define amdgpu_kernel void @bad() \"amdgpu-cluster-dims\"=\"2,2\" { ret void }\n";
  expectFailure(text,
                "a.ll:3:34: error: attribute amdgpu-cluster-dims has incorrect number of integers");
  EXPECT_EQ(steps(text).json()["steps"].size(), 1U);
}

TEST_F(BadInput, AnAttributeThatOnlyOurAnalysesReadDoesNotFailTheRun) {
  const Result result =
      steps("; RUN: opt -mtriple=amdgcn-amd-amdhsa -passes=no-op-module %s\n"
            "define amdgpu_kernel void @k() \"amdgpu-flat-work-group-size\"=\"x\" { ret void }\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("a.ll:2:32: warning: can't parse first integer attribute"));
}

TEST_F(BadInput, UnknownCpuIsOneWarning) {
  const Result result =
      steps("; RUN: opt -mtriple=amdgcn -mcpu=gfx9999 -passes=instcombine %s\n" + QByteArray(body));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "a.ll:1:34: warning: 'gfx9999' is not a recognized processor for this "
                        "target (ignoring processor)\n");
  EXPECT_FALSE(result.json()["steps"][1].contains("output"));
}

TEST_F(BadInput, ACrashKeepsTheStepsBeforeIt) {
  for (const char* passes : {"function(instsimplify,trigger-crash-function)",
                             "function(instsimplify),trigger-crash-module"}) {
    const Result result =
        steps(QString("; RUN: opt -passes='%1' %s\n").arg(passes).toUtf8() + body);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(" in trigger-crash-"));
    EXPECT_EQ(result.json()["outcome"], "crashed");
    EXPECT_EQ(result.json()["steps"].size(), 2U);
    EXPECT_THAT(lanescope({"ir", scratch_.path("a.ll")}).out, HasSubstr("ret i32 %x"));
  }
}

TEST_F(BadInput, APassThatBreaksTheIrFailsAtTheEnd) {
  const Result result = steps(body, {"--passes", "function(trigger-verifier-error)"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("Broken"));
  EXPECT_EQ(result.json()["outcome"], "failed");
  EXPECT_EQ(result.json()["steps"][1]["changed"], true);
}

TEST_F(BadInput, WrongUsageIsStatusTwo) {
  for (const QStringList& options : {QStringList{"--step", "9"},
                                     {"--step", "-1"},
                                     {"--step", "x"},
                                     {"--function", "nobody"},
                                     {"--run", "0"},
                                     {"--run", "4"},
                                     {"--nonsense"},
                                     {"-O3", "--passes", "dce"},
                                     {"second.ll"}}) {
    const Result result = lanescope(QStringList{"show", scratch_.write("a.ll", body)} + options);
    EXPECT_EQ(result.status, 2) << options.join(' ').toStdString();
    EXPECT_THAT(result.err, HasSubstr("error: "));
  }
  EXPECT_EQ(lanescope({"steps"}).status, 2);
  EXPECT_EQ(
      lanescope({"render", scratch_.path("a.ll"), "--view", "ir", "-o", scratch_.path("a.dot")})
          .status,
      2);
}

TEST_F(BadInput, WhatCannotBeReadWrittenOrShownIsStatusOne) {
  const QString file = scratch_.write("a.ll", body);
  EXPECT_EQ(lanescope({"ir", scratch_.path("missing.ll")}).status, 1);
  EXPECT_EQ(lanescope({"ir", scratch_.path()}).status, 1);
  EXPECT_EQ(lanescope({"ir", scratch_.write("cut.bc", "BC\xC0\xDE\x35\x14")}).status, 1);
  EXPECT_EQ(
      lanescope({"render", file, "--view", "ir", "-o", scratch_.path("no/such/folder.svg")}).status,
      1);
  EXPECT_EQ(runProgram("env", {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM=xcb",
                               lanescopePath(), file})
                .status,
            1);
}

TEST_F(BadInput, FlagsThatReachOutsideAreLeftOutOfARunLine) {
  scratch_.write("more", "-pass-remarks-output=written");
  for (const char* flag :
       {"-pass-remarks-output=written", "-pass-remarks-output written", "-pass-remarks-output=%t",
        "@more", "-load-pass-plugin=./plugin.so", "--load=./plugin.so", "-time-trace",
        "-print-changed -exec-on-ir-change=/usr/bin/touch", "-print-changed=diff"}) {
    const Result result = steps(
        QString("; RUN: opt -passes=instsimplify %1 %s -o written\n").arg(flag).toUtf8() + body);
    EXPECT_EQ(result.status, 0) << flag;
    EXPECT_THAT(result.err, HasSubstr("warning: left out")) << flag;
    EXPECT_THAT(scratch_.files(), ElementsAre("a.ll", "more")) << flag;
  }
}

TEST_F(BadInput, TheKernelRefusesWhatNoListKnows) {
  const QByteArray text =
      "; RUN: opt -passes=dot-cfg -cfg-dot-filename-prefix=written %s\n" + QByteArray(body);
  EXPECT_THAT(steps(text).json()["steps"][1]["output"].get<std::string>(),
              HasSubstr("error opening file"));
  EXPECT_THAT(scratch_.files(), ElementsAre("a.ll"));
  steps(text, {"--trust"});
  EXPECT_THAT(scratch_.files(), ElementsAre("a.ll", "written.f.dot"));
}

TEST_F(BadInput, AConfinedRunNeitherLoadsCodeNorStartsPrograms) {
  const QByteArray text = "; RUN: opt -passes=instsimplify %s\n" + QByteArray(body);
  // Given by the user, so that no list leaves them out and only the confinement stands in the way.
  // A response file hides the flag that would allow the user's own plugins.
  const Scratch flags;
  const QString load = '@' + flags.write("load", "-load=libQt6Core.so.6");
  EXPECT_THAT(steps(text, {"--", load}).err, HasSubstr("Error opening"));
  EXPECT_EQ(steps(text, {"--trust", "--", load}).err, "");

  const QString script = scratch_.write("hook", "#!/bin/sh\ntouch started\n");
  QFile::setPermissions(script, QFile::ReadOwner | QFile::ExeOwner);
  steps(text, {"--", "-exec-on-ir-change=" + script});
  EXPECT_THAT(scratch_.files(), ElementsAre("a.ll", "hook"));
  steps(text, {"--trust", "--", "-exec-on-ir-change=" + script});
  EXPECT_THAT(scratch_.files(), ElementsAre("a.ll", "hook", "started"));
}

} // namespace
} // namespace lanescope::tests
