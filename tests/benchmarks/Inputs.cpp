#include "tests/benchmarks/Inputs.h"

#include <QString>
#include <random>
#include <utility>

namespace lanescope::tests {

constexpr auto header =
    "target triple = \"amdgcn-amd-amdhsa\"\n"
    "attributes #0 = { noinline \"target-cpu\"=\"gfx1250\" }\n"
    "attributes #1 = { \"target-cpu\"=\"gfx1250\" \"amdgpu-cluster-dims\"=\"2,2,1\" }\n"
    "attributes #2 = { \"target-cpu\"=\"gfx1250\" \"amdgpu-cluster-dims\"=\"4,1,1\" }\n";

constexpr auto kernelStart = "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {\non0:\n"
                             "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n";

QByteArray callGraphOf(int functions) {
  std::mt19937 random(7);
  const int layer = std::max(functions / 20, 1);
  QString text = header;
  for (int i = 0; i < functions; ++i) {
    text += i < layer ? QString("define amdgpu_kernel void @f%1(ptr %p, i32 %x) #%2 {\n")
                            .arg(i)
                            .arg(i % 16 == 0 ? 2 : 1)
                      : QString("define internal void @f%1(ptr %p, i32 %x) #0 {\n").arg(i);
    text +=
        QString("  %a = mul i32 %x, %1\n  %b = add i32 %a, 0\n  store volatile i32 %b, ptr %p\n")
            .arg(i + 2);
    for (const int callee : {i + layer, i + layer + static_cast<int>(random() % 8)})
      if (callee < functions)
        text += QString("  call void @f%1(ptr %p, i32 %b)\n").arg(callee);
    text += "  ret void\n}\n";
  }
  return text.toUtf8();
}

QByteArray randomCallGraphOf(int functions, unsigned seed) {
  constexpr int kernels = 4;
  std::mt19937 random(seed);
  std::vector<QString> calls(functions);
  for (int callee = kernels; callee < functions; ++callee)
    for (unsigned count = 1 + random() % 2; count > 0; --count)
      calls[random() % callee] += QString("  call void @f%1(ptr %p)\n").arg(callee);
  QString text = "target triple = \"amdgcn-amd-amdhsa\"\n";
  for (int i = 0; i < functions; ++i)
    text +=
        (i < kernels
             ? QString(R"(define amdgpu_kernel void @f%1(ptr %p) "amdgpu-cluster-dims"="%2,1,1")")
                   .arg(i)
                   .arg(2 + i % 3)
             : QString("define internal void @f%1(ptr %p)").arg(i)) +
        " {\n  store i32 " + QString::number(i) + ", ptr %p\n" + calls[i] + "  ret void\n}\n";
  return text.toUtf8();
}

QByteArray unselectableKernel() {
  return R"(define amdgpu_kernel void @unselectable(ptr addrspace(1) %p, i32 %x) {
  %y = add i32 %x, 3
  %z = call i32 @llvm.amdgcn.udot4(i32 %y, i32 %y, i32 %y, i1 false)
  store i32 %z, ptr addrspace(1) %p
  ret void
}
)";
}

QByteArray functionOf(int instructions) {
  constexpr int run = 50;
  QString text = QString(header) + "define amdgpu_kernel void @long(ptr %p) #1 {\nb0:\n"
                                   "  %v0 = call i32 @llvm.amdgcn.workitem.id.x()\n";
  for (int i = 1; i <= instructions * run / (run + 4); ++i) {
    text += QString("  %v%1 = %2 i32 %v%3, %4\n")
                .arg(i)
                .arg(i % 2 == 0 ? "mul" : "xor")
                .arg(i - 1)
                .arg(i % 7 == 0 ? 1 : i);
    if (i % run == 0)
      text += QString("  %c%1 = icmp ult i32 %v%1, 9\n  br i1 %c%1, label %s%1, label %b%1\n"
                      "s%1:\n  store volatile i32 %v%1, ptr %p\n  br label %b%1\nb%1:\n")
                  .arg(i);
  }
  return (text + "  ret void\n}\n").toUtf8();
}

