#include "tests/window/WindowFixture.h"
#include "views/listing/IrDelegate.h"

#include <QComboBox>
#include <QTextBrowser>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace views;

class MlirWindow : public Window {
protected:
  void SetUp() override {
    hideVendorSdks();
    Window::SetUp();
  }

  std::string readings() const {
    return widget<QWidget>("Readings").accessibleDescription().toStdString();
  }
};

TEST_F(MlirWindow, APickedBlockGivesItsIds) {
  open(exampleFile("launch-clusters.mlir"));
  shortcut("Ctrl+Shift+L");
  type("Block shown", "5,3,0");
  EXPECT_THAT(readings(), AllOf(HasSubstr("gpu.cluster_id 2,1,0 %clusterid"),
                                HasSubstr("gpu.cluster_dim 3,2,1 %nclusterid")));
  shortcut("Left");
  EXPECT_THAT(readings(), HasSubstr("gpu.cluster_block_id 0,1,0"));
}

TEST_F(MlirWindow, AWrongGridLeadsToThePassThatDeletedThePrintf) {
  open(scratch_.write(
      "wrong.mlir",
      contentsOf(exampleFile("launch-clusters.mlir")).replace("i32: 6, 4, 1", "i32: 2, 2, 1")));
  EXPECT_THAT(label("Warning text").toStdString(), HasSubstr("known_grid_size 2,2,1"));
  press("Warning");
  EXPECT_THAT(widget<QTextBrowser>("Launch warnings").toPlainText().toStdString(),
              AllOf(HasSubstr("(convert-gpu-to-nvvm) gave gpu.block_id the range <i32, 0, 2>"),
                    HasSubstr("deleted gpu.printf")));
}

TEST_F(MlirWindow, TheOfferLowersAndAnOpMarksItsAssembly) {
  open(exampleFile("two-targets.mlir"));
  press("Offer");
  settle();
  clickNode("shape");
  EXPECT_THAT(irRow("gpu.thread_id").toStdString(), StartsWith("div|"));
  QTest::mouseClick(listing().viewport(), Qt::LeftButton, {}, irWord("gpu.thread_id", "gpu"));
  shortcut("Ctrl+Shift+E");
  const auto& assembly = widget<QTableView>("Assembly level");
  const auto& model = *static_cast<IrModel*>(assembly.model());
  const auto& evidence = static_cast<IrDelegate*>(assembly.itemDelegate())->evidence;
  std::string marked;
  for (int row = 0; row < model.rowCount(); ++row)
    if (evidence.contains({model.eitherLine(row).instruction}))
      marked += model.eitherLine(row).text;
  EXPECT_THAT(marked, AllOf(HasSubstr("%tid.x"), Not(HasSubstr("%ntid.x"))));
}

TEST_F(MlirWindow, ChunksAreChosenAndDialectsCounted) {
  open(inputFile("mlir-shapes.mlir"));
  shortcut("Ctrl+Shift+D");
  EXPECT_TRUE(rows("Dialect list", {0, 1}).contains("scf|2"));
  press("Last step");
  EXPECT_TRUE(rows("Dialect list", {0, 1}).contains("scf|0"));
  QTest::keyClick(&widget<QComboBox>("Chunk"), Qt::Key_Down);
  settle();
  EXPECT_EQ(rows("Function table"), QStringList{"second"});
}

} // namespace
} // namespace lanescope::tests
