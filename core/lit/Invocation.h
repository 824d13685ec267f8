// One way to run opt: the pipeline, the target and any further flags.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lanescope::lit {

struct Invocation {
  /// Reads opt's flags, each as `-name`, `-name=value` or `-name value`. Those that only say where
  /// the module is written, or in what form, are dropped: the recorder decides that.
  static Invocation parse(std::span<const std::string> words);

  /// Takes whatever `other` sets, and adds its flags after these.
  void overrideWith(const Invocation& other);
  /// As opt takes them.
  std::vector<std::string> arguments() const;
  /// The opt command that gives the same module, ready for a shell.
  std::string command(std::string_view file) const;

  bool operator==(const Invocation&) const = default;

  // Set but empty is a choice too: it takes away what a RUN line gave.
  std::optional<std::string> passes;
  std::optional<std::string> triple;
  std::optional<std::string> cpu;
  std::optional<std::string> features;
  std::vector<std::string> flags;
};

/// `-name=value` and `--name` give `name`.
std::string_view flagName(std::string_view flag);

} // namespace lanescope::lit
