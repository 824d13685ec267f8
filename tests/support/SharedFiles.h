// Lists the outside cases and corpus.
#pragma once

#include "tests/support/Programs.h"

#include <QDirIterator>

namespace lanescope::tests {

/// At any depth under a sharedPath() that exists, sorted.
inline QStringList sharedFiles(const QString& folder, const QStringList& patterns) {
  QStringList files;
  for (QDirIterator each(sharedPath(folder), patterns, QDir::Files, QDirIterator::Subdirectories);
       each.hasNext();)
    files << each.next();
  files.sort();
  return files;
}

} // namespace lanescope::tests
