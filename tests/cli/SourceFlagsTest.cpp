// The flags of clang, hipcc and nvcc, on the command line and in compile_commands.json.
#include "tests/support/GpuSource.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

class SourceFlags : public Test {
protected:
  Result ir(const QString& file, QStringList flags = {}) const {
    if (!flags.contains("--"))
      flags << "--";
    return lanescope(QStringList{"ir", file} + flags + QStringList{"-nogpuinc"});
  }

  void list(const Json& entry) const {
    QDir(scratch_.path()).mkdir("build");
    scratch_.write("build/compile_commands.json", Json::array({entry}).dump().c_str());
  }

  void SetUp() override {
    QDir(scratch_.path()).mkdir("my headers");
    scratch_.write("my headers/base.h", "#define BASE 40\n");
  }

  Scratch scratch_;
  QString plain_ = scratch_.write("plain.hip", "__global__ void k(int* p) { *p = threadIdx.x; }\n");
  QString needy_ = scratch_.write(
      "needy.cu", "#include <base.h>\n__global__ void k(int* p) { *p = BASE + MORE; }\n");
};

TEST_F(SourceFlags, EachSpellingOfAGpuIsAsMcpu) {
  for (const auto& [gpu, spellings] : std::map<QString, std::vector<QStringList>>{
           {"gfx942",
            {{"--offload-arch=gfx942"},
             {"--", "--offload-arch=gfx942"},
             {"--offload-arch", "gfx942"}}},
           {"sm_80",
            {{"--cuda-gpu-arch=sm_80"},
             {"-arch", "sm_80"},
             {"--", "-arch=compute_80"},
             {"-gencode", "arch=compute_80,code=sm_80"}}}}) {
    const std::string expected = ir(plain_, {"--mcpu", gpu}).out;
    ASSERT_THAT(expected, HasSubstr("\"target-cpu\"=\"" + gpu.toStdString()));
    for (const QStringList& spelling : spellings) {
      const Result result = ir(plain_, spelling);
      EXPECT_EQ(result.out, expected) << spelling.join(' ').toStdString();
      EXPECT_EQ(result.err, "");
    }
  }
}

TEST_F(SourceFlags, ATargetIdReachesTheAssembly) {
  for (const QString& id : {"gfx942:xnack-", "gfx90a:sramecc-:xnack+"}) {
    const Result result = ir(plain_, {"--lower", "--mcpu", id});
    EXPECT_THAT(result.out, HasSubstr("amdhsa--" + id.toStdString() + '"'));
    EXPECT_EQ(result.err, "");
  }
}

TEST_F(SourceFlags, OfSeveralGpusTheFirstIsTakenWithANote) {
  const Result result = ir(plain_, {"--offload-arch=gfx90a", "--offload-arch=gfx942"});
  EXPECT_THAT(result.out, HasSubstr("\"gfx90a\""));
  EXPECT_THAT(result.err, HasSubstr("note: Of 2 GPUs, this is the first, gfx90a"));
}

TEST_F(SourceFlags, FoldersAndMacrosGoBeforeTheDashesOrAfter) {
  const QString folder = scratch_.path("my headers");
  for (const QStringList& flags :
       {QStringList{"-I", folder, "-DMORE=2"},
        {"-I" + folder, "-D", "MORE=2"},
        {"--", "--include-path", folder, "-D", "MORE=2", "-Xcompiler", "-fPIC", "-lineinfo"}})
    EXPECT_THAT(ir(needy_, flags).out, HasSubstr("store i32 42")) << flags.join(' ').toStdString();
}

TEST_F(SourceFlags, XNamesTheLanguageOfAnyFile) {
  const QString file = scratch_.write("a.cpp", "KERNEL void k(int* p) { *p = 1; }\n");
  EXPECT_THAT(ir(file, {"-x", "hip", "-DKERNEL=__global__"}).out, HasSubstr("amdgpu_kernel"));
  EXPECT_THAT(ir(file, {"-x", "cu", "-DKERNEL=__global__"}).out, HasSubstr("ptx_kernel"));
}

TEST_F(SourceFlags, TheyAreWrongUsageForIr) {
  const Result result =
      lanescope({"steps", exampleFile("cluster-dims.ll"), "--offload-arch=gfx942"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("--mcpu"));
}

TEST_F(SourceFlags, TheDatabaseGivesAFileItsFlagsAndTheUserOverridesThem) {
  list({{"directory", scratch_.path("build").toStdString()},
        {"file", "../needy.cu"},
        {"command", "/opt/cuda/bin/nvcc -forward-unknown-to-host-compiler -DMORE=2 "
                    "-I'../my headers' \"--generate-code=arch=compute_75,code=[sm_75]\" -std=c++17 "
                    "-Xcompiler=-fPIC -x cu -c ../needy.cu -o needy.o"}});
  const Result result = ir(needy_);
  EXPECT_THAT(result.out, AllOf(HasSubstr("store i32 42"), HasSubstr("\"sm_75\""))) << result.err;
  EXPECT_THAT(result.err, HasSubstr("note: The flags are from " +
                                    scratch_.path("build/compile_commands.json").toStdString()));
  EXPECT_THAT(ir(needy_, {"--mcpu", "gfx942", "-UMORE", "-DMORE=3"}).out,
              AllOf(HasSubstr("store i32 43"), HasSubstr("\"gfx942\"")));
  EXPECT_EQ(ir(plain_).err, "");
}

TEST_F(SourceFlags, TheDatabaseCannotLoadCodeOrWriteAFile) {
  const std::string written = scratch_.path("written").toStdString();
  list({{"directory", scratch_.path().toStdString()},
        {"file", "plain.hip"},
        {"arguments",
         {"hipcc", "--offload-arch=gfx90a", "-fplugin=./a.so", "-Xclang", "-load", "-Xclang",
          "a.so", "-MD", "-MF", written, "-save-temps", "-c", "plain.hip"}}});
  const QStringList before = scratch_.files();
  const Result result = ir(plain_, {"--trust"});
  EXPECT_THAT(result.out, HasSubstr("\"gfx90a\""));
  EXPECT_THAT(result.err,
              HasSubstr("left out: -fplugin=./a.so -Xclang -load -Xclang a.so -save-temps"));
  EXPECT_EQ(scratch_.files(), before);
}

TEST_F(SourceFlags, ABrokenDatabaseIsAWarning) {
  scratch_.write("compile_commands.json", "[{\"file\": ");
  const Result result = ir(plain_);
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("compile_commands.json was not used"));
}

} // namespace
} // namespace lanescope::tests
