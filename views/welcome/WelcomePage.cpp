#include "views/welcome/WelcomePage.h"

#include "views/shared/Icons.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QPainter>

namespace lanescope::views {
namespace {

constexpr int columnWidth = 440;
constexpr qsizetype mostRecentShown = 4;

/// A button with a title over a line of detail.
class Card : public QAbstractButton {
public:
  Card(const QString& title, QString detail, QString iconName)
      : detail_(std::move(detail)), iconName_(std::move(iconName)) {
    setObjectName(title);
    setAccessibleName(title);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setFixedSize(columnWidth, 2 * fontMetrics().height() + 26);
  }

protected:
  void paintEvent(QPaintEvent*) override {
    const Theme& theme = Theme::current();
    const bool lit = underMouse() || hasFocus();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(lit ? theme.accent : theme.rule);
    painter.setBrush(theme.tint(theme.accent, lit ? 0.06 : 0));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
    views::icon(iconName_, &Theme::accent).paint(&painter, 14, height() / 2 - 10, 20, 20);
    const QRect text = rect().adjusted(48, 11, -12, -11);
    painter.setPen(theme.dim);
    painter.drawText(text, Qt::AlignBottom,
                     painter.fontMetrics().elidedText(detail_, Qt::ElideMiddle, text.width()));
    painter.setPen(theme.text);
    painter.setFont(scaledFont(1.05, true));
    painter.drawText(
        text, Qt::AlignTop,
        painter.fontMetrics().elidedText(accessibleName(), Qt::ElideMiddle, text.width()));
  }

private:
  QString detail_;
  QString iconName_;
};

QLabel* makeLabel(const QString& text, double scale, bool bold) {
  auto* label = new QLabel(text);
  label->setFont(scaledFont(scale, bold));
  label->setForegroundRole(bold ? QPalette::WindowText : QPalette::PlaceholderText);
  return label;
}

} // namespace

std::vector<Example> examples() {
  std::vector<Example> all;
  for (const QFileInfo& info : QDir(":/examples").entryInfoList(QDir::Files, QDir::Name))
    if (QFile file(info.filePath()); file.open(QIODevice::ReadOnly)) {
      const QString heading = QString(file.readLine()).section(' ', 1);
      all.push_back({heading.section(':', 0, 0).trimmed(), heading.section(':', 1).trimmed(),
                     info.filePath()});
    }
  return all;
}

WelcomePage::WelcomePage() : recent_(new QVBoxLayout) {
  setObjectName("Welcome");
  auto* files = new QVBoxLayout;
  files->addWidget(makeLabel("Your files", 1.1, true));
  auto* open =
      new Card("Open a file…", "LLVM IR, MLIR or a lit test. You can also drop one here.", "open");
  connect(open, &Card::clicked, this, &WelcomePage::browseRequested);
  files->addWidget(open);
  files->addLayout(recent_);
  files->addStretch();

  auto* samples = new QVBoxLayout;
  samples->addWidget(makeLabel("Examples", 1.1, true));
  for (const Example& example : examples()) {
    auto* card = new Card(example.title, example.summary, "play");
    connect(card, &Card::clicked, this, [this, example] { Q_EMIT fileChosen(example.file); });
    samples->addWidget(card);
  }
  samples->addStretch();

  auto* grid = new QGridLayout(this);
  grid->setHorizontalSpacing(24);
  grid->setVerticalSpacing(8);
  grid->addWidget(makeLabel("Lanescope", 2.8, true), 1, 1, 1, 2);
  grid->addWidget(
      makeLabel("Step through real compiler passes, and see what each does to a GPU kernel.", 1.2,
                false),
      2, 1, 1, 2);
  for (QVBoxLayout* column : {samples, files, recent_})
    column->setSpacing(8);
  grid->setRowMinimumHeight(3, 20);
  grid->addLayout(samples, 4, 1);
  grid->addLayout(files, 4, 2);
  grid->setRowStretch(0, 2);
  grid->setRowStretch(5, 3);
  grid->setColumnStretch(0, 1);
  grid->setColumnStretch(3, 1);
}

void WelcomePage::setRecentFiles(const QStringList& files) {
  while (const std::unique_ptr<QLayoutItem> item{recent_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  for (const QString& file : files.mid(0, mostRecentShown)) {
    auto* card = new Card(QFileInfo(file).fileName(), QFileInfo(file).path(), "file");
    connect(card, &Card::clicked, this, [this, file] { Q_EMIT fileChosen(file); });
    recent_->addWidget(card);
  }
}

} // namespace lanescope::views
