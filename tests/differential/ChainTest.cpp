// Every value that LLVM calls divergent must be explained by others that it calls so.
#include "core/explain/Divergence.h"
#include "core/lit/Plan.h"
#include "tests/support/Programs.h"

#include <gtest/gtest.h>

#include <QDirIterator>
#include <random>

namespace lanescope::tests {
namespace {

using namespace trace;

struct Tally {
  std::map<explain::Spread, std::size_t> byFirstLink;
  std::size_t cautious = 0;
};

void expectChains(const Trace& trace, Tally& tally) {
  for (const SymbolId function : trace.symbolsAt(StepIndex(0), SymbolKind::Function)) {
    const Version& version = *trace.versionAt(function, StepIndex(0));
    const Body body = trace.body(version);
    const explain::Divergence divergence(body);
    for (ValueIndex value = 0; value < body.arguments.size() + body.instructions.size(); ++value) {
      const auto chain = divergence.chainOf(value);
      ASSERT_EQ(chain.empty(), !divergence.isDivergent(value)) << "value " << value << " of\n"
                                                               << body.text;
      if (chain.empty())
        continue;
      ++tally.byFirstLink[chain.front().cause];
      tally.cautious += std::ranges::any_of(chain, &explain::ChainLink::cautious) ? 1 : 0;
      EXPECT_EQ(chain.front().value, value);
      EXPECT_EQ(divergence.seedOf(chain.back().value), Seed::SourceOfDivergence);
      EXPECT_TRUE(std::ranges::all_of(chain, [&](const explain::ChainLink& link) {
        return divergence.isDivergent(link.value);
      }));
    }
  }
}

void report(const Tally& tally) {
  std::cout << "explained, by first link (source, operand, join, temporal, cycle):";
  for (const auto& entry : tally.byFirstLink)
    std::cout << ' ' << entry.second;
  std::cout << "; " << tally.cautious << " rest on LLVM's caution\n";
  EXPECT_EQ(tally.byFirstLink.size(), 5U);
}

TEST(Chains, ReachASourceOnTheCorpus) {
  if (sharedPath("corpus").isEmpty())
    GTEST_SKIP() << "there is no corpus under LANESCOPE_SHARED_DIR";
  Tally tally;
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
  Tally tally;
  expectChains(*record(scratch.write("a.ll", QByteArray::fromStdString(promoted.out)), {}), tally);
  report(tally);
}

} // namespace
} // namespace lanescope::tests
