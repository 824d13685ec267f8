#include "core/lit/Condition.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::lit {
namespace {

class Evaluator {
public:
  Evaluator(std::string_view expression, const std::set<std::string>& features)
      : whole_(expression), features_(features),
        rest_(QString::fromUtf8(expression.data(), std::ssize(expression))) {}

  bool evaluate() {
    const bool value = either(0);
    if (!rest_.trimmed().isEmpty())
      fail();
    return value;
  }

private:
  [[noreturn]] void fail() const {
    throw ScriptError("cannot read the condition '" + std::string(whole_.substr(0, 200)) + '\'');
  }

  bool accept(const QString& token) {
    rest_ = rest_.trimmed();
    const bool found = rest_.startsWith(token);
    rest_.remove(0, found ? token.size() : 0);
    return found;
  }

  bool either(int depth) {
    bool value = both(depth);
    while (accept("||"))
      value = both(depth) || value;
    return value;
  }

  bool both(int depth) {
    bool value = single(depth);
    while (accept("&&"))
      value = single(depth) && value;
    return value;
  }

  bool single(int depth) {
    constexpr int deepest = 100;
    if (depth > deepest)
      fail();
    if (accept("!"))
      return !single(depth + 1);
    if (!accept("("))
      return feature();
    const bool value = either(depth + 1);
    if (!accept(")"))
      fail();
    return value;
  }

  bool feature() {
    static const QRegularExpression piece(R"(\A(?:([-+=.\w]+)|\{\{(.+?)\}\}))");
    QString pattern;
    for (QRegularExpressionMatch match; (match = piece.match(rest_)).hasMatch();
         rest_ = rest_.mid(match.capturedLength()))
      pattern += match.hasCaptured(1) ? QRegularExpression::escape(match.captured(1))
                                      : '(' + match.captured(2) + ')';
    const QRegularExpression name(QRegularExpression::anchoredPattern(pattern));
    if (pattern.isEmpty() || !name.isValid())
      fail();
    return pattern == "true" || std::ranges::any_of(features_, [&](const std::string& each) {
             return QString::fromStdString(each).contains(name);
           });
  }

  std::string_view whole_;
  const std::set<std::string>& features_;
  QString rest_;
};

} // namespace

bool holds(std::string_view expression, const std::set<std::string>& features) {
  return Evaluator(expression, features).evaluate();
}

} // namespace lanescope::lit
