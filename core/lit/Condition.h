#pragma once

#include "core/lit/Settings.h"

#include <string_view>

namespace lanescope::lit {

/// Evaluates the expression of a REQUIRES, UNSUPPORTED, XFAIL or `%if`: features with `!`, `&&`,
/// `||` and parentheses, where `{{...}}` in a feature is a regular expression. Throws ScriptError.
bool holds(std::string_view expression, const std::set<std::string>& features);

} // namespace lanescope::lit
