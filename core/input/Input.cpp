#include "core/input/Input.h"

#include "core/input/Directives.h"
#include "core/input/Folder.h"
#include "core/target/Clues.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStringDecoder>
#include <algorithm>

namespace lanescope::input {

constexpr auto bytecodeMagic = "ML\xEFR";

constexpr qsizetype sampleSize = 1 << 16;

namespace {

/// One dump under a header that is a comment is just a module.
bool looksLikeLog(const QByteArray& bytes) {
  static const QRegularExpression header(R"(^(; |# |// -----// )?(\*\*\* )?IR (Dump|Pass) )",
                                         QRegularExpression::MultilineOption);
  const QString start(bytes.left(sampleSize));
  const auto first = header.match(start);
  return first.hasMatch() && !start.left(first.capturedStart()).contains("RUN:") &&
         (first.captured(1).isEmpty() || first.captured(1) == "# " || start.count(header) > 1 ||
          start.contains("\n; Loop:") || bytes.size() > sampleSize);
}

} // namespace

bool Input::isBitcode() const {
  return bytes.startsWith("BC\xC0\xDE") || bytes.startsWith("\xDE\xC0\x17\x0B") ||
         bytes.startsWith(bytecodeMagic);
}

bool Input::isTrace() const {
  return bytes.startsWith("SQLite format 3");
}

GpuLanguage Input::gpuLanguage() const {
  if (text().empty() && (!bytes.isEmpty() || compiled))
    return GpuLanguage::None;
  for (const QString& known : {innerName, name}) {
    const QString suffix = QFileInfo(known).suffix();
    if (suffix == "ll" || suffix == "mlir" || suffix == "mir")
      return GpuLanguage::None;
    if (suffix == "hip" || suffix == "cu" || suffix == "cuh" || suffix == "cl")
      return suffix == "hip"  ? GpuLanguage::Hip
             : suffix == "cl" ? GpuLanguage::OpenCl
                              : GpuLanguage::Cuda;
  }
  static const QRegularExpression kernel(
      R"(^(?!\s*(;|//))(?:.*(\b__(?:global|device)__\b|)"
      R"(#\s*include\s*[<"](?:hip/hip|cuda)_runtime\.h)|\s*(__)?kernel\s.*\bvoid\b))",
      QRegularExpression::MultilineOption);
  const QString start(bytes.left(sampleSize));
  const auto found = kernel.match(start);
  static const QRegularExpression cuda(R"(<cuda|"cuda|\bcuda[A-Z])");
  return !found.hasMatch()                                     ? GpuLanguage::None
         : !found.hasCaptured(2)                               ? GpuLanguage::OpenCl
         : start.contains(cuda) && !start.contains("hip/hip_") ? GpuLanguage::Cuda
                                                               : GpuLanguage::Hip;
}

bool Input::isMir() const {
  static const QRegularExpression opening(R"(\A(\s*#[^\n]*\n)*\s*---)");
  return name.endsWith(".mir") || innerName.endsWith(".mir") ||
         (!isBitcode() && QString(bytes.left(sampleSize)).contains(opening));
}

bool Input::isAssembly() const {
  static const QRegularExpression module(R"(^\s*(define .*@|module\b|func\.func ))",
                                         QRegularExpression::MultilineOption);
  const std::string_view start = text().substr(0, sampleSize);
  for (const QString& known : {innerName, name})
    if (known.endsWith(".ll") || known.endsWith(".mlir"))
      return false;
  return target::targetOfAssembly(start) && !isGpuSource() && !isMir() &&
         !QString(bytes.left(sampleSize)).contains(module);
}

bool Input::isMlir() const {
  if (isBitcode() || isGpuSource() || isAssembly())
    return bytes.startsWith(bytecodeMagic);
  for (const QString& known : {innerName, unwrapped ? QString() : name})
    if (known.endsWith(".mlir") || known.endsWith(".ll") || known.endsWith(".mir"))
      return known.endsWith(".mlir");
  // A comment, an alias, a module, or an op with its dialect.
  static const QRegularExpression opening(
      R"(\A\s*(//|[#!][A-Za-z_]\w*\s*=\s*[^!\s]|module\s*([{@]|attributes)|(%\w+ = )?"?[a-z_]\w*\.\w))");
  constexpr qsizetype sample = 4096;
  const auto start = std::ranges::find_if(bytes, [](char c) { return c != '\n'; }) - bytes.begin();
  return QString(bytes.mid(start, sample)).contains(opening);
}

std::string_view Input::text() const {
  return isBitcode() || isRecord() ? std::string_view()
                                   : std::string_view(bytes.data(), bytes.size());
}

QByteArray asStored(const Input& input) {
  if (!input.marked)
    return input.bytes;
  return QStringEncoder(*input.marked, QStringEncoder::Flag::WriteBom)(QString(input.bytes));
}

