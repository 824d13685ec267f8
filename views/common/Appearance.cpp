#include "views/common/Appearance.h"

#include "core/job/Slots.h"
#include "views/common/FlatStyle.h"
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

} // namespace

Appearance::Appearance(Mode mode, QObject* parent)
    : QObject(parent), mode_(mode), desktopIsDark_(Theme::current().dark) {
  QApplication::setStyle(new FlatStyle);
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
  // Many widgets have a font of their own, which does not follow the application's.
  std::vector<std::pair<QPointer<QWidget>, QFont>> fonts;
  for (QWidget* widget : QApplication::allWidgets())
    fonts.emplace_back(widget, scaled(widget->font()));
  QApplication::setFont(scaled(QApplication::font()));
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
}

} // namespace lanescope::views
