// Every kind of file that a command writes, where it cannot be written.
#include "tests/support/Programs.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace lanescope::tests {
namespace {

using namespace testing;
namespace fs = std::filesystem;

struct Kind {
  QString file;
  /// The file's path follows.
  QStringList command;
};

std::vector<Kind> everyKind() {
  const QString module = exampleFile("cluster-dims.ll");
  std::vector<Kind> kinds{
      {"a.lanescope", {"record", module, "-o"}},
      {"a.ll", {"steps", module, "--passes", "trigger-crash-module", "--reproducer"}},
      {"launch.svg", {"render", exampleFile("launch-clusters.mlir"), "--view", "launch", "-o"}}};
  for (const auto& [file, view] : {std::pair("a.svg", "call-graph"),
                                   {"a.dot", "call-graph"},
                                   {"a.pdf", "cfg"},
                                   {"a.png", "ir"},
                                   {"a.csv", "costs"},
                                   {"a.html", "report"},
                                   {"window.png", "window"}})
    kinds.push_back({file, {"render", module, "--view", view, "-o"}});
  return kinds;
}

TEST(Writing, AFullDiskIsAnErrorAndLeavesTheOldFileWhole) {
  for (const auto& [file, command] : everyKind()) {
    const Scratch scratch;
    lanescope(command + QStringList{scratch.path(file)});
    // The limit lets a write begin, as a disk that is all but full does.
    const QString limit = "--fsize=" + QString::number(contentsOf(scratch.path(file)).size() / 2);
    const Result result = runProgram("prlimit", QStringList{limit, lanescopePath()} + command +
                                                    QStringList{scratch.write(file, "old")});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(file.toStdString() + ": File too large"));
    EXPECT_EQ(contentsOf(scratch.path(file)), "old") << file.toStdString();
    EXPECT_THAT(scratch.files(), ElementsAre(file));
  }
}

TEST(Writing, ADeviceIsWrittenToAndGivesItsOwnReason) {
  const Scratch scratch;
  fs::create_symlink("/dev/full", scratch.path("a.csv").toStdString());
  const Result result = lanescope(
      {"render", exampleFile("cluster-dims.ll"), "--view", "costs", "-o", scratch.path("a.csv")});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("No space left on device"));
  EXPECT_TRUE(fs::is_character_file(scratch.path("a.csv").toStdString()));
}

TEST(Writing, AFolderThatCannotBeWrittenIsRefusedBeforeTheRun) {
  const Scratch scratch;
  for (const auto& [file, command] : everyKind()) {
    const Result result = lanescope(command + QStringList{scratch.path("missing/" + file)});
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(result.err, "lanescope: error: cannot write " +
                              scratch.path("missing/" + file).toStdString() +
                              ": No such file or directory\n");
  }
}

TEST(Writing, KeepsALinkAndThePermissions) {
  const Scratch scratch;
  const fs::path real = scratch.write("real.csv", "old").toStdString();
  const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(real, mode);
  fs::create_symlink("real.csv", scratch.path("link.csv").toStdString());
  ASSERT_EQ(lanescope({"render", exampleFile("cluster-dims.ll"), "--view", "costs", "-o",
                       scratch.path("link.csv")})
                .status,
            0);
  EXPECT_TRUE(contentsOf(scratch.path("real.csv")).startsWith("function,"));
  EXPECT_TRUE(fs::is_symlink(scratch.path("link.csv").toStdString()));
  EXPECT_EQ(fs::status(real).permissions(), mode);
}

} // namespace
} // namespace lanescope::tests
