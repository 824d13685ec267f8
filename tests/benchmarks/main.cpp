// lanescope-benchmark [RUNS [PART]]: each figure of docs/performance.md beside its baseline.
// PART is record, backend, source, scale, shapes, trace, window, panes, run, lanes, mend or
// lessons.
#include "tests/benchmarks/Inputs.h"
#include "tests/benchmarks/Interaction.h"
#include "tests/benchmarks/Kernels.h"
#include "tests/support/GpuSource.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QFileInfo>
#include <algorithm>
#include <cstdio>
#include <map>

namespace {

using namespace lanescope::tests;
using Figures = std::map<std::string, double>;

constexpr auto libclc = "/usr/lib/clc/amdgcn-amd-amdhsa.bc";

class Benchmark {
public:
  explicit Benchmark(int runs) : runs_(runs) {
    const QString maths = "^_Z[34](sin|cos|tan|exp|log|pow|erf|cbrt|asin|acos|atan)"
                          "(f|d|ff|dd|Dv[24]_[fd])$";
    llvmTool("llvm-extract", {libclc, "--recursive", "-o", extract_, "--rfunc=" + maths});
  }

  void record() const {
    compare("Record default<O3>, maths extract", extract_, "opt", "-passes=default<O3>");
    compare("Record default<O3>, all of libclc", libclc, "opt", "-passes=default<O3>");
    compare("Record one function of 100,000 instructions", long_, "opt",
            "-passes=" + longPipeline_);
    compare("Record an MLIR pipeline", mlir_, "mlir-opt", "--pass-pipeline=" + mlirPipeline_);
  }

  /// In CPU time, since the recorder's work is spread over threads and processes.
  void backEnd() const {
    const auto optimised = [&](const char* name, const QStringList& run) {
      return scratch_.write(name, QByteArray::fromStdString(
                                      lanescope::tests::lanescope(QStringList{"ir"} + run).out));
    };
    const QString shared = sharedPath("faults/spills.hip");
    const QString spills =
        optimised("spills.ll", {shared.isEmpty() ? inputFile("backend/crowded.hip") : shared,
                                "--mcpu", "gfx942"});
    for (const auto& [title, file] :
         {std::pair("Record --lower, a kernel that spills", spills),
          {"Record --lower, maths extract", extract_},
          {"Record --lower, maths extract after -O3",
           optimised("maths.ll", {extract_, "-O3", "--mcpu", "gfx942"})}}) {
      const auto [plain, ours] =
          medians({llvmToolsFolder() + "/llc", "-mcpu=gfx942", file, "-o", scratch_.path("out")},
                  {lanescopePath(), "record", file, "--mcpu", "gfx942", "--lower", "-o",
                   scratch_.path("out.lanescope")});
      row(title, ours.at("cpu"), plain.at("cpu"), "s");
    }
    const QString saved = scratch_.path("spills.lanescope");
    measure({lanescopePath(), "record", spills, "--mcpu", "gfx942", "--lower", "-o", saved});
    row("Why it has that scratch, from its trace",
        median({lanescopePath(), "why", saved, "--resource", "scratch"}).at("seconds"), 0, "s");
  }

  /// clang gets the same headers, and for the second file its host code put right.
  void source() const {
    const QString file = inputFile("gpu/programs/streams.cu");
    const QString untidy = scratch_.write("untidy.cu", "#include <course.h>\n" + contentsOf(file) +
                                                           "void report() { Timer timer; }\n");
    const QStringList ours{"-nogpuinc",  "-nogpulib", "-isystem",
                           ownHeaders(), "-include",  "cuda_runtime.h"};
    const auto open = [&](const char* title, const QString& opened, const QString& gpu, bool sdk) {
      const QStringList clang{llvmToolsFolder() + "/clang",
                              "-x",
                              gpu.startsWith("sm_") ? "cuda" : "hip",
                              "--offload-device-only",
                              "--offload-arch=" + gpu,
                              "--cuda-feature=+ptx88",
                              "-O3",
                              "-S",
                              "-o",
                              scratch_.path("out"),
                              file};
      const QStringList record{lanescopePath(), "record", opened, "--lower",
                               "--mcpu",        gpu,      "-o",   scratch_.path("out.lanescope")};
      const auto [plain, recorded] =
          sdk ? medians(clang, record)
              : medians(clang + ours, record + QStringList{"--", "-nogpuinc"});
      row(title, recorded.at("seconds"), plain.at("seconds"), "s");
    };
    open("Open GPU source, sm_90", file, "sm_90", false);
    open("  with host code to leave out", untidy, "sm_90", false);
    if (hasCuda())
      open("  with CUDA's headers", file, "sm_90", true);
    open("Open GPU source, gfx942", file, "gfx942", false);
  }

