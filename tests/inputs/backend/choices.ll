; One function for each choice of instruction selection that Why explains.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @loads(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(1) %in, i32 %lane
  %early = load float, ptr addrspace(1) %in
  %each = load float, ptr addrspace(1) %own
  store float %each, ptr addrspace(1) %out
  %second = getelementptr float, ptr addrspace(1) %in, i32 1
  %late = load float, ptr addrspace(1) %second
  %scaled = fmul float %early, %early
  %sum = fadd float %scaled, %late
  %third = getelementptr float, ptr addrspace(1) %out, i32 %lane
  store float %sum, ptr addrspace(1) %third
  ret void
}

define i32 @indirect(ptr addrspace(1) %table) {
  %row = load ptr, ptr addrspace(1) %table
  %cell = getelementptr i32, ptr %row, i32 3
  %value = load i32, ptr %cell
  ret i32 %value
}

; The offset is divergent too, but only the descriptor must be scalar.
define float @waterfall(i32 %offset, ptr addrspace(8) %buffer) {
  %value = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret float %value
}

define internal i32 @square(i32 %x) {
  %product = mul i32 %x, %x
  %odd = or i32 %product, 1
  ret i32 %odd
}

define i32 @caller(i32 %a, i32 %b) {
  %squared = call i32 @square(i32 %a)
  %quotient = udiv i32 %squared, %b
  ret i32 %quotient
}
