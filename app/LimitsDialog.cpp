#include "app/LimitsDialog.h"

#include "app/Settings.h"
#include "core/job/Slots.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>
#include <array>

namespace lanescope::app {
namespace {

using plan::Limits;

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

Limits savedLimits(Limits given) {
  for (const Field& field : fields)
    if (const int saved = QSettings().value(field.key).toInt();
        saved > 0 && given.*field.value == Limits().*field.value)
      given.*field.value = saved;
  return given;
}

std::optional<std::chrono::seconds> savedPatience() {
  const int seconds = QSettings().value(patienceKey).toInt();
  return seconds > 0 ? std::optional(std::chrono::seconds(seconds)) : std::nullopt;
}

bool editLimits(QWidget& window, const Limits& limits) {
  const QSettings saved;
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
    addBox(field.key, field.label, field.unit, 1, limits.*field.value);
  addBox(patienceKey, "&Time for one pass", " s", 0, saved.value(patienceKey).toInt())
      ->setSpecialValueText("default");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  job::listen(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  job::listen(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  form->addRow(buttons);
  if (dialog.exec() != QDialog::Accepted)
    return false;
  for (const QSpinBox* box : dialog.findChildren<QSpinBox*>())
    saveSetting(box->objectName(), box->value());

  return true;
}

} // namespace lanescope::app
