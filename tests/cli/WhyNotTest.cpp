// Remarks, costs, and why an optimisation did not happen.
#include "tests/support/GpuSource.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

struct Missed {
  const char* topic;
  const char* marker;
  const char* obstacle;
  const char* remedy;
  /// The remedy, as an edit.
  const char* before;
  const char* after;
  const char* function;
  /// In opt's result until the edit is made or, after a `+`, only from then on.
  const char* sign;
};

class WhyNot : public TestWithParam<Missed> {
protected:
  void SetUp() override { hideVendorSdks(); }

  std::string optimised(const QByteArray& source) const {
    const std::string plain =
        lanescope({"ir", scratch_.write("k.cu", source), "--mcpu", "sm_90", "--step", "0"}).out;
    const std::string whole = llvmTool("opt", {"-passes=default<O3>,infer-address-spaces", "-S"},
                                       QByteArray::fromStdString(plain))
                                  .out;
    const std::size_t start = whole.rfind(
        "\ndefine", whole.find('\n', whole.find(std::string("void @") + GetParam().function)) - 1);
    return start == std::string::npos ? "" : whole.substr(start, whole.find("\n}", start) - start);
  }

  Scratch scratch_;
};

TEST_P(WhyNot, ItsRemedyLetsTheOptimisationHappen) {
  const Missed& missed = GetParam();
  QByteArray source = contentsOf(inputFile("missed.cu"));
  const auto line = source.left(source.indexOf(missed.marker)).count('\n') + 1;
  const Json all = lanescope({"why", inputFile("missed.cu"), "--mcpu", "sm_90", "--line",
                              QString::number(line), "--json"})
                       .json()["missed"];
  const auto found =
      std::ranges::find_if(all, [&](const Json& each) { return each["what"] == missed.topic; });
  ASSERT_NE(found, all.end()) << all;
  EXPECT_THAT(found->at("text").get<std::string>(), HasSubstr(missed.obstacle));
  EXPECT_THAT(found->at("remedy").get<std::string>(), HasSubstr(missed.remedy));

  const bool comes = *missed.sign == '+';
  const auto shows = [&] {
    return optimised(source).find(missed.sign + (comes ? 1 : 0)) != std::string::npos;
  };
  EXPECT_EQ(shows(), !comes);
  source.replace(missed.before, missed.after);
  EXPECT_EQ(shows(), comes);
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, WhyNot,
    Values(Missed{"unroll", "// loop", "threshold", "#pragma unroll", "  for (int i = 0; i < 400",
                  "#pragma unroll\n  for (int i = 0; i < 400", "longLoop", " phi "},
           Missed{"vectorize", "// vector", "LLVM says", "vectorize_width(2)",
                  "  for (int i = 0; i < n",
                  "#pragma clang loop vectorize_width(2)\n  for (int i = 0; i < n", "doubling",
                  "+<2 x float>"},
           Missed{"inline", "// call", "noinline", "`__noinline__` off", "__noinline__", "",
                  "calling", "@_Z4cubef"},
           Missed{"promote", "// variable", "volatile", "`volatile` off", "volatile", "", "keeping",
                  "alloca"},
           Missed{"address-space", "// pointer", "is an argument", "__forceinline__",
                  "__attribute__((noinline))", "__forceinline__", "pointing",
                  "+store float 0.000000e+00, ptr addrspace(3)"}),
    [](const TestParamInfo<Missed>& each) { return std::string(each.param.function); });

TEST(Remarks, HaveTheLinesAndWordsThatClangGivesThem) {
  hideVendorSdks();
  const QString file = inputFile("missed.cu");
  const std::string said =
      llvmTool("clang",
               {"-x", "cuda", "--offload-device-only", "--offload-arch=sm_90", "-nogpuinc",
                "-nogpulib", "-isystem", ownHeaders(), "-include", "cuda_runtime.h", "-O3", "-S",
                "-o", "/dev/null", "-Rpass=loop-unroll", "-Rpass-missed=inline", file})
          .err;
  std::set<std::pair<int, QString>> theirs;
  for (const auto& match : QRegularExpression(R"(missed\.cu:(\d+):\d+: remark: (\S+ \S+ \S+))")
                               .globalMatch(QString::fromStdString(said)))
    theirs.emplace(match.captured(1).toInt(), match.captured(2));
  std::set<std::pair<int, QString>> ours;
  const Json listed = lanescope({"remarks", file, "--mcpu", "sm_90", "--lower", "--json"}).json();
  for (const Json& remark : listed["remarks"])
    if (remark["line"].is_number())
      ours.emplace(remark["line"].get<int>(),
                   QString::fromStdString(remark["message"].get<std::string>()).section(' ', 0, 2));
  EXPECT_GE(theirs.size(), 4U) << said;
  EXPECT_THAT(ours, IsSupersetOf(theirs));
  EXPECT_THAT(lanescope({"remarks", file, "--mcpu", "gfx942", "--lower"}).out,
              ContainsRegex("doubling:32 +VGPRs Spill: 0"));
}

