#include "tests/benchmarks/Inputs.h"

#include <QString>
#include <random>

namespace lanescope::tests {

constexpr auto header =
    "target triple = \"amdgcn-amd-amdhsa\"\n"
    "attributes #0 = { noinline \"target-cpu\"=\"gfx1250\" }\n"
    "attributes #1 = { \"target-cpu\"=\"gfx1250\" \"amdgpu-cluster-dims\"=\"2,2,1\" }\n"
    "attributes #2 = { \"target-cpu\"=\"gfx1250\" \"amdgpu-cluster-dims\"=\"4,1,1\" }\n";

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
