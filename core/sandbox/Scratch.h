#pragma once

#include <filesystem>

namespace lanescope::sandbox {

/// An empty folder that goes away with this object or, if the process is killed, with the process.
class Scratch {
public:
  /// Throws std::system_error.
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Whether an absolute path lies in it. No tool that is confined to it can make a link.
  bool holds(const std::filesystem::path& path) const;

private:
  std::filesystem::path path_;
};

} // namespace lanescope::sandbox
