#include "core/dump/MlirModule.h"

#include "core/flow/Cycles.h"
#include "core/flow/Sums.h"
#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <span>

namespace lanescope::dump {
namespace {

using namespace trace;
using text::Token;
using LineRange = std::span<const std::string_view>;
using text::nowhere;
constexpr auto rootKey = "header";

struct Op {
  explicit Op(std::string_view line) : line(line), tokens(text::tokenise(line, Language::Mlir)) {
    if (const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
        opcode != tokens.end())
      name = text::unquoteName(opcode->in(line));
  }

  bool isFunction() const { return name.ends_with(".func") || name == "func"; }
  bool isScope() const {
    return (name == "module" || name.ends_with(".module")) && line.ends_with('{');
  }
  bool has(std::string_view word) const {
    return std::ranges::any_of(tokens, [&](const Token& token) { return token.in(line) == word; });
  }

  /// The names in its first reference, such as `a` and `b` of `@a::@b`.
  std::vector<std::string> reference() const {
    std::vector<std::string> names;
    for (const Token& token : tokens)
      if (token.kind == Token::Kind::Global)
        names.push_back(text::unquoteName(token.in(line)));
      else if (!names.empty() && token.in(line) != ":")
        break;
    return names;
  }

  /// The generic form has it as an attribute.
  std::string symbolName() const {
    constexpr std::string_view attribute = "sym_name = \"";
    if (const std::size_t at = line.find(attribute); at != nowhere)
      return std::string(line.substr(at + attribute.size(), line.find('"', at + attribute.size()) -
                                                                at - attribute.size()));
    const auto names =
        line.find('@') < line.find(" attributes ") ? reference() : std::vector<std::string>();
    return names.empty() ? "" : names.front();
  }

  std::string_view line;
  std::vector<Token> tokens;
  std::string name;
};

/// How many lines the op at the front takes.
std::size_t lengthOf(LineRange lines) {
  const std::size_t depth = text::indentationOf(lines.front());
  std::size_t count = 1;
  for (bool open = lines.front().ends_with('{'); open && count < lines.size(); ++count)
    if (const std::string_view line = lines[count];
        text::indentationOf(line) == depth && line.substr(depth).starts_with('}'))
      open = line.ends_with('{');
  return count;
}

AttributeSet attributesOf(const Op& op) {
  AttributeSet set;
  for (const std::string_view part : text::splitOutsideBrackets(op.line, ' '))
    if (part.starts_with('{') && part.ends_with('}'))
      for (const std::string_view each :
           text::splitOutsideBrackets(part.substr(1, part.size() - 2), ',')) {
        const std::size_t equals = each.find(" = ");
        set.attributes.push_back(
            {std::string(each.substr(0, equals)),
             equals == nowhere ? "" : text::unquoteName(each.substr(equals + 3)),
             std::string(each)});
      }
  if (op.name == "gpu.func" && op.has("kernel"))
    set.attributes.push_back({"gpu.kernel", "", "gpu.kernel"});
  std::ranges::sort(set.attributes, {}, &Attribute::name);
  for (const Attribute& attribute : set.attributes)
    set.text += (set.text.empty() ? "{" : ", ") + attribute.text;
  set.text += set.text.empty() ? "" : "}";
  return set;
}

class Reading {
public:
  explicit Reading(Symbols& symbols) : symbols_(symbols) {}

  /// `path` is such as `outer::inner`. `lines` may have aliases around the op.
  void readScope(LineRange lines, const std::string& path, int depth) {
    constexpr int deepest = 100;
    Symbols::Entry& entry = symbols_[keyOf(path)];
    entry.seen = true;
    const std::size_t margin = text::indentationOf(lines.front());
    Body body{.language = Language::Mlir};
    std::map<std::string, std::uint32_t> dialects;
    bool inside = false;
    for (int unnamed = 0; !lines.empty();) {
      const Op op(lines.front());
      const bool member = (inside && (op.isFunction() || op.isScope()) && depth < deepest) ||
                          (!inside && op.isFunction());
      inside = inside || op.isScope();
      const LineRange own = lines.first(member ? lengthOf(lines) : 1);
      lines = lines.subspan(own.size());
      if (!member) {
        body.text.append(op.line.substr(std::min(margin, text::indentationOf(op.line))))
            .push_back('\n');
        count(op, dialects);
        continue;
      }
      const std::string name =
          op.symbolName().empty() ? std::to_string(unnamed++) : op.symbolName();
      const std::string inner = path.empty() ? name : path + "::" + name;
      Symbols::Entry& child = symbols_[keyOf(inner)];
      body.text +=
          std::string(text::indentationOf(op.line) - std::min(margin, text::indentationOf(op.line)),
                      ' ') +
          memberMark + std::to_string(child.state.symbol.value) + '\n';
      symbols_.place(child, ++rank_);
      op.isFunction() ? readFunction(own, path, name) : readScope(own, inner, depth + 1);
    }
    if (body.text != entry.text)
      symbols_.update(entry,
                      {.kind = SymbolKind::Header,
                       .name = path.substr(path.rfind(':') + 1),
                       .dialects = intern(dialects)},
                      std::move(body), true);
  }

