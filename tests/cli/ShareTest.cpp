// Reports, cost tables, lessons and the installed tree.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QImage>
#include <QUrl>

namespace lanescope::tests {
namespace {

using namespace testing;

constexpr auto hostile =
    R"x(; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -passes='amdgpu-attributor,function(instcombine)' %s
define internal i32 @"=cmd(\22<img src=x onerror=alert(1)></svg>&lt;\22)"(i32 %x) {
"-2+3":
  %sum = add i32 %x, 0
  %part = udiv i32 %sum, 8
  ret i32 %part
}
define amdgpu_kernel void @k(ptr %p) "amdgpu-cluster-dims"="2,2,1" {
  %r = call i32 @"=cmd(\22<img src=x onerror=alert(1)></svg>&lt;\22)"(i32 1)
  store i32 %r, ptr %p
  ret void
})x";

/// On the folder's a.html.
Result inChromium(const Scratch& scratch, const QString& action) {
  return runProgram("chromium", {"--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
                                 "--disable-background-networking", "--disable-component-update",
                                 "--host-resolver-rules=MAP * ~NOTFOUND",
                                 "--user-data-dir=" + scratch.path("profile"), action,
                                 QUrl::fromLocalFile(scratch.path("a.html")).toString()});
}

TEST(Share, ChromiumShowsTheReportWithNamesAsText) {
  if (QStandardPaths::findExecutable("chromium").isEmpty())
    GTEST_SKIP() << "this needs chromium";
  const Scratch scratch;
  ASSERT_EQ(lanescope({"render", scratch.write("a.ll", hostile), "--view", "report", "-o",
                       scratch.path("a.html")})
                .status,
            0);
  // The page is given a script that says what the browser made of it.
  const QByteArray probe = R"(<script>
    const all = selector => [...document.querySelectorAll(selector)];
    const texts = selector => all(selector).map(each => each.textContent);
    const found = {steps: texts('.steps summary > h2').map(text => text.split(' on ')[0]), links: all('nav a').filter(a => document.querySelector(a.hash)).length,
      names: texts('#s2 h3'), added: texts('#s2 ins'), why: texts('#s1 aside').join(), foreign: all('img, [src], link').length,
      nodes: all('#s1 svg g').filter(g => g.getBoundingClientRect().width > 50).map(g => g.lastElementChild.textContent),
      divergent: texts('#s2 td.div').length > 0};
    document.documentElement.textContent = encodeURIComponent(JSON.stringify(found));</script>)";
  QString page = contentsOf(scratch.path("a.html"));
  EXPECT_FALSE(page.contains("<script") || page.contains("http:") || page.contains("https:"));
  scratch.write("a.html", page.remove(QRegularExpression("<meta http-equiv.*")).toUtf8() + probe);
  const Result shown = inChromium(scratch, "--dump-dom");
  const Json found =
      Json::parse(QByteArray::fromPercentEncoding(QRegularExpression("%7B[^<]*")
                                                      .match(QString::fromStdString(shown.out))
                                                      .captured()
                                                      .toUtf8())
                      .toStdString());
  EXPECT_EQ(found["steps"].dump(), R"(["0 input","1 amdgpu-attributor","2 instcombine"])");
  EXPECT_EQ(found["links"], 4);
  EXPECT_EQ(found["names"][0], R"x(=cmd("<img src=x onerror=alert(1)></svg>&lt;"))x");
  EXPECT_THAT(found["added"].dump(), HasSubstr("lshr"));
  EXPECT_THAT(found["why"].get<std::string>(), HasSubstr("2,2,1"));
  EXPECT_EQ(found["nodes"].dump(), R"(["2,2,1","2,2,1"])");
  EXPECT_EQ(found["divergent"], true);
  EXPECT_EQ(found["foreign"], 0);
}

