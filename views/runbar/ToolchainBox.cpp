#include "views/runbar/ToolchainBox.h"

#include "core/job/Slots.h"
#include "views/common/Text.h"

#include <QFileDialog>
#include <QMenu>

namespace lanescope::views {

ToolchainBox::ToolchainBox(Preferences& preferences) : preferences_(preferences) {
  setObjectName("Toolchain");
  setAccessibleName("Toolchain");
  setPopupMode(InstantPopup);
  setMenu(new QMenu(this));
  setCompiler({});
  job::listen(menu(), &QMenu::aboutToShow, this, &ToolchainBox::fillMenu);
}

void ToolchainBox::setToolchain(const toolchain::Toolchain& toolchain) {
  constexpr qsizetype mostRemembered = 8;
  if (std::exchange(present_, toolchain) == toolchain || toolchain.isOwn())
    return;
  QStringList recent = QStringList{QFileInfo(qt(toolchain.named.string())).absoluteFilePath()} +
                       preferences_.recentToolchains;
  recent.removeDuplicates();
  preferences_.recentToolchains = recent.mid(0, mostRemembered);
  preferences_.keep(preferences_);
}

void ToolchainBox::setCompiler(const QString& compiler) {
  const bool path = compiler.contains('/');
  const QString brief = compiler.section(',', 0, 0).section('/', -1) +
                        (path && compiler.contains(',') ? ' ' + compiler.section('/', -1) : "");
  setText(asMenuText(brief.isEmpty() ? "Toolchain" : brief) + "  ");
  setToolTip(
      asToolTip(compiler.isEmpty() ? "Choose whose tools to run" : "This run is by " + compiler));
}

void ToolchainBox::fillMenu() {
  menu()->clear();
  QStringList folders{""};
  for (const auto& bin : toolchain::installedToolchains())
    folders << qt(bin.string());
  folders << preferences_.recentToolchains;
  folders.removeDuplicates();
  for (const QString& folder : folders) {
    QAction* action =
        menu()->addAction(folder.isEmpty() ? "Built in" : asMenuText(folder), this,
                          job::guarded([this, folder] { Q_EMIT chosen({folder.toStdString()}); }));
    action->setCheckable(true);
    action->setChecked(folder.toStdString() == present_.named);
  }
  menu()->addSeparator();
  const auto offer = [this](const QString& path) {
    if (!path.isEmpty())
      Q_EMIT chosen({path.toStdString()});
  };
  menu()->addAction(
      "Another bin Folder…", this, job::guarded([=, this] {
        offer(QFileDialog::getExistingDirectory(this, "A folder with opt, llc or mlir-opt"));
      }));
  menu()->addAction("A Tool Such as triton-opt…", this, job::guarded([=, this] {
                      offer(
                          QFileDialog::getOpenFileName(this, "A tool that takes mlir-opt's flags"));
                    }));
}

} // namespace lanescope::views
