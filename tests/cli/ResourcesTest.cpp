// Why a kernel has its resources, and that doing what Why suggests has the effect that it predicts.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QRegularExpression>
#include <QStandardPaths>

namespace lanescope::tests {
namespace {

using namespace testing;

class Resources : public Test {
protected:
  Resources() { hideVendorSdks(); }

  static Json why(const QString& file, const char* resource, const QStringList& more = {}) {
    const Result result = lanescope(
        QStringList{"why", file, "--mcpu", "gfx942", "--resource", resource, "--json"} + more);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.json();
  }

  static QString inText(const Json& answer, const char* pattern) {
    return QRegularExpression(pattern).match(QString::fromStdString(answer["text"])).captured(1);
  }

  QString edited(const QString& file, const QByteArray& old, const QString& now) const {
    EXPECT_THAT(contentsOf(file).toStdString(), HasSubstr(old.toStdString()));
    return scratch_.write("edited.hip", contentsOf(file).replace(old, now.toUtf8()));
  }

  /// Returns the answer about scratch, with the bounds that Why suggests.
  Json expectBoundsToHelp(const QString& file) const {
    const Json before = why(file, "scratch");
    EXPECT_EQ(before["causes"][0]["kind"], "spill");
    EXPECT_THAT(before["text"], HasSubstr("a block may have 1,024 lanes, which is the default"));
    const QString bounded =
        edited(file, "__global__ void",
               "__global__ void " + inText(before, R"((__launch_bounds__\(\d+\)))"));
    EXPECT_EQ(why(bounded, "occupancy")["value"],
              inText(before, R"(occupancy would be (\d+))").toInt());
    Json after = why(bounded, "scratch");
    EXPECT_LT(after["value"], before["value"]);
    return after;
  }

  void expectLessSharedToHelp(const QString& file, const QStringList& function,
                              const QByteArray& count, int others) const {
    const Json before = why(file, "occupancy", function);
    const int bytes = inText(before, R"(at most ([\d,]+) bytes)").remove(',').toInt() - others;
    EXPECT_EQ(why(edited(file, count, QString::number(bytes / 4)), "occupancy", function)["value"],
              inText(before, R"(occupancy would be (\d+))").toInt());
    EXPECT_EQ(
        why(edited(file, count, QString::number(bytes / 4 + 64)), "occupancy", function)["value"],
        before["value"]);
  }

