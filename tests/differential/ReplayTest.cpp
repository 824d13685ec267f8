// Our replay of each attribute, made from the IR before the pass, against what the real pass wrote.
#include "core/explain/Replay.h"

#include "core/lit/Planning.h"
#include "core/plan/Plan.h"
#include "tests/support/Counts.h"
#include "tests/support/Programs.h"

#include <gtest/gtest.h>

#include <QDirIterator>
#include <random>

namespace lanescope::tests {
namespace {

using namespace trace;

struct ReplayTally {
  std::size_t compared = 0;
  /// Of those, kernels whose own value was, or was not, written out in full against our guess.
  std::size_t respelt = 0;
  /// By attribute: how often the pass changed it.
  std::map<std::string, std::size_t> changed;
};

void expectReplaysAgree(const Trace& trace, ReplayTally& tally) {
  for (const explain::Rule& rule : explain::rules())
    for (const StepIndex step : trace.stepsOfPass(rule.pass)) {
      const explain::Replay replay(trace, stepBefore(step), rule);
      for (explain::FunctionIndex index = 0; index < replay.program().members().size(); ++index) {
        const explain::Member& member = replay.program()[index];
        if (explain::findPropagatingStep(trace, rule, member.facts->symbol, step) != step)
          continue;
        const Version* after = trace.versionAt(member.facts->symbol, step);
        if (!after) // Specialising an indirect call can leave more functions dead than were before.
          continue;
        EXPECT_FALSE(replay.deletes(index)) << member.facts->name;
        const Attribute* written = trace.attributes(after->attributes).find(rule.attribute);
        const auto actual = written ? std::optional(written->value) : std::nullopt;
        EXPECT_TRUE(replay.allows(index, actual))
            << rule.attribute << " of " << member.facts->name << ": we have "
            << replay.predicted(index).value_or("none") << ", LLVM " << actual.value_or("none");
        tally.respelt += replay.predicted(index) != actual ? 1 : 0;
        ++tally.compared;
        tally.changed[rule.attribute] += actual != member.valueOf(rule.attribute) ? 1 : 0;
      }
    }
}

/// Cycles, dead code, external and address-taken functions, presets, and indirect calls.
class RandomProgram {
public:
  explicit RandomProgram(unsigned seed)
      : random_(seed), count_(3 + static_cast<int>(random_() % 9)) {}

  QString cpu() { return pick({"gfx1250", "gfx1250", "gfx1250", "gfx942", "gfx803", "gfx1030"}); }

  QByteArray text() {
    QString module = "@lds = internal addrspace(3) global i32 poison\ndeclare void @opaque()\n"
                     "declare void @barrier() convergent nocallback\n";
    for (int i = 0; i < count_; ++i)
      module += function(i);
    for (int i = 0; i < 3; ++i)
      module += kernel(i);
    if (oneIn(4))
      module += "@table = addrspace(1) global ptr " + anyFunction() + '\n';
    if (oneIn(3))
      module +=
          "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}\n";
    return module.toUtf8();
  }

private:
  bool oneIn(unsigned chances) { return random_() % chances == 0; }
  QString pick(const QStringList& choices) {
    return choices[static_cast<qsizetype>(random_() % choices.size())];
  }
  QString anyFunction() { return QString("@f%1").arg(random_() % count_); }
  QString maybe(unsigned chances, const QString& name, const QStringList& values) {
    return oneIn(chances) ? QString(R"( "%1"="%2")").arg(name, pick(values)) : QString();
  }

  QString attributes(unsigned chances) {
    QString all = maybe(chances, "amdgpu-cluster-dims",
                        {"2,2,2", "2,2,2", "1,2,1", "0,0,0", "1024,1024,1024"});
    all += maybe(chances, "amdgpu-flat-work-group-size", {"1,256", "64,128", "256,512", "1,1024"});
    all += maybe(chances, "amdgpu-waves-per-eu", {"1,1", "8,8", "2,4", "4"});
    all += maybe(chances, "amdgpu-max-num-workgroups", {"1,2,3", "8,1,1", "4,4,4"});
    all += maybe(chances, "uniform-work-group-size", {"true", "true", "false"});
    all += oneIn(2) ? " convergent" : "";
    return all + (oneIn(25) ? " sanitize_address" : "");
  }

