// Dresses the application in the light or dark theme: the desktop's choice unless the user has one.
#pragma once

#include <QDBusVariant>
#include <QObject>

namespace lanescope::views {

class Appearance : public QObject {
  Q_OBJECT
public:
  enum class Mode : std::uint8_t { System, Light, Dark };

  explicit Appearance(Mode mode, QObject* parent = nullptr);

  Mode mode() const { return mode_; }
  void setMode(Mode mode);
  /// Of all text; 1 is the desktop's size.
  void setScale(double scale);

private Q_SLOTS:
  /// Qt 6.4 does not hear of the desktop's colour scheme, so the settings portal is asked.
  void desktopSettingChanged(const QString& group, const QString& key, const QDBusVariant& value);

private:
  void followDesktop();

  Mode mode_;
  double scale_ = 1;
  bool desktopIsDark_;
};

} // namespace lanescope::views
