// Small edits to a user's own LLVM IR text, which leave all the rest of it as it is.
#pragma once

#include <optional>
#include <string>

namespace lanescope::text {

/// Gives one function a string attribute, or takes it away. Functions that share its attribute
/// group are not affected. Nothing if the text does not define the function.
std::optional<std::string> withAttribute(std::string source, std::string_view function,
                                         std::string_view attribute,
                                         const std::optional<std::string>& value);

/// `linkage` is a keyword of the IR, such as `internal` or `external`.
std::optional<std::string> withLinkage(std::string source, std::string_view function,
                                       std::string_view linkage);

} // namespace lanescope::text
