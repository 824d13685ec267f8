// A file as the compiler will get it. It is read once, so that the run, its RUN lines and its
// diagnostics all speak of the same bytes even if the file changes meanwhile.
#pragma once

#include "core/input/Unwrap.h"
#include "core/plan/Limits.h"
#include "core/plan/StageFile.h"

#include <QByteArray>
#include <QStringConverter>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lanescope::input {

enum class GpuLanguage : std::uint8_t { None, Hip, Cuda, OpenCl };

struct Input {
  /// LLVM's bitcode or MLIR's bytecode.
  bool isBitcode() const;
  /// By its suffix or, failing that, by how it starts.
  bool isMlir() const;
  /// Machine IR, as llc reads it.
  bool isMir() const;
  /// PTX or AMDGCN.
  bool isAssembly() const;
  /// By its suffix or, failing that, by the word that marks a kernel.
  GpuLanguage gpuLanguage() const;
  bool isGpuSource() const { return gpuLanguage() != GpuLanguage::None; }
  /// A trace that `lanescope record` saved.
  bool isTrace() const;
  /// A trace, a log or a compiler's saved stages, which cannot be run again.
  bool isRecord() const { return isTrace() || isLog || !stages.empty(); }
  /// The text, or nothing for bitcode and traces.
  std::string_view text() const;
  /// Whether a tool can be given its path.
  bool isAsOnDisk() const { return !path.isEmpty() && !marked && !unwrapped && !edited && !mended; }
  /// For a copy of it: no folder, and a suffix that says what it is.
  QString fileName() const;

  /// As the user gave it; `<stdin>` for standard input. The module is given this name.
  QString name;
  /// Absolute, or empty where there is no file on disk.
  QString path;
  QByteArray bytes;
  /// The encoding that the file's byte-order mark named.
  std::optional<QStringConverter::Encoding> marked;
  /// It was taken out of a patch, a listing or the like, and so must not be saved over that.
  bool unwrapped = false;
  bool edited = false;
  /// What it lacked was supplied; see Mend.h.
  bool mended = false;
  /// It is the module that clang made of the file of that name.
  bool compiled = false;
  /// It is a tool's saved dumps. If it is as on disk, `bytes` has only its start.
  bool isLog = false;
  /// What the patch or the title called it, and which of the file's parts it is, from 1.
  QString innerName;
  int part = 0;
  /// What was done to read it, in one line; or nothing.
  QString note;
  /// All the text that it was taken out of, which may hold its command.
  QString report;
  /// Of a folder, in order. `bytes` then lists them.
  std::vector<plan::StageFile> stages;
};

/// Each module or test in a file, or each kernel in a folder of saved stages. `-` is standard
/// input.
std::variant<std::vector<Input>, ReadError> readAll(const QString& file,
                                                    const plan::Limits& limits);
/// As readAll(), for bytes that have been read.
std::variant<std::vector<Input>, ReadError> decode(Input raw);
/// One of them: `part` is a number from 1 or a name, and may be empty if there is only one.
std::variant<Input, ReadError> choose(std::variant<std::vector<Input>, ReadError> parts,
                                      const QString& part);
inline std::variant<Input, ReadError> read(const QString& file, const plan::Limits& limits,
                                           const QString& part = {}) {
  return choose(readAll(file, limits), part);
}

/// Such as "2: test/a.ll".
QString titleOf(const Input& part);

/// The bytes as they go back into the file, mark and all.
QByteArray asStored(const Input& input);

} // namespace lanescope::input
