// What Lanescope asks of the simulator, and how the two talk. The simulator lives in another
// process: the user's program, mlir-runner or lanescope-launcher. That reads a Job from one
// descriptor and appends Records to another. Without a job, it tells standard error instead.
#pragma once

#include "core/launch/Argument.h"
#include "core/launch/Report.h"

namespace lanescope::launch {

/// Set to the job's descriptor. That of the records is the next.
inline constexpr const char* jobVariable = "LANESCOPE_JOB";
/// It lies beside the programs.
inline constexpr const char* runtimeLibrary = "lanescope-runtime.so";
/// What the process exits with when a lane reaches something that is not modelled.
inline constexpr int notModelled = 86;

/// One kernel, with no host code.
struct Request {
  /// Plain or mangled. Empty for the module's only one.
  std::string kernel;
  Shape shape;
  std::vector<Argument> arguments;
  /// The arguments whose buffers are wanted afterwards.
  std::vector<std::uint32_t> dumps;
};

/// What a kernel's source asks for, where its IR does not say.
struct DeclaredCluster {
  std::string kernel;
  Dims size{};
};

/// How closely a run is watched. Each has all that those before it have.
enum class Scrutiny : std::uint8_t {
  None,
  /// All findings, and the counts of memory.
  Checks,
  /// Counts for each instruction.
  Profile,
  /// What one wave does.
  Log
};

/// Launches that have been captured, with no host code.
struct Replay {
  std::vector<Capture> captures;
  /// The launch ends once that wave has, and gives its log.
  std::optional<WaveId> wave;
  /// Only that wave's cluster runs.
  bool isAlone = false;
  bool wantsAftermath = false;
  /// Of a byte whose last store is wanted; otherwise 0.
  std::uint64_t watchedAddress = 0;
};

struct Job {
  /// LLVM IR.
  std::string module;
  /// For functions that name none.
  std::string cpu;
  std::string features;
  std::vector<DeclaredCluster> clusters;
  std::optional<Request> request;
  std::optional<Replay> replay;
  /// Nothing runs. A form is wanted for each kernel.
  bool wantsForms = false;
  Scrutiny scrutiny = Scrutiny::None;
  /// Launches are captured as long as all their captures together fit.
  unsigned captureMiB = 0;
  /// How many cores may run blocks at once, if nothing is checked.
  unsigned threads = 1;
  /// 0 for no limit.
  unsigned memoryMiB = 0;
};

std::string encode(const Job& job);
/// Throws std::runtime_error.
Job decodeJob(std::string_view bytes);

std::string encode(const Record& record);
/// Takes the first record off `bytes`, if it is whole. Throws std::runtime_error.
std::optional<Record> takeRecord(std::string_view& bytes);

} // namespace lanescope::launch
