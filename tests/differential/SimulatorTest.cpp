// The simulator against LLVM's JIT, and against itself at every step of a pipeline.
#include "core/runner/Runnable.h"
#include "core/runner/Simulation.h"
#include "tests/differential/RandomFunctions.h"
#include "tests/support/Counts.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <QSysInfo>
#include <random>

namespace lanescope::tests {
namespace {

using namespace testing;

launch::Argument wordsOf(const std::vector<std::uint64_t>& words) {
  launch::Argument argument =
      launch::Argument::parse("u64[" + std::to_string(words.size()) + "]=0");
  argument.values.bytes.clear();
  for (const std::uint64_t word : words)
    argument.values.add(word);
  return argument;
}

/// Its first dump. Anything else that it reports is a failure.
launch::Buffer resultOf(launch::Job job,
                        const std::function<bool(const launch::Finding&)>& isExpected = {}) {
  const runner::Simulated result = runner::simulate({}, {}, {}, {std::move(job)}, {});
  for (const launch::Failure& failure : result.failures)
    ADD_FAILURE() << failure.text << '\n' << describe(failure.stack);
  for (const launch::Finding& finding : result.findings())
    if (!isExpected || !isExpected(finding))
      ADD_FAILURE() << describe(finding) << '\n' << describe(finding.at.stack);
  EXPECT_TRUE(result.exit.succeeded()) << result.exit.describe();
  return result.dumps.empty() ? launch::Buffer() : result.dumps.front().contents;
}

std::vector<std::uint64_t> awkwardWords(unsigned seed, std::size_t count) {
  constexpr std::array<std::uint64_t, 12> edges{0,
                                                1,
                                                ~0ULL,
                                                1ULL << 63,
                                                ~0ULL >> 1,
                                                0x8000000080008000,
                                                0x7f8000007fffffff,
                                                0x7ff0000000000000,
                                                0xff8000007c007f80,
                                                0x0000000100000001,
                                                0x3f8000003c003f80,
                                                0x43e000004f000000};
  std::mt19937_64 random(seed);
  std::vector<std::uint64_t> words(count);
  for (std::uint64_t& word : words)
    word = random() % 3 == 0 ? edges[random() % edges.size()]
                             : random() >> random() % 2 * (random() % 64);
  return words;
}

TEST(Simulator, ComputesRandomFunctionsAsLlvmsJitDoes) {
  constexpr int lanes = 72;
  const QString builtins =
      QString::fromStdString(
          llvmTool("clang", {"--rtlib=compiler-rt", "-print-libgcc-file-name"}).out)
          .trimmed();
  std::size_t compared = 0;
  for (unsigned seed = 1; seed <= seedsOr(6); ++seed) {
    const RandomFunction function = randomFunction(seed, 150);
    const qsizetype outputs = function.outputs.size();
    const auto inputs = awkwardWords(seed, std::size_t{lanes} * RandomFunction::inputs);
    const QString ofLane = function.text + QString(R"(
define void @lane(ptr %in, ptr %out, i32 %lane) {
  %own = getelementptr [%1 x i64], ptr %in, i32 %lane
  %room = getelementptr [%2 x i64], ptr %out, i32 %lane
  call void @f(ptr %own, ptr %room)
  ret void
}
)")
                                               .arg(RandomFunction::inputs)
                                               .arg(outputs);
    QStringList listed;
    for (const std::uint64_t word : inputs)
      listed << "i64 " + QString::number(word);
    const Result native = llvmTool("lli", {"--extra-archive=" + builtins},
                                   (ofLane + QString(R"(
@in = constant [%1 x i64] [%2]
@out = global [%3 x i8] zeroinitializer, align 8
declare i64 @write(i32, ptr, i64)
define i32 @main() {
entry:
  br label %each
each:
  %lane = phi i32 [0, %entry], [%next, %each]
  call void @lane(ptr @in, ptr @out, i32 %lane)
  %next = add i32 %lane, 1
  %more = icmp ult i32 %next, %4
  br i1 %more, label %each, label %done
done:
  call i64 @write(i32 1, ptr @out, i64 %3)
  ret i32 0
}
)")
                                                 .arg(inputs.size())
                                                 .arg(listed.join(", "))
                                                 .arg(8 * outputs * lanes)
                                                 .arg(lanes))
                                       .toUtf8());
    ASSERT_EQ(native.status, 0) << native.err;
    const launch::Buffer expected{{launch::i64}, native.out};

    // Of the second wave, every third lane is at first left behind.
    const launch::Job job{
        .module = ("target triple = \"nvptx64-nvidia-cuda\"\n" + ofLane + R"(
define ptx_kernel void @k(ptr %in, ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %third = urem i32 %lane, 3
  %bound = mul i32 %third, 64
  %room = add i32 %bound, 32
  %early = icmp ult i32 %lane, %room
  br i1 %early, label %first, label %second
first:
  call void @lane(ptr %in, ptr %out, i32 %lane)
  ret void
second:
  call void @lane(ptr %in, ptr %out, i32 %lane)
  ret void
}
)")
                      .toStdString(),
        .request = {
            {.shape = {.block = {lanes, 1, 1}},
             .arguments = {wordsOf(inputs), wordsOf(std::vector<std::uint64_t>(outputs * lanes))},
             .dumps = {1}}}};
    for (const char* vectors : {"plain", "avx2", "best"}) {
      qputenv("LANESCOPE_VECTORS", vectors);
      const launch::Buffer actual = resultOf(job);
      ASSERT_EQ(actual.size(), expected.size());
      for (std::size_t i = 0; i < actual.size(); ++i, ++compared)
        ASSERT_EQ(actual.at(i), expected.at(i))
            << "seed " << seed << ", lane " << i / outputs << ", with " << vectors << ": "
            << function.outputs[static_cast<qsizetype>(i % outputs)].toStdString();
    }
  }
  expectCompared("words", compared, 200000);
}

/// OpenCL C in which lanes part in every way, and share memory only across barriers or by sums.
class KernelWriter {
public:
  explicit KernelWriter(unsigned seed) : random_(seed) {}

