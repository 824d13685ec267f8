#include "views/listing/Totals.h"

#include "views/common/Text.h"

namespace lanescope::views {

using namespace trace;

QString describeTotals(const Cursor& cursor) {
  const Version* after = cursor.trace().versionAt(cursor.function(), cursor.step());
  const Version* before = cursor.trace().versionBefore(cursor.function(), cursor.step());
  if (!after)
    return before ? describeRemoval(cursor.trace(), cursor.function()) : "";
  if (after->declaration)
    return kindOf(*after);
  const Totals& now = after->totals;

  const bool lowered =
      cursor.trace().step(cursor.step()).changed &&
      (before ? before->language != after->language
              : explain::snapshotBefore(cursor.trace(), cursor.snapshot()).function !=
                    cursor.function());
  const Totals change = before && !lowered ? difference(before, after) : Totals();
  const auto changed = [](const QString& text, std::int64_t by) {
    return by == 0 ? text : QString("%1 (%2)").arg(text, signedNumber(by));
  };
  QStringList parts{
      changed(counted(now.instructions, after->language == Language::Mlir ? "op" : "instruction"),
              change.instructions)};
  if (!before && !lowered)
    parts.prepend("added by this step");
  if (after->analysed && after->target.hasDivergence)
    parts << changed(QString("%1 divergent").arg(now.divergent()), change.divergent());
  for (const CostKind kind : costKinds)
    if (after->analysed)
      parts << changed(QString("%1 %2").arg(textOf(kind).heading).arg(now.costs[kind]),
                       change.costs[kind]);
  if (!after->resources.empty())
    parts << describeResources(*after);
  return parts.join(" · ");
}

} // namespace lanescope::views
