// The lattice, drawn with the sizes that this run has, over a key to the graph's shapes and marks.
#pragma once

#include "views/calls/Colouring.h"
#include "views/calls/NodeLook.h"
#include "views/common/Cursor.h"
#include "views/common/KeyStrip.h"
#include "views/common/Picture.h"

#include <QWidget>

namespace lanescope::views {

Picture legendPicture(const Cursor& cursor);

/// For where that has no room: the colours, and the marks that these nodes have.
std::vector<KeyStrip::Entry> briefLegendOf(const Cursor& cursor, const std::set<Mark>& marks);

class Legend : public QWidget {
public:
  explicit Legend(const Cursor& cursor);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  /// All that the picture depends on. Most steps leave it as it is.
  struct Contents {
    bool operator==(const Contents&) const = default;

    std::pair<QString, std::vector<Swatch>> scale;
    bool isReplay = false;
    bool isMlir = false;
  };

  Contents contents() const;

  const Cursor& cursor_;
  Contents painted_;
};

} // namespace lanescope::views
