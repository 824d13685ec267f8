// bfloat16 and its pair.
#pragma once
#pragma clang system_header

#include "cuda_fp16.h"

// The name is part of a kernel's symbol.
#ifdef LANESCOPE_HIP_FILE
#define __ONE __hip_bfloat16
#define __TWO __hip_bfloat162
#define __RAW __hip_bfloat16_raw
#define __RAW2 __hip_bfloat162_raw
#else
#define __ONE __nv_bfloat16
#define __TWO __nv_bfloat162
#define __RAW __nv_bfloat16_raw
#define __RAW2 __nv_bfloat162_raw
#endif
#define __NAME(before, after) before##bfloat16##after
#define __DOUBLED __bfloat162bfloat162
#define __VALUE __bf16
#define __PTX "bf16"
#define __HAS_ARITHMETIC (__CUDA_ARCH__ >= 900)
#define __HAS_OPERATORS !__CUDA_NO_BFLOAT16_OPERATORS__
#include "lanescope/narrow.h"

#ifdef LANESCOPE_HIP_FILE
typedef __hip_bfloat16 __nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162;
#endif
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
