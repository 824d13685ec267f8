// The SQLite file behind a trace: tables of batches and of facts in order, and of blobs by id.
// Copies of a Store are the same file. Its connection is used under a lock, so any thread may call.
// Every failure is a TraceError.
#pragma once

#include "core/trace/Batch.h"

#include <memory>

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

  struct Row {
    /// That of the file when the row was read.
    int format = 0;
    std::string bytes;
  };

  static constexpr int presentFormat = 2;
  int format() const;
  /// Takes the other's file in place of its own.
  void become(const Store& other);

  /// The store must have the present format.
  void append(const Packet& packet);
  /// Those from one position up to another.
  std::vector<Row> batches(std::size_t first = 0, std::size_t end = INT32_MAX) const;
  Row blob(BlobId id) const;
  std::string fact(FactId id) const;
  /// The whole file.
  std::string bytes() const;

private:
  struct File;
  std::shared_ptr<File> file_;
};

} // namespace lanescope::trace
