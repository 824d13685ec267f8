#include "views/callgraph/ColourBox.h"

#include "core/job/Slots.h"
#include "core/target/Target.h"
#include "views/calls/Colouring.h"
#include "views/common/Glossary.h"
#include "views/common/Text.h"

#include <QAbstractItemView>

namespace lanescope::views {

ColourBox::ColourBox(Cursor& cursor) : cursor_(cursor) {
  setObjectName("Colour by");
  setAccessibleName("Colour by");
  setToolTip("Colour by an attribute, divergence, cost or a resource");
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(19);
  setMaxVisibleItems(24);
  job::listen(this, &QComboBox::activated, this, [this](int index) {
    cursor_.setColouring(choices_.at(static_cast<std::size_t>(index)));
  });
  job::listen(&cursor, &Cursor::replaced, this, &ColourBox::findAttributes);
  job::listen(&cursor, &Cursor::baselineChanged, this, &ColourBox::list);
  job::listen(&cursor, &Cursor::recoloured, this, &ColourBox::list);
  job::listen(&cursor.runs(), &Runs::profiled, this, &ColourBox::list);
  job::listen(&cursor, &Cursor::grew, this, [this] {
    if (cursor_.trace().outcome() != trace::Outcome::Running)
      findAttributes();
  });
  findAttributes();
}

void ColourBox::findAttributes() {
  attributes_ = attributesToColourBy(cursor_.trace());
  list();
}

void ColourBox::list() {
  std::vector<Colouring> choices;
  choices.reserve(attributes_.size());
  for (const std::string& attribute : attributes_)
    choices.push_back({.attribute = attribute});
  choices.insert(choices.begin() + 1,
                 {{Colouring::Kind::Divergence, {}}, {Colouring::Kind::Cost, {}}});
  using enum target::Resource;
  const bool ptx =
      cursor_.hasStep() && target::isNvptx(cursor_.trace().module(cursor_.module()).triple);
  for (const target::Resource each : {Lds, Scratch, Sgprs, ptx ? Registers : Vgprs, Occupancy})
    if (cursor_.reachesAssembly() && (each != Sgprs || !ptx))
      choices.insert(choices.begin() + 3, {Colouring::Kind::Resource, {}, each});
  for (std::ptrdiff_t place = 3; const runs::MeasureText& each : runs::measures())
    if (cursor_.runs()->profile)
      choices.insert(choices.begin() + place++, Colouring::by(each.measure));
  if (cursor_.baseline())
    choices.insert(choices.begin() + 1, {Colouring::Kind::Difference, {}});
  if (std::ranges::count(choices, cursor_.colouring()) == 0)
    choices.push_back(cursor_.colouring());
  if (choices != choices_) {
    choices_ = std::move(choices);
    clear();
    for (const Colouring& choice : choices_)
      addItem(choice.measure                               ? textOf(*choice.measure).name
              : choice.kind == Colouring::Kind::Attribute  ? oneLine(choice.attribute)
              : choice.kind == Colouring::Kind::Resource   ? target::nameOf(choice.resource).heading
              : choice.kind == Colouring::Kind::Cost       ? "Cost"
              : choice.kind == Colouring::Kind::Difference ? "Difference"
                                                           : "Divergence");
    for (int i = 0; i < count(); ++i)
      setItemData(i, asToolTip(explainTerm(choices_[static_cast<std::size_t>(i)].attribute)),
                  Qt::ToolTipRole);
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 30);
  }
  setItemText(0, cursor_.isMlir() ? "Cluster size" : qt(explain::amdgpuClusterDims));
  setCurrentIndex(
      static_cast<int>(std::ranges::find(choices_, cursor_.colouring()) - choices_.begin()));
}

} // namespace lanescope::views
