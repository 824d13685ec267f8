; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -passes=amdgpu-attributor %s
; One function for each thing that keeps an amdgpu-no-* attribute away.

define internal void @reads_y() {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  ret void
}

define internal void @middle() {
  call void @reads_y()
  ret void
}

define internal void @harmless() {
  ret void
}

define amdgpu_kernel void @kernel() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  call void @middle()
  ret void
}

define void @resolved(i1 %which) {
  %target = select i1 %which, ptr @harmless, ptr @reads_y
  call void %target()
  ret void
}

define void @unresolved(ptr %target) {
  call void %target()
  ret void
}

define ptr @casts(ptr addrspace(3) %local) {
  %flat = addrspacecast ptr addrspace(3) %local to ptr
  ret ptr %flat
}

define i64 @loads_heap() {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %slot = getelementptr i8, ptr addrspace(4) %arguments, i64 96
  %heap = load i64, ptr addrspace(4) %slot
  ret i64 %heap
}

define void @sanitized() sanitize_address {
  ret void
}

define void @calls_out() "amdgpu-cluster-dims"="4,1,1" {
  call void @elsewhere()
  call void @below()
  ret void
}

define internal void @below() {
  ret void
}

define internal void @orphan() {
  ret void
}

declare void @elsewhere()
