// Takes the session, the cursor and the panes to where a lesson's page says.
#pragma once

#include "app/Session.h"
#include "app/Workspace.h"

namespace lanescope::app {

class Guide : public QObject {
public:
  Guide(Session& session, views::Cursor& cursor, Workspace& workspace);

  /// On failure the session says refused().
  void open(const QString& file);

private:
  void turnTo(const lesson::Page& page);
  void arrive();

  Session& session_;
  views::Cursor& cursor_;
  Workspace& workspace_;
  /// The page whose run is awaited.
  std::optional<lesson::Page> awaited_;
};

} // namespace lanescope::app
