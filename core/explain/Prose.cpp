#include "core/explain/Prose.h"

#include "core/text/Tokens.h"

namespace lanescope::explain {

Paragraph& Paragraph::operator<<(Phrase phrase) {
  phrases.push_back(std::move(phrase));
  return *this;
}

Paragraph& Paragraph::operator<<(const std::vector<Phrase>& list) {
  constexpr std::size_t longest = 6;
  const std::size_t shown = list.size() <= longest ? list.size() : longest - 1;
  for (std::size_t i = 0; i < shown; ++i)
    *this << (i == 0 ? "" : i + 1 == list.size() ? " and " : ", ") << list[i];
  if (shown < list.size())
    *this << " and " + std::to_string(list.size() - shown) + " more";
  return *this;
}

Paragraph& Prose::add(Paragraph::Style style) {
  return paragraphs.emplace_back(Paragraph{style});
}

std::string Prose::plain() const {
  std::string all;
  for (const Paragraph& paragraph : paragraphs) {
    all += all.empty() ? "" : "\n";
    all += paragraph.style == Paragraph::Style::Item ? "  " : "";
    for (const Phrase& phrase : paragraph.phrases)
      all += text::printable(phrase.text);
    all += paragraph.style == Paragraph::Style::Heading ? ":" : "";
  }
  return all;
}

} // namespace lanescope::explain
