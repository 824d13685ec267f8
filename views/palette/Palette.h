// A box in which a few typed letters reach any action, function or step.
#pragma once

#include "views/common/Cursor.h"

#include <QDialog>
#include <QPointer>

class QLineEdit;
class QTreeWidget;

namespace lanescope::views {

/// Deletes itself when it is closed.
class Palette : public QDialog {
public:
  struct Command {
    /// Such as "View › Theme › Dark".
    QString title;
    QPointer<QAction> action;
  };

  Palette(QWidget& window, Cursor& cursor, std::vector<Command> commands);

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void list();
  void listCommands(const QStringList& words);
  void listFunctions(const QStringList& words);
  void listSteps(const QStringList& words);
  void addStep(trace::StepIndex step);
  void add(const QString& title, const QString& aside, std::function<void()> act);
  void run();

  Cursor& cursor_;
  std::vector<Command> commands_;
  QLineEdit* field_;
  QTreeWidget* list_;
  /// For each row.
  std::vector<std::function<void()>> acts_;
};

} // namespace lanescope::views
