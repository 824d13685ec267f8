// Passes that crash, hang, eat memory or break the IR; limits; and what a killed program leaves.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QProcess>
#include <QThread>
#include <csignal>

namespace lanescope::tests {
namespace {

using namespace testing;

class Faults : public Test {
protected:
  Result steps(const QString& passes, const QStringList& options = {}) const {
    return lanescope(QStringList{"steps", file_, "--json", "--passes", passes, "--load-pass-plugin",
                                 LANESCOPE_TEST_PLUGIN, "--reproducer", reproducer_} +
                     options);
  }

  static std::vector<std::string> passesOf(const Result& result) {
    std::vector<std::string> passes;
    const Json listed = result.json();
    for (const Json& step : listed["steps"])
      passes.push_back(step["pass"]);
    return passes;
  }

  Scratch scratch_;
  QString file_ =
      scratch_.write("a.ll", "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n");
  QString reproducer_ = scratch_.path("reproducer.ll");
};

TEST_F(Faults, ACrashGivesItsBacktraceAndAReproducerThatCrashesOpt) {
  for (const auto& [pass, unit] :
       {std::pair("trigger-crash-module", "module"), {"trigger-crash-function", "f"}}) {
    const Result result = steps(QString("function(instsimplify),") + pass);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(passesOf(result), ElementsAre("input", "instsimplify"));
    EXPECT_THAT(result.err,
                AllOf(HasSubstr(std::string(pass) + " on " + unit), HasSubstr("libLLVM")));
    const std::string test = contentsOf(reproducer_).toStdString();
    EXPECT_THAT(test, AllOf(HasSubstr(std::string("; RUN: opt -S -passes=") + pass),
                            HasSubstr("ret i32 %x")));
    EXPECT_EQ(llvmTool("opt", {"-S", QString("-passes=") + pass, reproducer_}).status, -1);
    EXPECT_EQ(lanescope({"steps", reproducer_, "--json"}).json()["outcome"], "crashed");
  }
}

TEST_F(Faults, AHangIsStoppedAndNamed) {
  const Result result = steps("function(instsimplify),hang", {"--timeout", "2"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(passesOf(result), ElementsAre("input", "instsimplify"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("after 2 s in hang on module"), HasSubstr("libLLVM")));
  EXPECT_THAT(contentsOf(reproducer_).toStdString(), HasSubstr("-passes=hang"));
}

TEST_F(Faults, MemoryRunsOutAtTheLimit) {
#ifdef LANESCOPE_SANITIZED
  GTEST_SKIP() << "a sanitized engine has no limit on memory";
#endif
  const Result result = steps("function(instsimplify),hog", {"--max-memory", "400"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(passesOf(result), ElementsAre("input", "instsimplify"));
  EXPECT_THAT(result.err, HasSubstr("ran out of memory in hog on module, at a limit of 400 MiB"));
}

TEST_F(Faults, VerifyEachStopsAtTheStepThatBrokeTheIr) {
  const Result result = steps("function(instsimplify),break-ir,make-cold", {"--verify-each"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(passesOf(result), ElementsAre("input", "instsimplify", "break-ir"));
  EXPECT_EQ(result.json()["steps"][2]["failed"], true);
  EXPECT_THAT(contentsOf(reproducer_).toStdString(),
              AllOf(HasSubstr("-passes=break-ir"), HasSubstr("ret i32 %x")));
}

TEST_F(Faults, DeepNestingIsRefusedAndNestingBelowTheLimitWorks) {
  const auto types = [](int depth) {
    return "@g = external global " + QByteArray("[1 x ").repeated(depth) + "i8" +
           QByteArray(depth, ']');
  };
  const auto arrays = [](int depth) {
    return "module attributes {a.b = " + QByteArray(depth, '[') + QByteArray(depth, ']') + "} {}";
  };
  for (const auto& [name, make] :
       {std::pair<QString, std::function<QByteArray(int)>>("a.ll", types), {"a.mlir", arrays}}) {
    const Result refused = lanescope({"steps", scratch_.write(name, make(200'000))});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("nested deeper than the limit of 5000"));
    EXPECT_EQ(lanescope({"steps", scratch_.write(name, make(4900))}).status, 0);
    EXPECT_EQ(lanescope({"steps", scratch_.path(name), "--max-nesting", "100"}).status, 1);
  }
}

TEST_F(Faults, AnInputPastTheLimitIsRefused) {
  const QByteArray large((1 << 20) + 1, '\n');
  for (const QString& file : {scratch_.write("a.ll", large), QString("-"), QString("/dev/zero")})
    EXPECT_THAT(lanescope({"steps", file, "--max-input", "1"}, large).err,
                HasSubstr("larger than the limit of 1 MiB"));
  EXPECT_EQ(lanescope({"steps", scratch_.path("a.ll"), "--max-input", "2"}).status, 0);
}

TEST_F(Faults, NothingOutlivesAKilledProgram) {
  const Scratch temporary;
  const auto running = [&] {
    return std::ranges::count_if(QDir("/proc").entryList({"[0-9]*"}), [&](const QString& process) {
      QFile environment("/proc/" + process + "/environ");
      return environment.open(QIODevice::ReadOnly) &&
             environment.readAll().contains(temporary.path().toUtf8());
    });
  };
  const auto eventually = [](const auto& condition) {
    for (int tries = 0; tries < 3000; ++tries, QThread::msleep(10))
      if (condition())
        return true;
    return false;
  };
  for (const QStringList& tools : {QStringList(), QStringList{"--toolchain", llvmToolsFolder()}}) {
    QProcess process;
    process.setEnvironment(QProcess::systemEnvironment() << "TMPDIR=" + temporary.path());
    process.start(lanescopePath(), QStringList{"steps", file_, "--passes", "hang",
                                               "--load-pass-plugin", LANESCOPE_TEST_PLUGIN} +
                                       tools);
    ASSERT_TRUE(eventually([&] { return running() >= (tools.isEmpty() ? 2 : 3); }));
    process.kill();
    process.waitForFinished();
    EXPECT_TRUE(eventually([&] { return running() == 0 && temporary.files().isEmpty(); }));
  }
}

TEST_F(Faults, AnyNameIsShownAndExportedAsItself) {
  scratch_.write(
      "a.ll",
      R"(define void @"a\22<b>&amp;\0A函数"() { call void @0() ret void } define void @0() { ret void })");
  const Json shown = lanescope({"show", file_, "--json"}).json();
  EXPECT_EQ(functionIn(shown, "a\"<b>&amp;\n函数")["callees"].dump(), R"(["0"])");
  for (const char* name : {"a.svg", "a.dot"})
    ASSERT_EQ(
        lanescope({"render", file_, "--view", "call-graph", "-o", scratch_.path(name)}).status, 0);
  for (const QByteArray& svg :
       {contentsOf(scratch_.path("a.svg")),
        QByteArray::fromStdString(runProgram("dot", {"-Tsvg", scratch_.path("a.dot")}).out)}) {
    QStringList texts;
    QXmlStreamReader reader(svg);
    while (!reader.atEnd())
      if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
        texts << reader.readElementText();
    EXPECT_FALSE(reader.hasError());
    EXPECT_THAT(texts.join("").toStdString(), HasSubstr("a\"<b>&amp;\\0A函数"));
  }
}

} // namespace
} // namespace lanescope::tests
