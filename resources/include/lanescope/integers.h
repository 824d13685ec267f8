// The intrinsics on integers: bits, wide products, averages and dot products.
#pragma once

// clang-format off
LANESCOPE_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
LANESCOPE_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
LANESCOPE_DEVICE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
LANESCOPE_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
LANESCOPE_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
LANESCOPE_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

LANESCOPE_DEVICE int __mul24(int x, int y) {
  const int a = int(unsigned(x) << 8) >> 8, b = int(unsigned(y) << 8) >> 8;
  return LANESCOPE_PICK(unsigned(a) * b, a * b);
}
LANESCOPE_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

// Averages that cannot overflow. Those with an r round up.
LANESCOPE_DEVICE int __hadd(int x, int y) { return unsigned(x & y) + ((x ^ y) >> 1); }
LANESCOPE_DEVICE int __rhadd(int x, int y) { return unsigned(x | y) - ((x ^ y) >> 1); }
LANESCOPE_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
LANESCOPE_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

#ifdef __HIP__

LANESCOPE_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
LANESCOPE_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
LANESCOPE_DEVICE int __mulhi(int x, int y) { return (long long)x * y >> 32; }
LANESCOPE_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
LANESCOPE_DEVICE long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
LANESCOPE_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}
LANESCOPE_DEVICE unsigned __sad(int x, int y, unsigned sum) { return unsigned(max(x, y)) - min(x, y) + sum; }
LANESCOPE_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return max(x, y) - min(x, y) + sum; }
// The instruction takes a byte for each choice, where the function takes four bits.
LANESCOPE_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
  return __builtin_amdgcn_perm(high, low, (choices & 7) | (choices & 0x70) << 4 |
                                          (choices & 0x700) << 8 | (choices & 0x7000) << 12);
}
#define LANESCOPE_FUNNEL(name, form, shifted)                                                      \
  LANESCOPE_DEVICE unsigned name(unsigned low, unsigned high, unsigned by) { return shifted; }
#if __has_builtin(__builtin_elementwise_fshl)
#define LANESCOPE_FSHL __builtin_elementwise_fshl(high, low, by)
#define LANESCOPE_FSHR __builtin_elementwise_fshr(high, low, by)
#else
#define LANESCOPE_FSHL (high << (by & 31) | low >> 1 >> (~by & 31))
#define LANESCOPE_FSHR (low >> (by & 31) | high << 1 << (~by & 31))
#endif
#define LANESCOPE_DOT(T, form, Byte)                                                               \
  LANESCOPE_DEVICE T __dp4a(T x, T y, T sum) {                                                     \
    _Pragma("unroll") for (int at = 0; at < 32; at += 8) sum += T(Byte(x >> at)) * T(Byte(y >> at)); \
    return sum;                                                                                    \
  }
LANESCOPE_DEVICE unsigned __bitextract_u32(unsigned x, unsigned offset, unsigned width) {
  return __builtin_amdgcn_ubfe(x, offset, width);
}
LANESCOPE_DEVICE unsigned __bitinsert_u32(unsigned x, unsigned field, unsigned offset, unsigned width) {
  const unsigned mask = ((1U << (width & 31)) - 1) << (offset & 31);
  return (x & ~mask) | (field << (offset & 31) & mask);
}

#else

LANESCOPE_DEVICE int __ffs(int x) {
  int place;
  asm("bfind.shiftamt.u32 %0, %1;" : "=r"(place) : "r"(__brev(x)));
  return unsigned(place) + 1;
}
LANESCOPE_DEVICE int __ffsll(long long x) { return 64 - __clzll(x & -(unsigned long long)x); }
LANESCOPE_DEVICE int __mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
LANESCOPE_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return __nvvm_mulhi_ui(x, y); }
LANESCOPE_DEVICE long long __mul64hi(long long x, long long y) { return __nvvm_mulhi_ll(x, y); }
LANESCOPE_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __nvvm_mulhi_ull(x, y);
}
LANESCOPE_DEVICE unsigned __sad(int x, int y, unsigned sum) { return __nvvm_sad_i(x, y, sum); }
LANESCOPE_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return __nvvm_sad_ui(x, y, sum); }
LANESCOPE_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
  return __nvvm_prmt(low, high, choices & 0x7777);
}
LANESCOPE_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) { return __nvvm_fns(mask, base, offset); }
#define LANESCOPE_PTX_3(T, name, instruction, effects)                                             \
  LANESCOPE_DEVICE T name(T x, T y, T z) {                                                         \
    T result;                                                                                      \
    asm effects(instruction " %0, %1, %2, %3;" : "=r"(result) : "r"(x), "r"(y), "r"(z));           \
    return result;                                                                                 \
  }
