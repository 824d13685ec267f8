#include "app/Application.h"
#include "app/MainWindow.h"
#include "app/cli/Commands.h"

#include <QApplication>
#include <QScopedValueRollback>

namespace lanescope::app {

ExitStatus runWindow(const Options& options) {
  views::Appearance appearance(savedAppearance());
  MainWindow window(appearance);
  const QScopedValueRollback reporting(
      static_cast<Application*>(qApp)->failed, {[&window](const QString& message) {
        QMetaObject::invokeMethod(
            &window, [&window, message] { Q_EMIT window.session().refused(message); },
            Qt::QueuedConnection);
      }});
  window.show();
  if (!options.attribute.empty())
    window.cursor().setColouring({.attribute = options.attribute});
  if (!options.file.empty())
    window.files().open(QString::fromStdString(options.file), options.request, options.position,
                        QString::fromStdString(options.part));
  QApplication::exec();
  return ExitStatus::Done;
}

} // namespace lanescope::app
