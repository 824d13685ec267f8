#include "views/listing/IrDelegate.h"

#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QEvent>
#include <QHeaderView>
#include <QPainter>
#include <QTableView>

namespace lanescope::views {
namespace {

using diff::Edit;
using diff::Line;
using text::Token;

/// Room left of the text for the sign of an edit.
constexpr int signWidth = 16;

QColor editColour(Side side) {
  return side == Side::Before ? Theme::current().removed : Theme::current().added;
}

} // namespace

explain::ValueRef valueOf(const Line& line) {
  return {line.instruction, line.kind == Line::Kind::Argument ? line.defines : ""};
}

std::string nameOf(const Token& token, const Line& line) {
  using enum Token::Kind;
  if (token.kind == Label)
    return (line.language == trace::Language::Asm || line.language == trace::Language::Mlir ? ""
                                                                                            : "%") +
           std::string(token.in(line.text));
  const bool name = text::isName(token.kind) || token.kind == Global || token.kind == Metadata;
  return name && token.length > 1 ? std::string(token.in(line.text)) : "";
}

IrDelegate::IrDelegate(const IrModel& model, QObject* parent)
    : QStyledItemDelegate(parent), model_(model) {
  measureFont();
}

void IrDelegate::measureFont() {
  font_ = codeFont();
  const QFontMetricsF metrics(font_);
  characterWidth_ = metrics.horizontalAdvance(QString(100, 'm')) / 100;
  baselineDrop_ = metrics.ascent() - metrics.height() / 2;
}

bool IrDelegate::eventFilter(QObject* watched, QEvent* event) {
  if (auto* table = qobject_cast<QTableView*>(watched);
      table && event->type() == QEvent::FontChange) {
    measureFont();
    table->verticalHeader()->setDefaultSectionSize(rowHeight());
  }
  return false;
}

void IrDelegate::equip(QTableView& table) {
  table.setItemDelegate(this);
  table.installEventFilter(this);
  table.setFrameShape(QFrame::NoFrame);
  table.setShowGrid(false);
  table.setTabKeyNavigation(false);
  table.setSelectionBehavior(QTableView::SelectRows);
  for (QHeaderView* header : {table.verticalHeader(), table.horizontalHeader()}) {
    header->setMinimumSectionSize(1);
    header->setSectionResizeMode(QHeaderView::Fixed);
  }
  table.verticalHeader()->hide();
  table.verticalHeader()->setDefaultSectionSize(rowHeight());
  table.horizontalHeader()->setSectionsClickable(false);
  table.horizontalHeader()->setHighlightSections(false);
}

int IrDelegate::rowHeight() const {
  return QFontMetrics(font_).height() + 3;
}

double IrDelegate::offsetOf(std::size_t character) const {
  return signWidth + characterWidth_ * static_cast<double>(character);
}

int IrDelegate::widthOf(int field) const {
  return qCeil(field == IrModel::textField()
                   ? offsetOf(model_.longestLine() + 2)
                   : characterWidth_ * IrModel::factsOf(field)->characters() + 4);
}

IrDelegate::Fold IrDelegate::foldOf(const QModelIndex& index, int cellWidth) const {
  const diff::Row& row = model_.row(index.row());
  if (row.edit != Edit::Changed || scroll > 0 || !search.isEmpty())
    return {};
  // Up to the first difference both sides read alike, so both fold alike.
  const Side side = IrModel::sideOf(index.column());
  const auto firstOf = [](const std::vector<diff::Span>& words) {
    return words.empty() ? UINT32_MAX : words.front().start;
  };
  const std::size_t first = std::min(firstOf(row.removedWords), firstOf(row.addedWords));
  constexpr std::size_t roomForChange = 14;
  const auto columns =
      static_cast<std::size_t>(std::max(cellWidth - signWidth, 0) / characterWidth_);
  const std::string& text = model_.line(index.row(), side)->text;
  if (std::min(first + roomForChange, text.size()) <= columns || columns < 2 * roomForChange)
    return {};
  Fold fold;
  for (const Token& token : diff::tokensOf(*model_.line(index.row(), side))) {
    if (token.start <= columns * 2 / 5)
      fold.start = token.start;
    if (token.start <= first && fold.place(first) + roomForChange > columns)
      fold.end = token.start;
    fold.end = std::max(fold.end, fold.start);
  }
  return fold.end > fold.start + 2 ? fold : Fold();
}

std::optional<Token> IrDelegate::tokenAt(const QModelIndex& index, int cellWidth, int x) const {
  const Fold fold = foldOf(index, cellWidth);
  for (const Token& token :
       diff::tokensOf(*model_.line(index.row(), IrModel::sideOf(index.column())))) {
    const std::size_t start = fold.place(token.start);
    if (!fold.hides(token.start) && x + scroll >= offsetOf(start) &&
        x + scroll < offsetOf(start + token.length))
      return token;
  }
  return std::nullopt;
}

void IrDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                       const QModelIndex& index) const {
  const Theme& theme = Theme::current();
  const Side side = IrModel::sideOf(index.column());
  const Column* facts = IrModel::factsOf(index.column());
  const Line* line = model_.line(index.row(), side);
  const Edit edit = model_.row(index.row()).edit;
  // With no room for the side before, a line that was removed stands in the gap that it left.
  if (const QModelIndex before =
          index.siblingAtColumn(IrModel::column(Side::Before, IrModel::textField()));
      !line && !facts && side == Side::After && model_.line(index.row(), Side::Before))
    if (const auto* table = qobject_cast<const QTableView*>(option.widget);
        table && table->isColumnHidden(before.column())) {
      painter->save();
      painter->setOpacity(0.55);
      paint(painter, option, before);
      painter->restore();
      return;
    }
  painter->save();
  if (option.state.testFlag(QStyle::State_Selected))
    painter->fillRect(option.rect, theme.tint(theme.accent, theme.dark ? 0.24 : 0.15));
  else if (model_.findingAt(index.row(), side))
    painter->fillRect(option.rect, theme.tint(theme.removed, 0.18));
  else if (line && siblings.contains(line->instruction))
    painter->fillRect(option.rect, theme.tint(theme.accent, theme.dark ? 0.14 : 0.08));
  else if (line && valueOf(*line).valid() && evidence.contains(valueOf(*line)))
    painter->fillRect(option.rect, theme.tint(theme.changed, 0.2));
  else if (line && line->diagnostic)
    painter->fillRect(option.rect,
                      theme.tint(line->diagnostic->first == trace::Severity::Error ? theme.removed
                                                                                   : theme.changed,
                                 0.2));
  else if (line && edit != Edit::Same && !facts)
    painter->fillRect(option.rect,
                      theme.tint(editColour(side), edit == Edit::Changed ? 0.07 : 0.14));
  else if (!line || line->kind == Line::Kind::Label || line->kind == Line::Kind::Signature)
    painter->fillRect(option.rect, theme.tint(theme.window, 0.8));
  if (index.column() == IrModel::column(Side::After, 0))
    painter->fillRect(QRect(option.rect.topLeft(), QSize(1, option.rect.height())), theme.rule);

  painter->setRenderHint(QPainter::Antialiasing);
  painter->setFont(font_);
  if (line && facts)
    facts->paint(*painter, option.rect, model_.cell(index));
  else if (line)
    paintText(*painter, option.rect, index);
  painter->restore();
}

