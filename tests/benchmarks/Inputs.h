// Generated modules of any size. The same size gives the same text.
#pragma once

#include <QByteArray>

namespace lanescope::tests {

/// One kernel in twenty, and helpers in layers that each call two of the next.
QByteArray callGraphOf(int functions);

/// One kernel, with a divergent branch around every fiftieth instruction.
QByteArray functionOf(int instructions);

/// MLIR functions with a loop each.
QByteArray mlirModuleOf(int functions);

} // namespace lanescope::tests
