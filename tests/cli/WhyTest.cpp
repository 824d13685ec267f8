#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using testing::HasSubstr;

Json whyAttribute(const QString& file, const QString& function, const QString& attribute,
                  const QStringList& options = {}) {
  return lanescope(
             QStringList{"why", file, "--json", "--function", function, "--attribute", attribute} +
             options)
      .json();
}

/// "value replayed state reason origins…"
std::string dimsOf(const QString& file, const QString& function, const QStringList& options = {}) {
  const Json answer = whyAttribute(file, function, "amdgpu-cluster-dims", options);
  std::string summary;
  for (const char* field : {"value", "replayed", "state", "reason"})
    summary += (summary.empty() ? "" : " ") +
               (answer[field].is_null() ? "null" : answer[field].get<std::string>());
  for (const Json& origin : answer["origins"])
    summary += ' ' + origin.get<std::string>();
  return summary;
}

Json whyValue(const char* function, const char* value) {
  return lanescope({"why", inputFile("divergence-kinds.ll"), "--json", "--function", function,
                    "--value", value})
      .json();
}

std::string chainOf(const char* function, const char* value) {
  const Json answer = whyValue(function, value);
  std::string summary;
  for (const Json& link : answer["chain"])
    summary += (summary.empty() ? "" : ", ") + link["value"].get<std::string>() + ' ' +
               link["cause"].get<std::string>();
  return summary;
}

std::string textOf(const Json& answer) {
  return answer["text"];
}

TEST(WhyAttribute, TellsEveryReasonForClusterDimsApart) {
  const QString file = exampleFile("cluster-dims.ll");
  EXPECT_EQ(dimsOf(file, "blur"), "2,2,1 2,2,1 fixed kernel blur");
  EXPECT_EQ(dimsOf(file, "wrap"), "2,2,1 2,2,1 fixed callers-agree blur sharpen");
  EXPECT_EQ(dimsOf(file, "sync"), "1024,1024,1024 1024,1024,1024 variable dims-differ blur reduce");
  EXPECT_EQ(dimsOf(file, "publish"), "null null unknown cluster-and-no-cluster reduce fill");
  EXPECT_EQ(dimsOf(file, "wrap", {"--step", "0"}),
            "null 2,2,1 fixed not-propagated-yet blur sharpen");
  EXPECT_EQ(dimsOf(file, "wrap", {"--passes", "dce"}),
            "null 2,2,1 fixed not-propagated-yet blur sharpen");
  EXPECT_EQ(dimsOf(file, "wrap", {"--mcpu", "gfx942"}),
            "null null unknown target-without-clusters");

  const QString other = inputFile("blockers.ll");
  EXPECT_EQ(dimsOf(other, "calls_out"), "4,1,1 4,1,1 unknown externally-visible calls_out");
  EXPECT_EQ(dimsOf(other, "below"), "null null unknown unknown-caller calls_out");
  EXPECT_EQ(dimsOf(other, "harmless"), "null null unknown address-taken harmless");
  EXPECT_EQ(dimsOf(other, "orphan"), "null null unknown no-callers");
  EXPECT_THAT(textOf(whyAttribute(other, "calls_out", "amdgpu-cluster-dims")),
              HasSubstr("although the pass gave up"));
  EXPECT_THAT(textOf(whyAttribute(file, "wrap", "amdgpu-cluster-dims")),
              HasSubstr("blur → load_tile → wrap"));
}

TEST(WhyAttribute, CountsADeadCaller) {
  const QString file = sharedPath("cases/lattice-edges.ll");
  if (file.isEmpty())
    GTEST_SKIP() << "there are no cases under LANESCOPE_SHARED_DIR";
  EXPECT_EQ(dimsOf(file, "below_orphan"),
            "1024,1024,1024 1024,1024,1024 variable dims-differ orphan kernel");
  EXPECT_EQ(dimsOf(file, "internal_preset"),
            "1024,1024,1024 1024,1024,1024 variable dims-differ internal_preset kernel");
  EXPECT_EQ(dimsOf(file, "pong"), "2,2,2 2,2,2 fixed callers-agree kernel");
}

