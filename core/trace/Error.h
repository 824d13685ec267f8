#pragma once

#include <stdexcept>
#include <string>

namespace lanescope::trace {

/// A trace could not be read or written.
class TraceError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

inline TraceError damaged(const std::string& how) {
  return TraceError("the trace is damaged: " + how);
}

} // namespace lanescope::trace
