// One way to run opt, mlir-opt or llc: the pipeline, the target and any further flags.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lanescope::plan {

enum class Tool : std::uint8_t { Opt, MlirOpt, Llc };

struct Invocation {
  /// Reads opt's flags, each as `-name`, `-name=value` or `-name value`. Those that only say where
  /// the module is written, or in what form, are dropped: the recorder decides that.
  static Invocation parse(std::span<const std::string> words);

  /// As parse(), for mlir-opt. The flags that name passes become the pipeline.
  static Invocation parseMlirOpt(std::span<const std::string> words);

  /// Nothing unless the program is a compiler that can be stepped.
  static std::optional<Invocation> parseCall(std::string_view program,
                                             std::span<const std::string> words);

  /// Whether it does more than read and write the module.
  bool doesWork() const { return passes || tool == Tool::Llc || isLegacy(); }
  /// Whether it is opt with passes of the legacy kind, which are named by flags.
  bool isLegacy() const;

  /// Takes whatever `other` sets, and adds its flags after these.
  void overrideWith(const Invocation& other);
  bool hasFlag(std::string_view name) const;
  /// As the tool takes them. mlir-opt takes no target.
  std::vector<std::string> arguments() const;
  /// The command that gives the same module, ready for a shell.
  std::string command(std::string_view file) const;

  bool operator==(const Invocation&) const = default;

  // Set but empty is a choice too: it takes away what a RUN line gave.
  /// For mlir-opt, a textual pipeline with or without its anchor, or pass flags as in a shell.
  std::optional<std::string> passes;
  std::optional<std::string> triple;
  std::optional<std::string> cpu;
  std::optional<std::string> features;
  std::vector<std::string> flags;
  Tool tool = Tool::Opt;
  /// A program that takes mlir-opt's flags, such as triton-opt; empty for the tool itself.
  std::string program;
};

std::string_view nameOf(Tool tool);

/// `-name=value` and `--name` give `name`.
std::string_view flagName(std::string_view flag);

/// Whether a flag is known to be an option of code generation, which llc must be given too.
bool steersBackEnd(std::string_view flag);
/// Whether a flag may change what LLVM says of divergence or costs, other than through the module.
bool affectsFacts(std::string_view flag);

} // namespace lanescope::plan