void IrDelegate::paintText(QPainter& painter, const QRect& cell, const QModelIndex& index) const {
  const Theme& theme = Theme::current();
  const Side side = IrModel::sideOf(index.column());
  const diff::Row& row = model_.row(index.row());
  const Line& line = *model_.line(index.row(), side);
  const double baseline = cell.top() + cell.height() / 2.0 + baselineDrop_;
  if (row.edit != Edit::Same) {
    painter.setPen(editColour(side));
    letter(painter, QPointF(cell.left() + 4, baseline),
           row.edit == Edit::Changed ? "~"
           : side == Side::Before    ? "−"
                                     : "+");
  }

  painter.setClipRect(cell.adjusted(signWidth - 2, 0, 0, 0),
                      painter.hasClipping() ? Qt::IntersectClip : Qt::ReplaceClip);
  const Fold fold = foldOf(index, cell.width());
  const auto box = [&](std::size_t start, std::size_t length) {
    return QRectF(cell.left() - scroll + offsetOf(fold.place(start)), cell.top() + 0.5,
                  characterWidth_ * static_cast<double>(length), cell.height() - 1);
  };
  const auto highlight = [&](const QRectF& words, const QColor& fill, const QPen& outline) {
    painter.setPen(outline);
    painter.setBrush(fill);
    painter.drawRoundedRect(words.adjusted(-1, 0, 1, 0), 2, 2);
  };
  for (const diff::Span span : side == Side::Before ? row.removedWords : row.addedWords)
    highlight(box(span.start, span.length), theme.tint(editColour(side), 0.3), Qt::NoPen);
  const QString text =
      QString::fromLatin1(line.text.data(), std::ssize(line.text)); // LLVM escapes the rest.
  for (qsizetype at = 0;
       !search.isEmpty() && (at = text.indexOf(search, at, Qt::CaseInsensitive)) >= 0;
       at += search.size())
    highlight(box(static_cast<std::size_t>(at), static_cast<std::size_t>(search.size())),
              theme.tint(theme.changed, 0.45), Qt::NoPen);

  for (const Token& token : diff::tokensOf(line)) {
    const QRectF place = box(token.start, token.length);
    if (fold.hides(token.start) || place.right() < cell.left() || place.left() > cell.right())
      continue;
    if (!marked.empty() && nameOf(token, line) == marked)
      highlight(place, theme.tint(theme.accent, 0.2), QPen(theme.accent, 1));
    const bool attribute = line.kind == Line::Kind::Attribute && token.kind == Token::Kind::Opcode;
    QFont font = font_;
    const Token::Kind kind = text::colouredKind(token, line.text);
    font.setBold(kind == Token::Kind::Label || kind == Token::Kind::ExecWrite);
    font.setUnderline(kind == Token::Kind::ExecWrite);
    painter.setFont(font);
    painter.setPen(theme.colourOf(attribute ? Token::Kind::Word : kind));
    letter(painter, QPointF(place.left(), baseline), text.mid(token.start, token.length));
  }
  if (fold.end > fold.start) {
    painter.setPen(theme.dim);
    letter(painter, QPointF(box(fold.start, 0).left(), baseline), "…");
  }
  if (const QString remark = model_.remark(index.row(), side); !remark.isEmpty()) {
    QFont font = font_;
    font.setItalic(true);
    painter.setFont(font);
    painter.setPen(line.diagnostic || model_.findingAt(index.row(), side) ? theme.removed
                   : line.convergent                                      ? theme.convergent
                                                                          : theme.dim);
    letter(painter, QPointF(box(line.text.size(), 0).left(), baseline), remark);
  }
}

} // namespace lanescope::views
