// A lesson's Markdown, and what clang writes of a source file.
#include "core/lesson/Lesson.h"
#include "core/source/Macros.h"
#include "core/source/Reports.h"
#include "tests/fuzz/Target.h"

void lanescope::tests::feed(std::string_view bytes) {
  lesson::parse(QString::fromUtf8(bytes.data(), std::ssize(bytes)));
  source::readComplaints(bytes);
  source::readDependencies(bytes);
  source::readAuthorship(bytes, {});

  const source::Outline code{std::string(bytes)};
  source::Macros macros;
  macros.learn(code);
  source::Vocabulary words;
  words.learn(code);
  macros.addThoseHolding(words.templates);
  for (std::size_t byte = 0; byte <= bytes.size(); byte += 1 + bytes.size() / 16) {
    source::edited(code, source::mend(code, words, {byte}).edits);
    macros.expand(code, byte, words);
  }
}
