// What a command line for clang, hipcc or nvcc asks of the device's compilation, in clang's terms.
#pragma once

#include "core/input/Input.h"

#include <span>
#include <string>
#include <vector>

namespace lanescope::source {

using Flags = std::vector<std::string>;

struct Choices {
  /// Takes whatever `other` sets, and adds its flags after these.
  void overrideWith(const Choices& other);

  input::GpuLanguage language = input::GpuLanguage::None;
  /// Each as clang's --offload-arch takes it, such as gfx942:xnack-.
  std::vector<std::string> gpus;
  /// Such as "default<O2>".
  std::optional<std::string> passes;
  Flags flags;
};

/// Flags that are not known are clang's. `-name value` may have been joined to `-name=value`.
Choices readChoices(std::span<const std::string> words);

/// Whether the flag is one that we know, and that makes sense only for GPU source.
enum class FlagForm : std::uint8_t { Other, Whole, ValueFollows };
FlagForm formOfSourceFlag(std::string_view word);

/// nvcc's compute_80 is sm_80. A list gives each of its GPUs.
std::vector<std::string> gpusIn(std::string_view value);

} // namespace lanescope::source
