// Prints a digest of each function over awkward inputs. Our headers write them in plain C for
// AMDGPU, so the same text from NVPTX's intrinsics and inline PTX checks those.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdio>

#define FUNCTIONS(F)                                                                               \
  F(__clz(a)) F(__clzll(l)) F(__ffs(a)) F(__ffsll(l)) F(__popc(a)) F(__popcll(l)) F(__brev(a))     \
  F(__brevll(l)) F(__mulhi(a, b)) F(__umulhi(a, b)) F(__mul64hi(l, m)) F(__umul64hi(l, m))         \
  F(__mul24(a, b)) F(__umul24(a, b)) F(__sad(a >> 2, b >> 2, c)) F(__usad(a, b, c))                \
  F(__byte_perm(a, b, c & 0x7777)) F(__funnelshift_l(a, b, c)) F(__funnelshift_lc(a, b, c & 63))   \
  F(__funnelshift_r(a, b, c)) F(__funnelshift_rc(a, b, c & 63)) F(__hadd(a, b)) F(__urhadd(a, b))  \
  F(__dp4a(a, b, c >> 8)) F(__dp4a(unsigned(a), unsigned(b), unsigned(c)))                         \
  F(__fadd_rz(x, y)) F(__fadd_ru(x, y)) F(__fsub_rd(x, y)) F(__fmul_rd(x, y)) F(__fdiv_ru(x, y))   \
  F(__fmaf_rz(x, y, x)) F(__fsqrt_rd(fabsf(x))) F(__frcp_ru(y)) F(__dadd_rd(d, x))                 \
  F(__dmul_ru(d, d)) F(__ddiv_rz(d, y)) F(__fma_ru(d, d, x)) F(__dsqrt_ru(fabs(d)))                \
  F(__int2float_rd(a)) F(__uint2float_ru(a)) F(__ll2float_rz(l)) F(__ull2double_rd(l))             \
  F(__double2float_ru(d)) F(__float2int_rn(x)) F(__float2int_ru(x)) F(__double2ll_rd(d))           \
  F(__saturatef(x)) F(fminf(x, y)) F(rintf(x)) F(roundf(x)) F(floor(d)) F(copysignf(x, y))         \
  F(fmodf(x, y)) F(ldexpf(x, c % 9)) F(ilogbf(y)) F(nextafterf(x, y)) F(lrintf(x))                 \
  F(float(h)) F(float(__float2half_rd(x))) F(float(__double2half(d))) F(float(__hadd(h, g)))       \
  F(float(__hmul(h, g))) F(float(__hfma(h, g, h))) F(float(__hmax(h, g))) F(float(__hneg(h)))      \
  F(__hlt(h, g)) F(__hgeu(h, g)) F(__half2int_rz(h)) F(float(__int2half_ru(a >> 18)))              \
  F(__high2float(__hsub2(__halves2half2(h, g), __halves2half2(g, h))))                             \
  F(__low2float(__hfma2(__floats2half2_rn(x, y), __half2half2(g), __half2half2(h))))               \
  F(float(v)) F(float(__float2bfloat16_rz(x))) F(float(__hmul(v, v))) F(float(__hadd(v, __nv_bfloat16(y))))
// These are approximations, so only their first digits count.
#define APPROXIMATIONS(F)                                                                          \
  F(sinf(t)) F(cos(double(t))) F(tanf(t)) F(expf(t)) F(exp2(double(t))) F(logf(t)) F(log10(double(t))) \
  F(powf(t, 1.7f)) F(pow(double(t), 3)) F(atan2f(t, 0.3f)) F(asinf(t)) F(tanhf(t)) F(erff(t))      \
  F(erfinvf(t)) F(erfcinv(double(t))) F(erfcxf(t)) F(normcdff(t)) F(normcdfinv(double(t)))         \
  F(cbrtf(t)) F(rsqrtf(t)) F(sinpif(t)) F(cospi(double(t))) F(lgammaf(t)) F(hypotf(t, 2))          \
  F(norm3df(t, 1, 2)) F(__expf(t)) F(__logf(t)) F(__sinf(t)) F(__fdividef(1, t))

constexpr int lanes = 64;

template <typename T>
__device__ unsigned long long bitsOf(T value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

__global__ void compute(const long long* seeds, unsigned long long* exact, double* near) {
  const long long l = seeds[threadIdx.x], m = seeds[threadIdx.x + lanes];
  const int a = l, b = m >> 32, c = m;
  const float x = a / 65537.0f, y = (b | 1) / 1e8f, t = (threadIdx.x + 1) / 66.0f;
  const double d = l / 3e7;
  const __half h = __float2half(x / 256), g = __float2half(y);
  const __nv_bfloat16 v = __float2bfloat16(x);
#define EXACT(call) atomicAdd(exact++, bitsOf(call) * (2 * threadIdx.x + 1));
#define NEAR(call) atomicAdd(near++, double(call));
  FUNCTIONS(EXACT)
  APPROXIMATIONS(NEAR)
}

int main() {
  long long* seeds;
  unsigned long long *exact, state = 1;
  double* near;
  cudaMallocManaged(&seeds, 2 * lanes * 8);
  cudaMallocManaged(&exact, 1024);
  cudaMallocManaged(&near, 1024);
  cudaMemset(exact, 0, 1024);
  cudaMemset(near, 0, 1024);
  for (int i = 0; i < 2 * lanes; ++i)
    seeds[i] = i < 3 ? i - 1 : (long long)(state = state * 6364136223846793005 + 1442695040888963407) >> i % 5 * 12;
  compute<<<1, lanes>>>(seeds, exact, near);
  cudaDeviceSynchronize();
#define SHOW_EXACT(call) printf("%s %llx\n", #call, *exact++);
#define SHOW_NEAR(call) printf("%s %.3f\n", #call, *near++ + 0.000137);
  FUNCTIONS(SHOW_EXACT)
  APPROXIMATIONS(SHOW_NEAR)
}
