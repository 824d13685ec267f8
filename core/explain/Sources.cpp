#include "core/explain/Sources.h"

#include "core/target/Lanes.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using target::Family;

/// Each maker has its own words for the same two address spaces.
std::string ownMemory(Family family) {
  return family == Family::Nvptx ? "local memory" : "private memory";
}

std::string anyPointer(Family family) {
  return family == Family::Nvptx ? "a generic pointer" : "a flat pointer";
}

bool callsIntrinsic(const text::Operation& operation, std::initializer_list<const char*> parts) {
  return operation.callee.starts_with("llvm.") && std::ranges::any_of(parts, [&](const char* part) {
           return operation.callee.find(part) != std::string_view::npos;
         });
}

std::string whyCallIsSource(Family family, const text::Operation& call) {
  const std::string callee(call.callee);
  if (callsIntrinsic(call, {"workitem.id", ".tid.", "tidig"}))
    return "reads the thread id (" + callee + "), which may differ between lanes";
  if (callsIntrinsic(call, {"mbcnt", "laneid"}))
    return "depends on the lane's place in its wave (" + callee + ')';
  if (call.isAssembly)
    return family == Family::Nvptx
               ? "is inline assembly, which LLVM does not read, so it may differ between lanes"
               : "is inline assembly, which LLVM takes to be uniform only if its results are in "
                 "scalar registers";
  if (!callee.starts_with("llvm."))
    return "is a call, and LLVM does not look into the callee: any call may give each lane its own "
           "result";
  return "calls " + callee +
         (family == Family::Nvptx ? ", and for NVPTX LLVM takes every call to be divergent"
                                  : ", whose result the target says may differ between lanes");
}

} // namespace

std::string whyArgumentIsSource(Family family, trace::Role role) {
  if (family == Family::Nvptx)
    return "is an argument of a function that is not a kernel, so each thread may pass its own";
  return std::string("is an argument without inreg in ") +
         (role == trace::Role::Shader ? "a shader" : "a function that is not a kernel") +
         ", so the calling convention gives each lane its own, whatever the callers pass";
}

std::string whyIsSource(Family family, const text::Operation& operation) {
  const std::string_view opcode = operation.opcode;
  // Both targets judge a load by its address space alone, even an atomic one.
  if (opcode == "load")
    return operation.addressSpace() == target::privateAddressSpace
               ? "is a load from " + ownMemory(family) +
                     ", where one address is a different cell in each lane"
               : "is a load through " + anyPointer(family) + ", which may point to " +
                     ownMemory(family) + ", where each lane has its own cell";
  if (opcode == "atomicrmw" || opcode == "cmpxchg" ||
      (callsIntrinsic(operation, {"atomic"}) && !callsIntrinsic(operation, {".load"})))
    return "is an atomic update: the lanes take turns, and each may see what the one before it "
           "left";
  if (opcode == "addrspacecast" || callsIntrinsic(operation, {"addrspacecast"}))
    return "casts a private pointer to flat, which on this CPU gives each lane its own address";
  if (opcode == "call" || opcode == "invoke" || opcode == "callbr")
    return whyCallIsSource(family, operation);
  return "may differ between lanes, as the target says of this " + std::string(opcode);
}

std::string whyIsOnlyCaution(Family family, const text::Operation& operation) {
  using enum target::CallResult;
  if (operation.opcode == "load")
    return "is a load through " + anyPointer(family) + ". LLVM allows that any such may point to " +
           ownMemory(family) + ", where each lane has its own cell, but this one cannot";
  if (operation.opcode != "call")
    return "is atomic, and for NVPTX LLVM takes every atomic to be divergent, but this one has no "
           "result";
  const std::string call =
      (operation.isAssembly ? "is inline assembly" : "calls " + std::string(operation.callee)) +
      (family == Family::Nvptx ? ". For NVPTX LLVM takes every call to be divergent, but this one "
                               : ". LLVM does not look into the callee, but this one ");
  if (!operation.hasResult)
    return call + "has no result";
  const target::CallResult result = operation.result();
  return call + (result == OfTheLaunch     ? "gives all threads of a block the same"
                 : result == OfItsOperands ? "depends on its operands alone"
                                           : "gives all lanes one result, whatever goes in");
}

} // namespace lanescope::explain
