// Tensors and parallel loops, with no GPU code yet.
func.func @mm(%a: tensor<64x32xf32>, %b: tensor<32x64xf32>, %bias: tensor<64x64xf32>) -> tensor<64x64xf32> {
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<64x64xf32>
  %c = linalg.fill ins(%z : f32) outs(%e : tensor<64x64xf32>) -> tensor<64x64xf32>
  %r = linalg.matmul ins(%a, %b : tensor<64x32xf32>, tensor<32x64xf32>) outs(%c : tensor<64x64xf32>) -> tensor<64x64xf32>
  %s = linalg.add ins(%r, %bias : tensor<64x64xf32>, tensor<64x64xf32>) outs(%e : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %s : tensor<64x64xf32>
}
func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %v = memref.load %x[%i] : memref<?xf32>
    %m = arith.mulf %a, %v : f32
    memref.store %m, %y[%i] : memref<?xf32>
  }
  return
}
func.func @all(%x: memref<100x30xf32>) {
  scf.forall (%i, %j) in (100, 30) {
    %v = memref.load %x[%i, %j] : memref<100x30xf32>
    %m = math.absf %v : f32
    memref.store %m, %x[%i, %j] : memref<100x30xf32>
  }
  return
}
func.func @aff(%x: memref<100xf32>) {
  affine.for %i = 0 to 100 {
    %v = affine.load %x[%i] : memref<100xf32>
    %m = arith.addf %v, %v : f32
    affine.store %m, %x[%i] : memref<100xf32>
  }
  return
}
