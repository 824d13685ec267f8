// The template behind HIP's vector types. Its operators work on each element, and take a scalar on
// either side.
#pragma once

namespace __lanescope {

template <typename _T, unsigned _N>
struct elements;
template <typename _T>
struct elements<_T, 1> {
  _T x;
};
template <typename _T>
struct alignas(2 * sizeof(_T)) elements<_T, 2> {
  // The vector has them copied as one value.
  union {
    struct {
      _T x, y;
    };
    _T data __attribute__((ext_vector_type(2)));
  };
};
template <typename _T>
struct elements<_T, 3> {
  _T x, y, z;
};
template <typename _T>
struct alignas(4 * sizeof(_T)) elements<_T, 4> {
  union {
    struct {
      _T x, y, z, w;
    };
    _T data __attribute__((ext_vector_type(4)));
  };
};

template <typename _T, typename _R = void>
using if_scalar = typename only_if<__is_arithmetic(_T), _R>::type;

} // namespace __lanescope

template <typename _T, unsigned _N>
struct HIP_vector_type : __lanescope::elements<_T, _N> {
  typedef _T value_type;

  HIP_vector_type() = default;
  template <typename _S, typename = __lanescope::if_scalar<_S>>
  LANESCOPE_COMMON_METHOD explicit HIP_vector_type(_S all) {
#pragma unroll
    for (unsigned i = 0; i < _N; ++i)
      (*this)[i] = all;
  }
  template <typename... _S,
            typename = typename __lanescope::only_if<(_N > 1) && sizeof...(_S) == _N>::type>
  LANESCOPE_COMMON_METHOD constexpr HIP_vector_type(_S... each)
      : __lanescope::elements<_T, _N>{_T(each)...} {}

  LANESCOPE_COMMON_METHOD _T& operator[](size_t i) { return (&this->x)[i]; }
  LANESCOPE_COMMON_METHOD const _T& operator[](size_t i) const { return (&this->x)[i]; }
};

// clang-format off
#define LANESCOPE_VECTOR_OPERATOR(op)                                                              \
  template <typename _T, unsigned _N>                                                              \
  LANESCOPE_COMMON HIP_vector_type<_T, _N>& operator op##=(HIP_vector_type<_T, _N>& a,             \
                                                           const HIP_vector_type<_T, _N>& b) {     \
    _Pragma("unroll") for (unsigned i = 0; i < _N; ++i) a[i] op##= b[i];                           \
    return a;                                                                                      \
  }                                                                                                \
  template <typename _T, unsigned _N, typename _S, typename = __lanescope::if_scalar<_S>>          \
  LANESCOPE_COMMON HIP_vector_type<_T, _N>& operator op##=(HIP_vector_type<_T, _N>& a, _S b) {     \
    return a op##= HIP_vector_type<_T, _N>(b);                                                     \
  }                                                                                                \
  template <typename _T, unsigned _N>                                                              \
  LANESCOPE_COMMON HIP_vector_type<_T, _N> operator op(HIP_vector_type<_T, _N> a,                  \
                                                       const HIP_vector_type<_T, _N>& b) {         \
    return a op##= b;                                                                              \
  }                                                                                                \
  template <typename _T, unsigned _N, typename _S, typename = __lanescope::if_scalar<_S>>          \
  LANESCOPE_COMMON HIP_vector_type<_T, _N> operator op(HIP_vector_type<_T, _N> a, _S b) {          \
    return a op##= b;                                                                              \
  }                                                                                                \
  template <typename _T, unsigned _N, typename _S, typename = __lanescope::if_scalar<_S>>          \
  LANESCOPE_COMMON HIP_vector_type<_T, _N> operator op(_S a, const HIP_vector_type<_T, _N>& b) {   \
    return HIP_vector_type<_T, _N>(a) op b;                                                        \
  }
LANESCOPE_VECTOR_OPERATOR(+) LANESCOPE_VECTOR_OPERATOR(-)  LANESCOPE_VECTOR_OPERATOR(*)
LANESCOPE_VECTOR_OPERATOR(/) LANESCOPE_VECTOR_OPERATOR(%)  LANESCOPE_VECTOR_OPERATOR(&)
LANESCOPE_VECTOR_OPERATOR(|) LANESCOPE_VECTOR_OPERATOR(^)  LANESCOPE_VECTOR_OPERATOR(<<)
LANESCOPE_VECTOR_OPERATOR(>>)

template <typename _T, unsigned _N>
LANESCOPE_COMMON HIP_vector_type<_T, _N> operator-(HIP_vector_type<_T, _N> a) {
  _Pragma("unroll") for (unsigned i = 0; i < _N; ++i) a[i] = -a[i];
  return a;
}
template <typename _T, unsigned _N>
LANESCOPE_COMMON bool operator==(const HIP_vector_type<_T, _N>& a, const HIP_vector_type<_T, _N>& b) {
  bool same = true;
  _Pragma("unroll") for (unsigned i = 0; i < _N; ++i) same &= a[i] == b[i];
  return same;
}
template <typename _T, unsigned _N>
LANESCOPE_COMMON bool operator!=(const HIP_vector_type<_T, _N>& a, const HIP_vector_type<_T, _N>& b) {
  return !(a == b);
}
// clang-format on
