#include "core/plan/Invocation.h"

#include "core/sandbox/Shell.h"
#include "core/text/Lines.h"

#include <algorithm>
#include <array>
#include <span>

namespace lanescope::plan {
namespace {

struct Setting {
  std::string_view name;
  std::optional<std::string> Invocation::* field;
};

constexpr std::array settings{
    Setting{"mtriple", &Invocation::triple}, Setting{"mcpu", &Invocation::cpu},
    Setting{"mattr", &Invocation::features}, Setting{"passes", &Invocation::passes}};

bool isLevel(std::string_view name) {
  return name.size() == 2 && name[0] == 'O' &&
         std::string_view("0123sz").find(name[1]) != std::string_view::npos;
}

/// All of mlir-opt's other flags are passes.
bool configuresMlirOpt(std::string_view flag) {
  constexpr std::array<std::string_view, 16> prefixes{"allow-unregistered-dialect",
                                                      "debug",
                                                      "dump-pass-pipeline",
                                                      "irdl-file",
                                                      "load-",
                                                      "log-",
                                                      "mlir-",
                                                      "no-implicit-module",
                                                      "output-split-marker",
                                                      "profile-actions-to",
                                                      "remark",
                                                      "run-reproducer",
                                                      "show-dialects",
                                                      "split-input-file",
                                                      "stats",
                                                      "verify-"};
  return !flag.starts_with('-') || std::ranges::any_of(prefixes, [&](std::string_view prefix) {
    return flagName(flag).starts_with(prefix);
  });
}

/// Only the value is quoted, which is how people write it.
std::string spell(const std::string& flag) {
  const std::size_t value = flag.find('=') + 1; // 0 where there is none.
  return (value > 0 ? sandbox::quote(flag.substr(0, value)) : "") +
         sandbox::quote(flag.substr(value));
}

std::vector<std::string> mlirPipelineFlags(std::string_view pipeline, bool anchorsItself) {
  pipeline = text::trim(pipeline);
  if (pipeline.empty())
    return {};
  if (const auto stages = sandbox::splitStages(pipeline); pipeline.starts_with('-') && stages)
    return stages->front().words;
  if (anchorsItself || pipeline.starts_with("builtin.module") || pipeline.starts_with("any("))
    return {"--pass-pipeline=" + std::string(pipeline)};
  return {"--pass-pipeline=builtin.module(" + std::string(pipeline) + ')'};
}

} // namespace

bool affectsFacts(std::string_view flag) {
  const std::string_view name = flagName(flag);
  return name.starts_with("amdgpu-") || name.starts_with("nvptx-") ||
         name.find("intrinsic-cost") != std::string_view::npos;
}

bool steersBackEnd(std::string_view flag) {
  constexpr std::array<std::string_view, 13> starts{
      "global-isel",          "fast-isel",   "new-reg-bank-select", "fp-contract",
      "verify-machineinstrs", "enable-ipra", "enable-misched",      "enable-post-misched",
      "disable-machine",      "misched",     "nvptx-short-ptr",     "amdgpu-enable-",
      "amdgpu-disable-"};
  const std::string_view name = flagName(flag);
  // Without a value, a flag of a target may be one of its passes.
  const bool valued = flag.find('=') != std::string_view::npos;
  return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); }) ||
         (valued && (name.ends_with("regalloc") || name.starts_with("amdgpu-") ||
                     name.starts_with("nvptx-")));
}

std::string_view flagName(std::string_view flag) {
  flag.remove_prefix(std::min(flag.find_first_not_of('-'), flag.size()));
  return flag.substr(0, flag.find('='));
}

Invocation Invocation::parse(std::span<const std::string> words) {
  Invocation parsed;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string_view name = !word.starts_with('-') ? ""
                                  : flagName(word) == "p" || flagName(word) == "pass-pipeline"
                                      ? "passes"
                                      : flagName(word);
    if (name == "S" || name == "f" || name == "disable-output" || name == "emit-bytecode")
      continue;
    if (isLevel(name)) {
      parsed.passes = "default<" + std::string(name) + '>';
      continue;
    }

    const auto* setting = std::ranges::find(settings, name, &Setting::name);
    const bool needsValue = setting != settings.end() || name == "o";
    const std::size_t equals = word.find('=');
    const bool valueFollows =
        !name.empty() && equals == std::string::npos && i + 1 < words.size() &&
        (needsValue || !(words[i + 1].starts_with('-') || words[i + 1].starts_with('@')));
    std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
    if (valueFollows)
      value = words[++i];

    if (name == "mattr" && parsed.features)
      *parsed.features += ',' + value;
    else if (setting != settings.end())
      parsed.*setting->field = value;
    else if (name != "o")
      parsed.flags.push_back(valueFollows ? word + '=' + value : word);
  }
  return parsed;
}

