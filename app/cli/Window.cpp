#include "app/MainWindow.h"
#include "app/cli/Commands.h"

#include <QApplication>

namespace lanescope::app {

ExitStatus runWindow(const Options& options) {
  views::Appearance appearance(savedAppearance());
  MainWindow window(appearance);
  if (!options.file.empty())
    window.session().open(QString::fromStdString(options.file), options.request, options.position);
  window.show();
  QApplication::exec();
  return ExitStatus::Done;
}

} // namespace lanescope::app