  void scale() const {
    const auto [few, many] =
        medians(recording(small_, graphPipeline_), recording(large_, graphPipeline_));
    row("10,000 functions against 1,000", many.at("seconds"), few.at("seconds"), "s");
    row("  peak memory", many.at("peak"), few.at("peak"), "MB");
  }

  void shapes() const {
    const QString opt = llvmToolsFolder() + "/opt";
    const auto timed = [this](const QString& title, const QStringList& ours,
                              const QStringList& baseline) {
      const auto [plain, own] = medians(baseline, ours);
      row(qUtf8Printable(title), own.at("seconds"), plain.at("seconds"), "s");
    };
    for (const int exits : {200, 2000}) {
      const QString file = scratch_.write("exits.ll", exitsOf(exits));
      timed(QString("Why, %1 divergent exits").arg(exits),
            {lanescopePath(), "why", file, "--function", "k", "--value", "%r"},
            {opt, "-passes=print<uniformity>", "-disable-output", file});
    }
    for (const int loops : {50, 500}) {
      const QString file = scratch_.write("loops.ll", loopsOf(loops));
      timed(QString("Record default<O3>, %1 loops").arg(loops), recording(file, "default<O3>"),
            {opt, "-O3", "-S", file, "-o", scratch_.path("out")});
    }
    for (const auto& [title, view, text] :
         {std::tuple("Picture of 480 calls", "call-graph", tangleOf(480)),
          {"Picture of 3,900 calls", "call-graph", tangleOf(3900)},
          {"Picture of 4,800 calls", "call-graph", tangleOf(4800)},
          {"Picture of 50 exits", "cfg", exitsOf(50)},
          {"Picture of 500 exits", "cfg", exitsOf(500)}})
      row(title,
          median({lanescopePath(), "render", scratch_.write("drawn.ll", text), "--view", view, "-o",
                  scratch_.path("out.svg")})
              .at("seconds"),
          0, "s");
  }

  void trace() const {
    const QString saved = scratch_.path("libclc.lanescope");
    measure({lanescopePath(), "record", libclc, "-O3", "-o", saved});
    row("Saved trace of libclc", static_cast<double>(QFileInfo(saved).size()) / 1e6, 0, "MB");
    row("  from start to a window that shows it", median(inWindow({"start", saved})).at("seconds"),
        0, "s");
  }

  void window() const {
    row("Start to a coloured graph",
        median(inWindow({"start", exampleFile("cluster-dims.ll")})).at("seconds"), 0, "s");
    const Figures cancelled = median(inWindow({"cancel", libclc, "default<O3>"}));
    row("Cancel a run", cancelled.at("cancel"), 0, "ms");
    row("Cancel a layout", cancelled.at("layout"), 0, "ms");
    for (const auto& [title, file, pipeline] :
         {std::tuple("maths extract", extract_, QString("default<O3>")),
          {"libclc", libclc, "default<O3>"},
          {"1,000 functions", small_, graphPipeline_},
          {"10,000 functions", large_, graphPipeline_},
          {"100,000 instructions", long_, longPipeline_},
          {"MLIR", mlir_, mlirPipeline_}}) {
      const Figures used = median(inWindow({"use", file, pipeline}));
      std::printf("Window, %s\n", title);
      row("  95% of actions, on the window's thread", used.at("held95"), 0, "ms");
      row("  the longest that the thread was held", used.at("stall"), 0, "ms");
      row("  95% of actions, until every pane is done", used.at("whole95"), 0, "ms");
      row("  the longest while opening and recording", used.at("stallOpening"), 0, "ms");
      row("  Why", used.at("why"), 0, "ms");
      row("  a key in the command palette, the longest", used.at("palette"), 0, "ms");
      row("  peak memory", used.at("megabytes"), 0, "MB");
    }
  }

