#include "core/source/Clang.h"

#include "core/lit/Shell.h"
#include "core/source/Reports.h"
#include "core/text/Lines.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>
#include <algorithm>
#include <future>

namespace lanescope::source {
namespace {

using input::GpuLanguage;
using Flags = std::vector<std::string>;

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

std::filesystem::path findClang(const toolchain::Toolchain& tools) {
  const std::filesystem::path own = tools.find("clang");
  return !own.empty() || !tools.isOwn()
             ? own
             : std::filesystem::path(QStandardPaths::findExecutable("clang-22").toStdString());
}

class Compiler {
public:
  Compiler(const input::Input& file, const lit::Request& request, std::stop_token stop)
      : file_(file), request_(request), stop_(std::move(stop)),
        clang_(findClang(request.toolchain)), language_(file.gpuLanguage()) {
    // One kernel can be tried on both makers' GPUs.
    const std::string triple = request.overrides.triple.value_or("");
    cpu_ = request.overrides.cpu.value_or("");
    nvptx_ = triple.starts_with("nvptx") || cpu_.starts_with("sm_") ||
             (language_ == GpuLanguage::Cuda && triple.empty() && cpu_.empty());
    if (language_ != GpuLanguage::OpenCl)
      language_ = nvptx_ ? GpuLanguage::Cuda : GpuLanguage::Hip;
    if (cpu_.empty())
      cpu_ = nvptx_ ? "sm_90" : "gfx1250";
    passes_ = request.overrides.passes.value_or("default<O3>");
    level_ = passes_.starts_with("default<O") && passes_.size() > 9 ? passes_[9] : '3';
  }

  Compilation compile() const {
    const auto frontEnd = std::make_shared<lit::FrontEnd>();
    frontEnd->origin = {file_.name.toStdString(), std::string(file_.text()), "", true};
    Compilation result{
        {.name = file_.name, .compiled = true},
        {.invocation = {.passes = passes_, .cpu = cpu_},
         .lowering = request_.lower.value_or(false) ? lit::Plan::Lowering::Require
                                                    : lit::Plan::Lowering::None,
         .toolchain = request_.toolchain,
         .patience = request_.patience,
         .level = std::isdigit(static_cast<unsigned char>(level_)) ? level_ - '0' : 2,
         .frontEnd = frontEnd}};
    if (clang_.empty()) {
      frontEnd->diagnostics.push_back(
          {.text = request_.toolchain.isOwn()
                       ? "GPU source needs clang 22, which is not installed. On Debian: apt-get "
                         "install clang-22. In conda: install clang=22"
                       : "GPU source needs clang, and there is none in " +
                             request_.toolchain.bin().string()});
      return result;
    }
    for (const Flags& flags : attempts()) {
      const Flags unoptimised = flags + Flags{"-Xclang", "-disable-llvm-passes",
                                              "-fno-discard-value-names", "-emit-llvm"};
      // Line tables would clutter the IR on show, so they come from a compilation of their own.
      auto located = std::async(std::launch::async, [&] {
        return run(unoptimised + Flags{"-S", "-gline-tables-only", "-w"});
      });
      const sandbox::Captured made =
          run(unoptimised + Flags{"-c", "-Xclang", "-emit-llvm-uselists"});
      // The last attempt fails for want of the prelude, which is no news.
      if (made.exit.succeeded() || frontEnd->diagnostics.empty() || flags.back() == prelude()) {
        frontEnd->diagnostics = readDiagnostics(made.errors);
        for (trace::Diagnostic& each : frontEnd->diagnostics)
          if (flags.back() == prelude() &&
              QString::fromStdString(each.text).contains(QRegularExpression(
                  "^(use of undeclared|unknown type|no matching function|reference to __host__)")))
            each.text += "\nThe vendor's SDK is not in use, and the prelude that stands in for it "
                         "has only the common names.";
        frontEnd->origin.command =
            sandbox::Command{.words = Flags{clang_.string()} + flags +
                                      Flags{"-S", "-o", "-", file_.name.toStdString()}}
                .spelling();
        if (!made.exit.succeeded() &&
            std::ranges::count(frontEnd->diagnostics, trace::Severity::Error,
                               &trace::Diagnostic::severity) == 0)
          frontEnd->diagnostics.push_back(
              {.text = "clang " + made.exit.describe() + '\n' + made.errors});
      }
      if (!made.exit.succeeded())
        continue;
      result.module.bytes = QByteArray::fromStdString(made.output);
      frontEnd->origin.sourceLines = readSourceLines(located.get().output);
      if (frontEnd->origin.sourceLines.empty())
        frontEnd->diagnostics.push_back({trace::Severity::Warning,
                                         "The file has no device code. A template kernel has none "
                                         "until it is launched or instantiated"});
      adoptBackEndFlags(run(flags + Flags{"-S", "-###"}).errors, result.plan.invocation);
      break;
    }
    return result;
  }

private:
  static std::string prelude() {
    return "-include" + (sandbox::ownFolder() / "include/lanescope/gpu.h").string();
  }

