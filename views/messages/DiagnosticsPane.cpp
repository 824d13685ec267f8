#include "views/messages/DiagnosticsPane.h"

#include "core/job/Slots.h"
#include "core/runner/Locate.h"
#include "views/common/Icons.h"
#include "views/common/Text.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QSplitter>

namespace lanescope::views {

using namespace trace;

DiagnosticsPane::DiagnosticsPane(Cursor& cursor)
    : Pane(cursor, "Diagnostics"), list_(new QTreeWidget), detail_(new QPlainTextEdit) {
  styleAsList(list_, "Diagnostic list");
  list_->setHeaderLabels({"Place", "Message"});
  list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  addPlaceholder(list_, "No errors or warnings");
  detail_->setObjectName("Diagnostic detail");
  detail_->setAccessibleName("Diagnostic detail");
  detail_->setReadOnly(true);
  detail_->setFrameShape(QFrame::NoFrame);
  detail_->setFont(codeFont());
  auto* halves = new QSplitter(Qt::Vertical);
  halves->setHandleWidth(1);
  halves->addWidget(list_);
  halves->addWidget(detail_);
  halves->setSizes({1000, 2000});
  addBody(halves);
  setFocusProxy(list_);

  const auto chosen = [this](QTreeWidgetItem* row) -> const Diagnostic& {
    return listed_.at(static_cast<std::size_t>(list_->indexOfTopLevelItem(row)));
  };
  job::listen(list_, &QTreeWidget::currentItemChanged, this, [=, this](QTreeWidgetItem* row) {
    detail_->setPlainText(row ? qt(chosen(row).text) : QString());
  });
  const auto jump = [=, this](QTreeWidgetItem* row) {
    const Diagnostic& diagnostic = chosen(row);
    if (diagnostic.place.line > 0 || diagnostic.function.valid())
      Q_EMIT cursor_.diagnosticRequested(diagnostic);
    else if (diagnostic.step.valid())
      cursor_.moveTo(diagnostic.step);
  };
  job::listen(list_, &QTreeWidget::itemActivated, this, jump);
  job::listen(list_, &QTreeWidget::itemClicked, this, [=](QTreeWidgetItem* row, int column) {
    if (column == 0)
      jump(row);
  });

  disconnect(&cursor, &Cursor::moved, this, nullptr);
  const auto retitle = [this] {
    const std::size_t count = cursor_.trace().diagnostics().size();
    setWindowTitle(count == 0 ? "Diagnostics" : QString("Diagnostics (%1)").arg(count));
    if (count != listed_.size())
      invalidate();
  };
  job::listen(&cursor, &Cursor::replaced, this, retitle);
  job::listen(&cursor, &Cursor::grew, this, retitle);
}

void DiagnosticsPane::refresh() {
  list_->clear();
  listed_ = runner::locatedDiagnostics(cursor_.trace());
  const QString file = QFileInfo(oneLine(cursor_.trace().origin().inputName)).fileName();
  for (const Diagnostic& diagnostic : listed_) {
    const Place place = diagnostic.place;
    auto* row = new QTreeWidgetItem(
        list_,
        {place.line > 0 ? QString("%1:%2:%3")
                              .arg(file, QString::number(place.line), QString::number(place.column))
                        : file,
         qt(diagnostic.text).section('\n', 0, 0)});
    row->setIcon(0, diagnostic.severity == Severity::Error ? icon("error", &Theme::removed)
                    : diagnostic.topic == Topic::Note      ? icon("note", &Theme::accent)
                                                           : icon("warning", &Theme::changed));
    if (place.line > 0)
      row->setForeground(0, Theme::current().accent);
  }
  list_->setCurrentItem(list_->topLevelItem(0));
  detail_->setVisible(!listed_.empty());
}

} // namespace lanescope::views
