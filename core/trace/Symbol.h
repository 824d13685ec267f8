// A module is a set of symbols. Each distinct state of a symbol is a Version, stored once, and a
// Change says which version a symbol has from some step on.
#pragma once

#include "core/trace/Body.h"

#include <string_view>

namespace lanescope::trace {

enum class SymbolKind : std::uint8_t { Header, Variable, Alias, IFunc, Function, NamedMetadata };

struct Attribute {
  std::string name;
  /// Empty where the attribute has none.
  std::string value;
  /// As the IR spells it.
  std::string text;

  bool operator==(const Attribute&) const = default;
};

struct AttributeSet {
  const Attribute* find(std::string_view name) const;

  std::vector<Attribute> attributes;
  /// The whole set as an attribute group spells it.
  std::string text;
};

/// Sums over a function, or the difference between two such sums.
struct Totals {
  std::int64_t divergent() const {
    return divergentArguments + divergentValues + divergentBranches;
  }
  Totals& operator+=(const Totals& other);
  Totals& operator-=(const Totals& other);
  bool operator==(const Totals&) const = default;

  std::int64_t instructions = 0;
  std::int64_t divergentArguments = 0;
  std::int64_t divergentValues = 0;
  /// Terminators with a choice of successors only: a divergent `ret` does not count.
  std::int64_t divergentBranches = 0;
  /// Of the costs that are known and valid.
  PerCostKind<std::int64_t> costs;
};

/// All the call sites in one function that share a callee.
struct Call {
  /// Not valid for indirect calls.
  SymbolId callee;
  std::uint32_t sites = 0;
  bool underDivergentControl = false;
};

enum class Role : std::uint8_t { Plain, Kernel, Shader, Intrinsic };

/// What a function is compiled for.
struct Target {
  std::string cpu;
  /// Whether the target runs lanes in lock-step at all. Without that everything is uniform.
  bool hasDivergence = false;
  /// Whether the CPU has work-group clusters over which the compiler propagates dims.
  bool hasClusters = false;
};

struct Version {
  SymbolKind kind = SymbolKind::Function;
  /// Without `@`. Empty for an unnamed symbol.
  std::string name;
  /// Empty unless the name is mangled.
  std::string demangled;
  std::string linkage;
  bool externallyVisible = false;
  bool declaration = false;
  Role role = Role::Plain;
  AttributeSetId attributes;
  Target target;
  /// False for a declaration, and where the compiler's analyses gave up.
  bool analysed = false;
  Totals totals;
  std::vector<Call> calls;
  /// Functions that this symbol mentions other than by calling them.
  std::vector<SymbolId> takesAddressOf;
  BlobId body;
};

struct Change {
  StepIndex step;
  ModuleId module;
  SymbolId symbol;
  /// Not valid once the symbol is gone.
  VersionId version;
  /// The lasting id of each instruction. Kept apart from the version, since equal text can be made
  /// of different instructions.
  BlobId identities;
  /// Orders the symbols of one kind.
  std::uint64_t rank = 0;
  /// False where the symbol reads as before, and only identities or its rank differ.
  bool visible = true;
};

/// A metadata node or a named type, from some step on.
struct Definition {
  DefinitionRef ref;
  StepIndex step;
  /// For a type, as printed; empty for an unnamed type and for metadata.
  std::string name;
  /// What stands right of the `=`.
  std::string text;
  /// For a node, the nodes and types in its operands, in operand order.
  std::vector<DefinitionRef> uses;
};

} // namespace lanescope::trace
