#include "core/source/Clang.h"

#include "core/source/Attempt.h"
#include "core/source/Database.h"
#include "core/target/Target.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <algorithm>

namespace lanescope::source {
namespace {

using input::GpuLanguage;
using trace::Diagnostic;
using trace::Severity;

Diagnostic note(std::string text) {
  return {.severity = Severity::Warning, .text = std::move(text), .topic = trace::Topic::Note};
}

char levelOf(const std::string& passes) {
  return passes.starts_with("default<O") && passes.size() > 9 ? passes[9] : '3';
}

/// The file's database, then the request's flags, then its CPU and pipeline. The result has a
/// language, one GPU and a pipeline.
Choices choose(const input::Input& file, const plan::Invocation& asked,
               std::vector<Diagnostic>& notes) {
  const auto [listed, fromDatabase] = findInDatabase(file.path);
  if (fromDatabase)
    notes.push_back(*fromDatabase);
  Choices choices{.language = file.gpuLanguage(), .passes = "default<O3>"};
  if (!file.path.isEmpty())
    choices.flags = {"-iquote", QFileInfo(file.path).path().toStdString()};
  // So that __FILE__, and a failed assertion, name the file.
  choices.flags.push_back("-fmacro-prefix-map=" + std::string(mainFile) + '=' +
                          QFileInfo(file.name).fileName().toStdString());
  choices.overrideWith(listed);
  choices.overrideWith(readChoices(asked.flags));
  choices.overrideWith({.gpus = gpusIn(asked.cpu.value_or("")), .passes = asked.passes});

  const target::Family named = target::familyOf(asked.triple.value_or(""));
  const target::Family family = named != target::Family::Other          ? named
                                : choices.language == GpuLanguage::Cuda ? target::Family::Nvptx
                                                                        : target::Family::Amdgcn;
  std::vector<std::string>& gpus = choices.gpus;
  const std::string usual = target::defaultsOf(family).cpu;
  if (named != target::Family::Other && asked.cpu.value_or("").empty())
    std::erase_if(gpus, [&](const auto& gpu) { return target::familyOfCpu(gpu) != named; });
  if (std::erase_if(
          gpus, [](const auto& gpu) { return gpu == "native" || gpu.starts_with("all"); }) > 0 &&
      gpus.empty())
    notes.push_back(
        note("The flags name no one GPU, so this is " + usual + ". Choose with --mcpu"));
  if (gpus.size() > 1)
    notes.push_back(note("Of " + std::to_string(gpus.size()) + " GPUs, this is the first, " +
                         gpus.front() + ". Choose with --mcpu"));
  gpus.resize(1, usual);

  choices.flags.push_back(std::string("-O") + levelOf(choices.passes.value_or("")));
  for (const QString& feature :
       QString::fromStdString(asked.features.value_or("")).split(',', Qt::SkipEmptyParts))
    choices.flags =
        choices.flags + Flags{"-Xclang", "-target-feature", "-Xclang", feature.toStdString()};
  return choices;
}

bool says(const Attempt& made, const QRegularExpression& pattern) {
  return std::ranges::any_of(made.diagnostics, [&](const Diagnostic& each) {
    return each.severity == Severity::Error && QString::fromStdString(each.text).contains(pattern);
  });
}

/// Less is further. An attempt's diagnostics start with its first error.
auto distanceOf(const Attempt& made) {
  return std::tuple(!made.succeeded(), made.missingHeaders,
                    std::ranges::count(made.diagnostics, Severity::Error, &Diagnostic::severity),
                    made.diagnostics.empty() ? 0 : -made.diagnostics.front().place.line);
}

/// A file does not say its version, and clang takes 1.2.
Attempt openClAttempt(const Driver& clang, const Choices& choices, std::string_view text) {
  Setup setup = clang.setupsFor(choices, text).front();
  Attempt first = attempt(clang, setup, text, choices.language);
  if (first.succeeded() || first.interrupted ||
      std::ranges::count(choices.flags, "cl-std", plan::flagName) > 0 ||
      std::ranges::count(choices.flags, "--std") > 0)
    return first;
  setup.flags.emplace_back("-cl-std=CL2.0");
  Attempt second = attempt(clang, setup, text, choices.language);
  if (!(distanceOf(second) < distanceOf(first)))
    return first;
  second.diagnostics.push_back(
      note("This is not OpenCL C 1.2, so it was read as 2.0. Choose with -cl-std"));
  return second;
}

Attempt bestAttempt(const Driver& clang, const Choices& choices, std::string_view text) {
  static const QRegularExpression clash("redefinition|redeclar|conflicting|ambiguous|overload");
  static const QRegularExpression unknown("^(use of undeclared|unknown type|no matching "
                                          "function|no member named|reference to __host__)");
  std::vector<Attempt> made;
  const std::vector<Setup> setups = clang.setupsFor(choices, text);
  for (const Setup& setup : setups) {
    if (!made.empty() && (made.back().succeeded() || made.back().interrupted ||
                          (setup.headers == Setup::Headers::None && !says(made.back(), clash))))
      break;
    made.push_back(attempt(clang, setup, text, choices.language));
  }
  Attempt best = *std::ranges::min_element(made, {}, distanceOf);
  const Attempt& first = made.front();
  const bool hasSdk = first.setup.headers == Setup::Headers::Sdk;
  // Our headers still have what CUDA has dropped from the host's API.
  if (best.setup.headers == Setup::Headers::Sdk)
    best.host.flags.push_back(setups.at(1).flags);
  if (best.succeeded() && hasSdk && !first.succeeded() && !first.diagnostics.empty())
    best.diagnostics.push_back(
        note("The kernels do not compile with the SDK's headers, so Lanescope's own stand in\n" +
             first.diagnostics.front().text));
  if (!best.succeeded() && !hasSdk && says(best, unknown))
    best.diagnostics.push_back(note("The vendor's SDK is not in use, and the headers that stand in "
                                    "for it have only the common names"));
  return best;
}

Flags ownCommand(const input::Input& file, const plan::Request& request, const Choices& choices) {
  Flags words{"lanescope",          "ir",       file.name.toStdString(),    "--mcpu",
              choices.gpus.front(), "--passes", choices.passes.value_or("")};
  if (request.lower.value_or(true))
    words.emplace_back("--lower");
  if (const auto& features = request.overrides.features)
    words.push_back("--mattr=" + *features);
  if (!request.toolchain.isOwn())
    words.push_back("--toolchain=" + request.toolchain.bin().string());
  return request.overrides.flags.empty() ? words : words + Flags{"--"} + request.overrides.flags;
}

/// What the driver tells LLVM, such as -amdgpu-internalize-symbols, is not in the module.
void adoptBackEndFlags(const Flags& words, plan::Invocation& invocation) {
  for (std::size_t i = 1; i < words.size(); ++i)
    if (words[i - 1] == "-mllvm")
      invocation.flags.push_back(words[i]);
    else if (words[i - 1] == "-target-feature")
      invocation.features = (invocation.features ? *invocation.features + ',' : "") + words[i];
  const auto contraction = std::ranges::find(words, "ffp-contract", plan::flagName);
  if (!words.empty() && words.end()[-2] == "cuda" &&
      (contraction == words.end() || contraction->ends_with("=fast")))
    invocation.flags.emplace_back("-fp-contract=fast");
}

} // namespace

bool isGpuSource(const input::Input& file, const plan::Request& request) {
  return file.isGpuSource() || (!file.text().empty() &&
                                readChoices(request.overrides.flags).language != GpuLanguage::None);
}

Compilation compile(const input::Input& file, const plan::Request& request,
                    const std::stop_token& stop) {
  const auto frontEnd = std::make_shared<plan::FrontEnd>();
  frontEnd->origin = {file.name.toStdString(), std::string(file.text()), "", true};
  std::vector<Diagnostic> notes;
  const Choices choices = choose(file, request.overrides, notes);
  const std::string& gpu = choices.gpus.front();
  const char level = levelOf(choices.passes.value_or(""));
  Compilation result{
      {.name = file.name, .compiled = true},
      {.invocation = {.passes = choices.passes, .cpu = gpu.substr(0, gpu.find(':'))},
       .lowering = request.lower.value_or(false) ? plan::Lowering::Require : plan::Lowering::None,
       .toolchain = request.toolchain,
       .patience = request.patience,
       .limits = request.limits,
       .level = std::isdigit(static_cast<unsigned char>(level)) ? level - '0' : 2,
       .frontEnd = frontEnd}};
  const Driver clang(request, stop);
  if (clang.path().empty()) {
    frontEnd->diagnostics.push_back(
        {.text = request.toolchain.isOwn()
                     ? "GPU source needs clang 22, which is not installed. On Debian: apt-get "
                       "install clang-22. In conda: install clang=22"
                     : "GPU source needs clang, and there is none in " +
                           request.toolchain.bin().string()});
    return result;
  }

  Attempt made = (choices.language == GpuLanguage::OpenCl ? openClAttempt : bestAttempt)(
      clang, choices, file.text());
  for (Diagnostic& each : made.diagnostics)
    each.text = QString::fromStdString(each.text)
                    .replace(QString::fromStdString('\n' + std::string(mainFile) + ':'),
                             '\n' + QFileInfo(file.name).fileName() + ':')
                    .toStdString();
  frontEnd->diagnostics = std::move(made.diagnostics);
  frontEnd->origin.command =
      sandbox::Command{.words = made.mended ? ownCommand(file, request, choices)
                                            : Flags{clang.path().string()} + made.setup.flags +
                                                  Flags{"-S", "-o", "-", file.name.toStdString()}}
          .spelling();
  if (made.succeeded()) {
    result.module.bytes = QByteArray::fromStdString(made.bitcode);
    frontEnd->origin.sourceLines = std::move(made.authorship.lines);
    frontEnd->host = std::move(made.host);
    frontEnd->origin.helpers = std::move(made.authorship.helpers);
    if (made.authorship.ownFunctions == 0)
      notes.push_back({Severity::Warning, "The file has no device code. A template kernel has none "
                                          "until it is launched or instantiated"});
    adoptBackEndFlags(made.compilerWords, result.plan.invocation);
    if (request.verifiesEach)
      result.plan.invocation.flags.emplace_back("-verify-each");
  }
  std::ranges::move(notes, std::back_inserter(frontEnd->diagnostics));
  return result;
}

} // namespace lanescope::source
