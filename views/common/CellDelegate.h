// Paints a cell that holds one line of text as Qt would, but from text that is shaped once. Qt
// lays it out again for each painting.
#pragma once

#include <QStyledItemDelegate>

namespace lanescope::views {

class CellDelegate : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
};

} // namespace lanescope::views
