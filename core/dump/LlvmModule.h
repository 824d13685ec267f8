// Follows a module of LLVM IR from one dump to the next.
//
// `#3` and `!3` mean nothing outside one printing. A dump of the whole module says what they stand
// for, and they get ids by their content. A dump of one function does not, so there they are taken
// to mean what they did in that function before.
#pragma once

#include "core/dump/Compiler.h"
#include "core/dump/Symbols.h"

#include <set>
#include <unordered_map>

namespace lanescope::dump {

class LlvmModule {
public:
  /// `triple` holds until a whole module names its own.
  LlvmModule(Symbols& symbols, Compiler compiler, std::string triple)
      : symbols_(symbols), compiler_(std::move(compiler)), triple_(std::move(triple)) {}

  void readModule(std::string_view text);
  void readFunctions(std::string_view text);

private:
  struct Piece {
    trace::SymbolKind kind;
    std::string key;
    std::string_view text;
  };
  struct Node {
    std::string_view text;
    std::optional<std::uint32_t> id;
    bool entered = false;
  };

  std::vector<Piece> split(std::string_view text);
  std::uint32_t idOfNode(std::uint32_t number, int depth = 0);
  void defineNodes();
  /// Of a node or a variable, by its token in stored text.
  std::string_view textOf(std::string_view token);
  std::string stored(std::string_view text);
  std::string storedAsBefore(std::string_view text, const Symbols::Entry& entry);
  void update(const Piece& piece, std::string text, bool visible);

  Symbols& symbols_;
  Compiler compiler_;
  std::string triple_;
  /// Of the dump that is being read.
  std::map<std::uint32_t, std::string_view> groups_;
  std::map<std::uint32_t, Node> nodes_;
  std::unordered_map<std::string, int> likeNodes_;
  /// For the whole run: ids by content, and what each id's definition last read.
  std::unordered_map<std::string, std::uint32_t> nodeIds_;
  std::unordered_map<std::uint32_t, std::string> definitions_;
  /// Those whose last dump was of the function alone.
  std::set<std::string> guessed_;
  std::set<std::string> annotatedKernels_;
};

/// Of a module's text; empty if it names none.
std::string tripleIn(std::string_view text);

} // namespace lanescope::dump
