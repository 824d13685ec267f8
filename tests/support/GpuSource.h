// What the tests of GPU source share.
#pragma once

#include "tests/support/Programs.h"

namespace lanescope::tests {

/// Whether clang finds CUDA's SDK.
bool hasCuda();

/// The folder of the headers that stand in for an SDK.
QString ownHeaders();

/// The kernels of `show --json`, sorted, demangled, and without parameters, blanks or lambdas.
QStringList kernelsIn(const Json& shown);

} // namespace lanescope::tests
