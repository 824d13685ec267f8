#include "views/calls/NodeLook.h"

#include "core/explain/Naming.h"
#include "core/explain/UsersCode.h"
#include "core/explain/WhyLowered.h"
#include "views/calls/Colouring.h"
#include "views/common/Glossary.h"
#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QPainterPath>

namespace lanescope::views {
namespace {

using namespace trace;
using Fate = NodeLook::Fate;
using Shape = NodeLook::Shape;

constexpr double padding = 9;
constexpr double kernelBar = 6;
constexpr double markPitch = 16;
constexpr double lineHeight = 18;
constexpr double widestName = 250;
constexpr int namePixels = 13;
constexpr int valuePixels = 12;
constexpr auto indirectName = "indirect call";

bool isFlag(Mark mark) {
  return mark >= Mark::DivergentArguments;
}

std::vector<Mark> marksOf(const explain::FunctionFacts& function) {
  const Version& version = *function.version;
  const bool plain = version.role == Role::Plain && !version.declaration;
  std::vector<Mark> marks;
  for (const auto& [mark, applies] :
       {std::pair(Mark::External, plain && version.externallyVisible),
        {Mark::AddressTaken, function.addressTaken},
        {Mark::Recursive, function.recursive},
        {Mark::DivergentArguments, version.totals.divergentArguments > 0},
        {Mark::DivergentValues, version.totals.divergentValues > 0},
        {Mark::DivergentBranches, version.totals.divergentBranches > 0},
        {Mark::Convergent, function.convergent}})
    if (applies)
      marks.push_back(mark);
  return marks;
}

double widthOf(const QString& text, int pixels, bool bold) {
  return QFontMetricsF(graphFont(pixels, bold)).horizontalAdvance(text);
}

/// One line of a node: text on the left, marks from the right.
void paintLine(QPainter& painter, QRectF line, const QString& text,
               const std::vector<Mark>& marks) {
  for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
    paintMark(painter, {line.right() - markPitch / 2 + 3, line.center().y()}, *mark);
    line.adjust(0, 0, -markPitch, 0);
  }
  letter(painter, line, Qt::AlignLeft, fitted(painter, text, Qt::ElideMiddle, line.width() + 2));
}

void paintFate(QPainter& painter, const QRectF& box, Fate fate) {
  const Theme& theme = Theme::current();
  const QPointF corner = box.topRight() + QPointF(-1, 1);
  const double radius = fate == Fate::Changed ? 4.5 : 6;
  painter.setPen(QPen(theme.base, 1.5));
  painter.setBrush(fate == Fate::Changed ? theme.changed
                   : fate == Fate::Added ? theme.added
                                         : theme.removed);
  painter.drawEllipse(corner, radius, radius);
  if (fate != Fate::Changed)
    painter.drawLine(corner - QPointF(2.5, 0), corner + QPointF(2.5, 0));
  if (fate == Fate::Added)
    painter.drawLine(corner - QPointF(0, 2.5), corner + QPointF(0, 2.5));
}

} // namespace

NodeLook lookOf(const Cursor& cursor, SymbolId function) {
  const Theme& theme = Theme::current();
  if (!function.valid()) {
    const bool called = std::ranges::any_of(
        cursor.computed().graph().functions(), [&](const explain::FunctionFacts& each) {
          return each.callsIndirectly &&
                 !explain::indirectTargets(cursor.trace(), cursor.step(), each.symbol).complete;
        });
    return {.name = indirectName,
            .hue = theme.dim,
            .shape = Shape::Indirect,
            .fate = called ? Fate::Same : Fate::Absent};
  }
  const explain::FunctionFacts* now = cursor.computed().graph().find(function);
  if (explain::isSpareCopy(cursor.trace(), now))
    return {.fate = Fate::Absent};
  const Version* before = cursor.trace().versionBefore(function, cursor.step());
  // A kernel that has gone into a binary is still launched.
  const Version* packed = !now && cursor.computed().graph().launchedWith(function)
                              ? text::nearestVersion(cursor.trace(), function, cursor.step())
                              : nullptr;
  const bool selected = before && before->role == Role::Intrinsic &&
                        cursor.trace().step(cursor.step()).language == Language::Asm;
  if (!now && !packed &&
      (!before || selected)) // An intrinsic that became instructions is not lost.
    return {.fate = Fate::Absent};

  const Version& version = now ? *now->version : packed ? *packed : *before;
  const Swatch swatch = swatchOf(cursor, function, version);
  NodeLook look{.name = cursor.nameOf(function),
                .value = swatch.text,
                .hue = swatch.hue,
                .telling = swatch.telling,
                .evidence = cursor.evidence().functions.contains(function)};
  look.shape = version.declaration || packed ? Shape::Declaration
               : version.role == Role::Plain ? Shape::Function
                                             : Shape::Kernel;
  if (now)
    look.marks = marksOf(*now);
  if (const auto& playback = cursor.playback())
    look.fate = playback->changed.contains(function) ? Fate::Changed : Fate::Same;
  else if (cursor.trace().changedAt(function, cursor.step()))
    look.fate = !now && !packed ? Fate::Removed : before ? Fate::Changed : Fate::Added;
  return look;
}

