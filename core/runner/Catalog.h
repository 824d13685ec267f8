// Asks the engine, without blocking, which passes and CPUs a triple has.
#pragma once

#include "core/lit/Invocation.h"

#include <QProcess>

namespace lanescope::runner {

class Catalog : public QObject {
  Q_OBJECT
public:
  explicit Catalog(QObject* parent = nullptr);
  ~Catalog() override;

  /// Does nothing if that is what was asked for last.
  void request(lit::Tool tool, const QString& triple);

Q_SIGNALS:
  void ready(const QStringList& passes, const QStringList& cpus);

private:
  void stop();

  QProcess process_;
};

} // namespace lanescope::runner
