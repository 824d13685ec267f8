#include "core/lit/Planning.h"
#include "core/plan/Plan.h"
#include "core/sandbox/Shell.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <random>

namespace lanescope::lit {
namespace {

using namespace plan;
using namespace sandbox;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Plan planFor(std::string_view text, const Request& request = {}) {
  return std::get<Plan>(makePlan(findRunLines(text), request, "/tests/a.ll"));
}

std::string commandFor(std::string_view text) {
  return planFor(text).invocation.command("a.ll");
}

TEST(RunLine, ReadsEverySpellingOfTheSameCommand) {
  for (const char* text : {
           "; RUN: opt -S -mtriple=amdgcn-- -passes='print<uniformity>' %s | FileCheck %s",
           "; RUN: opt -mtriple amdgcn-- --passes \"print<uniformity>\" -disable-output < %s 2>&1 "
           "| FileCheck %s",
           "; RUN: opt <%s -p 'print<uniformity>' -mtriple=amdgcn-- -o - >%t && FileCheck %s < %t",
           "; RUN: not opt-22 -mtriple=amdgcn-- \\\r\n; RUN:   -passes='print<uniformity>' -o "
           "/dev/null %s\r\n",
           ";RUN: llvm-as < %s | /usr/bin/opt -mtriple=amdgcn-- -passes=print\\<uniformity\\> | "
           "llvm-dis",
       })
    EXPECT_EQ(commandFor(text), "opt -S -mtriple=amdgcn-- -passes='print<uniformity>' a.ll")
        << text;
}

TEST(RunLine, KeepsFurtherFlagsAndJoinsTheirValues) {
  EXPECT_EQ(
      commandFor("; RUN: opt -O2 -inline-threshold 5 -mattr=+a -mattr=-b -profile-file=%S/p %s"),
      "opt -S -mattr=+a,-b -passes='default<O2>' -inline-threshold=5 -profile-file=/tests/p a.ll");
}

TEST(RunLine, SaysWhyALineCannotBeStepped) {
  const auto runs = findRunLines("; RUN: llvm-mc -mtriple=amdgcn -mcpu=gfx900 < %s\n"
                                 "; RUN: true\n"
                                 "; RUN: sed s/a/b/ %s | FileCheck %s\n"
                                 "\n"
                                 "; RUN: opt %{flags} -passes=dce %s\n"
                                 "; RUN: opt -passes='dce %s\n"
                                 "; RUN: opt -passes=dce %s\n");
  ASSERT_EQ(runs.size(), 6U);
  EXPECT_THAT(runs[0].obstacle, HasSubstr("no compiler"));
  EXPECT_EQ(runs[0].target.cpu, "gfx900");
  EXPECT_THAT(runs[2].obstacle, HasSubstr("no compiler"));
  EXPECT_THAT(runs[3].obstacle, HasSubstr("%{flags}"));
  EXPECT_EQ(runs[3].line, 5);
  EXPECT_THAT(runs[4].obstacle, HasSubstr("quote"));
  EXPECT_EQ(std::get<Plan>(makePlan(runs, {}, "")).runLine, 6);
  EXPECT_FALSE(std::get<PlanError>(makePlan(runs, {.runLine = 1}, "")).wrongUsage);
  EXPECT_TRUE(std::get<PlanError>(makePlan(runs, {.runLine = 7}, "")).wrongUsage);
}

TEST(RunLine, KnowsWhichStagesReadTheFile) {
  const auto runs =
      findRunLines("; DEFINE: %{run} = opt -passes=dce\n"
                   "; RUN: sed s/a/b/ %s | %{run} -o %t && opt %if true %{-O1%} %t\n");
  ASSERT_EQ(runs.at(0).compiles.size(), 2U);
  EXPECT_EQ(runs[0].compiles[0].invocation.passes, "dce");
  EXPECT_FALSE(runs[0].compiles[0].readsFile);
  EXPECT_EQ(runs[0].compiles[1].invocation.passes, "default<O1>");
  EXPECT_EQ(runs[0].compiles[1].inputWord, "%t");
}

TEST(Plan, OptionsOverrideOnlyWhatTheyName) {
  const Plan plan = planFor("; RUN: opt -mtriple=amdgcn -mcpu=gfx900 -passes=dce -a %s",
                            {.overrides = {.cpu = "gfx1250", .flags = {"-b"}}});
  EXPECT_THAT(plan.invocation.arguments(),
              ElementsAre("-mtriple=amdgcn", "-mcpu=gfx1250", "-passes=dce", "-a", "-b"));
}

TEST(Plan, ConfinesWhateverComesFromTheFile) {
  const char* text = "; RUN: opt -mtriple=amdgcn -passes=dce %s";
  EXPECT_TRUE(planFor(text).confined);
  EXPECT_TRUE(planFor("; RUN: opt -passes=dce -a %s", {.overrides = {.passes = "sroa"}}).confined);
  EXPECT_FALSE(planFor(text, {.overrides = {.passes = "sroa"}}).confined);
  EXPECT_FALSE(planFor(text, {.trusted = true}).confined);
  EXPECT_THAT(planFor(text, {.runLine = Request::noRunLine}).invocation.arguments(), IsEmpty());
}

TEST(Shell, QuotedWordsSurviveOurSplitterAndARealShell) {
  constexpr std::string_view alphabet = "ab2-= '\"\\<>|&;$()*%!#";
  std::mt19937 random(2);
  std::vector<std::string> words(300);
  std::string line = "printf '%s\\n'";
  std::string expected;
  for (std::string& word : words) {
    for (auto length = random() % 8; length > 0; --length)
      word += alphabet[random() % alphabet.size()];
    line += ' ' + quote(word);
    expected += word + '\n';
  }
  words.insert(words.begin(), {"printf", "%s\\n"});
  EXPECT_EQ(splitStages(line).value_or(std::vector<Stage>(1)).front().words, words);
  EXPECT_EQ(tests::runProgram("sh", {"-c", QString::fromStdString(line)}).out, expected);
}

} // namespace
} // namespace lanescope::lit
