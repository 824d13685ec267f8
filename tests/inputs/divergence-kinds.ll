; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -passes='print<uniformity>' -disable-output %s
; One value for each way in which divergence starts or spreads.

define amdgpu_kernel void @join(i32 %n) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp slt i32 %tid, %n
  br i1 %c, label %then, label %merge

then:
  call void @barrier()
  br label %merge

merge:
  %p = phi i32 [ 1, %then ], [ 2, %entry ]
  %same = phi i32 [ %n, %then ], [ %n, %entry ]
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %p)
  %twice = add i32 %first, %n
  ret void
}

define amdgpu_kernel void @temporal() {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %tid
  br i1 %done, label %exit, label %loop

exit:
  %after = mul i32 %next, 3
  ret void
}

define amdgpu_kernel void @cycle(i32 %n, i1 %again) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp eq i32 %tid, 0
  br i1 %c, label %left, label %right

left:
  %inside = add i32 %n, 1
  br label %right

right:
  br i1 %again, label %left, label %exit

exit:
  ret void
}

define void @sources(i32 %plain, ptr addrspace(5) inreg %cell, ptr addrspace(1) inreg %counter) {
  %private = load i32, ptr addrspace(5) %cell
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  %called = call i32 @elsewhere()
  ret void
}

declare i32 @elsewhere()
declare void @barrier() convergent
