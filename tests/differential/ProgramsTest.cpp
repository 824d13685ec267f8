// Whole programs, as courses and samples have them, from source to assembly. Comments in each say
// what is expected: its KERNELS, the words of its notes on what was LEFT OUT, and if it is for ONLY
// one GPU.
#include "tests/support/GpuSource.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

QStringList programsIn(const QString& folder) {
  QStringList files;
  for (QDirIterator each(folder, {"*.cu", "*.hip", "*.cl"}, QDir::Files,
                         QDirIterator::Subdirectories);
       !folder.isEmpty() && each.hasNext();)
    files << each.next();
  files.sort();
  return files;
}

QStringList wordsAfter(const QString& file, const QString& label) {
  return QRegularExpression("// " + label + ": (.*)")
      .match(contentsOf(file))
      .captured(1)
      .split(' ', Qt::SkipEmptyParts);
}

/// Both makers with our headers, and CUDA's own where it is installed.
std::vector<QStringList> waysToOpen(const QStringList& only) {
  std::vector<QStringList> ways;
  for (const QString& gpu : only.empty() ? QStringList{"sm_90", "gfx942"} : only) {
    ways.push_back({"--mcpu", gpu, "--", "-nogpuinc"});
    if (gpu.startsWith("sm_") && hasCuda())
      ways.push_back({"--mcpu", gpu});
  }
  return ways;
}

class GpuProgram : public TestWithParam<QString> {};

TEST_P(GpuProgram, OpensWithAllItsKernels) {
  const QString& file = GetParam();
  for (const QStringList& way : waysToOpen(wordsAfter(file, "ONLY"))) {
    SCOPED_TRACE(way.join(' ').toStdString());
    const Result result = lanescope(QStringList{"show", file, "--json", "--lower"} + way);
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(kernelsIn(result.json()).join(' ').toStdString(),
              wordsAfter(file, "KERNELS").join(' ').toStdString());
    if (!way.contains("-nogpuinc"))
      continue;
    const QStringList lost = wordsAfter(file, "LEFT OUT");
    for (const QString& word : lost)
      EXPECT_THAT(result.err, HasSubstr(word.toStdString()));
    if (lost.empty())
      EXPECT_THAT(result.err, Not(HasSubstr("left out")));
  }
}

INSTANTIATE_TEST_SUITE_P(Own, GpuProgram, ValuesIn(programsIn(inputFile("gpu/programs"))),
                         [](const TestParamInfo<QString>& each) {
                           return QFileInfo(each.param).baseName().replace('-', '_').toStdString();
                         });

TEST(GpuPrograms, ThoseFromOutsideOpenWhole) {
  const QStringList files = programsIn(sharedPath("programs"));
  if (files.empty())
    GTEST_SKIP() << "there are no programs under LANESCOPE_SHARED_DIR";
  for (const QString& file : files)
    // Only NVIDIA lets a block reach another's shared memory.
    for (const QStringList& way : waysToOpen(
             contentsOf(file).contains("map_shared_rank") ? QStringList{"sm_90"} : QStringList())) {
      const Result result = lanescope(QStringList{"steps", file, "--passes", "verify"} + way);
      EXPECT_EQ(result.status, 0) << file.toStdString() << ' ' << way.join(' ').toStdString();
      EXPECT_EQ(result.err, "");
    }
}

} // namespace
} // namespace lanescope::tests
