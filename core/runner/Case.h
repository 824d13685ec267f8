// A module and one way to compile it, apart from the file and the trace that they came from. It can
// be run again, and written as a lit test.
#pragma once

#include "core/runner/Preparation.h"
#include "core/trace/Trace.h"

namespace lanescope::runner {

struct TestFile {
  /// Such as `.ll`.
  std::string suffix;
  std::string text;
};

struct Case {
  std::string suffix() const;
  /// Throws work::Stopped.
  std::shared_ptr<trace::Trace> record(const std::stop_token& stop, bool withFacts = false) const;
  /// What the tools themselves write or, if `printed`, what their passes print. Throws
  /// std::runtime_error if they fail.
  std::string output(const std::stop_token& stop, bool printed = false) const;

  /// With no checks, its RUN line only has to succeed.
  TestFile asTest(const std::vector<std::string>& comments,
                  const std::vector<std::string>& checks = {}, bool printed = false) const;
  TestFile asTestOf(const std::string& command, const std::vector<std::string>& comments,
                    const std::vector<std::string>& checks) const;

  std::string module;
  trace::Language language = trace::Language::Llvm;
  plan::Plan plan;
};

/// The module after `state`, with the whole of the compiler that ran `step`. `plan` is the run's;
/// that of a saved trace says nothing, and its command is read instead.
Case caseAt(const trace::Trace& trace, const plan::Plan& plan, trace::StepIndex state,
            trace::StepIndex step);
/// That compiler, on what it was given.
Case wholeCaseOf(const trace::Trace& trace, const plan::Plan& plan, trace::StepIndex step);

/// "From: " and the run's command.
std::string originOf(const trace::Trace& trace);

} // namespace lanescope::runner
