// The commands, flags and JSON fields that programs rely on.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QImage>
#include <QStringEncoder>
#include <QXmlStreamReader>

namespace lanescope::tests {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

QString clusters() {
  return exampleFile("cluster-dims.ll");
}

QStringList textsInSvg(const QString& file) {
  QStringList texts;
  QXmlStreamReader reader(contentsOf(file));
  while (!reader.atEnd())
    if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
      texts << reader.readElementText();
  EXPECT_FALSE(reader.hasError()) << reader.errorString().toStdString();
  return texts;
}

TEST(Steps, ListsTheInputAndEachPassRun) {
  Json listed =
      lanescope({"steps", inputFile("quiet-changes.ll"), "--passes", "infer-alignment", "--json"})
          .json();
  EXPECT_EQ(listed["schema"], 1);
  EXPECT_EQ(listed["outcome"], "finished");
  ASSERT_EQ(listed["steps"].size(), 8U);
  EXPECT_GT(listed["steps"][1]["seconds"], 0);
  for (Json& step : listed["steps"])
    step.erase("seconds");
  EXPECT_EQ(listed["steps"][0], R"({"index": 0, "pass": "input", "class": "", "unit": "module",
      "unitKind": "module", "language": "llvm", "changed": false})"_json);
  EXPECT_EQ(listed["steps"][1],
            R"({"index": 1, "pass": "infer-alignment", "class": "InferAlignmentPass",
      "unit": "alignment", "unitKind": "function", "language": "llvm", "changed": true})"_json);
  const Json changed = lanescope({"steps", inputFile("quiet-changes.ll"), "-passes=infer-alignment",
                                  "--changed", "--json"})
                           .json();
  EXPECT_EQ(changed["steps"].size(), 1U);
}

TEST(Steps, NameAPassThatLlvmsRegistryHasWrong) {
  EXPECT_EQ(lanescope({"steps", clusters(), "--passes", "structurizecfg", "--json"})
                .json()["steps"][1]["pass"],
            "structurizecfg");
}

TEST(Steps, AreOnlyTheInputWithoutAPipeline) {
  EXPECT_EQ(lanescope({"steps", clusters(), "--run", "none", "--json"}).json()["steps"].size(), 1U);
}

TEST(Steps, KeepAVerifierAndAPrinterThatTheUserAskedFor) {
  for (const char* flag : {"-disable-verify=false", "-disable-verify"}) {
    const Json steps =
        lanescope({"steps", clusters(), "--passes", "print,verify", "--json", "--", flag})
            .json()["steps"];
    ASSERT_EQ(steps.size(), 3U) << flag;
    EXPECT_THAT(steps[1]["output"].get<std::string>(),
                HasSubstr("define amdgpu_kernel void @blur"));
    EXPECT_EQ(steps[2]["pass"], "verify");
  }
}

TEST(Steps, OwnWhatTheyPrintAndRemark) {
  const QStringList flags{inputFile("function-lives.ll"),
                          "-passes=cgscc(inline),function(print<domtree>)"};
  const Json steps = lanescope(QStringList{"steps", "--json"} + flags).json()["steps"];
  std::string remarks;
  std::string output;
  for (const Json& step : steps) {
    for (const Json& remark : step.value("remarks", Json::array()))
      if (remark["kind"] == "passed") {
        EXPECT_EQ(step["pass"], "inline");
        remarks += "remark: <unknown>:0:0: " + remark["message"].get<std::string>() + '\n';
      }
    if (step["pass"] == "print<domtree>") {
      EXPECT_THAT(step["output"].get<std::string>(),
                  HasSubstr("function: " + step["unit"].get<std::string>() + '\n'));
      output += step["output"];
    }
  }
  ASSERT_THAT(remarks, HasSubstr("'tiny' inlined into 'root'"));
  EXPECT_EQ(remarks + output,
            llvmTool("opt", flags + QStringList{"-disable-output", "-pass-remarks=inline"}).err);
}

TEST(Steps, KeepAReportThatLlvmPrintsAsItEnds) {
  const Json steps =
      lanescope({"steps", clusters(), "--json", "--", "-time-passes"}).json()["steps"];
  EXPECT_THAT(steps.back().value("output", ""), HasSubstr("Pass execution timing report"));
}

