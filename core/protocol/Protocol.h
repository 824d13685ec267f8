// What is asked of an engine, and what it answers. Lanescope starts the engines; people do not.
//
// An engine is started with the one word `serveWord`. Its standard input brings a Question, and
// after that the module. Its standard output takes a Catalog, Accounts or, for a Task, the packets
// of a trace (core/trace/Codec.h). If it fails, it says why on standard error.
#pragma once

#include "core/plan/Plan.h"
#include "core/protocol/Inquiry.h"
#include "core/trace/Handover.h"

namespace lanescope::protocol {

inline constexpr const char* serveWord = "serve";

/// What an engine exits with when a tool that it drove has crashed.
inline constexpr int toolCrashed = 3;

/// Where the steps come from.
enum class Source : std::uint8_t {
  /// The engine runs the passes itself.
  Engine,
  /// The input is a tool's saved dumps.
  Log,
  /// The steps are files that a compiler saved.
  Files,
  // The rest run a toolchain's program, and read its dumps.
  Opt,
  LegacyOpt,
  Llc,
  LlcOnMir,
  MlirOpt
};

/// A run to record.
struct Task {
  /// What the module is to be called.
  std::string inputName;
  Source source = Source::Engine;
  /// As the tool takes them. Nothing of ours is among them.
  std::vector<std::string> flags;
  /// For a module that names no target.
  std::string triple;
  /// Likewise, and for the back end.
  std::string cpu;
  std::string features;
  std::vector<plan::Skip> skips;
  /// From 1; 0 for all.
  int chunk = 0;
  plan::Lowering lowering = plan::Lowering::None;
  /// That of the back end, as for llc.
  unsigned level = 2;
  /// The functions that have lines of GPU source, and whose instructions' sources are wanted.
  std::vector<std::string> written;
  bool confined = false;
  /// Whether the confinement is to allow them.
  bool plugins = false;

  /// Set where the run has several compilers.
  std::optional<trace::Handover> handover;

  // The rest is for dumps.
  /// One that takes mlir-opt's flags; empty for the tool itself.
  std::string program;
  std::string toolchain;
  int patienceSeconds = 0;
  /// Where a tool can read the module itself; or empty.
  std::string file;
  std::vector<plan::StageFile> shown;
};

/// The names that a user can type for a target.
struct Catalog {
  std::vector<std::string> passes;
  std::vector<std::string> cpus;
};

/// One of the three is set.
struct Question {
  std::optional<Task> task;
  /// A triple.
  std::optional<std::string> catalogOf;
  std::optional<Inquiry> inquiry;
};

std::string encode(const Question& question);
/// Reads no further than the question's end. Throws std::runtime_error.
Question readQuestion(int descriptor);

std::string encode(const Catalog& catalog);
/// Throws std::runtime_error.
Catalog decodeCatalog(std::string_view bytes);

} // namespace lanescope::protocol