QString describe(const Cursor& cursor, SymbolId function, const NodeLook& look) {
  const Version* version = text::nearestVersion(cursor.trace(), function, cursor.step());
  if (!version)
    return "Whatever is reached by the calls through a pointer that LLVM could not resolve";
  QStringList lines{'@' + oneLine(text::Names(cursor.trace(), cursor.step()).of(function))};
  if (!version->demangled.empty())
    lines << oneLine(version->demangled);
  lines << kindOf(*version) + (version->scope.empty() ? "" : " in " + oneLine(version->scope));
  if (version->role == Role::Intrinsic)
    lines << explainTerm(version->name);
  if (look.shape == Shape::Declaration && !version->declaration)
    lines << "now inside a gpu.binary";
  if (!look.value.isEmpty())
    lines << (cursor.colouring().attribute.empty()
                  ? look.value
                  : oneLine(cursor.colouring().attribute) + ": " + look.value);
  for (const Mark mark : look.marks)
    lines << meaningOf(mark);
  if (const StepIndex since = explain::convergentSince(cursor.trace(), {cursor.step(), function});
      since.valid() && !cursor.trace().isInput(since))
    lines.last() += " since " + qt(explain::Naming(cursor.trace(), since, since).step(since).text);
  if (look.fate == Fate::Removed)
    lines << describeRemoval(cursor.trace(), function);
  else if (look.fate != Fate::Same && !cursor.playback())
    lines << QString(look.fate == Fate::Added ? "added" : "changed") + " by this step";
  return joinLines(lines);
}

QSizeF measurePill(const QString& text) {
  return {widthOf(text, namePixels, false) + 2 * padding + 4, lineHeight + 8};
}

QSizeF measureNode(const Cursor& cursor, SymbolId function) {
  if (!function.valid())
    return measurePill(indirectName);
  double name = 0;
  double value = 0;
  bool entry = false;
  const Version* measured = nullptr;
  for (const Change& change : cursor.trace().history(function)) {
    if (!change.version.valid())
      continue;
    const Version& version = cursor.trace().version(change.version);
    if (measured && measured->name == version.name && measured->attributes == version.attributes &&
        measured->declaration == version.declaration)
      continue;
    measured = &version;
    entry = entry || version.role == Role::Kernel || version.role == Role::Shader;
    const std::string shown = cursor.demangles() && !version.demangled.empty() ? version.demangled
                              : cursor.trace().hasNamesake(function) ? text::qualifiedName(version)
                                                                     : version.name;
    name = std::max(
        {name, widthOf("000", namePixels, entry), widthOf(oneLine(shown), namePixels, entry)});
    const auto dims = explain::clusterDimsOf(cursor.trace().attributes(version.attributes));
    if (!version.declaration || dims != explain::ClusterDims())
      value = std::max({value, widthOf("unknown", valuePixels, true),
                        widthOf(qt(dims.spelling()), valuePixels, true)});
  }
  // Marks come and go with the steps. There is room for one beside the name, which gives way to
  // more.
  const double content =
      std::max(std::min(name, widestName) + markPitch, value > 0 ? value + 4 * markPitch : 0);
  return {std::ceil(content + 2 * padding + (entry ? kernelBar : 0)),
          (value > 0 ? 2 : 1) * lineHeight + 8};
}