  void readFunction(LineRange lines, const std::string& scope, const std::string& name) {
    Symbols::Entry& entry = symbols_[keyOf(scope.empty() ? name : scope + "::" + name)];
    entry.seen = true;
    Body body{.language = Language::Mlir};
    const std::size_t margin = text::indentationOf(lines.front());
    for (const std::string_view line : lines)
      body.text.append(line.substr(std::min(margin, text::indentationOf(line)))).push_back('\n');
    if (body.text == entry.text)
      return;

    const Op signature(lines.front());
    const AttributeSet attributes = attributesOf(signature);
    Version version{.name = name,
                    .scope = scope,
                    .demangled = demangle(name),
                    .linkage = signature.has("private")        ? "private"
                               : signature.has("internal")     ? "internal"
                               : signature.name == "llvm.func" ? "external"
                                                               : "public",
                    .declaration = lines.size() == 1,
                    .attributes = symbols_.intern(attributes)};
    version.externallyVisible = version.linkage == "public" || version.linkage == "external";
    for (const char* mark : {"gpu.kernel", "nvvm.kernel", "rocdl.kernel", "spirv.entry_point_abi"})
      version.role = attributes.find(mark) ? Role::Kernel : version.role;
    if (signature.name == "tt.func" && signature.has("public"))
      version.role = Role::Kernel;
    for (const Token& token : signature.tokens)
      if (token.kind == Token::Kind::Local && token.start < signature.line.find(" workgroup("))
        body.arguments.push_back({std::string(token.in(signature.line))});
    readOps(lines, scope, body, version);
    symbols_.update(entry, std::move(version), std::move(body), true);
  }

  static std::string keyOf(const std::string& path) { return path.empty() ? rootKey : '@' + path; }

private:
  static void count(const Op& op, std::map<std::string, std::uint32_t>& dialects) {
    if (const std::size_t dot = op.name.find('.'); !op.name.empty())
      ++dialects[dot != std::string::npos ? op.name.substr(0, dot)
                 : op.name == "module"    ? "builtin"
                                          : "func"];
  }

  std::vector<DialectCount> intern(const std::map<std::string, std::uint32_t>& dialects) {
    std::vector<DialectCount> counts;
    counts.reserve(dialects.size());
    for (const auto& [dialect, operations] : dialects)
      counts.push_back({symbols_.writer.intern(dialect), operations});
    return counts;
  }

  SymbolId resolve(std::string path, const std::vector<std::string>& names) {
    for (const std::string& name : names)
      path += (path.empty() ? "" : "::") + name;
    return names.empty() ? SymbolId() : symbols_[keyOf(path)].state.symbol;
  }

  /// The sizes after `blocks in`, of which gpu.launch names its own first.
  std::optional<Extent> sizesOf(const Op& op, std::string_view word) {
    std::string_view rest =
        op.line.substr(std::min(op.line.find(' ' + std::string(word)), op.line.size()));
    if (rest.find(" in") == nowhere)
      return std::nullopt;
    rest = rest.substr(rest.find(" in"));
    const auto parts = text::splitOutsideBrackets(
        rest.substr(rest.find('(') + 1, rest.find(')') - rest.find('(') - 1), ',');
    Extent extent;
    for (std::size_t axis = 0; axis < std::min(parts.size(), extent.size()); ++axis)
      if (const auto constant = constants_.find(parts[axis].substr(parts[axis].rfind(' ') + 1));
          constant != constants_.end())
        extent.at(axis) = constant->second;
    return extent;
  }

  void noteConstant(const Op& op) {
    const std::string_view result = op.tokens.front().in(op.line);
    const auto number = std::ranges::find(op.tokens, Token::Kind::Number, &Token::kind);
    constants_.erase(result);
    if (op.name.ends_with("constant") && number != op.tokens.end())
      std::from_chars(op.line.data() + number->start, op.line.data() + op.line.size(),
                      constants_[result]);
    else if (op.name.ends_with("unrealized_conversion_cast") && op.tokens.size() > 3 &&
             constants_.contains(op.tokens[3].in(op.line)))
      constants_[result] = constants_[op.tokens[3].in(op.line)];
  }

