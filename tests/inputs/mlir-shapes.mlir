// Nested modules with namesakes, an alias, an indirect call, a loop and a second chunk.
// RUN: mlir-opt %s -split-input-file -inline -canonicalize -convert-scf-to-cf

#shifted = affine_map<(d0) -> (d0 + 1)>

module @left {
  func.func private @twice(%x: index) -> index {
    %sum = arith.addi %x, %x : index
    return %sum : index
  }
  func.func @entry(%n: index, %into: memref<?xindex, #shifted>) {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    scf.for %i = %zero to %n step %one {
      %value = func.call @twice(%i) : (index) -> index
      memref.store %value, %into[%i] : memref<?xindex, #shifted>
    }
    return
  }
}

module @right {
  func.func @entry(%work: (index) -> index, %x: index) -> index {
    %result = func.call_indirect %work(%x) : (index) -> index
    return %result : index
  }
}

// -----

func.func @second(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  return %same : i32
}