TEST(Ir, TakesOptsSpellingsAndStandardInput) {
  const QStringList flags{"-O3",          "-mtriple",      "amdgcn-amd-amdhsa",
                          "-mcpu=gfx90a", "-mattr=-xnack", "-S"};
  const QByteArray module = contentsOf(inputFile("function-lives.ll"));
  EXPECT_EQ(lanescope(QStringList{"ir", "-"} + flags, module).out,
            llvmTool("opt", flags, module).out);
}

TEST(Ir, PrintsAnEarlierStepOrOneFunction) {
  const QString file = inputFile("module-shapes.ll");
  const std::string stripped = llvmTool("opt", {"-S", "-passes=name-anon-globals", file}).out;
  EXPECT_EQ(lanescope({"ir", file, "--passes", "name-anon-globals,strip", "--step", "1"}).out,
            stripped);
  const std::string function =
      lanescope({"ir", file, "--passes", "name-anon-globals", "--function", "together"}).out;
  EXPECT_THAT(function, testing::StartsWith("define linkonce_odr i32 @together("));
  EXPECT_THAT(function, testing::EndsWith("}\n"));
  EXPECT_THAT(stripped, HasSubstr(function));
}

TEST(Ir, ReadsFilesAsWindowsSavesThem) {
  const Scratch scratch;
  const QByteArray clean = contentsOf(clusters());
  const QByteArray crlf = QByteArray(clean).replace("\n", "\r\n");
  const std::string expected = lanescope({"ir", scratch.write("a.ll", clean)}).out;
  ASSERT_THAT(expected, HasSubstr("1024,1024,1024"));
  const QByteArray utf16 =
      QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(crlf));
  for (const QByteArray& saved : {crlf, "\xEF\xBB\xBF" + clean, utf16})
    EXPECT_EQ(lanescope({"ir", scratch.write("a.ll", saved)}).out, expected);
}

TEST(Show, GivesTheLatticeBeforeAndAfterThePass) {
  const Json before = lanescope({"show", clusters(), "--step", "0", "--json"}).json();
  const Json after = lanescope({"show", clusters(), "--json"}).json();
  EXPECT_EQ(functionIn(before, "wrap")["clusterDims"]["kind"], "unknown");
  EXPECT_EQ(functionIn(after, "wrap")["clusterDims"],
            R"({"kind": "fixed", "dims": [2, 2, 1]})"_json);
  EXPECT_EQ(functionIn(after, "pattern")["clusterDims"]["kind"], "none");
  EXPECT_EQ(functionIn(after, "publish")["clusterDims"]["kind"], "unknown");
  const Json sync = functionIn(after, "sync");
  EXPECT_EQ(sync["clusterDims"]["kind"], "variable");
  EXPECT_EQ(sync["attributes"]["amdgpu-cluster-dims"], "1024,1024,1024");
  EXPECT_EQ(sync["attributes"]["convergent"], "");
  EXPECT_EQ(sync["convergent"], true);
}

TEST(Show, GivesEachInstructionItsFacts) {
  const Json functions =
      lanescope({"show", clusters(), "--function", "blur", "--json"}).json()["functions"];
  ASSERT_EQ(functions.size(), 1U);
  const Json& blur = functions[0];
  EXPECT_EQ(blur["kernel"], true);
  EXPECT_EQ(blur["declaration"], false);
  EXPECT_EQ(blur["callees"], Json({"llvm.amdgcn.workitem.id.x", "load_tile", "sync"}));
  EXPECT_EQ(blur["arguments"][1], R"({"name": "%width", "divergent": false})"_json);
  EXPECT_EQ(blur["instructions"][1],
            R"({"name": "%inside", "text": "%inside = icmp ult i32 %x, %width",
      "block": "entry", "divergent": true, "onlyCaution": false, "convergent": false,
      "underDivergentControl": false,
      "cost": {"throughput": 1, "codeSize": 1, "latency": 1, "sizeLatency": 1}})"_json);
  EXPECT_EQ(blur["instructions"][3]["underDivergentControl"], true);
  EXPECT_EQ(blur["instructions"][7]["convergent"], true);
}

