#include "views/welcome/WelcomePage.h"

#include "core/job/Slots.h"
#include "core/lesson/Lesson.h"
#include "views/common/Icons.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QDir>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>

namespace lanescope::views {
namespace {

constexpr int columnWidth = 380;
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
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  }

  QSize sizeHint() const override {
    return {columnWidth,
            detail_.isEmpty() ? fontMetrics().height() + 14 : 2 * fontMetrics().height() + 20};
  }

protected:
  void keyPressEvent(QKeyEvent* event) override {
    event->key() == Qt::Key_Return ? click() : QAbstractButton::keyPressEvent(event);
  }

  void paintEvent(QPaintEvent*) override {
    const Theme& theme = Theme::current();
    const bool lit = underMouse() || hasFocus();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(lit ? theme.accent : theme.rule);
    painter.setBrush(theme.tint(theme.accent, lit ? 0.06 : 0));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
    views::icon(iconName_, &Theme::accent).paint(&painter, 13, height() / 2 - 9, 18, 18);
    const QRect text = rect().adjusted(44, 8, -10, -8);
    painter.setPen(theme.dim);
    painter.drawText(text, Qt::AlignBottom,
                     painter.fontMetrics().elidedText(detail_, Qt::ElideMiddle, text.width()));
    painter.setPen(theme.text);
    painter.setFont(scaledFont(1.05, !detail_.isEmpty()));
    painter.drawText(
        text,
        static_cast<int>(detail_.isEmpty() ? Qt::AlignVCenter : Qt::AlignTop) | Qt::TextDontClip,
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

std::vector<Course> courses() {
  std::vector<Course> all;
  for (const auto& [title, files] : lesson::builtInSeries()) {
    Course& course = all.emplace_back(Course{title});
    for (const QString& file : files)
      course.lessons.push_back({std::get<lesson::Lesson>(lesson::read(file)).title, {}, file});
  }
  return all;
}

WelcomePage::WelcomePage() : recent_(new QVBoxLayout) {
  setObjectName("Welcome");
  auto* files = new QVBoxLayout;
  files->addWidget(makeLabel("Your files", 1.1, true));
  auto* open =
      new Card("Open a file…", "A kernel, LLVM IR, MLIR or a lit test. Or drop it here.", "open");
  job::listen(open, &Card::clicked, this, &WelcomePage::browseRequested);
  files->addWidget(open);
  auto* write = new Card("Write a kernel", "In HIP. The File menu has CUDA and OpenCL C.", "file");
  job::listen(write, &Card::clicked, this, [this] { Q_EMIT fileChosen(":/templates/kernel.hip"); });
  files->addWidget(write);
  files->addLayout(recent_);
  files->addStretch();

  const auto makeColumn = [this](const QString& title, const std::vector<Example>& all,
                                 const QString& iconName) {
    auto* column = new QVBoxLayout;
    column->addWidget(makeLabel(title, 1.1, true));
    for (const Example& example : all) {
      auto* card = new Card(example.title, example.summary, iconName);
      job::listen(card, &Card::clicked, this, [this, example] { Q_EMIT fileChosen(example.file); });
      column->addWidget(card);
    }
    column->setSpacing(all.front().summary.isEmpty() ? 3 : 8);
    column->addStretch();
    return column;
  };
  QVBoxLayout* samples = makeColumn("Examples", examples(), "play");
  auto* course = new QVBoxLayout;
  for (const Course& each : courses())
    course->addLayout(makeColumn(each.title, each.lessons, "note"));

  auto* grid = new QGridLayout(this);
  grid->setHorizontalSpacing(24);
  grid->setVerticalSpacing(8);
  grid->addWidget(makeLabel("Lanescope", 2.4, true), 1, 1, 1, 3);
  grid->addWidget(
      makeLabel("See how a GPU kernel is compiled, pass by pass, and run it, lane by lane.", 1.2,
                false),
      2, 1, 1, 3);
  for (QVBoxLayout* column : {course, files, recent_})
    column->setSpacing(8);
  grid->setRowMinimumHeight(3, 4);
  grid->addLayout(course, 4, 1);
  grid->addLayout(samples, 4, 2);
  grid->addLayout(files, 4, 3);
  grid->setRowStretch(0, 2);
  grid->setRowStretch(5, 3);
  grid->setColumnStretch(0, 1);
  grid->setColumnStretch(4, 1);
}

void WelcomePage::setRecentFiles(const QStringList& files) {
  while (const std::unique_ptr<QLayoutItem> item{recent_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  for (const QString& file : files.mid(0, mostRecentShown)) {
    auto* card = new Card(QFileInfo(file).fileName(), QFileInfo(file).path(), "file");
    job::listen(card, &Card::clicked, this, [this, file] { Q_EMIT fileChosen(file); });
    recent_->addWidget(card);
  }
}

} // namespace lanescope::views
