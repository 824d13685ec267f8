// Traces on disk: old ones, damaged ones, and saving that fails.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

// It was recorded from an earlier cluster-dims.ll, and must never be made again.
TEST(SavedTrace, Format1OpensWithItsTextFactsAndExplanations) {
  const QString saved = inputFile("format-1.lanescope");
  const Result input = lanescope({"ir", saved, "--step", "0"});
  const std::string expected =
      llvmTool("opt", {"-S", "-mcpu=gfx1250", "-passes=amdgpu-attributor,function(instcombine)"},
               QByteArray::fromStdString(input.out))
          .out;
  const auto withoutName = [](const std::string& module) {
    return module.substr(module.find('\n'));
  };
  EXPECT_EQ(withoutName(lanescope({"ir", saved}).out), withoutName(expected));
  const Json why = lanescope({"why", saved, "--function", "sync", "--attribute",
                              "amdgpu-cluster-dims", "--json"})
                       .json();
  EXPECT_EQ(why["origins"].dump(), R"(["blur","reduce"])");
  EXPECT_EQ(lanescope({"why", saved, "--function", "blur", "--value", "%inside", "--json"})
                .json()["chain"][1]["value"],
            "%x");
}

TEST(SavedTrace, Format1GivesTheJsonThatRelease010Gave) {
  hideVendorSdks(); // ptxas would add what was not known.
  for (const QString name : {"format-1", "format-1-mlir", "format-1-llc", "format-1-source"}) {
    const Json commands = Json::parse(contentsOf(inputFile(name + ".json")).toStdString());
    ASSERT_GT(commands.size(), 3U);
    for (const Json& command : commands) {
      const Result now = lanescope(toQt(command.at("arguments")), {}, inputFile(""));
      for (const Json& edit : Json::diff(command.at("output"), now.json())) {
        const Json::json_pointer path(edit.at("path").get<std::string>());
        EXPECT_TRUE(edit.at("op") == "add" &&
                    command.at("output").at(path.parent_pointer()).is_object())
            << command.at("arguments") << ": " << edit;
      }
    }
  }
}

TEST(SavedTrace, GivesWhatItsRunGaveInEveryLanguage) {
  hideVendorSdks();
  const Scratch scratch;
  const QString saved = scratch.path("a.lanescope");
  for (const QStringList& run : {QStringList{inputFile("module-shapes.ll"), "-O2"},
                                 {inputFile("branch.ll")},
                                 {exampleFile("launch-clusters.mlir"), "--lower"},
                                 {inputFile("mlir-shapes.mlir"), "--passes", "cse"}}) {
    ASSERT_EQ(lanescope(QStringList{"record", "-o", saved} + run).status, 0);
    for (const char* step : {"0", "1", "last"}) {
      const QStringList show{"show", "--json", "--step", step};
      EXPECT_EQ(lanescope(show + QStringList{saved}).json()["functions"],
                lanescope(show + run).json()["functions"])
          << run[0].toStdString();
    }
  }
}

TEST(SavedTrace, ACutForeignOrNewerFileIsRefused) {
  const Scratch scratch;
  const QByteArray whole = contentsOf(inputFile("format-1.lanescope"));
  constexpr qsizetype versionAt = 63;
  constexpr qsizetype applicationAt = 68;
  for (const auto& [bytes, message] :
       {std::pair(whole.left(whole.size() / 2), "cut short"),
        {whole.chopped(1), "cut short"},
        {whole.left(9), "cut short"},
        {{}, "cut short"},
        {"define void @f() { ret void }", "not a Lanescope trace"},
        {QByteArray(whole).replace(applicationAt, 4, "Othr"), "not a Lanescope trace"},
        {QByteArray(whole).replace(versionAt, 1, "\x09"), "needs a newer Lanescope"}}) {
    const Result result = lanescope({"steps", scratch.write("a.lanescope", bytes)});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST(SavedTrace, DamageAnywhereIsAMessageOrHarmless) {
  const Scratch scratch;
  const QByteArray whole = contentsOf(inputFile("format-1.lanescope"));
  const std::string sound = lanescope({"ir", inputFile("format-1.lanescope"), "--step", "1"}).out;
  int refused = 0;
  for (qsizetype at = 100; at < whole.size(); at += whole.size() / 60) {
    const Result result = lanescope(
        {"ir", scratch.write("a.lanescope", QByteArray(whole).replace(at, 3, "\xff\x01\x7f")),
         "--step", "1"});
    refused += result.status;
    EXPECT_TRUE(result.status == 1 || (result.status == 0 && result.out == sound)) << at;
  }
  EXPECT_GT(refused, 10);
}

TEST(SavedTrace, IsNeverSavedOverTheInput) {
  const Scratch scratch;
  const QByteArray text = contentsOf(exampleFile("cluster-dims.ll"));
  const QString file = scratch.write("a.ll", text);
  QFile::link(file, scratch.path("b.lanescope"));
  EXPECT_EQ(lanescope({"record", file, "-o", scratch.path("b.lanescope")}).status, 2);
  EXPECT_EQ(
      lanescope({"steps", file, "--passes", "trigger-crash-module", "--reproducer", file}).status,
      2);
  EXPECT_EQ(contentsOf(file), text);
}

} // namespace
} // namespace lanescope::tests
