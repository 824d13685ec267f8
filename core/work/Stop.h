// Lets long work be stopped without passing a token through every call. Whoever starts the work
// names the token for its thread, and loops that can run long call checkStop().
//
//   const work::StopScope scope(token);
//   explain::whyValue(...); // Throws work::Stopped soon after a stop is asked for.
#pragma once

#include <exception>
#include <stop_token>

namespace lanescope::work {

/// Not a runtime_error, so that code which turns failures into messages lets it pass.
class Stopped : public std::exception {
public:
  const char* what() const noexcept override { return "cancelled"; }
};

class StopScope {
public:
  explicit StopScope(std::stop_token token);
  ~StopScope();
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;

private:
  std::stop_token outer_;
};

/// This thread's. Outside any scope it never stops.
const std::stop_token& stopToken();

inline void checkStop() {
  if (stopToken().stop_requested())
    throw Stopped();
}

} // namespace lanescope::work
