// A scratch folder that looks like another folder, for a confined program to work in. It has a link
// to each entry of that folder and of those above it, so relative paths can be read as usual, and
// new files land in the scratch folder.
#pragma once

#include "core/sandbox/Scratch.h"

#include <vector>

namespace lanescope::sandbox {

class Mirror {
public:
  /// Of an absolute path. Throws std::system_error.
  explicit Mirror(const std::filesystem::path& original);

  const std::filesystem::path& root() const { return scratch_.path(); }
  /// What stands for the original.
  const std::filesystem::path& folder() const { return folder_; }
  /// The names of what is new there.
  std::vector<std::filesystem::path> written() const;

private:
  Scratch scratch_;
  std::filesystem::path folder_;
};

} // namespace lanescope::sandbox
