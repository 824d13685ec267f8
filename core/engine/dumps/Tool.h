// One of a toolchain's programs, run with its standard error read as it comes.
#pragma once

#include "core/engine/Serve.h"
#include "core/sandbox/Child.h"
#include "core/sandbox/Scratch.h"
#include "core/toolchain/Toolchain.h"

#include <stdexcept>

namespace lanescope::engine {

/// Its text has the command and what the tool said.
struct ToolFailure : std::runtime_error {
  ToolFailure(const std::string& what, bool crashed) : std::runtime_error(what), crashed(crashed) {}

  bool crashed;
};

class Tool {
public:
  /// Throws ToolFailure if it is missing, too old or does not answer.
  Tool(const Task& task, const std::string& name);

  const toolchain::ToolVersion& version() const { return version_; }
  /// Such as "LLVM 19.1.7, /usr/lib/llvm-19/bin/opt".
  std::string title() const;

  struct Result {
    sandbox::Exit exit;
    std::string output;
    std::string command;
  };
  /// It is stopped if it writes nothing to standard error for the task's patience.
  Result run(std::vector<std::string> flags, std::string_view input,
             const std::function<void(std::string_view)>& hear) const;

  /// Throws for a run that did not succeed. `said` is put in the form that our own engines use.
  void check(const Result& result, std::string said) const;

private:
  const Task& task_;
  std::filesystem::path path_;
  toolchain::ToolVersion version_;
};

} // namespace lanescope::engine
