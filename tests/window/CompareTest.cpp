#include "tests/window/WindowFixture.h"

#include <QComboBox>
#include <QToolButton>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;

using Compare = Window;

TEST_F(Compare, ABaselineColoursWhatDiffersAndLeadsToWhereTheRunsPart) {
  open(exampleFile("cluster-dims.ll"), {.overrides = {.passes = "function(dce)"}});
  shortcut("Ctrl+Shift+R");
  press("Keep as baseline");
  type("Pipeline", "function(dce),amdgpu-attributor,verify");
  settle();
  EXPECT_EQ(look("wrap").value, "same");
  press("Where they part");
  EXPECT_EQ(look("wrap").value, "attr");
  EXPECT_THAT(rows("Differing functions", {0, 1}), Contains("wrap|attribute"));
  const trace::Trace& trace = window_->cursor().trace();
  EXPECT_EQ(trace.string(trace.step(window_->cursor().step()).pass), "amdgpu-attributor");
}

TEST_F(Compare, ASecondCpusCostsStandBesideTheFirsts) {
  open(scratch_.write(
      "a.ll", "; RUN: opt -mtriple=amdgcn-- -mcpu=gfx90a -passes=dce %s\n"
              "define double @f(double %x) {\n  %y = fmul double %x, %x\n  ret double %y\n}\n"));
  auto& cpus = widget<QComboBox>("Second CPU");
  waitUntil([&] { return cpus.count() > 1; });
  QTest::keyClicks(&cpus, "gfx900");
  waitUntil([this] { return listing().irModel().anyDiffers(); });
  EXPECT_THAT(irRow("fmul", Side::Before).toStdString(), StartsWith("div|4|"));
  EXPECT_THAT(irRow("fmul").toStdString(), StartsWith("div|1|"));
}

TEST_F(Compare, AnotherToolchainIsNamedGivesItsFactsAndRerunsWhenRebuilt) {
  const auto build = [this](const QByteArray& flags) {
    QFile::setPermissions(scratch_.write("opt", "#!/bin/sh\nexec " + llvmToolsFolder().toUtf8() +
                                                    "/opt \"$@\" " + flags + '\n'),
                          QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
  };
  build("");
  open(inputFile("branch.ll"),
       {.overrides = {.passes = "forceattrs"}, .toolchain = {scratch_.path().toStdString()}});
  EXPECT_THAT(widget<QToolButton>("Toolchain").toolTip().toStdString(),
              HasSubstr(scratch_.path("opt").toStdString()));
  EXPECT_THAT(irRow("%low =").toStdString(), StartsWith("div|1|"));
  press("Last step");
  EXPECT_EQ(irRow("cold"), "");
  build("-force-attribute=cold");
  waitUntil([this] { return !irRow("cold").isEmpty(); });
  EXPECT_EQ(window_->cursor().step().value, 1U);
}

} // namespace
} // namespace lanescope::tests
