#include "core/input/Folder.h"

#include <QDir>
#include <QRegularExpression>
#include <algorithm>
#include <map>

namespace lanescope::input {
namespace {

using trace::Language;

struct Saved {
  QFileInfo file;
  QString stage;
  Language language;
  /// Among the suffixes, and then the linker's number.
  std::pair<qsizetype, int> rank;
};

/// By their path without the stage's suffix.
using Kernels = std::map<QString, std::vector<Saved>>;

void gather(const QDir& folder, const QString& prefix, Kernels& kernels) {
  static const QStringList order{"source", "ttir", "glir", "ttgir",  "ll",
                                 "bc",     "llir", "ptx",  "amdgcn", "s"};
  // `a.out.0.4.opt.bc` and `a.out.lto.s` are the linker's.
  static const QRegularExpression name(R"(^(.+?)(?:\.0\.(\d)\.(\w+)|\.(lto)|(\.tmp))?\.(\w+)$)");
  for (const QFileInfo& file : folder.entryInfoList(QDir::Files, QDir::Name)) {
    const auto parts = name.match(file.fileName());
    const QString suffix = parts.captured(6);
    const qsizetype rank = order.indexOf(suffix);
    if (rank < 0 || file.fileName().contains("-host-") || parts.captured(3) == "index")
      continue;
    kernels[prefix + parts.captured(1)].push_back(
        {file,
         parts.hasCaptured(3) ? parts.captured(3) : suffix,
         rank < order.indexOf("ll")    ? Language::Mlir
         : rank < order.indexOf("ptx") ? Language::Llvm
                                       : Language::Asm,
         {rank, parts.hasCaptured(5) ? -1 : parts.captured(2).toInt()}});
  }
}

/// A test may lie beside its bitcode or its assembly, so two files alone prove little.
bool isSavedByCompiler(const QString& stem, const std::vector<Saved>& files) {
  const auto has = [&](std::initializer_list<const char*> stages) {
    return std::ranges::any_of(stages, [&](const char* stage) {
      return std::ranges::count(files, QString(stage), &Saved::stage) > 0;
    });
  };
  return has({"ttir", "ttgir", "llir", "preopt", "precodegen"}) || stem.contains("-amdgcn-") ||
         stem.contains("-nvptx") || (has({"bc"}) && has({"s", "ptx"}));
}

Kernels findKernels(const QString& folder) {
  const QDir top(folder);
  Kernels kernels;
  const auto sift = [&] {
    std::erase_if(kernels,
                  [](const auto& each) { return !isSavedByCompiler(each.first, each.second); });
  };
  gather(top, "", kernels);
  sift();
  for (const QString& below :
       kernels.empty() ? top.entryList(QDir::Dirs | QDir::NoDotAndDotDot) : QStringList())
    gather(top.filePath(below), below + '/', kernels);
  sift();
  for (auto& [stem, files] : kernels)
    std::ranges::sort(files, {}, &Saved::rank);
  return kernels;
}

} // namespace

std::variant<std::vector<Input>, ReadError> readFolder(const QString& folder,
                                                       const plan::Limits& limits) {
  std::vector<Input> inputs;
  for (const auto& [stem, files] : findKernels(folder)) {
    Input input{.name = folder,
                .path = QFileInfo(folder).absoluteFilePath(),
                .innerName = stem,
                .part = static_cast<int>(inputs.size()) + 1};
    QStringList names;
    for (const Saved& saved : files) {
      if (saved.file.size() > qint64{limits.inputMiB} << 20)
        return ReadError{QString("%1 is larger than the limit of %2 MiB; --max-input raises it")
                             .arg(saved.file.filePath(), QString::number(limits.inputMiB))};
      input.stages.push_back(
          {saved.stage.toStdString(), saved.file.absoluteFilePath().toStdString(), saved.language});
      input.bytes += saved.file.absoluteFilePath().toUtf8() + '\n';
      names << saved.stage;
    }
    input.note = "took the saved stages of " + stem + " in this order: " + names.join(", ");
    inputs.push_back(std::move(input));
  }
  if (inputs.empty())
    return ReadError{QString("cannot read %1: it is a folder, and holds no stages that Triton or "
                             "-save-temps left. For a folder of tests, use lanescope lit")
                         .arg(folder)};
  return inputs;
}

bool holdsStages(const QString& folder) {
  const QStringList marks{"lit.*cfg*", "*.test", "*.mlir", "*.mir"};
  const QDir top(folder);
  const auto isTest = [](const QFileInfo& info) {
    constexpr qint64 head = 4096;
    QFile file(info.filePath());
    return file.open(QIODevice::ReadOnly) && file.read(head).contains("RUN:");
  };
  return top.entryList(marks, QDir::Files).isEmpty() &&
         std::ranges::none_of(top.entryInfoList({"*.ll"}, QDir::Files), isTest) &&
         !findKernels(folder).empty();
}

} // namespace lanescope::input
