// What the lanes of a warp do together: votes, shuffles, matches and reductions.
#pragma once

// clang-format off
namespace __lanescope {

typedef LANESCOPE_PICK(unsigned long long, unsigned) lanes;
enum class shuffle { idx, up, down, bfly };

#ifdef __HIP__
/// The lane to read. A lane keeps its own value where the source lies past its group of `width`,
/// and for `up` before it. An exclusive or may reach an earlier group.
template <shuffle _Kind>
LANESCOPE_DEVICE int source_lane(int by, int width) {
  const int own = __lane_id(), first = own & ~(width - 1);
  switch (_Kind) {
  case shuffle::idx:  return first + (by & (width - 1));
  case shuffle::up:   return own - by < first ? own : own - by;
  case shuffle::down: return (own & (width - 1)) + by >= width ? own : own + by;
  case shuffle::bfly: return (own ^ by) >= first + width ? own : own ^ by;
  }
}
template <shuffle _Kind>
LANESCOPE_DEVICE int shuffle_word(lanes, int value, int by, int width) {
  return __builtin_amdgcn_ds_bpermute(source_lane<_Kind>(by, width) << 2, value);
}
template <shuffle _Kind>
LANESCOPE_DEVICE float shuffle_word(lanes mask, float value, int by, int width) {
  return __int_as_float(shuffle_word<_Kind>(mask, __float_as_int(value), by, width));
}
#else
// The last operand has the bits that tell groups apart, and below them the lane at which to stop.
#define LANESCOPE_SHUFFLE_WORD(T, type)                                                            \
  template <shuffle _Kind>                                                                         \
  LANESCOPE_DEVICE T shuffle_word(lanes mask, T value, int by, int width) {                        \
    const int bounds = (32 - width) << 8 | (_Kind == shuffle::up ? 0 : 31);                        \
    return _Kind == shuffle::idx    ? __nvvm_shfl_sync_idx_##type(mask, value, by, bounds)         \
           : _Kind == shuffle::up   ? __nvvm_shfl_sync_up_##type(mask, value, by, bounds)          \
           : _Kind == shuffle::down ? __nvvm_shfl_sync_down_##type(mask, value, by, bounds)        \
                                    : __nvvm_shfl_sync_bfly_##type(mask, value, by, bounds);       \
  }
LANESCOPE_SHUFFLE_WORD(int, i32)
LANESCOPE_SHUFFLE_WORD(float, f32)
#endif

template <shuffle _Kind>
LANESCOPE_DEVICE float shuffled(lanes mask, float value, int by, int width) {
  return shuffle_word<_Kind>(mask, value, by, width);
}
/// Any other type goes word by word.
template <shuffle _Kind, typename _T>
LANESCOPE_DEVICE _T shuffled(lanes mask, _T value, int by, int width) {
  int words[(sizeof(_T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(_T));
  words[0] = shuffle_word<_Kind>(mask, words[0], by, width);
  if constexpr (sizeof(_T) > 4)
    words[1] = shuffle_word<_Kind>(mask, words[1], by, width);
  if constexpr (sizeof(_T) == 8 && __is_scalar(_T))
    return __builtin_bit_cast(_T, (unsigned long long)unsigned(words[1]) << 32 | unsigned(words[0]));
  if constexpr (sizeof(_T) > 8) {
#pragma unroll
    for (unsigned i = 2; i < sizeof words / 4; ++i)
      words[i] = shuffle_word<_Kind>(mask, words[i], by, width);
  }
  __builtin_memcpy(&value, words, sizeof(_T));
  return value;
}

/// The vendors overload for int and wider, so a narrower integer arrives as an int.
template <typename _T>
using promoted = typename either<__is_integral(_T) && sizeof(_T) < 4, int, _T>::type;

} // namespace __lanescope

#ifdef __HIP__
LANESCOPE_DEVICE unsigned long long __ballot(int vote) { return __builtin_amdgcn_ballot_w64(vote); }
LANESCOPE_DEVICE unsigned long long __ballot64(int vote) { return __ballot(vote); }
LANESCOPE_DEVICE unsigned long long __activemask() { return __ballot(1); }
LANESCOPE_DEVICE int __any(int vote) { return __ballot(vote) != 0; }
LANESCOPE_DEVICE int __all(int vote) { return __ballot(vote) == __activemask(); }
LANESCOPE_DEVICE unsigned long long __lanemask_eq() { return 1ULL << __lane_id(); }
LANESCOPE_DEVICE unsigned long long __lanemask_lt() { return __lanemask_eq() - 1; }
LANESCOPE_DEVICE unsigned long long __lanemask_gt() { return ~(__lanemask_eq() | __lanemask_lt()) & ~0ULL >> (64 - warpSize); }

namespace __lanescope {
/// A mask of 32 bits was written for warps of 32, where all ones is every lane.
struct mask {
  LANESCOPE_METHOD mask(unsigned bits) : bits(bits == ~0U ? ~0ULL : bits) {}
  LANESCOPE_METHOD mask(int bits) : mask(unsigned(bits)) {}
  template <typename _T>
  LANESCOPE_METHOD mask(_T bits) : bits(bits) {}
  LANESCOPE_METHOD operator lanes() const { return bits; }
  lanes bits;
};
} // namespace __lanescope

LANESCOPE_DEFAULT unsigned long long __ballot_sync(__lanescope::mask mask, int vote) { return __ballot(vote) & mask; }
LANESCOPE_DEFAULT int __any_sync(__lanescope::mask mask, int vote) { return __ballot_sync(mask, vote) != 0; }
LANESCOPE_DEFAULT int __all_sync(__lanescope::mask mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
LANESCOPE_DEFAULT int __uni_sync(__lanescope::mask mask, int vote) { return __all_sync(mask, vote) || !__any_sync(mask, vote); }
#else
namespace __lanescope {
typedef lanes mask;
}
LANESCOPE_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
LANESCOPE_DEVICE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
LANESCOPE_DEVICE int __any_sync(unsigned mask, int vote) { return __nvvm_vote_any_sync(mask, vote); }
LANESCOPE_DEVICE int __all_sync(unsigned mask, int vote) { return __nvvm_vote_all_sync(mask, vote); }
LANESCOPE_DEVICE int __uni_sync(unsigned mask, int vote) { return __nvvm_vote_uni_sync(mask, vote); }
// CUDA lacks the forms without a mask from sm_70 on. HIP has them, for the lanes that are active.
LANESCOPE_DEFAULT unsigned __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
LANESCOPE_DEFAULT int __any(int vote) { return __any_sync(__activemask(), vote); }
LANESCOPE_DEFAULT int __all(int vote) { return __all_sync(__activemask(), vote); }
#endif

#define LANESCOPE_SHUFFLE(name, kind)                                                              \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE __lanescope::promoted<_T> name##_sync(__lanescope::lanes mask, _T value, int by, \
                                                         int width = warpSize) {                   \
    return __lanescope::shuffled<__lanescope::shuffle::kind>(                                      \
        mask, __lanescope::promoted<_T>(value), by, width);                                        \
  }                                                                                                \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE __lanescope::promoted<_T> name(_T value, int by, int width = warpSize) {        \
    return name##_sync(LANESCOPE_PICK(~0ULL, __activemask()), value, by, width);                   \
  }
LANESCOPE_SHUFFLE(__shfl, idx)
LANESCOPE_SHUFFLE(__shfl_up, up)
LANESCOPE_SHUFFLE(__shfl_down, down)
LANESCOPE_SHUFFLE(__shfl_xor, bfly)

namespace __lanescope {
template <typename _T>
using bits_of = typename either<sizeof(promoted<_T>) == 8, unsigned long long, unsigned>::type;
template <typename _T>
LANESCOPE_DEVICE bits_of<_T> bits(_T value) { return __builtin_bit_cast(bits_of<_T>, promoted<_T>(value)); }

/// Calls `visit` with each lane of the mask that is active, in all those lanes together.
template <typename _Visit>
LANESCOPE_DEVICE void for_each_lane(lanes mask, _Visit visit) {
  for (lanes left = __activemask(); left != 0; left &= left - 1)
    visit(__builtin_ctzll(left), (mask & left & -left) != 0);
}
} // namespace __lanescope

#ifdef __HIP__
template <typename _T>
LANESCOPE_DEVICE unsigned long long __match_any_sync(__lanescope::mask mask, _T value) {
  unsigned long long alike = 0;
  const auto own = __lanescope::bits(value);
  __lanescope::for_each_lane(mask, [&](int lane, bool named) LANESCOPE_METHOD {
    alike |= (unsigned long long)((__shfl(own, lane) == own) & named) << lane;
  });
  return alike;
}
template <typename _T>
LANESCOPE_DEVICE unsigned long long __match_all_sync(__lanescope::mask mask, _T value, int* same) {
  const unsigned long long present = __ballot_sync(mask, 1);
  const auto own = __lanescope::bits(value);
  *same = __all_sync(mask, __shfl(own, __builtin_ctzll(present)) == own);
  return *same ? present : 0;
}
template <typename _T>
LANESCOPE_DEVICE unsigned long long __match_any(_T value) { return __match_any_sync(~0ULL, value); }
template <typename _T>
LANESCOPE_DEVICE unsigned long long __match_all(_T value, int* same) { return __match_all_sync(~0ULL, value, same); }

#define LANESCOPE_REDUCE(name, T, nvvm, start, step)                                               \
  LANESCOPE_DEFAULT T __reduce_##name##_sync(__lanescope::mask mask, T value) {                    \
    T x = start;                                                                                   \
    __lanescope::for_each_lane(mask, [&](int lane, bool named) LANESCOPE_METHOD {                  \
      const T y = __shfl(value, lane);                                                             \
      x = named ? step : x;                                                                        \
    });                                                                                            \
    return x;                                                                                      \
  }
#else
template <typename _T>
LANESCOPE_DEVICE unsigned __match_any_sync(unsigned mask, _T value) {
  return sizeof value == 8 ? __nvvm_match_any_sync_i64(mask, __lanescope::bits(value))
                           : __nvvm_match_any_sync_i32(mask, __lanescope::bits(value));
}
template <typename _T>
LANESCOPE_DEVICE unsigned __match_all_sync(unsigned mask, _T value, int* same) {
  return sizeof value == 8 ? __nvvm_match_all_sync_i64p(mask, __lanescope::bits(value), same)
                           : __nvvm_match_all_sync_i32p(mask, __lanescope::bits(value), same);
}
#define LANESCOPE_REDUCE(name, T, nvvm, start, step)                                               \
  LANESCOPE_DEFAULT T __reduce_##name##_sync(unsigned mask, T value) {                             \
    return __nvvm_redux_sync_##nvvm(value, mask);                                                  \
  }
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
LANESCOPE_REDUCE(add, int, add, 0, int(unsigned(x) + y))
LANESCOPE_REDUCE(min, int, min, value, min(x, y))
LANESCOPE_REDUCE(max, int, max, value, max(x, y))
LANESCOPE_REDUCE(add, unsigned, add, 0, x + y)
LANESCOPE_REDUCE(min, unsigned, umin, value, min(x, y))
LANESCOPE_REDUCE(max, unsigned, umax, value, max(x, y))
LANESCOPE_REDUCE(and, unsigned, and, value, x & y)
LANESCOPE_REDUCE(or, unsigned, or, 0, x | y)
LANESCOPE_REDUCE(xor, unsigned, xor, 0, x ^ y)
#endif
// clang-format on
