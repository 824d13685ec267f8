// What passes between the program and its engines.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

TEST(Engine, AUsersWordIsNeverTakenForPartOfTheRequest) {
  for (const char* word : {"lower", "skip", "catalog", "verify"}) {
    const Result result = lanescope({"steps", inputFile("branch.ll"), "--run", "none", "--", word});
    EXPECT_NE(result.status, 0) << word;
    EXPECT_THAT(result.out, Not(HasSubstr("codegen"))) << word;
  }
}

// If the linker's --wrap misses, the MLIR engine is a plain mlir-opt.
TEST(Engine, EachIsOursAndNotLlvmsOwnProgram) {
  const QDir folder = QFileInfo(lanescopePath()).dir();
  for (const char* name : {"lanescope-engine", "lanescope-engine-mlir"})
    EXPECT_THAT(runProgram(folder.filePath(name), {"--version"}).err,
                HasSubstr("started by lanescope"))
        << name;
}

TEST(Engine, ALogGivesTheTraitsThatTheEngineFinds) {
  const Scratch scratch;
  const QString file = scratch.write("a.ll", R"(target triple = "amdgcn-amd-amdhsa"
define void @reads() { call void asm sideeffect "; $0", "a"(<4 x i32> poison) ret void }
define void @names() { call void asm sideeffect "", "~{a17}"() ret void }
define void @plain() { ret void }
define amdgpu_kernel void @k() { call void @reads() call void @plain() ret void }
)");
  const Result dumped = llvmTool("opt", {"-mcpu=gfx90a", "-passes=amdgpu-attributor", "-S", file,
                                         "-print-before-all", "-print-after-all"});
  ASSERT_THAT(dumped.out, HasSubstr(R"("amdgpu-agpr-alloc"="18")"));
  const QString log = scratch.write("a.log", QByteArray::fromStdString(dumped.err));
  for (const auto& [function, value] :
       {std::pair("reads", "4"), {"names", "18"}, {"plain", "0"}, {"k", "4"}}) {
    const Json why = lanescope({"why", log, "--function", function, "--attribute",
                                "amdgpu-agpr-alloc", "--json"})
                         .json();
    EXPECT_EQ(why["value"], value) << function;
    EXPECT_EQ(why["agrees"], true) << function;
  }
}

} // namespace
} // namespace lanescope::tests
