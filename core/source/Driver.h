// Runs clang's driver on text, and knows the sets of headers and libraries that it may be given.
#pragma once

#include "core/plan/Request.h"
#include "core/source/Choices.h"

#include <stop_token>

namespace lanescope::source {

Flags operator+(Flags flags, const Flags& more);

/// One way to compile a file.
struct Setup {
  enum class Headers : std::uint8_t { Sdk, Ours, None };

  Headers headers = Headers::None;
  Flags flags;
};

class Driver {
public:
  Driver(const plan::Request& request, std::stop_token stop);

  /// Empty if there is none.
  const std::filesystem::path& path() const { return clang_; }
  /// It writes to standard output.
  sandbox::Captured run(const Flags& flags, std::string_view text) const;
  /// The words of the compiler proper. Empty if the driver refuses the flags.
  Flags explain(const Flags& flags) const;

  /// Best first: with the vendor's headers if clang finds them, then with ours, and then with none,
  /// for a file that defines their names itself. `choices` has a language and one GPU.
  std::vector<Setup> setupsFor(const Choices& choices, std::string_view text) const;

private:
  Setup openClSetup(const Choices& choices) const;

  const plan::Request& request_;
  std::stop_token stop_;
  std::filesystem::path clang_;
};

/// The folder that CUDA_HOME or one of its kin names; or nothing.
std::string cudaInEnvironment();

} // namespace lanescope::source
