// A function alone uses struct types that its module defined. Their layout is lost, so a stand-in
// has only what the code needs in order to parse: the fields that it reaches, as deep as it
// reaches.
#pragma once

#include "core/input/Words.h"

#include <map>

namespace lanescope::input {

/// A definition's right side for each type that is used and not defined, by its name with the `%`.
std::map<std::string, std::string> standInTypes(const Words& words);

} // namespace lanescope::input
