// What to run: the whole program with its arguments, or one kernel with a value for each parameter.
#pragma once

#include "views/common/Cursor.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace lanescope::views {

class LaunchForm : public QWidget {
  Q_OBJECT

public:
  explicit LaunchForm(Cursor& cursor);

  /// It belongs in a header.
  QComboBox* chooser() const { return chooser_; }
  /// Asks for the run. Throws std::exception, with a message, for a field that cannot be read.
  void submit();

Q_SIGNALS:
  void submitted();

private:
  /// Null for the whole program.
  const launch::Form* chosen() const;
  void offer();
  void layOut();
  void addField(const QString& label, const QString& key, const QString& guess, const QString& tip);
  std::string textOf(const QString& key) const;

  Cursor& cursor_;
  QComboBox* chooser_;
  QFormLayout* rows_;
  std::vector<launch::Form> forms_;
  bool hasProgram_ = false;
  /// By kernel and field. What the user has typed outlasts edits of the source.
  std::map<QString, QString> typed_;
  std::map<QString, QLineEdit*> fields_;
};

} // namespace lanescope::views
