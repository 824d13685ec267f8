// The project's own inputs, through pipelines chosen to change a module in every way we know of.
#include "tests/benchmarks/Inputs.h"
#include "tests/differential/Oracle.h"

#include <gtest/gtest.h>

namespace lanescope::tests {
namespace {

struct Case {
  const char* name;
  QString file;
  plan::Invocation invocation;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
void PrintTo(const Case& each, std::ostream* stream) {
  *stream << each.name;
}

plan::Invocation amdgpu(const char* passes, std::vector<std::string> flags = {}) {
  return {
      .passes = passes, .triple = "amdgcn-amd-amdhsa", .cpu = "gfx1250", .flags = std::move(flags)};
}

plan::Invocation plain(const char* passes, std::vector<std::string> flags = {}) {
  return {.passes = passes, .flags = std::move(flags)};
}

std::vector<Case> cases() {
  const QString shapes = inputFile("module-shapes.ll");
  const QString quiet = inputFile("quiet-changes.ll");
  const QString lives = inputFile("function-lives.ll");
  const QString kernel = exampleFile("optimise.ll");
  return {
      {"Attributor", exampleFile("cluster-dims.ll"), amdgpu("amdgpu-attributor")},
      {"Structurize", exampleFile("divergence.ll"),
       amdgpu("instcombine,unify-loop-exits,structurizecfg")},
      {"AmdgpuO3", kernel, amdgpu("default<O3>")},
      {"AmdgpuLto", kernel, amdgpu("lto<O2>")},
      {"WithFeatures",
       kernel,
       {.passes = "default<O2>",
        .triple = "amdgcn--",
        .cpu = "gfx1030",
        .features = "+wavefrontsize64"}},
      {"FurtherFlags", kernel,
       amdgpu("default<O3>",
              {"-inline-threshold=-1000", "-aa-pipeline=basic-aa", "-unroll-threshold=0"})},
      {"WithDebugInfo", kernel, amdgpu("debugify,default<O3>,strip")},
      {"DebugInfoStripped", kernel,
       amdgpu("debugify,function(sroa,dce),strip-nonlinetable-debuginfo")},
      {"Nvptx", lives, {.passes = "default<O3>", .triple = "nvptx64-nvidia-cuda", .cpu = "sm_90"}},
      {"X86",
       shapes,
       {.passes = "default<O3>", .triple = "x86_64-unknown-linux-gnu", .cpu = "skylake"}},
      {"Renamed", shapes, plain("metarenamer,function(instnamer),name-anon-globals,strip")},
      {"Internalized", shapes,
       plain("internalize,globalopt,constmerge,mergefunc,globaldce,strip-dead-prototypes")},
      {"TypesVanish", shapes, plain("sroa,instcombine,simplifycfg<switch-to-lookup>")},
      {"Instrumented",
       shapes,
       {.passes = "pgo-instr-gen,instrprof,asan", .triple = "x86_64-unknown-linux-gnu"}},
      {"Alignment", quiet, plain("infer-alignment")},
      {"Flags", quiet, plain("correlated-propagation")},
      {"GlobalsFromAFunctionPass",
       quiet,
       {.passes = "instcombine<no-verify-fixpoint>", .triple = "x86_64-unknown-linux-gnu"}},
      {"Metadata", quiet, amdgpu("amdgpu-annotate-uniform,amdgpu-lower-kernel-arguments")},
      {"SharedExpression", quiet, amdgpu("infer-address-spaces")},
      {"Attributes", quiet, plain("inferattrs,function-attrs,attributor")},
      {"Inlined", lives, plain("inline")},
      {"Rebuilt", lives, plain("cgscc(argpromotion),deadargelim,cgscc(attributor-cgscc)")},
      {"Outlined", lives, plain("loop-extract,hotcoldsplit,partial-inliner")},
      {"LoopDeleted", lives, plain("function(loop(indvars,loop-deletion)),verify")},
  };
}

class OwnInput : public testing::TestWithParam<Case> {};

TEST_P(OwnInput, EqualsOpt) {
  const Compared compared = expectSameAsOpt(GetParam().file, GetParam().invocation);
  EXPECT_GT(compared.changedSteps, 0U);
  EXPECT_GT(compared.instructions, 0U);
}

// In a large module the recorder looks only around the unit that a pass ran on.
class LargeInput : public OwnInput {};

TEST_P(LargeInput, EqualsOpt) {
  QByteArray module = contentsOf(GetParam().file) + "\n!ballast = !{!9000}\n";
  for (int node = 9000; node < 11100; ++node)
    module += QString("!%1 = !{!%2}\n").arg(node).arg(node + 1).toUtf8();
  const Scratch scratch;
  const QString file = scratch.write("large.ll", module + "!11100 = !{}\n");
  EXPECT_GT(expectSameAsOpt(file, GetParam().invocation).changedSteps, 0U);
}

INSTANTIATE_TEST_SUITE_P(, OwnInput, testing::ValuesIn(cases()), testing::PrintToStringParamName());

/// One whole default pipeline is enough, since opt's dumps of a large module are slow.
std::vector<Case> largeCases() {
  std::vector<Case> all = cases();
  std::erase_if(all, [](const Case& each) {
    return each.invocation.passes.value_or("").find("<O") != std::string::npos &&
           each.name != std::string_view("Nvptx");
  });
  return all;
}

INSTANTIATE_TEST_SUITE_P(, LargeInput, testing::ValuesIn(largeCases()),
                         testing::PrintToStringParamName());

// A large function is printed block by block, and only where it has changed. Without names, each
// insertion also renumbers the blocks that it left alone.
TEST(ManyLoops, EqualOptAfterEveryStep) {
  const Scratch scratch;
  const QByteArray loops =
      loopsOf(25).replace("  br i1 ", "  call void @note(i32 %n) nounwind\n  call void asm "
                                      "sideeffect \"; %0 $0\", \"v\"(i32 %id)\n  br i1 ");
  const QString file = scratch.write("loops.ll", loops + "declare void @note(i32)\n");
  const std::string work = "function(loop-mssa(licm,indvars,loop-rotate),instcombine<no-verify-"
                           "fixpoint>,simplifycfg,dce)";
  for (const char* first :
       {"", "strip,", "strip,debugify,", "function(loop-mssa(licm)),metarenamer,"})
    EXPECT_GT(expectSameAsOpt(file, amdgpu((first + work).c_str())).changedSteps, 25U) << first;
}

TEST(ManyLoops, DraftsGetOptsFactsWhenTheyAreLookedAt) {
  const Scratch scratch;
  const QString file = scratch.write("loops.ll", loopsOf(110));
  const plan::Invocation invocation = amdgpu("function(loop-mssa(licm))");
  const auto trace = record(file, invocation);
  const trace::SymbolId kernel = trace->step(trace->lastStep()).unit.function;
  const trace::StepIndex late(trace->lastStep().value - 5);
  ASSERT_TRUE(trace->versionAt(kernel, late)->draft);
  EXPECT_TRUE(trace->versionAt(kernel, trace->lastStep())->analysed);

  EXPECT_GT(expectSameAsOpt(file, invocation).changedSteps, 100U);
  EXPECT_GT(expectSameFacts(file, invocation, QString::number(late.value)), 700U);

  const QString saved =
      scratch.write("a.lanescope", QByteArray::fromStdString(trace->store().bytes()));
  const QStringList show{"--function", "k", "--json", "--step", QString::number(late.value)};
  EXPECT_EQ(lanescope(QStringList{"show", saved} + show).json().at("functions"),
            lanescope(QStringList{"show", file, "--passes", "function(loop-mssa(licm))", "--mcpu",
                                  "gfx1250"} +
                      show)
                .json()
                .at("functions"));
}

TEST(Facts, EqualOptAfterEveryChangedStep) {
  const QString file = exampleFile("optimise.ll");
  const plan::Invocation invocation = amdgpu("default<O1>");
  const auto trace = record(file, invocation);
  ASSERT_GT(trace->stepCount(), 100U);
  for (trace::StepIndex step(0); step <= trace->lastStep(); ++step.value)
    if (step.value == 0 || trace->step(step).changed) {
      EXPECT_GT(expectSameFacts(file, invocation, QString::number(step.value)), 0U) << step.value;
    }
}

TEST(Bitcode, EqualsOpt) {
  const Scratch scratch;
  ASSERT_EQ(
      llvmTool("llvm-as", {exampleFile("optimise.ll"), "-o", scratch.path("kernel.bc")}).status, 0);
  EXPECT_GT(expectSameAsOpt(scratch.path("kernel.bc"), amdgpu("default<O2>")).changedSteps, 0U);
}

} // namespace
} // namespace lanescope::tests
