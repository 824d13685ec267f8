#include "tests/support/GpuSource.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace lanescope::tests {

bool hasCuda() {
  return llvmTool("clang", {"-x", "cuda", "--offload-device-only", "--offload-arch=sm_90", "-S",
                            "-###", "-"})
             .status == 0;
}

QString ownHeaders() {
  return QCoreApplication::applicationDirPath() + "/include";
}

QStringList kernelsIn(const Json& shown) {
  QByteArray symbols;
  for (const Json& function : shown["functions"])
    if (function["kernel"].get<bool>())
      symbols += function["name"].get<std::string>().c_str() + QByteArray("\n");
  QStringList kernels;
  for (const QString& name : QString::fromStdString(llvmTool("llvm-cxxfilt", {}, symbols).out)
                                 .split('\n', Qt::SkipEmptyParts))
    kernels << name.section('(', 0, 0).remove(
        QRegularExpression("void | |<.*'lambda'|(?<=\\d)u(?=[,>])"));
  kernels.sort();
  return kernels;
}

} // namespace lanescope::tests
