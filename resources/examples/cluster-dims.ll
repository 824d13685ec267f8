; Cluster dims: Watch sizes flow from four kernels into their helpers.
;
; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -passes=amdgpu-attributor %s
; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -passes=amdgpu-attributor %s
;
; Each kernel says what cluster it is launched in. The pass gives a helper the size that all its
; callers agree on, "variable" if their sizes differ, and nothing if it cannot tell.

define amdgpu_kernel void @blur(ptr addrspace(1) %image, i32 %width) #0 {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %inside = icmp ult i32 %x, %width
  br i1 %inside, label %work, label %done

work:
  %pixel = call float @load_tile(ptr addrspace(1) %image, i32 %x)
  %third = fdiv float %pixel, 3.0
  store float %third, ptr addrspace(1) %image
  br label %done

done:
  call void @sync()
  ret void
}

define amdgpu_kernel void @sharpen(ptr addrspace(1) %image) #0 {
entry:
  %pixel = call float @load_tile(ptr addrspace(1) %image, i32 0)
  store float %pixel, ptr addrspace(1) %image
  ret void
}

define amdgpu_kernel void @reduce(ptr addrspace(1) %sums, i32 %count) #1 {
entry:
  call void @sync()
  %sum = call i32 @tree_sum(i32 %count)
  call void @publish(ptr addrspace(1) %sums, i32 %sum)
  ret void
}

define amdgpu_kernel void @fill(ptr addrspace(1) %cells) #2 {
entry:
  %value = call i32 @pattern(i32 7)
  call void @publish(ptr addrspace(1) %cells, i32 %value)
  ret void
}

; Both callers have 2,2,1.
define internal float @load_tile(ptr addrspace(1) %image, i32 %x) {
entry:
  %column = call i32 @wrap(i32 %x)
  %address = getelementptr float, ptr addrspace(1) %image, i32 %column
  %pixel = load float, ptr addrspace(1) %address
  ret float %pixel
}

define internal i32 @wrap(i32 %x) {
entry:
  %column = urem i32 %x, 640
  ret i32 %column
}

; 2,2,1 meets 4,1,1: in a cluster for certain, but of a variable size.
define internal void @sync() convergent {
entry:
  fence syncscope("workgroup") acq_rel
  ret void
}

define internal i32 @tree_sum(i32 %count) {
entry:
  %leaf = icmp ule i32 %count, 1
  br i1 %leaf, label %done, label %split

split:
  %half = lshr i32 %count, 1
  %part = call i32 @tree_sum(i32 %half)
  %both = shl i32 %part, 1
  br label %done

done:
  %sum = phi i32 [ 1, %entry ], [ %both, %split ]
  ret i32 %sum
}

; One caller has a cluster and the other has none, so nothing is known.
define internal void @publish(ptr addrspace(1) %cell, i32 %value) {
entry:
  store i32 %value, ptr addrspace(1) %cell
  ret void
}

define internal i32 @pattern(i32 %seed) {
entry:
  %value = mul i32 %seed, 40503
  ret i32 %value
}

attributes #0 = { "amdgpu-cluster-dims"="2,2,1" }
attributes #1 = { "amdgpu-cluster-dims"="4,1,1" }
attributes #2 = { "amdgpu-cluster-dims"="0,0,0" }
