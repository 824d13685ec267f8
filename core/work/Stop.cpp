#include "core/work/Stop.h"

#include <utility>

namespace lanescope::work {
namespace {

thread_local std::stop_token current;

} // namespace

StopScope::StopScope(std::stop_token token) : outer_(std::exchange(current, std::move(token))) {}

StopScope::~StopScope() {
  current = std::move(outer_);
}

const std::stop_token& stopToken() {
  return current;
}

} // namespace lanescope::work