TEST(Share, TheCostTableHasOptsCostsAndNoFormula) {
  const Scratch scratch;
  const QString file = scratch.write("a.ll", hostile);
  ASSERT_EQ(
      lanescope({"render", file, "--step", "0", "--view", "costs", "-o", scratch.path("a.csv")})
          .status,
      0);
  const QStringList rows =
      QString(contentsOf(scratch.path("a.csv"))).split("\r\n", Qt::SkipEmptyParts);
  const std::string printed = llvmTool("opt", {file, "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1250",
                                               "-passes=print<cost-model>", "-disable-output"})
                                  .err;
  const QString cost = QRegularExpression(R"(cost of (\d+) for instruction: +%part)")
                           .match(QString::fromStdString(printed))
                           .captured(1);
  EXPECT_EQ(rows.size(), 7);
  EXPECT_THAT(
      rows.at(2).toStdString(),
      StartsWith(
          R"x("'=cmd(""<img src=x onerror=alert(1)></svg>&lt;"")","'-2+3","%part = udiv i32 %sum, 8",true,)x" +
          cost.toStdString() + ','));
}

TEST(Lessons, EveryClaimHoldsAndAFalseOneIsNamed) {
  hideVendorSdks();
  const Result checked = lanescope({"lesson"});
  EXPECT_EQ(checked.err, "");
  EXPECT_EQ(QString::fromStdString(checked.out)
                .count(QRegularExpression(R"( [1-9]\d* claims, 0 faults)")),
            16);

  const Scratch scratch;
  const QByteArray sound =
      contentsOf(exampleFile("../lessons/2-inside-the-compiler/2-uniform-and-divergent.md"));
  for (const auto& [old, wrong, message] :
       {std::tuple("value %start uniform", "value %start divergent", "but the run gives: uniform"),
        {"value=%first", "value=%none", "has no value %none"},
        {"panes=IR,Why", "passes=dot-cfg", "show does not take"},
        {"predict *Uniform", "predict Uniform", "starts with *"}}) {
    const Result result =
        lanescope({"lesson", scratch.write("a.md", QByteArray(sound).replace(old, wrong))});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(
        result.err,
        AllOf(HasSubstr("a.md:" + std::to_string(sound.left(sound.indexOf(old)).count('\n') + 1) +
                        ':'),
              HasSubstr(message)));
  }
  for (const char* end : {"\r\n", "\r"}) {
    const QByteArray saved = "\xEF\xBB\xBF" + QByteArray(sound).replace("\n", end);
    EXPECT_EQ(lanescope({"lesson", scratch.write("a.md", saved)}).status, 0);
  }
}

TEST(Lessons, CountsAndTasksAreCheckedOnlyWithTrust) {
  hideVendorSdks();
  const Scratch scratch;
  const QString file = scratch.write("a.md", R"(# <b>Mine</b>
```cuda input=a.cu
__global__ void k(int* v) { v[8 * threadIdx.x] = 1; }
int main() { int* v; cudaMalloc(&v, 1024); k<<<1, 32>>>(v); }
```
<!-- show step=last launch=1 -->
<!-- claim sectors 4 -->
<!-- task Coalesced sectors 4 -->
<!-- solution "8 *" "2 *" -->
)");
  EXPECT_THAT(lanescope({"lesson", file}).err, HasSubstr("--trust"));
  EXPECT_THAT(
      lanescope({"lesson", file, "--trust"}).err,
      AllOf(HasSubstr("a.md:7: claims 'sectors 4', but the run gives: 32"),
            HasSubstr("a.md:8: claims 'sectors 4', but the run gives: 8, with the solution")));
}

