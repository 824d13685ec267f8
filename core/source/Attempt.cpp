#include "core/source/Attempt.h"

#include "core/source/HostCode.h"

#include <algorithm>
#include <future>

namespace lanescope::source {
namespace {

using trace::Diagnostic;

Flags forCompiler(const Flags& words) {
  Flags flags;
  for (const std::string& word : words)
    flags.insert(flags.end(), {"-Xclang", word});
  return flags;
}

/// A missing header ends a compilation, so all of them are found at once beforehand.
std::vector<std::string> headersOf(const Driver& clang, const Flags& flags, std::string_view text) {
  return readDependencies(
      clang
          .run(flags + Flags{"-S"} +
                   forCompiler({"-Eonly", "-MG", "-MT", "file", "-dependency-file", "-"}),
               text)
          .output);
}

bool says(const std::vector<Complaint>& complaints, std::string_view words) {
  return std::ranges::any_of(complaints, [&](const Complaint& each) {
    return each.isError() && each.message.find(words) != std::string::npos;
  });
}

/// A #warning in one of our own headers is a note of ours.
Diagnostic warningOf(const Complaint& said) {
  const std::string& message = said.message;
  if (!message.starts_with('"') || !message.ends_with("[-W#warnings]") ||
      !said.origins.front().file.starts_with(sandbox::ownFolder().string()))
    return said.diagnostic;
  return {.severity = trace::Severity::Warning,
          .text = message.substr(1, message.rfind('"') - 1),
          .place = said.diagnostic.place,
          .topic = trace::Topic::Note};
}

/// A flag, not yet given, that an error shows the file to need.
const char* remedyFor(const std::vector<Complaint>& complaints, const Flags& given) {
  for (const auto& [words, flag] :
       {std::pair("requires relocatable device code", "-fgpu-rdc"),
        {"redefinition of 'texture'", "-DLANESCOPE_NO_TEXTURE_REFERENCES"}})
    if (says(complaints, words) && std::ranges::count(given, flag) == 0)
      return flag;
  return nullptr;
}

} // namespace

Attempt attempt(const Driver& clang, Setup setup, std::string_view text,
                input::GpuLanguage language) try {
  Attempt result{std::move(setup)};
  Flags& chosen = result.setup.flags;
  result.compilerWords = clang.explain(chosen);
  const SystemFolders system(result.compilerWords);
  const auto copies = std::make_shared<HostCode>(text, system);
  HostCode& host = *copies;
  std::vector<Diagnostic> warnings;
  for (bool first = true;; first = false) {
    const Flags flags =
        chosen + host.flags() + Flags{"-fno-discard-value-names", "-emit-llvm", "-ferror-limit=0"} +
        forCompiler({"-disable-llvm-passes", "-fno-diagnostics-use-presumed-location"});
    // Line tables would clutter the IR on show, so they come from a compilation of their own. It
    // runs alongside, except in the round that is to find what missing headers have broken.
    auto located =
        std::async(first || host.lostCode() ? std::launch::async : std::launch::deferred,
                   [&, code = host.text()] {
                     return clang.run(flags + Flags{"-S", "-gline-tables-only", "-w"}, code);
                   });
    const sandbox::Captured made =
        clang.run(flags + Flags{"-c"} + forCompiler({"-emit-llvm-uselists"}), host.text());
    const std::vector<Complaint> complaints = readComplaints(made.errors);
    if (!host.lostCode()) {
      warnings.clear();
      for (const Complaint& each : complaints)
        if (!each.isError())
          warnings.push_back(warningOf(each));
    }
    if (made.exit.succeeded()) {
      const std::string module = located.get().output;
      if (!host.reached(module)) {
        result.bitcode = made.output;
        result.authorship = readAuthorship(module, system);
      }
      break;
    }
    result.interrupted = made.exit.kind != sandbox::Exit::Kind::Exited;
    if (result.interrupted || !says(complaints, "")) {
      result.diagnostics.push_back({.text = "clang " + made.exit.describe() + '\n' + made.errors});
      break;
    }
    if (language == input::GpuLanguage::OpenCl) {
      for (const Complaint& each : complaints)
        if (each.isError())
          result.diagnostics.push_back(each.diagnostic);
      break;
    }
    if (first)
      host.readHeaders(headersOf(clang, chosen, text));
    const char* remedy = remedyFor(complaints, chosen);
    if (remedy)
      chosen.emplace_back(remedy);
    const bool changed = remedy || (first && host.missingHeaders() > 0) ||
                         (language == input::GpuLanguage::Cuda && host.respell(complaints)) ||
                         host.leaveOut(complaints);
    if (!changed)
      break;
  }
  result.missingHeaders = host.missingHeaders();
  result.mended = result.succeeded() && host.changedAny();
  // Where host code was left out, clang is to say what is wrong with the file itself.
  if (language != input::GpuLanguage::OpenCl)
    result.host = host.lostCode() ? plan::HostSource{{chosen}, std::string(text)}
                                  : plan::HostSource{{chosen + host.flags()}, host.text(), copies};
  for (const auto& more : {host.obstacles(), host.notes(result.succeeded()), warnings})
    result.diagnostics.insert(result.diagnostics.end(), more.begin(), more.end());
  return result;
} catch (const std::system_error& error) {
  return {.diagnostics = {{.text = error.what()}}, .interrupted = true};
}

} // namespace lanescope::source
