#include "core/explain/Needs.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using trace::Trait;

std::string cpuOf(const Member& member) {
  const std::string& cpu = member.version().target.cpu;
  return cpu.empty() || cpu.starts_with("generic") ? "the default CPU" : cpu;
}

/// The input that the intrinsic does nothing but read, or nothing.
std::string inputReadBy(std::string_view intrinsic) {
  for (const auto& [prefix, input] : {std::pair<std::string_view, std::string>("llvm.amdgcn.", ""),
                                      {"llvm.r600.read.tidig.", "workitem-id-"},
                                      {"llvm.r600.read.tgid.", "workgroup-id-"}}) {
    if (!intrinsic.starts_with(prefix) || (!input.empty() && intrinsic.ends_with('x')))
      continue;
    std::string name = input + std::string(intrinsic.substr(prefix.size()));
    std::ranges::replace(name, '.', '-');
    if (std::ranges::find(implicitInputs, name) != implicitInputs.end())
      return name;
  }
  return "";
}

/// Code object version 5 moved the queue pointer and the apertures into the implicit arguments.
bool isVersion5(const Program& program) {
  return program.module().codeObjectVersion >= 5;
}

std::optional<std::string> needOfIntrinsic(const Program& program, const Member& member,
                                           const std::string& intrinsic, std::string_view input) {
  const trace::Target& target = member.version().target;
  std::string calls = "calls " + intrinsic;
  const bool viaArguments = input == "implicitarg-ptr" && isVersion5(program);
  if (inputReadBy(intrinsic) == input)
    return member.isEntry() && input.ends_with("-id-x") ? std::nullopt : std::optional(calls);
  if (intrinsic == "llvm.amdgcn.queue.ptr" && viaArguments)
    return calls + ", which is found through the implicit arguments";
  if ((intrinsic == "llvm.amdgcn.is.shared" || intrinsic == "llvm.amdgcn.is.private") &&
      !target.hasApertureRegisters &&
      input == (isVersion5(program) ? "implicitarg-ptr" : "queue-ptr"))
    return calls + ", and " + cpuOf(member) + " has no aperture registers";
  if (isTrap(intrinsic) && !target.hasDoorbellId && (input == "queue-ptr" || viaArguments))
    return calls + ", which on " + cpuOf(member) + " needs the queue";
  if (intrinsic.starts_with("llvm.amdgcn.addrspacecast.nonnull") && input == "flat-scratch-init")
    return calls;
  return std::nullopt;
}

std::optional<Start> findApertureNeed(const Member& member) {
  if (!member.version().target.hasApertureRegisters)
    for (const auto& [kind, space] : {std::pair(Trait::Kind::CastFromPrivate, "private"),
                                      {Trait::Kind::CastFromLocal, "local"}})
      if (const Trait* cast = member.trait(kind))
        return blockedBy(std::string("casts a ") + space + " pointer to flat, and " +
                             cpuOf(member) + " has no aperture registers",
                         cast->instruction);
  if (const Trait* use = member.trait(Trait::Kind::LocalGlobal); use && !member.isEntry())
    return blockedBy("uses an LDS global outside a kernel, which may trap", use->instruction);
  return std::nullopt;
}

/// Where the input lies among the implicit arguments, if it does.
std::optional<unsigned> offsetOf(const Program& program, std::string_view input) {
  struct Slot {
    std::string_view input;
    std::optional<unsigned> before5;
    unsigned from5;
  };
  constexpr std::array slots{
      Slot{"hostcall-ptr", 24, 80},       Slot{"multigrid-sync-arg", 48, 88},
      Slot{"heap-ptr", std::nullopt, 96}, Slot{"default-queue", 32, 104},
      Slot{"completion-action", 40, 112}, Slot{"queue-ptr", std::nullopt, 200}};
  const auto* slot = std::ranges::find(slots, input, &Slot::input);
  return slot == slots.end() ? std::nullopt : isVersion5(program) ? slot->from5 : slot->before5;
}

} // namespace

bool isTrap(std::string_view intrinsic) {
  return intrinsic == "llvm.trap" || intrinsic == "llvm.debugtrap" || intrinsic == "llvm.ubsantrap";
}

