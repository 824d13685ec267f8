#include "core/dump/Traits.h"

#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <charconv>
#include <set>

namespace lanescope::dump {
namespace {

using text::nowhere;

/// What follows the first `mark`; empty if there is none.
std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == nowhere ? std::string_view() : text.substr(at + mark.size());
}

unsigned leadingNumber(std::string_view text) {
  unsigned number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// Of text that starts with a pointer's type, or a vector of them.
unsigned addressSpaceOf(std::string_view type) {
  type = after(type, "ptr");
  return type.starts_with(" addrspace(") ? leadingNumber(after(type, "(")) : 0;
}

/// Of text that starts with a type; 0 for one that is not a scalar or a vector.
unsigned bitsOf(std::string_view type) {
  if (type.starts_with('<'))
    return leadingNumber(type.substr(1)) * bitsOf(after(type, " x "));
  if (type.starts_with("ptr"))
    return target::amdgcnPointerBits(addressSpaceOf(type));
  for (const auto& [name, bits] :
       {std::pair("half", 16U), {"bfloat", 16}, {"float", 32}, {"double", 64}})
    if (type.starts_with(name))
      return bits;
  return type.starts_with('i') ? leadingNumber(type.substr(1)) : 0;
}

/// Of the types or typed values between the brackets that `text` starts with.
std::vector<unsigned> sizesIn(std::string_view text) {
  std::vector<unsigned> sizes;
  const auto groups = text::splitOutsideBrackets(text, ' ');
  if (!groups.empty() && groups[0].size() >= 2)
    for (const std::string_view each :
         text::splitOutsideBrackets(groups[0].substr(1, groups[0].size() - 2), ','))
      sizes.push_back(bitsOf(text::trim(each)));
  return sizes;
}

/// `call TYPE asm "CODE", "CONSTRAINTS"(ARGUMENTS)`. A quote inside a string prints as \22.
unsigned agprsOfAssembly(std::string_view call) {
  std::vector<unsigned> results;
  for (std::string_view head = call.substr(0, call.find(" asm ")); results.empty() && !head.empty();
       head = after(head, " "))
    if (head.starts_with('{'))
      results = sizesIn(head);
    else if (const unsigned bits = bitsOf(head); bits > 0)
      results = {bits};
  const std::string_view constraints = after(after(after(after(call, " asm "), "\""), "\""), "\"");
  return target::agprsOfAssembly(constraints.substr(0, constraints.find('"')), results,
                                 sizesIn(after(constraints, "\"")));
}

/// A global's initializer counts as part of it, as it does for the pass.
void findAddressSpaces(std::string_view text, std::uint32_t index, const Surroundings& module,
                       target::Traits& traits) {
  std::set<std::string_view> seen;
  for (std::vector pending{text}; !pending.empty();) {
    const std::string_view part = pending.back();
    pending.pop_back();
    for (std::string_view rest = part; !(rest = after(rest, "addrspacecast ")).empty();)
      if (const auto kind = target::traitOfCastFrom(addressSpaceOf(rest)))
        traits.add({*kind, index});
    if (part.find('@') == nowhere)
      continue;
    for (const text::Token& token : text::tokenise(part)) {
      if (token.kind != text::Token::Kind::Global || token.start == 0)
        continue;
      constexpr std::string_view space = "addrspace(";
      if (const std::string_view before = part.substr(0, token.start);
          before.ends_with(") ") && before.rfind(space) != nowhere &&
          target::isLocalMemory(leadingNumber(before.substr(before.rfind(space) + space.size()))))
        traits.add({trace::Trait::Kind::LocalGlobal, index});
      if (seen.insert(token.in(part)).second)
        pending.push_back(module.textOf(token.in(part)));
    }
  }
}

} // namespace

void findTraits(std::string_view text, std::uint32_t index, const trace::AttributeSet& callSite,
                const Surroundings& module, target::Traits& traits) {
  const auto has = [&](std::string_view part) { return text.find(part) != nowhere; };
  if (has("@llvm.amdgcn.implicitarg.ptr("))
    traits.add({trace::Trait::Kind::ImplicitArgumentPointer, index});
  if ((has("@llvm.trap(") || has("@llvm.debugtrap(") || has("@llvm.ubsantrap(")) &&
      callSite.find("trap-func-name") && !callSite.find("nocallback"))
    traits.add({trace::Trait::Kind::TrapHandler, index});
  unsigned agprs = has(" asm ") ? agprsOfAssembly(text) : 0;
  if (has("@llvm.read_register.") || has("@llvm.read_volatile_register.") ||
      has("@llvm.write_register.")) {
    const std::string_view node = after(text, "(metadata ");
    const std::string_view name =
        after(module.textOf(node.substr(0, node.find_first_of(",)"))), "!\"");
    agprs = target::agprsUpTo(name.substr(0, name.find('"')));
  }
  if (agprs > 0)
    traits.add({trace::Trait::Kind::Agprs, index, {}, agprs});
  if (module.amdgcn)
    findAddressSpaces(text, index, module, traits);
}

} // namespace lanescope::dump
