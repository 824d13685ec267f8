// Keeps a lit test whole. lit and FileCheck read a directive on any line, so what looks like a
// title or a greeting may decide the verdict.
#pragma once

#include <QStringList>
#include <filesystem>

namespace lanescope::input {

/// The lit configuration file that governs a path, or nothing.
std::filesystem::path findSuite(const std::filesystem::path& path);

/// Whether lit itself would run the file, so that it must be taken just as it is.
bool isTestOfSuite(const QString& path, const QByteArray& bytes);

/// Whether a RUN line stands outside any comment, in a text that is not Markdown. The text is then
/// not IR with prose around it, but a test, which may hold anything.
bool isPlainTest(const QStringList& lines);

/// Whether `trimmed` lacks a line of the test `whole` that lit or FileCheck may take for a
/// directive.
bool losesDirectives(const QStringList& whole, const QStringList& trimmed);

} // namespace lanescope::input
