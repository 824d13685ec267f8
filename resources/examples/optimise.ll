; A kernel through -O3: Follow unoptimised code through the whole pipeline.
;
; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O3 %s
;
; y[i] = polynomial(x[i]), as a front end leaves it: every variable in memory, every pointer flat.

@coefficients = internal addrspace(4) constant [4 x float] [float 1.0, float 0.5, float 0.25, float 0.125]

define amdgpu_kernel void @_Z8evaluatePKfPfj(ptr %x, ptr %y, i32 %count) #0 {
entry:
  %i.addr = alloca i32, addrspace(5)
  %index = call i32 @_Z9global_idv()
  store i32 %index, ptr addrspace(5) %i.addr
  %i = load i32, ptr addrspace(5) %i.addr
  %inside = icmp ult i32 %i, %count
  br i1 %inside, label %work, label %done

work:
  %again = load i32, ptr addrspace(5) %i.addr
  %offset = zext i32 %again to i64
  %source = getelementptr inbounds float, ptr %x, i64 %offset
  %argument = load float, ptr %source
  %value = call float @_Z10polynomialf(float %argument)
  %target = getelementptr inbounds float, ptr %y, i64 %offset
  store float %value, ptr %target
  br label %done

done:
  ret void
}

define internal i32 @_Z9global_idv() {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %base = mul i32 %group, 256
  %id = add i32 %base, %lane
  ret i32 %id
}

define internal float @_Z10polynomialf(float %x) noinline {
entry:
  %sum.addr = alloca float, addrspace(5)
  %k.addr = alloca i32, addrspace(5)
  store float 0.0, ptr addrspace(5) %sum.addr
  store i32 0, ptr addrspace(5) %k.addr
  br label %test

test:
  %k = load i32, ptr addrspace(5) %k.addr
  %more = icmp slt i32 %k, 4
  br i1 %more, label %body, label %exit

body:
  %sum = load float, ptr addrspace(5) %sum.addr
  %slot = getelementptr inbounds float, ptr addrspace(4) @coefficients, i32 %k
  %coefficient = load float, ptr addrspace(4) %slot
  %scaled = fmul float %sum, %x
  %added = fadd float %scaled, %coefficient
  store float %added, ptr addrspace(5) %sum.addr
  %following = add nsw i32 %k, 1
  store i32 %following, ptr addrspace(5) %k.addr
  br label %test

exit:
  %result = load float, ptr addrspace(5) %sum.addr
  ret float %result
}

attributes #0 = { "amdgpu-cluster-dims"="2,1,1" }
