#include "views/runbar/ToolchainBox.h"

#include "views/shared/Text.h"

#include <QFileDialog>
#include <QMenu>
#include <QSettings>

namespace lanescope::views {

constexpr auto recentKey = "toolchains/recent";

ToolchainBox::ToolchainBox() {
  setObjectName("Toolchain");
  setAccessibleName("Toolchain");
  setPopupMode(InstantPopup);
  setMenu(new QMenu(this));
  setCompiler({});
  connect(menu(), &QMenu::aboutToShow, this, &ToolchainBox::fillMenu);
}

void ToolchainBox::setToolchain(const toolchain::Toolchain& toolchain) {
  constexpr qsizetype mostRemembered = 8;
  if (std::exchange(present_, toolchain) == toolchain || toolchain.isOwn())
    return;
  QStringList recent = QStringList{QFileInfo(qt(toolchain.named.string())).absoluteFilePath()} +
                       QSettings().value(recentKey).toStringList();
  recent.removeDuplicates();
  QSettings().setValue(recentKey, recent.mid(0, mostRemembered));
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
  folders << QSettings().value(recentKey).toStringList();
  folders.removeDuplicates();
  for (const QString& folder : folders) {
    QAction* action = menu()->addAction(folder.isEmpty() ? "Built in" : asMenuText(folder), this,
                                        [this, folder] { Q_EMIT chosen({folder.toStdString()}); });
    action->setCheckable(true);
    action->setChecked(folder.toStdString() == present_.named);
  }
  menu()->addSeparator();
  const auto offer = [this](const QString& path) {
    if (!path.isEmpty())
      Q_EMIT chosen({path.toStdString()});
  };
  menu()->addAction("Another bin Folder…", this, [=, this] {
    offer(QFileDialog::getExistingDirectory(this, "A folder with opt, llc or mlir-opt"));
  });
  menu()->addAction("A Tool Such as triton-opt…", this, [=, this] {
    offer(QFileDialog::getOpenFileName(this, "A tool that takes mlir-opt's flags"));
  });
}

} // namespace lanescope::views
