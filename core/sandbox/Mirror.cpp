#include "core/sandbox/Mirror.h"

#include <algorithm>

namespace lanescope::sandbox {

namespace fs = std::filesystem;

Mirror::Mirror(const fs::path& original) : folder_(scratch_.path() / original.relative_path()) {
  // Paths that climb further are rare, and the folders up there may be large.
  constexpr int mostLevels = 3;
  fs::create_directories(folder_);
  fs::path from = original;
  fs::path to = folder_;
  for (int level = 0; level < mostLevels && to.native().size() >= root().native().size(); ++level) {
    std::error_code ignored; // What cannot be listed, or is there already, gets no link.
    for (const fs::directory_entry& entry : fs::directory_iterator(from, ignored))
      fs::create_symlink(entry.path(), to / entry.path().filename(), ignored);
    from = from.parent_path();
    to = to.parent_path();
  }
}

std::vector<fs::path> Mirror::written() const {
  std::vector<fs::path> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored))
    if (!entry.is_symlink())
      names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

} // namespace lanescope::sandbox