  QString write() {
    QString text = R"(
__attribute__((noinline)) static uint deep(uint x, uint* seen) {
  for (; x % 5 != 0; x /= 3)
    *seen ^= x;
  return x;
}
kernel void k(global uint* out) {
  local uint shared[80], sum;
  const uint lane = get_local_id(0);
  uint a = get_global_id(0) * 2654435761U, b = lane, c = get_group_id(0), fuel = 40, own[5] = {3};
  if (lane == 0)
    sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
)";
    for (int part = 0; part < 2; ++part)
      text += statements(3, false) + "shared[lane] = " + expression() +
              ";\nbarrier(CLK_LOCAL_MEM_FENCE);\nb += sum + shared[" + expression() +
              " % 80];\nbarrier(CLK_LOCAL_MEM_FENCE);\n";
    return text + "out[get_global_id(0) + 1] = a ^ b * 3 ^ c * 5 ^ own[a % 5];\n}\n";
  }

private:
  unsigned below(unsigned bound) { return random_() % bound; }
  QString variable() { return QChar('a' + static_cast<int>(below(3))); }

  QString expression(int depth = 2) {
    static const QStringList leaves{"a", "b", "c", "lane", "own[b % 5]", "7U", "0x9e3779b9U"};
    static const QStringList forms{"(%1 + %2)",           "(%1 * %2)",
                                   "(%1 ^ %2 >> 3)",      "(%1 / (%2 | 1))",
                                   "(%1 << (%2 & 7))",    "(%1 < %2 ? a : c)",
                                   "(%1 % (%2 % 9 + 1))", "(uint)((ulong)%1 * %2 >> 29)"};
    if (depth == 0 || below(4) == 0)
      return leaves[below(leaves.size())];
    const QString first = expression(depth - 1);
    const QString second = expression(depth - 1);
    return QString(forms[below(forms.size())]).replace("%1", first).replace("%2", second);
  }
  QString condition() {
    return below(4) == 0 ? "(get_group_id(0) + " + QString::number(below(2)) + ") % 2 == 0"
                         : '(' + expression(1) + " + lane) % 3 == 0";
  }

  QString statements(int depth, bool inLoop) {
    QString text;
    for (unsigned count = 2 + below(2); count > 0; --count)
      text += statement(depth, inLoop) + '\n';
    return text;
  }

