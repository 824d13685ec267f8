// Asks the engine, without blocking, which passes and CPUs a triple has.
#pragma once

#include "core/plan/Invocation.h"

#include <QProcess>

namespace lanescope::runner {

class Catalog : public QObject {
  Q_OBJECT
public:
  explicit Catalog(QObject* parent = nullptr);
  ~Catalog() override;

  /// Does nothing if that is what was asked for last.
  void request(plan::Tool tool, const QString& triple);

Q_SIGNALS:
  void ready(const QStringList& passes, const QStringList& cpus);

private:
  void stop();

  QProcess process_;
  std::optional<std::pair<plan::Tool, QString>> asked_;
};

} // namespace lanescope::runner
