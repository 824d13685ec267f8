#include "core/engine/machine/Pieces.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <utility>

namespace lanescope::engine {

Piece::Piece(std::string lines)
    : text(std::move(lines)), hash(llvm::xxh3_64bits(text)),
      lineCount(static_cast<std::uint32_t>(std::ranges::count(text, '\n'))) {}

trace::BlobId PieceStore::attach(trace::Body body, llvm::ArrayRef<Piece*> pieces,
                                 trace::Writer& writer) {
  const auto isStored = [&](const Piece* piece) { return base_.valid() && piece->base == base_; };
  std::size_t whole = 0;
  std::size_t fresh = 0;
  for (const Piece* piece : pieces) {
    whole += piece->text.size();
    fresh += isStored(piece) ? 0 : piece->text.size();
  }
  if (fresh * 3 > whole) {
    body.text.reserve(whole);
    for (Piece* piece : pieces) {
      piece->offset = static_cast<std::uint32_t>(body.text.size());
      body.text += piece->text;
    }
    base_ = writer.attach(std::move(body));
    for (Piece* piece : pieces)
      piece->base = base_;
    return base_;
  }

  body.splice.base = base_;
  std::vector<std::uint32_t>& threes = body.splice.pieces;
  for (std::uint32_t own = 0; const Piece* piece : pieces)
    if (const auto size = static_cast<std::uint32_t>(piece->text.size()); !isStored(piece)) {
      body.text += piece->text;
      own += size;
    } else if (own == 0 && !threes.empty() && threes.back() + threes.end()[-2] == piece->offset) {
      threes.end()[-2] += size;
    } else {
      threes.insert(threes.end(), {std::exchange(own, 0), size, piece->offset});
    }
  return writer.attach(std::move(body));
}

} // namespace lanescope::engine
