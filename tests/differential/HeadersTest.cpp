// The headers that stand in for an SDK, against CUDA's own and against what HIP documents.
#include "tests/support/GpuSource.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

QStringList matchesOf(const QString& text, const QString& pattern) {
  QStringList found;
  for (const auto& match : QRegularExpression(pattern).globalMatch(text))
    found << match.captured(match.lastCapturedIndex());
  return found;
}

/// Without what changes no instruction: metadata, a call's hints, the spacing of inline PTX, PTX
/// whose result is not used, and the numbers of values.
std::string essenceOf(QString body) {
  body.remove(QRegularExpression(R"(, ![\w.]+ !\d+| #\d+| *; preds.*|tail |noundef |range\(.*?\) )"
                                 R"(|(?<=call|fcmp) contract)"));
  QStringList lines;
  for (QString line : body.split('\n')) {
    if (line.contains(" asm \"") &&
        body.count(QRegularExpression(line.trimmed().section(' ', 0, 0) + "\\b")) == 1)
      continue;
    if (line.contains(" asm "))
      line.remove(QRegularExpression(R"(\\0[9A]|[ {}])")).replace("__$$temp3", "p");
    lines << line;
  }
  body = lines.join('\n');
  QStringList numbers = matchesOf(body, R"((?m)%\K\d+|^\d+(?=:))");
  numbers.removeDuplicates();
  for (qsizetype i = 0; i < numbers.size(); ++i)
    body.replace(QRegularExpression("(?m)(%|^)" + numbers[i] + "\\b"), "\\1v" + QString::number(i));
  return body.toStdString();
}

/// By the line that each is named after.
std::map<int, std::string> probesOf(const QStringList& flags) {
  const Result made =
      llvmTool("clang", QStringList{inputFile("gpu/meanings.cu"), "--offload-device-only", "-O3",
                                    "-S", "-emit-llvm", "--offload-arch=sm_90", "-o", "-"} +
                            flags);
  EXPECT_EQ(made.status, 0) << made.err;
  std::map<int, std::string> probes;
  for (const auto& match : QRegularExpression(R"((?s)@line_(\d+)\([^\n]*\n(.*?)\n\})")
                               .globalMatch(QString::fromStdString(made.out)))
    probes[match.captured(1).toInt()] = essenceOf(match.captured(2));
  return probes;
}

class BesideCuda : public Test {
protected:
  void SetUp() override {
    if (!hasCuda())
      GTEST_SKIP() << "clang finds no CUDA";
  }

  /// libdevice is linked in both, so a function that we leave to it must call the right entry.
  QStringList ours_{"-nogpuinc", "-isystem", ownHeaders(), "-include", "cuda_runtime.h"};
  QStringList cudas_{"-D_CG_CLUSTER_INTRINSICS_AVAILABLE", "-isystem", folderOfCuda() + "/cccl"};

private:
  static QString folderOfCuda() {
    const Result said = llvmTool("clang", {"-x", "cuda", "--offload-device-only",
                                           "--offload-arch=sm_90", "-S", "-###", "-"});
    return matchesOf(QString::fromStdString(said.err), R"(([^"]*)/nvvm/libdevice)").value(0) +
           "/include";
  }
};

TEST_F(BesideCuda, EachDeviceFunctionGivesTheSameIr) {
  const QByteArrayList lines = contentsOf(inputFile("gpu/meanings.cu")).split('\n');
  const auto expected = probesOf(cudas_);
  auto probes = probesOf(ours_);
  ASSERT_EQ(std::ssize(expected), std::ranges::count_if(lines, [](const auto& line) {
              return line.startsWith("PROBE");
            }));
  for (const auto& [line, body] : expected)
    EXPECT_EQ(probes[line], body) << lines[line - 1].toStdString();
}

TEST_F(BesideCuda, TheRuntimeHasTheSameConstantsSignaturesAndSizes) {
  const QStringList common{"-x", "cuda", "--offload-device-only", "--offload-arch=sm_90",
                           "-w", "-"};
  const auto printed = [&](const QStringList& flags) {
    return QString::fromStdString(
        llvmTool("clang", common + flags +
                              QStringList{"-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang",
                                          "-ast-dump-filter=cuda"})
            .out);
  };
  const QString ours = printed(ours_);
  const QString cudas = printed(cudas_);

  // Both sets of headers are asked for all that both have. Names that CUDA has dropped are not.
  QString program = "#include <cuda_profiler_api.h>\n";
  int questions = 0;
  const auto ask = [&](const QString& value) {
    program += QString("template <auto> __device__ int ask%1; auto* asked%1 = &ask%1<%2>;\n"
                       "__global__ void k%1(int* p) { *p = ask%1<%2>; }\n")
                   .arg(QString::number(questions++), value);
  };
  for (const QString& name : matchesOf(ours, R"(EnumConstantDecl .* (cuda\w+) ')"))
    if (cudas.contains(' ' + name + " '"))
      ask("(long)" + name);
  for (const QString& name : matchesOf(ours, R"((?:struct|union) (cuda\w+) definition)"))
    if (cudas.contains(' ' + name + " definition"))
      ask("sizeof(" + name + ')');
  ASSERT_GT(questions, 150);
  const auto answers = [&](const QStringList& flags) {
    const Result made = llvmTool(
        "clang", common + flags + QStringList{"-S", "-emit-llvm", "-o", "-"}, program.toUtf8());
    EXPECT_EQ(made.status, 0) << made.err;
    return matchesOf(QString::fromStdString(made.out), R"((?m)^@(_Z\d+ask\w+))");
  };
  const QStringList expected = answers(cudas_);
  const QStringList given = answers(ours_);
  ASSERT_EQ(expected.size(), questions);
  ASSERT_EQ(given.size(), questions);
  for (int i = 0; i < questions; ++i)
    EXPECT_EQ(given[i].toStdString(), expected[i].toStdString())
        << program.section('\n', 2 * i + 2, 2 * i + 2).toStdString();

  // C linkage makes a second declaration with other parameters an error.
  QString declarations;
  for (const auto& match :
       QRegularExpression(R"((?m)^FunctionDecl .* (cuda\w+) '([^(']*)(\([^']*)'$)")
           .globalMatch(ours))
    if (!match.captured(3).contains("_T") && cudas.contains(' ' + match.captured(1) + " '"))
      declarations +=
          "extern \"C\" " + match.captured(2) + match.captured(1) + match.captured(3) + ";\n";
  ASSERT_GT(declarations.count('\n'), 100);
  const Result declared =
      llvmTool("clang", common + cudas_ + QStringList{"-fsyntax-only", "-ferror-limit=0"},
               declarations.toUtf8());
  EXPECT_EQ(declared.status, 0) << declared.err;
}

