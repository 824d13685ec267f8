// The SQLite file behind a trace: a table of batches in order, and a table of blobs by id.
// Every failure is a TraceError.
#pragma once

#include "core/trace/Batch.h"

#include <memory>

struct sqlite3;

namespace lanescope::trace {

/// Whether the bytes start as those of a store do.
inline bool isStore(std::string_view bytes) {
  return bytes.starts_with("SQLite format 3");
}

class Store {
public:
  /// An empty store in a file that has no name, and so cannot outlive the process.
  Store();
  /// A store that bytes() gave. It is untrusted, and is checked to hold nothing but our tables.
  explicit Store(std::string_view bytes);

  void append(const Packet& packet);
  std::vector<std::string> batches() const;
  std::string blob(BlobId id) const;
  /// The whole file.
  std::string bytes() const;

private:
  void open(const char* file, int flags);

  std::shared_ptr<sqlite3> db_;
};

} // namespace lanescope::trace
