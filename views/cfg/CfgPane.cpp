#include "views/cfg/CfgPane.h"

#include "core/job/Slots.h"
#include "views/cfg/BlockSummary.h"
#include "views/common/Text.h"

#include <QKeyEvent>

namespace lanescope::views {
namespace {

class CfgView : public Canvas {
public:
  CfgView(Cursor& cursor, CfgScene& scene)
      : Canvas(scene, "Control flow"), cursor_(cursor), scene_(scene) {
    smallestLegibleScale = 0.22; // Blocks are summaries by then.
  }

  void revealSelection() override {
    if (const auto block = scene_.selectedBlock())
      reveal(scene_.boxOf(*block));
  }

protected:
  /// A row selects its instruction, and the rest of a block its terminator.
  void clicked(QPoint position) override {
    const QPointF point = mapToScene(position);
    for (std::size_t block = 0; block < scene_.blocks().size(); ++block)
      if (scene_.boxOf(block).contains(point)) {
        const BlockLook::Row* row =
            transform().m11() < smallestWithRows
                ? nullptr
                : rowAt(scene_.blocks()[block], point.y() - scene_.boxOf(block).top());
        return cursor_.selectValue(
            {row ? row->instruction : scene_.blocks()[block].instructions.back()});
      }
  }

  void mouseDoubleClickEvent(QMouseEvent* event) override {
    if (transform().m11() >= smallestWithRows)
      return fit();
    const QPointF under = mapToScene(event->pos());
    zoom(1 / transform().m11());
    pin(under, event->pos());
  }

  void keyPressEvent(QKeyEvent* event) override {
    const std::size_t count = scene_.blocks().size();
    if ((event->key() != Qt::Key_Down && event->key() != Qt::Key_Up) || count == 0)
      return Canvas::keyPressEvent(event);
    const auto block = scene_.selectedBlock();
    const std::size_t next =
        block ? (*block + (event->key() == Qt::Key_Down ? 1 : count - 1)) % count : 0;
    cursor_.selectValue({scene_.blocks()[next].instructions.back()});
  }

private:
  Cursor& cursor_;
  CfgScene& scene_;
};

} // namespace

CfgPane::CfgPane(Cursor& cursor)
    : Pane(cursor, "CFG"), scene_(new CfgScene(cursor, this)), view_(new CfgView(cursor, *scene_)),
      status_(new ElidedLabel("CFG status", QPalette::PlaceholderText)) {
  QHBoxLayout* header = addHeader();
  header->addWidget(status_, 1);
  addZoomButtons(*header, *view_);
  addBody(view_);
  addBody(key_, 0);
  job::listen(&cursor, &Cursor::overviewRequested, this, [this] {
    shown_.clear();
    invalidate();
  });
  for (const auto signal : {&Cursor::lit, &Cursor::recoloured})
    job::listen(&cursor, signal, scene_, [this] { scene_->update(); });
  job::listen(&cursor.runs(), &Runs::profiled, scene_, [this] { scene_->update(); });
  job::listen(&cursor, &Cursor::selected, this, [this] {
    if (requested_ != cursor_.function())
      return invalidate();
    const auto block = scene_->selectedBlock();
    if ((!block || scene_->blocks()[*block].folded > 0) && !job_->busy() &&
        homeOf(blocks_, cursor_.value().instruction))
      return arrange();
    scene_->update();
    view_->revealSelection();
  });
}

void CfgPane::refresh() {
  requested_ = cursor_.function();
  const bool slow = cursor_.computed().functionIsLarge();
  cursor_.read(
      *job_, slow,
      [at = cursor_.snapshot(),
       known = slow ? nullptr : &cursor_.computed().sourceMap()](const trace::Trace& trace) {
        return known ? lookOfBlocks(trace, at, *known)
                     : lookOfBlocks(trace, at, explain::SourceMap(trace));
      },
      [this](std::vector<BlockLook> blocks) {
        job::discard(
            std::make_shared<std::vector<BlockLook>>(std::exchange(blocks_, std::move(blocks))));
        arrange();
      });
}

void CfgPane::arrange() {
  constexpr std::size_t mostBlocksDrawn = 60;
  const QString name = requested_.valid() ? cursor_.nameOf(requested_) : QString();
  const auto divergent = std::ranges::count_if(blocks_, &BlockLook::divergentBranch);
  if (blocks_.empty())
    status_->setText(name.isEmpty() ? "Select a function" : name + " has no body at this step");
  else
    status_->setText(QString("%1: %2%3%4")
                         .arg(name, counted(std::ssize(blocks_), "block"),
                              divergent > 0 ? ", " + counted(divergent, "divergent branch") : "",
                              blocks_.size() > mostBlocksDrawn ? ". Click a group to open it"
                              : divergent > 0                  ? ". Select one to see its region"
                                                               : ""));
  const std::vector<BlockLook> blocks = foldBlocks(
      blocks_, homeOf(blocks_, cursor_.value().instruction).value_or(0), mostBlocksDrawn);
  const layout::Graph graph = measureBlocks(blocks);
  layout_.run(
      [graph](const std::stop_token&) {
        return tryLayout([&] { return layout::placeDownwards(graph); });
      },
      [=, this](const LaidOut& result) {
        const auto& [placement, failure] = result;
        if (failure.isEmpty())
          present(blocks, graph, placement, name);
        else
          status_->setText(failure);
      });
}

void CfgPane::present(std::vector<BlockLook> blocks, const layout::Graph& graph,
                      const layout::Placement& placement, const QString& function) {
  // The selected block is the anchor, or the entry if none is. If a step deletes the selected
  // instruction, its block is found again by name.
  const bool same =
      std::exchange(shown_, function) == function && !scene_->blocks().empty() && !blocks.empty();
  const std::size_t anchor = scene_->selectedBlock().value_or(0);
  const auto top = [this](std::size_t block) {
    return QPointF(scene_->boxOf(block).center().x(), scene_->boxOf(block).top());
  };
  const QPoint position = same ? view_->mapFromScene(top(anchor)) : QPoint();
  const QString name = same ? scene_->blocks()[anchor].name : QString();

  scene_->populate(std::move(blocks), graph, placement);
  key_->setEntries(keyOf(scene_->blocks()));
  // A graph that the user has neither moved nor picked from stays fitted as it grows and shrinks.
  if (!same || (view_->keepsFitted() && !scene_->selectedBlock() && !cursor_.value().valid()))
    return view_->fitIfLegible();
  const auto named = static_cast<std::size_t>(
      std::ranges::find(scene_->blocks(), name, &BlockLook::name) - scene_->blocks().begin());
  view_->pin(top(scene_->selectedBlock().value_or(named < scene_->blocks().size() ? named : 0)),
             position);
  if (blocks_.size() > scene_->blocks().size())
    view_->revealSelection();
}

} // namespace lanescope::views
