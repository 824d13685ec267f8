// Running totals over a tile or a coalesced group.
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups {

template <typename _Group, typename _T, typename _Combine = plus<_T>>
LANESCOPE_DEVICE _T inclusive_scan(const _Group& group, _T value, _Combine combine = {}) {
  for (unsigned gap = 1; gap < group.size(); gap *= 2) {
    const _T earlier = group.shfl_up(value, gap);
    if (gap <= group.thread_rank())
      value = combine(earlier, value);
  }
  return value;
}

template <typename _Group, typename _T, typename _Combine = plus<_T>>
LANESCOPE_DEVICE _T exclusive_scan(const _Group& group, _T value, _Combine combine = {}) {
  const _T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? _T() : earlier;
}

namespace __details {
/// Each warp scans its own values, and starts from the totals of those before it.
template <bool _Inclusive, unsigned _Size, typename _Parent, typename _T, typename _Combine>
LANESCOPE_DEVICE _T scan_warps(const thread_block_tile<_Size, _Parent>& tile, _T value,
                               _Combine combine) {
  __shared__ _T ofWarp[1024 / warpSize];
  const auto warp = tiled_partition<warpSize>(tile);
  const unsigned own = thread_block::thread_rank() / warpSize;
  value = inclusive_scan(warp, value, combine);
  if (warp.thread_rank() == warpSize - 1)
    ofWarp[own] = value;
  bool any = _Inclusive || warp.thread_rank() > 0;
  if constexpr (!_Inclusive)
    value = warp.shfl_up(value, 1);
  tile.sync();
  for (unsigned back = 1; back <= warp.meta_group_rank(); ++back, any = true)
    value = any ? combine(ofWarp[own - back], value) : ofWarp[own - back];
  tile.sync();
  return any ? value : _T();
}
} // namespace __details

#define LANESCOPE_SCAN_OF_WARPS(name, inclusive)                                                   \
  template <unsigned _Size, typename _Parent, typename _T, typename _Combine = plus<_T>,           \
            typename = typename __lanescope::only_if<(_Size > warpSize)>::type>                    \
  LANESCOPE_DEVICE _T name(const thread_block_tile<_Size, _Parent>& tile, _T value,                \
                           _Combine combine = {}) {                                                \
    return __details::scan_warps<inclusive>(tile, value, combine);                                 \
  }
LANESCOPE_SCAN_OF_WARPS(inclusive_scan, true)
LANESCOPE_SCAN_OF_WARPS(exclusive_scan, false)

} // namespace cooperative_groups
