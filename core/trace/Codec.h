// The byte form of a trace's records: a cereal archive inside a zstd frame.
#pragma once

#include "core/trace/Batch.h"

#include <stdexcept>

namespace lanescope::trace {

/// A trace could not be read or written.
class TraceError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

inline TraceError damaged(const std::string& how) {
  return TraceError("the trace is damaged: " + how);
}

std::string compress(std::string_view plain);
std::string decompress(std::string_view packed);

/// T is Batch, Body, std::string, std::vector<Note> or std::vector<InstructionId>.
template <typename T>
std::string encode(const T& value);

/// Throws TraceError on bytes that encode() did not make.
template <typename T>
T decode(std::string_view bytes);

/// A packet as it goes down a pipe: its length, then its content.
std::string frame(const Packet& packet);

/// Takes one packet off the front of `bytes`, or nothing while it is incomplete.
std::optional<Packet> unframe(std::string_view& bytes);

} // namespace lanescope::trace
