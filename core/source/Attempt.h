// One set of headers, tried on a file until its kernels compile or clang objects to them.
#pragma once

#include "core/plan/Plan.h"
#include "core/source/Driver.h"
#include "core/source/Reports.h"

namespace lanescope::source {

struct Attempt {
  bool succeeded() const { return !bitcode.empty(); }

  Setup setup;
  /// What the driver gave the compiler proper.
  Flags compilerWords;
  std::string bitcode;
  Authorship authorship;
  /// Errors first.
  std::vector<trace::Diagnostic> diagnostics;
  std::size_t missingHeaders = 0;
  /// clang compiled changed copies, so its command would fail on the user's files.
  bool mended = false;
  /// clang did not run to its end, so other headers are of no use.
  bool interrupted = false;
  plan::HostSource host;
};

Attempt attempt(const Driver& clang, Setup setup, std::string_view text,
                input::GpuLanguage language);

} // namespace lanescope::source
