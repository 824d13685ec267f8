#include "views/common/Text.h"

#include "core/text/Counts.h"
#include "core/text/Tokens.h"

namespace lanescope::views {

QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), std::ssize(text));
}

QString oneLine(std::string_view text) {
  return qt(text::printable(text));
}

QString asToolTip(const QString& text) {
  constexpr qsizetype longest = 2000;
  constexpr qsizetype longestUnwrapped = 100;
  if (text.isEmpty())
    return {};
  const QStringList lines = text.split('\n');
  const bool wrap = std::ranges::any_of(
      lines, [](const QString& line) { return line.size() > longestUnwrapped; });
  return QString("<p style='white-space:%1'>%2</p>")
      .arg(wrap ? "pre-wrap" : "pre",
           (text.size() > longest ? text.left(longest) + "…" : text).toHtmlEscaped());
}

QString joinLines(QStringList lines) {
  lines.removeAll(QString());
  return lines.join('\n');
}

QString asMenuText(QString text) {
  return text.replace('&', "&&");
}

QString kindOf(const trace::Version& function) {
  if (function.role == trace::Role::Intrinsic)
    return "intrinsic";
  if (function.declaration)
    return "declaration";
  if (function.role == trace::Role::Plain)
    return qt(function.linkage);
  return function.role == trace::Role::Kernel ? "kernel" : "shader";
}

std::vector<target::Resource> tellingResourcesOf(const trace::Version& function) {
  using enum target::Resource;
  std::vector<target::Resource> telling;
  for (const target::Resource each : {Occupancy, Registers, Vgprs, Agprs, Sgprs, Scratch,
                                      DynamicStack, Lds, VgprSpills, SgprSpills, SpillStoreBytes})
    if (const auto amount = target::amountOf(function, each);
        amount > 0 || (amount && (each == Vgprs || each == Sgprs || each == Scratch)))
      telling.push_back(each);
  return telling;
}

QString describeResources(const trace::Version& function) {
  QStringList parts;
  for (const target::Resource resource : tellingResourcesOf(function))
    parts << qt(target::spell(resource, target::amountOf(function, resource).value_or(0)));
  return parts.join(" · ");
}

QString describeRemoval(const trace::Trace& trace, trace::SymbolId function) {
  const auto history = trace.history(function);
  if (!history.back().cleanUp)
    return "removed by this step";
  const trace::StepIndex last = history[history.size() - 2].step;
  return QString("left dead by step %1 (%2), and erased by the pass manager after this step")
      .arg(last.value)
      .arg(qt(trace.string(trace.step(last).pass)));
}

QString compactNumber(std::int64_t number) {
  if (std::abs(number) < 10'000)
    return QString::number(number);
  if (std::abs(number) < 1'000'000)
    return QString::number(number / 1'000) + 'k';
  return QString::number(static_cast<double>(number) / 1e6, 'f',
                         std::abs(number) < 10'000'000 ? 1 : 0) +
         'M';
}

QString signedNumber(std::int64_t number) {
  return number == 0 ? QString() : (number > 0 ? "+" : "−") + compactNumber(std::abs(number));
}

QString counted(std::int64_t count, const QString& noun) {
  return qt(text::counted(count, noun.toStdString()));
}

QString duration(double seconds) {
  if (seconds < 1e-3)
    return QString::number(seconds * 1e6, 'f', 0) + " µs";
  if (seconds < 1)
    return QString::number(seconds * 1e3, 'f', seconds < 1e-2 ? 1 : 0) + " ms";
  return QString::number(seconds, 'f', 1) + " s";
}

const CostKindText& textOf(trace::CostKind kind) {
  static constexpr trace::PerCostKind<CostKindText> texts{
      {{{"thr", "throughput", "Reciprocal throughput: how long the instruction occupies its unit"},
        {"lat", "latency", "Latency: how long until the result is ready"},
        {"size", "size", "Code size"},
        {"s+l", "size and latency",
         "Size and latency combined, as inlining and unrolling weigh it"}}}};
  return texts[kind];
}

} // namespace lanescope::views
