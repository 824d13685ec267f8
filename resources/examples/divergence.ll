; Divergence: See lanes part ways, and meet again.
;
; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -passes='instcombine,unify-loop-exits,structurizecfg' %s
;
; All lanes of a wave agree on %limit, but each has its own %lane. They leave the loop at different
; iterations, so %steps differs after it although it is the same for all lanes within it.

define amdgpu_kernel void @collatz(ptr addrspace(1) %result, i32 %limit) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %lane, 1
  br label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %next, %latch ]
  %steps = phi i32 [ 0, %entry ], [ %more, %latch ]
  %parity = urem i32 %n, 2
  %odd = icmp ne i32 %parity, 0
  br i1 %odd, label %triple, label %halve

triple:
  %tripled = mul i32 %n, 3
  %up = add i32 %tripled, 1
  br label %latch

halve:
  %down = udiv i32 %n, 2
  br label %latch

latch:
  %next = phi i32 [ %up, %triple ], [ %down, %halve ]
  %more = add i32 %steps, 1
  %finished = icmp eq i32 %next, 1
  br i1 %finished, label %exit, label %loop

exit:
  %long = icmp ugt i32 %steps, %limit
  br i1 %long, label %report, label %done

report:
  call void @record(ptr addrspace(1) %result, i32 %steps)
  br label %done

done:
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %steps)
  store i32 %first, ptr addrspace(1) %result
  ret void
}

define internal void @record(ptr addrspace(1) inreg %result, i32 %steps) {
entry:
  %longest = getelementptr i32, ptr addrspace(1) %result, i32 1
  %old = atomicrmw umax ptr addrspace(1) %longest, i32 %steps monotonic
  ret void
}
