// Where the dialogs for opening and saving start.
#pragma once

#include <QDir>
#include <QStandardPaths>

namespace lanescope::app {

/// That of the first of these files whose folder is still there. Otherwise the one that Lanescope
/// was started in or, if a desktop started it in the root or the home folder, the user's documents.
inline QDir folderNear(const QStringList& files) {
  for (const QString& file : files)
    if (const QFileInfo info(file); !file.isEmpty() && !file.startsWith(':') && info.dir().exists())
      return info.absoluteDir();
  if (!QDir::current().isRoot() && QDir::current() != QDir::home())
    return QDir::current();
  const QDir documents(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation));
  return documents.exists() ? documents : QDir::home();
}

} // namespace lanescope::app
