// A trace is read piece by piece, so damage to one may come to light in any pane. That must be a
// message, and not the end of the window.
#pragma once

#include <QApplication>
#include <functional>

namespace lanescope::app {

class Application : public QApplication {
public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    try {
      return QApplication::notify(receiver, event);
    } catch (const std::exception& error) {
      failed(QString("This cannot be shown: ") + error.what());
      return true;
    }
  }

  std::function<void(const QString&)> failed;
};

} // namespace lanescope::app
