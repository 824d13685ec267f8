// LLVM tests whose right answers are known, on the command line.
#include "tests/support/Cases.h"

#include "tests/support/Programs.h"

#include <gtest/gtest.h>

namespace lanescope::tests {
namespace {

class Cases : public testing::Test {
protected:
  void SetUp() override {
    if (sharedPath("cases").isEmpty())
      GTEST_SKIP() << "there are no cases under LANESCOPE_SHARED_DIR";
  }

  static Json run(const QString& command, const QString& name, const QStringList& options = {}) {
    return lanescope(QStringList{command, sharedPath("cases/" + name), "--json"} + options).json();
  }
};

TEST_F(Cases, ClusterDims) {
  for (const auto& [file, answers] : latticeAnswers()) {
    const Json shown = run("show", file);
    for (const auto& [name, value] : answers) {
      const Json function = functionIn(shown, name);
      const Json& dims = function["clusterDims"];
      EXPECT_EQ(dims["kind"] == "fixed" ? function["attributes"]["amdgpu-cluster-dims"]
                                        : dims["kind"],
                value)
          << name;
    }
  }
  EXPECT_THROW(functionIn(run("show", "lattice-edges.ll"), "orphan"), std::runtime_error);
}

TEST_F(Cases, KernelArguments) {
  const Json shown = run("show", "kernel-args.ll");
  const auto verdicts = [&](const char* name) {
    std::string letters;
    const Json function = functionIn(shown, name);
    for (const Json& argument : function["arguments"])
      letters += argument["divergent"] ? 'D' : 'u';
    return letters;
  };
  EXPECT_EQ(verdicts("test_amdgpu_ps"), "DuuDDDD");
  EXPECT_EQ(verdicts("test_amdgpu_kernel"), "uuuuuuu");
  EXPECT_EQ(verdicts("test_c"), "DuuDDDD");
}

TEST_F(Cases, IntrinsicCosts) {
  for (const char* line : {"1", "2", "3", "4"}) {
    const Json instructions =
        functionIn(run("show", "special-argument-intrinsics.ll", {"--run", line}),
                   "workitem_id_x")["instructions"];
    EXPECT_EQ(instructions[0]["cost"]["throughput"], 0);
    EXPECT_EQ(instructions[0]["cost"]["codeSize"], 0);
    EXPECT_EQ(instructions[1]["cost"]["throughput"], 10);
    EXPECT_EQ(instructions[1]["cost"]["codeSize"], 1);
  }
}

TEST_F(Cases, SilentChange) {
  EXPECT_EQ(run("steps", "silent-change.ll", {"--changed"})["steps"].size(), 1U);
}

} // namespace
} // namespace lanescope::tests
