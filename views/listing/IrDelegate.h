// Paints the cells of an IrModel, on screen and into files alike.
#pragma once

#include "core/explain/Prose.h"
#include "core/text/Tokens.h"
#include "views/listing/IrModel.h"

#include <QStyledItemDelegate>
#include <QTableView>

namespace lanescope::views {

class IrDelegate : public QStyledItemDelegate {
public:
  explicit IrDelegate(const IrModel& model, QObject* parent = nullptr);

  /// Makes a table of the model look like a listing.
  void equip(QTableView& table);
  int rowHeight() const;
  /// For the text, that of the longest line.
  int widthOf(int field) const;
  /// The token at `x` within a text cell.
  std::optional<text::Token> tokenAt(const QModelIndex& index, int cellWidth, int x) const;
  /// Where in a text cell a character starts, before scrolling.
  double offsetOf(std::size_t character) const;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;

  /// Both text columns scroll together while the facts beside them stay.
  int scroll = 0;
  /// The name whose definition and uses are marked.
  std::string marked;
  QString search;
  std::set<explain::ValueRef> evidence;
  /// Those of the same line of source as the selection.
  std::set<trace::InstructionId> siblings;

private:
  /// The middle of a changed line, left out so that its first changed word fits the cell.
  struct Fold {
    bool hides(std::size_t character) const { return character >= start && character < end; }
    /// Where a character is drawn, with room left for an ellipsis.
    std::size_t place(std::size_t character) const {
      if (start == end || character < start)
        return character;
      return hides(character) ? start : character - (end - start) + 2;
    }

    std::size_t start = 0;
    std::size_t end = 0;
  };

  void measureFont();
  bool eventFilter(QObject* watched, QEvent* event) override;
  Fold foldOf(const QModelIndex& index, int cellWidth) const;
  void paintText(QPainter& painter, const QRect& cell, const QModelIndex& index) const;

  const IrModel& model_;
  QFont font_;
  double characterWidth_ = 0;
  /// From the middle of a row.
  double baselineDrop_ = 0;
};

/// The argument or instruction on the line, if any.
explain::ValueRef valueOf(const diff::Line& line);

/// The name that a token defines or uses, with its sigil; empty if it is not a name.
std::string nameOf(const text::Token& token, const diff::Line& line);

} // namespace lanescope::views
