#include "views/run/LaunchForm.h"

#include "core/job/Slots.h"
#include "core/runner/Simulation.h"
#include "core/sandbox/Shell.h"
#include "views/common/Text.h"
#include "views/waves/LanesLook.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>

namespace lanescope::views {
namespace {

QString brief(const launch::Dims& dims) {
  return qt(launch::spell(dims)).remove(QRegularExpression("(,1)+$"));
}

QString keyOf(std::size_t place, const launch::Field& field) {
  return QString::number(place) + ' ' + qt(field.parameter);
}

} // namespace

LaunchForm::LaunchForm(Cursor& cursor)
    : cursor_(cursor), chooser_(new QComboBox), rows_(new QFormLayout(this)) {
  chooser_->setObjectName("What to run");
  chooser_->setAccessibleName("What to run");
  chooser_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  rows_->setContentsMargins(8, 2, 6, 4);
  rows_->setVerticalSpacing(2);
  job::listen(chooser_, &QComboBox::activated, this, &LaunchForm::layOut);
  job::listen(&cursor.runs(), &Runs::listed, this, &LaunchForm::offer);
  job::listen(&cursor, &Cursor::cleared, this, [this] {
    typed_.clear();
    chooser_->clear();
  });
}

const launch::Form* LaunchForm::chosen() const {
  const int index = chooser_->currentIndex() - (hasProgram_ ? 1 : 0);
  return index >= 0 && index < std::ssize(forms_) ? &forms_[index] : nullptr;
}

void LaunchForm::offer() {
  const RunsState& state = cursor_.runs().state();
  // While the source is compiled again there are none.
  if (state.forms.empty() ||
      (chooser_->count() > 0 && state.forms == forms_ && state.hasHostCode == hasProgram_))
    return;
  // A kernel that stood in while the host code was broken gives way again.
  const QString before = state.hasHostCode && !hasProgram_ ? "" : chooser_->currentText();
  forms_ = state.forms;
  hasProgram_ = state.hasHostCode;
  chooser_->clear();
  if (hasProgram_)
    chooser_->addItem("Whole program");
  for (const launch::Form& form : forms_) {
    chooser_->addItem(nameOfKernel(cursor_, form.kernel));
    if (const auto* version = cursor_.trace().versionAt(cursor_.function(), cursor_.step());
        !hasProgram_ && version && version->name == form.kernel)
      chooser_->setCurrentIndex(chooser_->count() - 1);
  }
  chooser_->setCurrentText(before);
  layOut();
}

void LaunchForm::addField(const QString& label, const QString& key, const QString& guess,
                          const QString& tip) {
  const QString whole = chooser_->currentText() + '\n' + key;
  auto* field = new QLineEdit(typed_.contains(whole) ? typed_.at(whole) : guess);
  auto* name = new QLabel(
      fontMetrics().elidedText(label, Qt::ElideMiddle, 14 * fontMetrics().averageCharWidth()));
  name->setTextFormat(Qt::PlainText);
  field->setObjectName(label);
  field->setAccessibleName(label);
  field->setToolTip(asToolTip(tip));
  job::listen(field, &QLineEdit::textChanged, this,
              [this, whole](const QString& text) { typed_[whole] = text; });
  job::listen(field, &QLineEdit::returnPressed, this, [this] { Q_EMIT submitted(); });
  rows_->addRow(name, fields_[key] = field);
}

void LaunchForm::layOut() {
  while (rows_->rowCount() > 0)
    rows_->removeRow(0);
  fields_.clear();
  const launch::Form* const form = chosen();
  if (!form)
    return addField("Arguments", "Arguments", {}, "The program's arguments, quoted as for a shell");
  addField("Grid", "Grid", brief(form->shape.grid), "In blocks: X, X,Y or X,Y,Z");
  addField("Block", "Block", brief(form->shape.block), "In threads: X, X,Y or X,Y,Z");
  if (form->hasClusters)
    addField("Cluster", "Cluster", {}, "In blocks. Empty for the kernel's own, or none");
  if (form->shape.sharedBytes > 0)
    addField("Shared bytes", "Shared bytes", QString::number(form->shape.sharedBytes),
             "Of dynamic shared memory");
  for (std::size_t place = 0; const launch::Field& field : form->fields) {
    const QString parameter = oneLine(field.parameter);
    addField(parameter.contains(" %") ? parameter.section(" %", -1).remove(".coerce")
                                      : QString("%1: %2").arg(place).arg(parameter),
             keyOf(place, field), qt(field.value),
             parameter + "\nA number; f32[1024]=0, =3,1,4, =iota, =random, or with no = unwritten; "
                         "a .npy file; or shared[BYTES]");
    ++place;
  }
}

std::string LaunchForm::textOf(const QString& key) const {
  return fields_.contains(key) ? fields_.at(key)->text().trimmed().toStdString() : "";
}

void LaunchForm::submit() {
  const auto read = [this](const QString& key, const auto& reader) {
    try {
      return reader(textOf(key));
    } catch (const std::exception& error) {
      fields_.at(key)->setFocus();
      throw std::runtime_error(fields_.at(key)->objectName().toStdString() + ": " + error.what());
    }
  };
  const launch::Form* const form = chosen();
  if (!form) {
    Q_EMIT cursor_.runs().runRequested(std::nullopt, read("Arguments", sandbox::splitWords));
    return;
  }
  launch::Request request{form->kernel,
                          {read("Grid", launch::readDims), read("Block", launch::readDims)}};
  if (!textOf("Cluster").empty())
    request.shape.cluster = read("Cluster", launch::readDims);
  request.shape.sharedBytes = read("Shared bytes", [](const std::string& text) {
    if (const auto bytes = text.empty() ? 0 : launch::readNumber(text, launch::i32))
      return *bytes;
    throw std::invalid_argument("give a whole number");
  });
  for (const launch::Field& field : form->fields) {
    const launch::Argument& argument = request.arguments.emplace_back(
        read(keyOf(request.arguments.size(), field), runner::readArgument));
    if (argument.kind == launch::Argument::Kind::Buffer)
      request.dumps.push_back(request.arguments.size() - 1);
  }
  Q_EMIT cursor_.runs().runRequested(request, {});
}

} // namespace lanescope::views
