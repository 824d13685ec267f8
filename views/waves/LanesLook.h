// How a wave's history is drawn: lanes across and what it ran down, lit where they were active. The
// pane, pictures and the report all draw with this.
#pragma once

#include "views/common/Cursor.h"
#include "views/common/Picture.h"

namespace lanescope::views {

class LanesLook {
public:
  /// The cursor's runs must have a history. With `byLine`, a strip is all that the same lanes do in
  /// one go at a source line, and otherwise one instruction.
  LanesLook(const Cursor& cursor, bool byLine);

  const runs::WaveHistory& history() const { return *history_; }
  bool isByLine() const { return byLine_; }
  std::size_t strips() const { return byLine_ ? history_->lineStarts().size() : history_->size(); }
  std::size_t stripOf(runs::Row row) const { return byLine_ ? history_->stretchOf(row) : row; }
  runs::Row firstRowOf(std::size_t strip) const {
    return byLine_ ? history_->lineStarts()[strip] : strip;
  }
  runs::Row lastRowOf(std::size_t strip) const {
    return byLine_ ? history_->endOfStretch(strip) : strip;
  }

  /// At which a strip has its text.
  static int textHeight();
  /// Of one lane, in a picture of that width.
  int laneWidth(int width) const;
  /// Where the lanes start.
  static constexpr int margin = 8;

  /// The lanes' numbers, over the strips.
  void paintHeading(QPainter& painter, const QRect& box, std::optional<unsigned> lane) const;
  /// `lane` is set for the strip of the present moment.
  void paintStrip(QPainter& painter, const QRect& box, std::size_t strip,
                  std::optional<unsigned> lane) const;
  QString describe(std::size_t strip, std::optional<unsigned> lane) const;

private:
  /// What is worth a mark in a strip.
  struct Events {
    bool hasBarrier = false;
    /// The dearest.
    std::optional<runs::WaveAccess> access;
    const launch::Finding* finding = nullptr;
    launch::Mask faulty = 0;
  };

  Events eventsOf(std::size_t strip) const;
  void paintText(QPainter& painter, QRect box, std::size_t strip, const Events& events) const;

  std::shared_ptr<const runs::WaveHistory> history_;
  std::shared_ptr<const runs::Profile> profile_;
  bool byLine_;
  QStringList source_;
  std::multimap<runs::Row, std::pair<unsigned, const launch::Finding*>> findings_;
  launch::Shape shape_;
};

/// The whole history, squeezed into the box.
void paintOverview(QPainter& painter, const QRect& box, const runs::WaveHistory& history);

/// Such as "transpose, block 1,0,0, wave 2".
QString nameOfWave(const Cursor& cursor);
/// Without its parameters.
QString nameOfKernel(const Cursor& cursor, const std::string& kernel);

/// Whether there are source lines to go by.
bool hasLines(const Cursor& cursor);

/// The strips around the present moment. Throws std::runtime_error if no wave is on show.
Picture lanesPicture(const Cursor& cursor, bool byLine);

} // namespace lanescope::views
