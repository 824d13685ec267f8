// MLIR runs against mlir-opt: the final IR, the passes that changed it, and the device assembly.
#include "core/explain/Advice.h"
#include "core/lit/Planning.h"
#include "core/plan/Plan.h"
#include "core/text/ModuleText.h"
#include "tests/support/Counts.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QDirIterator>

namespace lanescope::tests {
namespace {

using namespace testing;

/// The time that MLIR stores beside an object differs from run to run.
std::string withoutTimes(const std::string& text) {
  static const QRegularExpression time(R"(TimeInMs = \d+)");
  return QString::fromStdString(text).remove(time).toStdString();
}

/// Returns whether mlir-opt accepted the run.
bool expectSameAsMlirOpt(const QString& file, const plan::Invocation& invocation) {
  SCOPED_TRACE(invocation.command(file.toStdString()));
  const Result expected = llvmTool("mlir-opt", toQt(invocation.arguments()) << file);
  if (QString::fromStdString(expected.err).contains(QRegularExpression("ptxas|lld|libdevice|ROCm")))
    return false; // Without an SDK we go further than mlir-opt does.
  const auto trace = record(file, invocation);
  EXPECT_EQ(trace->outcome() == trace::Outcome::Finished, expected.status == 0) << expected.err;
  if (expected.status != 0)
    return false;
  const std::string result = trace->result().value_or("");
  EXPECT_EQ(withoutTimes(result), withoutTimes(expected.out));
  if (trace->chunks().empty() && trace->stepCount() > 0 && !result.empty())
    EXPECT_EQ(text::ModuleText(*trace, trace->lastStep()).whole(), result);
  return true;
}

int expectEveryRunLine(const QString& file) {
  int accepted = 0;
  const auto runs = lit::findRunLines(contentsOf(file).toStdString());
  for (int number = 1; number <= std::ssize(runs); ++number) {
    const auto plan =
        lit::makePlan(runs, {.runLine = number}, file.toStdString(), plan::Tool::MlirOpt);
    if (const auto* steppable = std::get_if<plan::Plan>(&plan); steppable && !steppable->fed)
      accepted += expectSameAsMlirOpt(file, steppable->invocation) ? 1 : 0;
  }
  return accepted;
}

class Mlir : public Test {
protected:
  void SetUp() override { hideVendorSdks(); }
};

TEST_F(Mlir, OwnInputsEqualMlirOpt) {
  EXPECT_EQ(expectEveryRunLine(inputFile("mlir-shapes.mlir")), 1);
  EXPECT_EQ(expectEveryRunLine(exampleFile("launch-clusters.mlir")), 1);
  for (const char* pipeline : {"", "canonicalize,cse", "gpu.module(inline),convert-scf-to-cf"})
    for (const QString& file : {exampleFile("two-targets.mlir"), inputFile("launch-faults.mlir")})
      EXPECT_TRUE(expectSameAsMlirOpt(file, {.passes = pipeline, .tool = plan::Tool::MlirOpt}));
}

TEST_F(Mlir, EveryRunLineOfTheCorpusEqualsMlirOpt) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  int accepted = 0;
  for (QDirIterator each(sharedPath(""), {"*.mlir"}, QDir::Files, QDirIterator::Subdirectories);
       each.hasNext();)
    accepted += expectEveryRunLine(each.next());
  expectCompared("runs that mlir-opt accepts", accepted, 115);
}

TEST_F(Mlir, TheChangedStepsAreThoseAfterWhichMlirOptPrints) {
  const QString file = exampleFile("launch-clusters.mlir");
  const QString pipeline = QString::fromStdString(explain::loweringOffers()[0].pipeline);
  const QString dumps = QString::fromStdString(
      llvmTool("mlir-opt", {file, "--pass-pipeline=builtin.module(" + pipeline + ')',
                            "--mlir-print-ir-after-all", "--mlir-print-ir-after-change"})
          .err);
  std::vector<std::string> expected;
  for (const auto& match : QRegularExpression(R"(IR Dump After \S+ \((\S+)\))").globalMatch(dumps))
    expected.push_back(match.captured(1).toStdString());
  std::vector<std::string> changed;
  const Json listed =
      lanescope({"steps", file, "--passes", pipeline, "--changed", "--json"}).json();
  for (const Json& step : listed["steps"])
    changed.push_back(step["pass"]);
  EXPECT_THAT(changed, AllOf(SizeIs(Gt(5)), Eq(expected)));
}

TEST_F(Mlir, TheLastStepIsTheAssemblyThatMlirOptEmbeds) {
  const Scratch scratch;
  const QString file = scratch.write("plain.mlir", contentsOf(exampleFile("two-targets.mlir"))
                                                       .replace("math.sin", "arith.negf")
                                                       .replace("block_dim", "block_id"));
  for (const explain::LoweringOffer& offer : explain::loweringOffers()) {
    const QString pipeline = QString::fromStdString(offer.pipeline);
    const QString printed = QString::fromStdString(
        llvmTool("mlir-opt", {file, "--pass-pipeline=builtin.module(" + pipeline + ')'}).out);
    QByteArray embedded =
        QRegularExpression(R"re(assembly = "([^"]*)")re").match(printed).captured(1).toUtf8();
    embedded = QByteArray::fromPercentEncoding(embedded, '\\');
    const Result ours = lanescope({"ir", file, "--passes", pipeline, "--lower"});
    EXPECT_THAT(ours.out, AllOf(HasSubstr("shape"), Eq(embedded.toStdString())));
    EXPECT_EQ(ours.err, "");
  }
}

} // namespace
} // namespace lanescope::tests
