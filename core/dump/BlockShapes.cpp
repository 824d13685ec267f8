#include "core/dump/BlockShapes.h"

#include "core/text/Lines.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

namespace lanescope::dump {
namespace {

std::vector<std::size_t> shapesIn(std::string_view text) {
  std::vector<std::size_t> shapes;
  std::string block;
  const auto endBlock = [&] {
    if (!block.empty())
      shapes.push_back(std::hash<std::string>()(std::exchange(block, {})));
  };
  for (const std::string_view line : text::splitLines(text))
    if (!line.starts_with("  "))
      endBlock();
    else
      for (const char c : line)
        if (block.empty() || std::isdigit(static_cast<unsigned char>(c)) == 0 ||
            std::string_view("%#!@").find(block.back()) == std::string_view::npos)
          block += c;
  endBlock();
  return shapes;
}

} // namespace

bool BlockShapes::learn(std::string_view text) {
  const std::size_t before = known_.size();
  last_ = shapesIn(text);
  known_.insert(last_.begin(), last_.end());
  return known_.size() > before;
}

bool BlockShapes::isOutdatedBy(std::string_view function) const {
  BlockShapes now;
  now.learn(function);
  return !std::ranges::all_of(last_, [&](std::size_t shape) { return now.known_.contains(shape); });
}

} // namespace lanescope::dump
