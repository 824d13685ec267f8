// File > Export, and the command line that opens the window as it is now.
#pragma once

#include "app/Saving.h"
#include "app/Session.h"
#include "views/lesson/LessonPane.h"

class QMenu;

namespace lanescope::app {

class ExportActions : public QObject {
public:
  ExportActions(Session& session, views::Cursor& cursor, const views::LessonPane& lesson,
                QMenu& menu, QWidget& window);

private:
  /// `prepare` is given the format, and takes from the window what the work will need.
  void add(QMenu& menu, const QString& title, const QString& name, const QStringList& formats,
           const std::function<Saving::Make(const QString&)>& prepare);
  /// Empty if the user thought better of it.
  QString askForPath(const QString& name, const QStringList& formats) const;
  QWidget& focusedPane() const;
  Saving::Make handoutOf(const lesson::Lesson& lesson) const;
  QString reopeningCommand() const;

  Session& session_;
  views::Cursor& cursor_;
  QWidget& window_;
};

} // namespace lanescope::app
