// A saved trace. Random bytes would not get past SQLite and the checksums, so the input is a list
// of edits to the records of a real trace, before they are compressed.
#include "core/trace/Codec.h"
#include "core/trace/Format1.h"
#include "tests/fuzz/Target.h"

#include <fuzzer/FuzzedDataProvider.h>

#include <fstream>
#include <iterator>

namespace {

using namespace lanescope::trace;

/// The blobs in order, and then the batches.
struct Rows {
  Rows() {
    std::ifstream file(LANESCOPE_FIXTURE, std::ios::binary);
    const Store store =
        format1::upgrade(Store(std::string(std::istreambuf_iterator<char>(file), {})));
    try {
      for (;; ++blobs)
        plain.push_back(decompress(packed.emplace_back(store.blob(BlobId(blobs)).bytes)));
    } catch (const TraceError&) {
      for (const Store::Row& batch : store.batches())
        plain.push_back(decompress(packed.emplace_back(batch.bytes)));
    }
  }

  std::vector<std::string> plain;
  std::vector<std::string> packed;
  std::size_t blobs = 0;
};

} // namespace

void lanescope::tests::feed(std::string_view bytes) {
  static const Rows original;
  Rows rows = original;
  FuzzedDataProvider edits(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  const auto step = edits.ConsumeIntegral<std::uint8_t>();
  while (edits.remaining_bytes() > 0) {
    const auto row = edits.ConsumeIntegralInRange<std::size_t>(edits.ConsumeBool() ? rows.blobs : 0,
                                                               rows.plain.size() - 1);
    std::string& plain = rows.plain[row];
    plain[edits.ConsumeIntegralInRange<std::size_t>(0, plain.size() - 1)] =
        edits.ConsumeIntegral<char>();
    rows.packed[row] = compress(plain);
  }
  Store store;
  Packet packet;
  for (std::size_t row = 0; row < rows.packed.size(); ++row)
    if (row < rows.blobs) {
      packet.blobs.push_back({BlobId(row), rows.packed[row]});
    } else {
      packet.batch = rows.packed[row];
      store.append(std::exchange(packet, {}));
    }
  try {
    const Trace trace(std::move(store));
    if (trace.stepCount() > 0)
      lookAt(trace, StepIndex(step % trace.stepCount()));
    // NOLINTBEGIN(bugprone-empty-catch): the window and the commands show either as a message
  } catch (const TraceError&) {
  } catch (const std::out_of_range&) {
  }
  // NOLINTEND(bugprone-empty-catch)
}
