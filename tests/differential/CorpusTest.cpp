// LLVM's own tests as inputs: each by its RUN lines, and each through the whole of -O3.
#include "core/lit/Plan.h"
#include "tests/differential/Oracle.h"

#include <gtest/gtest.h>

#include <QDirIterator>

namespace lanescope::tests {
namespace {

constexpr int shardCount = 8;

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
    ++runs_;
    accepted_ += compared.accepted ? 1 : 0;
    total_.steps += compared.steps;
    total_.changedSteps += compared.changedSteps;
    total_.instructions += compared.instructions;
  }

  void report() const {
    std::cout << "compared: " << runs_ << " runs, " << accepted_ << " accepted by opt, "
              << total_.steps << " steps, " << total_.changedSteps << " changed, "
              << total_.instructions << " instructions\n";
    EXPECT_GT(total_.changedSteps, 0U);
    EXPECT_GT(total_.instructions, 0U);
  }

  QStringList files_;

private:
  int runs_ = 0;
  int accepted_ = 0;
  Compared total_;
};

TEST_P(Corpus, EveryRunLineEqualsOpt) {
  for (const QString& file : files_) {
    const auto runs = lit::findRunLines(contentsOf(file).toStdString());
    for (int number = 1; number <= std::ssize(runs); ++number) {
      const auto plan = lit::makePlan(runs, {.runLine = number}, file.toStdString());
      if (const auto* steppable = std::get_if<lit::Plan>(&plan);
          steppable && !steppable->fed && !steppable->readsDumps())
        count(expectSameAsOpt(file, steppable->invocation));
    }
  }
  report();
}

TEST_P(Corpus, EveryFileThroughO3EqualsOpt) {
  const bool thorough = qEnvironmentVariableIsSet("LANESCOPE_THOROUGH");
  const std::size_t mostDumpBytes = thorough ? 400'000'000 : 20'000'000;
  for (qsizetype i = 0; i < files_.size(); i += thorough ? 1 : 5) {
    const QString& file = files_[i];
    const auto runs = lit::findRunLines(contentsOf(file).toStdString());
    lit::Invocation invocation = runs.empty() ? lit::Invocation() : runs.front().target;
    invocation.passes = "default<O3>";
    count(expectSameAsOpt(file, invocation, mostDumpBytes));
  }
  report();
}

INSTANTIATE_TEST_SUITE_P(Shard, Corpus, testing::Range(0, shardCount));

} // namespace
} // namespace lanescope::tests
