// Tests as people pass them around.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QStringEncoder>

namespace lanescope::tests {
namespace {

using namespace testing;

constexpr auto clean =
    "; RUN: opt -S -passes=instcombine %s | FileCheck %s\n"
    "; CHECK: ret i32 %x\n\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n";

QString eachLine(const QString& text, const std::function<QString(int)>& prefix) {
  QString result;
  for (int number = 0; const QString& line : text.chopped(1).split('\n'))
    result += prefix(++number) + line + '\n';
  return result;
}

QString patchAdding(const QString& name, const QString& text) {
  return QString("diff --git a/%1 b/%1\n--- /dev/null\n+++ b/%1\n@@ -0,0 +1,%2 @@\n")
             .arg(name)
             .arg(text.count('\n')) +
         eachLine(text, [](int) { return "+"; });
}

/// Each with the number of lines that stand above the test.
std::vector<std::pair<QByteArray, int>> wrappings(const QString& text) {
  const auto numbered = [](int number) { return QString("%1 ").arg(number, 4); };
  const QString patch = "Subject: a test\n\n" + patchAdding("t/a.ll", text) + "-- \n2.39\n";
  return {
      {patch.toUtf8(), 6},
      {QString(patch).replace("\n", "\r\n").toUtf8(), 6},
      {eachLine(patch, [](int) { return "> "; }).toUtf8(), 6},
      {("t/a.ll\n\n" + eachLine(QString(text).replace(' ', QChar(0xa0)), numbered)).toUtf8(), 2},
      {QString(text).replace(' ', QChar(0xa0)).toUtf8(), 0},
      {("Hi,\n" + text + "\nThanks,\nA reviewer\n").toUtf8(), 1},
      {("$ cat a.ll\n" + text + "$ opt a.ll\n").toUtf8(), 1},
      {eachLine(text, [](int number) { return QString::number(number) + ':'; }).toUtf8(), 0},
      {("Look at this one:\n\n" + text).toUtf8(), 2},
      {("# Title\n```llvm\n" + text + "```\nThanks\n").toUtf8(), 2},
      {QString(text).replace("\n", "\r\n").toUtf8(), 0},
      {eachLine(patch, [](int) { return "\x1b[32m"; }).replace("\n", "\x1b[m\n").toUtf8(), 6},
      {"\xef\xbb\xbf" + text.toUtf8(), 0},
      {QStringEncoder(QStringConverter::Utf16LE,
                      QStringEncoder::Flag::WriteBom)(QString(text).replace("\n", "\r\n")),
       0}};
}

TEST(Pasted, EachWrappingGivesTheSameModuleVerdictAndLines) {
  const Scratch scratch;
  for (const auto& [bytes, above] : wrappings(clean)) {
    SCOPED_TRACE(bytes.toStdString());
    const QString file = scratch.write("saved", bytes);
    EXPECT_EQ(lanescope({"ir", "-", "--function", "f"}, bytes).out,
              "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n");
    const Json test = lanescope({"lit", file, "--json"}).json()["tests"][0];
    EXPECT_EQ(test["verdict"], "PASS");
    EXPECT_EQ(test["runs"][0]["checks"][0]["line"], above + 2);
    EXPECT_EQ(contentsOf(file), bytes);
  }
  for (const auto& [bytes, above] : wrappings(QString(clean).replace("add i32", "ad i32")))
    EXPECT_EQ(lanescope({"steps", "-", "--json"}, bytes).json()["diagnostics"][0]["line"],
              above + 5)
        << bytes.toStdString();
}

TEST(Pasted, NoDirectiveIsTakenForATitleOrAGreeting) {
  const QByteArray test = QString(clean).toUtf8();
  for (const auto& [text, verdict] :
       {std::pair<QByteArray, std::string>("CHECK: absent\n" + test, "FAIL"),
        {"Hi,\nREQUIRES: absent\n" + test, "UNSUPPORTED"},
        {"Hi,\n" + test + "Thanks,\nCHECK: absent\n", "FAIL"},
        {"MINE: absent\n; RUN: echo a | FileCheck %s --check-prefix=MINE\n; MINE: a\n", "FAIL"},
        {"CHECK: absent\nRUN: echo a | FileCheck %s\nCHECK: a\n", "FAIL"},
        {"About this\nRUN: grep '^About' %s\n", "PASS"}})
    EXPECT_EQ(lanescope({"lit", "-", "--json"}, text).json()["tests"][0]["verdict"], verdict)
        << text.toStdString();
}

TEST(Pasted, AValidFileIsNeverAltered) {
  const QByteArray valid = "@s = constant [42 x i8] c\"a\xc2\xa0"
                           "b\n```\n--- /dev/null\n+++ b/a.ll\n1 a\n2 b\n\"\n; \xc2\xa0\n";
  const Result result = lanescope({"ir", "-"}, valid);
  EXPECT_EQ(result.out, llvmTool("opt", {"-S"}, valid).out);
  EXPECT_THAT(result.out, HasSubstr("\\C2\\A0"));
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(lanescope({"ir", "-"}, "defin void @f() {\n  ret void\n}\n; more\n").err,
              HasSubstr(":1:1: error"));
}

TEST(Pasted, APatchOfSeveralFilesAsksWhichAndOneWithNoneNamesItsFiles) {
  const QByteArray two =
      (patchAdding("a.ll", clean) + patchAdding("d/b.ll", QString(clean).replace("@f", "@g")))
          .toUtf8();
  EXPECT_THAT(lanescope({"ir", "-"}, two).err, HasSubstr("--part:\n1: a.ll\n2: d/b.ll"));
  EXPECT_THAT(lanescope({"ir", "-", "--part", "b.ll"}, two).out, HasSubstr("@g"));
  EXPECT_EQ(lanescope({"lit", "-", "--json"}, two).json()["tests"].size(), 2U);
  EXPECT_THAT(lanescope({"ir", "-"}, "--- a/x.ll\n+++ b/x.ll\n@@ -3,1 +3,1 @@\n-a\n+b\n").err,
              AllOf(HasSubstr("patch to existing files"), HasSubstr("x.ll")));
  EXPECT_THAT(lanescope({"ir", "-"}, patchAdding("a.ll", clean).chopped(3).toUtf8()).err,
              HasSubstr("a.ll (6 of 7 lines)"));
}

TEST(Pasted, TheSharedCasesGiveTheirModules) {
  if (sharedPath("cases").isEmpty())
    GTEST_SKIP() << "there are no cases under LANESCOPE_SHARED_DIR";
  const auto run = [](const QString& name) {
    return lanescope({"ir", "-"}, contentsOf(sharedPath("cases/" + name)));
  };
  for (const auto& [pasted, original] :
       {std::pair("mail-with-new-file-patch.txt", "propagate-amdgpu-cluster-dims.ll"),
        {"commit-mail.txt", "special-argument-intrinsics.ll"},
        {"numbered-listing.txt", "kernel-args.ll"}})
    EXPECT_THAT(run(QString("pasted/") + pasted).out,
                AllOf(HasSubstr("define"), Eq(run(original).out)));
  EXPECT_THAT(run("pasted/title-above-mlir.txt").err,
              AllOf(HasSubstr(":58:"), HasSubstr("--toolchain")));
  EXPECT_THAT(run("pasted/truncated-patch.txt").err,
              AllOf(HasSubstr("SPIRVToLLVM.cpp"), HasSubstr("non-uniform-ops-to-llvm.mlir")));
}

} // namespace
} // namespace lanescope::tests
