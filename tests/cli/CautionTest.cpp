// Values that LLVM calls divergent, although no lane can differ in them.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QDir>

namespace lanescope::tests {
namespace {

using namespace testing;

Json instructionWith(const Json& function, const std::string& words) {
  for (const Json& instruction : function["instructions"])
    if (instruction["text"].get<std::string>().find(words) != std::string::npos)
      return instruction;
  throw std::runtime_error("no instruction has " + words);
}

Json why(const char* function, const char* value) {
  return lanescope(
             {"why", inputFile("caution.ll"), "--json", "--function", function, "--value", value})
      .json();
}

TEST(Caution, IsMarkedOnJustTheValuesInWhichNoLaneCanDiffer) {
  const Scratch scratch;
  const QString saved = scratch.path("a.lanescope");
  ASSERT_EQ(lanescope({"record", inputFile("caution.ll"), "-o", saved}).status, 0);
  for (const QStringList& source : {QStringList{inputFile("caution.ll")},
                                    {saved},
                                    {inputFile("caution.ll"), "--toolchain", llvmToolsFolder()}}) {
    const Json shown = lanescope(QStringList{"show", "--json"} + source).json();
    int marked = 0;
    for (const Json& function : shown["functions"])
      for (const Json& each : function["instructions"])
        if (each["name"].is_string() && !each["name"].get<std::string>().empty()) {
          const bool differs = each["name"].get<std::string>().starts_with("%differs");
          EXPECT_EQ(each["divergent"] == true && each["onlyCaution"] == false, differs)
              << each["text"];
          marked += each["onlyCaution"] == true && each["divergent"] == true ? 1 : 0;
        }
    EXPECT_EQ(marked, 15) << source.join(' ').toStdString();
  }
}

TEST(Caution, PutsNoBarrierUnderDivergentControl) {
  const Json halves =
      functionIn(lanescope({"show", inputFile("caution.ll"), "--json"}).json(), "halves");
  EXPECT_EQ(instructionWith(halves, "barrier.cta.sync")["underDivergentControl"], false);
  EXPECT_EQ(instructionWith(halves, "bar.warp.sync")["underDivergentControl"], true);
  EXPECT_EQ(instructionWith(halves, "br i1 %more")["divergent"], true);
  EXPECT_EQ(instructionWith(halves, "br i1 %more")["onlyCaution"], true);
  EXPECT_THAT(lanescope({"show", inputFile("caution.ll"), "--function", "halves"}).out,
              AllOf(ContainsRegex("div\\*[^\n]*%half = "), HasSubstr("* Only LLVM's caution")));
}

TEST(Caution, ALoopOverTheBlocksSizeInCudaKeepsItsLanesTogether) {
  hideVendorSdks();
  const Scratch scratch;
  const auto barrierIsAtRisk = [&](const QByteArray& start) {
    const QString file =
        scratch.write("a.cu", "__global__ void widen(int* cells) {\n"
                              "  for (unsigned step = " +
                                  start +
                                  "; step < blockDim.x; step *= 2) {\n"
                                  "    if (threadIdx.x >= step) cells[threadIdx.x] += step;\n"
                                  "    __syncthreads();\n  }\n}\n");
    const Json shown = lanescope({"show", file, "--json", "--function", "widen"}).json();
    return instructionWith(shown["functions"][0], "llvm.nvvm.barrier")["underDivergentControl"];
  };
  EXPECT_EQ(barrierIsAtRisk("blockIdx.x + 1"), false);
  EXPECT_EQ(barrierIsAtRisk("threadIdx.x + 1"), true);
}

TEST(Caution, WhyKeepsTheVerdictAndPrefersARealSource) {
  const Json last = why("halves", "%last");
  EXPECT_EQ(last["divergent"], true);
  EXPECT_EQ(last["onlyCaution"], true);
  EXPECT_EQ(last["chain"].back()["value"], "%size");
  EXPECT_THAT(last["text"].get<std::string>(),
              HasSubstr("only LLVM's caution: no lane can differ"));
  // %block is as near, and comes first.
  const Json mixed = why("calls", "%differs.least");
  EXPECT_EQ(mixed["onlyCaution"], false);
  EXPECT_THAT(mixed["text"].get<std::string>(), Not(HasSubstr("caution")));
  EXPECT_EQ(why("halves", "%differs.works")["chain"].back()["value"], "%differs.thread");
}

TEST(Caution, EachSourceGetsItsOwnCauseInItsMakersWords) {
  for (const auto& [function, value, words] :
       {std::tuple("calls", "%block", "gives all threads of a block the same"),
        {"calls", "%assembled", "gives all threads of a block the same"},
        {"calls", "%broadcast", "gives all lanes one result"},
        {"calls", "%differs.thread", "may differ between lanes"},
        {"loads", "%first", "but this one cannot"},
        {"loads", "%differs.atomic", "generic pointer, which may point to local memory"},
        {"loads", "%differs.ticket", "atomic update"},
        {"helper", "%differs.passed", "not a kernel"}})
    EXPECT_THAT(why(function, value)["text"].get<std::string>(),
                AllOf(HasSubstr(words), Not(HasSubstr("inreg"))));
}

} // namespace
} // namespace lanescope::tests
