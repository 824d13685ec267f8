#include "app/ReduceDialog.h"

#include "core/job/Slots.h"
#include "views/common/CodeView.h"
#include "views/common/Text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace lanescope::app {

ReduceDialog::ReduceDialog(QWidget& window, std::vector<Reducible> choices,
                           const std::function<void(const runner::TestFile&)>& save)
    : QDialog(&window), choices_(std::move(choices)), kept_(new QComboBox), status_(new QLabel),
      progress_(new QProgressBar), test_(new views::CodeView("Reduced test")) {
  setWindowTitle("Reduce");
  setObjectName("Reduce dialog");
  setAttribute(Qt::WA_DeleteOnClose);
  resize(window.size() * 0.75);
  kept_->setObjectName("Keep");
  kept_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  for (const Reducible& choice : choices_)
    kept_->addItem(choice.title);
  status_->setObjectName("Reduction status");
  status_->setTextFormat(Qt::PlainText);
  status_->setWordWrap(true);
  progress_->setRange(0, 0);
  progress_->setTextVisible(false);
  progress_->setFixedHeight(6);
  test_->freeze();

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  cancel_ = buttons->addButton("C&ancel", QDialogButtonBox::ActionRole);
  cancel_->setObjectName("Cancel reduction");
  cancel_->setToolTip("Stop, and keep the best so far");
  save_ = buttons->addButton("&Save Test…", QDialogButtonBox::ActionRole);
  save_->setObjectName("Save reduced test");
  auto* top = new QFormLayout;
  top->addRow("&Keep", kept_);
  auto* column = new QVBoxLayout(this);
  column->addLayout(top);
  for (QWidget* part : std::initializer_list<QWidget*>{status_, progress_, test_, buttons})
    column->addWidget(part, part == test_ ? 1 : 0);

  job::listen(kept_, &QComboBox::activated, this, &ReduceDialog::start);
  job::listen(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  job::listen(save_, &QPushButton::clicked, this,
              [=, this] { save(runner::TestFile(state_.test)); });
  job::listen(cancel_, &QPushButton::clicked, this, [this] {
    job_.cancel();
    end(state_.test.text.empty() ? "Cancelled." : "Cancelled. This is the best so far.");
  });
  start();
}

void ReduceDialog::start() {
  present({});
  progress_->show();
  cancel_->setEnabled(true);
  job_.start([this, makeGoal = choices_.at(kept_->currentIndex()).goal](
                 const std::stop_token& stop, const job::Job::Post& post) -> std::function<void()> {
    try {
      const runner::Reduced last = runner::reduce(
          makeGoal(stop),
          [&](const runner::Reduced& state, bool) { post([this, state] { present(state); }); },
          stop);
      return [this, trouble = last.trouble] {
        end(trouble.empty() ? "Done." : views::oneLine(trouble) + ". This is the best so far.");
      };
    } catch (const std::runtime_error& error) {
      return
          [this, why = views::oneLine(error.what())] { end("It cannot be reduced: " + why + '.'); };
    }
  });
}

void ReduceDialog::present(const runner::Reduced& state) {
  constexpr std::size_t longestShown = 1 << 17;
  if (state.test.text != state_.test.text)
    test_->load(views::qt(std::string_view(state.test.text).substr(0, longestShown)),
                state.test.suffix == ".mlir" ? trace::Language::Mlir : trace::Language::Llvm);
  state_ = state;
  save_->setEnabled(!state_.test.text.empty());
  status_->setText(state_.claim.empty() ? "Starting…" : views::qt(state_.summary()) + '.');
}

void ReduceDialog::end(const QString& words) {
  progress_->hide();
  cancel_->setEnabled(false);
  save_->setDefault(true);
  status_->setText((state_.claim.empty() ? "" : views::qt(state_.summary()) + ". ") + words);
}

} // namespace lanescope::app
