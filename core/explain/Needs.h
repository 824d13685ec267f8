// What a function's own code needs of the hardware's implicit inputs. Each need blocks one of the
// `amdgpu-no-*` attributes.
#pragma once

#include "core/explain/Rule.h"

namespace lanescope::explain {

/// The attributes' names without `amdgpu-no-`.
inline constexpr std::array<std::string_view, 20> implicitInputs{
    "dispatch-ptr",       "queue-ptr",      "dispatch-id",   "implicitarg-ptr",
    "multigrid-sync-arg", "hostcall-ptr",   "heap-ptr",      "workgroup-id-x",
    "workgroup-id-y",     "workgroup-id-z", "workitem-id-x", "workitem-id-y",
    "workitem-id-z",      "lds-kernel-id",  "default-queue", "completion-action",
    "flat-scratch-init",  "cluster-id-x",   "cluster-id-y",  "cluster-id-z"};

Start blockedBy(std::string deed, std::optional<std::uint32_t> instruction,
                std::string attribute = {});

/// The first call of a callee that the member calls directly.
std::optional<std::uint32_t> siteOf(const Member& caller, const Member& callee);

/// Set if the pass cannot see all the code that the function may run: it has no exact body, or it
/// makes a call whose targets are not known.
std::optional<Start> findUnseenCode(const Member& member);

/// Set if the pass gives up on all of the function's implicit inputs at once.
std::optional<Start> findGeneralBlocker(const Program& program, const Member& member);

/// A sanitizer's needs outrank even an attribute that the function already has.
std::optional<Start> findSanitizerNeed(const Member& member, std::string_view input);

std::optional<Start> findNeed(const Program& program, const Member& member, std::string_view input);

/// llvm.trap and its kin, which lack `nocallback` yet are known to call nothing.
bool isTrap(std::string_view intrinsic);

} // namespace lanescope::explain
