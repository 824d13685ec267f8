// Every value that LLVM calls divergent must be explained by others that it calls so.
#include "core/flow/Divergence.h"
#include "core/lit/Planning.h"
#include "core/plan/Plan.h"
#include "core/text/Names.h"
#include "tests/support/Counts.h"
#include "tests/support/Programs.h"

#include <gtest/gtest.h>

#include <QDirIterator>
#include <random>

namespace lanescope::tests {
namespace {

using namespace trace;

struct ChainTally {
  std::map<flow::Spread, std::size_t> byFirstLink;
  std::size_t widened = 0;
};

void expectChains(const Trace& trace, ChainTally& tally) {
  for (const SymbolId function : trace.symbolsAt(StepIndex(0), SymbolKind::Function)) {
    const Version& version = *trace.versionAt(function, StepIndex(0));
    const Body body = trace.body(version);
    const flow::Divergence divergence(body, {});
    for (ValueIndex value = 0; value < body.arguments.size() + body.instructions.size(); ++value) {
      const auto chain = divergence.chainOf(value);
      ASSERT_EQ(chain.empty(), !divergence.isDivergent(value)) << "value " << value << " of\n"
                                                               << body.text;
      if (chain.empty())
        continue;
      ++tally.byFirstLink[chain.front().cause];
      tally.widened += std::ranges::any_of(chain, &flow::ChainLink::widened) ? 1 : 0;
      EXPECT_EQ(chain.front().value, value);
      EXPECT_EQ(divergence.seedOf(chain.back().value), Seed::SourceOfDivergence);
      EXPECT_TRUE(std::ranges::all_of(
          chain, [&](const flow::ChainLink& link) { return divergence.isDivergent(link.value); }));
    }
  }
}

void report(const ChainTally& tally) {
  std::cout << "explained, by first link (source, operand, join, temporal, cycle):";
  for (const auto& entry : tally.byFirstLink)
    std::cout << ' ' << entry.second;
  std::cout << "; " << tally.widened << " rest on LLVM's wider reach in cycles\n";
  EXPECT_EQ(tally.byFirstLink.size(), 5U);
}

TEST(Chains, ReachASourceOnTheCorpus) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  ChainTally tally;
  for (QDirIterator each(sharedPath("corpus/llvm/test/Analysis/UniformityAnalysis"), {"*.ll"},
                         QDir::Files, QDirIterator::Subdirectories);
       each.hasNext();) {
    const QString file = each.next();
    SCOPED_TRACE(file.toStdString());
    const auto trace = record(file, lit::findRunLines(contentsOf(file).toStdString()).at(0).target);
    if (trace->stepCount() > 0)
      expectChains(*trace, tally);
  }
  report(tally);
  std::size_t chains = 0;
  for (const auto& entry : tally.byFirstLink)
    chains += entry.second;
  expectCompared("chains", chains, 841);
}

/// Any flow at all, irreducible included. Values pass through memory, and mem2reg makes the phis.
QString randomKernel(std::mt19937& random, int number) {
  const auto below = [&](unsigned limit) { return QString::number(random() % limit); };
  const unsigned blocks = 3 + random() % 7;
  QString text = QString("define amdgpu_kernel void @k%1(i32 %n) {\n  %lane = call i32 "
                         "@llvm.amdgcn.workitem.id.x()\n")
                     .arg(number);
  for (const QString cell : {"%c0", "%c1"})
    text += "  " + cell + " = alloca i32, addrspace(5)\n  store i32 %n, ptr addrspace(5) " + cell +
            '\n';
  text += "  br label %b0\n";
  for (unsigned block = 0; block < blocks; ++block) {
    const QString name = 'b' + QString::number(block);
    text += name + ":\n  %" + name + ".v = load i32, ptr addrspace(5) %c" + below(2) + '\n';
    text += "  %" + name + ".w = add i32 %" + name + ".v, 1\n";
    if (random() % 2)
      text += "  store i32 %" + name + ".w, ptr addrspace(5) %c" + below(2) + '\n';
    const QString tested = random() % 4 == 0 ? "%lane" : random() % 2 ? "%n" : '%' + name + ".w";
    text += "  %" + name + ".c = icmp eq i32 " + tested + ", 7\n  br i1 %" + name + ".c, label %b" +
            QString::number(block + 1);
    text += ", label %b" + below(blocks + 1) + '\n';
  }
  return text + QString("b%1:\n  %last = load i32, ptr addrspace(5) %c0\n  %use = add i32 %last, "
                        "1\n  ret void\n}\n")
                    .arg(blocks);
}

TEST(Chains, ReachASourceInRandomControlFlow) {
  std::mt19937 random(3);
  QString module = "target triple = \"amdgcn-amd-amdhsa\"\n";
  for (int number = 0; number < 600; ++number)
    module += randomKernel(random, number);
  const Result promoted = llvmTool("opt", {"-S", "-passes=mem2reg"}, module.toUtf8());
  ASSERT_EQ(promoted.status, 0) << promoted.err;
  const Scratch scratch;
  ChainTally tally;
  expectChains(*record(scratch.write("a.ll", QByteArray::fromStdString(promoted.out)), {}), tally);
  report(tally);
}

// LLVM knows that a kernel's argument is uniform. So with the block's size in its place, all that
// becomes divergent is only caution, and nothing else is.
TEST(Chains, CautionIsWhatLlvmFindsUniformOnceItKnowsTheSourceToBe) {
  std::mt19937 random(4);
  QString module = "target triple = \"nvptx64\"\n";
  for (int number = 0; number < 600; ++number)
    module += randomKernel(random, number);
  module.replace("amdgpu_kernel", "ptx_kernel")
      .replace("amdgcn.workitem.id", "nvvm.read.ptx.sreg.tid");
  const QByteArray promoted =
      QByteArray::fromStdString(llvmTool("opt", {"-S", "-passes=mem2reg"}, module.toUtf8()).out);
  const Scratch scratch;
  const auto recordWith = [&](const QByteArray& size) {
    return record(scratch.write("a.ll", QByteArray(promoted).replace(
                                            "(i32 %n) {\n", "(i32 %m) {\n  %n = " + size + '\n')),
                  {});
  };
  const std::array traces{recordWith("call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()"),
                          recordWith("add i32 %m, 1")};
  std::size_t marked = 0;
  std::size_t missed = 0;
  for (int number = 0; number < 600; ++number) {
    const auto bodyIn = [&](const Trace& trace) {
      const StepIndex input(0);
      return trace.body(*trace.versionAt(
          text::Names(trace, input).findFunction('k' + std::to_string(number)), input));
    };
    const Body cautious = bodyIn(*traces[0]);
    const Body known = bodyIn(*traces[1]);
    for (std::size_t i = 0; i < cautious.instructions.size(); ++i) {
      const Instruction& each = cautious.instructions[i];
      const bool uniform = known.instructions.at(i).uniformity == Uniformity::Uniform;
      ASSERT_TRUE(uniform || !each.onlyCaution) << "instruction " << i << " of\n" << cautious.text;
      marked += each.onlyCaution ? 1 : 0;
      missed += uniform && each.uniformity == Uniformity::Divergent && !each.onlyCaution ? 1 : 0;
    }
  }
  std::cout << marked << " marked as caution, and " << missed << " more could be\n";
  EXPECT_GT(marked, 2 * missed);
}

} // namespace
} // namespace lanescope::tests
