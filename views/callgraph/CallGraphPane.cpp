#include "views/callgraph/CallGraphPane.h"

#include "core/job/Slots.h"
#include "views/callgraph/ColourBox.h"
#include "views/callgraph/Legend.h"
#include "views/callgraph/NodeMenu.h"
#include "views/common/Text.h"

#include <QLineEdit>
#include <QToolButton>

namespace lanescope::views {

using namespace trace;

CallGraphPane::CallGraphPane(Cursor& cursor, Document& document, Preferences& preferences)
    : Pane(cursor, "Call graph"), preferences_(preferences), scene_(new GraphScene(this)),
      view_(new GraphView(cursor, *scene_)), advice_(new Banner("Advice")),
      status_(new ElidedLabel("Graph status", QPalette::PlaceholderText)),
      search_(makeSearchField("Find function")),
      focus_(makeToggle(
          "Focus",
          "Only the selected function, its callers and its callees (double-click or Enter)")),
      intrinsics_(
          makeToggle("Intrinsics", "Show the llvm.* functions, and the helpers of GPU headers")) {
  addControls();
  addBody(advice_, 0);
  auto* body = new QWidget;
  auto* row = new QHBoxLayout(body);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(view_, 1);
  legend_ = new Legend(cursor);
  row->addWidget(legend_);
  addBody(body);
  addBody(briefLegend_, 0);
  setFocusProxy(view_);

  disconnect(&cursor, &Cursor::replaced, this, nullptr);
  job::listen(&cursor, &Cursor::replaced, this, [this] {
    const auto selected = std::ranges::find_if(scene_->nodes(), &NodeItem::isChosen);
    if (selected != scene_->nodes().end() && !view_->keepsFitted())
      anchor_ = view_->mapFromScene((*selected)->pos());
    outdated_ = true;
    centre_ = {};
    unfolded_.clear();
    calls_.clear();
    focused_ = focus_->isChecked() ? cursor_.function() : SymbolId();
    invalidate();
  });
  job::listen(&cursor, &Cursor::grew, this, [this] {
    if (cursor_.trace().outcome() != Outcome::Running) {
      outdated_ = true;
      invalidate();
    }
  });
  job::listen(&cursor, &Cursor::selected, this, &CallGraphPane::followSelection);
  job::listen(&cursor, &Cursor::recoloured, this, &CallGraphPane::invalidate);
  job::listen(&cursor, &Cursor::lit, this, &CallGraphPane::invalidate);
  job::listen(&cursor.runs(), &Runs::profiled, this, [this] {
    if (cursor_.colouring().measure)
      invalidate();
  });
  job::listen(&cursor, &Cursor::cleared, this, [this] {
    const QSignalBlocker quiet(focus_);
    const QSignalBlocker quietToo(search_);
    focus_->setChecked(false);
    search_->clear();
    anchor_.reset();
    graph_ = {};
    placement_ = {};
    scene_->populate({}, {}, {});
  });
  job::listen(view_, &GraphView::menuRequested, this, [this, &document](QPoint position) {
    QMenu menu(this);
    fillNodeMenu(menu, cursor_, document);
    menu.exec(position);
  });
  job::listen(view_, &GraphView::unfoldRequested, this, &CallGraphPane::unfold,
              Qt::QueuedConnection);
  job::listen(advice_, &Banner::activated, this, [this] {
    if (offer_)
      Q_EMIT targetRequested(*offer_);
  });
}

void CallGraphPane::addControls() {
  QHBoxLayout* header = addHeader();
  header->addWidget(new ColourBox(cursor_));
  header->addWidget(status_, 1);
  for (QWidget* control : std::initializer_list<QWidget*>{search_, focus_, intrinsics_})
    header->addWidget(control);
  addZoomButtons(*header, *view_);

  job::listen(search_, &QLineEdit::textChanged, this, &CallGraphPane::invalidate);
  job::listen(search_, &QLineEdit::returnPressed, this, &CallGraphPane::selectNextMatch);
  job::listen(intrinsics_, &QToolButton::toggled, this, [this](bool shown) {
    showsIntrinsics() = shown;
    preferences_.keep(preferences_);
    layOut();
  });
  job::listen(focus_, &QToolButton::toggled, this, [this](bool on) {
    focused_ = on ? cursor_.function() : SymbolId();
    arrange();
  });
  job::listen(view_, &GraphView::focusRequested, this, [this] {
    if (!focus_->isChecked() || focused_ == cursor_.function())
      return focus_->toggle();
    focused_ = cursor_.function();
    arrange();
  });
}

bool CallGraphPane::ofSource() const {
  return cursor_.trace().origin().gpuSource;
}

bool& CallGraphPane::showsIntrinsics() {
  return ofSource() ? preferences_.intrinsicsOfSource : preferences_.intrinsicsOfIr;
}

void CallGraphPane::resizeEvent(QResizeEvent*) {
  const bool hasRoom = width() > legend_->width() * 7 / 2 &&
                       height() > legendPicture(cursor_).size.height() * 0.9 &&
                       fontMetrics().height() < 20;
  legend_->setVisible(hasRoom);
  briefLegend_->setVisible(!hasRoom);
}

void CallGraphPane::focusSearch() {
  search_->setFocus();
  search_->selectAll();
}

void CallGraphPane::selectNextMatch() {
  const auto& functions = cursor_.computed().graph().functions();
  const explain::FunctionFacts* current = cursor_.computed().graph().find(cursor_.function());
  const std::size_t start = current ? static_cast<std::size_t>(current - functions.data()) + 1 : 0;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const explain::FunctionFacts& function = functions[(start + i) % functions.size()];
    if (qt(function.name).contains(search_->text(), Qt::CaseInsensitive) ||
        qt(function.version->demangled).contains(search_->text(), Qt::CaseInsensitive))
      return cursor_.select(function.symbol);
  }
}

