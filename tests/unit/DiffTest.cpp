#include "core/diff/Alignment.h"
#include "core/text/Names.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <random>

namespace lanescope::diff {
namespace {

using testing::ElementsAre;
using trace::StepIndex;

/// The rows that differ, with changed words in brackets.
std::vector<std::string> editsOf(const QByteArray& module, const char* passes) {
  const tests::Scratch scratch;
  const auto trace = tests::record(scratch.write("a.ll", module), {.passes = passes});
  const trace::SymbolId function = text::Names(*trace, StepIndex(0)).findFunction("f");
  const Listing before = listFunction(*trace, function, StepIndex(0));
  const Listing after = listFunction(*trace, function, trace->lastStep());
  std::vector<std::string> edits;
  for (const Row& row : align(before, after)) {
    std::string text = row.edit == Edit::Removed ? before[row.before].text : after[row.after].text;
    for (auto span = row.addedWords.rbegin(); span != row.addedWords.rend(); ++span)
      text.insert(span->start + span->length, "]").insert(span->start, "[");
    if (row.edit != Edit::Same)
      edits.push_back((row.edit == Edit::Added     ? '+'
                       : row.edit == Edit::Removed ? '-'
                                                   : '~') +
                      text);
  }
  return edits;
}

TEST(Diff, RenumberingIsNoChange) {
  EXPECT_THAT(editsOf("define i32 @f(i32 %0, i1 %1) {\n"
                      "  %3 = add i32 %0, 1\n"
                      "  %4 = mul i32 %0, %0\n"
                      "  br i1 %1, label %5, label %7\n"
                      "5:\n"
                      "  %6 = xor i32 %4, 3\n"
                      "  ret i32 %6\n"
                      "7:\n"
                      "  ret i32 %4\n"
                      "}\n",
                      "dce"),
              ElementsAre("-  %3 = add i32 %0, 1"));
}

TEST(Diff, AnOperandThatOnlyKeepsItsNumberIsAChange) {
  EXPECT_THAT(editsOf("define i32 @f(i32 %0) {\n"
                      "  %2 = add i32 %0, 0\n"
                      "  %3 = mul i32 %0, %0\n"
                      "  %4 = sub i32 %3, %2\n"
                      "  ret i32 %4\n"
                      "}\n",
                      "instsimplify"),
              ElementsAre("-  %2 = add i32 %0, 0", "~  %3 = sub i32 %2, [%0]"));
}

TEST(Diff, MarksOnlyTheWordsThatChanged) {
  EXPECT_THAT(editsOf("@g = global i32 0, align 16\n"
                      "define i32 @f() {\n"
                      "  %v = load i32, ptr @g, align 1\n"
                      "  ret i32 %v\n"
                      "}\n",
                      "infer-alignment"),
              ElementsAre("~  %v = load i32, ptr @g, align [16]"));
}

TEST(Diff, SpellsAttributesOut) {
  EXPECT_THAT(editsOf("declare void @g() memory(none) nounwind\n"
                      "define void @f() convergent cold {\n"
                      "  call void @g() \"kept\"=\"1\"\n"
                      "  ret void\n"
                      "}\n",
                      "function-attrs"),
              testing::AllOf(testing::Contains("-  convergent"),
                             testing::Contains("+  memory(none)"),
                             testing::Each(testing::Not(testing::HasSubstr("#")))));
}

TEST(Diff, EveryLineIsInOneRowInOrder) {
  std::mt19937 random(7);
  const auto listing = [&] {
    Listing lines(random() % 30);
    for (Line& line : lines) {
      line.text = "  %" + std::to_string(random() % 5) + (random() % 2 ? " = add " : " = mul ") +
                  std::to_string(random() % 3);
      line.key = random() % 2 ? std::to_string(random() % 40) : "";
    }
    return lines;
  };
  for (int round = 0; round < 300; ++round) {
    const Listing before = listing();
    const Listing after = listing();
    std::size_t left = 0;
    std::size_t right = 0;
    for (const Row& row : align(before, after)) {
      ASSERT_EQ(row.before, row.edit == Edit::Added ? Row::noLine : left++);
      ASSERT_EQ(row.after, row.edit == Edit::Removed ? Row::noLine : right++);
    }
    EXPECT_EQ(std::pair(left, right), std::pair(before.size(), after.size()));
    EXPECT_THAT(align(before, before), testing::Each(testing::Field(&Row::edit, Edit::Same)));
  }
}

} // namespace
} // namespace lanescope::diff
