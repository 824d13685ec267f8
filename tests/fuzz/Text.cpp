// Tokens of each language, attribute groups, assembly, and edits of source text.
#include "core/text/Assembly.h"
#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/References.h"
#include "core/text/SourceEdits.h"
#include "core/text/Tokens.h"
#include "tests/fuzz/Target.h"

void lanescope::tests::feed(std::string_view bytes) {
  using enum trace::Language;
  for (const std::string_view line : text::splitLines(bytes)) {
    for (const trace::Language language : {Llvm, Mlir, Mir, Asm})
      for (const text::Token& token : text::tokenise(line, language))
        text::unquoteName(token.in(line));
    text::parseAttributes(line);
  }
  std::string same;
  text::respellReferences(bytes, same, [](const text::Reference& reference, std::string& out) {
    out += reference.spelling;
  });
  if (same != bytes)
    throw std::logic_error("respelling changed the text");
  text::splitAssembly(bytes);
  text::withAttribute(same, "blur", "amdgpu-cluster-dims", "1,1,1");
  text::withAttribute(same, "blur", "amdgpu-cluster-dims", std::nullopt);
  text::withLinkage(same, "wrap", "weak");
}
