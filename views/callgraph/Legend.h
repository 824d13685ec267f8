// The lattice, drawn with the sizes that this run has, over a key to the graph's shapes and marks.
#pragma once

#include "views/common/Cursor.h"
#include "views/common/Picture.h"

#include <QWidget>

namespace lanescope::views {

Picture legendPicture(const Cursor& cursor);

class Legend : public QWidget {
public:
  explicit Legend(const Cursor& cursor);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  const Cursor& cursor_;
};

} // namespace lanescope::views
