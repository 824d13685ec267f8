// Combines the values of a tile or a coalesced group, and gives each thread the result.
#pragma once
#pragma clang system_header

#include "scan.h"

namespace cooperative_groups {

template <typename _T, typename _Combine>
LANESCOPE_DEVICE _T reduce(const coalesced_group& group, _T value, _Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

template <unsigned _Size, typename _Parent, typename _T, typename _Combine>
LANESCOPE_DEVICE _T reduce(const thread_block_tile<_Size, _Parent>& tile, _T value,
                           _Combine combine) {
  if constexpr (_Size > warpSize) {
    __shared__ _T ofWarp[1024 / warpSize];
    const unsigned rank = thread_block::thread_rank(), first = (rank & ~(_Size - 1)) / warpSize;
    value = reduce(tiled_partition<warpSize>(tile), value, combine);
    if (rank % warpSize == 0)
      ofWarp[rank / warpSize] = value;
    tile.sync();
    value = ofWarp[first];
    for (unsigned warp = 1; warp < _Size / warpSize; ++warp)
      value = combine(value, ofWarp[first + warp]);
    tile.sync();
  } else {
#if __CUDA_ARCH__ >= 800
    if constexpr (__is_same(_T, int) || __is_same(_T, unsigned)) {
      if constexpr (__is_same(_Combine, plus<_T>))
        return __reduce_add_sync(tile.__mask, value);
      if constexpr (__is_same(_Combine, less<_T>))
        return __reduce_min_sync(tile.__mask, value);
      if constexpr (__is_same(_Combine, greater<_T>))
        return __reduce_max_sync(tile.__mask, value);
    }
#endif
    for (unsigned gap = _Size / 2; gap > 0; gap /= 2)
      value = combine(value, tile.shfl_xor(value, gap));
  }
  return value;
}

} // namespace cooperative_groups
