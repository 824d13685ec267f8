// One kernel, two targets: Lower the same MLIR to PTX or to AMDGCN.
//
// Choose a target in the bar above. Then open the Levels pane and click an op to see what it
// becomes.

module attributes {gpu.container_module} {
  gpu.module @device {
    func.func private @wave(%x: f32, %gain: f32) -> f32 {
      %sine = math.sin %x : f32
      %scaled = arith.mulf %sine, %gain : f32
      return %scaled : f32
    }

    gpu.func @shape(%samples: memref<1024xf32>, %count: index, %gain: f32) kernel {
      %lane = gpu.thread_id x
      %stride = gpu.block_dim x
      scf.for %i = %lane to %count step %stride {
        %x = memref.load %samples[%i] : memref<1024xf32>
        %y = func.call @wave(%x, %gain) : (f32, f32) -> f32
        memref.store %y, %samples[%i] : memref<1024xf32>
      }
      gpu.return
    }
  }
}
