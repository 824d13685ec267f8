; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -passes=amdgpu-attributor %s
; One of each kind of function and call that the graph tells apart.

@table = addrspace(1) global ptr @pointed_at

define amdgpu_kernel void @kernel(ptr %callback, i1 %same_for_all) "amdgpu-cluster-dims"="2,1,1" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %some, label %joined

some:
  call void @some_lanes()
  br i1 %same_for_all, label %deeper, label %joined

deeper:
  call void @nested()
  br label %joined

joined:
  br i1 %same_for_all, label %all, label %done

all:
  call void @all_lanes()
  call void %callback()
  call void @ping()
  call void @exported()
  br label %done

done:
  ret void
}

define internal void @ping() {
  call void @pong()
  ret void
}

define internal void @pong() {
  call void @ping()
  call void @all_lanes()
  ret void
}

define internal void @pointed_at() {
  ret void
}

define void @exported() {
  ret void
}

declare void @some_lanes() convergent
declare void @nested()
declare void @all_lanes()
