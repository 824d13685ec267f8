// "Colour by": chooses what the graph shows, and so which attribute the Why pane explains.
#pragma once

#include "views/common/Cursor.h"

#include <QComboBox>

namespace lanescope::views {

class ColourBox : public QComboBox {
public:
  explicit ColourBox(Cursor& cursor);

private:
  void findAttributes();
  void list();

  Cursor& cursor_;
  std::vector<std::string> attributes_;
  std::vector<Colouring> choices_;
};

} // namespace lanescope::views