Json whyCost(const QByteArray& body, const QString& cpu, const QString& value) {
  return lanescope({"why", "-", "--mtriple", "amdgcn-amd-amdhsa", "--mcpu", cpu, "--cost", value,
                    "--json"},
                   body)
      .json();
}

TEST(WhyCost, NamesTheUserThatMakesItFree) {
  const Json why = whyCost(R"(define float @f(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
})",
                           "gfx1250", "%product");
  EXPECT_EQ(why["cost"]["throughput"], 0);
  EXPECT_EQ(why["because"], Json::array({"%sum"}));
}

TEST(WhyCost, NamesLegalisationAndTheCpusOnWhichItDiffers) {
  const QByteArray wide = "define <8 x double> @f(<8 x double> %a) {\n  %x = fmul <8 x double> %a, "
                          "%a\n  ret <8 x double> %x\n}\n";
  const std::string said = llvmTool("opt",
                                    {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942",
                                     "-passes=print<cost-model>", "-disable-output"},
                                    wide)
                               .err;
  const std::string there = QRegularExpression(R"(cost of (\d+))")
                                .match(QString::fromStdString(said))
                                .captured(1)
                                .toStdString();
  EXPECT_THAT(whyCost(wide, "gfx900", "%x")["text"].get<std::string>(),
              ContainsRegex("gfx942[^;]* it would cost " + there + "[;.]"));
  EXPECT_THAT(whyCost("define i128 @f(i128 %a) {\n  %x = add i128 %a, %a\n  ret i128 %x\n}\n",
                      "gfx900", "%x")["text"]
                  .get<std::string>(),
              HasSubstr("no i128. Legalisation makes 2 of i64"));
}

TEST(Convergence, ThePassThatCopiesAnUnmarkedBarrierIsNamed) {
  const QByteArray module = R"(target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p, i1 %first) {
entry:
  br i1 %first, label %write, label %meet
write:
  store volatile i32 1, ptr %p
  br label %meet
meet:
  call void @wait()
  br i1 %first, label %done, label %read
read:
  %seen = load volatile i32, ptr %p
  br label %done
done:
  ret void
}
define void @wait() noinline MARK {
  call void @llvm.nvvm.barrier0()
  ret void
})";
  const auto warnings = [&](const char* mark) {
    return lanescope({"steps", "-", "--passes", "simplifycfg", "--json"},
                     QByteArray(module).replace("MARK", mark))
        .json()["steps"][1]
        .value("warnings", Json::array())
        .dump();
  };
  EXPECT_THAT(warnings(""), AllOf(HasSubstr("wait"), HasSubstr("convergent")));
  EXPECT_EQ(warnings("convergent"), "[]");
}

TEST(Overview, NamesTheFewStepsThatMattered) {
  hideVendorSdks();
  const std::string told = lanescope({"steps", inputFile("missed.cu"), "--overview"}).out;
  EXPECT_THAT(told, AllOf(HasSubstr("sroa"), HasSubstr("loop-unroll")));
  EXPECT_LE(std::ranges::count(told, '\n'), 50);
}

TEST(WhyOfSource, SpeaksOfVariablesAndLinesAndKeepsIrNamesInItsChain) {
  hideVendorSdks();
  const Scratch scratch;
  const QString file = scratch.write(
      "k.cu",
      "__global__ void k(int* out) {\n  int twice = threadIdx.x * 2;\n  out[0] = twice;\n}\n");
  const Json why =
      lanescope({"why", file, "--step", "last", "--function", "k", "--value", "%mul", "--json"})
          .json();
  EXPECT_THAT(
      why["text"].get<std::string>(),
      StartsWith("twice on line 2 (%mul) is divergent because of threadIdx.x on line 2 (%0)"));
  EXPECT_THAT(why["chain"][0].dump(), HasSubstr("\"%mul\""));
}

TEST(Callbacks, AreReplayedAsTheAttributorFollowsThem) {
  const QByteArray module = R"(target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k() "amdgpu-cluster-dims"="2,2,1" {
  call void @broker(ptr @work, ptr null)
  ret void
}
define internal void @work(ptr %data) {
  ret void
}
declare !callback !0 void @broker(ptr, ptr)
!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
)";
  const QStringList run{"-", "-mcpu=gfx1250", "-passes=amdgpu-attributor"};
  const Json why = lanescope(QStringList{"why", "--function", "work", "--attribute",
                                         "amdgpu-cluster-dims", "--json"} +
                                 run,
                             module)
                       .json();
  const Json real =
      lanescope({"show", "-", "--json"},
                QByteArray::fromStdString(llvmTool("opt", run + QStringList{"-S"}, module).out))
          .json();
  EXPECT_EQ(why["replayed"], functionIn(real, "work")["attributes"].at("amdgpu-cluster-dims"));
  EXPECT_EQ(why["origins"], Json::array({"k"}));
}

} // namespace
} // namespace lanescope::tests
