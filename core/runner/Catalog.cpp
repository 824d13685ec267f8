#include "core/runner/Catalog.h"

#include "core/runner/EngineRun.h"

namespace lanescope::runner {

Catalog::Catalog(QObject* parent) : QObject(parent) {
  connect(&process_, &QProcess::finished, this, [this] {
    QStringList passes;
    QStringList cpus;
    for (const QString& line :
         QString(process_.readAllStandardOutput()).split('\n', Qt::SkipEmptyParts))
      (line.startsWith("cpu ") ? cpus : passes).append(line.section(' ', 1));
    Q_EMIT ready(passes, cpus);
  });
}

Catalog::~Catalog() {
  stop();
}

void Catalog::stop() {
  const QSignalBlocker quiet(process_);
  process_.kill();
  process_.waitForFinished();
}

void Catalog::request(lit::Tool tool, const QString& triple) {
  const QStringList arguments{"catalog", triple};
  if (process_.program() == enginePath(tool) && process_.arguments() == arguments)
    return;
  stop();
  process_.start(enginePath(tool), arguments);
}

} // namespace lanescope::runner
