// A file that is made and saved in the background, and the small dialog that shows how far that has
// got. The window stays usable meanwhile. Cancel, or closing the window, leaves the old file alone.
#pragma once

#include "core/job/Job.h"

#include <QProgressDialog>
#include <QTimer>

namespace lanescope::app {

/// Deletes itself when it is done or cancelled.
class Saving : public QProgressDialog {
  Q_OBJECT

public:
  /// Runs on another thread, and may tell its argument how far it has got, from 0 to 1.
  using Make = std::function<QByteArray(const std::function<void(double)>&)>;

  /// It begins once `isReady`.
  Saving(QWidget& window, QString path, Make make, std::function<bool()> isReady);

  bool busy() const { return waiting_.isActive() || job_.busy(); }

Q_SIGNALS:
  void failed(const QString& reason);

private:
  void begin();

  QString path_;
  Make make_;
  QTimer waiting_;
  job::Job job_;
};

/// files::save() on this thread. Returns why it failed, or nothing.
QString trySave(const QString& path, QByteArrayView bytes);

} // namespace lanescope::app
