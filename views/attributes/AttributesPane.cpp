#include "views/attributes/AttributesPane.h"

#include "core/diff/Alignment.h"
#include "core/explain/MissingAttributes.h"
#include "core/job/Slots.h"
#include "views/common/Glossary.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QScrollBar>

namespace lanescope::views {
namespace {

using diff::Edit;

/// The encodings of "none" and "variable" look like sizes, so their meaning is added.
QString spell(const std::string& name, const std::string& value) {
  const auto dims = explain::clusterDimsOf({{{name, value}}});
  const bool encoded = dims.kind == explain::ClusterDims::Kind::None ||
                       dims.kind == explain::ClusterDims::Kind::Variable;
  return oneLine(value) + (encoded ? " (" + qt(dims.kindName()) + ')' : QString());
}

QTreeWidgetItem* rowFor(const diff::AttributeEdit& edit) {
  const Theme& theme = Theme::current();
  QString text = oneLine(edit.name);
  const QString before = spell(edit.name, edit.before);
  const QString after = spell(edit.name, edit.after);
  if (!before.isEmpty() || !after.isEmpty())
    text += " = " + (edit.edit == Edit::Changed   ? before + " → " + after
                     : edit.edit == Edit::Removed ? before
                                                  : after);
  constexpr std::array signs{"", "+", "−", "~"};
  const std::array colours{theme.text, theme.added, theme.removed, theme.changed};
  const auto index = static_cast<std::size_t>(edit.edit);
  auto* row = new QTreeWidgetItem({signs.at(index), text});
  row->setData(0, Qt::UserRole, qt(edit.name));
  row->setToolTip(1, asToolTip(joinLines({text, explainTerm(edit.name)})));
  row->setTextAlignment(0, Qt::AlignCenter);
  row->setForeground(0, colours.at(index));
  for (int column = 0; column < 2 && edit.edit != Edit::Same; ++column)
    row->setBackground(column, theme.tint(colours.at(index), 0.12));
  if (edit.name == explain::amdgpuClusterDims)
    row->setFont(1, scaledFont(1, true));
  return row;
}

} // namespace

AttributesPane::AttributesPane(Cursor& cursor)
    : Pane(cursor, "Attributes"),
      summary_(new ElidedLabel("Attribute summary", QPalette::PlaceholderText)),
      list_(new QTreeWidget), placeholder_(addPlaceholder(list_, {})) {
  addHeader()->addWidget(summary_, 1);
  styleAsList(list_, "Attribute list");
  list_->setColumnCount(2);
  list_->setHeaderHidden(true);
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setColumnWidth(0, fontMetrics().horizontalAdvance('+') + 10);
  addBody(list_);
  const auto ask = [this](const QTreeWidgetItem* row) {
    if (row->flags() == Qt::NoItemFlags)
      return;
    const Colouring colouring{.attribute = row->data(0, Qt::UserRole).toString().toStdString()};
    QMetaObject::invokeMethod(this, job::guarded([=, this] { cursor_.setColouring(colouring); }),
                              Qt::QueuedConnection);
  };
  job::listen(list_, &QTreeWidget::itemClicked, this, ask);
  job::listen(list_, &QTreeWidget::itemActivated, this, ask);
  job::listen(&cursor, &Cursor::selected, this, &AttributesPane::invalidate);
}

void AttributesPane::refresh() {
  const trace::Trace& trace = cursor_.trace();
  const trace::Version* after = trace.versionAt(cursor_.function(), cursor_.step());
  const trace::Version* before = trace.versionBefore(cursor_.function(), cursor_.step());
  const auto attributesOf = [&](const trace::Version* version) -> const trace::AttributeSet& {
    return trace.attributes(version ? version->attributes : trace::AttributeSetId());
  };
  const auto edits = diff::compare(attributesOf(before), attributesOf(after));

  list_->clear();
  for (const diff::AttributeEdit& edit : edits)
    list_->addTopLevelItem(rowFor(edit));
  QStringList counts;
  for (const auto& [kind, word] :
       {std::pair(Edit::Changed, "changed"), {Edit::Removed, "removed"}, {Edit::Added, "added"}})
    if (const auto count = std::ranges::count(edits, kind, &diff::AttributeEdit::edit); count > 0)
      counts << QString("%1 %2").arg(count).arg(word);
  summary_->setText((counts.isEmpty() ? "None changed" : counts.join(", ")) +
                    ". Click one to ask why");
  placeholder_->setText(after ? cursor_.nameOf(cursor_.function()) + " has no function attributes"
                              : "");
  addMissing();
}

void AttributesPane::addMissing() {
  cursor_.read(
      *job_, true,
      [at = cursor_.snapshot()](const trace::Trace& trace) {
        return explain::missingAttributes(trace, at.step, at.function);
      },
      [this](const std::vector<explain::MissingAttribute>& missing) {
        const Theme& theme = Theme::current();
        if (!missing.empty()) {
          auto* heading = new QTreeWidgetItem(list_, {"", "It could have had, and does not get:"});
          heading->setFlags(Qt::NoItemFlags);
          heading->setFont(1, scaledFont(1, true));
        }
        for (const auto& [name, reason] : missing) {
          auto* row = new QTreeWidgetItem(list_, {"✗", oneLine(name) + ": " + oneLine(reason)});
          row->setData(0, Qt::UserRole, qt(name));
          row->setToolTip(1, asToolTip(joinLines({row->text(1), explainTerm(name)})));
          row->setTextAlignment(0, Qt::AlignCenter);
          row->setForeground(0, theme.removed);
          row->setForeground(1, theme.dim);
        }
      });
}

} // namespace lanescope::views
