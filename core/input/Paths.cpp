#include "core/input/Paths.h"

#include "core/sandbox/Scratch.h"

#include <QString>
#include <atomic>

namespace lanescope::input {
namespace {

namespace fs = std::filesystem;

bool isUtf8(const std::string& bytes) {
  return QString::fromStdString(bytes).toStdString() == bytes;
}

std::string escaped(const std::string& name) {
  constexpr unsigned char firstWide = 0x80;
  std::string text;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    text += byte < firstWide ? std::string(1, c)
                             : "\\x" + QString::number(byte, 16).toUpper().toStdString();
  }
  return text;
}

} // namespace

std::string spellable(const std::string& path) {
  std::error_code ignored;
  const fs::path whole = fs::absolute(path, ignored);
  if (path.empty() || path == "-" || isUtf8(whole))
    return path;
  static const sandbox::Scratch links;
  static std::atomic<int> count;
  const fs::path folder = links.path() / std::to_string(++count);
  const std::string name = whole.filename();
  if (isUtf8(name)) {
    fs::create_directory_symlink(whole.parent_path(), folder);
    return folder / name;
  }
  // What the file includes, or names by %S, must still lie beside it.
  fs::create_directory(folder);
  fs::create_symlink(whole, folder / escaped(name));
  for (const fs::directory_entry& entry : fs::directory_iterator(whole.parent_path(), ignored))
    if (isUtf8(entry.path().filename()))
      fs::create_symlink(entry.path(), folder / entry.path().filename(), ignored);
  return folder / escaped(name);
}

} // namespace lanescope::input
