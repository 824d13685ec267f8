// A copy that a group's threads share. It is done at once, so waiting for it is the group's
// barrier.
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups {

template <typename _Group, typename _T>
LANESCOPE_DEVICE void memcpy_async(const _Group& group, _T* to, size_t room, const _T* from,
                                   size_t count) {
  for (size_t i = group.thread_rank(); i < min(room, count); i += group.size())
    to[i] = from[i];
}
template <typename _Group>
LANESCOPE_DEVICE void memcpy_async(const _Group& group, void* to, const void* from, size_t bytes) {
  memcpy_async(group, (char*)to, bytes, (const char*)from, bytes);
}

template <typename _Group>
LANESCOPE_DEVICE void wait(const _Group& group) {
  group.sync();
}
template <unsigned _Pending, typename _Group>
LANESCOPE_DEVICE void wait_prior(const _Group& group) {
  group.sync();
}

} // namespace cooperative_groups