  QString deed(int n) {
    const QString value = QString("%v") + QString::number(n);
    switch (random_() % 16) {
    case 0:
      return value + " = call i32 @llvm.amdgcn." +
             pick({"workitem.id.x", "workitem.id.y", "workitem.id.z", "workgroup.id.x",
                   "workgroup.id.y", "workgroup.id.z", "cluster.id.x", "cluster.id.z",
                   "lds.kernel.id"}) +
             "()";
    case 1:
      return value + " = call ptr addrspace(4) @llvm.amdgcn." +
             pick({"queue.ptr", "dispatch.ptr"}) + "()";
    case 2:
      return QString("%1.p = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n  %1.q = "
                     "getelementptr i8, ptr addrspace(4) %1.p, i64 %2\n"
                     "  %1 = load volatile i64, ptr addrspace(4) %1.q")
          .arg(value, pick({"0", "24", "32", "44", "80", "88", "96", "104", "112", "200"}));
    case 3:
      return pick({"call void @opaque()", "call void %callback()", "call void @llvm.trap()",
                   "call void @barrier()", "call void @barrier() convergent"});
    case 4:
      return pick({value + " = addrspacecast ptr addrspace(5) null to ptr",
                   value + " = addrspacecast ptr addrspace(3) @lds to ptr",
                   "store volatile i32 0, ptr addrspace(3) @lds",
                   value + " = call i1 @llvm.amdgcn.is.shared(ptr %callback)"});
    case 5:
      return pick({R"(call void asm sideeffect "", "a"(i32 0))",
                   R"(call void asm sideeffect "", "~{a[4:7]}"())",
                   value + R"( = call <3 x i32> asm "", "=&a,a"(i64 0))"});
    case 6: {
      const QString first = anyFunction();
      return QString(
                 "%1 = select i1 %flag, ptr %2, ptr %3\n  call void %1(ptr %callback, i1 %flag)")
          .arg(value, first, anyFunction());
    }
    default:
      return "call void " + anyFunction() + "(ptr %callback, i1 %flag)";
    }
  }

  QString body(unsigned most) {
    QString text = " {\n";
    for (int n = static_cast<int>(random_() % (most + 1)); n > 0; --n)
      text += "  " + deed(n) + '\n';
    return text + "  ret void\n}\n";
  }

  QString function(int number) {
    const QString linkage = oneIn(7) ? pick({"", "", "linkonce_odr"}) : "internal";
    QString head =
        QString("define %1 void @f%2(ptr %callback, i1 %flag)").arg(linkage).arg(number) +
        attributes(9);
    head += oneIn(40) ? " noinline optnone" : "";
    return head + body(3);
  }

  QString kernel(int number) {
    const QString head =
        QString("define amdgpu_kernel void @k%1(ptr %callback, i1 %flag)").arg(number) +
        attributes(oneIn(5) ? 2 : 1);
    return head + body(4);
  }

  std::mt19937 random_;
  int count_;
};

TEST(Replay, EqualsThePassOnRandomCallGraphs) {
  const Scratch scratch;
  ReplayTally tally;
  const unsigned seeds = qEnvironmentVariableIsSet("LANESCOPE_THOROUGH") ? 2000 : 200;
  for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
    RandomProgram program(seed);
    const QByteArray text = program.text();
    const QString cpu = program.cpu();
    SCOPED_TRACE(QString("seed %1 on %2:\n%3").arg(seed).arg(cpu, text).toStdString());
    const auto trace =
        record(scratch.write("a.ll", text), {.passes = "amdgpu-attributor,cgscc(function-attrs)",
                                             .triple = "amdgcn-amd-amdhsa",
                                             .cpu = cpu.toStdString()});
    ASSERT_EQ(trace->outcome(), Outcome::Finished) << trace->diagnostics().back().text;
    expectReplaysAgree(*trace, tally);
  }
  std::cout << "compared " << tally.compared << " attributes of functions in " << seeds
            << " programs; " << tally.respelt << " respelt\n";
  for (const explain::Rule& rule : explain::rules())
    EXPECT_GT(tally.changed[rule.attribute], 0U) << rule.attribute << " was never at stake";
}

TEST(Replay, EqualsThePassOnTheCorpus) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  ReplayTally tally;
  int runs = 0;
  for (QDirIterator each(sharedPath(""), {"*.ll"}, QDir::Files, QDirIterator::Subdirectories);
       each.hasNext();) {
    const QString file = each.next();
    const std::string text = contentsOf(file).toStdString();
    for (const lit::RunLine& run : lit::findRunLines(text)) {
      if (!run.chief() || !run.chief()->readsFile ||
          run.chief()->invocation.tool != plan::Tool::Opt ||
          (run.command.find("amdgpu-attributor") == std::string::npos &&
           run.command.find("function-attrs") == std::string::npos))
        continue;
      SCOPED_TRACE(run.chief()->invocation.command(file.toStdString()));
      expectReplaysAgree(*record(file, run.chief()->invocation), tally);

      ++runs;
    }
  }
  expectCompared("attributes of functions", tally.compared, 30575);
  expectCompared("runs", runs, 75);
  EXPECT_EQ(tally.respelt, 0U);
  EXPECT_GT(tally.changed["amdgpu-cluster-dims"], 0U);
}

} // namespace
} // namespace lanescope::tests
