// The parts of the benchmark that open the real window. Each runs in a process of its own.
#pragma once

#include <QStringList>

namespace lanescope::tests {

/// `words` are `start`, `use`, `panes`, `lanes`, `lesson` or `cancel`, a file and a pipeline.
/// Prints its figures as JSON.
int runInWindow(const QStringList& words);

} // namespace lanescope::tests
