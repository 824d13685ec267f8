#include "views/common/CellDelegate.h"

#include "views/common/Lettering.h"

#include <QWidget>

namespace lanescope::views {

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
  using Cell = QStyleOptionViewItem;
  Cell cell = option;
  initStyleOption(&cell, index);
  if (cell.features.testAnyFlags(Cell::WrapText | Cell::HasDecoration | Cell::HasCheckIndicator) ||
      cell.state.testFlag(QStyle::State_HasFocus) || cell.text.contains(QChar::LineSeparator))
    return QStyledItemDelegate::paint(painter, option, index);
  const QStyle& style = *cell.widget->style();
  style.drawPrimitive(QStyle::PE_PanelItemViewItem, &cell, painter, cell.widget);
  const int margin = style.pixelMetric(QStyle::PM_FocusFrameHMargin) + 1;
  const QRect room = cell.rect.adjusted(margin, 0, -margin, 0);
  painter->save();
  painter->setFont(cell.font);
  painter->setPen(cell.palette.color(
      cell.state.testFlag(QStyle::State_Selected) ? QPalette::HighlightedText : QPalette::Text));
  letter(*painter, room, cell.displayAlignment,
         fitted(*painter, cell.text, cell.textElideMode, room.width()));
  painter->restore();
}

} // namespace lanescope::views
