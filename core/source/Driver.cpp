#include "core/source/Driver.h"

#include "core/source/Dialect.h"
#include "core/source/Reports.h"
#include "core/target/Target.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <algorithm>

namespace lanescope::source {
namespace {

namespace fs = std::filesystem;
using input::GpuLanguage;

fs::path findClang(const toolchain::Toolchain& tools) {
  const fs::path own = tools.find("clang");
  return !own.empty() || !tools.isOwn()
             ? own
             : fs::path(QStandardPaths::findExecutable("clang-22").toStdString());
}

bool isThere(const fs::path& path) {
  std::error_code unused;
  return fs::exists(path, unused);
}

bool has(const Flags& flags, std::string_view name) {
  return std::ranges::count(flags, name, plan::flagName) > 0;
}

/// clang itself reads ROCM_PATH, but none of CUDA's variables.
Flags cudaFromEnvironment() {
  const std::string named = cudaInEnvironment();
  return named.empty() ? Flags() : Flags{"--cuda-path=" + named};
}

/// Empty if it is not installed.
fs::path findLibclc(const fs::path& clang, bool nvptx) {
  const fs::path prefix = clang.parent_path().parent_path();
  for (const fs::path& folder : {prefix / "lib/clc", prefix / "share/clc", fs::path("/usr/lib/clc"),
                                 fs::path("/usr/lib64/clc"), fs::path("/usr/share/clc")})
    if (fs::path library = folder / (nvptx ? "nvptx64--nvidiacl.bc" : "amdgcn-amd-amdhsa.bc");
        isThere(library))
      return library;
  return {};
}

std::string ownHeaders(const char* below = "") {
  return (sandbox::ownFolder() / "include").string() + below;
}

} // namespace

std::string cudaInEnvironment() {
  for (const char* variable : {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (!qEnvironmentVariableIsEmpty(variable))
      return qgetenv(variable).toStdString();
  return {};
}

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

Driver::Driver(const plan::Request& request, std::stop_token stop)
    : request_(request), stop_(std::move(stop)), clang_(findClang(request.toolchain)) {}

sandbox::Captured Driver::run(const Flags& flags, std::string_view text) const {
  const sandbox::Command command{
      .words = Flags{clang_.string()} + flags +
               Flags{"-fno-crash-diagnostics", "-fno-color-diagnostics", "-o", "-", "-"},
      .confined = !request_.trusted && request_.toolchain.canConfine(clang_)};
  try {
    return sandbox::capture(command, text, request_.patience.value_or(std::chrono::seconds(60)),
                            stop_);
  } catch (const std::system_error& error) {
    return {{.code = 1}, "", error.what()};
  }
}

Flags Driver::explain(const Flags& flags) const {
  const sandbox::Captured said = run(flags + Flags{"-S", "-###"}, "");
  return said.exit.succeeded() ? readCompilerWords(said.errors) : Flags();
}

Setup Driver::openClSetup(const Choices& choices) const {
  const std::string& gpu = choices.gpus.front();
  const target::Family family = target::familyOfCpu(gpu);
  const bool nvptx = family == target::Family::Nvptx;
  const Flags flags =
      Flags{"-x", "cl",
            std::string("--target=") +
                target::defaultsOf(nvptx ? family : target::Family::Amdgcn).openClTriple,
            (nvptx ? "-march=" : "-mcpu=") + gpu} +
      choices.flags + Flags{"-isystem", ownHeaders()};
  const bool linksNothing = has(flags, "nogpuinc") || has(flags, "nogpulib");
  if (!linksNothing && !nvptx && !explain(flags).empty())
    return {Setup::Headers::Sdk, flags};
  const Flags alone = flags + (nvptx ? Flags() : Flags{"-nogpulib"});
  // Another version of LLVM may not read the library.
  if (const fs::path library = findLibclc(clang_, nvptx);
      !linksNothing && !library.empty() && request_.toolchain.isOwn())
    return {Setup::Headers::Sdk,
            alone + Flags{"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library,
                          "-Wno-linker-warnings", "-include", "lanescope/opencl_more.h"}};
  return {Setup::Headers::Ours, alone + Flags{"-include", "lanescope/opencl.h"}};
}

std::vector<Setup> Driver::setupsFor(const Choices& choices, std::string_view text) const {
  if (choices.language == GpuLanguage::OpenCl)
    return {openClSetup(choices)};
  const std::string& gpu = choices.gpus.front();
  const bool nvptx =
      target::familyOfCpu(gpu) == target::Family::Nvptx ||
      (target::familyOfCpu(gpu) == target::Family::Other && choices.language == GpuLanguage::Cuda);
  const Flags flags = Flags{"-x",
                            nvptx ? "cuda" : "hip",
                            "--offload-device-only",
                            "--offload-arch=" + gpu,
                            "--no-gpu-bundle-output",
                            "-fuse-cuid=none",
                            "-Wno-unknown-cuda-version"} +
                      (nvptx ? cudaFromEnvironment() : Flags()) +
                      (choices.language == GpuLanguage::Cuda ? lenientFlags() : Flags()) +
                      choices.flags + Flags{"-idirafter", ownHeaders("/samples")};

  // One kernel can be tried on both makers' GPUs, but only our headers have both APIs.
  static const QRegularExpression hipName(R"(\bhip(/|[A-Z]))");
  static const QRegularExpression cudaName(R"(\bcuda(_\w+\.h|\.h|[A-Z]))");
  const QString code = QString::fromUtf8(text.data(), std::ssize(text));
  const bool isHip = choices.language == GpuLanguage::Hip;
  const bool usesHip = isHip ? !nvptx || code.contains(hipName) : code.contains(hipName) && !nvptx;
  const bool usesCuda = isHip ? nvptx && !usesHip : nvptx || !usesHip;

  const Flags withSdk = has(flags, "nogpuinc") ? Flags() : explain(flags);
  std::vector<Setup> all;
  if (!withSdk.empty() && (nvptx ? !usesHip : !usesCuda || !code.contains(cudaName))) {
    // CUDA's cooperative groups have clusters only for a compiler that says it has their
    // intrinsics.
    all.push_back({Setup::Headers::Sdk, flags + (nvptx ? Flags{"-D_CG_CLUSTER_INTRINSICS_AVAILABLE"}
                                                       : Flags{"-include", "hip/hip_runtime.h"})});
    const SystemFolders system(withSdk);
    for (const fs::path& folder : system.all())
      if (nvptx && isThere(folder / "cccl") && isThere(folder / "cuda.h"))
        all.back().flags = all.back().flags + Flags{"-isystem", folder / "cccl"};
  }

  Flags own = flags + Flags{"-nogpuinc", "-isystem", ownHeaders()};
  if (withSdk.empty())
    own.emplace_back("-nogpulib");
  // With no SDK to go by, clang takes a version of PTX that has no shuffle with a mask.
  if (nvptx && withSdk.empty() && !has(flags, "cuda-feature"))
    own.emplace_back(!request_.toolchain.isOwn() ? "--cuda-feature=+ptx80"
                     : gpu.starts_with("sm_110") ? "--cuda-feature=+ptx90"
                                                 : "--cuda-feature=+ptx88");
  // By its path, since the user's folders may hold a namesake.
  all.push_back(
      {Setup::Headers::Ours,
       own + Flags{"-include", ownHeaders(usesCuda ? "/cuda_runtime.h" : "/hip/hip_runtime.h")}});
  all.push_back({Setup::Headers::None, own});
  return all;
}

} // namespace lanescope::source
