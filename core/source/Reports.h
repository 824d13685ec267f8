// Reads what clang writes of a source file that it was given on standard input.
#pragma once

#include "core/trace/Batch.h"

#include <filesystem>
#include <string_view>

namespace lanescope::source {

/// What clang calls the file itself.
inline constexpr std::string_view mainFile = "<stdin>";

struct Location {
  std::string file;
  trace::Place place;
};

/// An error or a warning, with its notes and quoted code as detail.
struct Complaint {
  bool isError() const { return diagnostic.severity == trace::Severity::Error; }

  trace::Diagnostic diagnostic;
  /// The first line, without its place.
  std::string message;
  /// Where it arose, and then what called or instantiated that, outwards.
  std::vector<Location> origins;
  /// The #include lines that lead to the first origin, outwards.
  std::vector<Location> includers;
  /// The places of its other notes.
  std::vector<Location> related;
};

std::vector<Complaint> readComplaints(std::string_view said);

/// The words that the driver would give the compiler proper, from the output of `-###`.
std::vector<std::string> readCompilerWords(std::string_view said);

/// The files in the rule that `-M` writes.
std::vector<std::string> readDependencies(std::string_view rule);

/// The folders of headers that are not the user's: ours, the SDK's and the system's.
class SystemFolders {
public:
  SystemFolders() = default;
  explicit SystemFolders(const std::vector<std::string>& compilerWords);

  bool hold(std::string_view file) const;
  const std::vector<std::filesystem::path>& all() const { return folders_; }

private:
  std::vector<std::filesystem::path> folders_;
};

struct Authorship {
  /// Of the functions that are in the file itself.
  std::vector<trace::SourceLines> lines;
  /// The functions that a system header or a library defines. No kernel is among them.
  std::vector<std::string> helpers;
  /// All others, those of the user's headers included.
  std::size_t ownFunctions = 0;
};

/// From LLVM IR with line tables.
Authorship readAuthorship(std::string_view module, const SystemFolders& system);

} // namespace lanescope::source
