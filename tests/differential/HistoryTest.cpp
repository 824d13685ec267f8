// Histories inferred from a toolchain's dumps, against those of the engine, which holds a handle on
// each instruction. Both run the same LLVM.
#include "core/diff/History.h"

#include "core/text/Lines.h"
#include "core/text/Names.h"
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace trace;

/// The steps of two recorders are not numbered alike, so each goes by its pass and its turn.
std::vector<std::string> namesOfSteps(const Trace& trace) {
  std::vector<std::string> names;
  std::map<std::string, int> turns;
  for (StepIndex step(0); step.value < trace.stepCount(); ++step.value) {
    const std::string& name = trace.string(trace.step(step).pass);
    names.push_back(name + ' ' + std::to_string(++turns[name]));
  }
  return names;
}

/// For each instruction that the function has at the step, the steps in its history.
std::vector<std::vector<std::string>> historiesOf(const Trace& trace, StepIndex step,
                                                  const std::string& name) {
  const std::vector<std::string> names = namesOfSteps(trace);
  const SymbolId function = text::Names(trace, step).findFunction(name);
  std::vector<std::vector<std::string>> histories;
  for (const InstructionId id : trace.identities(*trace.stateAt(function, step))) {
    std::vector<std::string>& steps = histories.emplace_back();
    for (const diff::InstructionEvent& event : diff::historyOf(trace, function, id))
      if (event.step.value > 0 && (steps.empty() || steps.back() != names.at(event.step.value)))
        steps.push_back(names.at(event.step.value));
  }
  return histories;
}

/// `only` is how the instructions in question begin.
void expectNoFalseStep(const QString& file, const QString& passes, std::string_view only = "") {
  const Scratch scratch;
  const auto recordWith = [&](const QStringList& options) {
    const QString saved = scratch.path(QString::number(options.size()) + ".lanescope");
    EXPECT_EQ(
        lanescope(QStringList{"record", file, "-o", saved, "--passes", passes} + options).status,
        0);
    return record(saved, {});
  };
  const auto engine = recordWith({});
  const auto dumps = recordWith({"--toolchain", llvmToolsFolder()});
  std::size_t told = 0;
  for (const SymbolId function : engine->symbolsAt(StepIndex(0), SymbolKind::Function)) {
    const Version& version = *engine->versionAt(function, StepIndex(0));
    if (version.declaration)
      continue;
    const auto truth = historiesOf(*engine, StepIndex(0), version.name);
    auto inferred = historiesOf(*dumps, StepIndex(0), version.name);
    ASSERT_EQ(inferred.size(), truth.size());
    const auto first = engine->identities(*engine->stateAt(function, StepIndex(0)));
    const Change* last = engine->stateAt(function, engine->lastStep());
    const Body body = engine->body(version);
    const auto lines = text::splitLines(body.text);
    const auto survives = [&](std::size_t i) {
      return last && std::ranges::count(engine->identities(*last), first[i]) > 0;
    };
    for (std::size_t i = 0; i < truth.size(); ++i) {
      if (!lines.at(body.instructions[i].line).substr(2).starts_with(only))
        continue;
      // No text tells a change from a replacement, so a history may go on with what took over.
      if (!truth[i].empty() && !survives(i))
        if (const auto end = std::ranges::find(inferred[i], truth[i].back());
            end != inferred[i].end())
          inferred[i].erase(end + 1, inferred[i].end());
      EXPECT_THAT(inferred[i], testing::IsSubsetOf(truth[i]))
          << "instruction " << i << " of " << version.name << " in " << file.toStdString();
      told += inferred[i].size();
    }
  }
  EXPECT_GE(told, 20U);
}

TEST(History, FromDumpsNamesNoStepThatLeftTheInstructionAlone) {
  const Scratch scratch;
  const QString named = inputFile("look-alikes.ll");
  const QString numbered =
      scratch.write("numbered.ll",
                    QByteArray::fromStdString(llvmTool("opt", {"-S", "-passes=strip", named}).out));
  for (const QString& file : {named, numbered})
    expectNoFalseStep(file, "function(sroa,early-cse,dce,loop-mssa(licm),loop(loop-deletion),sink,"
                            "gvn,instcombine,simplifycfg,adce)");
}

TEST(History, FromDumpsStaysWithAnUnnamedInstructionWhenItsLoopIsRotated) {
  const Scratch scratch;
  const Result compiled = llvmTool(
      "clang",
      {"-x", "c", "-O2", "-Xclang", "-disable-llvm-passes", "-fdiscard-value-names", "-S",
       "-emit-llvm", "-o", "-", "-"},
      R"(unsigned span(const char* s) { unsigned n = 0; while (s[n] && s[n + 1] != 'x') n++; return n; }
void apply(float* m, float* v, float* out, int rows, int width) {
  for (int i = 0; i < rows; i++) {
    float sum = 0;
    for (int j = 0; j < width; j++) sum += m[i * width + j] * v[j];
    out[i] = sum;
  }
})");
  expectNoFalseStep(scratch.write("loops.ll", QByteArray::fromStdString(compiled.out)),
                    "function(sroa,early-cse,simplifycfg,instcombine,loop-mssa(loop-rotate,licm),"
                    "simplifycfg,instcombine,gvn,adce)");
}

TEST(History, FromDumpsGivesNoJumpTheStepsOfAnother) {
  const Scratch scratch;
  const Result compiled = llvmTool("clang",
                                   {"-x", "c", "-O2", "-Xclang", "-disable-llvm-passes",
                                    "-fdiscard-value-names", "-S", "-emit-llvm", "-o", "-", "-"},
                                   R"(void note(int);
int search(int* cells, int rows, int width, int wanted) {
  int found = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < width; j++) {
      if (cells[i * width + j] < 0) continue;
      if (cells[i * width + j] == wanted) { note(j); found++; break; }
      if (j % 3 == 0) note(i); else found += 2;
    }
  return found;
}
void sort(int* x, int n) {
  for (int i = 1; i < n; i++) {
    int held = x[i], j = i;
    while (j > 0 && x[j - 1] > held) { x[j] = x[j - 1]; j--; }
    switch (held & 3) { case 0: note(0); break; case 1: break; case 2: note(j); default: note(n); }
    x[j] = held;
  }
}
int steps(unsigned x) {
  int count = 0;
  do {
    if (x & 1) x = 3 * x + 1; else if (x & 2) x /= 2; else { note(x); x /= 4; continue; }
    if (++count > 100) return -1;
  } while (x > 1);
  return count;
})");
  const QString file = scratch.write("loops.ll", QByteArray::fromStdString(compiled.out));
  expectNoFalseStep(file, "default<O1>", "br ");
}

} // namespace
} // namespace lanescope::tests
