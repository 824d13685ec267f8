// Keeps the trace's metadata nodes and struct types in step with the module's.
#pragma once

#include "core/engine/llvm/Fingerprint.h"
#include "core/engine/llvm/Printer.h"

#include <llvm/ADT/MapVector.h>

namespace lanescope::engine {

/// A text with its metadata references taken out, to tell a new node from a new meaning.
struct Shape {
  Shape() = default;
  explicit Shape(std::string_view text);

  std::uint64_t hash = 0;
  std::vector<std::uint32_t> nodes;
};

class Definitions {
public:
  /// How far to look below a node that has not itself changed.
  enum class Depth : std::uint8_t { Changed, All };

  Definitions(Printer& printer, trace::Writer& writer) : printer_(printer), writer_(writer) {}

  /// Starts one look at the module, whose findings go to `step`.
  void begin(trace::StepIndex step, Depth depth);
  /// Whether this look found a node or type changed in place.
  bool changed() const { return changed_; }
  std::size_t nodeCount() const { return nodes_.size(); }
  /// Whether a known type has a new name or body. All text that may mention it is then stale.
  bool checkTypes();

  /// Records the types and nodes in `uses`, and returns its type order.
  std::vector<trace::DefinitionRef> record(const Uses& uses);
  void check(llvm::ArrayRef<const llvm::MDNode*> roots);
  /// Whether the texts differ at most in that nodes were replaced by new copies of themselves.
  bool readTheSame(const Shape& before, const Shape& after) const;

private:
  struct Node {
    Fingerprint fingerprint = 0;
    Shape shape;
    std::uint32_t firstLook = 0;
    std::uint32_t lastLook = 0;
    trace::StepIndex step{0};
  };
  struct Type {
    std::string name;
    bool opaque = false;
  };

  std::vector<trace::DefinitionRef> recordTypes(const Uses& uses);
  void define(llvm::StructType& type);
  void define(const llvm::MDNode& node, Node& known);

  Printer& printer_;
  trace::Writer& writer_;
  llvm::DenseMap<std::uint32_t, Node> nodes_;
  llvm::MapVector<llvm::StructType*, Type> types_;
  trace::StepIndex step_;
  Depth depth_ = Depth::All;
  std::uint32_t look_ = 0;
  bool changed_ = false;
  bool stale_ = false;
};

} // namespace lanescope::engine
