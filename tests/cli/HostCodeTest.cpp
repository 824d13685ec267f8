// Host code never keeps a kernel from opening, and is never blamed for a kernel's error.
#include "tests/support/GpuSource.h"

#include <gmock/gmock.h>

namespace lanescope::tests {
namespace {

using namespace testing;

constexpr auto fill = "template <typename T, int N = 1>\n"
                      "__global__ void fill(T* p, T x) { p[threadIdx.x * N] = x; }\n";

class HostCode : public Test {
protected:
  Result show(const QByteArray& source, const QStringList& flags = {"-nogpuinc"}) const {
    return lanescope(QStringList{"show", "a.cu", "--json", "--passes", "verify", "--"} + flags, {},
                     QFileInfo(scratch_.write("a.cu", source)).path());
  }

  std::string kernelsOf(const QByteArray& source) const {
    const Result result = show(source);
    return result.status == 0 ? kernelsIn(result.json()).join(' ').toStdString() : result.err;
  }

  Scratch scratch_;
};

TEST_F(HostCode, WhatIsLeftOutIsANoteWithItsLine) {
  const Result result = show("#include <solver/solver.h>\n"
                             "#include \"course.hpp\"\n"
                             "__global__ void twice(float* p) { p[threadIdx.x] *= 2; }\n"
                             "int main() {\n"
                             "  float* p;\n"
                             "  MUST(cudaMalloc(&p, 64));\n"
                             "  solver_handle solver;\n"
                             "  twice<<<1, 16>>>(p);\n"
                             "}\n");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(kernelsIn(result.json()), QStringList{"twice"});
  EXPECT_EQ(result.err,
            "a.cu:1:1: note: 'solver/solver.h', 'course.hpp' were not found, and are left out\n"
            "a.cu:6:3: note: Host code that does not compile is left out. The kernels are whole\n"
            "  line 6: use of undeclared identifier 'MUST'\n"
            "  line 7: unknown type name 'solver_handle'\n");
}

TEST_F(HostCode, ALaunchStillInstantiatesItsKernel) {
  for (const char* host : {
           "int main() { Buffer b(4); fill<float><<<blocksFor(b), 32>>>(b.data(), 1); }",
           "int main() { float* p = allocate(4); fill<<<1, 32>>>(p, 1.f); }",
           "int main() { float* p; TIMED(fill<float><<<1, 32>>>(p, 1)); }",
           "int main() { float* p; if (ready()) for (Run r : runs) fill<<<1, 32>>>(p, 1.f); }",
           "int main() { float* p; fill<float> << <1, 32 >> > (p, 1); }",
           "int main() { float* p; measure([&] { fill<<<1, 32>>>(p, 1.f); }); }",
           "int main() { float* p; auto go = [&](Stream s) { fill<<<1, 32, 0, s>>>(p, 1.f); }; }",
           "lib::Tensor run(lib::Tensor t) { fill<float><<<1, 32>>>(t.data<float>(), 1); return t; "
           "}",
           "struct Job : lib::Job { float* p; void run() override { fill<<<1, 32>>>(p, 1.f); } };",
           "template <class T> void go(T* p) { Timer t; fill<T><<<1, 32>>>(p, 1); }\n"
           "int main() { go<float>(nullptr); }",
           "void go(float* p, Queue q) { fill<<<1, 32, 0, q>>>(p, 1.f); }",
           "int main() { check(cudaLaunchKernel((void*)fill<float>, 1, 32, arguments)); }",
           "int main() { float* p; fill<<<1, 32>>>(p, 1.f);",
           "#define GO(k, ...) do { k<<<blocks(), 1>>>(__VA_ARGS__); CHECK(#k); } while (0)\n"
           "int main() { float* p; if (p) GO((fill<float, 1>), p, 1); else return 1; }",
       })
    EXPECT_EQ(kernelsOf(QByteArray(fill) + host + '\n'), "fill<float,1>") << host;
}

TEST_F(HostCode, TheMacrosOfAMissingHeaderDoNotStopAKernel) {
  const QByteArray launch = "int main() { float* p; fill<<<1, 32>>>(p, 1.f); }\n";
  for (const char* use : {"#ifndef SOLVER_VERSION\n#error \"install the solver\"\n#endif\n",
                          "#if SOLVER_AT_LEAST(3, 1)\nusing namespace solver;\n#endif\n",
                          "SOLVER_NAMESPACE_BEGIN\n", "SOLVER_REGISTER(fill, \"gpu\")\n"})
    EXPECT_EQ(kernelsOf("#include <solver.h>\n" + QByteArray(use) + fill + launch), "fill<float,1>")
        << use;
  EXPECT_EQ(kernelsOf("#include <solver.h>\nSOLVER_API __global__ void k(int* p) { *p = 1; }\n"),
            "k");

  // These are the device's own.
  EXPECT_THAT(kernelsOf("#include <solver.h>\nREAL __device__ half(float x) { return x / 2; }\n"),
              HasSubstr("unknown type name 'REAL'"));
  EXPECT_THAT(kernelsOf("#include <solver.h>\n#if __CUDA_ARCH__ < 9000\n#error too old\n#endif\n"),
              HasSubstr("error: too old"));
  EXPECT_THAT(kernelsOf("#ifndef N\n#error give N\n#endif\n"), HasSubstr("error: give N"));
}

TEST_F(HostCode, ALaunchThatCannotBeKeptIsNamed) {
  const Result result =
      show(QByteArray(fill) + "int main() { fill<real, SIZE><<<1, 1>>>(0, 0); }\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("A use of 'fill' is left out"));
}

TEST_F(HostCode, TheUsersHeadersAreMendedInCopies) {
  const QByteArray header = "#include <plot/plot.h>\n"
                            "inline void draw() { plot::show(); }\n"
                            "__device__ inline int third(int x) { return x / 3; }\n";
  const QString path = scratch_.write("util.h", header);
  const Result result =
      show("#include \"util.h\"\n__global__ void k(int* p) { *p = third(*p); }\n");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("util.h:2: use of undeclared identifier 'plot'"));
  EXPECT_FALSE(functionIn(result.json(), "_Z5thirdi")["declaration"].get<bool>());
  EXPECT_EQ(contentsOf(path), header);
}

TEST_F(HostCode, KernelsAreTheSameWithItAndWithout) {
  const QByteArray kernel = "__constant__ float by[4];\n"
                            "__global__ void k(float* p) { p[threadIdx.x] *= by[threadIdx.y]; }\n";
  const QByteArray host = "int main() { float h[4]; %1(cudaMemcpyToSymbol(by, h, 16)); }\n";
  const auto irOf = [&](const char* check) {
    return lanescope({"ir", "-", "--mcpu", "gfx942", "--", "-nogpuinc"},
                     kernel + QByteArray(host).replace("%1", check))
        .out;
  };
  const std::string whole = irOf("(void)");
  EXPECT_THAT(whole, HasSubstr("fmul"));
  EXPECT_EQ(irOf("CHECK"), whole);
}

TEST_F(HostCode, AnErrorOfTheDeviceIsShownAloneAsClangGaveIt) {
  const QByteArray source = "#include <cuda_fp16.h>\n"
                            "#include <missing.h>\n"
                            "int main() { unknown(); }\n"
                            "__global__ void k(__half* p) {\n"
                            "  float x = __half2float(*p)\n"
                            "  *p = __float2half(x);\n"
                            "  x += 1\n"
                            "  p[1] = x;\n"
                            "}\n";
  // With the SDK, if there is one, and without.
  for (const QStringList& flags : {QStringList(), {"-nogpuinc"}}) {
    const Result result = show(source, flags);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, AllOf(HasSubstr("a.cu:7:9: error: expected ';'"),
                                  Not(HasSubstr("unknown")), Not(HasSubstr("cuda_fp16"))));
  }
}

TEST_F(HostCode, WhatAKernelNeedsIsNeverLeftOut) {
  for (const auto& [source, error] : std::initializer_list<std::pair<const char*, const char*>>{
           {"const int n = SIZE;\n__global__ void k(int* p) { *p = n; }", "1:15: error"},
           {"struct S { Big a; int b; };\n__global__ void k(S* s) { s->b = 1; }", "1:12: error"},
           {"constexpr int f() { return SIZE; }\n__global__ void k(int* p) { *p = f(); }",
            "1:28: error"},
           {"__host__ __device__ int f() { return SIZE; }\n__global__ void k(int* p) { *p = f(); }",
            "1:38: error"},
           {"template <class T> __global__ void k(T* p) { p->x = 1; }\n"
            "int main() { k<int><<<1, 1>>>(0); }",
            "1:47: error"},
           {"template <class F> __global__ void k(F f) { f(); }\n"
            "int main() { k<<<1, 1>>>([] __device__() { oops(); }); }",
            "2:44: error"}}) {
    const Result result = show(QByteArray(source) + '\n');
    EXPECT_EQ(result.status, 1) << source;
    EXPECT_THAT(result.err,
                AllOf(StartsWith("a.cu:" + std::string(error)), Not(HasSubstr("__lanescope_left"))))
        << source;
  }
}

TEST_F(HostCode, AMissingHeaderThatAKernelNeedsIsNamed) {
  const Result result = show("#include \"sizes.h\"\n__global__ void k(int* p) { *p = TILE; }\n");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("'TILE'"), HasSubstr("'sizes.h'"), HasSubstr("-I")));
}