Start blockedBy(std::string deed, std::optional<std::uint32_t> instruction, std::string attribute) {
  return {State::lost(), Cause::Blocker, true, std::move(deed), instruction, std::move(attribute)};
}

std::optional<std::uint32_t> siteOf(const Member& caller, const Member& callee) {
  const auto& calls = caller.version().calls;
  const auto call = std::ranges::find(calls, callee.facts->symbol, &trace::Call::callee);
  if (call != calls.end())
    return call->firstSite;
  for (const Trait& trait : caller.version().traits)
    if (trait.kind == Trait::Kind::Callback && trait.callee == callee.facts->symbol)
      return trait.instruction;
  return std::nullopt;
}

std::optional<Start> findUnseenCode(const Member& member) {
  if (member.isSkipped())
    return Start{State::lost(), Cause::Skipped, true};
  if (member.version().declaration)
    return blockedBy("is only declared, so it may do anything", std::nullopt);
  if (!member.version().exactDefinition)
    return blockedBy("may be replaced by another definition at link time", std::nullopt,
                     member.version().linkage);
  if (const Trait* call = member.trait(Trait::Kind::OpaqueCall))
    return blockedBy("calls an alias or another constant that the pass does not look through",
                     call->instruction);
  for (const ResolvedSite& site : member.indirectCalls)
    if (!site.resolution || !site.resolution->complete)
      return blockedBy("makes an indirect call whose targets are not all known", site.instruction);
  return std::nullopt;
}

std::optional<Start> findGeneralBlocker(const Program& program, const Member& member) {
  const std::string& convention = member.version().convention;
  if (convention.starts_with("amdgpu_") && convention != "amdgpu_kernel" && !member.isSkipped())
    return blockedBy("has a graphics calling convention, which the pass leaves alone", std::nullopt,
                     convention);
  if (auto unseen = findUnseenCode(member))
    return unseen;
  for (const FunctionIndex index : member.callees) {
    const Member& callee = program[index];
    const std::string& name = callee.facts->name;
    if (callee.isIntrinsic() && !callee.has("nocallback") && !isTrap(name) &&
        inputReadBy(name).empty())
      return blockedBy("calls " + name + ", which lacks nocallback and so may run any code",
                       siteOf(member, callee));
  }
  return std::nullopt;
}

std::optional<Start> findSanitizerNeed(const Member& member, std::string_view input) {
  if (input == "implicitarg-ptr" || input == "hostcall-ptr" || input == "flat-scratch-init")
    for (const char* sanitizer : {"sanitize_address", "sanitize_thread", "sanitize_memory",
                                  "sanitize_hwaddress", "sanitize_memtag"})
      if (member.has(sanitizer))
        return blockedBy(std::string("has ") + sanitizer + ", whose runtime needs it", std::nullopt,
                         sanitizer);
  return std::nullopt;
}

std::optional<Start> findNeed(const Program& program, const Member& member,
                              std::string_view input) {
  for (const FunctionIndex index : member.callees)
    if (const Member& callee = program[index]; callee.isIntrinsic())
      if (auto deed = needOfIntrinsic(program, member, callee.facts->name, input))
        return blockedBy(std::move(*deed), siteOf(member, callee));
  if (input == (isVersion5(program) ? "implicitarg-ptr" : "queue-ptr"))
    if (auto need = findApertureNeed(member))
      return need;
  if (const Trait* cast = member.trait(Trait::Kind::CastFromPrivate);
      cast && input == "flat-scratch-init")
    return blockedBy("casts a private pointer to flat", cast->instruction);
  if (const auto offset = offsetOf(program, input))
    for (const ResolvedSite& site : member.implicitArgumentPointers) {
      if (!site.resolution || !site.resolution->complete)
        return blockedBy("uses the implicit argument pointer in a way that cannot be followed",
                         site.instruction);
      if (site.resolution->touches(*offset))
        return blockedBy("may load the implicit argument at offset " + std::to_string(*offset),
                         site.instruction);
    }
  return std::nullopt;
}

} // namespace lanescope::explain