void CallGraphPane::followSelection() {
  const SymbolId function = cursor_.function();
  const bool missing = function.valid() && contents_.indexOf(function) == contents_.nodes.size();
  // A focus is the user's choice, which only the user's own selection may move.
  if (missing && (focused_.valid() ? cursor_.pinned() : contents_.leftOut > 0)) {
    focused_ = focused_.valid() ? function : SymbolId();
    centre_ = function;
    unfolded_.clear();
    misplaced_ = true;
  }
  invalidate();
  if (cursor_.pinned())
    view_->revealSelection();
}

void CallGraphPane::refresh() {
  // A run that is still going may since have made functions or calls that the layout lacks.
  if (cursor_.module() != module_ && focused_.valid())
    focused_ = cursor_.function();
  if (outdated_ || cursor_.step().value >= stepsCovered_ || cursor_.module() != module_)
    layOut();
  else if (misplaced_)
    arrange();
  if (settled())
    restyle();
  intrinsics_->setVisible(!cursor_.hasStep() ||
                          cursor_.trace().step(cursor_.step()).language != Language::Mlir);
  advise();
}

void CallGraphPane::layOut() {
  outdated_ = false;
  stepsCovered_ = cursor_.trace().stepCount();
  module_ = cursor_.module();
  if (!cursor_.hasStep()) { // The layout is kept for when the typo is mended.
    gathering_->cancel();
    contents_ = {};
    status_->clear();
    return scene_->populate({}, {}, placement_);
  }
  {
    const QSignalBlocker quiet(intrinsics_);
    intrinsics_->setChecked(showsIntrinsics());
  }
  cursor_.read(
      *gathering_, cursor_.computed().moduleIsLarge(),
      [module = module_, intrinsics = intrinsics_->isChecked()](const Trace& trace) {
        return gatherCalls(trace, module, intrinsics);
      },
      [this](AllCalls calls) {
        job::discard(std::make_shared<AllCalls>(std::exchange(calls_, std::move(calls))));
        if (!calls_.contains(centre_) || !centre_.valid())
          centre_ = cursor_.function();
        arrange();
      });
}

