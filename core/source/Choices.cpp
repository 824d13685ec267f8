#include "core/source/Choices.h"

#include "core/plan/Invocation.h"
#include "core/source/Outline.h"

#include <QRegularExpression>
#include <algorithm>
#include <array>

namespace lanescope::source {
namespace {

enum class Meaning : std::uint8_t {
  Gpu,
  GeneratedCode,
  Language,
  /// Becomes `clangs`, and then its value as a word of its own.
  Valued,
  /// Becomes `clangs`, unless its value is "false".
  Switch,
  /// Becomes `clangs` if its value is "false".
  NegatedSwitch,
  /// These say nothing about the device's IR.
  IdleValued,
  Idle
};

struct Spelling {
  std::string_view name;
  Meaning meaning;
  std::string_view clangs;
};

using enum Meaning;
// clang-format off
constexpr auto spellings = std::to_array<Spelling>({
    {"offload-arch", Gpu}, {"cuda-gpu-arch", Gpu}, {"amdgpu-target", Gpu}, {"arch", Gpu},
    {"gpu-architecture", Gpu}, {"gencode", GeneratedCode}, {"generate-code", GeneratedCode},
    {"x", Language},
    {"I", Valued, "-I"}, {"include-path", Valued, "-I"},
    {"D", Valued, "-D"}, {"define-macro", Valued, "-D"},
    {"U", Valued, "-U"}, {"undefine-macro", Valued, "-U"},
    {"include", Valued, "-include"}, {"pre-include", Valued, "-include"},
    {"isystem", Valued, "-isystem"}, {"system-include", Valued, "-isystem"},
    {"iquote", Valued, "-iquote"}, {"idirafter", Valued, "-idirafter"},
    {"std", Valued, "--std"}, {"mllvm", Valued, "-mllvm"}, {"Xclang", Valued, "-Xclang"},
    {"use_fast_math", Switch, "-ffast-math -fgpu-flush-denormals-to-zero"},
    {"ftz", Switch, "-fgpu-flush-denormals-to-zero"},
    {"rdc", Switch, "-fgpu-rdc"}, {"relocatable-device-code", Switch, "-fgpu-rdc"},
    {"dc", Switch, "-fgpu-rdc"}, {"fmad", NegatedSwitch, "-ffp-contract=off"},
    {"code", IdleValued}, {"gpu-code", IdleValued}, {"ccbin", IdleValued},
    {"compiler-bindir", IdleValued}, {"Xcompiler", IdleValued}, {"compiler-options", IdleValued},
    {"Xptxas", IdleValued}, {"ptxas-options", IdleValued}, {"Xlinker", IdleValued},
    {"Xcudafe", IdleValued}, {"maxrregcount", IdleValued}, {"default-stream", IdleValued},
    {"c", Idle}, {"ptx", Idle}, {"cubin", Idle}, {"m64", Idle}, {"lineinfo", Idle},
    {"generate-line-info", Idle}, {"expt-relaxed-constexpr", Idle}, {"expt-extended-lambda", Idle},
    {"extended-lambda", Idle}, {"forward-unknown-to-host-compiler", Idle},
    {"Wno-deprecated-gpu-targets", Idle}});
// clang-format on

const Spelling* spellingOf(std::string_view word) {
  const auto* found = std::ranges::find(spellings, plan::flagName(word), &Spelling::name);
  return word.starts_with('-') && found != spellings.end() ? found : nullptr;
}

bool takesValue(const Spelling& spelling) {
  return spelling.meaning != Idle && !isOneOf(spelling.name, {"use_fast_math", "dc"});
}

input::GpuLanguage languageNamed(std::string_view name) {
  return name == "hip"                   ? input::GpuLanguage::Hip
         : isOneOf(name, {"cu", "cuda"}) ? input::GpuLanguage::Cuda
         : name == "cl"                  ? input::GpuLanguage::OpenCl
                                         : input::GpuLanguage::None;
}

void take(const Spelling& spelling, const std::string& value, Choices& choices) {
  switch (spelling.meaning) {
  case Gpu:
  case GeneratedCode:
    for (const std::string& gpu : gpusIn(value))
      if (std::ranges::count(choices.gpus, gpu) == 0)
        choices.gpus.push_back(gpu);
    break;
  case Language:
    choices.language = languageNamed(value);
    break;
  case Valued:
    choices.flags.insert(choices.flags.end(), {std::string(spelling.clangs), value});
    break;
  case Switch:
  case NegatedSwitch:
    if ((value == "false") == (spelling.meaning == NegatedSwitch))
      for (const QString& flag : QString::fromStdString(std::string(spelling.clangs)).split(' '))
        choices.flags.push_back(flag.toStdString());
    break;
  case IdleValued:
  case Idle:
    break;
  }
}

} // namespace

void Choices::overrideWith(const Choices& other) {
  language = other.language == input::GpuLanguage::None ? language : other.language;
  gpus = other.gpus.empty() ? gpus : other.gpus;
  passes = other.passes ? other.passes : passes;
  flags.insert(flags.end(), other.flags.begin(), other.flags.end());
}

std::vector<std::string> gpusIn(std::string_view value) {
  static const QRegularExpression virtualGpu("^(arch=)?compute_");
  QString list = QString::fromUtf8(value.data(), std::ssize(value));
  std::vector<std::string> gpus;
  for (QString& gpu : list.section(",code=", 0, 0).split(',', Qt::SkipEmptyParts))
    gpus.push_back(gpu.replace(virtualGpu, "sm_").toStdString());
  return gpus;
}

FlagForm formOfSourceFlag(std::string_view word) {
  const Spelling* spelling = spellingOf(word);
  if (!spelling)
    return isOneOf(word.substr(0, 2), {"-I", "-D", "-U"}) || isOneOf(word, {"-xhip", "-xcuda"})
               ? FlagForm::Whole
               : FlagForm::Other;
  return takesValue(*spelling) && word.find('=') == std::string_view::npos ? FlagForm::ValueFollows
                                                                           : FlagForm::Whole;
}

Choices readChoices(std::span<const std::string> words) {
  Choices choices;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool follows = formOfSourceFlag(word) == FlagForm::ValueFollows;
    if (const Spelling* spelling = spellingOf(word); spelling && (!follows || i + 1 < words.size()))
      take(*spelling, follows ? words[++i] : word.substr(word.find('=') + 1), choices);
    else if (word.starts_with("-x") && languageNamed(word.substr(2)) != input::GpuLanguage::None)
      choices.language = languageNamed(word.substr(2));
    else if (word.starts_with("-O") && plan::Invocation::parse({&word, 1}).passes)
      choices.passes = plan::Invocation::parse({&word, 1}).passes;
    else if (word.size() > 2 && isOneOf(word.substr(0, 2), {"-I", "-D", "-U"}))
      choices.flags.insert(choices.flags.end(), {word.substr(0, 2), word.substr(2)});
    else
      choices.flags.push_back(word);
  }
  return choices;
}

} // namespace lanescope::source