  void panes() const {
    for (const auto& [title, file] :
         {std::pair("a CUDA program", inputFile("gpu/programs/reduction-ladder.cu")),
          {"a kernel that spills", inputFile("backend/crowded.hip")},
          {"a program of 40 kernels", scratch_.write("many.cu", programOf(40))}}) {
      const Figures used = median(inWindow({"panes", file}));
      std::printf("95%% of actions with each pane in front, %s\n", title);
      for (const auto& [name, value] : used)
        if (name.starts_with("pane "))
          row(("  " + name.substr(name.find(' ') + 1)).c_str(), value, 0, "ms");
      row("  the longest that the thread was held", used.at("stall"), 0, "ms");
      row("  peak memory", used.at("megabytes"), 0, "MB");
    }
  }

  /// Oclgrind gets a smaller launch of the same kernel. From each time is taken that of a launch of
  /// one block, which is the time to start and compile.
  void simulator() const {
    const QString source = inputFile("run/kernels.cl");
    for (const SimulatedKernel& kernel : simulatedKernels()) {
      const auto rate = [&](int side, const std::function<QStringList(int)>& command) {
        const auto [idle, busy] = medians(command(1), command(side));
        return (kernel.work(side) - kernel.work(1)) / 1e3 /
               (busy.at("seconds") - idle.at("seconds"));
      };
      const auto oclgrind = [&](const QStringList& checks) {
        return rate(kernel.smallSize, [&](int size) {
          return QStringList{"oclgrind-kernel", "--num-threads", "1"} + checks +
                 QStringList{
                     scratch_.write(QString("%1.sim").arg(size), kernel.forOclgrind(source, size))};
        });
      };
      const double plain = oclgrind({});
      const double checked = oclgrind({"--data-races", "--uninitialized"});
      std::printf("%s, in thousands of %s a second\n", kernel.name, kernel.unit);
      for (const QString gpu : {"gfx942", "sm_90"}) {
        const QString saved = scratch_.path("kernels.lanescope");
        measure({lanescopePath(), "record", source, "--mcpu", gpu, "-o", saved});
        for (const auto& [title, options] :
             {std::pair(", one core", QStringList{"--no-checks", "-j1"}),
              {", all cores", {"--no-checks"}},
              {", with every check", {}}})
          row(qUtf8Printable("  " + gpu + title),
              rate(kernel.largeSize,
                   [&](int size) {
                     return QStringList{lanescopePath(), "run", saved} + options +
                            kernel.launch(size);
                   }),
              options.empty() ? checked : plain, "");
      }
    }
    const QString first = inputFile("run/million.cu");
    const Figures whole = median({lanescopePath(), "run", first, "--", "-nogpuinc"});
    row("A first program of a million threads", whole.at("seconds"), 0, "s");
    row("  of that, in its own main()", whole.at("main"), 0, "s");
  }

  void lanes() const {
    for (const auto& [title, name] : {std::pair("A launch of a million threads", "million.cu"),
                                      {"A wave of a million instructions", "long-wave.cu"}}) {
      const Figures used = median(inWindow({"lanes", inputFile(QString("run/") + name)}));
      std::printf("%s, which shows a wave of %.0f\n", title, used.at("rows"));
      row("  from F5 to its lanes", used.at("run") / 1e3, 0, "s");
      row("  a step either way, the longest", used.at("stepMost"), 0, "ms");
      row("  a jump or a scroll, the longest", used.at("jumpMost"), 0, "ms");
      row("  to the last block's lanes", used.at("otherWave") / 1e3, 0, "s");
      row("  to the lanes and counts of step 0", used.at("otherStep") / 1e3, 0, "s");
      row("  peak memory of the window", used.at("megabytes"), 0, "MB");
    }
    const QString first = inputFile("run/million.cu");
    const auto [once, all] = medians({lanescopePath(), "run", first, "--", "-nogpuinc"},
                                     {lanescopePath(), "bisect", first, "--", "-nogpuinc"});
    row("Bisecting the million threads, beside one run", all.at("seconds"), once.at("seconds"),
        "s");
  }