#define LANESCOPE_FUNNEL(name, form, shifted) LANESCOPE_PTX_3(unsigned, name, "shf." form ".b32", )
#define LANESCOPE_DOT(T, form, Byte)                                                               \
  LANESCOPE_PTX_3(T, __dp4a, "dp4a." form, volatile)                                               \
  LANESCOPE_PTX_3(T, __dp2a_lo, "dp2a.lo." form, volatile)                                         \
  LANESCOPE_PTX_3(T, __dp2a_hi, "dp2a.hi." form, volatile)

// Two halves or four bytes at once.
#define LANESCOPE_PACKED(name, instruction)                                                        \
  LANESCOPE_DEVICE unsigned name(unsigned x, unsigned y) {                                         \
    unsigned result;                                                                               \
    asm(instruction " %0, %1, %2, %3;" : "=r"(result) : "r"(x), "r"(y), "r"(0));                   \
    return result;                                                                                 \
  }
// A set is 1 in each part where the relation holds, and a comparison is all ones there.
#define LANESCOPE_PACKED_RELATION(name, n, form)                                                   \
  LANESCOPE_PACKED(__vset##name##n, "vset" #n form)                                                \
  LANESCOPE_DEVICE unsigned __vcmp##name##n(unsigned x, unsigned y) {                              \
    const unsigned ones = __vset##name##n(x, y);                                                   \
    return (ones << 32 / n) - ones;                                                                \
  }
#define LANESCOPE_PACKED_OF_SIGN(sign, n, type)                                                    \
  LANESCOPE_PACKED(__vadd##sign##s##n, "vadd" #n type type type ".sat")                            \
  LANESCOPE_PACKED(__vsub##sign##s##n, "vsub" #n type type type ".sat")                            \
  LANESCOPE_PACKED(__vavg##sign##n, "vavrg" #n type type type)                                     \
  LANESCOPE_PACKED(__vabsdiff##sign##n, "vabsdiff" #n type type type)                              \
  LANESCOPE_PACKED(__vsad##sign##n, "vabsdiff" #n type type type ".add")                           \
  LANESCOPE_PACKED(__vmin##sign##n, "vmin" #n type type type)                                      \
  LANESCOPE_PACKED(__vmax##sign##n, "vmax" #n type type type)                                      \
  LANESCOPE_PACKED_RELATION(lt##sign, n, type type ".lt")                                          \
  LANESCOPE_PACKED_RELATION(le##sign, n, type type ".le")                                          \
  LANESCOPE_PACKED_RELATION(gt##sign, n, type type ".gt")                                          \
  LANESCOPE_PACKED_RELATION(ge##sign, n, type type ".ge")
#define LANESCOPE_PACKED_ALL(n)                                                                    \
  LANESCOPE_PACKED(__vadd##n, "vadd" #n ".u32.u32.u32")                                            \
  LANESCOPE_PACKED(__vsub##n, "vsub" #n ".u32.u32.u32")                                            \
  LANESCOPE_PACKED_RELATION(eq, n, ".u32.u32.eq")                                                  \
  LANESCOPE_PACKED_RELATION(ne, n, ".u32.u32.ne")                                                  \
  LANESCOPE_PACKED_OF_SIGN(u, n, ".u32")                                                           \
  LANESCOPE_PACKED_OF_SIGN(s, n, ".s32")                                                           \
  LANESCOPE_DEVICE unsigned __vabs##n(unsigned x) { return __vabsdiffs##n(x, 0); }                 \
  LANESCOPE_DEVICE unsigned __vneg##n(unsigned x) { return __vsub##n(0, x); }
LANESCOPE_PACKED_ALL(2)
LANESCOPE_PACKED_ALL(4)
#endif

LANESCOPE_FUNNEL(__funnelshift_l, "l.wrap", LANESCOPE_FSHL)
LANESCOPE_FUNNEL(__funnelshift_lc, "l.clamp", by > 31 ? low : LANESCOPE_FSHL)
LANESCOPE_FUNNEL(__funnelshift_r, "r.wrap", LANESCOPE_FSHR)
LANESCOPE_FUNNEL(__funnelshift_rc, "r.clamp", by > 31 ? high : LANESCOPE_FSHR)
LANESCOPE_DOT(int, "s32.s32", int8_t)
LANESCOPE_DOT(unsigned, "u32.u32", uint8_t)
// clang-format on
