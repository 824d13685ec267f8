// The device side of CUDA and HIP, for a machine without the vendor's SDK. <cuda_runtime.h> and
// <hip/hip_runtime.h> add the host's API to it.
//
// The maker is told by clang's language, not by the file's: __HIP__ is AMDGPU, and CUDA is NVPTX.
// Each function gives the IR that the maker's own gives under clang. None has lines, so its code
// counts as the caller's line. Template parameters have reserved names, since -DN=4 and -DT=float
// are common.
#pragma once
#pragma clang system_header

// clang-format off: each needs those before it.
#include "qualifiers.h"
#include "maths.h"
#include "library.h"
#include "vectors.h"
#include "indices.h"
#include "integers.h"
#include "intrinsics.h"
#include "atomics.h"
#include "barriers.h"
#include "warp.h"
#include "memory.h"
#include "clusters.h"
#include "textures.h"
// clang-format on

// What clang turns <<<...>>> into. The stream may be of either maker's API.
extern "C" int LANESCOPE_PICK(__hipPushCallConfiguration,
                              __cudaPushCallConfiguration)(dim3, dim3, size_t = 0, void* = 0);
extern "C" int LANESCOPE_PICK(hipConfigureCall, cudaConfigureCall)(dim3, dim3, size_t = 0,
                                                                   void* = 0);
