// A test's directives, read as lit reads them. The suite's substitutions, DEFINE and `%if` are
// applied. Those that stand for paths are left until a line has been split into words, so that a
// path may hold any character.
#pragma once

#include "core/lit/Settings.h"

#include <functional>
#include <string_view>

namespace lanescope::lit {

struct ScriptLine {
  /// Where it starts in the file, from 1.
  int line = 0;
  /// With its continuation lines joined on.
  std::string command;
};

struct Script {
  std::vector<ScriptLine> lines;
  /// Why REQUIRES or UNSUPPORTED rules the test out, or nothing.
  std::string unsupported;
  bool expectedToFail = false;
  /// What is wrong with the directives, or nothing. The lines before that are kept.
  std::string error;
};

Script readScript(std::string_view text, const TestSettings& settings);

/// Whether the text has a directive whose meaning depends on the features.
bool asksForFeatures(std::string_view text);

/// What `%s`, `%S` and `%t` stand for.
struct Paths {
  /// Also makes `%%` a `%`. With `forShell`, each path is quoted.
  std::string expand(std::string_view word, bool forShell = false) const;

  std::filesystem::path file;
  std::filesystem::path folder;
  std::filesystem::path scratch;
};

/// Replaces each `%{readfile:FILE}`, which lit leaves until the stage is about to run.
std::string replaceReadFiles(std::string_view word,
                             const std::function<std::string(const std::string& file)>& textFor);
/// So that Paths::expand() gives the text back.
std::string escapePercents(std::string_view text);

/// Whether the word names `%t` or one of its kin.
bool namesScratch(std::string_view word);
/// The first `%name` in the word that nothing defines, or nothing.
std::string unknownSubstitution(std::string_view word);

} // namespace lanescope::lit
