// A test over the corpus says how much it compared, so that it cannot quietly come to compare less.
#pragma once

#include <gtest/gtest.h>

#include <QtGlobal>
#include <iostream>

namespace lanescope::tests {

/// More of them can be asked for by hand.
inline unsigned seedsOr(unsigned usual) {
  return std::max<unsigned>(qEnvironmentVariableIntValue("LANESCOPE_SEEDS"), usual);
}

/// `least` is the count with LLVM 22.1.8. It rises with the corpus, and is never lowered to pass.
inline void expectCompared(const char* what, std::size_t count, std::size_t least) {
  std::cout << "compared " << count << ' ' << what << '\n';
  EXPECT_GE(count, least) << what;
}

} // namespace lanescope::tests
