// The text of one large function, kept block by block, so that a pass which changes one loop of
// many costs the printing of that loop alone.
//
// A value that has no name is spelt by its position, which shifts with every insertion before it.
// So a kept text has a hole wherever such a number stands.
#pragma once

#include "core/engine/llvm/Fingerprint.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include <optional>
#include <string>
#include <vector>

namespace lanescope::engine {

class BlockTexts {
public:
  /// Follows each block in what a PrintBlocks returns. LLVM's printer escapes it everywhere.
  static constexpr char separator = '\0';
  using PrintBlocks = llvm::function_ref<std::string(llvm::ArrayRef<const llvm::BasicBlock*>)>;

  /// Starts again, from a function's whole text. A small function is not worth keeping.
  void keep(const llvm::Function& function, std::string_view text);
  /// For when something that blocks only mention has changed: the name of a global or of a type.
  void forget();

  /// The function's text as it is now. Nothing unless it is the one kept, with the same first line.
  /// `prints` are the fingerprints of its blocks.
  std::optional<std::string> reprint(const llvm::Function& function,
                                     llvm::ArrayRef<Fingerprint> prints, PrintBlocks print);

private:
  struct Numbering;

  struct Hole {
    std::uint32_t offset;
    const llvm::Value* value;
  };

  struct Block {
    Fingerprint print = 0;
    /// The last reprint that it was part of.
    std::uint32_t round = 0;
    /// The values in it that go by a number.
    std::vector<const llvm::Value*> numbered;
    /// Without its label, if that is a number.
    std::string text;
    std::vector<Hole> holes;
  };

  /// Those that have changed, and those that mention a value whose name or type has.
  std::vector<const llvm::BasicBlock*> changedBlocks(const llvm::Function& function,
                                                     llvm::ArrayRef<Fingerprint> prints);
  static void cut(std::string_view text, const llvm::BasicBlock& block, const Numbering& numbering,
                  Block& kept);
  static void append(const llvm::BasicBlock& block, const Block& kept, const Numbering& numbering,
                     std::string& text);

  const llvm::Function* function_ = nullptr;
  Fingerprint signature_ = 0;
  /// Up to the opening brace.
  std::string header_;
  std::size_t size_ = 0;
  std::uint32_t round_ = 0;
  // Keys may have been freed; they are only compared.
  llvm::DenseMap<const llvm::Value*, llvm::hash_code> spellings_;
  llvm::DenseMap<const llvm::BasicBlock*, Block> blocks_;
};

} // namespace lanescope::engine