void CallGraphPane::unfold(std::size_t fold) {
  constexpr std::size_t atOnce = 12;
  if (!settled() || fold >= scene_->folds().size())
    return;
  const GraphScene::FoldItem& item = scene_->folds()[fold];
  const std::size_t enough = unfolded_.size() + atOnce;
  for (const SymbolId member : item.fold.members)
    if (unfolded_.size() < enough && cursor_.computed().graph().find(member) &&
        unfolded_.insert(member).second && !held_.valid())
      held_ = member;
  anchor_ = view_->mapFromScene(item.node->pos());
  arrange();
}

void CallGraphPane::arrange() {
  misplaced_ = false;
  if (gathering_->busy() || !cursor_.hasStep())
    return;
  contents_ = chooseContents(calls_, {focused_, centre_, unfolded_});
  layout::Graph graph = measureGraph(cursor_, contents_);
  if (graph == graph_) { // As after a reload: the view stays just as the user has it.
    if (settled()) {
      present(placement_);
      anchor_.reset();
    }
    return;
  }

  graph_ = std::move(graph);
  status_->setText("laying out…");
  if (contents_.leftOut == 0) // A folded graph moves often, and should not blink.
    scene_->populate({}, {}, {});
  const double aspect =
      std::clamp(static_cast<double>(view_->width()) / std::max(view_->height(), 1), 1.0, 3.0);
  layout_.run(
      [graph = graph_, aspect](const std::stop_token&) {
        return tryLayout([&] { return layout::place(graph, aspect); });
      },
      [this](const LaidOut& result) {
        const auto& [placement, failure] = result;
        placement_ = placement;
        if (!failure.isEmpty()) {
          graph_ = {};
          return status_->setText(failure);
        }
        if (!cursor_.hasStep() || gathering_->busy() || outdated_)
          return;
        present(placement_);
        const NodeItem* node =
            scene_->nodeOf(held_.valid() ? std::exchange(held_, {}) : cursor_.function());
        if (const auto anchor = std::exchange(anchor_, std::nullopt); anchor && node)
          view_->pin(node->pos(), *anchor);
        else
          view_->fitIfLegible();
      });
}

void CallGraphPane::present(const layout::Placement& placement) {
  scene_->populate(contents_, graph_, placement);
  restyle();
  const auto leftOut = static_cast<std::int64_t>(contents_.leftOut);
  QString status = focused_.valid() ? "around " + cursor_.nameOf(focused_) : QString();
  if (leftOut > 0)
    status = "around " + cursor_.nameOf(focused_.valid() ? focused_ : centre_) + ", with " +
             counted(leftOut, "function") + " folded";
  status_->setText(status);
}

void CallGraphPane::restyle() {
  scene_->restyle(cursor_, search_->text());
  std::set<Mark> marks;
  for (const NodeItem* node : scene_->nodes())
    marks.insert(node->look().marks.begin(), node->look().marks.end());
  briefLegend_->setEntries(briefLegendOf(cursor_, marks));
}

void CallGraphPane::advise() {
  const Trace& trace = cursor_.trace();
  // The advice is of cluster dims and divergence, and says nothing of another attribute.
  const bool other = !cursor_.colouring().attribute.empty() && !cursor_.colouring().isClusterDims();
  const auto advice =
      cursor_.hasStep() && !other
          ? explain::adviseOnTarget(trace, cursor_.step(), cursor_.computed().graph(),
                                    cursor_.colouring().isClusterDims())
          : std::nullopt;
  if (!advice)
    return advice_->hide();
  offer_ = offersTargets_ ? advice->offer : std::nullopt;
  advice_->say(Banner::Tone::Note, oneLine(advice->text),
               offer_ ? "Use " + qt(offer_->cpu + offer_->features) : QString());
}

} // namespace lanescope::views
