// clang parses a file's host code even to compile its kernels, and writes nothing after an error.
// This leaves the host code that it objects to out of copies of the user's files, round by round,
// and remembers why. The files themselves are only read.
#pragma once

#include "core/sandbox/Scratch.h"
#include "core/source/Macros.h"
#include "core/source/Reports.h"

#include <map>

namespace lanescope::source {

class HostCode {
public:
  HostCode(std::string_view text, SystemFolders system);

  /// Takes all the headers that the file asks for, and leaves out those that do not exist.
  void readHeaders(const std::vector<std::string>& headers);
  /// Respells what only nvcc takes. False if none of the errors is of that kind.
  bool respell(const std::vector<Complaint>& complaints);
  /// Leaves out what the errors are about. False, with nothing changed, if one is the device's.
  bool leaveOut(const std::vector<Complaint>& complaints);

  /// The file as it now is.
  const std::string& text() const;
  /// They have clang read the copies. Throws std::system_error.
  std::vector<std::string> flags();
  /// Whether more than #include lines has gone.
  bool lostCode() const { return !losses_.empty(); }
  bool changedAny() const;
  std::size_t missingHeaders() const { return missing_.size(); }

  /// After leaveOut() has refused: the errors that stand in the way, as clang gave them of the
  /// user's own text.
  const std::vector<trace::Diagnostic>& obstacles() const { return obstacles_; }
  /// Whether the device's module has the layout of a class that lost a member. Then the errors of
  /// such classes are the obstacles.
  bool reached(std::string_view module);
  /// What was left out or respelt. `opened` says whether the kernels then compiled.
  std::vector<trace::Diagnostic> notes(bool opened) const;

private:
  struct File {
    Outline code;
    std::vector<Edit> edits;
    bool changed = false;
  };
  struct Loss {
    Complaint cause;
    Location place;
    Mend mend;
    /// It came of another loss, or was hidden by an earlier error.
    bool later = false;
  };

  File* fileOf(const std::string& name);
  void learnWords();
  bool dropInclude(const Location& at, const std::string& name);
  std::optional<Loss> lossFor(const Complaint& error);
  Complaint rootOf(const Complaint& error, std::size_t among) const;
  bool expandMacros(const std::vector<Complaint>& complaints);
  bool dropLostMacros(const std::vector<Complaint>& complaints);
  bool commit();

  SystemFolders system_;
  std::map<std::string, File> files_;
  Vocabulary words_;
  Macros macros_;
  std::vector<std::pair<std::string, Location>> missing_;
  std::vector<Loss> losses_;
  std::vector<trace::Diagnostic> obstacles_;
  std::vector<trace::Diagnostic> respelt_;
  std::optional<sandbox::Scratch> copies_;
  int rounds_ = 0;
  int expansions_ = 0;
};

} // namespace lanescope::source
