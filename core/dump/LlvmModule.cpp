#include "core/dump/LlvmModule.h"

#include "core/dump/LlvmFunction.h"
#include "core/target/Target.h"
#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/References.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace lanescope::dump {
namespace {

using namespace trace;
using text::Reference;
using Kind = Reference::Kind;

std::uint32_t numberAt(std::string_view text) {
  std::uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string respelt(std::string_view text, const text::Respell& respell) {
  std::string out;
  text::respellReferences(text, out, respell);
  return out;
}

/// Without the numbers of attribute sets and metadata.
std::string shapeOf(std::string_view text) {
  return respelt(text, [](const Reference& reference, std::string& out) {
    out += reference.spelling.front();
  });
}

std::vector<std::uint32_t> referencesIn(std::string_view text, Kind kind) {
  std::vector<std::uint32_t> ids;
  respelt(text, [&](const Reference& reference, std::string&) {
    if (reference.kind == kind)
      ids.push_back(reference.id);
  });
  return ids;
}

std::string firstGlobalIn(std::string_view line) {
  for (const text::Token& token : text::tokenise(line))
    if (token.kind == text::Token::Kind::Global)
      return std::string(token.in(line));
  return "@";
}

AttributeSet setOf(std::string_view text) {
  return {text::parseAttributes(text), std::string(text)};
}

} // namespace

std::string tripleIn(std::string_view text) {
  constexpr std::string_view opening = "target triple = \"";
  const std::size_t at = text.find(opening);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + opening.size());
  return std::string(text.substr(0, text.find('"')));
}

std::vector<LlvmModule::Piece> LlvmModule::split(std::string_view text) {
  groups_.clear();
  nodes_.clear();
  likeNodes_.clear();
  std::vector<Piece> pieces{{SymbolKind::Header, "header"}};
  const char* start = nullptr;
  bool inBody = false;
  for (const std::string_view line : text::splitLines(text)) {
    const char* const end = std::min(line.data() + line.size() + 1, text.data() + text.size());
    const std::size_t equals = inBody ? std::string_view::npos : line.find(" = ");
    const std::string_view value = equals == std::string_view::npos ? "" : line.substr(equals + 3);
    if (inBody) {
      pieces.back().text = {pieces.back().text.data(), end};
      inBody = line != "}";
    } else if (line.starts_with("; Function Attrs") || line.starts_with("; Unknown intrinsic") ||
               line.starts_with("; Materializable")) {
      start = start ? start : line.data();
    } else if (line.starts_with("define ") || line.starts_with("declare ")) {
      pieces.push_back(
          {SymbolKind::Function, firstGlobalIn(line), {start ? start : line.data(), end}});
      start = nullptr;
      inBody = line.starts_with("define ");
    } else if (line.starts_with('@')) {
      const std::string_view words = value.substr(0, value.find_first_of("\"[{"));
      pieces.push_back({words.find("alias ") != std::string_view::npos   ? SymbolKind::Alias
                        : words.find("ifunc ") != std::string_view::npos ? SymbolKind::IFunc
                                                                         : SymbolKind::Variable,
                        firstGlobalIn(line),
                        {line.data(), end}});
    } else if (line.starts_with("attributes #") && value.size() >= 4) {
      groups_[numberAt(line.substr(12))] = value.substr(2, value.size() - 4);
    } else if (line.size() > 1 && line[0] == '!' &&
               std::isdigit(static_cast<unsigned char>(line[1]))) {
      nodes_[numberAt(line.substr(1))].text = value;
    } else if (line.starts_with('!')) {
      pieces.push_back({SymbolKind::NamedMetadata,
                        std::string(line.substr(0, line.find(" = "))),
                        {line.data(), end}});
    } else if (pieces.size() == 1 && !line.empty()) {
      pieces.front().text = {text.data(), end};
    }
  }
  return pieces;
}

// A distinct node is known by its own text and its turn among those that read alike, so that a
// change below it does not spread through the cycles of debug information.
std::uint32_t LlvmModule::idOfNode(std::uint32_t number, int depth) {
  constexpr int deepest = 200;
  Node& node = nodes_[number];
  if (node.id)
    return *node.id;
  std::string content;
  if (node.text.starts_with("distinct") || std::exchange(node.entered, true) || depth > deepest) {
    content = shapeOf(node.text);
    content += '#' + std::to_string(likeNodes_[content]++);
  } else {
    content = respelt(node.text, [&](const Reference& reference, std::string& out) {
      out += reference.kind == Kind::Metadata
                 ? '!' + std::to_string(idOfNode(reference.id, depth + 1))
                 : std::string(reference.spelling);
    });
  }
  if (!node.id)
    node.id = nodeIds_.try_emplace(std::move(content), nodeIds_.size()).first->second;
  return *node.id;
}

