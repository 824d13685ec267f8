// Shows an explanation as rich text, and follows its links with the cursor.
#pragma once

#include "views/common/Cursor.h"
#include "views/common/Theme.h"

#include <QTextBrowser>

namespace lanescope::views {

class ProseView : public QTextBrowser {
public:
  explicit ProseView(Cursor& cursor);

  /// The same text again leaves the reader where they are.
  void setProse(const explain::Prose& prose);

protected:
  void showEvent(QShowEvent* event) override;

  /// If set, it says what each link does, in their order, in place of where they lead.
  std::function<std::function<void()>(std::size_t link)> actionOf;

private:
  std::vector<explain::Link> links_;
  std::vector<explain::Paragraph> shown_;
  const Theme* theme_ = nullptr;
};

} // namespace lanescope::views
