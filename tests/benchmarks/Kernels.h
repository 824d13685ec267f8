// The launches of tests/inputs/run/kernels.cl, for Lanescope and for Oclgrind. A size counts blocks
// along each axis that the kernel has.
#pragma once

#include <QStringList>
#include <vector>

namespace lanescope::tests {

struct SimulatedKernel {
  double work(int size) const;
  QStringList launch(int size) const;
  /// A file for oclgrind-kernel.
  QByteArray forOclgrind(const QString& source, int size) const;

  const char* name = "";
  const char* unit = "";
  /// Of floats, or else of ints. Each has an element for each thread.
  int buffers = 1;
  bool ofFloats = false;
  /// It has two axes, and takes their length as its last argument.
  bool isSquare = false;
  int smallSize = 0;
  int largeSize = 0;
};

std::vector<SimulatedKernel> simulatedKernels();

} // namespace lanescope::tests
