#include "core/trace/Store.h"

#include "core/trace/Codec.h"

#include <sqlite3.h>

#include <algorithm>

namespace lanescope::trace {
namespace {

constexpr int applicationId = 0x4c616e65; // "Lane"
constexpr int formatVersion = 1;

class Statement {
public:
  Statement(sqlite3* db, const std::string& sql) : db_(db) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(db, sql.c_str(), -1, &statement, nullptr));
    statement_.reset(statement);
  }

  void bind(int slot, std::int64_t number) { check(sqlite3_bind_int64(get(), slot, number)); }
  void bind(int slot, std::string_view bytes) {
    check(sqlite3_bind_blob64(get(), slot, bytes.data(), bytes.size(), SQLITE_STATIC));
  }

  /// Whether a row is ready. After the last row the statement can be run again.
  bool next() {
    if (sqlite3_step(get()) == SQLITE_ROW)
      return true;
    check(sqlite3_reset(get()));
    return false;
  }

  int number() { return sqlite3_column_int(get(), 0); }
  std::string bytes() {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(get(), 0));
    return {data, data + sqlite3_column_bytes(get(), 0)};
  }

private:
  sqlite3_stmt* get() { return statement_.get(); }
  void check(int status) const {
    if (status != SQLITE_OK)
      throw TraceError(std::string("trace store: ") + sqlite3_errmsg(db_));
  }

  sqlite3* db_;
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_{nullptr, sqlite3_finalize};
};

std::string creationOf(const std::string& table) {
  return "CREATE TABLE " + table + " (id INTEGER PRIMARY KEY, data BLOB NOT NULL)";
}

int pragma(sqlite3* db, const std::string& name) {
  Statement statement(db, "PRAGMA " + name);
  return statement.next() ? statement.number() : 0;
}

} // namespace

Store::Store() {
  open("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  pragma(db_.get(), "journal_mode = OFF");
  pragma(db_.get(), "application_id = " + std::to_string(applicationId));
  pragma(db_.get(), "user_version = " + std::to_string(formatVersion));
  for (const std::string table : {"batches", "blobs"})
    Statement(db_.get(), creationOf(table)).next();
}

Store::Store(std::string_view bytes) {
  open(":memory:", SQLITE_OPEN_READWRITE);
  sqlite3* db = db_.get();
  auto* copy = static_cast<unsigned char*>(sqlite3_malloc64(bytes.size()));
  if (!copy)
    throw TraceError("the trace does not fit in memory");
  std::ranges::copy(bytes, copy);
  sqlite3_deserialize(db, "main", copy, std::ssize(bytes), std::ssize(bytes),
                      SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
  sqlite3_db_config(db, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  try {
    if (pragma(db, "application_id") != applicationId)
      throw TraceError("this is a database, but not a Lanescope trace");
    if (const int version = pragma(db, "user_version"); version != formatVersion)
      throw TraceError("this trace has format " + std::to_string(version) +
                       ", and this Lanescope reads format " + std::to_string(formatVersion) +
                       ". It needs a newer Lanescope");
    if (std::int64_t{pragma(db, "page_count")} * pragma(db, "page_size") != std::ssize(bytes))
      throw damaged("it is cut short");
    Statement schema(db, "SELECT sql FROM sqlite_schema");
    while (schema.next())
      if (schema.bytes() != creationOf("batches") && schema.bytes() != creationOf("blobs"))
        throw damaged("it has tables that are not ours");
  } catch (const TraceError& error) {
    throw std::string_view(error.what()).starts_with("trace store")
        ? TraceError("the trace is damaged or cut short")
        : error;
  }
}

void Store::open(const char* file, int flags) {
  sqlite3* db = nullptr;
  const int status = sqlite3_open_v2(file, &db, flags, nullptr);
  db_.reset(db, sqlite3_close);
  if (status != SQLITE_OK)
    throw TraceError(std::string("trace store: ") + sqlite3_errstr(status));
}

void Store::append(const Packet& packet) {
  // A savepoint, unlike BEGIN, can be opened again after a failure left one open.
  Statement(db_.get(), "SAVEPOINT packet").next();
  Statement addBlob(db_.get(), "INSERT INTO blobs VALUES (?, ?)");
  for (const Blob& blob : packet.blobs) {
    addBlob.bind(1, blob.id.value);
    addBlob.bind(2, blob.bytes);
    addBlob.next();
  }
  Statement addBatch(db_.get(), "INSERT INTO batches (data) VALUES (?)");
  addBatch.bind(1, packet.batch);
  addBatch.next();
  Statement(db_.get(), "RELEASE packet").next();
}

std::vector<std::string> Store::batches() const {
  std::vector<std::string> all;
  Statement select(db_.get(), "SELECT data FROM batches ORDER BY id");
  while (select.next())
    all.push_back(select.bytes());
  return all;
}

std::string Store::blob(BlobId id) const {
  Statement select(db_.get(), "SELECT data FROM blobs WHERE id = ?");
  select.bind(1, id.value);
  if (!select.next())
    throw damaged("blob " + std::to_string(id.value) + " is missing");
  return select.bytes();
}

std::string Store::bytes() const {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> image(
      sqlite3_serialize(db_.get(), "main", &size, 0), sqlite3_free);
  if (!image)
    throw TraceError("the trace does not fit in memory");
  return {image.get(), image.get() + size};
}

} // namespace lanescope::trace