std::string LlvmModule::stored(std::string_view text) {
  return respelt(text, [&](const Reference& reference, std::string& out) {
    const AttributeSetId set = reference.kind == Kind::AttributeSet
                                   ? symbols_.intern(setOf(groups_[reference.id]))
                                   : AttributeSetId();
    if (reference.kind == Kind::Metadata)
      out += '!' + std::to_string(idOfNode(reference.id));
    else if (reference.kind == Kind::Symbol)
      out += '@' + std::to_string(symbols_[std::string(reference.spelling)].state.symbol.value);
    else if (set.valid())
      out += '#' + std::to_string(set.value);
  });
}

void LlvmModule::defineNodes() {
  for (const auto& [number, node] : nodes_) { // It may grow, by nodes that the dump lacks.
    const std::uint32_t id = idOfNode(number);
    Definition definition{{DefinitionRef::Kind::Metadata, id},
                          symbols_.step(),
                          "",
                          node.text.empty() ? "!{}" : stored(node.text)};
    if (symbols_.lacksInput && !definitions_.contains(id))
      definition.step = StepIndex(0);
    if (std::exchange(definitions_[id], definition.text) == definition.text)
      continue;
    // The printer numbers operands in their order, which for debug information is not the text's.
    std::vector<std::uint32_t> operands = referencesIn(node.text, Kind::Metadata);
    if (!node.text.starts_with("!{") && !node.text.starts_with("distinct !{"))
      std::ranges::sort(operands);
    for (const std::uint32_t operand : operands)
      definition.uses.push_back({DefinitionRef::Kind::Metadata, idOfNode(operand)});
    symbols_.writer.add(std::move(definition));
  }
}

std::string_view LlvmModule::textOf(std::string_view token) {
  if (token.starts_with('!')) {
    const std::uint32_t id = numberAt(token.substr(1));
    for (const auto& [number, node] : nodes_)
      if (node.id == id)
        return node.text;
    const auto known = definitions_.find(id);
    return known == definitions_.end() ? std::string_view() : known->second;
  }
  const Symbols::Entry* entry = symbols_.find(std::string(token));
  return entry && entry->version.kind == SymbolKind::Variable ? entry->text : std::string_view();
}

void LlvmModule::update(const Piece& piece, std::string text, bool visible) {
  Symbols::Entry& entry = symbols_[piece.key];
  Body body{.text = std::move(text)};
  Version version{.kind = piece.kind};
  if (piece.kind == SymbolKind::Function) {
    version = readFunction(body, symbols_,
                           {target::isAmdgcn(triple_), std::bind_front(&LlvmModule::textOf, this)});
    if (annotatedKernels_.contains(piece.key))
      version.role = Role::Kernel;
    version.target = targetOf(symbols_.attributes(version.attributes), triple_, compiler_);
  } else if (piece.kind != SymbolKind::Header) {
    const bool unnamed = piece.key.find_first_not_of("@0123456789") == std::string::npos;
    version.name = unnamed ? "" : text::unquoteName(piece.key.substr(1));
    if (piece.kind != SymbolKind::NamedMetadata)
      version.takesAddressOf = functionsNamedIn(
          body.text.substr(std::min(body.text.find(" = "), body.text.size())), symbols_);
  }
  symbols_.update(entry, std::move(version), std::move(body), visible);
}

