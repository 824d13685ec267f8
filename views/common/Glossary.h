// One line on a pass, attribute, intrinsic, instruction or address space, from resources/glossary.
// A row there has terms, a tab and the line. A term that ends in `*` stands for all that start so;
// the longest wins.
#pragma once

#include "core/trace/Language.h"

#include <QString>
#include <string_view>

namespace lanescope::views {

// Each is empty for what the glossary lacks.
QString explainPass(std::string_view pass);
QString explainTerm(std::string_view term);
/// Of a line of machine IR or assembly.
QString explainInstruction(std::string_view line, trace::Language language);
QString explainAddressSpace(std::string_view triple, std::string_view number);

} // namespace lanescope::views