TEST_F(HostCode, APyTorchExtensionHasItsKernelForFloatAndDouble) {
  EXPECT_EQ(kernelsOf("#include <torch/extension.h>\n" + QByteArray(fill) +
                      "void ones(torch::Tensor t) {\n"
                      "  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), \"ones\", ([&] {\n"
                      "    fill<scalar_t><<<1, t.numel()>>>(t.data_ptr<scalar_t>(), 1);\n"
                      "  }));\n"
                      "}\n"),
            "fill<double,1> fill<float,1>");
}

TEST_F(HostCode, AProgramMayUseANameThatOnlyOurHeadersHave) {
  for (const char* source :
       {"struct texture { int n; };\n__global__ void k(texture* t) { t->n = 1; }",
        "unsigned texture, y1;\n__global__ void k() {}",
        "__device__ unsigned __lane_id() { return 1; }\n"
        "__device__ float powi(float x, int) { return x; }\n"
        "__global__ void k(float* p) { *p = powi(*p, __lane_id()); }"})
    EXPECT_EQ(kernelsOf(source), "k") << source;
}

TEST_F(HostCode, WhatNvccOnlyWarnsOfIsAWarning) {
  const Result result = show("__global__ void k(int2* p) {\n"
                             "  register int i = threadIdx.x;\n"
                             "  p[i] = {blockIdx.x, 0};\n"
                             "}\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, AllOf(HasSubstr("a.cu:2:3: warning"), HasSubstr("a.cu:3:11: warning")));
}

TEST_F(HostCode, WhatOnlyNvccTakesHasNvccsMeaning) {
  const auto irOf = [](const QByteArray& body, const char* language = "cuda") {
    return lanescope({"ir", "-", "-x", language, "--mcpu", "sm_90", "--", "-nogpuinc"},
                     "struct V { __device__ V() : x(7) {} double x; };\n"
                     "__global__ void k(double* p) {\n" +
                         body + "\n}\n");
  };
  const QByteArray body =
      "static __shared__ V tile[4][8];\n"
      "unsigned lane; asm(\"mov.u32 %0, %laneid; // %%clock\" : \"=r\"(lane));\n"
      "tile[1][lane].x = p[lane]; __syncthreads(); p[lane] = tile[1][0].x;";
  const Result result = irOf(body);
  EXPECT_THAT(result.out,
              AllOf(ContainsRegex(R"(4tile = .*addrspace\(3\) global \[256 x i8\] undef, align 8)"),
                    HasSubstr("mov.u32 $0, %laneid; // %clock"), Not(HasSubstr("7.0"))));
  EXPECT_THAT(result.err, AllOf(HasSubstr(":3:21: warning: initialization"),
                                HasSubstr("warning: invalid % escape")));
  EXPECT_EQ(irOf(body, "hip").status, 1);
  EXPECT_THAT(irOf("__shared__ int n = 1;").err, HasSubstr("error: initialization"));
  EXPECT_THAT(irOf("__shared__ V v; [=] { v.x = 1; }();").err, HasSubstr("error: initialization"));
}

TEST_F(HostCode, AFileFromWindowsOpensAlike) {
  QByteArray source = QByteArray(fill) + "#include <windows.h>\n"
                                         "int main() {\n"
                                         "\tfloat* p; /* größe */ DWORD t = GetTickCount();\n"
                                         "\tfill<<<1, 32>>>(p, 1.f);\n"
                                         "}";
  EXPECT_EQ(kernelsOf("\xEF\xBB\xBF" + source.replace("\n", "\r\n")), "fill<float,1>");
}

} // namespace
} // namespace lanescope::tests
