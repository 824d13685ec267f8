// A folder of LLVM's tools: the one that Lanescope was built with, or the user's own.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lanescope::toolchain {

struct Toolchain {
  /// Unless the user named a folder, passes run in our own engines.
  bool isOwn() const { return named.empty(); }
  std::filesystem::path bin() const;
  /// Empty if it has no such program.
  std::filesystem::path find(const std::string& tool) const;
  /// A script of the user's, such as a wrapper, has to start other programs.
  bool canConfine(const std::filesystem::path& tool) const;
  bool operator==(const Toolchain&) const = default;

  /// As the user gave it: a `bin` folder, the folder above that, or one tool such as triton-opt.
  std::filesystem::path named;
};

/// What a tool says of itself.
struct ToolVersion {
  /// The dumps of earlier versions are not read.
  static constexpr int oldestSupported = 19;

  /// Asks with `--version`. Throws std::runtime_error, with the command and its output.
  static ToolVersion of(const std::filesystem::path& tool);

  /// Such as "19.1.7".
  std::string number;
  int major = 0;
  bool assertions = false;
  std::string defaultTriple;
  /// Such as "amdgcn" and "x86-64".
  std::vector<std::string> targets;
};

/// The `bin` folders of the LLVM versions that are installed, newest first.
std::vector<std::filesystem::path> installedToolchains();

} // namespace lanescope::toolchain