  sandbox::Captured run(const Flags& flags) const {
    const sandbox::Command command{
        .words = Flags{clang_.string()} + flags +
                 Flags{"-fno-crash-diagnostics", "-fno-color-diagnostics", "-o", "-", "-"},
        .confined = !request_.trusted && request_.toolchain.canConfine(clang_)};
    try {
      return sandbox::capture(command, file_.text(),
                              request_.patience.value_or(std::chrono::seconds(60)), stop_);
    } catch (const std::system_error& error) {
      return {{.code = 1}, "", error.what()};
    }
  }

  /// With the vendor's headers if clang finds them, then with our prelude, and then with nothing,
  /// for a file that defines the prelude's names itself.
  std::vector<Flags> attempts() const {
    Flags flags = language_ == GpuLanguage::OpenCl ? Flags{"-x", "cl",
                                                           nvptx_ ? "--target=nvptx64-nvidia-nvcl"
                                                                  : "--target=amdgcn-amd-amdhsa",
                                                           (nvptx_ ? "-march=" : "-mcpu=") + cpu_}
                                                   : Flags{"-x",
                                                           nvptx_ ? "cuda" : "hip",
                                                           "--offload-device-only",
                                                           "--offload-arch=" + cpu_,
                                                           "--no-gpu-bundle-output",
                                                           "-fuse-cuid=none",
                                                           "-Wno-unknown-cuda-version"};
    flags.push_back(std::string("-O") + level_);
    if (!file_.path.isEmpty())
      flags.push_back("-iquote" + QFileInfo(file_.path).path().toStdString());
    for (const QString& feature : QString::fromStdString(request_.overrides.features.value_or(""))
                                      .split(',', Qt::SkipEmptyParts))
      flags = flags + Flags{"-Xclang", "-target-feature", "-Xclang", feature.toStdString()};
    // The parser of opt's flags has joined `-I dir` into `-I=dir`.
    for (const std::string& flag : request_.overrides.flags)
      if (const std::string name(lit::flagName(flag));
          flag.find('=') != std::string::npos &&
          std::ranges::count(std::array{"I", "D", "U", "include", "isystem", "mllvm", "Xclang"},
                             name) > 0)
        flags = flags + Flags{'-' + name, flag.substr(flag.find('=') + 1)};
      else
        flags.push_back(flag);
    std::vector<Flags> all;
    if (!request_.overrides.hasFlag("nogpuinc") &&
        run(flags + Flags{"-S", "-###"}).exit.succeeded())
      all.push_back(language_ == GpuLanguage::Hip ? flags + Flags{"-includehip/hip_runtime.h"}
                                                  : flags);
    const std::string headers = "-isystem" + (sandbox::ownFolder() / "include").string();
    if (language_ == GpuLanguage::OpenCl)
      return {(all.empty() ? flags + Flags{"-nogpulib"} : flags) + Flags{headers}};
    flags = flags + Flags{"-nogpuinc", "-nogpulib", headers};
    all.insert(all.end(), {flags + Flags{prelude()}, flags});
    return all;
  }

  /// What the driver tells LLVM, such as -amdgpu-internalize-symbols, is not in the module.
  void adoptBackEndFlags(const std::string& commands, lit::Invocation& invocation) const {
    for (const std::string_view line : text::splitLines(commands)) {
      const auto stages =
          line.find("\"-cc1\"") == std::string_view::npos ? std::nullopt : lit::splitStages(line);
      const Flags words = stages && !stages->empty() ? stages->front().words : Flags();
      for (std::size_t i = 1; i < words.size(); ++i)
        if (words[i - 1] == "-mllvm")
          invocation.flags.push_back(words[i]);
        else if (words[i - 1] == "-target-feature")
          invocation.features = (invocation.features ? *invocation.features + ',' : "") + words[i];
    }
    if (language_ == GpuLanguage::Cuda)
      invocation.flags.emplace_back("-fp-contract=fast");
    if (request_.verifiesEach)
      invocation.flags.emplace_back("-verify-each");
  }

  const input::Input& file_;
  const lit::Request& request_;
  std::stop_token stop_;
  std::filesystem::path clang_;
  GpuLanguage language_;
  std::string cpu_;
  std::string passes_;
  bool nvptx_ = false;
  char level_ = '3';
};

} // namespace

Compilation compile(const input::Input& file, const lit::Request& request,
                    const std::stop_token& stop) {
  return Compiler(file, request, stop).compile();
}

} // namespace lanescope::source
