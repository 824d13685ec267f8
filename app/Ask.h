#pragma once

#include <QMessageBox>

namespace lanescope::app {

/// Shows the text as plain text, and returns the button that was pressed.
inline int ask(QWidget& window, const QString& text, QMessageBox::StandardButtons buttons) {
  QMessageBox box(QMessageBox::Warning, "Lanescope", text, buttons, &window);
  box.setTextFormat(Qt::PlainText);
  return box.exec();
}

} // namespace lanescope::app
