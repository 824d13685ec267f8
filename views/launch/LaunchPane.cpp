#include "views/launch/LaunchPane.h"

#include "core/diff/History.h"
#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QRegularExpression>

namespace lanescope::views {
namespace {

using namespace trace;
using explain::LaunchSite;
using explain::Point;

/// Of "8, 4", "8x4x1" or "?,4,1". What is no number is not known.
Extent parseSizes(const QString& text) {
  static const QRegularExpression separator(R"(\s*[,x×]\s*|\s+)");
  constexpr qlonglong largest = qlonglong{1} << 40;
  const QStringList parts = text.trimmed().remove('(').remove(')').split(separator);
  Extent extent;
  for (qsizetype axis = 0; axis < std::ssize(extent); ++axis) {
    bool number = false;
    if (const qlonglong size = parts.value(axis).toLongLong(&number); number && size >= 0)
      extent[static_cast<std::size_t>(axis)] = std::min(size, largest);
  }
  return extent;
}

bool isConstant(const Extent& extent) {
  return std::ranges::all_of(extent, [](auto size) { return size.has_value(); });
}

void fillIn(Extent& extent, const Extent& typed) {
  for (std::size_t axis = 0; axis < extent.size(); ++axis)
    extent[axis] = extent[axis] ? extent[axis] : typed[axis];
}

} // namespace

class LaunchPane::Grid : public QWidget {
public:
  explicit Grid(LaunchPane& pane) : pane_(pane) {
    setObjectName("Launch grid");
    setAccessibleName("Launch grid");
    setToolTip("Click a block. The arrows move in x and y, Page Up and Page Down in z");
    setFocusPolicy(Qt::StrongFocus);
    setMinimumWidth(160);
  }

protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.fillRect(rect(), Theme::current().base);
    painter.setPen(Theme::current().dim);
    if (const auto look = this->look())
      look->paint(painter);
    else
      painter.drawText(rect(), Qt::AlignCenter, "The module launches no kernel");
  }

  void mousePressEvent(QMouseEvent* event) override {
    if (const auto look = this->look())
      pane_.pick(look->blockAt(event->position()).value_or(pane_.picked_));
  }

  void keyPressEvent(QKeyEvent* event) override {
    constexpr std::array keys{Qt::Key_Left, Qt::Key_Right,  Qt::Key_Up,
                              Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown};
    const auto key = static_cast<std::size_t>(std::ranges::find(keys, event->key()) - keys.begin());
    if (key == keys.size())
      return QWidget::keyPressEvent(event);
    Point block = pane_.picked_;
    block.at(key / 2) += key % 2 == 0 ? -1 : 1;
    pane_.pick(block);
  }

private:
  std::optional<GridLook> look() const {
    if (!pane_.shown_)
      return std::nullopt;
    return GridLook(*pane_.shown_, pane_.picked_, QRectF(rect()).adjusted(2, 4, 0, 0));
  }

  LaunchPane& pane_;
};

class LaunchPane::Readings : public QWidget {
public:
  Readings() { setObjectName("Readings"); }

  void setReadings(const LaunchSite& site, const Point& block) {
    picture_ = readingsPicture(site, block);
    setFixedHeight(picture_.size.height() + margin);
    setMinimumWidth(picture_.size.width() * 2 / 3);
    QStringList lines;
    for (const LaunchSite::Reading& reading : site.readingsAt(block))
      lines << QString("%1 %2 %3")
                   .arg(qt(reading.op), qt(explain::spell(reading.value)), qt(reading.ptxRegister));
    setAccessibleDescription(lines.join('\n'));
    update();
  }

protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.fillRect(rect(), Theme::current().base);
    painter.translate(margin, margin);
    if (picture_.paint)
      picture_.paint(painter);
  }

private:
  static constexpr int margin = 8;
  Picture picture_;
};

LaunchPane::LaunchPane(Cursor& cursor)
    : Pane(cursor, "Launch"), launches_(new QComboBox),
      summary_(new ElidedLabel("Launch summary", QPalette::PlaceholderText)),
      grid_(new Grid(*this)), readings_(new Readings), warnings_(new ProseView(cursor)) {
  launches_->setObjectName("Launches");
  launches_->setAccessibleName("Launch");
  launches_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  launches_->setMaximumWidth(fontMetrics().averageCharWidth() * 36);
  warnings_->setObjectName("Launch warnings");
  QHBoxLayout* header = addHeader();
  header->addWidget(launches_);
  header->addWidget(summary_, 1);
  gridSizes_ = addSizes(*header, "Grid", "Not a constant. Type the blocks along x, y and z");
  clusterSizes_ = addSizes(*header, "Cluster", "Not a constant. Type the blocks along x, y and z");
  block_ = addSizes(*header, "Block", "The block whose ids are shown, as x,y,z");

  auto* body = new QWidget;
  auto* parts = new QGridLayout(body);
  parts->setContentsMargins({});
  parts->setSpacing(0);
  parts->addWidget(grid_, 0, 0, 2, 1);
  parts->addWidget(readings_, 0, 1);
  parts->addWidget(warnings_, 1, 1);
  parts->setColumnStretch(0, 2);
  addBody(body);
  setFocusProxy(grid_);

  job::listen(launches_, &QComboBox::activated, this, &LaunchPane::choose);
  for (const Sizes& sizes : {gridSizes_, clusterSizes_})
    job::listen(sizes.field, &QLineEdit::textEdited, this, &LaunchPane::present);
  job::listen(block_.field, &QLineEdit::textEdited, this, [this](const QString& text) {
    const Extent typed = parseSizes(text);
    pick({typed[0].value_or(0), typed[1].value_or(0), typed[2].value_or(0)});
  });
  job::listen(block_.field, &QLineEdit::editingFinished, grid_, [this] {
    grid_->setFocus();
    pick(picked_);
  });
  job::listen(&cursor, &Cursor::selected, this, &LaunchPane::invalidate);
  job::listen(&cursor, &Cursor::cleared, this, [this] {
    shown_.reset();
    picked_ = {};
  });
}

