// One launch for each warning, one whose grid is no constant, and one that is huge.
module attributes {gpu.container_module} {
  func.func @main(%n: index) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %many = arith.constant 2000000000 : index
    gpu.launch_func @device::@sized clusters in (%c4, %c1, %c1)
        blocks in (%c4, %c1, %c1) threads in (%c2, %c1, %c1)
    gpu.launch_func @device::@free clusters in (%c2, %c1, %c1)
        blocks in (%c3, %c1, %c1) threads in (%c1, %c1, %c1)
    gpu.launch_func @device::@free clusters in (%c4, %c4, %c1)
        blocks in (%c4, %c4, %c1) threads in (%c1, %c1, %c1)
    gpu.launch_func @device::@free clusters in (%c2, %c1, %c1)
        blocks in (%n, %c2, %c1) threads in (%c1, %c1, %c1)
    gpu.launch_func @device::@free blocks in (%many, %many, %c1) threads in (%c1, %c1, %c1)
    return
  }
  gpu.module @device {
    gpu.func @sized() kernel
        attributes {known_block_size = array<i32: 64, 1, 1>, known_cluster_size = array<i32: 2, 1, 1>} {
      gpu.return
    }
    gpu.func @free() kernel {
      gpu.return
    }
  }
}
