// Loads and stores with a hint for the caches, and the spaces that a pointer may lie in.
#pragma once

// clang-format off
#ifdef __HIP__

LANESCOPE_DEVICE unsigned __isShared(const void* pointer) { return __builtin_amdgcn_is_shared(pointer); }
LANESCOPE_DEVICE unsigned __isLocal(const void* pointer) { return __builtin_amdgcn_is_private(pointer); }
LANESCOPE_DEVICE unsigned __isGlobal(const void* pointer) { return !__isShared(pointer) && !__isLocal(pointer); }

// A hint changes no value, and HIP has none of them.
#define LANESCOPE_LOAD(hint)                                                                       \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE _T __ld##hint(const _T* address) { return *address; }
#define LANESCOPE_STORE(hint)                                                                      \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE void __st##hint(_T* address, __lanescope::given<_T> value) { *address = value; }
LANESCOPE_LOAD(g)

#else

#define LANESCOPE_SPACE(Name, name, nvvm, number)                                                  \
  LANESCOPE_DEVICE unsigned __is##Name(const void* pointer) { return __nvvm_isspacep_##nvvm(pointer); } \
  LANESCOPE_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {                          \
    return (size_t)(const __attribute__((address_space(number))) void*)pointer;                    \
  }                                                                                                \
  LANESCOPE_DEVICE void* __cvta_##name##_to_generic(size_t address) {                              \
    return (void*)(__attribute__((address_space(number))) void*)address;                           \
  }
LANESCOPE_SPACE(Global, global, global, 1)
LANESCOPE_SPACE(Shared, shared, shared, 3)
LANESCOPE_SPACE(Constant, constant, const, 4)
LANESCOPE_SPACE(Local, local, local, 5)

namespace __lanescope {

typedef int two_words __attribute__((ext_vector_type(2)));
typedef int four_words __attribute__((ext_vector_type(4)));
typedef float two_floats __attribute__((ext_vector_type(2)));
typedef float four_floats __attribute__((ext_vector_type(4)));
typedef double two_doubles __attribute__((ext_vector_type(2)));

template <typename _To, typename _From>
LANESCOPE_DEVICE _To as(_From value) { return __builtin_bit_cast(_To, value); }

} // namespace __lanescope

/// Through the cache for data that no one writes.
template <typename _T>
LANESCOPE_DEVICE _T __ldg(const _T* address) {
  using namespace __lanescope;
  if constexpr (__is_same(_T, float)) return __nvvm_ldg_f(address);
  else if constexpr (__is_same(_T, double)) return __nvvm_ldg_d(address);
  else if constexpr (__is_same(_T, float2)) return as<_T>(__nvvm_ldg_f2((const two_floats*)address));
  else if constexpr (__is_same(_T, float4)) return as<_T>(__nvvm_ldg_f4((const four_floats*)address));
  else if constexpr (__is_same(_T, double2)) return as<_T>(__nvvm_ldg_d2((const two_doubles*)address));
  else if constexpr (sizeof(_T) == 1) return as<_T>(__nvvm_ldg_c((const char*)address));
  else if constexpr (sizeof(_T) == 2) return as<_T>(__nvvm_ldg_s((const short*)address));
  else if constexpr (sizeof(_T) == 4) return as<_T>(__nvvm_ldg_i((const int*)address));
  else if constexpr (sizeof(_T) == 8 && __is_scalar(_T)) return as<_T>(__nvvm_ldg_ll((const long long*)address));
  else if constexpr (sizeof(_T) == 8) return as<_T>(__nvvm_ldg_i2((const two_words*)address));
  else return as<_T>(__nvvm_ldg_i4((const four_words*)address));
}

// PTX's ld and st, with the hint as a modifier.
#define LANESCOPE_LOAD_AS(As, kind, instruction)                                                   \
  {                                                                                                \
    As word;                                                                                       \
    asm(instruction " %0, [%1];" : "=" kind(word) : "l"(address));                                 \
    __builtin_memcpy(&value, &word, sizeof value);                                                 \
  }
#define LANESCOPE_STORE_AS(As, kind, instruction)                                                  \
  {                                                                                                \
    As word = 0;                                                                                   \
    __builtin_memcpy(&word, &value, sizeof value);                                                 \
    asm volatile(instruction " [%0], %1;" ::"l"(address), kind(word) : "memory");                  \
  }
#define LANESCOPE_BY_TYPE(access, prefix)                                                          \
  if constexpr (__is_same(_T, float)) access(float, "f", prefix ".f32")                            \
  else if constexpr (__is_same(_T, double)) access(double, "d", prefix ".f64")                     \
  else if constexpr (__is_same(_T, int)) access(int, "r", prefix ".s32")                           \
  else if constexpr (sizeof(_T) == 1) access(unsigned, "r", prefix ".u8")                          \
  else if constexpr (sizeof(_T) == 2) access(unsigned short, "h", prefix ".u16")                   \
  else if constexpr (sizeof(_T) == 4) access(unsigned, "r", prefix ".u32")                         \
  else if constexpr (sizeof(_T) == 8) access(unsigned long long, "l", prefix ".u64")
#define LANESCOPE_LOAD(hint)                                                                       \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE _T __ld##hint(const _T* address) {                                              \
    _T value;                                                                                      \
    LANESCOPE_BY_TYPE(LANESCOPE_LOAD_AS, "ld.global." #hint)                                       \
    else {                                                                                         \
      uint4 words;                                                                                 \
      asm("ld.global." #hint ".v4.u32 {%0, %1, %2, %3}, [%4];"                                     \
          : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w) : "l"(address));            \
      value = __lanescope::as<_T>(words);                                                          \
    }                                                                                              \
    return value;                                                                                  \
  }
#define LANESCOPE_STORE(hint)                                                                      \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE void __st##hint(_T* address, __lanescope::given<_T> value) {                    \
    LANESCOPE_BY_TYPE(LANESCOPE_STORE_AS, "st.global." #hint)                                      \
    else {                                                                                         \
      const uint4 words = __lanescope::as<uint4>(value);                                           \
      asm volatile("st.global." #hint ".v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address),            \
                   "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w) : "memory");             \
    }                                                                                              \
  }

#endif

LANESCOPE_LOAD(ca)  LANESCOPE_LOAD(cg)  LANESCOPE_LOAD(cs)  LANESCOPE_LOAD(lu)  LANESCOPE_LOAD(cv)
LANESCOPE_STORE(wb) LANESCOPE_STORE(cg) LANESCOPE_STORE(cs) LANESCOPE_STORE(wt)
    // clang-format on
