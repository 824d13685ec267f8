// atomicAdd and its kin, for the device and, with _block and _system, for those scopes. Each
// returns the old value.
#pragma once

// clang-format off
#ifdef __HIP__

#define LANESCOPE_ATOMIC(name, T, builtin, scope)                                                  \
  LANESCOPE_DEFAULT T name(T* address, T value) {                                                  \
    return __hip_atomic_##builtin(address, value, __ATOMIC_RELAXED, scope);                        \
  }
#define LANESCOPE_NUMBER_ATOMICS(T, suffix, scope)                                                 \
  LANESCOPE_ATOMIC(atomicAdd##suffix, T, fetch_add, scope)                                         \
  LANESCOPE_ATOMIC(atomicMin##suffix, T, fetch_min, scope)                                         \
  LANESCOPE_ATOMIC(atomicMax##suffix, T, fetch_max, scope)                                         \
  LANESCOPE_ATOMIC(atomicExch##suffix, T, exchange, scope)                                         \
  LANESCOPE_DEFAULT T atomicSub##suffix(T* address, T value) {                                     \
    return __hip_atomic_fetch_add(address, -value, __ATOMIC_RELAXED, scope);                       \
  }                                                                                                \
  LANESCOPE_COMPARE_AND_SWAP(T, suffix, scope)
#define LANESCOPE_COMPARE_AND_SWAP(T, suffix, scope)                                               \
  LANESCOPE_DEFAULT T atomicCAS##suffix(T* address, T old, T value) {                              \
    __hip_atomic_compare_exchange_strong(address, &old, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, \
                                         scope);                                                   \
    return old;                                                                                    \
  }
#define LANESCOPE_INTEGER_ATOMICS(T, suffix, scope)                                                \
  LANESCOPE_NUMBER_ATOMICS(T, suffix, scope)                                                       \
  LANESCOPE_ATOMIC(atomicAnd##suffix, T, fetch_and, scope)                                         \
  LANESCOPE_ATOMIC(atomicOr##suffix, T, fetch_or, scope)                                           \
  LANESCOPE_ATOMIC(atomicXor##suffix, T, fetch_xor, scope)
#define LANESCOPE_ATOMICS(suffix, scope, scopeName)                                                \
  LANESCOPE_INTEGER_ATOMICS(int, suffix, scope)                                                    \
  LANESCOPE_INTEGER_ATOMICS(unsigned, suffix, scope)                                               \
  LANESCOPE_INTEGER_ATOMICS(unsigned long, suffix, scope)                                          \
  LANESCOPE_INTEGER_ATOMICS(long long, suffix, scope)                                              \
  LANESCOPE_INTEGER_ATOMICS(unsigned long long, suffix, scope)                                     \
  LANESCOPE_NUMBER_ATOMICS(float, suffix, scope)                                                   \
  LANESCOPE_NUMBER_ATOMICS(double, suffix, scope)                                                  \
  LANESCOPE_DEFAULT unsigned atomicInc##suffix(unsigned* address, unsigned limit) {                \
    return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, scopeName);             \
  }                                                                                                \
  LANESCOPE_DEFAULT unsigned atomicDec##suffix(unsigned* address, unsigned limit) {                \
    return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, scopeName);             \
  }
LANESCOPE_ATOMICS(, __HIP_MEMORY_SCOPE_AGENT, "agent")
LANESCOPE_ATOMICS(_block, __HIP_MEMORY_SCOPE_WORKGROUP, "workgroup")
LANESCOPE_ATOMICS(_system, __HIP_MEMORY_SCOPE_SYSTEM, "")
LANESCOPE_COMPARE_AND_SWAP(unsigned short, , __HIP_MEMORY_SCOPE_AGENT)

template <typename _T>
LANESCOPE_DEVICE _T safeAtomicAdd(_T* address, __lanescope::given<_T> value) {
  return atomicAdd(address, value);
}
/// Lets the back end use the instruction that is wrong for fine-grained memory and denormals.
template <typename _T>
LANESCOPE_DEVICE _T unsafeAtomicAdd(_T* address, __lanescope::given<_T> value) {
#if __has_cpp_attribute(clang::atomic)
  [[clang::atomic(no_fine_grained_memory, no_remote_memory, ignore_denormal_mode)]]
#endif
  { return __hip_atomic_fetch_add(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
}
LANESCOPE_DEFAULT void atomicAddNoRet(float* address, float value) { unsafeAtomicAdd(address, value); }

#else

// `As` is the builtin's type.
#define LANESCOPE_ATOMIC(name, T, As, builtin)                                                     \
  LANESCOPE_DEFAULT T name(T* address, T value) {                                                  \
    return __builtin_bit_cast(T, builtin((As*)address, __builtin_bit_cast(As, value)));            \
  }
#define LANESCOPE_INTEGER_ATOMICS(T, As, letters, sign, suffix, atom)                              \
  LANESCOPE_ATOMIC(atomicAdd##suffix, T, As, atom##_add_gen_##letters)                             \
  LANESCOPE_ATOMIC(atomicExch##suffix, T, As, atom##_xchg_gen_##letters)                           \
  LANESCOPE_ORDERED_ATOMICS(T, As, letters, sign, suffix, atom)                                    \
  LANESCOPE_DEFAULT T atomicCAS##suffix(T* address, T old, T value) {                              \
    return atom##_cas_gen_##letters((As*)address, old, value);                                     \
  }
#define LANESCOPE_ORDERED_ATOMICS(T, As, letters, sign, suffix, atom)                              \
  LANESCOPE_ATOMIC(atomicAnd##suffix, T, As, atom##_and_gen_##letters)                             \
  LANESCOPE_ATOMIC(atomicOr##suffix, T, As, atom##_or_gen_##letters)                               \
  LANESCOPE_ATOMIC(atomicXor##suffix, T, As, atom##_xor_gen_##letters)                             \
  LANESCOPE_ATOMIC(atomicMin##suffix, T, T, atom##_min_gen_##sign##letters)                        \
  LANESCOPE_ATOMIC(atomicMax##suffix, T, T, atom##_max_gen_##sign##letters)
#define LANESCOPE_ATOMICS(suffix, atom)                                                            \
  LANESCOPE_INTEGER_ATOMICS(int, int, i, , suffix, atom)                                           \
  LANESCOPE_INTEGER_ATOMICS(unsigned, int, i, u, suffix, atom)                                     \
  LANESCOPE_INTEGER_ATOMICS(unsigned long long, long long, ll, u, suffix, atom)                    \
  LANESCOPE_ORDERED_ATOMICS(long long, long long, ll, , suffix, atom)                              \
  LANESCOPE_ATOMIC(atomicAdd##suffix, float, float, atom##_add_gen_f)                              \
  LANESCOPE_ATOMIC(atomicAdd##suffix, double, double, atom##_add_gen_d)                            \
  LANESCOPE_ATOMIC(atomicExch##suffix, float, int, atom##_xchg_gen_i)                              \
  LANESCOPE_ATOMIC(atomicInc##suffix, unsigned, unsigned, atom##_inc_gen_ui)                       \
  LANESCOPE_ATOMIC(atomicDec##suffix, unsigned, unsigned, atom##_dec_gen_ui)                       \
  LANESCOPE_DEFAULT int atomicSub##suffix(int* address, int value) {                               \
    return atomicAdd##suffix(address, -value);                                                     \
  }                                                                                                \
  LANESCOPE_DEFAULT unsigned atomicSub##suffix(unsigned* address, unsigned value) {                \
    return atomicAdd##suffix(address, unsigned(-int(value)));                                      \
  }
LANESCOPE_ATOMICS(, __nvvm_atom)
LANESCOPE_ATOMICS(_block, __nvvm_atom_cta)
LANESCOPE_ATOMICS(_system, __nvvm_atom_sys)
LANESCOPE_DEFAULT unsigned short atomicCAS(unsigned short* address, unsigned short old, unsigned short value) {
  return __sync_val_compare_and_swap(address, old, value);
}

#endif
// clang-format on
