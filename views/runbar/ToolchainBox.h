// Says which compiler is on show, and offers the others: those installed, and the build trees that
// the user has named before.
#pragma once

#include "core/toolchain/Toolchain.h"
#include "views/common/Preferences.h"

#include <QToolButton>

namespace lanescope::views {

class ToolchainBox : public QToolButton {
  Q_OBJECT

public:
  explicit ToolchainBox(Preferences& preferences);

  void setToolchain(const toolchain::Toolchain& toolchain);
  /// As the trace names it.
  void setCompiler(const QString& compiler);

Q_SIGNALS:
  void chosen(const toolchain::Toolchain& toolchain);

private:
  void fillMenu();

  Preferences& preferences_;
  toolchain::Toolchain present_;
};

} // namespace lanescope::views
