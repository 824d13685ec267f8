// Wherever an error is said to be, mending keeps every line's number and every kernel's text.
#include "core/source/Mending.h"

#include "core/source/Dialect.h"
#include "core/source/Macros.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <random>

namespace lanescope::tests {
namespace {

using namespace source;

std::vector<std::string> programs() {
  std::vector<std::string> texts;
  for (const QFileInfo& file : QDir(inputFile("gpu/programs")).entryInfoList(QDir::Files))
    texts.push_back(contentsOf(file.filePath()).toStdString());
  return texts;
}

/// The text after each kind of edit at one byte.
std::vector<std::string> outcomesAt(const Outline& code, std::size_t byte) {
  Macros macros;
  macros.learn(code);
  Vocabulary words;
  macros.addThoseHolding(words.deviceMarks);
  words.learn(code);
  macros.addThoseHolding(words.templates);
  std::vector<std::string> texts;
  for (const Objection& objection :
       {Objection{byte}, {byte, true}, {.byte = byte, .isLastResort = true}})
    texts.push_back(edited(code, mend(code, words, objection).edits));
  if (const auto edit = macros.expand(code, byte, words))
    texts.push_back(edited(code, {*edit}));
  return texts;
}

TEST(Mending, KeepsKernelsAndLines) {
  // From __global__ to the brace that ends the function, in its first line or alone in a later one.
  const QRegularExpression kernel(R"((?m)^__global__.*(\}$|\{\n(?s:.*?)^\}))");
  std::mt19937 random(12);
  int changed = 0;
  for (const std::string& text : programs()) {
    const Outline code(text);
    for (int round = 0; round < 60; ++round)
      for (const std::string& after : outcomesAt(code, random() % text.size())) {
        changed += after != text ? 1 : 0;
        ASSERT_EQ(std::ranges::count(after, '\n'), std::ranges::count(text, '\n')) << after;
        for (const auto& match : kernel.globalMatch(QString::fromStdString(text)))
          ASSERT_THAT(after, testing::HasSubstr(match.captured().toStdString()));
      }
  }
  EXPECT_GT(changed, 500);
}

TEST(Mending, KeepsTheLinesOfAFileThatHasLostAPiece) {
  std::mt19937 random(13);
  for (const std::string& whole : programs())
    for (int round = 0; round < 60; ++round) {
      const std::size_t cut = random() % whole.size();
      const std::string text =
          std::string(whole).erase(cut, round % 4 ? random() % 12 : whole.size());
      const Outline code(text);
      const std::size_t byte = round % 2 ? cut : random() % (text.size() + 1);
      std::vector<std::string> texts = outcomesAt(code, byte);
      for (const char* error : {"invalid % escape in inline assembly",
                                "initialization is not supported for __shared__"})
        texts.push_back(edited(code, respell(code, byte, error)));
      for (const std::string& after : texts)
        ASSERT_EQ(std::ranges::count(after, '\n'), std::ranges::count(text, '\n')) << text;
    }
}

} // namespace
} // namespace lanescope::tests
