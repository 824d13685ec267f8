#include "core/lit/Settings.h"

#include "core/input/Directives.h"
#include "core/target/Target.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStandardPaths>
#include <mutex>

namespace lanescope::lit {
namespace {

namespace fs = std::filesystem;

constexpr auto hostSupports = "host-supports-";

/// LLVM's suites name a target by its folder in the source tree.
std::string familyOf(const std::string& target) {
  if (const std::string_view gpu = target::backEndOf(target::familyOf(target)); !gpu.empty())
    return std::string(gpu);
  for (const auto& [start, family] : {std::pair("spirv", "spirv"),
                                      {"riscv", "riscv"},
                                      {"ppc", "powerpc"},
                                      {"wasm", "webassembly"}})
    if (target.starts_with(start))
      return family;
  return target;
}

TestSettings fromJson(const QJsonObject& object) {
  TestSettings settings{.expansions = object["expansions"].toInt(),
                        .unsupported = object["unsupported"].toBool(),
                        .pipefail = object["pipefail"].toBool(),
                        .fromLit = true,
                        .internalShell = object["internalShell"].toBool()};
  for (const QJsonValue feature : object["features"].toArray())
    settings.features.insert(feature.toString().toStdString());
  for (const QJsonValue pair : object["substitutions"].toArray())
    settings.substitutions.push_back(
        {pair[0].toString().toStdString(), pair[1].toString().toStdString()});
  const QJsonObject environment = object["environment"].toObject();
  for (const QString& name : environment.keys())
    settings.environment[name.toStdString()] = environment[name].toString().toStdString();
  return settings;
}

fs::path findLit(const Toolchain& toolchain) {
  for (const Toolchain& each : {toolchain, Toolchain()})
    for (const char* name : {"llvm-lit", "lit"})
      if (fs::path found = each.find(name); !found.empty())
        return found;
  return QStandardPaths::findExecutable("lit").toStdString();
}

} // namespace

Substitution literalSubstitution(const std::string& name, std::string replacement) {
  return {QRegularExpression::escape(QString::fromStdString(name)).toStdString(),
          std::move(replacement)};
}

TestSettings builtInSettings() {
  // What MLIR's own suite gives it unless it is configured otherwise.
  TestSettings settings{
      .substitutions = {literalSubstitution("%gpu_compilation_format", "fatbin")}};
  // Not strerror(), which follows the user's locale as LLVM's tools do not.
  for (const auto& [name, message] : {std::pair("%errc_ENOENT", "'No such file or directory'"),
                                      {"%errc_EISDIR", "'Is a directory'"},
                                      {"%errc_EINVAL", "'Invalid argument'"},
                                      {"%errc_EACCES", "'Permission denied'"}})
    settings.substitutions.push_back(literalSubstitution(name, message));
  return settings;
}

TestSettings defaultSettings(const Toolchain& toolchain) {
  static std::mutex mutex;
  static std::map<fs::path, TestSettings> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, fresh] = known.try_emplace(toolchain.bin());
  TestSettings& settings = entry->second;
  if (!fresh)
    return settings;
  settings = builtInSettings();
  settings.features = {"shell", "system-linux", "native"};
  if (const fs::path llc = toolchain.find("llc"); !llc.empty())
    try {
      const auto version = toolchain::ToolVersion::of(llc);
      for (const std::string& target : version.targets)
        settings.features.insert(familyOf(target) + "-registered-target");
      settings.features.insert({"default_triple", "target=" + version.defaultTriple});
      settings.features.insert(version.assertions ? "asserts" : "noasserts");
      // In MLIR's suite these say that the back end was built, and not that there is such a GPU.
      for (const std::string gpu : {"amdgpu", "nvptx"})
        if (settings.features.contains(gpu + "-registered-target"))
          settings.features.insert(hostSupports + gpu);
      if (!toolchain.find("mlir-runner").empty() || !toolchain.find("mlir-cpu-runner").empty())
        settings.features.insert(std::string(hostSupports) + "jit");
    } catch (const std::runtime_error&) {
      settings.features.erase("native"); // The test that runs this llc will say what is wrong.
    }
  return settings;
}

void dropFeaturesThatTheSuiteLacks(const fs::path& test, TestSettings& settings) {
  constexpr qint64 longestRead = 1 << 20;
  const fs::path suite = input::findSuite(test);
  QFile config(suite);
  if (std::error_code ignored;
      !fs::is_regular_file(suite, ignored) || !config.open(QIODevice::ReadOnly))
    return;
  if (const QByteArray text = config.read(longestRead);
      !text.contains(hostSupports) && !text.contains("load_config"))
    std::erase_if(settings.features,
                  [](const std::string& feature) { return feature.starts_with(hostSupports); });
}

std::vector<Discovered> askLit(const fs::path& path, const Toolchain& toolchain,
                               const std::stop_token& stop) {
  const fs::path lit = findLit(toolchain);
  const std::string python = QStandardPaths::findExecutable("python3").toStdString();
  QFile script(":/lit/ask_lit.py");
  if (lit.empty() || python.empty() || !script.open(QIODevice::ReadOnly))
    throw ScriptError("lit is needed to read " + input::findSuite(path).string() +
                      ". On Debian: apt-get install llvm-22-tools");
  const sandbox::Captured said =
      sandbox::capture({.words = {python, "-B", "-c", script.readAll().toStdString(), lit.string(),
                                  fs::absolute(path).string()},
                        .folder = "/"},
                       "", std::chrono::seconds(120), stop);
  if (!said.exit.succeeded())
    throw ScriptError("lit cannot read " + input::findSuite(path).string() +
                      ". In LLVM's source tree, give the build's bin folder as the toolchain.\n" +
                      said.errors);
  std::vector<Discovered> tests;
  for (const QJsonValue test :
       QJsonDocument::fromJson(QByteArray::fromStdString(said.output)).array())
    tests.push_back({test["file"].toString().toStdString(), fromJson(test.toObject())});
  return tests;
}

} // namespace lanescope::lit
