#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/listing/Columns.h"

#include <QPainter>

namespace lanescope::views {
namespace {

using namespace trace;
using diff::Line;

/// A number and a bar, so that the column is a chart down the function.
class LiveColumn : public Column {
public:
  explicit LiveColumn(bool scalar) : scalar_(scalar) {}

  QString heading() const override { return scalar_ ? "sgpr" : "vgpr"; }
  QString meaning() const override {
    return scalar_ ? "Live SGPRs. The peak is in bold"
                   : "Live VGPRs. The peak is in bold, and past each tick one wave fewer fits";
  }
  Qt::Alignment alignment() const override { return scalar_ ? Qt::AlignRight : Qt::AlignLeft; }
  Rank rank() const override { return Rank::Detail; }
  bool tells(const Line& line) const override { return line.live.has_value(); }
  int characters() const override { return scalar_ ? 5 : 14; }

  QString text(const Cell& cell) const override {
    return cell.line.live ? QString::number(countIn(*cell.line.live)) : QString();
  }

  QString toolTip(const Cell& cell) const override {
    if (!cell.line.live)
      return {};
    const std::uint32_t count = countIn(*cell.line.live);
    QString tip =
        counted(count, scalar_ ? "live SGPR" : "live VGPR") + (isPeak(cell) ? ", the peak" : "");
    if (cell.line.live->agprs > 0 && !scalar_)
      tip += ", and " + counted(cell.line.live->agprs, "AGPR");
    const auto& limits = cell.registers.limits;
    if (const auto limit = std::ranges::lower_bound(limits, count, {}, &target::VgprLimit::vgprs);
        !scalar_ && limit != limits.end())
      tip += QString("\nUp to %1 allow %2").arg(limit->vgprs).arg(counted(limit->waves, "wave"));
    return tip;
  }

  void paint(QPainter& painter, const QRect& box, const Cell& cell) const override {
    if (!cell.line.live)
      return;
    const Theme& theme = Theme::current();
    const QColor hue = theme.colourOf(scalar_ ? text::Token::Kind::ScalarRegister
                                              : text::Token::Kind::VectorRegister);
    const int digits = scalar_ ? box.width() : box.width() * 4 / 14;
    const QRectF room = scalar_ ? box : box.adjusted(digits, 0, -3, 0);
    const double unit = room.width() / std::max(countIn(cell.registers.peak), 8U);
    painter.fillRect(QRectF(room.topLeft(), QSizeF(unit * countIn(*cell.line.live), room.height())),
                     theme.tint(hue, scalar_        ? 0.14
                                     : isPeak(cell) ? 0.62
                                                    : 0.28));
    for (const target::VgprLimit& limit : cell.registers.limits)
      if (const double x = room.left() + unit * limit.vgprs; !scalar_ && x < room.right())
        painter.fillRect(QRectF(qRound(x), room.top(), 1, room.height()),
                         theme.tint(theme.text, 0.3));

    QFont font = painter.font();
    font.setBold(isPeak(cell));
    painter.setFont(font);
    painter.setPen(isPeak(cell) ? hue : theme.dim);
    letter(painter, QRect(box.left(), box.top(), digits - 3, box.height()), Qt::AlignRight,
           text(cell));
  }

private:
  std::uint32_t countIn(Registers live) const { return scalar_ ? live.sgprs : live.vgprs; }
  bool isPeak(const Cell& cell) const {
    return countIn(cell.line.live.value_or(Registers())) == countIn(cell.registers.peak);
  }

  bool scalar_;
};

class SpillColumn : public Column {
public:
  QString heading() const override { return "spill"; }
  QString meaning() const override {
    return "↓ is a spill and ↑ a reload. The number is its loop depth";
  }
  Qt::Alignment alignment() const override { return Qt::AlignHCenter; }
  Rank rank() const override { return Rank::Everywhere; }
  bool tells(const Line& line) const override { return line.spill != Spill::None; }
  bool warns(const Cell& cell) const override { return cell.line.loopDepth > 0; }

  QString text(const Cell& cell) const override {
    return !tells(cell.line) ? QString()
                             : (cell.line.spill == Spill::Store ? "↓" : "↑") +
                                   QString::number(cell.line.loopDepth);
  }

  QString toolTip(const Cell& cell) const override {
    if (!tells(cell.line))
      return {};
    return (cell.line.spill == Spill::Store ? "A spill" : "A reload") +
           (warns(cell) ? QString(", at loop depth %1").arg(cell.line.loopDepth)
                        : ", outside any loop");
  }

  void paint(QPainter& painter, const QRect& box, const Cell& cell) const override {
    if (!tells(cell.line))
      return;
    const Theme& theme = Theme::current();
    const QColor hue = warns(cell) ? theme.removed : theme.dim;
    const QRectF pill = QRectF(box).adjusted(4.5, 2.5, -2.5, -1.5);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.tint(hue, 0.18));
    painter.drawRoundedRect(pill, 3, 3);
    painter.setFont(scaledFont(0.85, warns(cell)));
    painter.setPen(hue);
    letter(painter, pill, Qt::AlignHCenter, text(cell));
  }
};

} // namespace

std::span<const Column* const> machineColumns() {
  static const LiveColumn vgprs(false);
  static const LiveColumn sgprs(true);
  static const SpillColumn spills;
  static const std::array<const Column*, 3> all{&vgprs, &sgprs, &spills};
  return all;
}

} // namespace lanescope::views
