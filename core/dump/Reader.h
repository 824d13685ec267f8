// Cuts what a tool writes under -print-after-all, -print-changed or --mlir-print-ir-after-all into
// dumps and the chatter between them. It holds one dump at a time.
#pragma once

#include "core/trace/Language.h"

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace lanescope::dump {

class DumpError : public std::runtime_error {
public:
  DumpError(int line, const std::string& what) : std::runtime_error(what), line(line) {}

  /// From 1.
  int line;
};

struct Header {
  enum class Kind : std::uint8_t { Before, After, Unchanged, Invalidated, Ignored };

  /// Nothing unless the line is one.
  static std::optional<Header> parse(std::string_view line);

  Kind kind = Kind::Before;
  /// The class or, for a legacy pass, its title. Both are empty for a state between passes.
  std::string passClass;
  /// Empty where the tool does not say.
  std::string pass;
  std::string unit;
  bool failed = false;
  bool mlir = false;
};

struct Dump {
  /// A loop pass or a region pass prints only its blocks, which say too little to be used.
  enum class Extent : std::uint8_t { Nothing, Blocks, Functions, Module };

  Header header;
  Extent extent = Extent::Nothing;
  trace::Language language = trace::Language::Llvm;
  std::string text;
};

class Reader {
public:
  /// In a saved log, a module that follows no header is the tool's result.
  Reader(std::function<void(Dump)> dumped, std::function<void(std::string_view)> said, bool isLog)
      : dumped_(std::move(dumped)), said_(std::move(said)), isLog_(isLog) {}

  /// Both throw DumpError.
  void feed(std::string_view bytes);
  void finish();

private:
  void take(std::string_view line);
  /// Each returns whether the line belongs to the dump.
  bool takeLlvm(Dump& dump, std::string_view line);
  bool takeMlir(Dump& dump, std::string_view line);
  void close();

  std::function<void(Dump)> dumped_;
  std::function<void(std::string_view)> said_;
  bool isLog_;
  std::string unfinished_;
  int line_ = 0;
  std::optional<Dump> dump_;
  /// Where the function or op began that has not ended yet, or 0.
  int opened_ = 0;
};

} // namespace lanescope::dump
