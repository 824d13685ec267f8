#include "app/Trust.h"

#include "app/Settings.h"
#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace lanescope::app {
namespace {

constexpr auto foldersKey = "tests/trustedFolders";
constexpr auto featuresKey = "tests/features";
constexpr auto substitutionsKey = "tests/substitutions";

QDialogButtonBox* addButtons(QDialog& dialog, QFormLayout& form) {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  job::listen(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  job::listen(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  form.addRow(buttons);
  dialog.resize(680, 320);
  return buttons;
}

} // namespace

bool isTrusted(const QString& path) {
  const QString real = QFileInfo(path).canonicalFilePath() + '/';
  return !path.isEmpty() &&
         std::ranges::any_of(QSettings().value(foldersKey).toStringList(),
                             [&](const QString& folder) { return real.startsWith(folder + '/'); });
}

void forgetTrustedFolders() {
  changeSettings([](QSettings& settings) { settings.remove(foldersKey); });
}

bool askForTrust(QWidget& window, const QString& folder, const QStringList& commands) {
  QDialog dialog(&window);
  dialog.setWindowTitle("Trust");
  auto* form = new QFormLayout(&dialog);
  auto* warning =
      new QLabel("A trusted test can do anything that you can. This will run, unconfined:");
  auto* list = new QPlainTextEdit(commands.join("\n\n"));
  list->setReadOnly(true);
  list->setFont(views::codeFont());
  auto* remember = new QCheckBox(views::asMenuText("Always trust the files in " + folder));
  form->addRow(warning);
  form->addRow(list);
  form->addRow(remember);
  remember->setVisible(!folder.isEmpty());
  QDialogButtonBox* buttons = addButtons(dialog, *form);
  buttons->button(QDialogButtonBox::Ok)->setText("Trust and Run");
  buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
  if (dialog.exec() != QDialog::Accepted)
    return false;
  if (const QString real = QFileInfo(folder).canonicalFilePath();
      remember->isChecked() && !real.isEmpty())
    saveSetting(foldersKey, QSettings().value(foldersKey).toStringList() << real);
  return true;
}

plan::TestSettings savedTestSettings() {
  const QSettings saved;
  plan::TestSettings settings;
  for (const QString& feature :
       saved.value(featuresKey).toString().replace(',', ' ').split(' ', Qt::SkipEmptyParts))
    settings.features.insert(feature.toStdString());
  for (const QString& line : saved.value(substitutionsKey).toString().split('\n'))
    if (const QString name = line.section('=', 0, 0).trimmed();
        line.contains('=') && !name.isEmpty())
      settings.substitutions.push_back(lit::literalSubstitution(
          name.toStdString(), line.section('=', 1).trimmed().toStdString()));
  return settings;
}

bool editTestSettings(QWidget& window) {
  const QSettings saved;
  QDialog dialog(&window);
  dialog.setWindowTitle("Test settings");
  auto* form = new QFormLayout(&dialog);
  auto* features = new QLineEdit(saved.value(featuresKey).toString());
  features->setPlaceholderText("asserts, ptxas");
  auto* substitutions = new QPlainTextEdit(saved.value(substitutionsKey).toString());
  substitutions->setPlaceholderText("%name = text, one to a line");
  substitutions->setFont(views::codeFont());
  substitutions->setTabChangesFocus(true);
  form->addRow("&Features", features);
  form->addRow("&Substitutions", substitutions);
  addButtons(dialog, *form);
  if (dialog.exec() != QDialog::Accepted)
    return false;
  saveSetting(featuresKey, features->text());
  saveSetting(substitutionsKey, substitutions->toPlainText());
  return true;
}

} // namespace lanescope::app
