#include "tests/benchmarks/Kernels.h"

namespace lanescope::tests {
namespace {

constexpr int tile = 16;
constexpr int blockThreads = tile * tile;

} // namespace

std::vector<SimulatedKernel> simulatedKernels() {
  return {{"multiply", "multiply-adds", 3, true, true, 8, 64},
          {"collatz", "threads", 1, false, false, 16, 8192},
          {"histogram", "threads", 1, false, false, 512, 131072},
          {"triad", "threads", 3, true, false, 512, 131072}};
}

double SimulatedKernel::work(int size) const {
  const double side = 1.0 * tile * size;
  return isSquare ? side * side * side : side * tile;
}

QStringList SimulatedKernel::launch(int size) const {
  const QString blocks = QString::number(size);
  QStringList words{"--kernel", name,
                    "--grid",   isSquare ? blocks + ',' + blocks : blocks,
                    "--block",  isSquare ? "16,16" : "256"};
  const int threads = blockThreads * size * (isSquare ? size : 1);
  for (int buffer = 0; buffer < buffers; ++buffer)
    words << "--arg"
          << QString("%1[%2]=%3").arg(ofFloats ? "f32" : "i32").arg(threads).arg(ofFloats ? 1 : 0);
  return isSquare ? words << "--arg" << QString::number(tile * size) : words;
}

QByteArray SimulatedKernel::forOclgrind(const QString& source, int size) const {
  QString text = source + '\n' + name + '\n' +
                 (isSquare ? QString("%1 %1 1\n16 16 1\n").arg(tile * size)
                           : QString("%1 1 1\n256 1 1\n").arg(blockThreads * size));
  for (int buffer = 0; buffer < buffers; ++buffer)
    text += QString("<size=%1 fill=%2>\n")
                .arg(4 * blockThreads * size * (isSquare ? size : 1))
                .arg(ofFloats ? 1 : 0);
  return (isSquare ? text + QString("<size=4> %1\n").arg(tile * size) : text).toUtf8();
}

} // namespace lanescope::tests
