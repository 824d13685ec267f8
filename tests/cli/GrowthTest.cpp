// Inputs of awkward shapes still give whole answers. How fast is for the benchmark to say.
#include "tests/benchmarks/Inputs.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QImage>

namespace lanescope::tests {
namespace {

using namespace testing;

QString rendered(const Scratch& scratch, const QByteArray& module, const QString& view,
                 const QString& name) {
  const Result result = lanescope(
      {"render", scratch.write("k.ll", module), "--view", view, "-o", scratch.path(name)});
  EXPECT_EQ(result.status, 0) << result.err;
  return scratch.path(name);
}

TEST(Growth, ATangleOfCallsIsFoldedInAPictureAndWholeInDot) {
  const Scratch scratch;
  const QByteArray module = tangleOf(4800);
  EXPECT_THAT(contentsOf(rendered(scratch, module, "call-graph", "a.svg")).toStdString(),
              ContainsRegex("[0-9]+ callees"));
  EXPECT_GE(contentsOf(rendered(scratch, module, "call-graph", "a.dot")).count("->"), 4800);
}

TEST(Growth, EveryOneOfManyExitsIsDrawn) {
  const Scratch scratch;
  const QByteArray module = exitsOf(250);
  EXPECT_EQ(contentsOf(rendered(scratch, module, "cfg", "a.svg")).count("divergent branch"), 250);

  // It is longer than Qt can paint at once, and no stretch of it is empty.
  const QImage image(rendered(scratch, module, "cfg", "a.png"));
  ASSERT_GT(image.height(), 32767);
  for (int top = 0; top + 500 < image.height(); top += 500) {
    QImage blank(image.width(), 500, image.format());
    blank.fill(image.pixel(0, 0));
    EXPECT_NE(image.copy(0, top, image.width(), 500), blank) << top;
  }
}

} // namespace
} // namespace lanescope::tests
