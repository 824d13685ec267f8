// The byte form of a trace's records: a tagged message (Records.h) inside a zstd frame.
#pragma once

#include "core/trace/Batch.h"
#include "core/trace/Error.h"

namespace lanescope::trace {

std::string compress(std::string_view plain);
std::string decompress(std::string_view packed);

/// T is Batch, Body, std::string, std::vector<Note> or std::vector<InstructionId>.
template <typename T>
std::string encode(const T& value);

/// Throws TraceError on bytes that encode() did not make.
template <typename T>
T decode(std::string_view bytes);

template <typename T>
Fact makeFact(Subject subject, FactKind<T> kind, const T& value) {
  return {subject, kind.number, encode(value)};
}

/// The batch with its facts' values, and no blobs yet.
Packet pack(const Batch& batch);

/// Whether it has nothing but what may come after a run's end: facts, reanalyses and diagnostics.
bool onlyAttaches(Batch batch);

/// Of the list in which each id is its distance from the one before.
std::vector<InstructionId> idsAt(const std::vector<std::int32_t>& distances);

/// A packet as it goes down a pipe: its length, then its content.
std::string frame(const Packet& packet);

/// Takes one packet off the front of `bytes`, or nothing while it is incomplete.
std::optional<Packet> unframe(std::string_view& bytes);

} // namespace lanescope::trace
