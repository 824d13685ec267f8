; Reduced from a stencil. To see the extra move:
;   opt -passes=instcombine,simplifycfg -S reduced.ll \
;     | llc -mcpu=gfx90a
; opt does nothing wrong here, I think.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @shift(ptr addrspace(1) %out, i32 %by) {
  %twice = mul i32 %by, 2
  store i32 %twice, ptr addrspace(1) %out
  ret void
}