void paintNode(QPainter& painter, const QRectF& box, const NodeLook& look, bool selected) {
  const Theme& theme = Theme::current();
  const bool kernel = look.shape == Shape::Kernel;
  const bool hollow =
      look.value.isEmpty() && look.shape != Shape::Function && look.shape != Shape::Fold && !kernel;
  const double radius = look.shape >= Shape::Indirect ? box.height() / 2 : kernel ? 2 : 7;
  painter.save();
  if (selected || look.evidence || look.fate != Fate::Same) {
    const double reach = selected ? 3.5 : 2.5;
    painter.setPen(selected        ? QPen(theme.accent, 2.5)
                   : look.evidence ? QPen(theme.tint(theme.accent, 0.6), 2)
                                   : QPen(theme.tint(theme.changed, 0.55), 2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box.adjusted(-reach, -reach, reach, reach), radius + reach,
                            radius + reach);
  }
  if (look.fate == Fate::Removed)
    painter.setOpacity(painter.opacity() * 0.5);

  const QColor outline = kernel   ? theme.tint(theme.text, 0.8)
                         : hollow ? theme.dim
                                  : look.hue.darker(theme.dark ? 90 : 115);
  painter.setPen(QPen(outline, kernel ? 1.5 : 1,
                      look.shape == Shape::Declaration ? Qt::DashLine
                      : look.shape == Shape::Indirect  ? Qt::DotLine
                                                       : Qt::SolidLine));
  painter.setBrush(hollow ? theme.base
                          : theme.tint(look.hue, look.shape == Shape::Fold ? 0.08 : 0.38));
  painter.drawRoundedRect(box, radius, radius);
  if (kernel)
    painter.fillRect(QRectF(box.topLeft(), QSizeF(kernelBar, box.height())), outline);

  // A declaration has room for one line, so its fill alone gives its value.
  const bool twoLines = !look.value.isEmpty() && box.height() > 2 * lineHeight;
  std::vector<Mark> besideName;
  std::vector<Mark> besideValue;
  for (const Mark mark : look.marks)
    (isFlag(mark) && twoLines ? besideValue : besideName).push_back(mark);
  QRectF line = box.adjusted(padding + (kernel ? kernelBar : 0), 0, -padding, 0);
  if (twoLines)
    line = QRectF(line.left(), box.center().y() - lineHeight, line.width(), lineHeight);
  QFont font = graphFont(namePixels, kernel);
  font.setStrikeOut(look.fate == Fate::Removed);
  painter.setFont(font);
  painter.setPen(hollow ? theme.dim : look.shape == Shape::Fold ? theme.accent : theme.text);
  paintLine(painter, line, look.name, besideName);
  if (twoLines) {
    const bool known = look.telling;
    painter.setFont(graphFont(valuePixels, known));
    while (!besideValue.empty() && letteredWidth(painter, look.value) +
                                           markPitch * static_cast<double>(besideValue.size()) >
                                       line.width() + 2)
      besideValue.pop_back();
    painter.setPen(known ? theme.text : theme.tint(theme.text, 0.7));
    paintLine(painter, line.translated(0, lineHeight), look.value, besideValue);
  }
  painter.restore();

  painter.save();
  if (look.fate != Fate::Same)
    paintFate(painter, box, look.fate);
  painter.restore();
}

void paintMark(QPainter& painter, QPointF centre, Mark mark) {
  constexpr std::array letters{"E", "&", "R", "A", "V", "B", "C"};
  const Theme& theme = Theme::current();
  const QRectF box(centre - QPointF(7, 7), QSizeF(14, 14));
  painter.save();
  if (isFlag(mark)) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(mark == Mark::Convergent ? theme.convergent : theme.divergent);
    painter.drawRoundedRect(box, 3, 3);
  } else {
    painter.setPen(QPen(theme.dim, 1));
    painter.setBrush(theme.base);
    painter.drawEllipse(box.adjusted(0.5, 0.5, -0.5, -0.5));
  }
  painter.setPen(isFlag(mark) ? theme.base : theme.text);
  painter.setFont(graphFont(isFlag(mark) ? 10 : 9, true));
  letter(painter, box, Qt::AlignHCenter, letters.at(static_cast<std::size_t>(mark)));
  painter.restore();
}

QString meaningOf(Mark mark) {
  constexpr std::array meanings{"externally visible",  "address taken",    "recursive",
                                "divergent arguments", "divergent values", "divergent branches",
                                "convergent"};
  return meanings.at(static_cast<std::size_t>(mark));
}

} // namespace lanescope::views
