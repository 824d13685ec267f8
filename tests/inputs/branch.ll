; A divergent branch, for the back end.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -structurizecfg %s

define amdgpu_kernel void @pick(ptr addrspace(1) %out, i32 %limit) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %lane, %limit
  br i1 %low, label %first, label %second
first:
  store volatile i32 1, ptr addrspace(1) %out
  br label %done
second:
  store volatile i32 %lane, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
