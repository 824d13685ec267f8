// Every colour that means something, in a light and a dark form. The hues are Okabe and Ito's,
// which stay apart under the common kinds of colour blindness; and no colour is the only signal.
#pragma once

#include "core/explain/ClusterDims.h"
#include "core/text/Tokens.h"

#include <QColor>
#include <QFont>
#include <QPalette>

namespace lanescope::views {

struct Theme {
  /// The theme that suits the application's palette.
  static const Theme& current();
  static const Theme& of(bool dark);

  QPalette palette() const;
  QColor colourOf(text::Token::Kind kind) const;
  /// `fixedIndex` tells different fixed sizes apart.
  QColor hueOf(explain::ClusterDims::Kind kind, std::size_t fixedIndex) const;
  /// `colour` laid over the background at this strength, from 0 to 1.
  QColor tint(const QColor& colour, double strength) const;

  bool dark;
  QColor base;
  QColor window;
  QColor text;
  QColor dim;
  QColor rule;
  QColor accent;
  QColor added;
  QColor removed;
  QColor changed;
  QColor divergent;
  QColor convergent;
  QColor cost;
};

QFont codeFont();
/// The application's font, scaled.
QFont scaledFont(double scale, bool bold = false);

} // namespace lanescope::views
