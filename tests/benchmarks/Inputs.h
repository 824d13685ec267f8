// Generated modules of any size. The same size gives the same text.
#pragma once

#include <QByteArray>

namespace lanescope::tests {

/// One kernel in twenty, and helpers in layers that each call two of the next.
QByteArray callGraphOf(int functions);

/// Four kernels with cluster dims, and helpers that are each called by some of those before them.
QByteArray randomCallGraphOf(int functions, unsigned seed);

/// A kernel for which gfx900 has no instruction, to add to an AMDGPU module.
QByteArray unselectableKernel();

/// One kernel, with a divergent branch around every fiftieth instruction.
QByteArray functionOf(int instructions);

/// One kernel with that many divergent branches to its last block, whose phi is %r.
QByteArray exitsOf(int exits);

/// One kernel with that many loops in a row, each with something to hoist.
QByteArray loopsOf(int loops);

/// 150 functions with that many calls among them.
QByteArray tangleOf(int calls);

/// A CUDA program that launches each of its kernels, which have a dozen lines each.
QByteArray programOf(int kernels);

/// MLIR functions with a loop each.
QByteArray mlirModuleOf(int functions);

} // namespace lanescope::tests
