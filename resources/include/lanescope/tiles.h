// The cooperative groups whose threads can exchange values: tiles, and any set of a warp's lanes.
#pragma once

// clang-format off
namespace cooperative_groups {

/// Some lanes of one warp. Ranks, and the bits of a vote, count only those lanes.
class coalesced_group : public thread_group {
  typedef __details::lanes _Lanes;

public:
  LANESCOPE_METHOD explicit coalesced_group(_Lanes mask, unsigned rank = 0, unsigned count = 1)
      : thread_group(__details::kind::warp, mask), __rank(rank), __count(count) {}

  LANESCOPE_METHOD void sync() const { __syncwarp(__mask); }
  LANESCOPE_METHOD unsigned thread_rank() const { return __details::count_of(__mask & __details::first_lanes(__lane_id())); }
  LANESCOPE_METHOD unsigned num_threads() const { return __details::count_of(__mask); }
  LANESCOPE_METHOD unsigned size() const { return num_threads(); }
  LANESCOPE_METHOD unsigned meta_group_rank() const { return __rank; }
  LANESCOPE_METHOD unsigned meta_group_size() const { return __count; }

  template <typename _T>
  LANESCOPE_METHOD _T shfl(_T value, unsigned rank) const { return __shfl_sync(__mask, value, __lane_of(rank % size())); }
  template <typename _T>
  LANESCOPE_METHOD _T shfl_down(_T value, unsigned by) const {
    return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0));
  }
  template <typename _T>
  LANESCOPE_METHOD _T shfl_up(_T value, unsigned by) const { return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0)); }
  LANESCOPE_METHOD int any(int vote) const { return __any_sync(__mask, vote); }
  LANESCOPE_METHOD int all(int vote) const { return __all_sync(__mask, vote); }
  LANESCOPE_METHOD _Lanes ballot(int vote) const { return __ranks_of(__ballot_sync(__mask, vote)); }
  template <typename _T>
  LANESCOPE_METHOD _Lanes match_any(_T value) const { return __ranks_of(__match_any_sync(__mask, value)); }
  template <typename _T>
  LANESCOPE_METHOD _Lanes match_all(_T value, int& same) const { return __ranks_of(__match_all_sync(__mask, value, &same)); }

  /// The lanes from a rank on.
  LANESCOPE_METHOD _Lanes __from(unsigned rank) const {
    _Lanes left = __mask;
    for (; rank > 0; --rank)
      left &= left - 1;
    return left;
  }

private:
  LANESCOPE_METHOD int __lane_of(unsigned rank) const {
    return LANESCOPE_PICK(__builtin_ctzg(__from(rank)), __fns(__mask, 0, rank + 1));
  }
  LANESCOPE_METHOD _Lanes __ranks_of(_Lanes voters) const {
    _Lanes ranks = 0, bit = 1;
    for (_Lanes left = __mask; left != 0; left &= left - 1, bit <<= 1)
      ranks |= voters & left & -left ? bit : 0;
    return ranks;
  }

  unsigned __rank, __count;
};

#ifdef __HIP__
namespace __details {
/// AMDGPU has no barrier for some of a block's waves, so each such tile counts their arrivals.
template <unsigned _Size>
LANESCOPE_DEVICE unsigned* arrivals() {
  __shared__ unsigned ofTile[1024 / _Size];
  return ofTile + thread_block::thread_rank() / _Size;
}

template <unsigned _Size>
LANESCOPE_DEVICE void sync_waves() {
  constexpr unsigned waves = _Size / warpSize;
  __threadfence_block();
  if (__lane_id() == 0) {
    const unsigned all = (atomicAdd_block(arrivals<_Size>(), 1U) / waves + 1) * waves;
    while (int(atomicAdd_block(arrivals<_Size>(), 0U) - all) < 0) {}
  }
  __syncwarp();
  __threadfence_block();
}
} // namespace __details
#endif

/// A power of two of a block's threads. One of several warps has no shuffles or votes, but can sync,
/// reduce and scan.
template <unsigned _Size, typename _Parent = void>
class thread_block_tile : public thread_group {
  static_assert(_Size > 0 && (_Size & (_Size - 1)) == 0, "a tile's size is a power of two");
  typedef __details::lanes _Lanes;

public:
  LANESCOPE_METHOD thread_block_tile(unsigned rank, unsigned count)
      : thread_group(__details::kind::warp, __details::tile_lanes(_Size)), __rank(rank), __count(count) {}
  template <typename _Other>
  LANESCOPE_METHOD thread_block_tile(const thread_block_tile<_Size, _Other>& other)
      : thread_block_tile(other.meta_group_rank(), other.meta_group_size()) {}

