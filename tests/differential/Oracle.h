// Holds a run of Lanescope against what opt itself prints for the same file and flags.
#pragma once

#include "tests/support/Programs.h"

namespace lanescope::tests {

/// What was compared, so that a test can tell that it was something.
struct Compared {
  bool accepted = false;
  std::size_t steps = 0;
  std::size_t changedSteps = 0;
  std::size_t instructions = 0;
  /// Runs on whose result opt's own printers fail, so that no fact could be compared.
  std::size_t unprinted = 0;
};

/// Expects the same final IR, the same steps with the same module after each, and the same
/// divergence and costs at the end. Where opt fails, expects only that Lanescope fails too.
///
/// opt's dumps grow as steps times module size. Past `mostDumpBytes` the steps are not compared.
Compared expectSameAsOpt(const QString& file, const plan::Invocation& invocation,
                         std::size_t mostDumpBytes = std::numeric_limits<std::size_t>::max());

/// Expects the divergence and costs of every function at a step to be what opt prints for that
/// step's module. Returns the number of instructions.
std::size_t expectSameFacts(const QString& file, const plan::Invocation& invocation,
                            const QString& step);

} // namespace lanescope::tests
