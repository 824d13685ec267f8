#include "views/common/FlatStyle.h"

#include "views/common/Lettering.h"
#include "views/common/Theme.h"

#include <QPainter>
#include <QStyleOption>
#include <QTreeView>

namespace lanescope::views {
namespace {

constexpr int shortestHandle = 28;

void underline(QPainter& painter, const QRect& box, const QColor& colour, int thickness = 1) {
  painter.fillRect(box.adjusted(0, box.height() - thickness, 0, 0), colour);
}

/// A scroll bar has no arrows, so its handle runs the whole length.
QRect partOfScrollBar(const QStyleOptionSlider& bar, QStyle::SubControl part) {
  const bool lies = bar.orientation == Qt::Horizontal;
  const int length = lies ? bar.rect.width() : bar.rect.height();
  const double share =
      bar.pageStep / std::max(static_cast<double>(bar.maximum) - bar.minimum + bar.pageStep, 1.0);
  const int handle = std::min(std::max(qRound(share * length), shortestHandle), length);
  const int start = QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition,
                                                    length - handle, bar.upsideDown);
  const auto stretch = [&](int from, int to) {
    return lies ? QRect(from, 0, to - from, bar.rect.height())
                : QRect(0, from, bar.rect.width(), to - from);
  };
  switch (part) {
  case QStyle::SC_ScrollBarGroove:
    return stretch(0, length);
  case QStyle::SC_ScrollBarSubPage:
    return stretch(0, start);
  case QStyle::SC_ScrollBarSlider:
    return stretch(start, start + handle);
  case QStyle::SC_ScrollBarAddPage:
    return stretch(start + handle, length);
  default:
    return {};
  }
}

} // namespace

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option,
                           const QWidget* widget) const {
  switch (metric) {
  case PM_ScrollBarExtent:
    return 11;
  case PM_DockWidgetSeparatorExtent:
    return 1;
  case PM_ToolBarItemSpacing:
  case PM_ToolTipLabelFrameWidth:
    return 3;
  case PM_HeaderMargin:
    return 4;
  case PM_TabBarTabOverlap:
  case PM_TabBarBaseOverlap:
  case PM_TabBarTabShiftVertical:
    return 0;
  default:
    return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* answer) const {
  // A list that scrolls, and not one as tall as the screen.
  return hint == SH_ComboBox_Popup ? 0 : QProxyStyle::styleHint(hint, option, widget, answer);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option,
                                  const QSize& contents, const QWidget* widget) const {
  const QSize usual = QProxyStyle::sizeFromContents(type, option, contents, widget);
  if (type == CT_ItemViewItem && qobject_cast<const QTreeView*>(widget))
    return usual + QSize(0, 4);
  return type == CT_TabBarTab ? QSize(usual.width(), option->fontMetrics.height() + 12) : usual;
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option,
                                SubControl part, const QWidget* widget) const {
  const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
  return control == CC_ScrollBar && bar
             ? partOfScrollBar(*bar, part)
             : QProxyStyle::subControlRect(control, option, part, widget);
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option,
                              QPainter* painter, const QWidget* widget) const {
  const Theme& theme = Theme::current();
  const QRect& box = option->rect;
  switch (element) {
  case PE_IndicatorDockWidgetResizeHandle:
    return painter->fillRect(box, theme.rule);
  case PE_FrameTabBarBase:
  case PE_FrameMenu:
    return;
  case PE_PanelScrollAreaCorner:
    return painter->fillRect(box, theme.base);
  case PE_PanelStatusBar:
    return painter->fillRect(box.left(), box.top(), box.width(), 1, theme.rule);
  case PE_PanelMenu:
  case PE_PanelTipLabel:
    painter->fillRect(box, theme.rule);
    return painter->fillRect(box.adjusted(1, 1, -1, -1), theme.base);
  default:
    QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
  const Theme& theme = Theme::current();
  const QRect& box = option->rect;
  if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
      header && element == CE_HeaderLabel) {
    painter->save();
    painter->setPen(theme.dim);
    letter(*painter, box, header->textAlignment,
           fitted(*painter, header->text, Qt::ElideRight, box.width() + 4));
    return painter->restore();
  }
  if (const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option);
      tab && element == CE_TabBarTab) {
    if (tab->state.testFlag(State_Selected))
      underline(*painter, box, theme.accent, 2);
    if (tab->state.testFlag(State_HasFocus))
      painter->fillRect(box.adjusted(0, 0, 0, -2), tab->palette.highlight());
    return drawItemText(painter, box.adjusted(0, 0, 0, -2), Qt::AlignCenter | Qt::TextHideMnemonic,
                        tab->palette, true, tab->text,
                        tab->state.testAnyFlags(State_Selected | State_MouseOver)
                            ? QPalette::WindowText
                            : QPalette::PlaceholderText);
  }
  switch (element) {
  case CE_Splitter:
    return painter->fillRect(box, theme.rule);
  case CE_ToolBar:
    return underline(*painter, box, theme.rule);
  case CE_HeaderSection:
  case CE_HeaderEmptyArea:
    painter->fillRect(box, theme.base);
    return underline(*painter, box, theme.rule);
  default:
    QProxyStyle::drawControl(element, option, painter, widget);
  }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
  const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
  if (control != CC_ScrollBar || !bar)
    return QProxyStyle::drawComplexControl(control, option, painter, widget);
  const Theme& theme = Theme::current();
  painter->fillRect(bar->rect, theme.base);
  if (bar->minimum == bar->maximum)
    return;
  painter->save();
  painter->setRenderHint(QPainter::Antialiasing);
  painter->setPen(Qt::NoPen);
  painter->setBrush(bar->activeSubControls.testFlag(SC_ScrollBarSlider) ? theme.dim : theme.rule);
  painter->drawRoundedRect(partOfScrollBar(*bar, SC_ScrollBarSlider).adjusted(2, 2, -2, -2), 3, 3);
  painter->restore();
}

} // namespace lanescope::views
