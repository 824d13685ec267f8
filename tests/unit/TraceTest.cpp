#include "core/explain/CallGraph.h"
#include "core/text/ModuleText.h"
#include "core/trace/Codec.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QFile>

namespace lanescope::tests {
namespace {

using namespace trace;

SymbolId functionAt(const Trace& trace, std::size_t step, std::string_view name) {
  return text::Names(trace, StepIndex(step)).findFunction(name);
}

TEST(Trace, OpensFromItsFileAloneWithEveryStep) {
  const Scratch scratch;
  const QString input = scratch.write("kernel.ll", contentsOf(exampleFile("optimise.ll")));
  const plan::Invocation invocation{.passes = "default<O2>", .triple = "amdgcn-amd-amdhsa"};
  const std::string expected =
      llvmTool("opt", toQt(invocation.arguments()) + QStringList{"-S", input}).out;
  const auto recorded = record(input, invocation);
  ASSERT_TRUE(QFile::remove(input));

  const Trace opened{Store(recorded->store().bytes())};
  EXPECT_EQ(opened.outcome(), Outcome::Finished);
  ASSERT_EQ(opened.stepCount(), recorded->stepCount());
  EXPECT_EQ(text::ModuleText(opened, opened.lastStep()).whole(), expected);
  for (StepIndex step(0); step <= opened.lastStep(); ++step.value) {
    EXPECT_EQ(opened.effect(step), recorded->effect(step));
    EXPECT_EQ(opened.notes(step).size(), recorded->notes(step).size());
  }
}

TEST(Trace, ACallGraphThatFollowsTheStepsEqualsOneMadeAnew) {
  const auto trace =
      record(exampleFile("cluster-dims.ll"),
             {.passes = "default<O3>", .triple = "amdgcn-amd-amdhsa", .cpu = "gfx1250"});
  const auto factsOf = [](const explain::CallGraph& graph) {
    std::vector<std::tuple<const Version*, std::string, bool, bool, bool, std::set<SymbolId>>> all;
    for (const explain::FunctionFacts& each : graph.functions())
      all.emplace_back(each.version, each.clusterDims.spelling(), each.convergent, each.recursive,
                       each.callsIndirectly, std::set(each.callers.begin(), each.callers.end()));
    return all;
  };
  int followed = 0;
  for (const StepIndex step : trace->changedSteps())
    for (const auto& [from, to] : {std::pair(stepBefore(step), step), {step, stepBefore(step)}})
      if (explain::CallGraph graph(*trace, from); graph.follow(*trace, from, to)) {
        EXPECT_EQ(factsOf(graph), factsOf({*trace, to})) << step.value;
        ++followed;
      }
  EXPECT_GT(followed, 20);
}

TEST(Trace, RefusesWhatIsNotATrace) {
  const Scratch scratch;
  EXPECT_THROW(Store(std::string(2000, 'x')), TraceError);
  const std::string bytes = encode(Batch{.strings = {"one", "two"}});
  for (std::size_t length = 0; length < bytes.size(); ++length)
    EXPECT_THROW(decode<Batch>(bytes.substr(0, length)), TraceError) << length;
}

TEST(Trace, WaitsForTheRestOfAPacket) {
  const std::string whole = frame({"batch", {{BlobId(4), "blob"}}});
  std::string_view part(whole.data(), whole.size() - 1);
  EXPECT_FALSE(unframe(part));
  EXPECT_EQ(part.size(), whole.size() - 1);
  std::string_view all = whole;
  EXPECT_EQ(unframe(all).value_or(Packet()).blobs.at(0).bytes, "blob");
  EXPECT_TRUE(all.empty());
}

TEST(Trace, FollowsAFunctionThroughARenameAndARebuild) {
  const auto trace = record(inputFile("function-lives.ll"),
                            {.passes = "deadargelim,cgscc(argpromotion),metarenamer"});
  for (const char* name : {"spare_argument", "by_pointer", "root"}) {
    const Version* last = trace->versionAt(functionAt(*trace, 0, name), trace->lastStep());
    ASSERT_TRUE(last) << name;
    EXPECT_NE(last->name, name);
    EXPECT_FALSE(last->declaration);
  }
  const SymbolId spare = functionAt(*trace, 0, "spare_argument");
  EXPECT_EQ(trace->body(*trace->versionAt(spare, StepIndex(1))).arguments.size(), 1U);
}

TEST(Trace, AnInstructionKeepsItsIdThroughRenumberingAndReplacement) {
  const Scratch scratch;
  const auto trace = record(scratch.write("a.ll", "define i32 @f(i32 %0) {\n"
                                                  "  %2 = add i32 %0, 0\n"
                                                  "  %3 = mul i32 %2, 8\n"
                                                  "  ret i32 %3\n"
                                                  "}\n"),
                            {.passes = "instcombine"});
  const SymbolId function = functionAt(*trace, 0, "f");
  const auto before = trace->identities(*trace->stateAt(function, StepIndex(0)));
  // The add is gone, a shift has taken the multiplication's place, and it is now %2.
  EXPECT_THAT(trace->identities(*trace->stateAt(function, StepIndex(1))),
              testing::ElementsAre(before.at(1), before.at(2)));
}

TEST(Trace, StoresTextThatComesBackOnlyOnce) {
  const auto looped =
      record(exampleFile("divergence.ll"), {.passes = "lcssa,instsimplify,lcssa,instsimplify"});
  const auto history = looped->history(functionAt(*looped, 0, "collatz"));
  ASSERT_EQ(history.size(), 5U);
  EXPECT_NE(history[1].version, history[2].version);
  EXPECT_EQ(history[2].version, history[4].version);
}

TEST(CallGraph, KnowsRecursionTakenAddressesAndDivergentCalls) {
  const auto trace = record(inputFile("graph-kinds.ll"), {.triple = "amdgcn-amd-amdhsa"});
  const explain::CallGraph graph(*trace, StepIndex(0));
  std::map<std::string, std::string> found;
  for (const explain::FunctionFacts& function : graph.functions()) {
    std::string& facts = found[function.name];
    facts += std::string(function.recursive ? "R" : "") + (function.addressTaken ? "&" : "") +
             (function.callsIndirectly ? "*" : "");
    for (const Call& call : function.version->calls)
      if (call.underDivergentControl)
        facts += ' ' + graph.find(call.callee)->name;
  }
  EXPECT_EQ(found, (std::map<std::string, std::string>{{"kernel", "* some_lanes nested"},
                                                       {"ping", "R"},
                                                       {"pong", "R"},
                                                       {"pointed_at", "&"},
                                                       {"exported", ""},
                                                       {"some_lanes", ""},
                                                       {"nested", ""},
                                                       {"all_lanes", ""},
                                                       {"llvm.amdgcn.workitem.id.x", ""}}));
}

TEST(ClusterDims, ReadsTheAttributeAsLlvmDoes) {
  const auto read = [](const char* name, const char* value) {
    const auto dims = explain::clusterDimsOf({{{name, value}}});
    return dims.malformed ? "malformed" : dims.spelling();
  };
  EXPECT_EQ(read("amdgpu-cluster-dims", "0,0,0"), "none");
  EXPECT_EQ(read("amdgpu-cluster-dims", "1024,1024,1024"), "variable");
  EXPECT_EQ(read("amdgpu-cluster-dims", " 2, 0x10 ,010"), "2,16,8");
  EXPECT_EQ(read("amdgpu-cluster-dims", "1024,1,1"), "1024,1,1");
  for (const char* bad : {"", "2,2", "1,2,3,4", "a,b,c", "-1,1,1"})
    EXPECT_EQ(read("amdgpu-cluster-dims", bad), "malformed") << bad;
  EXPECT_EQ(read("nvvm.cluster_dim", "4,2"), "4,2,1");
  EXPECT_EQ(read("other", "4,2,1"), "unknown");
}

} // namespace
} // namespace lanescope::tests
