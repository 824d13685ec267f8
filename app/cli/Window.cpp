#include "app/LimitsDialog.h"
#include "app/MainWindow.h"
#include "app/cli/Commands.h"
#include "core/job/Slots.h"

#include <QApplication>

namespace lanescope::app {

ExitStatus runWindow(const Options& options) {
  views::Appearance appearance(savedAppearance());
  MainWindow window(appearance);
  // Queued, since a failure may come in the middle of painting.
  job::listen(
      &job::Failures::instance(), &job::Failures::failed, &window,
      [&window](const QString& reason) {
        Q_EMIT window.session().refused("This cannot be shown: " + reason);
      },
      Qt::QueuedConnection);
  window.session().setLimits(savedLimits(options.request.limits));
  window.show();
  if (!options.attribute.empty())
    window.colourBy({.attribute = options.attribute});
  if (!options.file.empty())
    window.files().open(QString::fromStdString(options.file), options.request, options.position,
                        QString::fromStdString(options.part));
  QApplication::exec();
  return ExitStatus::Done;
}

} // namespace lanescope::app
