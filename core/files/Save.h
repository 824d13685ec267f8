// The one way in which a file is written. The bytes go to a new file beside the old one, which is
// replaced only once they are all on the disk, so any failure leaves the old file whole.
// (QSaveFile would do this, but in Qt 6.4 it reports success when a buffered write has failed.)
//
// Failures are std::system_error: "cannot write k.ll: No space left on device".
#pragma once

#include <filesystem>
#include <string_view>

namespace lanescope::files {

/// Keeps the old file's permissions, and writes through a symbolic link. A device or a pipe is
/// written to, not replaced. Stops at work::checkStop(), with nothing changed.
void save(const std::filesystem::path& file, std::string_view bytes);

/// Throws as save() would for that many bytes, but leaves the file as it is. For refusing before
/// long work, and for a file that a library writes.
void checkWritable(const std::filesystem::path& file, std::size_t bytes = 0);

} // namespace lanescope::files