QString Input::fileName() const {
  const QFileInfo info(!innerName.isEmpty() ? innerName : name.startsWith('<') ? "pasted" : name);
  const QString suffix = info.suffix();
  if (isBitcode() || suffix == "ll" || suffix == "mlir" || suffix == "mir")
    return info.fileName();
  if (const GpuLanguage language = gpuLanguage(); language != GpuLanguage::None)
    return info.completeBaseName() + (language == GpuLanguage::Hip    ? ".hip"
                                      : language == GpuLanguage::Cuda ? ".cu"
                                                                      : ".cl");
  if (isAssembly())
    return info.fileName() + (suffix.isEmpty() ? ".s" : "");
  return info.fileName() + (isMir() ? ".mir" : isMlir() ? ".mlir" : ".ll");
}

QString titleOf(const Input& part) {
  return QString("%1: %2").arg(QString::number(part.part),
                               part.innerName.isEmpty() ? part.note : part.innerName);
}

std::variant<std::vector<Input>, ReadError> decode(Input raw) {
  /// Nobody pastes more, and a compiler's own output needs no look.
  constexpr qsizetype largestWrapped = qsizetype{8} << 20;
  QStringList deeds;
  raw.marked = QStringConverter::encodingForData(raw.bytes);
  if (raw.marked) {
    raw.bytes = QString(QStringDecoder(*raw.marked)(raw.bytes)).toUtf8();
    deeds << (raw.marked == QStringConverter::Utf8
                  ? QString("skipped the byte-order mark")
                  : QString("read it as %1").arg(QStringConverter::nameForEncoding(*raw.marked)));
    raw.note = deeds.first();
  }
  raw.isLog = !raw.isTrace() && !raw.isBitcode() && looksLikeLog(raw.bytes);
  if (raw.isRecord() || raw.isBitcode() || raw.bytes.size() > largestWrapped ||
      raw.bytes.contains('\0'))
    return std::vector{std::move(raw)};
  if (isTestOfSuite(raw.path, raw.bytes))
    return std::vector{std::move(raw)};
  if ((raw.isGpuSource() || raw.isAssembly()) && !raw.bytes.contains("```"))
    return std::vector{std::move(raw)};

  const QString whole = QString::fromUtf8(raw.bytes);
  const auto unwrapped = unwrap(whole);
  if (const auto* error = std::get_if<ReadError>(&unwrapped))
    return ReadError{raw.name + ": " + error->message};
  std::vector<Input> parts;
  for (const Part& part : std::get<std::vector<Part>>(unwrapped))
    parts.push_back({.name = raw.name,
                     .path = raw.path,
                     .bytes = part.text.toUtf8(),
                     .unwrapped = true,
                     .innerName = part.name,
                     .part = static_cast<int>(parts.size()) + 1,
                     .note = (deeds + part.deeds).join(", "),
                     .report = whole});
  return parts.empty() ? std::vector{std::move(raw)} : parts;
}

std::variant<Input, ReadError> choose(std::variant<std::vector<Input>, ReadError> parts,
                                      const QString& part) {
  if (const auto* error = std::get_if<ReadError>(&parts))
    return *error;
  auto& all = std::get<std::vector<Input>>(parts);
  QStringList titles;
  for (Input& each : all) {
    if (part.isEmpty()
            ? all.size() == 1
            : part.toInt() == std::max(each.part, 1) || ('/' + each.innerName).endsWith('/' + part))
      return std::move(each);
    titles << titleOf(each);
  }
  return ReadError{all.front().name +
                   (all.size() == 1
                        ? " has no part " + part
                        : " holds several files. Choose one with --part:\n" + titles.join('\n'))};
}

std::variant<std::vector<Input>, ReadError> readAll(const QString& file,
                                                    const plan::Limits& limits) {
  const bool standardInput = file == "-";
  const QFileInfo info(file);
  if (info.isDir())
    return readFolder(file, limits);

  QFile source(file);
  if (!(standardInput ? source.open(stdin, QIODevice::ReadOnly) : source.open(QIODevice::ReadOnly)))
    return ReadError{QString("cannot read %1: %2").arg(file, source.errorString())};
  Input input{.name = standardInput ? "<stdin>" : file, .bytes = source.read(sampleSize + 1)};
  if (file.startsWith(":/"))
    input.name = info.fileName();
  else if (!standardInput)
    input.path = info.absoluteFilePath();
  // A log may be larger than memory, so its recorder reads the file.
  if (info.isFile() && !input.path.isEmpty() && !input.isTrace() &&
      !QStringConverter::encodingForData(input.bytes) && looksLikeLog(input.bytes))
    return decode(std::move(input));
  const qint64 largest = qint64{limits.inputMiB} << 20;
  input.bytes.reserve(std::min(source.size(), largest) + 1);
  for (QByteArray more; std::max<qint64>(source.size(), input.bytes.size()) <= largest &&
                        !(more = source.read(1 << 20)).isEmpty();)
    input.bytes += more;
  if (std::max<qint64>(source.size(), input.bytes.size()) > largest)
    return ReadError{QString("%1 is larger than the limit of %2 MiB; --max-input raises it")
                         .arg(input.name)
                         .arg(limits.inputMiB)};
  if (input.name.endsWith(".lanescope") && !input.isTrace())
    return ReadError{input.name + " is not a Lanescope trace, or is cut short"};
  return decode(std::move(input));
}

} // namespace lanescope::input
