#include "views/messages/RemarksPane.h"

#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QToolButton>
#include <QTreeView>

namespace lanescope::views {

using explain::Remark;

namespace {

constexpr std::array kindNames{"passed", "missed", "analysis"};

} // namespace

class RemarksPane::Model : public QAbstractTableModel {
public:
  enum Column : std::uint8_t { Step, Pass, Kind, Function, Line, Text, Count };

  Model(const Cursor& cursor, QObject* parent) : QAbstractTableModel(parent), cursor_(cursor) {}

  /// `rows` point into `all`.
  void show(std::shared_ptr<const RemarkIndex> all, std::vector<const Remark*> rows) {
    if (all == all_ && rows == rows_)
      return;
    beginResetModel();
    all_ = std::move(all);
    rows_ = std::move(rows);
    endResetModel();
  }

  const Remark& at(const QModelIndex& index) const { return *rows_.at(index.row()); }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }

  int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : Count; }

  QVariant headerData(int section, Qt::Orientation, int role) const override {
    constexpr std::array titles{"Step", "Pass", "Kind", "Function", "Line", "Remark"};
    return role == Qt::DisplayRole ? titles.at(section) : QVariant();
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid())
      return {};
    const Remark& remark = at(index);
    const Theme& theme = Theme::current();
    const auto kind = static_cast<std::size_t>(remark.kind);
    if (role == Qt::ForegroundRole && index.column() == Kind)
      return std::array{theme.added, theme.removed, theme.dim}.at(kind);
    if (role == Qt::ForegroundRole && (index.column() == Step || remark.ofHelper))
      return theme.dim;
    if (role == Qt::ToolTipRole)
      return asToolTip(oneLine(remark.name) + '\n' + oneLine(remark.text));
    if (role != Qt::DisplayRole)
      return {};
    const trace::Trace& trace = cursor_.trace();
    switch (index.column()) {
    case Step:
      return remark.step.value;
    case Pass:
      return oneLine(trace.string(trace.step(remark.step).pass));
    case Kind:
      return kindNames.at(kind);
    case Function:
      return remark.symbol.valid() ? cursor_.nameOf(remark.symbol) : oneLine(remark.function);
    case Line:
      return remark.line > 0 ? remark.line : QVariant();
    default:
      return oneLine(explain::plainTextOf(trace, remark));
    }
  }

private:
  const Cursor& cursor_;
  std::shared_ptr<const RemarkIndex> all_;
  std::vector<const Remark*> rows_;
};

RemarksPane::RemarksPane(Cursor& cursor)
    : Pane(cursor, "Remarks"), model_(new Model(cursor, this)), list_(new QTreeView),
      kinds_{makeToggle("Passed", "What passes did"), makeToggle("Missed", "What they did not do"),
             makeToggle("Analysis", "What they found out")},
      passes_(new QComboBox), search_(makeSearchField("Filter remarks")),
      function_(makeToggle("This function", "Only the remarks of the selected function")),
      step_(makeToggle("This step", "Only the remarks of the step on show")) {
  passes_->setObjectName("Remarking pass");
  passes_->setAccessibleName("Remarking pass");
  passes_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  QHBoxLayout* header = addHeader();
  for (QToolButton* kind : kinds_) {
    kind->setChecked(true);
    header->addWidget(kind);
  }
  header->addWidget(passes_);
  header->addWidget(search_, 1);
  header->addWidget(function_);
  header->addWidget(step_);

  list_->setModel(model_);
  styleAsList(list_, "Remark list");
  for (int column = 0; const int characters : {7, 18, 10, 20, 6})
    list_->setColumnWidth(column++, characters * fontMetrics().averageCharWidth() + 8);
  placeholder_ = addPlaceholder(list_, {});
  addBody(list_);

  for (const QToolButton* filter : {kinds_[0], kinds_[1], kinds_[2], function_, step_})
    job::listen(filter, &QToolButton::toggled, this, &RemarksPane::invalidate);
  job::listen(passes_, &QComboBox::activated, this, &RemarksPane::invalidate);
  job::listen(search_, &QLineEdit::textChanged, this, &RemarksPane::invalidate);
  job::listen(list_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
              [this](const QModelIndex& row) {
                const QScopedValueRollback following(following_, true);
                if (row.isValid() && list_->hasFocus())
                  cursor_.follow(explain::placeOf(cursor_.trace(), model_->at(row)));
              });
  job::listen(list_, &QTreeView::activated, &cursor, &Cursor::listingRequested);

  disconnect(&cursor, &Cursor::moved, this, nullptr);
  job::listen(&cursor, &Cursor::moved, this,
              [this] { step_->isChecked() ? invalidate() : void(); });
  job::listen(&cursor, &Cursor::selected, this,
              [this] { function_->isChecked() ? invalidate() : void(); });
  job::listen(&cursor.remarks(), &Remarks::changed, this, [this] {
    model_->show(nullptr, {}); // Its rows are of another trace, even while it is hidden.
    const std::size_t count = cursor_.remarks().index()->all.size();
    setWindowTitle(count == 0
                       ? "Remarks"
                       : "Remarks (" + compactNumber(static_cast<std::int64_t>(count)) + ')');
    listPasses();
    invalidate();
  });
  listPasses();
}

void RemarksPane::listPasses() {
  const QVariant chosen = passes_->currentData();
  passes_->clear();
  passes_->addItem("All passes");
  for (const auto& [pass, count] : cursor_.remarks().index()->countOfPass)
    passes_->addItem(QString("%1 (%2)").arg(oneLine(pass)).arg(count), qt(pass));
  passes_->setCurrentIndex(std::max(passes_->findData(chosen), 0));
}

bool RemarksPane::isInScope(const Remark& remark, const QString& pass, const QString& text) const {
  const trace::Trace& trace = cursor_.trace();
  return (!step_->isChecked() || remark.step == cursor_.step()) &&
         (!function_->isChecked() || remark.symbol == cursor_.function()) &&
         (pass.isEmpty() ||
          pass == QLatin1StringView(trace.string(trace.step(remark.step).pass).c_str())) &&
         (text.isEmpty() || qt(remark.text).contains(text, Qt::CaseInsensitive) ||
          qt(remark.function).contains(text, Qt::CaseInsensitive));
}

void RemarksPane::refresh() {
  if (following_)
    return;
  const std::shared_ptr<const RemarkIndex>& index = cursor_.remarks().index();
  const QString pass = passes_->currentData().toString();
  const QString text = search_->text().trimmed();
  std::vector<const Remark*> rows;
  std::array<std::int64_t, kindNames.size()> counts{};
  for (const Remark& remark : index->all)
    if (const auto kind = static_cast<std::size_t>(remark.kind); isInScope(remark, pass, text)) {
      ++counts.at(kind);
      if (kinds_.at(kind)->isChecked())
        rows.push_back(&remark);
    }
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind)
    kinds_.at(kind)->setText(compactNumber(counts.at(kind)) + ' ' + kindNames.at(kind));
  placeholder_->setText(!index->all.empty() ? "No remark passes the filters"
                        : cursor_.trace().outcome() == trace::Outcome::Running
                            ? "Remarks are listed when the run has ended"
                            : "No pass of this run made a remark");
  model_->show(index, std::move(rows));
}

} // namespace lanescope::views
