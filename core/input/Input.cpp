#include "core/input/Input.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStringDecoder>

namespace lanescope::input {

constexpr auto bytecodeMagic = "ML\xEFR";

bool Input::isBitcode() const {
  return bytes.startsWith("BC\xC0\xDE") || bytes.startsWith("\xDE\xC0\x17\x0B") ||
         bytes.startsWith(bytecodeMagic);
}

bool Input::isMlir() const {
  if (isBitcode())
    return bytes.startsWith(bytecodeMagic);
  if (name.endsWith(".mlir") || name.endsWith(".ll"))
    return name.endsWith(".mlir");
  // A comment, an alias, a module, or an op with its dialect.
  static const QRegularExpression opening(
      R"(\A\s*(//|[#!][A-Za-z_]\w*\s*=\s*[^!\s]|module\s*([{@]|attributes)|(%\w+ = )?"?[a-z_]\w*\.\w))");
  constexpr qsizetype sample = 4096;
  return QString(bytes.left(sample)).contains(opening);
}

std::string_view Input::text() const {
  return isBitcode() ? std::string_view() : std::string_view(bytes.data(), bytes.size());
}

QByteArray asStored(const Input& input) {
  if (!input.marked)
    return input.bytes;
  return QStringEncoder(*input.marked, QStringEncoder::Flag::WriteBom)(QString(input.bytes));
}

std::variant<Input, ReadError> read(const QString& file) {
  const bool standardInput = file == "-";
  const QFileInfo info(file);
  if (info.isDir())
    return ReadError{QString("cannot read %1: it is a folder").arg(file)};

  QFile source(file);
  if (!(standardInput ? source.open(stdin, QIODevice::ReadOnly) : source.open(QIODevice::ReadOnly)))
    return ReadError{QString("cannot read %1: %2").arg(file, source.errorString())};
  Input input{.name = standardInput ? "<stdin>" : file, .bytes = source.readAll()};
  if (file.startsWith(":/"))
    input.name = info.fileName();
  else if (!standardInput)
    input.path = info.absoluteFilePath();
  input.marked = QStringConverter::encodingForData(input.bytes);
  if (input.marked)
    input.bytes = QString(QStringDecoder(*input.marked)(input.bytes)).toUtf8();
  return input;
}

} // namespace lanescope::input