TEST(WhyAttribute, NamesWhatBlocksAnInference) {
  const auto blocker = [](const char* function, const char* input,
                          const QStringList& options = {}) {
    const Json answer =
        whyAttribute(inputFile("blockers.ll"), function, QString("amdgpu-no-") + input, options);
    EXPECT_EQ(answer["agrees"], true) << function;
    return answer["blocker"];
  };
  EXPECT_EQ(blocker("kernel", "workitem-id-y"), "%y = call i32 @llvm.amdgcn.workitem.id.y()");
  EXPECT_EQ(blocker("kernel", "workitem-id-x"), Json());
  EXPECT_EQ(blocker("resolved", "workitem-id-y"), "%y = call i32 @llvm.amdgcn.workitem.id.y()");
  EXPECT_EQ(blocker("resolved", "workitem-id-z"), Json());
  EXPECT_EQ(blocker("unresolved", "workitem-id-z"), "call void %target()");
  EXPECT_EQ(blocker("calls_out", "queue-ptr"), "call void @elsewhere()");
  EXPECT_EQ(blocker("casts", "implicitarg-ptr"), Json());
  EXPECT_EQ(blocker("casts", "implicitarg-ptr", {"--mcpu", "gfx803"}),
            "%flat = addrspacecast ptr addrspace(3) %local to ptr");
  EXPECT_EQ(blocker("loads_heap", "heap-ptr"),
            "%arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()");
  EXPECT_EQ(blocker("loads_heap", "hostcall-ptr"), Json());
  EXPECT_EQ(blocker("sanitized", "hostcall-ptr"), "sanitize_address");
  EXPECT_THAT(textOf(whyAttribute(inputFile("blockers.ll"), "kernel", "amdgpu-no-workitem-id-y")),
              HasSubstr("kernel → middle → reads_y"));
  EXPECT_THAT(textOf(whyAttribute(inputFile("blockers.ll"), "resolved", "amdgpu-no-heap-ptr")),
              HasSubstr("LLVM resolved this indirect call to"));
}

TEST(WhyAttribute, ShowsADisagreementAndDoesNotSmoothItOver) {
  // A compiler of our own version that gets one result wrong.
  const Scratch scratch;
  QFile::setPermissions(
      scratch.write("opt", "#!/bin/sh\nerr() { sed /no-workitem/s/2,1,1/4,1,1/; }\n{ " +
                               llvmToolsFolder().toUtf8() +
                               "/opt \"$@\" 2>&1 >&3 | err >&2; } 3>&1 | err\n"),
      QFile::ReadOwner | QFile::ExeOwner);
  const QString file =
      scratch.write("a.ll", "target triple = \"amdgcn-amd-amdhsa\"\n"
                            "define amdgpu_kernel void @k() \"amdgpu-cluster-dims\"=\"2,1,1\" {\n"
                            "  call void @task()\n  ret void\n}\n"
                            "define internal void @task() { ret void }\n");
  const Json answer = whyAttribute(
      file, "task", "amdgpu-cluster-dims",
      {"--passes", "amdgpu-attributor", "--mcpu", "gfx1250", "--toolchain", scratch.path()});
  EXPECT_EQ(answer["value"], "4,1,1");
  EXPECT_EQ(answer["agrees"], false);
  EXPECT_THAT(textOf(answer), testing::StartsWith("Our replay gives \"2,1,1\", but step 1"));
}

TEST(WhyAttribute, GivesTheHistoryOfAnyAttributeAndLlvmsOwnStates) {
  const Json kept = whyAttribute(inputFile("function-lives.ll"), "root", "nounwind",
                                 {"--passes", "no-op-module,attributor"});
  EXPECT_EQ(kept["reason"], "not-replayed");
  EXPECT_EQ(kept["history"],
            R"([{"step": 2, "pass": "attributor", "before": null, "after": ""}])"_json);
  EXPECT_THAT(lanescope({"why", exampleFile("cluster-dims.ll"), "--function", "sync", "--attribute",
                         "amdgpu-cluster-dims"})
                  .out,
              HasSubstr("AAAMDGPUClusterDims: variable"));
  EXPECT_THAT(lanescope({"why", inputFile("function-lives.ll"), "--passes", "attributor-cgscc",
                         "--function", "root", "--attribute", "nounwind"})
                  .out,
              HasSubstr("AANoUnwind: nounwind"));
}

