#include "core/target/Clues.h"

#include "core/target/Target.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

namespace lanescope::target {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view blanks = " \t";

/// string_view::find() stops at each first letter, of which a module has millions.
std::size_t search(std::string_view text, std::string_view word, std::size_t from) {
  if (text.empty())
    return nowhere;
  const void* found = memmem(text.data() + from, text.size() - from, word.data(), word.size());
  return found ? static_cast<std::size_t>(static_cast<const char*>(found) - text.data()) : nowhere;
}

/// What follows each `word` on its line, leaving out those in comments.
std::vector<std::string_view> restsAfter(std::string_view module, std::string_view word,
                                         std::size_t most = nowhere) {
  std::vector<std::string_view> rests;
  for (std::size_t at = 0; rests.size() < most && (at = search(module, word, at)) != nowhere;) {
    const std::size_t start = module.rfind('\n', at) + 1;
    const std::size_t end = std::min(module.find('\n', at), module.size());
    if (module.substr(start, at - start).find(';') == nowhere)
      rests.push_back(module.substr(at + word.size(), end - at - word.size()));
    at = end;
  }
  return rests;
}

std::string upTo(std::string_view text, std::string_view ends) {
  return std::string(text.substr(0, text.find_first_of(ends)));
}

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// What follows `word` on the first line that starts with it and a blank.
std::optional<std::string_view> operandsOf(std::string_view text, std::string_view word) {
  for (std::size_t at = 0; (at = search(text, word, at)) != nowhere; at += word.size()) {
    const std::size_t before = at == 0 ? nowhere : text.find_last_not_of(blanks, at - 1);
    const std::string_view rest = text.substr(at + word.size());
    if ((before == nowhere || text[before] == '\n') &&
        (rest.empty() || std::string_view(" \t\r\n").find(rest.front()) != nowhere))
      return skip(rest, blanks);
  }
  return std::nullopt;
}

struct Clue {
  std::string_view word;
  std::string_view triple;
};
// HSA refuses shaders. The first clue of a family decides its triple.
constexpr std::string_view hsa = "amdgcn-amd-amdhsa";
constexpr std::string_view pal = "amdgcn-amd-amdpal";
constexpr std::string_view cuda = "nvptx64-nvidia-cuda";
constexpr std::array clues{Clue{" amdgpu_ps ", pal},   Clue{" amdgpu_vs ", pal},
                           Clue{" amdgpu_cs ", pal},   Clue{" amdgpu_gs ", pal},
                           Clue{" amdgpu_hs ", pal},   Clue{" amdgpu_ls ", pal},
                           Clue{" amdgpu_es ", pal},   Clue{" amdgpu_cs_chain ", pal},
                           Clue{" amdgpu_gfx ", pal},  Clue{" amdgpu_kernel ", hsa},
                           Clue{"@llvm.amdgcn.", hsa}, Clue{"@__ocml_", hsa},
                           Clue{"@__ockl_", hsa},      Clue{R"("target-cpu"="gfx)", hsa},

                           Clue{" ptx_kernel ", cuda}, Clue{" ptx_device ", cuda},
                           Clue{"@llvm.nvvm.", cuda},  Clue{"!nvvm.annotations ", cuda},
                           Clue{"@__nv_", cuda},       Clue{R"("target-cpu"="sm_)", cuda}};

/// The number in `sm_90a` or `ptx80`.
long numberIn(const std::string& name) {
  return std::strtol(name.c_str() + std::min(name.find_first_of("0123456789"), name.size()),
                     nullptr, 10);
}

} // namespace

std::string namedTriple(std::string_view module) {
  const auto rest = operandsOf(module, "target triple");
  return rest ? upTo(skip(*rest, "= \t").substr(rest->find('"') == nowhere ? 0 : 1), "\"\n") : "";
}

std::optional<InferredTriple> inferTriple(std::string_view module) {
  std::optional<InferredTriple> found;
  for (const auto& [word, triple] : clues) {
    const auto rests = restsAfter(module, word, 1);
    if (rests.empty())
      continue;
    if (found && familyOf(found->triple) != familyOf(triple))
      return std::nullopt;
    if (!found)
      found = {std::string(triple), upTo(skip(word, " "), " ") +
                                        (word.ends_with(' ') ? "" : upTo(rests.front(), "( ,\r"))};
  }
  if (!found || !isAmdgcn(found->triple))
    return found;
  // R600 shares AMDGCN's conventions. The verifier refuses an alloca outside private memory.
  const bool refused = !restsAfter(module, "@llvm.r600.", 1).empty() ||
                       std::ranges::any_of(restsAfter(module, "= alloca "), [](auto rest) {
                         return rest.find(", addrspace(5)") == nowhere;
                       });
  return refused ? std::nullopt : found;
}

Processor processorOfFunctions(std::string_view module) {
  std::set<std::string> cpus;
  for (const std::string_view rest : restsAfter(module, R"("target-cpu"=")"))
    cpus.insert(upTo(rest, "\""));
  const auto allAre = [&](Family family) {
    return !cpus.empty() &&
           std::ranges::all_of(cpus, [&](const auto& cpu) { return familyOfCpu(cpu) == family; });
  };
  if (!allAre(Family::Nvptx))
    return {cpus.size() == 1 && allAre(Family::Amdgcn) ? *cpus.begin() : ""};
  // NVPTX has one CPU and one version of PTX for the whole module. Later ones run earlier code.
  Processor processor{*std::ranges::max_element(
      cpus, {}, [](const std::string& cpu) { return std::pair(numberIn(cpu), cpu.size()); })};
  for (const std::string_view rest : restsAfter(module, R"("target-features"=")")) {
    const std::string all = upTo(rest, "\"");
    const std::string version = upTo(all.substr(std::min(all.find("+ptx"), all.size())), ",");
    if (numberIn(version) > numberIn(processor.features))
      processor.features = version;
  }
  return processor;
}

std::string cpuInJuliaHeading(std::string_view module) {
  // Such as "; PTX CompilerJob of kernel f() for sm_75".
  const std::size_t start = std::min(module.find(" CompilerJob of "), module.size());
  const std::string line = upTo(module.substr(start), "\r\n");
  const std::size_t last = line.rfind(" for ");
  const std::string cpu = last == nowhere ? "" : upTo(line.substr(last + 5), ", :");
  return familyOfCpu(cpu) == Family::Other ? "" : cpu;
}

std::optional<AssemblyTarget> targetOfAssembly(std::string_view text) {
  if (const auto id = operandsOf(text, ".amdgcn_target")) {
    // Such as "amdgcn-amd-amdhsa--gfx942:xnack-".
    const std::string whole = upTo(skip(*id, "\""), "\":\n");
    const std::size_t cpu = std::min(whole.find("gfx"), whole.size());
    return AssemblyTarget{whole.substr(0, whole.substr(0, cpu).find_last_not_of('-') + 1),
                          whole.substr(cpu)};
  }
  if (const auto cpu = operandsOf(text, ".target"); cpu && cpu->starts_with("sm_"))
    return AssemblyTarget{std::string(cuda), upTo(*cpu, ", \t\r\n")};
  const auto has = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](auto word) { return operandsOf(text, word).has_value(); });
  };
  if (has({".visible .entry", ".visible .func", ".entry", ".func", ".weak .func"}))
    return AssemblyTarget{std::string(cuda)};
  if (has({"s_endpgm", "s_setpc_b64", "s_set_pc_i64", "s_waitcnt", ".amdhsa_kernel"}))
    return AssemblyTarget{std::string(hsa)};
  return std::nullopt;
}

} // namespace lanescope::target
