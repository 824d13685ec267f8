#pragma once

#include <chrono>

namespace lanescope::engine {

class Stopwatch {
public:
  float seconds() const {
    return std::chrono::duration<float>(std::chrono::steady_clock::now() - start_).count();
  }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace lanescope::engine
