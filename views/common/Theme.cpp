#include "views/common/Theme.h"

#include <QFontDatabase>
#include <QGuiApplication>

namespace lanescope::views {

const Theme& Theme::of(bool dark) {
  static const Theme light{.dark = false,
                           .base = 0xffffff,
                           .window = 0xf3f4f6,
                           .text = 0x1d232b,
                           .dim = 0x667080,
                           .rule = 0xd8dce2,
                           .accent = 0x1f6fd0,
                           .added = 0x00875f,
                           .removed = 0xc9402e,
                           .changed = 0xc98a00,
                           .divergent = 0xc94f00,
                           .convergent = 0x5a4fc0,
                           .cost = 0xe69f00};
  static const Theme night{.dark = true,
                           .base = 0x1b1e23,
                           .window = 0x25292f,
                           .text = 0xe2e6ec,
                           .dim = 0x949eac,
                           .rule = 0x393f48,
                           .accent = 0x5aa6ff,
                           .added = 0x3cc79a,
                           .removed = 0xff7f6e,
                           .changed = 0xf0c040,
                           .divergent = 0xff9248,
                           .convergent = 0xaaa2ff,
                           .cost = 0xd99000};
  return dark ? night : light;
}

const Theme& Theme::current() {
  return of(QGuiApplication::palette().base().color().lightness() < 128);
}

QColor Theme::tint(const QColor& colour, double strength) const {
  const auto mix = [&](float over, float under) {
    return under + (over - under) * static_cast<float>(strength);
  };
  return QColor::fromRgbF(mix(colour.redF(), base.redF()), mix(colour.greenF(), base.greenF()),
                          mix(colour.blueF(), base.blueF()));
}

QPalette Theme::palette() const {
  QPalette palette(dark ? window.lighter(125) : base, window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                          QPalette::ToolTipText, QPalette::HighlightedText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, tint(dim, 0.6));
  }
  palette.setColor(QPalette::Base, base);
  palette.setColor(QPalette::AlternateBase, window);
  palette.setColor(QPalette::ToolTipBase, base);
  palette.setColor(QPalette::PlaceholderText, dim);
  palette.setColor(QPalette::Highlight, tint(accent, dark ? 0.32 : 0.22));
  palette.setColor(QPalette::Link, accent);
  palette.setColor(QPalette::Mid, rule);
  return palette;
}

QColor Theme::colourOf(text::Token::Kind kind) const {
  using enum text::Token::Kind;
  switch (kind) {
  case Opcode:
    return dark ? 0x7cb7ff : 0x0b57b8;
  case Type:
    return dark ? 0x5ec9c0 : 0x0b7a75;
  case Number:
    return dark ? 0xf0b072 : 0xa04a00;
  case String:
    return dark ? 0xa5cf86 : 0x3a6f14;
  case Global:
    return dark ? 0xd9a0f0 : 0x8a2fa8;
  case ScalarRegister:
    return added;
  case VectorRegister:
    return divergent;
  case ExecWrite:
    return dark ? 0xff8ad0 : 0xc0187a;
  case Local:
  case Label:
    return text;
  case Word:
    return tint(text, 0.78);
  case Metadata:
  case Comment:
  case Punctuation:
    return dim;
  }
  return text;
}

QColor Theme::hueOf(explain::ClusterDims::Kind kind, std::size_t fixedIndex) const {
  using enum explain::ClusterDims::Kind;
  constexpr std::array<QRgb, 4> fixedHues{0x3aa0e8, 0x009e73, 0xd8c820, 0x7a6ff0};
  constexpr std::size_t goldenAngle = 137;
  switch (kind) {
  case Unknown:
    return tint(dim, 0.45);
  case None:
    return 0xe69f00;
  case Variable:
    return 0xcc6ba4;
  case Fixed:
    break;
  }
  if (fixedIndex < fixedHues.size())
    return fixedHues[fixedIndex];
  return QColor::fromHsl(static_cast<int>(fixedIndex * goldenAngle % 360), 150, 120);
}

QFont codeFont() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(QGuiApplication::font().pointSizeF());
  return font;
}

QFont scaledFont(double scale, bool bold) {
  QFont font = QGuiApplication::font();
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setBold(bold);
  return font;
}

} // namespace lanescope::views
