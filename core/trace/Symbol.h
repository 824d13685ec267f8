// A module is a set of symbols. Each distinct state of a symbol is a Version, stored once, and a
// Change says which version a symbol has from some step on.
#pragma once

#include "core/trace/Body.h"
#include "core/trace/Step.h"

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
  /// A position among the function's instructions.
  std::uint32_t firstSite = 0;
  bool underDivergentControl = false;
};

/// Something in a function's code that an interprocedural pass looks for.
struct Trait {
  enum class Kind : std::uint8_t {
    // Every one of these two is listed. Of the others, the first for each callee.
    IndirectCall,
    ImplicitArgumentPointer,
    /// A call of a constant that is not a function, such as an alias.
    OpaqueCall,
    /// A call site with its own `convergent`, in a function that has it too.
    ConvergentCall,
    CastFromPrivate,
    CastFromLocal,
    LocalGlobal,
    TrapHandler,
    /// The instruction that asks for the most AGPRs.
    Agprs,
    /// A function is handed to one whose `!callback` says that it calls it. `amount` is 1 if this
    /// function takes its address in another way too.
    Callback
  };

  Kind kind = Kind::IndirectCall;
  /// A position among the function's instructions.
  std::uint32_t instruction = 0;
  SymbolId callee;
  std::uint32_t amount = 0;
};

/// What LLVM worked out, from the whole module after a step, about an indirect call or a pointer to
/// the implicit arguments.
struct Resolution {
  static constexpr unsigned slotSize = 8;

  bool touches(unsigned offset) const { return (slots >> (offset / slotSize) & 1U) != 0; }

  StepIndex step;
  SymbolId function;
  InstructionId instruction;
  /// Whether nothing is reached but what is listed.
  bool complete = false;
  std::vector<SymbolId> callees;
  /// A bit for each eight bytes of the implicit arguments.
  std::uint32_t slots = 0;
};

/// Along x, y and z. A size that is not a constant is unset.
using Extent = std::array<std::optional<std::int64_t>, 3>;

/// A gpu.launch_func, or a gpu.launch with its body in place.
struct Launch {
  /// A position among the function's instructions.
  std::uint32_t instruction = 0;
  /// Not valid, and empty, for a body in place.
  SymbolId kernel;
  std::string kernelName;
  Extent grid;
  Extent block;
  std::optional<Extent> cluster;
  Place place;
};

struct DialectCount {
  StringId dialect;
  std::uint32_t operations = 0;
};

enum class Role : std::uint8_t { Plain, Kernel, Shader, Intrinsic };

/// What a function is compiled for.
struct Target {
  std::string cpu;
  /// Whether the target runs lanes in lock-step at all. Without that everything is uniform.
  bool hasDivergence = false;
  /// Whether the CPU has work-group clusters over which the compiler propagates dims.
  bool hasClusters = false;
  /// Whether the function's work-group is known to be one lane, which leaves nothing to diverge.
  bool singleLane = false;
  // The rest is of AMDGPU only.
  bool hasApertureRegisters = false;
  bool hasDoorbellId = false;
  bool hasAgprs = false;
  std::uint8_t mostWavesPerUnit = 0;
  std::uint8_t waveSize = 0;
  Capacity capacity;
};

struct Version {
  SymbolKind kind = SymbolKind::Function;
  Language language = Language::Llvm;
  /// Without `@`. Empty for an unnamed symbol.
  std::string name;
  /// The nested MLIR modules around it, as `outer::inner`.
  std::string scope;
  /// Empty unless the name is mangled.
  std::string demangled;
  std::string linkage;
  bool externallyVisible = false;
  bool declaration = false;
  /// Whether the body that runs is sure to be this one, so that a pass may reason from it.
  bool exactDefinition = false;
  Role role = Role::Plain;
  /// A GPU calling convention's name; empty for any other.
  std::string convention;
  AttributeSetId attributes;
  Target target;
  /// False for a declaration, and where the compiler's analyses gave up.
  bool analysed = false;
  /// Not analysed, until somebody looks at it; see Draft.h.
  bool draft = false;
  Totals totals;
  std::vector<Call> calls;
  std::vector<Trait> traits;
  /// Functions that this symbol mentions other than by calling them.
  std::vector<SymbolId> takesAddressOf;
  std::vector<Launch> launches;
  /// A header counts what lies outside the functions and modules in it.
  std::vector<DialectCount> dialects;
  /// In assembly, as the back end reports them; see core/target/Resources.h.
  std::vector<Attribute> resources;
  /// The most of each file that are live at any instruction.
  std::optional<Registers> peak;
  BlobId body;
  /// Set by the trace where a fact has taken the body's place.
  FactId analysis;
};

/// What a step did. Facts that are not known on both sides count as unchanged.
Totals difference(const Version* before, const Version* after);

/// Of each file, the greater.
Registers mostOf(Registers one, Registers other);
/// Nothing where no instruction says what is live.
std::optional<Registers> peakOf(const Body& body);

/// A version again, with the facts that its toolchain was asked for. Its body comes as a fact.
struct Reanalysis {
  VersionId id;
  Version version;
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
  /// Made by a pass manager as it ended, some time after the step.
  bool cleanUp = false;
  /// The ids that a new instruction took over from the one it replaced.
  std::vector<InstructionId> replaced;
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
