// One line of plain text that gives way when room is short, and then shows whole in its tooltip.
#pragma once

#include <QLabel>

namespace lanescope::views {

class ElidedLabel : public QLabel {
public:
  explicit ElidedLabel(const QString& name, QPalette::ColorRole role = QPalette::WindowText);

  QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
};

} // namespace lanescope::views
