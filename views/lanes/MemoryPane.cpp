#include "views/lanes/MemoryPane.h"

#include "core/job/Slots.h"
#include "core/runs/Footprint.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/waves/MemoryLook.h"

#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace lanescope::views {

MemoryPane::MemoryPane(Cursor& cursor)
    : Pane(cursor, "Memory"), title_(new ElidedLabel("Access")), sentence_(new QLabel) {
  QToolButton* dearest =
      makeButton("Dearest", "Go to this wave's access that takes most sectors or passes");
  QHBoxLayout* header = addHeader();
  title_->setFont(scaledFont(1, true));
  header->addWidget(title_, 1);
  header->addWidget(dearest);
  picture_->setObjectName("Access picture");
  picture_->setAccessibleName("The lanes' addresses over sectors or banks");
  picture_->setFocusPolicy(Qt::TabFocus);
  picture_->installEventFilter(this);
  addBody(picture_);
  sentence_->setObjectName("Access explanation");
  sentence_->setTextFormat(Qt::PlainText);
  sentence_->setWordWrap(true);
  sentence_->setContentsMargins(8, 0, 8, 6);
  sentence_->setBackgroundRole(QPalette::Base);
  sentence_->setAutoFillBackground(true);
  addBody(sentence_, 0);

  Runs& runs = cursor.runs();
  for (const auto signal : {&Runs::waveChanged, &Runs::stepped, &Runs::lanePicked})
    job::listen(&runs, signal, this, &MemoryPane::invalidate);
  job::listen(&cursor, &Cursor::selected, this, &MemoryPane::invalidate);
  job::listen(&cursor, &Cursor::recoloured, this, &MemoryPane::invalidate);
  job::listen(dearest, &QToolButton::clicked, this, [&runs] {
    if (const auto row = runs->history ? runs->history->dearestAccess(0, runs->history->size() - 1)
                                       : std::nullopt)
      runs.moveTo(*row);
  });
}

void MemoryPane::refresh() {
  const auto& history = cursor_.runs()->history;
  const auto row = accessInFocus(cursor_);
  access_ = row ? history->accessAt(*row) : std::nullopt;
  width_ = history ? history->width() : 0;
  title_->setText(row ? titleOfAccess(*history, *row) : "");
  sentence_->setText(access_   ? oneLine(runs::explainCost(*access_))
                     : history ? "Select a load or a store of global or shared memory."
                               : "");
  picture_->update();
}

bool MemoryPane::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::Paint)
    return Pane::eventFilter(watched, event);
  QPainter painter(picture_);
  painter.fillRect(picture_->rect(), Theme::current().base);
  painter.setRenderHint(QPainter::Antialiasing);
  QRect room = picture_->rect().adjusted(8, 6, -8, -4);
  room.setTop(std::max(room.top(), room.bottom() - room.width() * 3 / 5));
  room.translate(0, (6 - room.top()) / 2);
  if (access_)
    paintAccess(painter, room, *access_, width_, cursor_.runs()->lane);
  return true;
}

} // namespace lanescope::views
