// From a trace's strings and numbers to what a widget shows. A user's text must stay text: all that
// goes into a tooltip or a rich-text label passes through here.
#pragma once

#include "core/target/Resources.h"
#include "core/trace/Trace.h"

#include <QString>

namespace lanescope::views {

QString qt(std::string_view text);
/// On one line, with control characters spelt out.
QString oneLine(std::string_view text);
/// Rich text that shows `text` as it is. Qt would otherwise guess whether a tooltip is markup.
QString asToolTip(const QString& text);
/// Those that are not empty, one to a line.
QString joinLines(QStringList lines);

/// For a menu, tab or button, where `&` marks a shortcut.
QString asMenuText(QString text);

/// "kernel", "shader", "intrinsic", "declaration", or a plain function's linkage.
QString kindOf(const trace::Version& function);

/// Those that are known, less the rarer ones where they are zero.
std::vector<target::Resource> tellingResourcesOf(const trace::Version& function);
/// Such as "occupancy 8 · 32 VGPRs · 39 SGPRs · 0 bytes of scratch"; or nothing.
QString describeResources(const trace::Version& function);
/// Of a function that some step removed.
QString describeRemoval(const trace::Trace& trace, trace::SymbolId function);

/// At most four characters: "9999", "12k", "3M".
QString compactNumber(std::int64_t number);
/// "+3" or "−3"; nothing for zero.
QString signedNumber(std::int64_t number);
/// "1 step", "1,200 steps".
QString counted(std::int64_t count, const QString& noun);
QString duration(double seconds);

struct CostKindText {
  const char* heading;
  const char* name;
  const char* meaning;
};
const CostKindText& textOf(trace::CostKind kind);

} // namespace lanescope::views
