// Does for event handlers, such as those that paint, what core/job/Slots.h does for slots.
#pragma once

#include "core/job/Slots.h"

#include <QApplication>

namespace lanescope::app {

class Application : public QApplication {
public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    try {
      return QApplication::notify(receiver, event);
    } catch (const std::exception& error) {
      job::Failures::report(error);
      return true;
    }
  }
};

} // namespace lanescope::app
