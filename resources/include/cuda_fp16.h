// half and half2.
#pragma once
#pragma clang system_header

#include "lanescope/gpu.h"

#define __CUDA_FP16_H__
#define __ONE __half
#define __TWO __half2
#define __RAW __half_raw
#define __RAW2 __half2_raw
#define __NAME(before, after) before##half##after
#define __DOUBLED __half2half2
#define __VALUE _Float16
#define __PTX "f16"
#define __HAS_ARITHMETIC (__CUDA_ARCH__ >= 530)
#define __HAS_OPERATORS !(__CUDA_NO_HALF_OPERATORS__ || __HIP_NO_HALF_OPERATORS__)
#include "lanescope/narrow.h"

typedef __half half;
typedef __half2 half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
