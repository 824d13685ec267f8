#include "app/MainWindow.h"
#include "app/cli/Commands.h"

#include <QApplication>

namespace lanescope::app {

ExitStatus runWindow(const Options& options) {
  views::Appearance appearance(savedAppearance());
  MainWindow window(appearance);
  window.show();
  if (!options.file.empty())
    window.files().open(QString::fromStdString(options.file), options.request, options.position,
                        QString::fromStdString(options.part));
  QApplication::exec();
  return ExitStatus::Done;
}

} // namespace lanescope::app
