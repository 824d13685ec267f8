// Runs the product and LLVM's own tools for the tests.
#pragma once

#include "core/plan/Invocation.h"
#include "core/trace/Trace.h"

#include <nlohmann/json.hpp>

#include <QStringList>
#include <QTemporaryDir>

namespace lanescope::tests {

using Json = nlohmann::json;

struct Result {
  /// -1 for a death by signal.
  int status = -1;
  std::string out;
  std::string err;

  Json json() const { return Json::parse(out); }
};

Result runProgram(const QString& program, const QStringList& arguments,
                  const QByteArray& input = {}, const QString& folder = {});
Result lanescope(const QStringList& arguments, const QByteArray& input = {},
                 const QString& folder = {});
Result llvmTool(const QString& name, const QStringList& arguments, const QByteArray& input = {});
QString lanescopePath();
QString llvmToolsFolder();
/// The tools of an earlier LLVM.
inline constexpr QLatin1StringView older("/usr/lib/llvm-19/bin");

/// From now on, neither this process nor its children find CUDA or ROCm.
void hideVendorSdks();

/// Records in this process, as the window does.
std::shared_ptr<trace::Trace> record(const QString& file, const plan::Invocation& invocation);

QString inputFile(const QString& name);
QString exampleFile(const QString& name);
/// A path in the folder of outside cases and corpus; empty where that is absent.
QString sharedPath(const QString& relative);
QByteArray contentsOf(const QString& file);
QStringList toQt(const std::vector<std::string>& words);

/// The entry of `show --json` for a function. Throws if there is none.
Json functionIn(const Json& shown, const std::string& name);

/// A folder that goes away with the test.
class Scratch {
public:
  QString path(const QString& name = {}) const { return folder_.filePath(name); }
  QString write(const QString& name, const QByteArray& contents) const;
  QStringList files() const;

private:
  QTemporaryDir folder_;
};

} // namespace lanescope::tests
