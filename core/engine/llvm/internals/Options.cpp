#include "core/engine/llvm/internals/Options.h"

#include <dlfcn.h>

#include <stdexcept>

namespace lanescope::engine::internals {
namespace {

using namespace llvm;

template <typename Option>
Option& find(StringRef name) {
  auto* option = dynamic_cast<Option*>(cl::getRegisteredOptions().lookup(name));
  if (!option)
    throw std::logic_error("this LLVM has no option -" + name.str() + " of the expected type");
  return *option;
}

} // namespace

std::string pipelineOfOpt() {
  return find<cl::opt<std::string>>("passes");
}

bool optVerifies() {
  return !find<cl::opt<bool>>("disable-verify");
}

cl::opt<bool>& attributorPrintsStates() {
  return find<cl::opt<bool>>("attributor-print-dep");
}

bool isLibraryOption(StringRef name) {
  const auto homeOf = [](const void* address) {
    Dl_info found{};
    return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
  };
  // The library keeps some of its options on the heap, and the driver none.
  static const char ours = 0;
  const cl::Option* option = cl::getRegisteredOptions().lookup(name);
  return option && homeOf(option) != homeOf(&ours);
}

} // namespace lanescope::engine::internals
