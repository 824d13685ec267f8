// Ctrl+C, SIGTERM and --timeout. Each is met by work that would never end by itself.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <QProcess>
#include <QThread>
#include <csignal>

namespace lanescope::tests {
namespace {

using namespace testing;

class Stopping : public Test {
protected:
  /// Signals the command's process group, as a terminal does, once the pass has begun to hang.
  Result interrupt(int signal, const QStringList& command) const {
    const QString hanging = scratch_.path("hanging");
    QFile::remove(hanging);
    QProcess process;
    process.setChildProcessModifier([] { setpgid(0, 0); });
    process.setEnvironment(QProcess::systemEnvironment() << "LANESCOPE_TEST_HANGING=" + hanging);
    process.start(lanescopePath(),
                  command + QStringList{"--passes", "function(instsimplify),hang",
                                        "--load-pass-plugin", LANESCOPE_TEST_PLUGIN});
    while (!QFile::exists(hanging) && !process.waitForFinished(10)) {
    }
    QThread::msleep(300); // The steps before it are on their way.
    if (process.processId() > 0)
      kill(static_cast<pid_t>(-process.processId()), signal);
    return finish(process);
  }

  static Result finish(QProcess& process) {
    const bool exited = process.waitForFinished() && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
  }

  /// A copy of the program, beside a layout program that never answers.
  QString withEndlessLayout() const {
    const QString bin = QFileInfo(lanescopePath()).path();
    QFile::copy(lanescopePath(), scratch_.path("lanescope"));
    QFile::link(bin + "/lanescope-engine", scratch_.path("lanescope-engine"));
    const QString layout =
        scratch_.write("lanescope-layout", "#!/bin/sh\n: > \"$0.began\"\nexec sleep 500\n");
    chmod(qUtf8Printable(layout), S_IRWXU);
    return scratch_.path("lanescope");
  }

  Scratch scratch_;
  QString file_ =
      scratch_.write("a.ll", "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n");
};

TEST_F(Stopping, ASignalToTheGroupIsACancelAndRecordSavesWhatItHas) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const QString saved = scratch_.write("a.lanescope", "old");
    const Result result = interrupt(signal, {"record", file_, "-o", saved});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, AllOf(HasSubstr("cancelled"), HasSubstr("saved a partial trace"),
                                  Not(HasSubstr("died"))));
    EXPECT_EQ(lanescope({"steps", saved, "--json"}).json()["outcome"], "cancelled");
  }
}

TEST_F(Stopping, AnotherToolchainsRunIsCancelledToo) {
  const Result result =
      interrupt(SIGINT, {"steps", file_, "--json", "--toolchain", llvmToolsFolder()});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("cancelled"), Not(HasSubstr("died"))));
}

TEST_F(Stopping, ACancelledRenderLeavesTheOldPicture) {
  for (const char* view : {"cfg", "window"}) {
    const QString picture = scratch_.write("a.svg", "old");
    EXPECT_EQ(interrupt(SIGINT, {"render", file_, "--view", view, "-o", picture}).status, 1);
    EXPECT_EQ(contentsOf(picture), "old");
  }
}

TEST_F(Stopping, ALayoutEndsAtASignalOrTheTimeout) {
  const QString program = withEndlessLayout();
  const QStringList render{"render", file_, "--view", "cfg", "-o", scratch_.write("a.svg", "old")};
  QProcess process;
  process.start(program, render);
  while (!QFile::exists(scratch_.path("lanescope-layout.began")) && !process.waitForFinished(10)) {
  }
  process.terminate();
  const Result signalled = finish(process);
  EXPECT_EQ(signalled.status, 1);
  EXPECT_THAT(signalled.err, HasSubstr("cancelled"));

  const Result late = runProgram(program, render + QStringList{"--timeout", "3"});
  EXPECT_EQ(late.status, 1);
  EXPECT_THAT(late.err, HasSubstr("--timeout"));
  EXPECT_EQ(contentsOf(scratch_.path("a.svg")), "old");
}

} // namespace
} // namespace lanescope::tests
