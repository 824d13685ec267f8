// Live registers along one function: VGPRs above and SGPRs below, with loops, spills, the peaks and
// the numbers at which occupancy drops.
#pragma once

#include "core/target/Occupancy.h"

#include <QWidget>

namespace lanescope::views {

class PressureChart : public QWidget {
  Q_OBJECT

public:
  PressureChart();

  /// `absence` is shown in place of a body that does not say what is live.
  void load(trace::Body body, const trace::Target& target, const QString& absence);
  void setMarked(std::vector<std::uint32_t> positions);

  /// Where an instruction's count of one file is drawn.
  QPointF pointOf(std::uint32_t position, bool scalar) const;

Q_SIGNALS:
  void picked(std::uint32_t position);

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool event(QEvent* event) override;

private:
  std::uint32_t countAt(std::uint32_t position, bool scalar) const;
  QRectF plotOf(bool scalar) const;
  double xOf(double position) const;
  double yOf(double count, bool scalar) const;
  /// A peak, if the point is near one.
  std::uint32_t positionAt(QPointF point) const;
  void paintFile(QPainter& painter, bool scalar) const;
  void paintLimits(QPainter& painter) const;
  void paintLoopsAndSpills(QPainter& painter) const;

  trace::Body body_;
  std::vector<std::uint32_t> depths_;
  std::vector<target::VgprLimit> limits_;
  std::optional<trace::Registers> peak_;
  /// The count at the top of each plot.
  trace::Registers top_;
  std::vector<std::uint32_t> marked_;
  QString absence_;
};

} // namespace lanescope::views
