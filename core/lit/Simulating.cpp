#include "core/lit/Simulating.h"

#include "core/files/Save.h"
#include "core/launch/Job.h"
#include "core/plan/Invocation.h"

#include <QDir>
#include <QRegularExpression>

namespace lanescope::lit {
namespace {

constexpr std::array gpuRuntimes{"%mlir_cuda_runtime", "%mlir_rocm_runtime"};

Substitution pathSubstitution(const std::string& name, const std::filesystem::path& file) {
  return literalSubstitution(name, escapePercents(sandbox::quote(file.string())));
}

} // namespace

bool needsGpu(std::string_view test) {
  return std::ranges::any_of(
      gpuRuntimes, [&](const char* name) { return test.find(name) != std::string_view::npos; });
}

Context withSimulator(Context context, std::string_view test) {
  context.simulates = context.simulates && needsGpu(test);
  if (!context.simulates)
    return context;
  // A suite marks its GPU tests so where it was configured without a GPU.
  context.settings.unsupported = false;
  TestSettings ours;
  for (const char* name : gpuRuntimes)
    ours.substitutions.push_back(
        pathSubstitution(name, sandbox::ownFolder() / launch::runtimeLibrary));
  context.settings.add(ours);

  std::vector<Substitution>& fallbacks = context.settings.substitutions;
  fallbacks.push_back(literalSubstitution("%chip", "gfx90a"));
  const QDir libraries(context.toolchain.bin().parent_path() / "lib");
  for (const QString name : {"runner_utils", "c_runner_utils", "async_runtime", "float16_utils"})
    for (const QFileInfo& file : libraries.entryInfoList({"libmlir_" + name + ".so*"}).mid(0, 1))
      fallbacks.push_back(
          pathSubstitution("%mlir_" + name.toStdString(), file.filesystemAbsoluteFilePath()));
  return context;
}

std::string askingForBitcode(const std::string& word) {
  QString text = QString::fromStdString(word);
  for (const auto& [pass, option] : {std::pair<QString, QString>("gpu-module-to-binary", "format"),
                                     {"gpu-lower-to-nvvm-pipeline", "cubin-format"}}) {
    if (!text.contains(pass))
      continue;
    text.remove(QRegularExpression("(?<=[ ={])" + option + "=[^ }]*"));
    const QString wish = option + "=llvm ";
    if (word.starts_with('-') && plan::flagName(word) == pass.toStdString())
      text.replace(QRegularExpression(pass + "=?"), pass + '=' + wish);
    else
      text.replace(QRegularExpression(pass + R"((?:\{([^}]*)\})?)"), pass + '{' + wish + "\\1}");
  }
  return text == QString::fromStdString(word) ? word : text.simplified().toStdString();
}

std::filesystem::path makeEmptyRocm(const std::filesystem::path& folder) {
  const std::filesystem::path libraries = folder / "rocm/amdgcn/bitcode";
  std::filesystem::create_directories(libraries);
  for (const char* name : {"ocml.bc", "ockl.bc", "hip.bc", "opencl.bc"})
    files::save(libraries / name, "");
  return folder / "rocm";
}

std::string lastWordOfSimulator(std::string_view said) {
  constexpr std::string_view mark = "lanescope: ";
  const std::size_t start = said.rfind(mark);
  said.remove_prefix(start == std::string_view::npos ? 0 : start + mark.size());
  return std::string(said.substr(0, said.find('\n')));
}

} // namespace lanescope::lit
