// What `run` says of a simulation, to people and to programs.
#pragma once

#include "app/cli/Json.h"
#include "app/cli/Options.h"
#include "core/runner/Runnable.h"
#include "core/runner/Simulation.h"

namespace lanescope::app {

class RunReport {
public:
  RunReport(const trace::Trace& trace, trace::StepIndex step, std::string cpu,
            runner::Simulated result);

  /// Those that it saves are not printed.
  void saveDumps(const std::map<std::uint32_t, std::string>& files);
  void printDumps() const;
  Json json(const std::string& output) const;
  /// To standard error.
  void tell(bool ofOneKernel) const;
  ExitStatus status() const;

private:
  void printAt(const launch::CallStack& stack, const std::string& message) const;
  void tellEnding(bool ofOneKernel) const;
  void tellLaunches() const;

  const trace::Trace& trace_;
  trace::StepIndex step_;
  std::string cpu_;
  runner::Simulated result_;
};

} // namespace lanescope::app
