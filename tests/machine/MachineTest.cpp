// The simulator on programs that are built by hand, with no LLVM.
#include "core/simulator/Builder.h"
#include "core/simulator/Control.h"
#include "core/simulator/Grid.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

namespace lanescope::tests {
namespace {

using namespace simulator;

/// A kernel with one parameter, a buffer of words.
class Machine : public testing::Test {
protected:
  Location wordAt(Value index) { return {b_.setting(0, i64) + index.to(i64) * 4}; }

  std::vector<std::uint32_t> run(const launch::Shape& shape, std::size_t words) {
    b_.endLanes();
    b_.finish(program_.functions.front());
    const Region& buffer = *memory_.allocate(Region::Kind::Device, 4 * words);
    const auto pointer = std::bit_cast<std::array<std::byte, 8>>(buffer.start);
    Grid grid(program_, memory_, {shape, {pointer.begin(), pointer.end()}});
    ended_ = grid.run();
    std::vector<std::uint32_t> result(words);
    std::memcpy(result.data(), buffer.bytes.get(), buffer.size);
    return result;
  }

  /// Each lane in turn takes the lock in word 0, and counts in word 1.
  void takeLock() {
    const Label again = b_.newLabel();
    const Label gather = b_.newLabel();
    const Label held = b_.newLabel();
    const Value zero = b_.constant(i32, 0);
    b_.place(again);
    const Value old = b_.compareExchange(wordAt(zero), zero, zero.with(1));
    b_.addJump(branchHandler(), {held, gather}, isEqual(old, 0).name);
    b_.place(gather);
    b_.addJump(runRepeat, {again});
    b_.place(held);
    b_.store(wordAt(zero) + 4, b_.load(wordAt(zero) + 4, i32) + 1);
    b_.store(wordAt(zero), zero);
  }

  Program program_{
      .argumentBytes = 8, .functions = {{}}, .placeOf = [](Site) { return launch::Place(); }};
  Builder b_{program_};
  Memory memory_{1 << 20};
  bool ended_ = false;
};

TEST_F(Machine, ALaneThatSpinsLetsTheOthersGoOn) {
  program_.lanesTakeTurns = true;
  takeLock();
  EXPECT_THAT(run({{3, 1, 1}, {40, 1, 1}}, 2), testing::ElementsAre(0, 120));
  EXPECT_TRUE(ended_);
}

TEST_F(Machine, InLockStepTheLaneWithTheLockNeverGetsOn) {
  takeLock();
  EXPECT_THAT(run({.block = {2, 1, 1}}, 2), testing::ElementsAre(1, 0));
  EXPECT_FALSE(ended_);
}

TEST_F(Machine, WhatInactiveLanesHoldDecidesNoBranch) {
  const Value lane = b_.laneId();
  const Value vote = b_.fresh(i1);
  b_.assign(vote, ~lane); // As a row may be that another value had.
  b_.store(wordAt(lane), vote.as(i32));
  b_.where(lane.to(i1), [&] {
    b_.assign(vote, isEqual(lane, 3));
    b_.store(wordAt(lane), b_.ballot(vote).to(i32));
    return Values();
  });
  EXPECT_THAT(run({.block = {4, 1, 1}}, 4), testing::ElementsAre(~0U, 8, ~2U, 8));
}

TEST(Numbers, RoundOnceInEachDirection) {
  using enum Rounding;
  const long double justAboveATie = 1 + std::ldexp(1.0L, -11) + std::ldexp(1.0L, -60);
  EXPECT_EQ(launch::bitsOf(justAboveATie, f16), 0x3c01);
  EXPECT_EQ(launch::bitsOf(1 + std::ldexp(1.0L, -11), f16), 0x3c00);
  EXPECT_EQ(launch::bitsOf(-1e-30, f16, Down), 0x8001);
  EXPECT_EQ(launch::bitsOf(1e6, f16, TowardZero), 0x7bff);
  EXPECT_EQ(launch::bitsOf(65520, f16), 0x7c00);
  EXPECT_EQ(launch::bitsOf(257, bf16, Up), 0x4381);
}

} // namespace
} // namespace lanescope::tests