Invocation Invocation::parseMlirOpt(std::span<const std::string> words) {
  Invocation parsed = parse(words);
  parsed.tool = Tool::MlirOpt;
  std::string passes;
  std::erase_if(parsed.flags, [&](const std::string& flag) {
    if (parsed.passes || configuresMlirOpt(flag))
      return false;
    passes += (passes.empty() ? "" : " ") + spell(flag);
    return true;
  });
  if (!passes.empty())
    parsed.passes = passes;
  return parsed;
}

std::optional<Invocation> Invocation::parseCall(std::string_view program,
                                                std::span<const std::string> words) {
  if (program == "opt")
    return parse(words);
  if (program.ends_with("-opt")) {
    Invocation parsed = parseMlirOpt(words);
    parsed.program = program == "mlir-opt" ? "" : program;
    return parsed;
  }
  if (program != "llc")
    return std::nullopt;
  // To llc, -O2 is no pipeline.
  std::vector<std::string> rest(words.begin(), words.end());
  std::vector<std::string> levels;
  std::erase_if(rest, [&](const std::string& word) {
    return word.starts_with('-') && isLevel(flagName(word)) && !levels.emplace_back(word).empty();
  });
  Invocation parsed = parse(rest);
  parsed.tool = Tool::Llc;
  std::erase_if(parsed.flags, [](const std::string& flag) { return flagName(flag) == "filetype"; });
  parsed.flags.insert(parsed.flags.end(), levels.begin(), levels.end());
  return parsed;
}

std::string_view nameOf(Tool tool) {
  return tool == Tool::Opt ? "opt" : tool == Tool::Llc ? "llc" : "mlir-opt";
}

// opt alone knows which flags are passes. One that has no value, and is not known to be an option,
// is taken for one; if it is none, the dumps just show no step.
bool Invocation::isLegacy() const {
  constexpr std::array<std::string_view, 9> options{"allow-",    "disable-", "enable-",
                                                    "preserve-", "print-",   "stats",
                                                    "strip-",    "time-",    "verify-"};
  return tool == Tool::Opt && passes.value_or("").empty() &&
         std::ranges::any_of(flags, [&](const std::string& flag) {
           return flag.find('=') == std::string::npos && !steersBackEnd(flag) &&
                  std::ranges::none_of(options, [&](std::string_view start) {
                    return flagName(flag).starts_with(start);
                  });
         });
}

bool Invocation::hasFlag(std::string_view name) const {
  return std::ranges::find(flags, name, flagName) != flags.end();
}

void Invocation::overrideWith(const Invocation& other) {
  for (const Setting& setting : settings)
    if (other.*setting.field)
      this->*setting.field = other.*setting.field;
  flags.insert(flags.end(), other.flags.begin(), other.flags.end());
}

std::vector<std::string> Invocation::arguments() const {
  std::vector<std::string> words;
  if (tool == Tool::MlirOpt)
    words = mlirPipelineFlags(passes.value_or(""), hasFlag("no-implicit-module"));
  for (const Setting& setting : settings)
    if (const std::string value = (this->*setting.field).value_or("");
        !value.empty() && tool != Tool::MlirOpt)
      words.push_back('-' + std::string(setting.name) + '=' + value);
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

std::string Invocation::command(std::string_view file) const {
  std::string line = tool == Tool::Opt   ? "opt -S"
                     : tool == Tool::Llc ? "llc -o -"
                     : program.empty()   ? "mlir-opt"
                                         : sandbox::quote(program);
  for (const std::string& word : arguments())
    line += ' ' + spell(word);
  if (!file.empty())
    line += ' ' + sandbox::quote((file.starts_with('-') || file.starts_with('@') ? "./" : "") +
                                 std::string(file));
  return line;
}

} // namespace lanescope::plan