  // The ops of a region stay in the block of the op that holds it.
  void readOps(LineRange lines, const std::string& scope, Body& body, Version& version) {
    const std::size_t margin = text::indentationOf(lines.front());
    std::map<std::string, std::uint32_t> dialects;
    std::vector<std::uint32_t> sites;
    std::vector<std::pair<std::size_t, std::string>> jumps;
    constants_.clear();
    count(Op(lines.front()), dialects);
    for (std::uint32_t number = 1; number < lines.size(); ++number) {
      const Op op(lines[number]);
      const auto position = static_cast<std::uint32_t>(body.instructions.size());
      if (op.line.substr(std::min(margin, op.line.size())).starts_with('^'))
        body.blocks.push_back({std::string(op.tokens.front().in(op.line).substr(1)), position});
      if (op.name.empty())
        continue;
      if (body.blocks.empty())
        body.blocks.push_back({"bb0"});
      ++body.blocks.back().instructionCount;
      Instruction& facts = body.instructions.emplace_back(number, 1);
      count(op, dialects);
      noteConstant(op);
      for (const Token& token : op.tokens)
        if (op.line[token.start] == '^' && text::indentationOf(op.line) == margin + 2)
          jumps.emplace_back(body.blocks.size() - 1, token.in(op.line).substr(1));
      if (op.name == "gpu.launch_func" || op.name == "gpu.launch") {
        const std::vector<std::string> kernel =
            op.name == "gpu.launch" ? std::vector<std::string>() : op.reference();
        version.launches.push_back(
            {position, resolve(scope, kernel), kernel.empty() ? "" : kernel.back(),
             sizesOf(op, "blocks").value_or(Extent()), sizesOf(op, "threads").value_or(Extent()),
             sizesOf(op, "clusters")});
      } else if (op.name.ends_with("call") || op.name.ends_with("Call") ||
                 op.name.ends_with("call_indirect")) {
        facts.callee = resolve(scope, op.reference());
        facts.attributes = symbols_.intern(attributesOf(op));
        sites.push_back(position);
      }
    }
    for (const auto& [from, label] : jumps)
      if (const auto to = std::ranges::find(body.blocks, label, &Block::name);
          to != body.blocks.end())
        body.blocks[from].successors.push_back(static_cast<BlockIndex>(to - body.blocks.begin()));
    body.cycles = flow::findLoops(body.blocks);
    version.calls = flow::callsOf(body, sites);
    version.dialects = intern(dialects);
  }

  Symbols& symbols_;
  std::uint64_t rank_ = 0;
  std::map<std::string_view, std::int64_t> constants_;
};

} // namespace

std::string readMlir(std::string_view text, Symbols& symbols) {
  std::vector<std::string_view> lines = text::splitLines(text);
  while (!lines.empty() && lines.back().empty())
    lines.pop_back();
  const auto first = std::ranges::find_if(lines, [](std::string_view line) {
    return !Op(line).name.empty() && !line.starts_with('!');
  });
  if (first == lines.end())
    return "";
  const Op op(*first);
  const LineRange own =
      LineRange(first, lines.end()).first(lengthOf(LineRange(first, lines.end())));
  std::string name = op.symbolName();
  Symbols::Entry& root = symbols[rootKey];

  // A part does not say where it lies, so the first of its name is taken.
  std::string path = name;
  for (const auto& [key, entry] : symbols.all())
    if (entry.exists() && !name.empty() && key.ends_with("::" + name) &&
        !symbols.find('@' + name) && path == name)
      path = key.substr(1);
  const bool whole = (op.name == "module" || op.name == "builtin.module") &&
                     (name.empty() || !symbols.find('@' + path));
  if (!whole && !op.isFunction() && !op.isScope())
    return name;
  if (!whole && !symbols.find('@' + path))
    symbols.update(root, {.kind = SymbolKind::Header},
                   {.language = Language::Mlir,
                    .text = root.text + memberMark +
                            std::to_string(symbols['@' + path].state.symbol.value) + '\n'},
                   true);

  const std::string prefix = whole ? "" : '@' + path + "::";
  for (auto& [key, entry] : symbols.all())
    entry.seen = !key.starts_with(prefix);
  Reading reading(symbols);
  if (op.isFunction())
    reading.readFunction(own, path.substr(0, path.size() - std::min(path.size(), name.size() + 2)),
                         name);
  else
    reading.readScope(whole ? LineRange(lines) : own, whole ? "" : path, 0);
  for (auto& entry : symbols.all())
    if (!entry.second.seen)
      symbols.remove(entry.second);
  return whole ? "module" : name;
}

std::vector<std::pair<std::string, std::string>> embeddedAssembly(std::string_view text) {
  constexpr std::string_view opening = "assembly = ";
  std::vector<std::pair<std::string, std::string>> found;
  for (const std::string_view line : text::splitLines(text))
    for (std::size_t at = 0;
         text::trim(line).starts_with("gpu.binary") && (at = line.find(opening, at)) != nowhere;) {
      at += opening.size();
      found.emplace_back(Op(line).symbolName(),
                         text::unquoteName(line.substr(at, line.find('"', at + 1) - at + 1)));
    }
  return found;
}

} // namespace lanescope::dump