TEST(Lessons, AHandoutHasPicturesAndKeepsItsAnswersForTheEnd) {
  const Scratch scratch;
  const QString file = scratch.write(
      "a.md", contentsOf(exampleFile("../lessons/2-inside-the-compiler/2-uniform-and-divergent.md"))
                  .replace("The thread id", "<script>x</script>"));
  ASSERT_EQ(lanescope({"lesson", file, "-o", scratch.path("a.html")}).status, 0);
  const QByteArray page = contentsOf(scratch.path("a.html"));
  EXPECT_EQ(page.count("<img alt=\"IR\" src=\"data:image/png"), 3);
  EXPECT_GT(page.indexOf("<img alt=\"IR\""), page.indexOf(">Answers<"));
  EXPECT_GT(page.indexOf("one divergent operand is enough"), page.indexOf(">Answers<"));
  EXPECT_GT(page.indexOf(">Answers<"), page.indexOf("no longer a kernel"));
  EXPECT_FALSE(page.contains("<script"));

  ASSERT_EQ(lanescope({"lesson", file, "--page", "2", "-o", scratch.path("a.png")}).status, 0);
  EXPECT_EQ(QImage(scratch.path("a.png")).size(), QSize(1440, 810));
  EXPECT_THAT(lanescope({"lesson", file, "--page", "99", "-o", scratch.path("a.png")}).err,
              HasSubstr("has only"));
}

TEST(Share, AReportPrintsToItsSummary) {
  const Scratch scratch;
  ASSERT_EQ(lanescope({"render", exampleFile("reduce.hip"), "--lower", "--view", "report", "-o",
                       scratch.path("a.html")})
                .status,
            0);
  const QString page = contentsOf(scratch.path("a.html"));
  EXPECT_THAT(page.section("</header>", 0, 0).section("<header", 1).toStdString(),
              AllOf(HasSubstr("VGPRs"), HasSubstr("sroa")));
  if (QStandardPaths::findExecutable("chromium").isEmpty())
    GTEST_SKIP() << "there is no chromium";
  inChromium(scratch, "--print-to-pdf=" + scratch.path("a.pdf"));
  EXPECT_EQ(contentsOf(scratch.path("a.pdf")).count("/Type /Page\n"), 1);
}

TEST(Share, ALongPictureStatesASizeThatFitsASlide) {
  const Scratch scratch;
  for (const QString view : {"ir", "cfg"}) {
    ASSERT_EQ(lanescope({"render", exampleFile("sums.cu"), "--step", "0", "--function", "packed",
                         "--view", view, "-o", scratch.path("a.png")})
                  .status,
              0);
    const QImage picture(scratch.path("a.png"));
    EXPECT_GT(picture.height(), 900);
    EXPECT_LT(1.0 * picture.height() / picture.dotsPerMeterY(), 0.19);
    const QImage edge = picture.copy(0, 0, picture.width(), 24);
    EXPECT_FALSE(edge == picture.copy(0, 0, picture.width(), 1).scaled(edge.size()))
        << "it starts with a blank";
  }
}

TEST(Install, TheTreeWorksWhereverItIsMoved) {
  hideVendorSdks();
  const Scratch scratch;
  ASSERT_EQ(runProgram("cmake", {"--install", QCoreApplication::applicationDirPath() + "/..",
                                 "--prefix", scratch.path("first")})
                .status,
            0);
  ASSERT_TRUE(QDir().rename(scratch.path("first"), scratch.path("moved here")));
  const auto run = [&](const QStringList& words) {
    return runProgram(scratch.path("moved here/bin/lanescope"), words, {},
                      scratch.path("moved here/share/doc/lanescope/examples"));
  };
  EXPECT_THAT(run({"ir", "reduce.hip", "--lower"}).out, HasSubstr("s_endpgm"));
  EXPECT_THAT(run({"ir", "launch-clusters.mlir", "--lower"}).out, HasSubstr(".entry"));
  EXPECT_EQ(run({"lit", "cluster-dims.ll"}).status, 0);
  EXPECT_EQ(run({"run", "sums.cu"}).out, "523776 and 523776\n");
  EXPECT_EQ(run({"render", "cluster-dims.ll", "--view", "call-graph", "-o", "a.svg"}).status, 0);
  const auto complete = [&](const QString& line) {
    return runProgram(
               "bash",
               {"-c",
                R"(. "$0/share/bash-completion/completions/lanescope"; COMP_WORDS=("$0/bin/lanescope" $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _lanescope "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")",
                scratch.path("moved here"), line})
        .out;
  };
  EXPECT_EQ(complete("ste"), "steps\n");
  EXPECT_EQ(complete("steps --cha"), "--changed\n");
}

} // namespace
} // namespace lanescope::tests