  void mending() const {
    const auto timed = [this](const char* title, const QStringList& ours,
                              const QStringList& baseline) {
      const auto [plain, own] = medians(baseline, QStringList{lanescopePath()} + ours);
      row(title, own.at("seconds"), plain.at("seconds"), "s");
    };
    const QString tools = llvmToolsFolder();
    const QString out = scratch_.path("out.ll");
    const QString failing = scratch_.write("failing.ll", callGraphOf(300) + unselectableKernel());
    const QString script = scratch_.write(
        "fails.sh", (tools + "/llc -mcpu=gfx900 $1 -o - 2>&1 | grep -q 'Cannot select'").toUtf8());
    timed("Reduce a Cannot select among 300 functions",
          {"reduce", failing, "--mcpu", "gfx900", "--lower", "-o", out},
          {"env", "LLVM_DISABLE_SYMBOLIZATION=1", tools + "/llvm-reduce", "--test=/bin/sh",
           "--test-arg=" + script, failing, "-o", out});
    timed("All remarks of the maths extract", {"remarks", extract_, "-O3"},
          {tools + "/opt", "-O3", extract_, "-pass-remarks-output=" + scratch_.path("remarks"),
           "-o", out});
    const QStringList kernel{inputFile("missed.cu"), "--mcpu", "sm_90", "--line", "4"};
    timed("Why a loop stays, beside the run alone", QStringList{"why"} + kernel,
          QStringList{lanescopePath(), "steps"} + kernel.first(3));
    const QString loops = scratch_.write("loops.ll", exitsOf(200));
    timed("Why a cost, beside the cost printer", {"why", loops, "--function", "k", "--cost", "%r"},
          {tools + "/opt", "-passes=print<cost-model>", "-disable-output", loops});
    timed("A step as a test, beside the run alone", {"extract", extract_, "-O3", "--step", "200"},
          {lanescopePath(), "steps", extract_, "-O3"});
    const QString test = sharedPath("corpus/llvm/test/Analysis/CostModel/AMDGPU/fmul.ll");
    if (!test.isEmpty())
      timed("Update fmul.ll and run it, beside its script", {"update", test, "--trust", "-o", out},
            {"sh", "-c",
             R"(cp "$0" "$1" && chmod u+w "$1" && PATH="$2:$PATH" python3 -B "$3" "$1")", test,
             scratch_.path("fmul.ll"), tools,
             sharedPath("corpus/llvm/utils/update_analyze_test_checks.py")});
  }

  void lessons() const {
    const Figures used =
        median(inWindow({"lesson", ":/lessons/1-first-course/3-three-reductions.md"}));
    row("A lesson's page that compiles and runs", used.at("pageMost") / 1e3, 0, "s");
    row("  showing an answer", used.at("answerMost"), 0, "ms");
    row("  the longest that the thread was held", used.at("stall"), 0, "ms");
  }

private:
  static void row(const char* title, double ours, double baseline, const char* unit) {
    std::printf("%-46s %9.2f %-2s", title, ours, unit);
    if (baseline > 0)
      std::printf("  baseline %9.2f %-2s  ratio %5.2f", baseline, unit, ours / baseline);
    std::puts("");
    std::fflush(stdout);
  }

  /// `peak` is that of the largest process.
  Figures measure(const QStringList& command) const {
    QElapsedTimer clock;
    clock.start();
    const Result result = runProgram(
        "/usr/bin/time", QStringList{"-f", "%M %U %S", "-o", scratch_.path("peak")} + command);
    if (result.status != 0)
      throw std::runtime_error(command.join(' ').toStdString() + " failed:\n" + result.err);
    Figures figures = result.out.starts_with('{') && !command.contains("--json")
                          ? result.json().get<Figures>()
                          : Figures();
    figures["seconds"] = static_cast<double>(clock.nsecsElapsed()) / 1e9;
    const QList<QByteArray> used = contentsOf(scratch_.path("peak")).trimmed().split(' ');
    figures["peak"] = used.value(0).toDouble() * 1024 / 1e6;
    figures["cpu"] = used.value(1).toDouble() + used.value(2).toDouble();
    return figures;
  }

