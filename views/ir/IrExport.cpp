#include "views/ir/IrExport.h"

#include "views/common/Theme.h"
#include "views/listing/IrDelegate.h"
#include "views/listing/Totals.h"

namespace lanescope::views {

Picture irPicture(const Cursor& cursor) {
  constexpr int margin = 10;
  const auto model = std::make_shared<IrModel>();
  model->load(cursor.trace(), cursor.snapshot(), &cursor.computed().derivedFacts());
  model->observe(cursor);
  const auto delegate = std::make_shared<IrDelegate>(*model);
  const int firstColumn = IrModel::column(model->anyDiffers() ? Side::Before : Side::After, 0);
  const int rowHeight = delegate->rowHeight();
  const QString title = (cursor.function().valid() ? cursor.nameOf(cursor.function()) : "Globals") +
                        "    " + describeTotals(cursor);
  const auto widthOf = [=](int column) {
    const int field = IrModel::fieldOf(column);
    return model->shows(column) ? delegate->widthOf(field) : 0;
  };
  int width = 0;
  for (int column = firstColumn; column < model->columnCount(); ++column)
    width += widthOf(column);
  width = std::max(width, QFontMetrics(scaledFont(1, true)).horizontalAdvance(title));

  const auto paint = [=](QPainter& painter) {
    painter.setPen(Theme::current().text);
    painter.setFont(scaledFont(1, true));
    painter.drawText(QRect(margin, margin, width, rowHeight), Qt::AlignVCenter | Qt::TextDontClip,
                     title);
    painter.setPen(Theme::current().dim);
    painter.setFont(scaledFont(1));
    QStyleOptionViewItem option;
    for (int column = firstColumn, x = margin; column < model->columnCount();
         ++column, x += option.rect.width()) {
      option.rect = QRect(x, 2 * margin + rowHeight, widthOf(column), rowHeight);
      if (option.rect.isEmpty())
        continue;
      painter.drawText(option.rect.adjusted(0, 0, -3, 0),
                       model->headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt(),
                       model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
      for (int row = 0; row < model->rowCount(); ++row) {
        option.rect.translate(0, rowHeight);
        delegate->paint(&painter, option, model->index(row, column));
      }
    }
  };
  return {{width + 2 * margin, (model->rowCount() + 2) * rowHeight + 3 * margin}, paint};
}

} // namespace lanescope::views
