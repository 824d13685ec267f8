// File > Export, and the command line that opens the window as it is now.
#pragma once

#include "app/Session.h"
#include "views/shared/Picture.h"

class QMenu;

namespace lanescope::app {

class ShareActions : public QObject {
public:
  ShareActions(Session& session, views::Cursor& cursor, QMenu& menu, QWidget& window);

private:
  /// `write` is given the path, and returns why it failed or nothing.
  void add(QMenu& menu, const QString& title, const QString& name, const QStringList& suffixes,
           const std::function<QString(const QString&)>& write);
  QString writeReport(const QString& path) const;
  views::Picture focusedPane() const;
  QString reopeningCommand() const;

  Session& session_;
  views::Cursor& cursor_;
  QWidget& window_;
};

} // namespace lanescope::app
