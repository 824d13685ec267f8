#include "core/job/Slots.h"

namespace lanescope::job {

Failures& Failures::instance() {
  static Failures only;
  return only;
}

void Failures::report(const std::exception& error) {
  Q_EMIT instance().failed(QString::fromUtf8(error.what()));
}

} // namespace lanescope::job
