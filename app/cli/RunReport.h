// What `run` says of a simulation, to people and to programs.
#pragma once

#include "app/cli/Json.h"
#include "app/cli/Options.h"
#include "core/runner/Runnable.h"
#include "core/runner/Simulation.h"

namespace lanescope::app {

Json jsonOf(const std::vector<launch::Finding>& findings);

class RunReport {
public:
  RunReport(const trace::Trace& trace, runner::Simulated result);

  /// Those that it saves are not printed.
  void saveDumps(const std::map<std::uint32_t, std::string>& files);
  /// The output that was kept, and the dumps.
  void printResults() const;
  Json json() const;
  /// To standard error.
  void tell(bool ofOneKernel, bool withCounts) const;
  ExitStatus status() const;

private:
  void printAt(const launch::CallStack& stack, const std::string& message,
               const std::string& after = {}) const;
  std::string describePlainly(launch::CallStack stack) const;
  void tellCounts() const;
  void tellEnding(bool ofOneKernel) const;
  void tellLaunches() const;

  const trace::Trace& trace_;
  trace::StepIndex step_;
  runner::Simulated result_;
  std::vector<launch::Finding> findings_;
};

} // namespace lanescope::app
