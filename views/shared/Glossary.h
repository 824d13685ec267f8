// One line on a pass, attribute, intrinsic or address space, from resources/glossary. A row there
// has terms, a tab and the line. A term that ends in `*` stands for all that start so; the longest
// wins.
#pragma once

#include <QString>
#include <string_view>

namespace lanescope::views {

// Each is empty for what the glossary lacks.
QString explainPass(std::string_view pass);
QString explainTerm(std::string_view term);
QString explainAddressSpace(std::string_view triple, std::string_view number);

} // namespace lanescope::views
