// Running in the window: lanes, values, memory, findings, bisecting and saved runs.
#include "tests/window/WindowFixture.h"
#include "views/common/CodeView.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QTableWidget>
#include <QTextBrowser>

namespace lanescope::tests {
namespace {

using namespace testing;

constexpr auto program = R"(#include <cstdio>
__global__ void odd(int* data) {
  int own = threadIdx.x * 3;
  if (threadIdx.x % 2)
    own += data[threadIdx.x * 8];
  data[threadIdx.x * 8] = own;
}
__global__ void clash(int* data) {
  __shared__ int row[64];
  row[threadIdx.x] = threadIdx.x;
  data[threadIdx.x] = row[63 - threadIdx.x];
}
int main() {
  int* data;
  cudaMallocManaged(&data, 4096);
  odd<<<1, 64>>>(data);
  clash<<<1, 64>>>(data);
  cudaDeviceSynchronize();
  printf("<b>%d</b>\n", data[504]);
})";

class Lanes : public Window {
protected:
  void run(const QString& name, const QByteArray& text, plan::Request request = {}) {
    if (name.endsWith(".cu"))
      request.overrides.flags = {"-nogpuinc"};
    open(scratch_.write(name, text), request);
    shortcut("F5");
    settle();
  }

  const views::Runs& runs() const { return window_->cursor().runs(); }
  QString findings() const { return widget<QTextBrowser>("Findings").toPlainText(); }

  void clickLink(const QString& words) {
    auto& view = widget<QTextBrowser>("Findings");
    QTextCursor at = view.document()->find(words);
    ASSERT_FALSE(at.isNull()) << findings().toStdString();
    at.setPosition(at.selectionStart() + 1);
    view.setTextCursor(at);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.cursorRect(at).center());
    QCoreApplication::processEvents();
    settle();
  }

  void chooseLaunch(int row) {
    auto& list = widget<QTreeView>("Launches");
    clickRow(list, list.model()->index(row, 0));
    settle();
  }

  /// Of the first four lanes.
  QString valuesOf(const QString& name) const {
    QCoreApplication::processEvents();
    const auto& table = widget<QTableWidget>("Lane values");
    for (int row = 0; row < table.rowCount(); ++row)
      if (table.verticalHeaderItem(row)->text().startsWith(name + ' ')) {
        QStringList cells;
        for (int lane = 0; lane < 4; ++lane)
          cells << table.model()->index(row, lane).data().toString();
        return cells.join(' ');
      }
    return "no " + name;
  }
};

TEST_F(Lanes, AProgramIsRunSteppedAndKept) {
  run("p.cu", program);
  EXPECT_EQ(widget<QPlainTextEdit>("Program output").toPlainText(), "<b>189</b>\n");
  EXPECT_THAT(rows("Launches"), ElementsAre("1 odd", "2 clash"));

  // It opens at the race, which shows both accesses.
  EXPECT_THAT(findings().toStdString(), HasSubstr("race at line 11"));
  EXPECT_EQ(runs().line(), 11);
  const unsigned reader = runs()->wave.rank * 32 + runs()->lane;
  clickLink("the other access");
  EXPECT_EQ(runs().line(), 10);
  EXPECT_EQ(runs()->wave.rank * 32 + runs()->lane, 63 - reader);
  EXPECT_THAT(irRow("store i32").toStdString(), HasSubstr("32"));

  chooseLaunch(0);
  EXPECT_EQ(window_->cursor().nameOf(window_->cursor().function()), "odd(int*)");
  widget<views::CodeView>("Kernel source text").goToLine(5);
  shortcut("Ctrl+F10");
  EXPECT_EQ(runs().line(), 5);
  EXPECT_THAT(label("Moment").toStdString(), HasSubstr("16 lanes active"));
  shortcut("Shift+F10");
  EXPECT_THAT(label("Moment").toStdString(), HasSubstr("32 lanes active"));
  EXPECT_EQ(valuesOf("own"), "0 3 6 9");
  QTest::keyClick(&widget<QWidget>("Wave"), Qt::Key_Right);
  settle();
  EXPECT_EQ(valuesOf("own"), "96 99 102 105");

  // Another step runs the same capture, and the view stays.
  shortcut("F10");
  const runs::Row rowsBefore = runs()->history->size();
  shortcut("Alt+Home");
  settle();
  EXPECT_GT(runs()->history->size(), rowsBefore);
  EXPECT_EQ(runs()->wave.rank, 1U);
  EXPECT_EQ(runs().line(), 5);

  shortcut("Ctrl+Shift+Y");
  press("Dearest");
  EXPECT_EQ(label("Access"), "Line 6: store to global memory, 32 sectors");
  EXPECT_THAT(label("Access explanation").toStdString(), HasSubstr("32 bytes apart"));

  press("Compare");
  chooseLaunch(1);
  EXPECT_THAT(rows("Counts of both", {0, 1, 2}), Contains("Sectors a store|32|4"));

  const QString saved = scratch_.path("p.lanescope");
  whenModal([&](QWidget& dialog) {
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(saved);
    static_cast<QDialog&>(dialog).accept();
  });
  widget<QAction>("Save Trace").trigger();
  restart();
  QFile::remove(scratch_.path("p.cu"));
  open(saved);
  EXPECT_THAT(rows("Launches"), ElementsAre("1 odd", "2 clash"));
  clickLink("the other access");
  EXPECT_EQ(runs().line(), 10);
}

TEST_F(Lanes, AKernelAloneGetsAFormAndIsBisected) {
  run("k.ll", R"(target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %next = add nsw i32 %x, 1
  %rose = icmp sgt i32 %next, %x
  %r = zext i1 %rose to i32
  store i32 %r, ptr addrspace(1) %own
  ret void
})",
      {.overrides = {.passes = "mem2reg,instsimplify"}});
  EXPECT_THAT(widget<QPlainTextEdit>("Program output").toPlainText().toStdString(),
              StartsWith("argument 0: 1 1 1"));
  EXPECT_THAT(label("Simulation status").toStdString(), HasSubstr("no findings"));
  const auto observed = [&](const char* text) {
    std::vector<int> columns(views::IrModel::fieldCount());
    std::iota(columns.begin(), columns.end(), views::IrModel::column(views::Side::After, 0));
    return rows("Listing", columns).filter(text).value(0).section('%', 0, 0).toStdString();
  };
  EXPECT_THAT(observed("%lane ="), HasSubstr("≠"));
  EXPECT_THAT(observed("%next ="), HasSubstr("="));

  auto& measures = widget<QComboBox>("Colour by what ran");
  QTest::keyClick(&measures, Qt::Key_Down);
  EXPECT_EQ(window_->cursor().colouring().measure, runs::Measure::Executions);
  shortcut("Ctrl+3");
  settle();
  EXPECT_EQ(look("k").value, "4 runs");

  type("x", "f32[");
  settle();
  EXPECT_THAT(findings().toStdString(), HasSubstr("x: give a number"));
  type("x", "2147483647");
  settle();
  press("Bisect");
  settle();
  EXPECT_THAT(findings().toStdString(), HasSubstr("it was 0, and is now 1"));
  EXPECT_EQ(window_->cursor().step().value, 2U);

  open(inputFile("branch.ll"));
  EXPECT_FALSE(window_->workspace().lanes().isVisible());
  EXPECT_THAT(panesInSight(), testing::Contains("CFG"));
}

} // namespace
} // namespace lanescope::tests
