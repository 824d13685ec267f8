// LLVM's own tests as inputs: each by its RUN lines, and each through the whole of -O3.
#include "core/lit/Planning.h"
#include "core/plan/Plan.h"
#include "tests/differential/Oracle.h"
#include "tests/support/Counts.h"

#include <gtest/gtest.h>

#include <QDirIterator>

namespace lanescope::tests {
namespace {

constexpr int shardCount = 8;

struct Counts {
  std::size_t runs = 0;
  std::size_t steps = 0;
  std::size_t changedSteps = 0;
  std::size_t instructions = 0;
  std::size_t unprinted = 0;
};

/// Split so that ctest can spread the files over its jobs.
class Corpus : public testing::TestWithParam<int> {
protected:
  void SetUp() override {
    if (sharedPath("corpus").isEmpty())
      GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
    QStringList all;
    for (const char* folder : {"corpus", "cases"})
      for (QDirIterator each(sharedPath(folder), {"*.ll"}, QDir::Files,
                             QDirIterator::Subdirectories);
           each.hasNext();)
        all << each.next();
    all.sort();
    for (qsizetype i = GetParam(); i < all.size(); i += shardCount)
      files_ << all[i];
  }

  void count(const Compared& compared) {
    total_.runs += compared.accepted ? 1 : 0;
    total_.steps += compared.steps;
    total_.changedSteps += compared.changedSteps;
    total_.instructions += compared.instructions;
    total_.unprinted += compared.unprinted;
  }

  void report(const std::array<Counts, shardCount>& ofShards) const {
    const Counts& expected = ofShards.at(static_cast<std::size_t>(GetParam()));
    expectCompared("runs that opt accepts", total_.runs, expected.runs);
    expectCompared("steps", total_.steps, expected.steps);
    expectCompared("changed steps", total_.changedSteps, expected.changedSteps);
    expectCompared("instructions", total_.instructions, expected.instructions);
    std::cout << "opt's printers failed on " << total_.unprinted << " runs\n";
    if (!qEnvironmentVariableIsSet("LANESCOPE_THOROUGH"))
      EXPECT_LE(total_.unprinted, expected.unprinted);
  }

  QStringList files_;

private:
  Counts total_;
};

TEST_P(Corpus, EveryRunLineEqualsOpt) {
  for (const QString& file : files_) {
    const auto runs = lit::findRunLines(contentsOf(file).toStdString());
    for (int number = 1; number <= std::ssize(runs); ++number) {
      const auto plan = lit::makePlan(runs, {.runLine = number}, file.toStdString());
      if (const auto* steppable = std::get_if<plan::Plan>(&plan);
          steppable && !steppable->fed && !steppable->readsDumps())
        count(expectSameAsOpt(file, steppable->invocation));
    }
  }
  report({{{75, 67, 66, 3433},
           {63, 71, 53, 4359},
           {66, 325, 141, 4111},
           {70, 58, 46, 5587},
           {67, 30, 22, 2779},
           {70, 67, 48, 2609},
           {49, 187, 163, 3248},
           {59, 382, 70, 2352}}});
}

TEST_P(Corpus, EveryFileThroughO3EqualsOpt) {
  const bool thorough = qEnvironmentVariableIsSet("LANESCOPE_THOROUGH");
  const std::size_t mostDumpBytes = thorough ? 400'000'000 : 20'000'000;
  for (qsizetype i = 0; i < files_.size(); i += thorough ? 1 : 5) {
    const QString& file = files_[i];
    const auto runs = lit::findRunLines(contentsOf(file).toStdString());
    plan::Invocation invocation = runs.empty() ? plan::Invocation() : runs.front().target;
    invocation.passes = "default<O3>";
    count(expectSameAsOpt(file, invocation, mostDumpBytes));
  }
  report({{{7, 1443, 36, 376},
           {7, 1520, 72, 357},
           {7, 2537, 78, 370},
           {7, 2372, 72, 72},
           {7, 1897, 83, 291},
           {7, 1096, 51, 186},
           {7, 2574, 101, 81},
           {7, 2224, 60, 76}}});
}

INSTANTIATE_TEST_SUITE_P(Shard, Corpus, testing::Range(0, shardCount));

} // namespace
} // namespace lanescope::tests
