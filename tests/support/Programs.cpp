#include "tests/support/Programs.h"

#include "core/runner/Run.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QSaveFile>

namespace lanescope::tests {

Result runProgram(const QString& program, const QStringList& arguments, const QByteArray& input,
                  const QString& folder) {
  QProcess process;
  process.setWorkingDirectory(folder);
  process.start(program, arguments);
  if (!process.waitForStarted())
    throw std::runtime_error("cannot start " + program.toStdString());
  process.write(input);
  process.closeWriteChannel();
  process.waitForFinished(-1);
  return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
          process.readAllStandardOutput().toStdString(),
          process.readAllStandardError().toStdString()};
}

QString lanescopePath() {
  return QCoreApplication::applicationDirPath() + "/lanescope";
}

Result lanescope(const QStringList& arguments, const QByteArray& input, const QString& folder) {
  return runProgram(lanescopePath(), arguments, input, folder);
}

QString llvmToolsFolder() {
  return LANESCOPE_LLVM_BIN;
}

Result llvmTool(const QString& name, const QStringList& arguments, const QByteArray& input) {
  return runProgram(llvmToolsFolder() + '/' + name, arguments, input);
}

std::shared_ptr<trace::Trace> record(const QString& file, const plan::Invocation& invocation) {
  const auto input = std::get<input::Input>(input::read(file, {}));
  if (input.isTrace())
    return runner::loadTrace(input);
  const runner::Run run(runner::Preparation{.input = input, .plan = {.invocation = invocation}});
  QEventLoop loop;
  QObject::connect(&run, &runner::Run::ended, &loop, &QEventLoop::quit);
  loop.exec();
  return run.trace();
}

void hideVendorSdks() {
  for (const char* variable :
       {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH", "ROCM_PATH", "ROCM_ROOT", "ROCM_HOME"})
    qunsetenv(variable);
  QByteArrayList folders = qgetenv("PATH").split(':');
  folders.removeIf([](const QByteArray& folder) { return QFileInfo::exists(folder + "/ptxas"); });
  qputenv("PATH", folders.join(':'));
}

QString inputFile(const QString& name) {
  return LANESCOPE_SOURCE_DIR "/tests/inputs/" + name;
}

QString exampleFile(const QString& name) {
  return LANESCOPE_SOURCE_DIR "/resources/examples/" + name;
}

QString sharedPath(const QString& relative) {
  const QString path = LANESCOPE_SHARED_DIR "/" + relative;
  return QFileInfo::exists(path) ? path : QString();
}

QByteArray contentsOf(const QString& file) {
  QFile source(file);
  if (!source.open(QIODevice::ReadOnly))
    throw std::runtime_error("cannot read " + file.toStdString());
  return source.readAll();
}

QStringList toQt(const std::vector<std::string>& words) {
  QStringList list;
  for (const std::string& word : words)
    list << QString::fromStdString(word);
  return list;
}

Json functionIn(const Json& shown, const std::string& name) {
  for (const Json& function : shown.at("functions"))
    if (function.at("name") == name)
      return function;
  throw std::runtime_error("no function " + name);
}

QString Scratch::write(const QString& name, const QByteArray& contents) const {
  QSaveFile file(path(name));
  if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size() || !file.commit())
    throw std::runtime_error("cannot write " + name.toStdString());
  return path(name);
}

QStringList Scratch::files() const {
  return QDir(folder_.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
}

} // namespace lanescope::tests
