; Instructions and metadata that read alike once their numbers are gone. Passes delete or move some,
; and leave their twins alone.
target triple = "amdgcn-amd-amdhsa"

define void @dead_first(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %dead = xor i32 %a, 5
  %alive = xor i32 %b, 5
  %unused = mul i32 %dead, %dead
  %used = mul i32 %alive, %alive
  store i32 %used, ptr addrspace(1) %out
  ret void
}

define i32 @repeated(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %first = load i32, ptr addrspace(1) %p
  %again = load i32, ptr addrspace(1) %p
  %other = load i32, ptr addrspace(1) %q
  %product = mul i32 %again, %other
  %sum = xor i32 %product, %first
  ret i32 %sum
}

define i32 @variables(ptr addrspace(1) %p, i32 %a) {
  %x = alloca i32, addrspace(5)
  %y = alloca i32, addrspace(5)
  store i32 %a, ptr addrspace(5) %x
  %read = load i32, ptr addrspace(1) %p
  store i32 %read, ptr addrspace(5) %y
  %x.value = load i32, ptr addrspace(5) %x
  %y.value = load i32, ptr addrspace(5) %y
  %less = sub i32 %x.value, %y.value
  store i32 %less, ptr addrspace(5) %x
  %result = load i32, ptr addrspace(5) %x
  ret i32 %result
}

define void @empty_loop(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @hoisted(ptr addrspace(1) %out, i32 %n, i32 %scale) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %varies = xor i32 %i, %scale
  %fixed = xor i32 %n, %scale
  %both = mul i32 %varies, %fixed
  store volatile i32 %both, ptr addrspace(1) %out
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}

define i32 @sunk(i32 %a, i32 %b, i1 %which, ptr addrspace(1) %out) {
entry:
  %late = udiv i32 %a, 7
  %early = udiv i32 %b, 7
  store volatile i32 %early, ptr addrspace(1) %out
  br i1 %which, label %then, label %exit
then:
  store volatile i32 %late, ptr addrspace(1) %out
  br label %exit
exit:
  ret i32 %early
}

define i1 @replaced(i32 %a, i32 %b) {
  %less = sub nsw i32 %a, 1
  %inside = icmp slt i32 %b, %less
  ret i1 %inside
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
