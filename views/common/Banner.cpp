#include "views/common/Banner.h"

#include "core/job/Slots.h"
#include "views/common/Icons.h"
#include "views/common/Text.h"

#include <QBoxLayout>
#include <QPainter>

namespace lanescope::views {
namespace {

constexpr int iconSize = 16;
constexpr int margin = 8;

} // namespace

Banner::Banner(const QString& name)
    : label_(new ElidedLabel(name + " text")), buttons_{new QPushButton, new QPushButton} {
  setObjectName(name);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(iconSize + 2 * margin, 3, margin, 4);
  label_->setMinimumHeight(buttons_[0]->sizeHint().height());
  row->addWidget(label_);
  for (std::size_t action = 0; action < buttons_.size(); ++action) {
    row->addWidget(buttons_[action]);
    buttons_[action]->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    job::listen(buttons_[action], &QPushButton::clicked, this,
                [this, action] { Q_EMIT activated(action); });
  }
  row->addStretch();
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  hide();
}

void Banner::say(Tone tone, const QString& text, const QString& action, const QString& other) {
  tone_ = tone;
  label_->setText(text);
  for (const auto& [button, title] : {std::pair(buttons_[0], action), {buttons_[1], other}}) {
    button->setText(asMenuText(title));
    button->setVisible(!title.isEmpty());
  }
  show();
  update();
}

void Banner::paintEvent(QPaintEvent*) {
  const auto [colour, name] = tone_ == Tone::Error     ? std::pair(&Theme::removed, "error")
                              : tone_ == Tone::Warning ? std::pair(&Theme::changed, "warning")
                                                       : std::pair(&Theme::accent, "note");
  const Theme& theme = Theme::current();
  QPainter painter(this);
  painter.fillRect(rect(), theme.tint(theme.*colour, tone_ == Tone::Note ? 0.1 : 0.2));
  painter.fillRect(0, height() - 1, width(), 1, theme.tint(theme.*colour, 0.35));
  icon(name, colour).paint(&painter, margin, (height() - iconSize) / 2, iconSize, iconSize);
}

} // namespace lanescope::views
