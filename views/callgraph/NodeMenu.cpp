#include "views/callgraph/NodeMenu.h"

#include "core/job/Slots.h"
#include "core/target/Target.h"
#include "core/text/Names.h"
#include "core/text/SourceEdits.h"
#include "views/common/Text.h"

#include <QInputDialog>
#include <QRegularExpression>

namespace lanescope::views {
namespace {

using Value = std::optional<std::string>;

Value askForSize(QWidget* parent) {
  static const QRegularExpression size(
      R"(^\s*(\d{1,4})\s*[,x ]\s*(\d{1,4})\s*[,x ]\s*(\d{1,4})\s*$)");
  QString text = "2,2,1";
  for (QString prompt = "Work-groups in a cluster, as x,y,z:";;
       prompt = "That takes three numbers, such as 2,2,1:") {
    bool accepted = false;
    text =
        QInputDialog::getText(parent, "Cluster dims", prompt, QLineEdit::Normal, text, &accepted);
    if (!accepted)
      return std::nullopt;
    if (const auto match = size.match(text); match.hasMatch())
      return match.capturedTexts().mid(1).join(',').toStdString();
  }
}

} // namespace

void fillNodeMenu(QMenu& menu, const Cursor& cursor, Document& document) {
  const trace::Trace& trace = cursor.trace();
  const trace::StepIndex input(0);
  if (cursor.isMlir() || document.isGpuSource()) {
    menu.addAction("Edit it in the Source pane")->setEnabled(false);
    return;
  }
  const trace::Version* version = trace.versionAt(cursor.function(), input);
  const std::string name = version ? text::Names(trace, input).of(cursor.function()) : "";
  const auto source = [&document] { return document.text().toStdString(); };
  if (!document.readOnlyReason().isEmpty() || !version ||
      !text::withLinkage(source(), name, "external")) {
    menu.addAction(document.readOnlyReason().isEmpty() ? "The input does not define this function"
                                                       : document.readOnlyReason())
        ->setEnabled(false);
    return;
  }
  const auto apply = [&document](const Value& text, const QString& what) {
    if (text)
      document.edit(qt(*text), what);
  };
  const auto addChoice = [](QMenu* list, const QString& text, bool current,
                            const std::function<void()>& act) {
    QAction* action = list->addAction(text, list, act);
    action->setCheckable(true);
    action->setChecked(current);
  };

  const bool nvptx = target::isNvptx(trace.module(trace.step(input).module).triple);
  const std::string attribute(nvptx ? explain::nvvmClusterDim : explain::amdgpuClusterDims);
  const auto setDims = [=](const Value& value) {
    apply(text::withAttribute(source(), name, attribute, value), "Set Cluster Dims");
  };
  std::vector<std::pair<QString, Value>> choices{{"Unknown", std::nullopt}};
  if (!nvptx)
    choices.insert(choices.end(), {{"None", "0,0,0"}, {"Variable", "1024,1024,1024"}});
  for (const explain::ClusterDims& size : cursor.computed().fixedSizes())
    choices.emplace_back(qt(size.spelling()), size.spelling());
  QMenu* dims = menu.addMenu("&Cluster Dims in the Input");
  const trace::Attribute* present = trace.attributes(version->attributes).find(attribute);
  for (const auto& choice : choices)
    addChoice(dims, choice.first, choice.second == (present ? Value(present->value) : Value()),
              [=] { setDims(choice.second); });
  dims->addAction("&Other Size…", dims, job::guarded([=, parent = menu.parentWidget()] {
                    if (const Value size = askForSize(parent))
                      setDims(size);
                  }));

  QMenu* linkages = menu.addMenu("&Linkage in the Input");
  for (const char* linkage : {"internal", "external", "linkonce_odr", "weak"})
    addChoice(linkages, linkage, version->linkage == linkage,
              [=] { apply(text::withLinkage(source(), name, linkage), "Set Linkage"); });
}

} // namespace lanescope::views