TEST(Show, TellsInvalidFromUnknown) {
  const Json shown =
      lanescope({"show", "-", "--json", "--mtriple", "aarch64", "--mattr", "+sve"},
                "declare <vscale x 2 x double> @llvm.sin.nxv2f64(<vscale x 2 x double>)\n"
                "define void @f(<vscale x 2 x double> %x) {\n"
                "  %y = call <vscale x 2 x double> @llvm.sin.nxv2f64(<vscale x 2 x double> %x)\n"
                "  ret void\n}\n")
          .json();
  EXPECT_EQ(functionIn(shown, "f")["instructions"][0]["cost"]["throughput"], "invalid");
  EXPECT_EQ(functionIn(shown, "f")["divergenceApplies"], false);
  EXPECT_TRUE(functionIn(shown, "llvm.sin.nxv2f64")["arguments"][0]["divergent"].is_null());
}

TEST(Show, SaysWhyThereIsNothingToColour) {
  EXPECT_THAT(
      lanescope({"show", clusters(), "--run", "2"}).err,
      testing::AllOf(HasSubstr("gfx942 has no work-group clusters"), HasSubstr("--mcpu gfx1250")));
  EXPECT_THAT(lanescope({"show", clusters(), "--run", "none"}).err, HasSubstr("names no target"));
  EXPECT_EQ(lanescope({"show", clusters()}).err, "");
}

TEST(Render, WritesEachViewInEachFormat) {
  const Scratch scratch;
  for (const char* view : {"call-graph", "ir", "window"})
    for (const QString format : {"svg", "png", "pdf"}) {
      const QString out = scratch.path(view + ('.' + format));
      const Result result = lanescope({"render", clusters(), "--view", view, "-o", out});
      EXPECT_EQ(std::pair(result.status, result.err), std::pair(0, std::string()))
          << out.toStdString();
      EXPECT_TRUE(contentsOf(out).startsWith(format == "svg"   ? "<?xml"
                                             : format == "png" ? "\x89PNG"
                                                               : "%PDF"));
    }
  EXPECT_EQ(QImage(scratch.path("window.png")).size(), QSize(1366, 768));
  EXPECT_THAT(textsInSvg(scratch.path("call-graph.svg")),
              testing::IsSupersetOf({"tree_sum", "4,1,1", "variable"}));
  EXPECT_THAT(textsInSvg(scratch.path("ir.svg")), testing::IsSupersetOf({"@blur", "div", "fdiv"}));
}

TEST(Render, KeepsOddNamesAsText) {
  const Scratch scratch;
  const QString file =
      scratch.write("a.ll", R"(define void @"<b>\22a\22 &amp; \5CN"() { ret void })");
  const QString name = R"(<b>"a" &amp; \N)";
  ASSERT_EQ(
      lanescope({"render", file, "--view", "call-graph", "-o", scratch.path("ours.svg")}).status,
      0);
  EXPECT_THAT(textsInSvg(scratch.path("ours.svg")), Contains(name));
  ASSERT_EQ(lanescope({"render", file, "--view", "call-graph", "-o", scratch.path("a.dot")}).status,
            0);
  ASSERT_EQ(
      runProgram("dot", {"-Tsvg", scratch.path("a.dot"), "-o", scratch.path("dot.svg")}).status, 0);
  EXPECT_THAT(textsInSvg(scratch.path("dot.svg")), Contains(name));
}

TEST(Render, NarrowsTheGraphToAFunction) {
  const Scratch scratch;
  ASSERT_EQ(lanescope({"render", clusters(), "--view", "call-graph", "--function", "load_tile",
                       "-o", scratch.path("a.dot")})
                .status,
            0);
  EXPECT_THAT(contentsOf(scratch.path("a.dot")).toStdString(),
              testing::AllOf(HasSubstr("sharpen"), HasSubstr("wrap"), HasSubstr("divergent"),
                             Not(HasSubstr("reduce"))));
}

} // namespace
} // namespace lanescope::tests
