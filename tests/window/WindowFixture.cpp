#include "tests/window/WindowFixture.h"

#include "core/job/Slots.h"

#include <QLineEdit>
#include <QToolBar>

namespace lanescope::tests {

using namespace views;

void Window::SetUp() {
  job::listen(
      &job::Failures::instance(), &job::Failures::failed, &appearance_,
      [](const QString& reason) { ADD_FAILURE() << "a slot threw: " << reason.toStdString(); });
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch_.path("settings"));
  restart();
  window_->showNormal();
  window_->resize(1366, 768);
}

void Window::restart() {
  if (window_)
    window_->close();
  window_ = std::make_unique<app::MainWindow>(appearance_);
  for (const char* name : {"Step list", "Function table", "Listing"})
    new QAbstractItemModelTester(widget<QAbstractItemView>(name).model(),
                                 QAbstractItemModelTester::FailureReportingMode::Fatal,
                                 window_.get());
  window_->show();
  window_->activateWindow();
  waitUntil([this] { return window_->isActiveWindow(); });
}

void Window::waitUntil(const std::function<bool()>& condition) {
  constexpr int patience = 60'000; // Only to end a test that hangs.
  if (!QTest::qWaitFor(condition, patience))
    throw std::runtime_error("waited in vain");
}

void Window::whenModal(const std::function<void(QWidget&)>& act) {
  QTimer::singleShot(5, [=] {
    if (QWidget* dialog = QApplication::activeModalWidget())
      act(*dialog);
    else
      whenModal(act);
  });
}

void Window::answerNextQuestion(QMessageBox::StandardButton button) {
  whenModal([=](QWidget& box) {
    QTest::mouseClick(static_cast<QMessageBox&>(box).button(button), Qt::LeftButton);
  });
}

void Window::settle() const {
  QCoreApplication::processEvents();
  waitUntil([this] { return window_->settled(); });
  // A banner that has just come or gone moves the panes, one nested layout at each pass.
  constexpr int deepestLayout = 6;
  for (int pass = 0; pass < deepestLayout; ++pass)
    QCoreApplication::processEvents();
}

void Window::open(const QString& file, const plan::Request& request) {
  window_->session().open(file, request);
  settle();
}

void Window::press(const QString& name) const {
  auto* action = window_->findChild<QAction*>(name);
  QWidget* button =
      action ? window_->findChild<QToolBar*>()->widgetForAction(action) : &widget<QWidget>(name);
  for (QWidget* namesake : window_->findChildren<QWidget*>(name))
    button = !action && namesake->isVisible() ? namesake : button;
  if (auto* banner = qobject_cast<Banner*>(button))
    button = banner->findChild<QPushButton*>();
  ASSERT_TRUE(button->isVisible()) << name.toStdString();
  QTest::mouseClick(button, Qt::LeftButton);
  QCoreApplication::processEvents();
}

void Window::shortcut(const char* keys) const {
  window_->activateWindow(); // Without a window manager, nobody does that after a popup.
  waitUntil([this] { return window_->isActiveWindow(); });
  QTest::keySequence(window_->focusWidget() ? window_->focusWidget() : window_.get(),
                     QKeySequence(keys));
  QCoreApplication::processEvents();
}

void Window::type(const QString& name, const QString& text, bool enter) const {
  auto& field = widget<QWidget>(name);
  field.setFocus();
  QTest::keySequence(&field, QKeySequence::SelectAll);
  QTest::keyClick(&field, Qt::Key_Delete);
  QTest::keyClicks(&field, text);
  if (enter)
    QTest::keyClick(&field, Qt::Key_Return);
  QCoreApplication::processEvents();
}

void Window::clickRow(QAbstractItemView& view, const QModelIndex& index) {
  view.scrollTo(index);
  QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(index).center());
  QCoreApplication::processEvents();
}

QString Window::label(const QString& name) const {
  const auto& found = widget<QLabel>(name);
  return found.isVisible() ? found.text() : QString();
}

QStringList Window::panesInSight() const {
  QStringList names;
  for (const auto& [pane, keys] : window_->workspace().paneKeys())
    if (pane->isVisible())
      names << pane->name().replace("Kernel source", "Source");
  return names;
}

QStringList Window::rows(const QString& view, const std::vector<int>& columns) const {
  const QAbstractItemModel& model = *widget<QAbstractItemView>(view).model();
  QStringList all;
  const std::function<void(const QModelIndex&)> add = [&](const QModelIndex& parent) {
    for (int row = 0; row < model.rowCount(parent); ++row) {
      QStringList cells;
      for (const int column : columns)
        cells << model.index(row, column, parent).data().toString();
      all << cells.join('|');
      add(model.index(row, 0, parent));
    }
  };
  add({});
  return all;
}

GraphScene& Window::scene() const {
  return static_cast<GraphScene&>(*widget<GraphView>("Graph").scene());
}

void Window::showGraph() const {
  shortcut("Ctrl+3");
  settle();
}

const NodeItem* Window::findNode(const QString& name) const {
  for (const NodeItem* node : scene().nodes())
    if (node->isVisible() && node->look().name == name)
      return node;
  return nullptr;
}

const NodeLook& Window::look(const QString& name) const {
  if (const NodeItem* node = findNode(name))
    return node->look();
  throw std::runtime_error("no node " + name.toStdString());
}

QPoint Window::positionOf(const QString& node) const {
  look(node);
  return widget<GraphView>("Graph").mapFromScene(findNode(node)->pos());
}

void Window::clickNode(const QString& name) const {
  QTest::mouseClick(widget<GraphView>("Graph").viewport(), Qt::LeftButton, {}, positionOf(name));
  QCoreApplication::processEvents();
}

QString Window::irRow(const QString& text, Side side) const {
  std::vector<int> columns(IrModel::fieldCount());
  std::iota(columns.begin(), columns.end(), IrModel::column(side, 0));
  std::erase_if(columns, [](int column) {
    return std::ranges::count(views::machineColumns(), IrModel::factsOf(column)) > 0 ||
           std::ranges::count(views::runColumns(), IrModel::factsOf(column)) > 0;
  });
  return rows("Listing", columns).filter(text).value(0).simplified();
}

QPoint Window::irWord(const QString& rowText, const QString& word) const {
  const QModelIndex first =
      listing().model()->index(0, IrModel::column(Side::After, IrModel::textField()));
  const QModelIndex cell =
      listing().model()->match(first, Qt::DisplayRole, rowText, 1, Qt::MatchContains).value(0);
  listing().scrollTo(cell);
  const auto character = static_cast<std::size_t>(cell.data().toString().indexOf(word) + 1);
  const auto* delegate = static_cast<IrDelegate*>(listing().itemDelegate());
  return listing().visualRect(cell).topLeft() + QPoint(qRound(delegate->offsetOf(character)), 5);
}

} // namespace lanescope::tests

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // LANESCOPE_TEST_PLATFORM=xcb shows the tests on a real display.
  qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("LANESCOPE_TEST_PLATFORM", "offscreen").toUtf8());
  qunsetenv("DBUS_SESSION_BUS_ADDRESS");
  qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
    if (!message.startsWith("This plugin does not support"))
      std::cerr << message.toStdString() << '\n';
  });
  QCoreApplication::setOrganizationName("Lanescope");
  const QApplication application(argc, argv);
  return RUN_ALL_TESTS();
}
