// What an engine is asked to do. Lanescope starts the engines; people do not.
//
//   ENGINE catalog TRIPLE                                     pass and CPU names out
//   ENGINE record|record-confined NAME [SETTING]... [flags]   module in, trace packets out
//
//   skip PASS UNIT N            switch a step off
//   chunk N                     only this part of a split input
//   lower | try-lower           go on past MLIR; with the second, a failure is only a warning
//   target TRIPLE CPU FEATURES  for a module that names none
//   level N                     the back end's level of optimisation
//   written FUNCTION            it has lines of GPU source, so the sources of its instructions are
//   wanted plugins                     the confinement is to allow them drive KIND PROGRAM
//   TOOLCHAIN SECONDS
//                               run a tool and read its dumps; KIND is opt, legacy, llc, mir or
//                               mlir
//   drive log "" "" 0           read saved dumps
//   file PATH                   where a tool can read the module itself
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace lanescope::engine {

/// The steps that the user switched off.
class Skips {
public:
  /// The run of the pass on the unit that follows so many others of the same.
  struct Skip {
    std::string pass;
    std::string unit;
    int earlierRuns = 0;
  };

  void add(Skip skip) { skips_.push_back(std::move(skip)); }
  bool empty() const { return skips_.empty(); }
  /// To be asked once for each run of a pass.
  bool takes(std::string_view pass, std::string_view unit);
  /// A sentence for each that no run matched.
  std::vector<std::string> unmatched() const;

private:
  std::vector<Skip> skips_;
};

struct Request {
  enum class Lowering : std::uint8_t { None, Try, Require };

  /// What the module, which comes on standard input, is to be called.
  std::string inputName;
  bool confined = false;
  Skips skips;
  /// From 1; 0 for all.
  int chunk = 0;
  Lowering lowering = Lowering::None;
  std::string triple;
  std::string cpu;
  std::string features;
  /// That of the back end, as for llc.
  unsigned level = 2;
  std::set<std::string, std::less<>> written;
  bool plugins = false;
  /// Empty unless dumps are to be read.
  std::string drive;
  std::string program;
  std::string toolchain;
  int patience = 0;
  std::string file;
  std::vector<std::string> flags;
};

/// What an engine exits with when a tool that it drove has crashed.
inline constexpr int toolCrashed = 3;

/// The whole of an engine's main().
int serve(int argc, char** argv, const std::function<int(const std::string& triple)>& catalog,
          const std::function<int(Request&)>& record);

/// `tool` and the flags, as a driver's main() takes them. They live as long as the process.
std::vector<char*> makeArguments(const std::string& tool, std::vector<std::string> flags);

} // namespace lanescope::engine
