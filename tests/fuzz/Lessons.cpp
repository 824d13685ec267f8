// A lesson's Markdown, and what clang writes of a source file.
#include "core/lesson/Lesson.h"
#include "core/source/Reports.h"
#include "tests/fuzz/Target.h"

void lanescope::tests::feed(std::string_view bytes) {
  lesson::parse(QString::fromUtf8(bytes.data(), std::ssize(bytes)));
  source::readDiagnostics(bytes);
  source::readSourceLines(bytes);
}
