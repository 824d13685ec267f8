#include "core/trace/Store.h"

#include "core/trace/Error.h"

#include <sqlite3.h>

#include <algorithm>
#include <mutex>
#include <regex>

namespace lanescope::trace {
namespace {

constexpr int applicationId = 0x4c616e65; // "Lane"

class SqliteError : public TraceError {
public:
  explicit SqliteError(const char* reason) : TraceError(std::string("trace store: ") + reason) {}
};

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
  std::string bytes(int column = 0) {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(get(), column));
    return {data, data + sqlite3_column_bytes(get(), column)};
  }

private:
  sqlite3_stmt* get() { return statement_.get(); }
  void check(int status) const {
    if (status != SQLITE_OK)
      throw SqliteError(sqlite3_errmsg(db_));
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

std::shared_ptr<sqlite3> open(const char* file, int flags) {
  sqlite3* db = nullptr;
  const int status = sqlite3_open_v2(file, &db, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  std::shared_ptr<sqlite3> owner(db, sqlite3_close);
  if (status != SQLITE_OK)
    throw SqliteError(sqlite3_errstr(status));
  return owner;
}

/// A later release may add tables of our shape. Anything else, such as a trigger, could run.
void checkSchema(sqlite3* db) {
  static const std::regex name("[a-z]{1,32}");
  Statement schema(db, "SELECT name, sql FROM sqlite_schema");
  while (schema.next())
    if (!std::regex_match(schema.bytes(), name) || schema.bytes(1) != creationOf(schema.bytes()))
      throw damaged("it has tables that are not ours");
}

std::string rowOf(sqlite3* db, const std::string& what, std::uint32_t id) {
  Statement select(db, "SELECT data FROM " + what + "s WHERE id = ?");
  select.bind(1, id);
  if (!select.next())
    throw damaged(what + ' ' + std::to_string(id) + " is missing");
  return select.bytes();
}

} // namespace

struct Store::File {
  std::shared_ptr<sqlite3> db;
  int format = presentFormat;
  std::mutex mutex;
};

Store::Store()
    : file_(std::make_shared<File>(open("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE))) {
  sqlite3* db = file_->db.get();
  pragma(db, "journal_mode = OFF");
  pragma(db, "application_id = " + std::to_string(applicationId));
  pragma(db, "user_version = " + std::to_string(presentFormat));
  for (const std::string table : {"batches", "blobs", "facts"})
    Statement(db, creationOf(table)).next();
}

Store::Store(std::string_view bytes)
    : file_(std::make_shared<File>(open(":memory:", SQLITE_OPEN_READWRITE))) {
  sqlite3* db = file_->db.get();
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
    file_->format = pragma(db, "user_version");
    if (file_->format > presentFormat)
      throw TraceError("this trace has format " + std::to_string(file_->format) +
                       ", and this Lanescope reads up to format " + std::to_string(presentFormat) +
                       ". It needs a newer Lanescope");
    if (file_->format < 1)
      throw damaged("it names no format");
    if (std::int64_t{pragma(db, "page_count")} * pragma(db, "page_size") != std::ssize(bytes))
      throw damaged("it is cut short");
    checkSchema(db);
  } catch (const SqliteError&) {
    throw TraceError("the trace is damaged or cut short");
  }
}

int Store::format() const {
  const std::scoped_lock lock(file_->mutex);
  return file_->format;
}

void Store::become(const Store& other) {
  const std::scoped_lock lock(file_->mutex, other.file_->mutex);
  std::swap(file_->db, other.file_->db);
  std::swap(file_->format, other.file_->format);
}

void Store::append(const Packet& packet) {
  const std::scoped_lock lock(file_->mutex);
  sqlite3* db = file_->db.get();
  // A savepoint, unlike BEGIN, can be opened again after a failure left one open.
  Statement(db, "SAVEPOINT packet").next();
  Statement addBlob(db, "INSERT INTO blobs VALUES (?, ?)");
  for (const Blob& blob : packet.blobs) {
    addBlob.bind(1, blob.id.value);
    addBlob.bind(2, blob.bytes);
    addBlob.next();
  }
  for (const std::string& value : packet.facts) {
    Statement addFact(db, "INSERT INTO facts SELECT coalesce(max(id) + 1, 0), ? FROM facts");
    addFact.bind(1, value);
    addFact.next();
  }
  Statement addBatch(db, "INSERT INTO batches (data) VALUES (?)");
  addBatch.bind(1, packet.batch);
  addBatch.next();
  Statement(db, "RELEASE packet").next();
}

std::vector<Store::Row> Store::batches(std::size_t first, std::size_t end) const {
  const std::scoped_lock lock(file_->mutex);
  std::vector<Row> rows;
  // SQLite numbers rows from 1.
  Statement select(file_->db.get(),
                   "SELECT data FROM batches WHERE id > ? AND id <= ? ORDER BY id");
  select.bind(1, static_cast<std::int64_t>(first));
  select.bind(2, static_cast<std::int64_t>(end));
  while (select.next())
    rows.push_back({file_->format, select.bytes()});
  return rows;
}

Store::Row Store::blob(BlobId id) const {
  const std::scoped_lock lock(file_->mutex);
  return {file_->format, rowOf(file_->db.get(), "blob", id.value)};
}

std::string Store::fact(FactId id) const {
  const std::scoped_lock lock(file_->mutex);
  return rowOf(file_->db.get(), "fact", id.value);
}

std::string Store::bytes() const {
  const std::scoped_lock lock(file_->mutex);
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> image(
      sqlite3_serialize(file_->db.get(), "main", &size, 0), sqlite3_free);
  if (!image)
    throw TraceError("the trace does not fit in memory");
  return {image.get(), image.get() + size};
}

} // namespace lanescope::trace