std::string irOf(const QByteArray& source, const char* gpu = "gfx942") {
  const Result result = lanescope({"ir", "-", "--mcpu", gpu, "--", "-nogpuinc"}, source);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

TEST(OwnHeaders, EveryProbeCompilesForAmdgpuUnlessHipLacksIt) {
  QByteArrayList lines = contentsOf(inputFile("gpu/meanings.cu")).split('\n');
  lines.removeIf([](const QByteArray& line) {
    return QString(line).contains(
        QRegularExpression("__nanosleep|__v[a-z]+4|__fns|tex[12]D|map_shared"));
  });
  const Result made = llvmTool("clang",
                               {"-x", "hip", "--offload-device-only", "--offload-arch=gfx1250",
                                "-nogpuinc", "-nogpulib", "-isystem", ownHeaders(), "-include",
                                "cuda_runtime.h", "-O1", "-S", "-o", "-", "-"},
                               lines.join('\n'));
  EXPECT_EQ(made.status, 0) << made.err;
}

/// With the lane's number made a constant, LLVM works out which lane each shuffle reads.
TEST(OwnHeaders, AShuffleOnAmdgpuReadsTheDocumentedLane) {
  QByteArray source;
  std::vector<int> expected;
  for (const int width : {8, 64})
    for (const int by : {1, 3, 8, 13})
      for (const int lane : {3, 14, 63}) {
        const int first = lane / width * width;
        const int end = first + width;
        for (const auto& [name, read] : {std::pair("", first + by % width),
                                         {"_up", lane - by < first ? lane : lane - by},
                                         {"_down", lane + by >= end ? lane : lane + by},
                                         {"_xor", (lane ^ by) >= end ? lane : lane ^ by}}) {
          source += QString("__global__ void k%1(int* p) { if (__lane_id() == %2) *p = "
                            "__shfl%3(p[threadIdx.x], %4, %5); }\n")
                        .arg(QString::number(expected.size()), QString::number(lane), name)
                        .arg(by)
                        .arg(width)
                        .toUtf8();
          expected.push_back(read);
        }
      }
  // A constant address makes the shuffle a read of one lane.
  std::vector<int> lanes;
  for (const auto& match :
       QRegularExpression(
           R"(@llvm.amdgcn.(?:readlane.i32\(i32 %\S+ i32 (\d+)|ds.bpermute\(i32 (\d+)))")
           .globalMatch(QString::fromStdString(irOf(source))))
    lanes.push_back(match.hasCaptured(1) ? match.captured(1).toInt()
                                         : match.captured(2).toInt() / 4);
  EXPECT_EQ(lanes, expected);
}

TEST(OwnHeaders, LaunchBoundsKeepBothNumbers) {
  const QByteArray source = "__global__ void __launch_bounds__(128, 6) k(int* p) { *p = 1; }";
  EXPECT_THAT(irOf(source), AllOf(HasSubstr(R"("amdgpu-flat-work-group-size"="1,128")"),
                                  HasSubstr(R"("amdgpu-waves-per-eu"="6)")));
  EXPECT_THAT(irOf(source, "sm_90"),
              AllOf(HasSubstr(R"("nvvm.maxntid"="128")"), HasSubstr(R"("nvvm.minctasm"="6")")));
}

TEST(OwnHeaders, DoublesStayDoublesAndANanLosesToANumber) {
  const QByteArray source =
      "__global__ void k(double* d, float* f) { *d = exp(*d); f[0] = max(NAN, 2.f); f[1] = "
      "max(3.f, NAN); }";
  for (const auto& [gpu, entry] : {std::pair("gfx942", "__ocml_exp_f64"), {"sm_90", "__nv_exp"}})
    EXPECT_THAT(irOf(source, gpu),
                AllOf(HasSubstr("double @" + std::string(entry) + '('), Not(HasSubstr("fptrunc")),
                      HasSubstr("float 2.0"), HasSubstr("float 3.0")));
}

TEST(OwnHeaders, WarpSizeIsTheGpusOwn) {
  for (const auto& [gpu, size] : {std::pair("gfx942", "64"), {"gfx1100", "32"}, {"sm_80", "32"}})
    EXPECT_THAT(irOf("__global__ void k(int* p) { *p = warpSize; }", gpu),
                HasSubstr("store i32 " + std::string(size)));
}

TEST(OwnHeaders, SyncwarpOnAmdgpuHasItsFences) {
  EXPECT_THAT(irOf("__global__ void k(int* p) { *p = 1; __syncwarp(); p[1] = p[2]; }"),
              ContainsRegex(R"("wavefront"\) release.*wave.barrier.*"wavefront"\) acquire)"));
}

} // namespace
} // namespace lanescope::tests