  Scratch scratch_;
  QString crowded_ = inputFile("backend/crowded.hip");
  QString memories_ = inputFile("backend/memories.hip");
};

TEST_F(Resources, SpillsAreOfAVariableAndGoWithSmallerBlocks) {
  const Json registers = why(crowded_, "vgprs");
  EXPECT_EQ(registers["value"], 128);
  EXPECT_EQ(registers["causes"][0]["kind"], "live");
  EXPECT_EQ(registers["causes"][0]["name"], "totals");
  EXPECT_THAT(registers["text"], HasSubstr("at loop depth 1"));
  EXPECT_EQ(why(crowded_, "occupancy")["limitedBy"], "vgprs");
  EXPECT_EQ(expectBoundsToHelp(crowded_)["value"], 0);
}

TEST_F(Resources, SharedMemoryIsListedByItsDeclarations) {
  const Json answer = why(memories_, "occupancy", {"--function", "mirror"});
  EXPECT_EQ(answer["limitedBy"], "lds");
  EXPECT_EQ(answer["causes"],
            Json::parse(R"([{"kind": "shared", "name": "tile", "line": 5, "amount": 28000},
                                             {"kind": "shared", "name": "edge", "line": 4, "amount": 128}])"));
  expectLessSharedToHelp(memories_, {"--function", "mirror"}, "7000", 128);
}

TEST_F(Resources, AnArrayInScratchNamesTheIndexThatKeepsItThere) {
  const QStringList function{"--function", "histogram"};
  const Json answer = why(memories_, "scratch", function);
  EXPECT_EQ(answer["causes"],
            Json::parse(R"([{"kind": "alloca", "name": "bins", "line": 13, "amount": 1200}])"));
  EXPECT_THAT(answer["text"], HasSubstr("not a constant, on line 17"));
  const int count = inText(answer, R"(at (\d+) bytes or less)").toInt() / 4;
  EXPECT_EQ(why(edited(memories_, "300", QString::number(count)), "scratch", function)["value"], 0);
}

TEST_F(Resources, ACallCountsItsCalleesFrameAndAnUnknownOneMakesTheStackDynamic) {
  const QString file = scratch_.write("calls.ll", R"(target triple = "amdgcn-amd-amdhsa"
declare void @unseen(ptr addrspace(5))
define void @deep() {
  %room = alloca [100 x i32], addrspace(5)
  call void @unseen(ptr addrspace(5) %room)
  ret void
}
define amdgpu_kernel void @top() {
  call void @deep()
  ret void
}
)");
  const Json shown = lanescope({"show", file, "--mcpu", "gfx942", "--lower", "--json"}).json();
  EXPECT_EQ(functionIn(shown, "top")["dynamicStack"], true);
  for (const char* known : {"vgprs", "sgprs", "scratch"})
    EXPECT_TRUE(functionIn(shown, "deep")["resources"][known].is_number()) << known;
  EXPECT_TRUE(functionIn(shown, "deep")["resources"]["occupancy"].is_null());
  EXPECT_TRUE(functionIn(shown, "top")["resources"]["occupancy"].is_number());
  const Json cause = why(file, "scratch")["causes"][0];
  EXPECT_EQ(cause["kind"], "call");
  EXPECT_EQ(cause["name"], "deep");
  EXPECT_EQ(cause["amount"], functionIn(shown, "deep")["resources"]["scratch"]);
  EXPECT_THAT(why(file, "scratch", {"--function", "deep"})["text"],
              HasSubstr("its address goes to unseen"));

  // The same from the assembly alone.
  const QString assembly = scratch_.write(
      "calls.s", QByteArray::fromStdString(llvmTool("llc", {"-mcpu=gfx942", file, "-o", "-"}).out));
  EXPECT_EQ(functionIn(lanescope({"show", assembly, "--json"}).json(), "top")["resources"],
            functionIn(shown, "top")["resources"]);
}

TEST_F(Resources, TheSharedFaultsHaveTheirAnswers) {
  if (sharedPath("faults").isEmpty())
    GTEST_SKIP() << "there are no faults under LANESCOPE_SHARED_DIR";
  const auto resourcesOf = [](const char* name) {
    return lanescope(
               {"show", sharedPath("faults/") + name, "--mcpu", "gfx942", "--lower", "--json"})
        .json()["functions"]
        .back()["resources"];
  };
  const Json spills = resourcesOf("spills.hip");
  EXPECT_THAT((std::vector<int>{spills["vgprs"], spills["vgprSpills"], spills["scratch"],
                                spills["occupancy"]}),
              ElementsAre(128, 680, 2084, 4));
  expectBoundsToHelp(sharedPath("faults/spills.hip"));
  const Json call = resourcesOf("external-call.ll");
  EXPECT_THAT((std::vector<int>{call["sgprs"], call["vgprs"]}), ElementsAre(39, 32));

  const QString bound = sharedPath("faults/shared-bound.hip");
  EXPECT_EQ(why(bound, "occupancy")["causes"],
            Json::parse(R"([{"kind": "shared", "name": "held", "line": 5, "amount": 49152}])"));
  expectLessSharedToHelp(bound, {}, "12288", 0);

  const QString scratch = sharedPath("faults/scratch.hip");
  EXPECT_EQ(why(scratch, "scratch")["causes"],
            Json::parse(R"([{"kind": "alloca", "name": "counts", "line": 5, "amount": 1024}])"));
  EXPECT_EQ(why(edited(scratch, "counts[256]", "counts[32]"), "scratch")["value"], 0);
}

TEST_F(Resources, WithoutPtxasThoseOfPtxAreUnknown) {
  const Json answer =
      lanescope({"why", crowded_, "--mcpu", "sm_80", "--resource", "vgprs", "--json"}).json();
  EXPECT_TRUE(answer["value"].is_null());
  EXPECT_THAT(answer["text"], HasSubstr("ptxas"));
}

TEST(ResourcesOfPtx, AreWhatPtxasReports) {
  const QString ptxas = QStandardPaths::findExecutable("ptxas");
  if (ptxas.isEmpty())
    GTEST_SKIP() << "CUDA is not installed";
  const Scratch scratch;
  const QStringList run{inputFile("backend/memories.hip"), "--mcpu", "sm_80", "--lower"};
  const QString report = QString::fromStdString(
      runProgram(ptxas, {"-v", "-arch=sm_80", "-o", scratch.path("out"), "-"},
                 QByteArray::fromStdString(lanescope(QStringList{"ir"} + run).out))
          .err);
  const Json shown = lanescope(QStringList{"show", "--json"} + run).json();
  for (const Json& function : shown["functions"]) {
    const QString own = report.section(
        QString::fromStdString("properties for " + function["name"].get<std::string>()), 1);
    EXPECT_EQ(function["resources"]["registers"],
              QRegularExpression(R"(Used (\d+))").match(own).captured(1).toInt());
    EXPECT_EQ(function["resources"]["scratch"],
              QRegularExpression(R"((\d+) bytes stack)").match(own).captured(1).toInt());
  }
  const Json answer =
      lanescope(QStringList{"why", "--resource", "occupancy", "--function", "mirror", "--json"} +
                run)
          .json();
  EXPECT_EQ(answer["limitedBy"], "lds");
  EXPECT_EQ(answer["value"],
            20); // Five blocks of 29,184 bytes fit in 164 KiB, with four warps each.
}

TEST_F(Resources, CompareLeadsWithThemAndTheMix) {
  const auto recorded = [&](const QString& file, const char* name) {
    lanescope({"record", file, "--mcpu", "gfx942", "--lower", "-o", scratch_.path(name)});
    return scratch_.path(name);
  };
  const QString a = recorded(crowded_, "a.lanescope");
  const QString b =
      recorded(edited(crowded_, "void", "void __launch_bounds__(256)"), "b.lanescope");
  const Json compared = lanescope({"compare", a, b, "--json"}).json();
  EXPECT_EQ(compared["differences"][0]["what"], "resource");
  EXPECT_EQ(compared["differences"][0]["kind"], "occupancy");
  EXPECT_EQ(compared["differences"][0]["a"], 4);
  EXPECT_THAT(compared["mix"], Contains(Truly([](const Json& each) {
                return each["sort"] == "scratch" && each["b"] == 0;
              })));
  EXPECT_GT(compared["partings"].size(), 2U);
  EXPECT_EQ(compared["partings"][0]["a"], compared["a"]["partsAt"]);

  const QString both = recorded(memories_, "c.lanescope");
  EXPECT_THAT(lanescope({"compare", both, "--function", "mirror", "--function", "histogram"}).out,
              ContainsRegex("lds +28128 against 0"));
  EXPECT_EQ(lanescope({"compare", both}).status, 2);
}

TEST_F(Resources, CompareIgnoresRenumbering) {
  const auto differencesTo = [&](const char* code) {
    const auto write = [&](const char* name, const QByteArray& body) {
      return scratch_.write(name, "f:\n" + body + "\ts_endpgm\n");
    };
    return lanescope({"compare",
                      write("a.s", ".LBB0_1:\n\tv_add_f32 v1, v2, v1\n\ts_cbranch_scc0 .LBB0_1\n"),
                      write("b.s", code), "--json"})
        .json()["differences"]
        .size();
  };
  EXPECT_EQ(differencesTo(".LBB3_7:\n\tv_add_f32 v10, v4, v10\n\ts_cbranch_scc0 .LBB3_7\n"), 0U);
  EXPECT_EQ(differencesTo(".LBB0_1:\n\tv_add_f32 v1, v2, v2\n\ts_cbranch_scc0 .LBB0_1\n"), 1U);
  EXPECT_EQ(differencesTo(".LBB0_1:\n\tv_add_f32 v1, s2, v1\n\ts_cbranch_scc0 .LBB0_1\n"), 1U);
}

} // namespace
} // namespace lanescope::tests
