#include "app/Saving.h"

#include "core/files/Save.h"
#include "core/job/Slots.h"

#include <QFile>
#include <QFileInfo>
#include <QLabel>

namespace lanescope::app {

using namespace std::chrono_literals;

Saving::Saving(QWidget& window, QString path, Make make, std::function<bool()> isReady)
    : QProgressDialog(&window), path_(std::move(path)), make_(std::move(make)) {
  setWindowTitle("Export");
  auto* label = new QLabel("Writing " + QFileInfo(path_).fileName() + "…");
  label->setTextFormat(Qt::PlainText);
  setLabel(label);
  setAttribute(Qt::WA_QuitOnClose, false);
  setAttribute(Qt::WA_ShowWithoutActivating);
  setAutoReset(false);
  setRange(0, 0);
  setMinimumDuration(400);
  setValue(0);
  job::listen(this, &QProgressDialog::canceled, this, [this] {
    waiting_.stop();
    job_.cancel();
    deleteLater();
  });
  job::listen(&waiting_, &QTimer::timeout, this, [this, isReady = std::move(isReady)] {
    waiting_.setInterval(50ms);
    if (isReady())
      begin();
  });
  waiting_.start(0ms);
}

void Saving::begin() {
  constexpr int whole = 1000;
  waiting_.stop();
  job_.start([this, path = path_, make = std::move(make_)](const std::stop_token&,
                                                           const job::Job::Post& post) {
    QString failure;
    try {
      failure = trySave(path, make([&](double done) {
                          post([this, done] {
                            setMaximum(whole);
                            setValue(static_cast<int>(done * whole));
                          });
                        }));
    } catch (const std::exception& error) { // If it was cancelled, nobody hears of it.
      failure = QString("Cannot export: ") + error.what();
    }
    return [this, failure] {
      reset();
      deleteLater();
      if (!failure.isEmpty())
        Q_EMIT failed(failure);
    };
  });
}

QString trySave(const QString& path, QByteArrayView bytes) try {
  files::save(QFile::encodeName(path).toStdString(), {bytes.begin(), bytes.end()});
  return {};
} catch (const std::system_error& error) {
  return error.what();
}

} // namespace lanescope::app
