// Lets several compilers, one after another, record into one trace. Each numbers its records on
// from where the last one stopped. If it has read the module that the last one wrote, its symbols
// and instructions also keep the ids that they had, so a function has one history through all.
#pragma once

#include "core/trace/Fact.h"

namespace lanescope::trace {

class Trace;

/// How many ids of each kind have been given out.
struct Numbering {
  std::uint32_t strings = 0;
  std::uint32_t modules = 0;
  std::uint32_t attributeSets = 0;
  std::uint32_t versions = 0;
  std::uint32_t groups = 0;
  std::uint32_t steps = 0;
  std::uint32_t symbols = 0;
  std::uint32_t instructions = 0;
  std::uint32_t blobs = 0;
};

/// Of the last step of a compiler that another follows.
inline constexpr FactKind<Numbering> numberingAtEnd{2};

/// A symbol as the compiler before left it.
struct Heirloom {
  /// With its scope, as `outer::name`. Empty if it cannot be found again by name.
  std::string name;
  SymbolId symbol;
  std::vector<InstructionId> ids;
};

struct Handover {
  /// All zero for the first compiler.
  Numbering from;
  /// All so far, since readers compare names by their ids.
  std::vector<std::string> strings;
  /// For the step that reads the module, such as "stage 2, llc".
  std::string title;
  /// The module to go on with, unless it turns out to have another triple. Not valid for a new one.
  ModuleId module;
  std::string triple;
  std::vector<Heirloom> heirlooms;
  bool hasSequel = false;
  /// Set where the compiler has run before, and runs again for the steps that it held back. All is
  /// dropped until Writer::endRehearsal(), and what follows is numbered from here.
  std::optional<Numbering> afterRehearsal;
};

/// For a compiler that follows the last step. With `sameModule`, it reads that step's module.
/// Throws TraceError unless the one before was told of a sequel.
Handover handoverAtEnd(const Trace& trace, bool sameModule);

} // namespace lanescope::trace