QByteArray exitsOf(int exits) {
  QString text = QString(header) + kernelStart;
  QString ways;
  for (int i = 0; i < exits; ++i) {
    text +=
        QString("  store volatile i32 %1, ptr addrspace(1) %p\n  %done%1 = icmp ugt i32 %id, %2\n"
                "  br i1 %done%1, label %last, label %on%3\non%3:\n")
            .arg(i)
            .arg(2000 - i)
            .arg(i + 1);
    ways += QString(", [ %1, %on%1 ]").arg(i);
  }
  return (text + QString("  br label %last\nlast:\n  %r = phi i32 [ -1, %on%1 ]").arg(exits) +
          ways + "\n  store i32 %r, ptr addrspace(1) %p\n  ret void\n}\n")
      .toUtf8();
}

QByteArray loopsOf(int loops) {
  QString text = QString(header) + kernelStart;
  for (int i = 0; i < loops; ++i)
    text += QString(R"(  br label %loop%1
loop%1:
  %at%1 = phi i32 [ 0, %on%1 ], [ %next%1, %loop%1 ]
  %base%1 = mul i32 %id, %2
  %sum%1 = add i32 %at%1, %base%1
  store volatile i32 %sum%1, ptr addrspace(1) %p
  %next%1 = add i32 %at%1, 1
  %more%1 = icmp slt i32 %next%1, %n
  br i1 %more%1, label %loop%1, label %on%3
on%3:
)")
                .arg(i)
                .arg(2 * i + 5)
                .arg(i + 1);
  return (text + "  ret void\n}\n").toUtf8();
}

QByteArray tangleOf(int calls) {
  constexpr int functions = 150;
  constexpr int pairs = functions * (functions - 1) / 2;
  std::mt19937 random(7);
  QString text = QString(header) + kernelStart + "  call void @t0()\n  ret void\n}\n";
  for (int caller = 0, left = pairs; caller < functions; ++caller) {
    text += QString("define internal void @t%1() #0 {\n").arg(caller);
    for (int callee = caller + 1; callee < functions; ++callee)
      if (std::cmp_less(random() % left--, calls)) {
        text += QString("  call void @t%1()\n").arg(callee);
        --calls;
      }
    text += "  ret void\n}\n";
  }
  return text.toUtf8();
}

QByteArray programOf(int kernels) {
  QString text;
  QString launches;
  for (int i = 0; i < kernels; ++i) {
    text += QString(R"(__global__ void smooth%1(float* data, int count) {
  __shared__ float tile[64];
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = at < count ? data[at] : 0;
  __syncthreads();
  float sum = %1;
  for (int near = 0; near < 4; near++)
    if ((threadIdx.x + near) % 3 != 0)
      sum += tile[(threadIdx.x + near) & 63] * (near + %1);
  if (at < count)
    data[at] = sum / 4;
}

)")
                .arg(i);
    launches += QString("  smooth%1<<<4, 64>>>(data, 250);\n").arg(i);
  }
  return (text +
          "int main() {\n  float* data;\n  cudaMalloc(&data, 1000);\n  cudaMemset(data, 0, "
          "1000);\n" +
          launches + "  return cudaDeviceSynchronize();\n}\n")
      .toUtf8();
}

QByteArray mlirModuleOf(int functions) {
  QString text;
  for (int i = 0; i < functions; ++i)
    text += QString(R"(func.func @f%1(%m: memref<?xf32>, %n: index, %x: f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %k = arith.constant %1.0 : f32
  scf.for %i = %zero to %n step %one {
    %j = arith.addi %i, %zero : index
    %a = memref.load %m[%j] : memref<?xf32>
    %b = arith.mulf %a, %k : f32
    %c = arith.mulf %a, %k : f32
    %d = arith.addf %b, %c : f32
    %e = arith.subf %d, %x : f32
    memref.store %e, %m[%i] : memref<?xf32>
  }
  return
}
)")
                .arg(i);
  return text.toUtf8();
}

} // namespace lanescope::tests
