// The back end that runs in the engine, against llc: its output, its dumps, amdgpu-print-rp and the
// assembly's own metadata.
#include "core/lit/Planning.h"
#include "core/lit/RunLine.h"
#include "core/target/Resources.h"
#include "core/target/Target.h"
#include "core/text/Lines.h"
#include "tests/support/Counts.h"
#include "tests/support/Programs.h"
#include "tests/support/SharedFiles.h"

#include <gmock/gmock.h>

#include <QRegularExpression>

namespace lanescope::tests {
namespace {

using namespace testing;
using namespace trace;

struct Tally {
  std::size_t outputs = 0;
  std::size_t inProcess = 0;
  std::size_t pressures = 0;
  std::size_t resources = 0;
};

using Live = std::vector<std::pair<unsigned, unsigned>>;

/// By function: the SGPRs and VGPRs that stand beside each instruction.
std::map<std::string, Live> readPressure(const std::string& printed) {
  static const QRegularExpression beside(R"(^ +(\d+) +(\d+) +\S)");
  std::map<std::string, Live> all;
  Live* own = nullptr;
  for (const QString& line : QString::fromStdString(printed).split('\n'))
    if (line.startsWith("name: "))
      own = &all[line.mid(6).toStdString()];
    else if (const auto found = beside.match(line); own && found.hasMatch())
      own->emplace_back(found.captured(1).toUInt(), found.captured(2).toUInt());
  return all;
}

Live liveIn(const Body& body) {
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  Live live;
  for (const Instruction& each : body.instructions)
    if (const std::string_view line = lines.at(each.line);
        each.live && !line.starts_with("    ") && !line.starts_with("  DBG_"))
      live.emplace_back(each.live->sgprs, each.live->vgprs);
  return live;
}

void comparePressure(const Trace& trace, const QString& file, const plan::Invocation& llc,
                     const char* pass, Tally& tally) {
  if (!target::isAmdgcn(trace.module(ModuleId(0)).triple) || trace.stepsOfPass(pass).empty() ||
      llc.hasFlag("stop-after") || llc.hasFlag("run-pass") || llc.passes)
    return;
  const Result stopped = llvmTool(
      "llc", toQt(llc.arguments()) + QStringList{QString("-stop-before=") + pass, file, "-o", "-"});
  plan::Invocation printer{.triple = llc.triple, .cpu = llc.cpu, .features = llc.features};
  std::ranges::copy_if(llc.flags, std::back_inserter(printer.flags),
                       [](const std::string& flag) { return plan::flagName(flag) == "march"; });
  const Result printed =
      llvmTool("llc",
               toQt(printer.arguments()) +
                   QStringList{"-x=mir", "-run-pass=amdgpu-print-rp", "-o", "/dev/null"},
               QByteArray::fromStdString(stopped.out));
  std::map<std::string, Live> expected = readPressure(printed.status == 0 ? printed.err : "");
  for (const StepIndex step : trace.stepsOfPass(pass)) {
    const Version& version = *trace.versionBefore(trace.step(step).unit.function, step);
    if (const auto own = expected.extract(version.name)) {
      EXPECT_EQ(liveIn(trace.body(version)), own.mapped()) << version.name << " before " << pass;
      tally.pressures += own.mapped().size();
    }
  }
}

void compareResources(const Trace& trace, const std::string& assembly, Tally& tally) {
  using enum target::Resource;
  const QString metadata = QString::fromStdString(assembly).section("amdhsa.kernels:", 1);
  for (const QString& kernel : metadata.split("\n  - ").mid(1)) {
    const auto valueOf = [&](const char* key) {
      return QRegularExpression(QString(R"((?:^|\n    )\.%1: +(\S+))").arg(key))
          .match(kernel)
          .captured(1);
    };
    for (const SymbolId symbol : trace.symbolsAt(trace.lastStep(), SymbolKind::Function)) {
      const Version& version = *trace.versionAt(symbol, trace.lastStep());
      if (version.name != valueOf("name").toStdString())
        continue;
      ++tally.resources;
      for (const auto& [key, resource] : {std::pair("sgpr_count", Sgprs),
                                          {"vgpr_count", TotalVgprs},
                                          {"private_segment_fixed_size", Scratch},
                                          {"group_segment_fixed_size", Lds},
                                          {"vgpr_spill_count", VgprSpills},
                                          {"sgpr_spill_count", SgprSpills}})
        EXPECT_EQ(target::amountOf(version, resource), valueOf(key).toLongLong())
            << version.name << ' ' << key;
      if (target::amountOf(version, Agprs).value_or(0) == 0)
        EXPECT_EQ(target::amountOf(version, Vgprs), valueOf("vgpr_count").toLongLong())
            << version.name;
      EXPECT_TRUE(target::amountOf(version, Occupancy)) << version.name;
    }
  }
}

void compareWithLlc(const QString& file, const plan::Invocation& llc, Tally& tally) {
  SCOPED_TRACE(llc.command(file.toStdString()));
  const Result expected = llvmTool("llc", toQt(llc.arguments()) + QStringList{file, "-o", "-"});
  const std::shared_ptr<Trace> trace = record(file, llc);
  ASSERT_EQ(trace->outcome() == Outcome::Finished, expected.status == 0) << expected.err;
  if (expected.status != 0)
    return;
  EXPECT_TRUE(trace->result() == expected.out);
  ++tally.outputs;
  if (trace->step(trace->lastStep()).inferred)
    return;
  ++tally.inProcess;
  for (const char* pass : {"early-tailduplication", "machine-scheduler", "greedy"})
    comparePressure(*trace, file, llc, pass, tally);
  compareResources(*trace, expected.out, tally);
}

plan::Invocation llcWith(std::vector<std::string> flags) {
  return plan::Invocation::parseCall("llc", flags).value_or(plan::Invocation());
}

TEST(BackEnd, AgreesWithLlcOnOwnInputs) {
  Tally tally;
  for (const QString& file : {inputFile("backend/choices.ll"), exampleFile("divergence.ll")})
    for (const auto& flags : std::vector<std::vector<std::string>>{
             {"-mcpu=gfx942"},
             {"-mcpu=gfx1250", "-O3"},
             {"-mcpu=gfx1030", "-O0"},
             {"-mcpu=gfx1100", "-global-isel", "-verify-machineinstrs"},
             {"-mcpu=gfx90a", "-stop-after=greedy,1"},
             {"-mcpu=gfx90a", "-stop-before=structurizecfg"}}) {
      plan::Invocation llc = llcWith(flags);
      llc.triple = "amdgcn-amd-amdhsa";
      compareWithLlc(file, llc, tally);
    }
  EXPECT_EQ(tally.inProcess, 12U);
  EXPECT_GT(tally.pressures, 500U);
  EXPECT_GT(tally.resources, 4U);
}

TEST(BackEnd, AgreesWithLlcOnSpillsAndOnDebugInfo) {
  hideVendorSdks();
  const Scratch scratch;
  Tally tally;
  for (const char* debug : {"-g0", "-g"})
    for (const auto& [file, cpu] :
         {std::pair("backend/crowded.hip", "gfx942"), {"backend/memories.hip", "sm_80"}}) {
      const Result optimised = lanescope({"ir", inputFile(file), "--mcpu", cpu, "--", debug});
      compareWithLlc(scratch.write("a.ll", QByteArray::fromStdString(optimised.out)),
                     llcWith({std::string("-mcpu=") + cpu}), tally);
    }
  EXPECT_EQ(tally.inProcess, 4U);
  EXPECT_GT(tally.pressures, 2000U);
}

TEST(BackEnd, MachineIrReadsAsLlcDumpsIt) {
  const QString file = inputFile("backend/choices.ll");
  const std::shared_ptr<Trace> trace = record(file, llcWith({"-mcpu=gfx942"}));
  for (const char* pass :
       {"amdgpu-isel", "si-fold-operands", "prologepilog", "si-post-ra-bundler"}) {
    const QString dumps = QString::fromStdString(
        llvmTool("llc", {"-mcpu=gfx942", QString("-print-after=") + pass, file, "-o", "/dev/null"})
            .err);
    // Metadata is numbered as it comes.
    static const QRegularExpression extras(R"(^\n|(?<=\n)\n|(?<=!)\d+|# \*\*\*.*\n)");
    QString own;
    for (const StepIndex step : trace->stepsOfPass(pass))
      own += QString::fromStdString(
          trace->body(*trace->versionAt(trace->step(step).unit.function, step)).text);
    EXPECT_EQ(own.remove(extras).toStdString(), QString(dumps).remove(extras).toStdString())
        << pass;
  }
}

TEST(BackEnd, AFlagThatOnlyLlcHasIsLeftToLlc) {
  Tally tally;
  compareWithLlc(inputFile("backend/choices.ll"), llcWith({"-mcpu=gfx942", "-show-mc-encoding"}),
                 tally);
  EXPECT_EQ(tally.outputs, 1U);
  EXPECT_EQ(tally.inProcess, 0U);
}

QStringList corpusFiles() {
  return sharedFiles("corpus", {"*.ll", "*.mir"});
}

/// Runs a RUN line in the shell, as far as its check, for assembly and not an object file.
Result runUnchecked(const lit::RunLine& run, const QString& file, const Scratch& scratch) {
  QString command = QString::fromStdString(run.command);
  command.remove(QRegularExpression(R"( -filetype=obj|\| *(FileCheck|llvm-readelf).*)"))
      .replace("%s", R"("$1")")
      .replace("%t", "t");
  return runProgram("sh", {"-c", R"(PATH="$0:$PATH"; )" + command, llvmToolsFolder(), file}, {},
                    scratch.path());
}

TEST(BackEnd, AgreesWithEveryLlcOfTheCorpusThatReadsWhatEarlierStagesMade) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  const auto isFedLlc = [](const lit::Compile& each) {
    return each.invocation.tool == plan::Tool::Llc && !each.readsFile;
  };
  std::size_t outputs = 0;
  for (const QString& file : corpusFiles()) {
    const auto runs = lit::findRunLines(contentsOf(file).toStdString());
    if (std::ranges::none_of(runs, [&](const lit::RunLine& run) {
          return std::ranges::any_of(run.compiles, isFedLlc);
        }))
      continue;
    const Scratch scratch;
    for (std::size_t line = 0; line < runs.size(); ++line) {
      const lit::RunLine& run = runs[line];
      const Result expected = runUnchecked(run, file, scratch);
      if (run.compiles.empty() || !isFedLlc(run.compiles.back()))
        continue;
      SCOPED_TRACE(file.toStdString() + ": " + run.command);
      ASSERT_EQ(expected.status, 0) << expected.err;
      const Result own = lanescope({"ir", file, "--run", QString::number(line + 1), "--stage",
                                    QString::number(run.compiles.size())});
      EXPECT_TRUE(own.out == expected.out) << own.err;
      ++outputs;
    }
  }
  expectCompared("outputs", outputs, 32);
}

class BackEndOfCorpus : public TestWithParam<int> {};

TEST_P(BackEndOfCorpus, EveryLlcAgrees) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  const QStringList files = corpusFiles();
  Tally tally;
  for (qsizetype i = GetParam(); i < files.size(); i += 2) {
    const auto runs = lit::findRunLines(contentsOf(files[i]).toStdString());
    for (int line = 1; line <= std::ssize(runs); ++line) {
      const auto planned =
          lit::makePlan(runs, {.runLine = line}, "",
                        files[i].endsWith(".ll") ? plan::Tool::Opt : plan::Tool::Llc);
      if (const auto* plan = std::get_if<plan::Plan>(&planned);
          plan && plan->invocation.tool == plan::Tool::Llc && !plan->fed)
        compareWithLlc(files[i], plan->invocation, tally);
    }
  }
  const auto shard = static_cast<std::size_t>(GetParam());
  expectCompared("outputs", tally.outputs, std::array{54U, 59U}.at(shard));
  expectCompared("of them in process", tally.inProcess, std::array{54U, 59U}.at(shard));
  expectCompared("instructions' live registers", tally.pressures,
                 std::array{6033U, 3901U}.at(shard));
  expectCompared("kernels' resources", tally.resources, std::array{1U, 15U}.at(shard));
}

INSTANTIATE_TEST_SUITE_P(Shard, BackEndOfCorpus, Range(0, 2));

} // namespace
} // namespace lanescope::tests
