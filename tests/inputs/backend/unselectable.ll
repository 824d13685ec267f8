; gfx900 has no matrix instructions.
target triple = "amdgcn-amd-amdhsa"

define <4 x float> @product(float %a, float %b, <4 x float> %c) {
  %twice = fadd float %a, %a
  %result = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %twice, float %b, <4 x float> %c, i32 0, i32 0, i32 0)
  ret <4 x float> %result
}
