#include "views/common/Appearance.h"

#include "core/job/Slots.h"
#include "views/common/Theme.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QHeaderView>
#include <QPointer>
#include <QToolTip>
#include <QTreeView>

namespace lanescope::views {
namespace {

constexpr auto portalPath = "/org/freedesktop/portal/desktop";
constexpr auto portalInterface = "org.freedesktop.portal.Settings";
constexpr auto appearanceGroup = "org.freedesktop.appearance";
constexpr auto schemeKey = "color-scheme";
constexpr unsigned prefersDark = 1;

QString styleSheet(const Theme& theme) {
  return QString(R"(
    QToolBar { border: none; border-bottom: 1px solid %1; padding: 3px 4px; spacing: 3px; background: %2; }
    QMenu { border: 1px solid %1; background: %3; }
    QMenu::item:selected { background: %1; }
    QStatusBar { border-top: 1px solid %1; }
    QStatusBar::item { border: none; }
    QSplitter::handle { background: %1; }
    QHeaderView::section { background: %3; color: %4; border: none; border-bottom: 1px solid %1; padding: 3px 4px; }
    QTreeView::item { padding: 2px 0; }
    QScrollBar { background: %3; border: none; }
    QScrollBar:vertical { width: 11px; }
    QScrollBar:horizontal { height: 11px; }
    QScrollBar::handle { background: %1; border-radius: 3px; margin: 2px; min-width: 24px; min-height: 24px; }
    QScrollBar::handle:vertical { min-width: 0; }
    QScrollBar::handle:horizontal { min-height: 0; }
    QScrollBar::handle:hover { background: %4; }
    QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
    QScrollBar::add-page, QScrollBar::sub-page { background: none; }
    QMainWindow::separator { background: %1; width: 1px; height: 1px; }
    QTabBar[objectName="Pane tabs"] { border-bottom: 1px solid %1; }
    QTabBar::tab { color: %4; padding: 5px 12px; border: none; border-bottom: 2px solid transparent; }
    QTabBar::tab:selected { color: %5; border-bottom-color: %6; }
    QTabBar::tab:hover { color: %5; }
    QToolTip { color: %5; background: %3; border: 1px solid %1; padding: 3px; })")
      .arg(theme.rule.name(), theme.window.name(), theme.base.name(), theme.dim.name(),
           theme.text.name(), theme.accent.name());
}

} // namespace

Appearance::Appearance(Mode mode, QObject* parent)
    : QObject(parent), mode_(mode), desktopIsDark_(Theme::current().dark) {
  QApplication::setStyle("Fusion");
  setMode(mode);
  // Without an address, Qt would try to launch a bus.
  if (qEnvironmentVariableIsSet("DBUS_SESSION_BUS_ADDRESS"))
    followDesktop();
}

void Appearance::followDesktop() {
  QDBusConnection bus = QDBusConnection::sessionBus();
  bus.connect({}, portalPath, portalInterface, "SettingChanged", this,
              SLOT(desktopSettingChanged(QString, QString, QDBusVariant)));
  QDBusMessage read = QDBusMessage::createMethodCall("org.freedesktop.portal.Desktop", portalPath,
                                                     portalInterface, "Read");
  read << appearanceGroup << schemeKey;
  auto* call = new QDBusPendingCallWatcher(bus.asyncCall(read), this);
  job::listen(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
    // Read wraps the value twice. Zero is no preference, which leaves what the palette said.
    if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid())
      if (const auto scheme = reply.value().variant().value<QDBusVariant>();
          scheme.variant().toUInt() != 0)
        desktopSettingChanged(appearanceGroup, schemeKey, scheme);
  });
}

void Appearance::desktopSettingChanged(const QString& group, const QString& key,
                                       const QDBusVariant& value) {
  if (group != appearanceGroup || key != schemeKey)
    return;
  desktopIsDark_ = value.variant().toUInt() == prefersDark;
  setMode(mode_);
}

void Appearance::setScale(double scale) {
  const double factor = scale / std::exchange(scale_, scale);
  const auto scaled = [&](QFont font) {
    font.setPointSizeF(font.pointSizeF() * factor);
    return font;
  };
  // A style sheet keeps fonts from being inherited, so each widget is given its own.
  std::vector<std::pair<QPointer<QWidget>, QFont>> fonts;
  for (QWidget* widget : QApplication::allWidgets())
    fonts.emplace_back(widget, scaled(widget->font()));
  QApplication::setFont(scaled(QApplication::font()));
  setMode(mode_);
  for (const auto& [widget, font] : fonts) {
    if (widget)
      widget->setFont(font);
    if (const auto* tree = qobject_cast<QTreeView*>(widget))
      for (int column = 0; column < tree->header()->count(); ++column)
        tree->header()->resizeSection(column, qRound(tree->header()->sectionSize(column) * factor));
  }
}

void Appearance::setMode(Mode mode) {
  mode_ = mode;
  const Theme& theme = Theme::of(mode == Mode::System ? desktopIsDark_ : mode == Mode::Dark);
  QApplication::setPalette(theme.palette());
  QToolTip::setPalette(theme.palette());
  qApp->setStyleSheet(styleSheet(theme));
}

} // namespace lanescope::views
