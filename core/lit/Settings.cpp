#include "core/lit/Settings.h"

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

/// LLVM's suites name a target by its folder in the source tree.
std::string familyOf(const std::string& target) {
  for (const auto& [start, family] : {std::pair("amdgcn", "amdgpu"),
                                      {"nvptx", "nvptx"},
                                      {"spirv", "spirv"},
                                      {"riscv", "riscv"},
                                      {"ppc", "powerpc"},
                                      {"wasm", "webassembly"}})
    if (target.starts_with(start))
      return family;
  return target;
}

Settings fromJson(const QJsonObject& object) {
  Settings settings{.expansions = object["expansions"].toInt(),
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

Substitution Substitution::of(const std::string& name, std::string replacement) {
  return {QRegularExpression::escape(QString::fromStdString(name)).toStdString(),
          std::move(replacement)};
}

void Settings::add(const Settings& user) {
  features.insert(user.features.begin(), user.features.end());
  substitutions.insert(substitutions.begin(), user.substitutions.begin(), user.substitutions.end());
}

Settings builtInSettings() {
  // What MLIR's own suite gives it unless it is configured otherwise.
  return {.substitutions = {Substitution::of("%gpu_compilation_format", "fatbin")}};
}

Settings defaultSettings(const Toolchain& toolchain) {
  static std::mutex mutex;
  static std::map<fs::path, Settings> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, fresh] = known.try_emplace(toolchain.bin());
  Settings& settings = entry->second;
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
      if (version.assertions)
        settings.features.insert("asserts");
    } catch (const std::runtime_error&) {
      settings.features.erase("native"); // The test that runs this llc will say what is wrong.
    }
  return settings;
}

fs::path findSuite(const fs::path& path) {
  std::error_code ignored;
  for (fs::path folder = fs::absolute(path, ignored).lexically_normal(); folder.has_relative_path();
       folder = folder.parent_path())
    for (const char* name : {"lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"})
      if (fs::exists(folder / name, ignored))
        return folder / name;
  return {};
}

std::vector<Discovered> askLit(const fs::path& path, const Toolchain& toolchain,
                               const std::stop_token& stop) {
  const fs::path lit = findLit(toolchain);
  const std::string python = QStandardPaths::findExecutable("python3").toStdString();
  QFile script(":/lit/ask_lit.py");
  if (lit.empty() || python.empty() || !script.open(QIODevice::ReadOnly))
    throw ScriptError("lit is needed to read " + findSuite(path).string() +
                      ". On Debian: apt-get install llvm-22-tools");
  const sandbox::Captured said =
      sandbox::capture({.words = {python, "-B", "-c", script.readAll().toStdString(), lit.string(),
                                  fs::absolute(path).string()},
                        .folder = "/"},
                       "", std::chrono::seconds(120), stop);
  if (!said.exit.succeeded())
    throw ScriptError("lit cannot read " + findSuite(path).string() +
                      ". In LLVM's source tree, give the build's bin folder as the toolchain.\n" +
                      said.errors);
  std::vector<Discovered> tests;
  for (const QJsonValue test :
       QJsonDocument::fromJson(QByteArray::fromStdString(said.output)).array())
    tests.push_back({test["file"].toString().toStdString(), fromJson(test.toObject())});
  return tests;
}

} // namespace lanescope::lit
