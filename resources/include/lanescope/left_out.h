// What stands in for host code that does not compile. The device can use none of it, so clang
// objects if what was left out was not host code after all.
#pragma once
#pragma clang system_header

__attribute__((host)) void __lanescope_left_out();

struct __lanescope_left_value {
  __attribute__((host)) __lanescope_left_value();
  template <typename _T>
  __attribute__((host)) __lanescope_left_value(const _T&);
  template <typename _T>
  __attribute__((host)) operator _T&() const;
  char __taken;
};

// A PyTorch extension launches its templates through these, once for each type. Without PyTorch,
// the types are those that every form has.
#if !__has_include(<ATen/Dispatch.h>)
#define AT_DISPATCH_FLOATING_TYPES(type, name, ...)                                                \
  {                                                                                                \
    typedef float scalar_t;                                                                        \
    (__VA_ARGS__)();                                                                               \
  }                                                                                                \
  {                                                                                                \
    typedef double scalar_t;                                                                       \
    (__VA_ARGS__)();                                                                               \
  }
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(first, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(first, second, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#endif
