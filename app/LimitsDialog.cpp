#include "app/LimitsDialog.h"

#include "core/input/Limits.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSettings>
#include <QSpinBox>
#include <array>

namespace lanescope::app {
namespace {

using input::Limits;

constexpr auto patienceKey = "limits/seconds";

struct Field {
  const char* key;
  const char* label;
  const char* unit;
  int Limits::* value;
};

constexpr std::array fields{
    Field{"limits/inputMiB", "&Input size", " MiB", &Limits::inputMiB},
    Field{"limits/nesting", "&Nesting", " levels", &Limits::nesting},
    Field{"limits/memoryMiB", "Compiler's &memory", " MiB", &Limits::memoryMiB}};

} // namespace

void applySavedLimits() {
  for (const Field& field : fields)
    if (const int saved = QSettings().value(field.key).toInt();
        saved > 0 && input::limits().*field.value == Limits().*field.value)
      input::limits().*field.value = saved;
}

std::optional<std::chrono::seconds> savedPatience() {
  const int seconds = QSettings().value(patienceKey).toInt();
  return seconds > 0 ? std::optional(std::chrono::seconds(seconds)) : std::nullopt;
}

bool editLimits(QWidget& window) {
  QSettings saved;
  QDialog dialog(&window);
  dialog.setWindowTitle("Limits");
  auto* form = new QFormLayout(&dialog);
  const auto addBox = [&](const char* key, const char* label, const char* unit, int lowest,
                          int value) {
    auto* box = new QSpinBox;
    box->setObjectName(key);
    box->setRange(lowest, 100'000'000);
    box->setSuffix(unit);
    box->setValue(value);
    form->addRow(label, box);
    return box;
  };
  for (const Field& field : fields)
    addBox(field.key, field.label, field.unit, 1, input::limits().*field.value);
  addBox(patienceKey, "&Time for one pass", " s", 0, saved.value(patienceKey).toInt())
      ->setSpecialValueText("default");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  form->addRow(buttons);
  if (dialog.exec() != QDialog::Accepted)
    return false;
  for (const QSpinBox* box : dialog.findChildren<QSpinBox*>())
    saved.setValue(box->objectName(), box->value());
  input::limits() = {};
  applySavedLimits();
  return true;
}

} // namespace lanescope::app
