// The window on a full disk, and exports that run in the background.
#include "app/Saving.h"

#include "core/work/Stop.h"
#include "tests/window/WindowFixture.h"

#include <sys/resource.h>

#include <QFileDialog>
#include <QLineEdit>
#include <csignal>

namespace lanescope::tests {
namespace {

using namespace testing;

/// While it lives, no file of this process can grow past 100 bytes.
class FullDisk {
public:
  FullDisk() {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit small{100, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &before_); }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;

private:
  rlimit before_{};
};

class Saves : public Window {
protected:
  static void chooseFile(const QString& path, const std::function<void()>& then = [] {}) {
    whenModal([=](QWidget& dialog) {
      static_cast<QFileDialog&>(dialog).setOption(QFileDialog::DontConfirmOverwrite);
      dialog.findChild<QLineEdit*>()->setText(path);
      QTest::keyClick(&dialog, Qt::Key_Return);
      then();
    });
  }

  void readNextMessage() {
    whenModal([this](QWidget& box) {
      message_ = static_cast<QMessageBox&>(box).text().toStdString();
      box.close();
    });
  }

  std::string message_;
};

TEST_F(Saves, OnAFullDiskTheFileTheEditAndItsMarkAllStay) {
  const QByteArray original = contentsOf(exampleFile("cluster-dims.ll"));
  const QString file = scratch_.write("a.ll", original);
  open(file);
  shortcut("Ctrl+6");
  auto& source = widget<QPlainTextEdit>("Source text");
  QTest::keyClicks(&source, ";mine");
  settle();
  {
    const FullDisk full;
    readNextMessage();
    shortcut("Ctrl+S");
  }
  EXPECT_THAT(message_, HasSubstr("a.ll: File too large"));
  EXPECT_EQ(contentsOf(file), original);
  EXPECT_TRUE(window_->isWindowModified());
  shortcut("Ctrl+S");
  EXPECT_TRUE(contentsOf(file).contains(";mine"));
}

TEST_F(Saves, OnAFullDiskAnExportATraceAndTheSettingsStayWhole) {
  open(exampleFile("cluster-dims.ll"));
  restart();
  open(exampleFile("cluster-dims.ll"));
  const QByteArray settings = contentsOf(QSettings().fileName());
  ASSERT_GT(settings.size(), 100);
  const QString table = scratch_.write("a.csv", "old");
  const QString trace = scratch_.write("a.lanescope", "old");
  {
    const FullDisk full;
    chooseFile(table);
    widget<QAction>("Export costs").trigger();
    waitUntil([this] { return !label("Error text").isEmpty(); });
    EXPECT_THAT(label("Error text").toStdString(), HasSubstr("a.csv: File too large"));
    chooseFile(trace, [this] { readNextMessage(); });
    widget<QAction>("Save Trace").trigger();
    widget<QAction>("Demangle").trigger();
  }

  EXPECT_THAT(message_, HasSubstr("a.lanescope: File too large"));
  EXPECT_EQ(contentsOf(table), "old");
  EXPECT_EQ(contentsOf(trace), "old");
  EXPECT_EQ(contentsOf(QSettings().fileName()), settings);
}

TEST_F(Saves, TheWindowWorksDuringAnExportAndCancelLeavesTheOldFile) {
  open(exampleFile("cluster-dims.ll"));
  const QString file = scratch_.write("a.html", "old");
  const auto untilStopped = [](const auto& progress) {
    progress(0.5);
    while (!work::stopToken().stop_requested())
      QThread::msleep(1);
    return QByteArray("new");
  };
  const QPointer saving = new app::Saving(*window_, file, untilStopped, [] { return true; });
  waitUntil([&] { return saving->isVisible() && 2 * saving->value() == saving->maximum(); });
  press("Next step");
  EXPECT_EQ(label("Position"), "step 1 of 1");
  QTest::mouseClick(saving->findChild<QPushButton*>(), Qt::LeftButton);
  waitUntil([&] { return window_->settled() && job::windDown({}); });
  EXPECT_EQ(contentsOf(file), "old");
}

} // namespace
} // namespace lanescope::tests
