#include "tests/fuzz/Target.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  lanescope::tests::feed({data, size});
  return 0;
}