  LANESCOPE_GROUP void sync() {
#ifdef __HIP__
    if constexpr (_Size > warpSize)
      return __details::sync_waves<_Size>();
#else
    // The block's own barrier is number 0, so tiles count down from the last.
    if constexpr (_Size > warpSize)
      return __barrier_sync_count(15 - thread_block::thread_rank() / _Size, _Size);
#endif
    __syncwarp(__details::tile_lanes(_Size));
  }
  LANESCOPE_GROUP unsigned thread_rank() { return thread_block::thread_rank() & (_Size - 1); }
  LANESCOPE_GROUP constexpr unsigned num_threads() { return _Size; }
  LANESCOPE_GROUP constexpr unsigned size() { return _Size; }
  LANESCOPE_METHOD unsigned meta_group_rank() const { return __rank; }
  LANESCOPE_METHOD unsigned meta_group_size() const { return __count; }

  template <typename _T> LANESCOPE_METHOD _T shfl(_T value, int rank) const { return __shfl_sync(__lanes(), value, rank, _Size); }
  template <typename _T> LANESCOPE_METHOD _T shfl_up(_T value, int by) const { return __shfl_up_sync(__lanes(), value, by, _Size); }
  template <typename _T> LANESCOPE_METHOD _T shfl_down(_T value, int by) const { return __shfl_down_sync(__lanes(), value, by, _Size); }
  template <typename _T> LANESCOPE_METHOD _T shfl_xor(_T value, int by) const { return __shfl_xor_sync(__lanes(), value, by, _Size); }
  LANESCOPE_METHOD int any(int vote) const { return __any_sync(__lanes(), vote); }
  LANESCOPE_METHOD int all(int vote) const { return __all_sync(__lanes(), vote); }
  LANESCOPE_METHOD _Lanes ballot(int vote) const { return __ranks_of(__ballot_sync(__lanes(), vote)); }
  template <typename _T>
  LANESCOPE_METHOD _Lanes match_any(_T value) const { return __ranks_of(__match_any_sync(__lanes(), value)); }
  template <typename _T>
  LANESCOPE_METHOD _Lanes match_all(_T value, int& same) const { return __ranks_of(__match_all_sync(__lanes(), value, &same)); }

private:
  LANESCOPE_GROUP _Lanes __lanes() {
    static_assert(_Size <= warpSize, "Lanescope's headers have no shuffle or vote across warps");
    return __details::tile_lanes(_Size);
  }
  LANESCOPE_GROUP _Lanes __ranks_of(_Lanes voters) { return voters >> (_Size == warpSize ? 0 : __lane_id() & ~(_Size - 1)); }

  unsigned __rank, __count;
};

template <unsigned _Size, typename _Parent>
LANESCOPE_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent& parent) {
#ifdef __HIP__
  if constexpr (_Size > warpSize) {
    static_assert(__is_same(_Parent, thread_block), "on AMDGPU a tile of several waves is cut from the block");
    __syncthreads();
    if (thread_block::thread_rank() % _Size == 0)
      *__details::arrivals<_Size>() = 0;
    __syncthreads();
  }
#endif
  return {unsigned(parent.thread_rank() / _Size), unsigned((parent.size() + _Size - 1) / _Size)};
}
LANESCOPE_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }
LANESCOPE_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

LANESCOPE_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned count) {
  const unsigned tile = parent.thread_rank() / count;
  return coalesced_group(parent.__from(tile * count) & ~parent.__from((tile + 1) * count), tile,
                         (parent.size() + count - 1) / count);
}
LANESCOPE_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned count) {
  return parent.__kind == __details::kind::warp ? tiled_partition(coalesced_group(parent.__mask), count)
                                                : coalesced_group(__details::tile_lanes(count));
}
template <typename _Parent>
LANESCOPE_DEVICE coalesced_group binary_partition(const _Parent& parent, bool side) {
  const __details::lanes voters = __ballot_sync(parent.__mask, side);
  return coalesced_group(side ? voters : parent.__mask & ~voters, side, 2);
}
template <typename _Parent, typename _Label>
LANESCOPE_DEVICE coalesced_group labeled_partition(const _Parent& parent, _Label label) {
  const __details::lanes alike = __match_any_sync(parent.__mask, label), first = alike & -alike;
  const __details::lanes leaders = __ballot_sync(parent.__mask, first >> __lane_id() == 1);
  return coalesced_group(alike, __details::count_of(leaders & (first - 1)), __details::count_of(leaders));
}

#define LANESCOPE_COMBINER(name, value)                                                            \
  template <typename _T>                                                                           \
  struct name {                                                                                    \
    LANESCOPE_METHOD _T operator()(_T x, _T y) const { return value; }                             \
  };
LANESCOPE_COMBINER(plus, x + y)    LANESCOPE_COMBINER(less, y < x ? y : x) LANESCOPE_COMBINER(greater, x < y ? y : x)
LANESCOPE_COMBINER(bit_and, x & y) LANESCOPE_COMBINER(bit_or, x | y)       LANESCOPE_COMBINER(bit_xor, x ^ y)

} // namespace cooperative_groups
// clang-format on