  QString statement(int depth, bool inLoop) {
    const auto inner = [&](bool loops) { return "{\n" + statements(depth - 1, loops) + "}"; };
    const QString name = QString::number(labels_++);
    QString text;
    // Each part is added by itself, so that the order of the random numbers is the same everywhere.
    switch (below(depth > 0 ? 10 : 6)) {
    case 0:
      return (text += "own[" + variable() + " % 5] += ") += expression() + ';';
    case 1:
      return (text += below(2) == 0 ? "__sync_fetch_and_add(out, "
                                    : "__sync_fetch_and_add(&sum, ") += expression() + ");";
    case 2:
      return inLoop ? (text += "if (" + condition()) += below(2) == 0 ? ") break;" : ") continue;"
                    : "a += deep(b, &c);";
    case 6:
      return ((text += "if (" + condition() + ") ") += inner(inLoop) + " else ") += inner(inLoop);
    case 7:
      return (text += "for (uint i = " + expression(1) + " % 4; i > 0; --i) ") += inner(true);
    case 8:
      return ((text += "switch (" + expression() + " % 4) { case 0: ") +=
              inner(false) + " case 2: ") += inner(false) + " break; default: ++c; }";
    case 9: // A cycle with two entries.
      return ((text += "if (" + condition() + ") goto mid" + name + "; top" + name + ": ") +=
              inner(inLoop) + " mid" + name + ": a += b; if (fuel > 0 && ") +=
             condition() + ") { --fuel; goto top" + name + "; }";
    default:
      return (text += variable() + " += ") += expression() + ';';
    }
  }

  std::mt19937 random_;
  int labels_ = 0;
};

class RandomKernels : public TestWithParam<std::vector<std::string>> {};

TEST_P(RandomKernels, GiveOneResultAndNoFalseFindingAtEveryStep) {
  const Scratch scratch;
  const launch::Request request{.kernel = "k",
                                .shape = {{2, 1, 1}, {80, 1, 1}},
                                .arguments = {launch::Argument::parse("u32[161]=0")},
                                .dumps = {0}};
  std::size_t inBackEnd = 0;
  for (unsigned seed = 1; seed <= seedsOr(2); ++seed) {
    const QString source = KernelWriter(seed + 100 * GetParam().size()).write();
    const QString saved = scratch.path("k.lanescope");
    const Result recorded = lanescope(
        QStringList{"record", scratch.write("k.cl", source.toUtf8()), "--lower", "-o", saved} +
        toQt(GetParam()));
    ASSERT_EQ(recorded.status, 0) << recorded.err;
    const auto trace = record(saved, {});
    const auto runAt = [&](trace::StepIndex step) {
      launch::Job job = runner::jobAt(*trace, step);
      job.request = request;
      job.scrutiny = launch::Scrutiny::Checks;
      // The two faults of LLVM that LlvmFaultsTest names, and no other.
      return resultOf(std::move(job),
                      [&](const launch::Finding& finding) {
                        const launch::Place place = finding.at.place();
                        if (finding.kind == launch::FindingKind::NotUniform)
                          return QString::fromStdString(
                                     lanescope({"why", saved, "--step", QString::number(step.value),
                                                "--function", place.function.c_str(), "--value",
                                                place.value.c_str()})
                                         .out)
                              .contains("That looks wrong");
                        const auto structurizers = trace->stepsOfPass("structurizecfg");
                        return finding.text.find("poison") != std::string::npos &&
                               !structurizers.empty() && structurizers.front() <= step;
                      })
          .bytes;
    };
    const std::string first = runAt(trace::StepIndex(0));
    ASSERT_NE(first.find_first_not_of('\0'), std::string::npos);
    for (const trace::StepIndex index : trace->changedSteps())
      if (const trace::Step& step = trace->step(index); step.language == trace::Language::Llvm) {
        ASSERT_TRUE(runAt(index) == first && !HasFailure())
            << "step " << index.value << ", " << trace->string(step.pass) << ", seed " << seed
            << ":\n"
            << source.toStdString();
        inBackEnd += step.backEnd ? 1 : 0;
      }
  }
  expectCompared("steps of the back end", inBackEnd, 8);
}

using Words = std::vector<std::string>;
INSTANTIATE_TEST_SUITE_P(
    Simulator, RandomKernels,
    Values(Words{"--mcpu=sm_90"}, Words{"--mcpu", "gfx1250"},
           Words{"--mcpu=gfx942", "--", "-mllvm", "-amdgpu-atomic-optimizer-strategy=DPP"},
           Words{"--mcpu", "gfx1100", "--", "-mllvm", "-amdgpu-atomic-optimizer-strategy=DPP"}));

} // namespace
} // namespace lanescope::tests
