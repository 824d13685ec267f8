// Clusters in MLIR: From a launch, through LLVM IR, to PTX.
//
// The blocks of the last column say which cluster they are in. Open the Launch pane and pick a
// block. Then change known_grid_size to 2, 2, 1 and see where the printf goes.
//
// RUN: mlir-opt %s -gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90a cubin-features=+ptx80 opt-level=3 cubin-format=isa"

module attributes {gpu.container_module} {
  func.func @main() {
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %four = arith.constant 4 : index
    %six = arith.constant 6 : index
    %warp = arith.constant 32 : index
    gpu.launch_func @device::@report clusters in (%two, %two, %one)
        blocks in (%six, %four, %one) threads in (%warp, %one, %one)
    return
  }

  gpu.module @device {
    gpu.func @report() kernel attributes {known_grid_size = array<i32: 6, 4, 1>} {
      %zero = arith.constant 0 : index
      %five = arith.constant 5 : index
      %lane = gpu.thread_id x
      %column = gpu.block_id x
      %first = arith.cmpi eq, %lane, %zero : index
      %last = arith.cmpi eq, %column, %five : index
      %speaks = arith.andi %first, %last : i1
      scf.if %speaks {
        %cluster = gpu.cluster_id y
        %row = arith.index_cast %cluster : index to i32
        gpu.printf "last column, cluster row %d\n", %row : i32
      }
      gpu.return
    }
  }
}
