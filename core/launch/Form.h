// What a kernel needs in order to run with no host code, filled in with a guess.
#pragma once

#include "core/launch/Shape.h"

#include <vector>

namespace lanescope::launch {

struct Field {
  bool operator==(const Field&) const = default;

  /// As the IR spells it.
  std::string parameter;
  /// As Argument::parse() reads it.
  std::string value;
};

struct Form {
  bool operator==(const Form&) const = default;

  std::string kernel;
  Shape shape;
  std::vector<Field> fields;
  /// Whether its GPU has them.
  bool hasClusters = false;
};

} // namespace lanescope::launch
