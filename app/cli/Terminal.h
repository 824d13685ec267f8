// Text for people: in colour on a terminal, and plain anywhere else or with NO_COLOR set.
#pragma once

#include "core/trace/Trace.h"

#include <cstdio>

namespace lanescope::app {

enum class Ink : std::uint8_t {
  Plain = 0,
  Bold = 1,
  Dim = 2,
  Red = 31,
  Green = 32,
  Yellow = 33,
  Blue = 34,
  Magenta = 35,
  Cyan = 36
};

bool isTerminal(FILE* stream);
std::string inked(Ink ink, std::string_view text, FILE* stream = stdout);
/// Any number of lines.
std::string highlighted(std::string_view ir, trace::Language language);
/// Right-aligned for a positive width, left-aligned for a negative one.
std::string padded(std::string_view text, int width);

/// Keeps line ends, makes tabs spaces, and spells out all other control characters.
std::string printableLines(std::string text);

void print(std::string_view text);
/// With what is added and removed in their colours.
void printDiff(std::string_view lines);
void printError(const std::string& message);
void printNote(const std::string& message);
/// As a compiler would: "k.cu:7: error: …".
void printErrorAt(const std::string& where, const std::string& message);
/// Each with its place in the input, to standard error. The first `told` are left out.
void printDiagnostics(const trace::Trace& trace, std::size_t told = 0);

} // namespace lanescope::app
