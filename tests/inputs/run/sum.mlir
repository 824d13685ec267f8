// RUN: mlir-opt %s -gpu-lower-to-nvvm-pipeline="cubin-format=%gpu_compilation_format" \
// RUN: | mlir-runner --shared-libs=%mlir_cuda_runtime --entry-point-result=void \
// RUN: | FileCheck %s

// CHECK: block 0 sums 780
// CHECK-NEXT: block 1 sums 820
func.func @main() {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %lanes = arith.constant 40 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %two, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %lanes, %sy = %one, %sz = %one) {
    %both = arith.addi %tx, %bx : index
    %own = arith.index_cast %both : index to i32
    %sum = gpu.all_reduce add %own uniform {} : (i32) -> (i32)
    %zero = arith.constant 0 : index
    %first = arith.cmpi eq, %tx, %zero : index
    scf.if %first {
      gpu.printf "block %lld sums %d\n", %bx, %sum : index, i32
    }
    gpu.terminator
  }
  return
}