void LlvmModule::readModule(std::string_view text) {
  const std::vector<Piece> pieces = split(text);
  if (std::string named = tripleIn(pieces.front().text); !named.empty())
    triple_ = std::move(named);
  // Before LLVM 20, this is how NVPTX marks a kernel.
  if (std::ranges::count(pieces, "!nvvm.annotations", &Piece::key) > 0)
    for (const auto& [number, node] : nodes_)
      if (node.text.find(R"(, !"kernel", i32 1)") != std::string_view::npos)
        annotatedKernels_.insert(firstGlobalIn(node.text));
  for (auto& entry : symbols_.all())
    entry.second.seen = false;
  for (const Piece& piece : pieces) {
    Symbols::Entry& entry = symbols_[piece.key];
    entry.seen = true;
    entry.version.kind = piece.kind;
  }
  std::map<SymbolKind, std::uint64_t> lastRanks;
  for (const Piece& piece : pieces) {
    // A rank is kept while it is in order, so that one deletion does not move all that follows.
    Symbols::Entry& entry = symbols_[piece.key];
    std::uint64_t& last = lastRanks[piece.kind];
    last = entry.exists() && entry.state.rank > last ? entry.state.rank : last + 1;
    symbols_.place(entry, last);
    if (entry.version.language != Language::Llvm)
      continue; // The back end has gone on from this.
    std::string now =
        piece.kind == SymbolKind::Header ? std::string(piece.text) : stored(piece.text);
    const bool wasGuessed = guessed_.erase(piece.key) > 0;
    if (const bool visible = !wasGuessed || shapeOf(now) != shapeOf(entry.text);
        !entry.exists() || now != entry.text)
      update(piece, std::move(now), visible);
  }
  for (auto& entry : symbols_.all())
    if (!entry.second.seen)
      symbols_.remove(entry.second);
  defineNodes();
}

std::string LlvmModule::storedAsBefore(std::string_view text, const Symbols::Entry& entry) {
  constexpr std::string_view comment = "; Function Attrs: ";
  // The comment has all of the function's own attributes but those in quotes.
  std::string own(text.starts_with(comment)
                      ? text.substr(comment.size(), text.find('\n') - comment.size())
                      : "");
  for (const Attribute& attribute : symbols_.attributes(entry.version.attributes).attributes)
    if (attribute.text.starts_with('"'))
      own += (own.empty() ? "" : " ") + attribute.text;

  const std::size_t body = std::min(text.find(" {\n"), text.size());
  const std::string_view oldBody =
      std::string_view(entry.text).substr(std::min(entry.text.find(" {\n"), entry.text.size()));
  std::map<std::pair<Kind, std::uint32_t>, std::uint32_t> meanings;
  for (const Kind kind : {Kind::AttributeSet, Kind::Metadata}) {
    const auto distinct = [&](std::string_view of) {
      std::vector<std::uint32_t> ids = referencesIn(of, kind);
      std::set<std::uint32_t> seen;
      std::erase_if(ids, [&](std::uint32_t id) { return !seen.insert(id).second; });
      return ids;
    };
    const auto now = distinct(kind == Kind::Metadata ? text : text.substr(body));
    const auto before = distinct(kind == Kind::Metadata ? entry.text : oldBody);
    for (std::size_t i = 0; now.size() == before.size() && i < now.size(); ++i)
      meanings[{kind, now[i]}] = before[i];
  }
  return respelt(text, [&](const Reference& reference, std::string& out) {
    const bool ofFunction =
        reference.kind == Kind::AttributeSet && reference.spelling.data() < text.data() + body;
    out += reference.spelling.front();
    if (const auto known = meanings.find({reference.kind, reference.id});
        known != meanings.end() && !ofFunction)
      out += std::to_string(known->second);
    else if (reference.kind == Kind::AttributeSet)
      out += std::to_string(symbols_
                                .intern(ofFunction && !own.empty()
                                            ? setOf(own)
                                            : AttributeSet{.text = "\"not in the dump\""})
                                .value);
    else if (reference.kind == Kind::Symbol)
      out += std::to_string(symbols_[std::string(reference.spelling)].state.symbol.value);
    else
      out += std::to_string(nodeIds_.try_emplace("", nodeIds_.size()).first->second);
  });
}

void LlvmModule::readFunctions(std::string_view text) {
  for (const Piece& piece : split(text)) {
    Symbols::Entry& entry = symbols_[piece.key];
    if (piece.kind != SymbolKind::Function || entry.version.language != Language::Llvm ||
        shapeOf(piece.text) == shapeOf(entry.text))
      continue;
    if (!entry.exists())
      entry.state.rank = (std::uint64_t{1} << 32) + entry.state.symbol.value;
    guessed_.insert(piece.key);
    update(piece, storedAsBefore(piece.text, entry), true);
  }
  constexpr std::string_view unknown = "!{!\"not in the dump\"}";
  if (const auto id = nodeIds_.find("");
      id != nodeIds_.end() && definitions_.emplace(id->second, unknown).second)
    symbols_.writer.add(Definition{
        {DefinitionRef::Kind::Metadata, id->second}, StepIndex(0), "", std::string(unknown)});
}

} // namespace lanescope::dump
