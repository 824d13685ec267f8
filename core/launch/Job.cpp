#include "core/launch/Job.h"

#include "core/launch/Fields.h"

#include <cstring>

namespace lanescope::launch {

using Length = std::uint64_t;

std::string encode(const Job& job) {
  return trace::wire::toBytes(job);
}

Job decodeJob(std::string_view bytes) {
  return trace::wire::fromBytes<Job>(bytes);
}

std::string encode(const Record& record) {
  const std::string bytes = trace::wire::toBytes(record);
  const Length length = bytes.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + bytes;
}

std::optional<Record> takeRecord(std::string_view& bytes) {
  Length length = 0;
  if (bytes.size() < sizeof length)
    return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length)
    return std::nullopt;
  auto record = trace::wire::fromBytes<Record>(bytes.substr(sizeof length, length));
  bytes.remove_prefix(sizeof length + length);
  // The user's program could have written it.
  if (record.dump && !elementNamed(nameOf(record.dump->contents.element)))
    throw std::runtime_error("the simulator's report is damaged");
  return record;
}

} // namespace lanescope::launch
