#include "core/launch/WaveLog.h"

#include <bit>
#include <cstring>
#include <stdexcept>

namespace lanescope::launch {
namespace {

/// The first byte of an entry's numbers says how many bytes each lane has, or 0 where they rise in
/// equal steps and only the first and the step follow. With this bit, `extra` comes before them.
constexpr unsigned hasExtra = 0x80;

void append(std::string& bytes, std::uint64_t number, unsigned size) {
  bytes.append(reinterpret_cast<const char*>(&number), size);
}

} // namespace

LogEntry WaveLog::entry(std::size_t index) const {
  LogEntry read;
  std::memcpy(&read, &entries[index * sizeof read], sizeof read);
  return read;
}

void WaveLog::add(const LogEntry& entry) {
  entries.append(reinterpret_cast<const char*>(&entry), sizeof entry);
}

void WaveLog::add(LogEntry entry, const LoggedCells& numbers) {
  entry.number = cells.size();
  add(entry);
  const unsigned first = std::countr_zero(entry.lanes);
  const std::uint64_t step = numbers.cells[(first + 1) % widestWave] - numbers.cells[first];
  std::uint64_t strays = 0;
  std::uint64_t used = 1;
  for (const unsigned lane : LanesOf(entry.lanes)) {
    strays |= numbers.cells[lane] ^ (numbers.cells[first] + (lane - first) * step);
    used |= numbers.cells[lane];
  }
  const unsigned size = strays == 0 ? 0 : (std::bit_width(used) + 7) / 8;
  append(cells, size | (numbers.extra != 0 ? hasExtra : 0), 1);
  append(cells, numbers.extra, numbers.extra != 0 ? 8 : 0);
  append(cells, numbers.cells[first], size == 0 ? 8 : 0);
  append(cells, step, size == 0 ? 8 : 0);
  for (const unsigned lane : LanesOf(size == 0 ? 0 : entry.lanes))
    append(cells, numbers.cells[lane], size);
}

LoggedCells WaveLog::cellsOf(const LogEntry& entry) const {
  std::size_t at = entry.number;
  const auto take = [&](unsigned size) {
    std::uint64_t number = 0;
    if (size > sizeof number || at + size > cells.size())
      throw std::out_of_range("the simulator's log is damaged");
    std::memcpy(&number, &cells[at], size);
    at += size;
    return number;
  };
  const unsigned form = take(1);
  const unsigned size = form & ~hasExtra;
  LoggedCells read{.extra = take((form & hasExtra) != 0 ? 8 : 0)};
  const std::uint64_t first = take(size == 0 ? 8 : 0);
  const std::uint64_t step = take(size == 0 ? 8 : 0);
  for (const unsigned lane : LanesOf(entry.lanes))
    read.cells[lane] = first + (lane - std::countr_zero(entry.lanes)) * step + take(size);
  return read;
}

} // namespace lanescope::launch
