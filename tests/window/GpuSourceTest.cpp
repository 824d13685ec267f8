// Opening CUDA, HIP and OpenCL as people bring them.
#include "tests/window/WindowFixture.h"
#include "views/common/CodeView.h"

namespace lanescope::tests {
namespace {

using namespace testing;

class SourceWindow : public Window {
protected:
  QStringList functions() const {
    return rows("Function table").filter(QRegularExpression(R"(^(?!llvm\.))"));
  }

  std::string markOf(int line) const {
    return static_cast<views::CodeView&>(widget<QPlainTextEdit>("Kernel source text"))
        .markOf(line)
        .glyph.toStdString();
  }
};

constexpr auto uniform = "○";
constexpr auto divergent = "●";

TEST_F(SourceWindow, OpensWhereDivergenceMeansSomething) {
  open(scratch_.write("a.hip", "__global__ void k(int* p, int n) {\n"
                               "  int first = blockIdx.x * n;\n"
                               "  atomicAdd(p + first + threadIdx.x, 1);\n"
                               "}\n"));
  EXPECT_GT(window_->cursor().step().value, 0U);
  EXPECT_LT(window_->cursor().step(), window_->cursor().trace().lastStep());
  EXPECT_THAT(markOf(2), StartsWith(uniform));
  EXPECT_THAT(markOf(3), StartsWith(divergent));

  press("First step");
  settle();
  EXPECT_THAT(markOf(2), StartsWith(divergent));
  showGraph();
  EXPECT_TRUE(findNode("k(int*, int)"));
  EXPECT_EQ(functions(), QStringList{"k(int*, int)"});
}

TEST_F(SourceWindow, OpenClsGroupIdIsUniformAndItsKernelIsThereOnce) {
  open(scratch_.write("a.cl", "kernel void k(global int* p) {\n"
                              "  if (get_group_id(0) == 1)\n"
                              "    p[get_local_id(0)] = 1;\n"
                              "}\n"));
  EXPECT_EQ(label("Error text") + label("Warning text"), "");
  EXPECT_THAT(markOf(2), StartsWith(uniform));
  EXPECT_THAT(markOf(3), StartsWith(divergent));
  EXPECT_EQ(functions(), QStringList{"k"});
  EXPECT_EQ(label("Function name"), "k");
  EXPECT_FALSE(findNode("__clang_ocl_kern_imp_k"));

  const Json shown = lanescope({"show", scratch_.path("a.cl"), "--json", "--function", "k",
                                "--step", QString::number(window_->cursor().step().value)})
                         .json();
  int cost = 0;
  for (const Json& instruction : shown["functions"][0]["instructions"])
    cost += instruction["line"] == 2 ? instruction["cost"]["throughput"].get<int>() : 0;
  EXPECT_GT(cost, 0);
  EXPECT_THAT(markOf(2), EndsWith(' ' + std::to_string(cost)));
}

TEST_F(SourceWindow, HostCodeThatFailsIsANoteAndTheDevicesErrorAnError) {
  const QByteArray source = "#include <cuda_fp16.h>\n"
                            "#include <plot/plot.h>\n"
                            "__global__ void k(half* p) {\n"
                            "  p[0] = p[1];\n"
                            "}\n"
                            "int main() { plot::show(); }\n";
  open(scratch_.write("a.cu", source));
  EXPECT_EQ(label("Error text"), "");
  EXPECT_EQ(label("Function name"), "k(__half*)");
  EXPECT_THAT(label("Reading text").toStdString(), HasSubstr("plot/plot.h"));

  // clang's own command would stop at the header.
  const Result pasted =
      runProgram("sh", {"-c",
                        R"(lanescope() { "$0" "$@"; }; )" +
                            QString::fromStdString(window_->cursor().trace().origin().command),
                        lanescopePath()});
  EXPECT_THAT(pasted.out, HasSubstr(".entry _Z1kP6__half")) << pasted.err;

  open(scratch_.write("b.cu", QByteArray(source).replace("p[1];", "p[1]")));
  EXPECT_THAT(label("Error text").toStdString(), HasSubstr("b.cu:4:14: expected ';'"));
  EXPECT_EQ(markOf(4), "✗");
}

TEST_F(SourceWindow, TheBoxesTakeATargetIdAndClangsFlags) {
  open(scratch_.write("a.hip", "__global__ void k(int* p) { *p = 1; }\n"));
  for (const auto& [box, text, id] : {std::tuple("Flags", "--offload-arch=gfx90a", "gfx90a\""),
                                      {"CPU", "gfx942:xnack-", "gfx942:xnack-\""}}) {
    type(box, text);
    settle();
    EXPECT_EQ(label("Error text") + label("Warning text"), "");
    EXPECT_THAT(window_->cursor().trace().result().value_or(""), HasSubstr(id));
  }
}

} // namespace
} // namespace lanescope::tests
