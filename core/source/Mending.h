// Takes out of one file the host code that clang objects to. As little goes as will do, so that a
// launch still instantiates its kernel:
//
//     scale<float><<<blocksFor(n), 64>>>(data.get(), 2);    scale<float><<<1, 1>>>({}, 2);
//
// Every line keeps its number. A function that has lost something calls one that only the host
// has, so that clang itself refuses it if the device turns out to need it.
#pragma once

#include "core/source/Outline.h"

#include <set>

namespace lanescope::source {

/// What the names begin with that stand in for what was left out.
inline constexpr std::string_view standInPrefix = "__lanescope_left";

/// Over all of the user's files.
struct Vocabulary {
  void learn(const Outline& code);

  using Names = std::set<std::string, std::less<>>;
  /// `__device__` and its kin, and the macros that hold one.
  Names deviceMarks{"__global__", "__device__", "__constant__", "__shared__", "__managed__"};
  /// Host code that names one of these has a say in the device's module.
  Names templates;
  Names deviceVariables;
  Names templateKernels;
};

struct Edit {
  /// In bytes. Line breaks and directives in it stay, unless it is a directive.
  Span place;
  std::string text;
};

struct Mend {
  /// Empty if the error is in device code, or nothing can be taken out for it.
  std::vector<Edit> edits;
  /// The line on which its function now calls the host.
  int markedLine = 0;
  /// Of a declaration outside any function: the names in what went.
  Vocabulary::Names names;
  /// The template kernel whose launch went, or the macro that held it.
  std::string lostKernel;
};

struct Objection {
  std::size_t byte = 0;
  bool lacksSemicolon = false;
  /// It may only follow from what was left out before.
  bool isLater = false;
  /// Whole bodies go, since finer means have not helped.
  bool isLastResort = false;
};

Mend mend(const Outline& code, const Vocabulary& words, const Objection& objection);

/// Of edits that overlap, the first and widest is made.
std::string edited(const Outline& code, std::vector<Edit> edits);

} // namespace lanescope::source
