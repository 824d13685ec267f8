// The timeline: steps, the groups that nest them, and what the compiler said along the way.
#pragma once

#include "core/trace/Ids.h"
#include "core/trace/Language.h"

#include <string>

namespace lanescope::trace {

/// An Op is a nested MLIR module, or any other anchor that is not a function.
enum class UnitKind : std::uint8_t { Module, Scc, Function, Loop, Op };

/// The piece of a module that a pass ran on.
struct Unit {
  UnitKind kind = UnitKind::Module;
  StringId name;
  /// The function that holds the unit, where there is exactly one.
  SymbolId function;
};

/// One run of one pass on one unit.
struct Step {
  StringId pass;
  StringId passClass;
  Unit unit;
  GroupId parent;
  ModuleId module;
  Language language = Language::Llvm;
  bool changed = false;
  /// Switched off by the user, so the pass did not run.
  bool skipped = false;
  /// The pass reported failure, or left IR that does not verify.
  bool failed = false;
  /// It was read from a tool's dumps. It then has no time, the identity of its instructions is
  /// inferred from their text, and its facts come later, if at all.
  bool inferred = false;
  /// Part of code generation, after the optimiser has had its say.
  bool backEnd = false;
  /// The pass's own time, without the time taken to record it.
  float seconds = 0;
};

/// Consecutive steps that a pass manager ran on the same unit.
struct Group {
  Unit unit;
  GroupId parent;
};

/// The pass that has started and not yet ended.
struct Activity {
  StringId pass;
  StringId unit;
};

struct Module {
  std::string name;
  std::string triple;
  /// Of the AMDHSA ABI.
  unsigned codeObjectVersion = 0;
  /// The MLIR module that this one was translated from, and the nested module in it.
  ModuleId parent;
  std::string scope;
  /// Which part of a split input it is, from 1; or 0.
  int chunk = 0;
  /// What llc must be told to compile it as our own back end did.
  std::vector<std::string> backEndFlags;
};

/// One part of an input that `-split-input-file` cuts up.
struct Chunk {
  int line = 0;
  /// The first symbol in it.
  std::string title;
};

/// The exact text of a module from a step on. The blob is not valid if it was not kept.
struct Checkpoint {
  StepIndex step;
  BlobId text;
  Language language = Language::Mlir;
};

/// An instruction that a step made out of another, perhaps in another language.
struct Derivation {
  StepIndex step;
  InstructionId instruction;
  InstructionId source;
};

enum class NoteKind : std::uint8_t { Passed, Missed, Analysis, Output, State };

/// An optimisation remark, the text that a pass printed, or a final state of the Attributor.
struct Note {
  StepIndex step;
  NoteKind kind = NoteKind::Output;
  std::string name;
  std::string function;
  /// `file:line:column` from debug info, or empty.
  std::string location;
  std::string text;
  /// What a remark is about, or an earlier form of that, where it is known.
  InstructionId instruction;
};

enum class Severity : std::uint8_t { Warning, Error };

/// A position in the input, counted from 1. Zero means not known.
struct Place {
  int line = 0;
  int column = 0;

  bool operator==(const Place&) const = default;
};

/// What a diagnostic is about, for code that must tell. Its words are for people.
enum class Topic : std::uint8_t {
  Other,
  /// The input was refused for passing one of our limits.
  Limit,
  UnknownCpu,
  /// A toolchain could not be asked for divergence and costs.
  MissingFacts,
  /// Nothing is wrong. It says what was done to open the input.
  Note
};

/// LLVM gives its warnings as text alone. This is the one place that reads them.
Topic topicOfLlvmMessage(std::string_view text);

struct Diagnostic {
  Severity severity = Severity::Error;
  /// The first line is the message; any others are detail.
  std::string text;
  Place place;
  StepIndex step;
  /// What it is about at that step, where that is known.
  SymbolId function;
  InstructionId instruction;
  Topic topic = Topic::Other;
};

enum class Outcome : std::uint8_t { Running, Finished, Failed, Crashed, Cancelled };

} // namespace lanescope::trace
