// Verdicts against those of real lit.
#include "tests/support/Counts.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace lanescope::tests {
namespace {

using Verdicts = std::map<std::string, std::string>;

Verdicts ourVerdicts(const QString& folder, const QStringList& options) {
  Verdicts verdicts;
  const Json all = lanescope(QStringList{"lit", folder, "--json"} + options).json();
  for (const Json& test : all["tests"])
    verdicts[std::filesystem::relative(test["path"].get<std::string>(), folder.toStdString())] =
        test["verdict"];
  return verdicts;
}

TEST(Lit, EachFormOfRunLineGetsLitsVerdict) {
  const Scratch suite;
  const QByteArray config =
      "import lit.formats\nconfig.name = 's'\nconfig.suffixes = ['.ll']\n"
      "config.test_format = lit.formats.ShTest()\nconfig.available_features.add('a-b')\n"
      "config.substitutions.append(('%mine', 'echo yours'))\n"
      "config.substitutions.append(('%errc_ENOENT', '\"No such file or directory\"'))\n"
      "config.environment['PATH'] = '" +
      llvmToolsFolder().toUtf8() + ":/usr/bin'\n";
  suite.write("lit.cfg", config);
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the long ones are wrapped
  const std::vector<QByteArray> tests{
      "RUN: echo a \\\nRUN: b | FileCheck %s\nCHECK: {{^}}a b",
      "RUN: false | true",
      "RUN: not false && not not true",
      "RUN: ! false && ! ! true",
      "RUN: false || true",
      "RUN: true && false",
      "RUN: false ; true",
      "RUN: echo a > %t\nRUN: echo b >> %t\nRUN: FileCheck %s < %t\nCHECK: a\nCHECK-NEXT: b",
      "RUN: not opt -passes=nothing %s 2>&1 | FileCheck %s\nCHECK: unknown pass",
      "RUN: not opt -passes=nothing %s | FileCheck %s\nCHECK: unknown pass",
      "RUN: echo 'declare void @f()' | not --crash opt -passes=trigger-crash-module",
      "RUN: echo 'declare void @f()' | not opt -passes=trigger-crash-module",
      "RUN: not --crash true",
      "RUN: %if a-b %{ %if !a-b %{ false %} %else %{ true %} %} %else %{ false %}",
      "RUN: %if none %{ false %}",
      "DEFINE: %{w} = one\nRUN: echo %{w} | grep one\nREDEFINE: %{w} = two\nRUN: echo %{w} | grep "
      "two",
      "REDEFINE: %{w} = two\nRUN: true",
      "RUN: %mine | grep yours",
      "RUN: echo 100%%s %(line+1) | grep '^100.s 2$'",
      "RUN: rm -rf %t && split-file %s %t\nRUN: opt -S %t/a.ll | FileCheck %s\nCHECK: @g(\n;--- "
      "a.ll\ndeclare void @g()",
      "RUN: mkdir -p %t.d && cd %t.d && touch x.1 x.2 && ls x.* | count 2",
      "RUN: env FILECHECK_OPTS=--ignore-case FileCheck %s --input-file %S/lit.cfg\nCHECK: IMPORT",
      "REQUIRES: a-b && !c, {{a.*}}\nRUN: true",
      "REQUIRES: c\nRUN: true",
      "REQUIRES: (a-b\nRUN: true",
      "UNSUPPORTED: c || a-b\nRUN: true",
      "XFAIL: *\nRUN: false",
      "XFAIL: a-b\nRUN: true",
      "XFAIL: c\nRUN: false",
      "RUN: true\nEND.\nRUN: false",
      "CHECK: in no output\nRUN: echo hello | FileCheck %s\nCHECK: hello",
      "A title\nREQUIRES: c\n\n; RUN: true\ndeclare void @f()",
      "XFAIL: *\n; RUN: true\ndeclare void @f()",
      "OWN: in no output\n; RUN: echo a | FileCheck %s --check-prefix=OWN\n; OWN: a\ndeclare void "
      "@f()",
      "; RUN: echo a | FileCheck %s\n; CHECK: a\ndeclare void @f()\n\nThanks,\nCHECK: in no output",
      "A title\n; RUN: grep '^A title' %s\ndeclare void @f()",
      "A title\n; RUN: opt -S %s\ndeclare void @f()",
      "RUN: not opt %t.none 2>&1 | FileCheck %s -DWHY=%errc_ENOENT\nCHECK: [[WHY]]",
      "RUN: echo -n word > %t\nRUN: echo a%{readfile:%t}b | grep awordb",
      "RUN: echo %{readfile:%t.none}",
      "RUN: echo %s_copy | grep '[.]ll_copy$'",
      "RUN: echo 'declare void @g()' | opt -S -o /dev/stdout | FileCheck %s\nCHECK: @g(",
      "RUN: echo a | tee /dev/stdout | count 2",
      "RUN: echo a | cat > /dev/stdout | count 0",
      "RUN: echo a | FileCheck %s --input-file /dev/stdin\nCHECK: a",
      "RUN: mkdir -p %t.d/e && cd %t.d && pushd e && touch x && popd && test -f e/x",
      "RUN: popd",
      "RUN: echo 'a  \\\nRUN:  b' | FileCheck %s --strict-whitespace\nCHECK: a    b",
      "RUN: echo a\\\nRUN:b | grep ab",
      "REQUIRES: host-supports-nvptx\nRUN: true",
      "RUN: true \\",
      "nothing to run"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  for (std::size_t i = 0; i < tests.size(); ++i)
    suite.write(QString("%1.ll").arg(i), tests[i] + '\n');

  Verdicts expected;
  const QString said = QString::fromStdString(llvmTool("lit", {suite.path()}).out);
  for (const auto& match : QRegularExpression(R"((\w+): s :: (\S+) \()").globalMatch(said))
    expected[match.captured(2).toStdString()] = match.captured(1).toStdString();
  ASSERT_EQ(expected.size(), tests.size());
  const QString folder = QDir(suite.path()).path();
  EXPECT_EQ(ourVerdicts(folder, {"--trust"}), expected);
  EXPECT_EQ(ourVerdicts(folder, {"--feature", "a-b", "--substitute", "%mine=echo yours"}),
            expected);
}

TEST(Lit, TheCorpusGetsLitsVerdicts) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  Verdicts expected;
  for (const QByteArray& row : contentsOf(sharedPath("corpus/verdicts.tsv")).trimmed().split('\n'))
    expected[row.split('\t').first().toStdString()] = row.split('\t').last().toStdString();
  EXPECT_EQ(ourVerdicts(sharedPath("corpus"), {"--trust"}), expected);
  expectCompared("verdicts", expected.size(), 360);

  // Without trust, the suite's options must come from the user.
  for (const auto& [folder, options] :
       {std::pair("mlir", "-enable-var-scope --allow-unused-prefixes=false"),
        {"llvm/test/Transforms/Attributor", "--allow-unused-prefixes"},
        {"llvm/test/CodeGen", ""}}) {
    qputenv("FILECHECK_OPTS", options);
    for (const auto& [path, verdict] : ourVerdicts(sharedPath("corpus/") + folder, {}))
      EXPECT_EQ(verdict, expected.at(folder + ('/' + path))) << path;
  }
}

} // namespace
} // namespace lanescope::tests
