// The SQLite file behind a trace: a table of batches in order, and a table of blobs by id.
// Every failure is a TraceError.
#pragma once

#include "core/trace/Batch.h"

#include <filesystem>
#include <memory>

struct sqlite3;

namespace lanescope::trace {

class Store {
public:
  /// An empty store in a file that has no name, and so cannot outlive the process.
  Store();
  /// A store that saveAs() wrote, for reading.
  explicit Store(const std::filesystem::path& file);

  void append(const Packet& packet);
  std::vector<std::string> batches() const;
  std::string blob(BlobId id) const;
  /// `file` must not exist yet.
  void saveAs(const std::filesystem::path& file) const;

private:
  void open(const char* file, int flags);

  std::shared_ptr<sqlite3> db_;
};

} // namespace lanescope::trace