  static Figures middleOf(const std::vector<Figures>& runs) {
    Figures middle = runs.at(0);
    for (auto& [name, value] : middle) {
      std::vector<double> values;
      std::ranges::transform(runs, std::back_inserter(values),
                             [&](const Figures& run) { return run.at(name); });
      std::ranges::sort(values);
      value = values[values.size() / 2];
    }
    return middle;
  }

  Figures median(const QStringList& command) const {
    std::vector<Figures> runs(static_cast<std::size_t>(runs_));
    std::ranges::generate(runs, [&] { return measure(command); });
    return middleOf(runs);
  }

  /// The two take turns, so that a change in the machine's load falls on both.
  std::pair<Figures, Figures> medians(const QStringList& first, const QStringList& second) const {
    std::array<std::vector<Figures>, 2> runs;
    for (int run = 0; run < runs_; ++run) {
      runs[0].push_back(measure(first));
      runs[1].push_back(measure(second));
    }
    return {middleOf(runs[0]), middleOf(runs[1])};
  }

  QStringList recording(const QString& file, const QString& pipeline) const {
    return {lanescopePath(),
            "record",
            file,
            "--passes",
            pipeline,
            "-o",
            scratch_.path("out.lanescope")};
  }

  static QStringList inWindow(const QStringList& words) {
    return QStringList{QCoreApplication::applicationFilePath(), "--window"} + words;
  }

  void compare(const char* title, const QString& file, const QString& tool,
               const QString& pipeline) const {
    QStringList baseline{llvmToolsFolder() + '/' + tool, pipeline, file, "-o",
                         scratch_.path("out")};
    if (tool == "opt")
      baseline << "-S";
    const auto [plain, ours] = medians(baseline, recording(file, pipeline.section('=', 1)));
    row(title, ours.at("seconds"), plain.at("seconds"), "s");
    row("  peak memory", ours.at("peak"), plain.at("peak"), "MB");
  }

  int runs_;
  Scratch scratch_;
  QString extract_ = scratch_.path("maths.bc");
  QString small_ = scratch_.write("small.ll", callGraphOf(1000));
  QString large_ = scratch_.write("large.ll", callGraphOf(10'000));
  QString long_ = scratch_.write("long.ll", functionOf(100'000));
  QString mlir_ = scratch_.write("large.mlir", mlirModuleOf(5000));
  QString graphPipeline_ =
      "function(instcombine,simplifycfg),cgscc(function-attrs),amdgpu-attributor";
  QString longPipeline_ = "instsimplify,early-cse,reassociate,simplifycfg,dce";
  QString mlirPipeline_ = "builtin.module(func.func(canonicalize,cse),convert-scf-to-cf,convert-to-"
                          "llvm,reconcile-unrealized-casts)";
};

} // namespace

int main(int argc, char** argv) try {
  const QStringList words(argv + 1, argv + argc);
  if (words.value(0) == "--window")
    return runInWindow(words.mid(1));
  const QCoreApplication application(argc, argv);
  const Benchmark benchmark(std::max(words.value(0, "3").toInt(), 1));
  for (const auto& [name, part] : {std::pair("record", &Benchmark::record),
                                   {"backend", &Benchmark::backEnd},
                                   {"source", &Benchmark::source},
                                   {"scale", &Benchmark::scale},
                                   {"shapes", &Benchmark::shapes},
                                   {"trace", &Benchmark::trace},
                                   {"window", &Benchmark::window},
                                   {"panes", &Benchmark::panes},
                                   {"run", &Benchmark::simulator},
                                   {"lanes", &Benchmark::lanes},
                                   {"mend", &Benchmark::mending},
                                   {"lessons", &Benchmark::lessons}})
    if (words.value(1, name) == name)
      (benchmark.*part)();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
