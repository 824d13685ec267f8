// A function has some thirty versions in the back end, and most share most of their lines with an
// earlier one. So a version's text is stored as pieces of the last that was stored whole.
#pragma once

#include "core/engine/llvm/Fingerprint.h"
#include "core/trace/Writer.h"

#include <llvm/ADT/ArrayRef.h>

namespace lanescope::engine {

/// Some whole lines.
struct Piece {
  Piece() = default;
  explicit Piece(std::string lines);

  std::string text;
  Fingerprint hash = 0;
  std::uint32_t lineCount = 0;
  /// The body that has it, and where.
  trace::BlobId base;
  std::uint32_t offset = 0;
};

class PieceStore {
public:
  /// Gives the body the text of `pieces`, and stores it.
  trace::BlobId attach(trace::Body body, llvm::ArrayRef<Piece*> pieces, trace::Writer& writer);

private:
  trace::BlobId base_;
};

} // namespace lanescope::engine