LaunchPane::Sizes LaunchPane::addSizes(QHBoxLayout& header, const QString& name,
                                       const QString& tip) {
  const Sizes sizes{new QLabel(name), new QLineEdit};
  sizes.field->setObjectName(name + " shown");
  sizes.field->setAccessibleName(name);
  sizes.field->setToolTip(tip);
  sizes.field->setFixedWidth(fontMetrics().horizontalAdvance("000,000,000") + 12);
  header.addWidget(sizes.label);
  header.addWidget(sizes.field);
  return sizes;
}

bool LaunchPane::hasLaunch(InstructionId instruction) const {
  return std::ranges::count(explain::findLaunches(cursor_.trace(), cursor_.step()), instruction,
                            &LaunchSite::instruction) > 0;
}

void LaunchPane::refresh() {
  const Trace& trace = cursor_.trace();
  sites_ = cursor_.isMlir() ? explain::findLaunches(trace) : std::vector<LaunchSite>();
  launches_->clear();
  for (const LaunchSite& site : sites_)
    launches_->addItem(
        (site.launch.kernelName.empty() ? "gpu.launch" : oneLine(site.launch.kernelName)) +
        (sites_.size() > 1 ? QString(", line %1").arg(site.launch.place.line) : QString()));

  // The selected launch, or else one that has to do with the selected function.
  const auto appeal = [&](const LaunchSite& site) {
    return std::tuple(site.instruction == cursor_.value().instruction,
                      cursor_.pinned() && site.concerns(trace, cursor_.function()),
                      shown_ && shown_->instruction == site.instruction);
  };
  choose(sites_.empty()
             ? -1
             : static_cast<int>(std::ranges::max_element(sites_, {}, appeal) - sites_.begin()));
}

void LaunchPane::choose(int launch) {
  launches_->setCurrentIndex(launch);
  const LaunchSite* site = launch < 0 ? nullptr : &sites_.at(static_cast<std::size_t>(launch));
  const bool same = site && shown_ && shown_->instruction == site->instruction;
  const auto offer = [&](const Sizes& sizes, const std::optional<Extent>& extent) {
    const bool open = extent && !isConstant(*extent);
    sizes.label->setVisible(open);
    sizes.field->setVisible(open);
    if (!same)
      sizes.field->setText(open ? qt(explain::spell(*extent)) : QString());
  };
  offer(gridSizes_, site ? std::optional(site->launch.grid) : std::nullopt);
  offer(clusterSizes_, site ? site->launch.cluster : std::nullopt);
  for (QWidget* part :
       std::initializer_list<QWidget*>{launches_, block_.label, block_.field, readings_, warnings_})
    part->setVisible(site != nullptr);
  present();
}

void LaunchPane::present() {
  shown_.reset();
  summary_->clear();
  grid_->update();
  if (launches_->currentIndex() < 0)
    return;
  LaunchSite& site = shown_.emplace(sites_.at(static_cast<std::size_t>(launches_->currentIndex())));
  fillIn(site.launch.grid, parseSizes(gridSizes_.field->text()));
  if (site.launch.cluster)
    fillIn(*site.launch.cluster, parseSizes(clusterSizes_.field->text()));
  summary_->setText(describeLaunch(site));
  warnings_->setFixedWidth(readingsPicture(site, {}).size.width() + 16);
  pick(picked_);

  explain::Prose prose;
  for (const std::string& warning : site.warnings())
    prose.add(explain::Paragraph::Style::Warning) << warning + '.';
  if (!site.contradictions().empty() && cursor_.trace().versionAt(site.launch.kernel, site.step))
    diff::tellConsequences(cursor_.trace(), {site.step, site.launch.kernel}, prose);
  if (!site.clusterSize())
    prose.add(explain::Paragraph::Style::Aside)
        << "Without clusters, each block is a cluster of its own.";
  warnings_->setProse(prose);
}

void LaunchPane::pick(Point block) {
  if (!shown_)
    return;
  for (std::size_t axis = 0; axis < block.size(); ++axis)
    block[axis] = std::max<std::int64_t>(
        std::min(block[axis], shown_->launch.grid[axis].value_or(block[axis] + 1) - 1), 0);
  picked_ = block;
  if (!block_.field->hasFocus())
    block_.field->setText(qt(explain::spell({block[0], block[1], block[2]})));
  readings_->setReadings(*shown_, block);
  grid_->update();
}

} // namespace lanescope::views