TEST(WhyValue, TypesEachLinkOfTheChain) {
  EXPECT_EQ(chainOf("join", "%p"), "%p join, %c operand, %tid source");
  EXPECT_EQ(chainOf("join", "%entry"),
            "br i1 %c, label %then, label %merge operand, %c operand, %tid source");
  EXPECT_EQ(chainOf("temporal", "%after"), "%after temporal, %done operand, %tid source");
  EXPECT_EQ(chainOf("cycle", "%inside"), "%inside cycle, %c operand, %tid source");
  EXPECT_EQ(whyValue("temporal", "%tid")["taints"],
            Json({"%done", "br i1 %done, label %exit, label %loop", "%after"}));
}

TEST(WhyValue, SaysWhyASourceIsOneAndWhyAValueIsUniform) {
  for (const auto& [function, value, words, divergent] :
       {std::tuple("join", "%tid", "thread id", true),
        {"sources", "%plain", "without inreg", true},
        {"sources", "%private", "private memory", true},
        {"sources", "%ticket", "atomic", true},
        {"sources", "%called", "is a call", true},
        {"join", "%n", "kernel argument", false},
        {"join", "%first", "readfirstlane", false},
        {"join", "%twice", "operands %first and %n are uniform", false},
        {"sources", "%cell", "inreg", false}}) {
    const Json answer = whyValue(function, value);
    EXPECT_THAT(textOf(answer), HasSubstr(words));
    EXPECT_EQ(answer["divergent"], divergent) << value;
    EXPECT_EQ(answer["chain"].size(), divergent ? 1U : 0U) << value;
  }
}

TEST(WhyValue, SaysThatNvptxTakesEveryCallToBeDivergent) {
  EXPECT_THAT(
      lanescope({"why", "-", "--mtriple", "nvptx64", "--value", "%b"},
                "define ptx_kernel void @k() {\n  %b = call i32 "
                "@llvm.nvvm.read.ptx.sreg.ctaid.x()\n  ret void\n}\n")
          .out,
      HasSubstr("every call to be divergent, but this one gives all threads of a block the same"));
}

TEST(WhyValue, ListsWhatEachStepDidToAnInstruction) {
  const QByteArray module = "define amdgpu_kernel void @f(i32 %n, ptr addrspace(1) %out) {\n"
                            "entry:\n  br label %loop\n"
                            "loop:\n"
                            "  %0 = add i32 %n, 5\n"
                            "  %1 = udiv i32 %n, 8\n"
                            "  store volatile i32 %1, ptr addrspace(1) %out\n"
                            "  br label %loop\n}\n";
  const auto events = [&](const char* value) {
    const Json answer = lanescope({"why", "-", "--json", "--mtriple", "amdgcn", "--step", "0",
                                   "--value", value, "--passes", "dce,loop-mssa(licm),instcombine"},
                                  module)
                            .json();
    std::vector<std::string> all;
    for (const Json& event : answer["history"])
      all.push_back(event["pass"].get<std::string>() + ' ' + event["event"].get<std::string>());
    return all;
  };
  EXPECT_THAT(events("%0"), testing::ElementsAre("input created", "dce deleted"));
  EXPECT_THAT(events("%1"), testing::ElementsAre("input created", "licm moved",
                                                 "instcombine replaced", "instcombine cost"));
}

TEST(Why, NeedsOneQuestionAboutSomethingThatExists) {
  const QString file = inputFile("divergence-kinds.ll");
  for (const QStringList& options : {QStringList{"--function", "join"},
                                     {"--function", "join", "--value", "%nothing"},
                                     {"--value", "%tid"},
                                     {"--function", "join", "--value", "%p", "--attribute", "a"}})
    EXPECT_EQ(lanescope(QStringList{"why", file} + options).status, 2)
        << options.join(' ').toStdString();
}

TEST(Render, ExportsTheCfg) {
  const Scratch scratch;
  for (const char* name : {"a.svg", "a.dot"}) {
    ASSERT_EQ(lanescope({"render", inputFile("divergence-kinds.ll"), "--view", "cfg", "--function",
                         "join", "-o", scratch.path(name)})
                  .status,
              0);
    EXPECT_THAT(contentsOf(scratch.path(name)).replace("\\\n", "").toStdString(),
                testing::AllOf(HasSubstr("reconverges at %merge"),
                               HasSubstr("convergent call under divergent control")));
  }
}

} // namespace
} // namespace lanescope::tests
