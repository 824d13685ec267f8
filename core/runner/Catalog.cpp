#include "core/runner/Catalog.h"

#include "core/job/Slots.h"
#include "core/protocol/Protocol.h"
#include "core/runner/EngineRun.h"

namespace lanescope::runner {

Catalog::Catalog(QObject* parent) : QObject(parent) {
  job::listen(&process_, &QProcess::finished, this, [this] {
    if (process_.exitStatus() != QProcess::NormalExit || process_.exitCode() != 0)
      return Q_EMIT ready({}, {});
    const protocol::Catalog catalog =
        protocol::decodeCatalog(process_.readAllStandardOutput().toStdString());
    const auto list = [](const std::vector<std::string>& names) {
      QStringList all;
      std::ranges::transform(names, std::back_inserter(all), QString::fromStdString);
      return all;
    };
    Q_EMIT ready(list(catalog.passes), list(catalog.cpus));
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

void Catalog::request(plan::Tool tool, const QString& triple) {
  if (const std::pair question(tool, triple); std::exchange(asked_, question) == question)
    return;
  stop();
  process_.start(enginePath(tool), {protocol::serveWord});
  if (process_.state() != QProcess::NotRunning)
    process_.write(QByteArray::fromStdString(
        protocol::encode(protocol::Question{.catalogOf = triple.toStdString()})));
}

} // namespace lanescope::runner
