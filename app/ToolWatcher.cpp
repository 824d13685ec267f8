#include "app/ToolWatcher.h"

#include "core/job/Slots.h"
#include "views/common/Text.h"

#include <QDir>

namespace lanescope::app {

ToolWatcher::ToolWatcher() {
  // A linker removes the tool and writes it anew, so we wait until it has been left alone.
  settle_.setSingleShot(true);
  settle_.setInterval(std::chrono::milliseconds(700));
  job::listen(&watcher_, &QFileSystemWatcher::fileChanged, &settle_, qOverload<>(&QTimer::start));
  job::listen(&settle_, &QTimer::timeout, this, [this] {
    if (std::ranges::all_of(watched_,
                            [](const QString& file) { return QFileInfo(file).size() > 0; }))
      Q_EMIT rebuilt();
    else
      settle_.start();
  });
}

void ToolWatcher::watch(const plan::Plan& plan) {
  settle_.stop();
  watched_.clear();
  if (!plan.toolchain.isOwn()) {
    const std::string& program = plan.invocation.program;
    const auto tool =
        plan.toolchain.find(program.empty() ? std::string(nameOf(plan.invocation.tool)) : program);
    watched_ << views::qt(tool.string());
    // With shared libraries, a rebuild leaves the tool itself as it was.
    for (const QFileInfo& library :
         QDir(views::qt(tool.parent_path().string()) + "/../lib")
             .entryInfoList({"libLLVM*.so*", "libMLIR*.so*"}, QDir::Files))
      watched_ << library.canonicalFilePath();
  }
  for (const std::string& flag : plan.invocation.flags)
    if (plan::flagName(flag).starts_with("load"))
      watched_ << views::qt(flag).section('=', 1);
  watched_.removeIf([](const QString& file) { return QFileInfo(file).size() <= 0; });
  watched_.removeDuplicates();
  if (!watcher_.files().isEmpty())
    watcher_.removePaths(watcher_.files());
  if (!watched_.isEmpty())
    watcher_.addPaths(watched_);
}

} // namespace lanescope::app
