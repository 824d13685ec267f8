// An open file, shared by its copies and closed with the last. Failures are std::system_error.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace lanescope::sandbox {

class Descriptor {
public:
  Descriptor() = default;
  /// Takes the result of a call that opens something. `what` is for the error.
  Descriptor(int opened, const std::string& what);

  static Descriptor open(const std::filesystem::path& file, int flags);
  /// A file with no name, positioned at its start.
  static Descriptor inMemory(std::string_view contents = {});

  /// -1 if there is none.
  int get() const { return number_ ? *number_ : -1; }
  /// From that offset to its end, wherever its position is.
  std::string contents(std::size_t from = 0) const;
  std::size_t size() const;

private:
  std::shared_ptr<const int> number_;
};

} // namespace lanescope::sandbox
