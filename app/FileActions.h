// The File menu: opening, recent files and saving. It asks before unsaved edits would be lost.
#pragma once

#include "app/Session.h"

#include <QMenu>

namespace lanescope::app {

class FileActions : public QObject {
public:
  FileActions(Session& session, QMenu& menu, QWidget& window);

  QAction* openAction() const { return open_; }
  void browse();
  void open(const QString& file);
  /// Whether there are no unsaved edits, or the user has saved them or let them go.
  bool mayLeave();

private:
  bool save(bool askForName);
  void remember();

  Session& session_;
  QWidget& window_;
  QAction* open_;
};

QStringList recentFiles();

} // namespace lanescope::app
