#include "core/source/Mending.h"

#include <algorithm>
#include <tuple>

namespace lanescope::source {
namespace {

using Declaration = Outline::Declaration;
using Kind = Declaration::Kind;

constexpr const char* hostCall = "__lanescope_left_out";
constexpr const char* anyType = "__lanescope_left_value";

/// The first token in the span that is one of the names, or the span's end.
std::size_t firstOf(const Outline& code, Span span, const Vocabulary::Names& names) {
  while (!span.empty() && !names.contains(code[span.begin]))
    ++span.begin;
  return span.begin;
}

bool mentions(const Outline& code, Span span, const Vocabulary::Names& names) {
  return firstOf(code, span, names) < span.end;
}

Span headOf(const Declaration& declaration) {
  return {declaration.whole.begin,
          declaration.body ? declaration.body->begin - 1 : declaration.whole.end};
}

/// A place where host code names a template or a variable of the device.
struct Use {
  Span whole;
  /// Between `<<<` and `>>>`.
  std::optional<Span> geometry;
  std::optional<Span> arguments;
  /// The arguments start with the kernel and four of geometry.
  bool byMacro = false;
};

class Mender {
public:
  Mender(const Outline& code, const Vocabulary& words, const Objection& objection)
      : code_(code), words_(words), objection_(objection), at_(code.tokenAt(objection.byte)) {}

  Mend run() && {
    const Declaration* declaration = code_.declarationAround(at_);
    if (!declaration || mentions(code_, headOf(*declaration), words_.deviceMarks))
      return {};
    if (declaration->kind == Kind::Function && declaration->body &&
        at_ + 1 >= declaration->body->begin)
      mendBody(*declaration->body, 0, mustReturn(*declaration, *declaration->body));
    else
      mendDeclaration(*declaration);
    return std::move(mend_);
  }

private:
  void replace(Span tokens, std::string text) {
    mend_.edits.push_back({code_.bytesOf(tokens), std::move(text)});
  }

  void insertAfter(std::size_t token, std::string text) {
    const std::size_t byte = code_.bytesOf({token, token + 1}).end;
    mend_.edits.push_back({{byte, byte}, std::move(text)});
  }

  void remove(Span tokens, std::string text = "") {
    if (const std::size_t kernel = firstOf(code_, tokens, words_.templateKernels);
        kernel < tokens.end)
      mend_.lostKernel = code_[kernel];
    replace(tokens, std::move(text));
  }

  bool isStandIn(std::size_t token) const { return code_[token].starts_with(standInPrefix); }

  bool matters(Span span) const {
    return mentions(code_, span, words_.templates) || mentions(code_, span, words_.deviceVariables);
  }

  std::string freshName(std::size_t token) const {
    return std::string(standInPrefix) + '_' + std::to_string(code_.lineOf(token)) + '_' +
           std::to_string(token);
  }

  void mark(Span body) {
    mend_.markedLine = code_.lineOf(body.begin - 1);
    if (code_[body.begin] != hostCall)
      insertAfter(body.begin - 1, std::string(hostCall) + "();");
  }

  void mendDeclaration(const Declaration& declaration) {
    const Span head = headOf(declaration);
    for (std::size_t i = head.begin; i < declaration.whole.end; i = code_.next(i))
      if (code_.isName(i))
        mend_.names.emplace(code_[i]);
    if (declaration.body && declaration.kind == Kind::Class) {
      const std::size_t colon = code_.find(head, ":");
      if (Span{colon, head.end}.holds(at_) && !isStandIn(colon + 1))
        return replace({colon + 1, head.end}, anyType);
    } else if (declaration.parameters && !objection_.isLastResort &&
               (declaration.body || declaration.isTemplate) && matters(declaration.whole) &&
               mendHead(declaration, *declaration.parameters)) {
      return declaration.body ? mark(*declaration.body) : void();
    }
    if (code_[head.begin] == "enum" || code_[head.begin + 1] == "enum")
      for (std::size_t i = head.begin; i < head.end; ++i)
        mend_.names.emplace(code_[i]);
    // A class that has lost data must not pass for the real one.
    const bool isData =
        declaration.isMember &&
        (!declaration.parameters || code_[declaration.parameters->begin] == "*") &&
        !isOneOf(code_[declaration.start], {"typedef", "using", "static", "friend"});
    if (isStandIn(declaration.start) && isData)
      return;
    // Without its specialisation, a template would silently mean something else.
    if (declaration.kind == Kind::Class && declaration.isTemplate && declaration.body &&
        at_ >= head.end)
      return remove({code_.find(head, ":"), declaration.whole.end}, ";");
    remove(declaration.whole, isData ? anyType + (' ' + freshName(head.begin)) + ';' : "");
  }

  /// False if that has been tried.
  bool mendHead(const Declaration& function, Span parameters) {
    if (parameters.holds(at_)) {
      const Span parameter = code_.itemAround(parameters, at_);
      if (isStandIn(parameter.begin))
        return false;
      const bool optional = code_.find(parameter, "=") < parameter.end;
      replace(parameter, anyType + std::string(optional ? " = 0" : ""));
      return true;
    }
    const std::size_t name = parameters.begin - 2;
    if (!function.body || at_ < function.start || isStandIn(name))
      return false;
    // A template is of use only under the name by which it is called.
    const bool keepsName = function.isTemplate && name > function.start && at_ < name &&
                           code_[name - 1] != "::" && code_.isName(name);
    replace({function.start, name + 1},
            "void " + (keepsName ? std::string(code_[name]) : freshName(name)));
    replace({parameters.end + 1, function.body->begin - 1}, "");
    return true;
  }

  /// A constexpr function without a `return` is an error of its own.
  bool mustReturn(const Declaration& function, Span body) const {
    const Span head = headOf(function);
    return code_.find(head, "constexpr") < head.end && code_.find(head, "void") == head.end &&
           mentions(code_, body, {"return"});
  }

  void mendBody(Span body, int depth, bool returns = false) {
    const bool closed = code_[body.end] == "}";
    if (code_[at_] == hostCall)
      return;
    // A brace that is never closed may have taken kernels with it.
    if (!closed && mentions(code_, body, words_.deviceMarks))
      return;
    if (!closed) {
      insertAfter(code_.size() - 1, "}");
    } else if (objection_.isLastResort || !body.holds(at_) ||
               !(matters(body) || mentions(code_, body, words_.deviceMarks))) {
      remove({body.begin + (code_[body.begin] == hostCall ? 4 : 0), body.end},
             returns ? "return " + std::string(anyType) + "();" : "");
    } else if (!mendStatement(code_.statementAround(body, at_), depth)) {
      return mend_.edits.clear();
    }
    if (mend_.markedLine == 0)
      mark(body);
    else if (code_[body.begin] != hostCall)
      insertAfter(body.begin - 1, std::string(hostCall) + "();");
  }

  /// False for device code.
  bool mendStatement(const Outline::Statement& statement, int depth) {
    const Span whole = statement.whole;
    if (const auto inner = bodyWithin(whole)) {
      constexpr int deepest = 64;
      const bool onDevice = mentions(code_, {whole.begin, inner->begin}, words_.deviceMarks);
      if (onDevice && !objection_.isLater)
        return false;
      if (onDevice || depth > deepest || isOneOf(code_[whole.begin], {"struct", "class", "union"}))
        remove(whole, ";");
      else
        mendBody(*inner, depth + 1);
      return !mend_.edits.empty();
    }
    if (objection_.lacksSemicolon && code_.endsLine(at_) && code_[at_] != ";" &&
        code_[at_ + 1] != "{") {
      insertAfter(at_, ";");
      return true;
    }
    const std::vector<Use> uses = usesIn(statement.condition.value_or(whole));
    if (std::ranges::any_of(uses, [&](const Use& use) { return mendUse(use); }))
      return true;
    if (statement.condition) {
      const std::string_view word = code_[whole.begin];
      remove(*statement.condition, word == "for" ? ";;" : word == "catch" ? "..." : "1");
    } else if (!uses.empty() && code_[whole.end - 1] == ";" &&
               std::ranges::none_of(uses, [&](const Use& use) { return use.whole.holds(at_); }) &&
               code_.textOf({whole.begin, uses.front().whole.begin}) != "(void)&") {
      keepOnly(whole, uses);
    } else if (!mendInitialiser(whole)) {
      remove(whole, code_[whole.end - 1] == ";" ? ";" : "");
    }
    return true;
  }

  /// Of the lambda or the local class that holds the error.
  std::optional<Span> bodyWithin(Span statement) const {
    for (std::size_t i = statement.begin; i < at_; ++i)
      if (const Span inside{i + 1, code_.next(i) - 1};
          code_[i] == "{" && inside.holds(at_) &&
          code_.textOf(inside).find(';') != std::string_view::npos)
        return inside;
    return std::nullopt;
  }

  std::vector<Use> usesIn(Span span) const {
    std::vector<Use> uses;
    for (std::size_t i = span.begin; i < span.end; ++i) {
      const bool byMacro = code_[i] == "hipLaunchKernelGGL" && matters({i, code_.next(i + 1)});
      if (!byMacro && !matters({i, i + 1}))
        continue;
      Use use{.whole = {i, i + 1}, .byMacro = byMacro};
      auto& [begin, end] = use.whole;
      while (begin >= span.begin + 2 && isOneOf(code_[begin - 1], {"::", ".", "->"}) &&
             code_.isName(begin - 2))
        begin -= 2;
      if (!words_.deviceVariables.contains(code_[i])) {
        end = code_.afterAngles(end);
        while (code_.isName(end) || code_[end] == "::") // A class's variable, or its member.
          end = code_.afterAngles(end + 1);
        if (code_.opensLaunch(end)) {
          std::size_t close = end + 3;
          while (close < span.end && (code_[close] != ">" || code_[close + 1] != ">" ||
                                      code_[close + 2] != ">" || code_[close + 3] != "("))
            close = code_.next(close);
          if (close < span.end) {
            use.geometry = {end + 3, close};
            end = close + 3;
          }
        }
        if (code_[end] == "(" && code_.next(end) > end + 1) {
          use.arguments = {end + 1, code_.next(end) - 1};
          end = code_.next(end);
        }
      }
      uses.push_back(use);
      i = end - 1;
    }
    return uses;
  }

  bool mendUse(const Use& use) {
    if (use.geometry) {
      // nvcc takes `<< <` and `>> >`, as Visual Studio writes them. clang does not.
      const Span open{use.geometry->begin - 3, use.geometry->begin};
      const Span close{use.geometry->end, use.geometry->end + 3};
      if (code_.textOf(open) != "<<<" || code_.textOf(close) != ">>>") {
        replace(open, "<<<");
        replace(close, ">>>");
        return true;
      }
      if (Span{open.begin, close.end}.holds(at_) && code_.textOf(*use.geometry) != "1, 1") {
        replace(*use.geometry, "1, 1");
        return true;
      }
    }
    if (!use.arguments || !use.arguments->holds(at_))
      return false;
    const Span argument = code_.itemAround(*use.arguments, at_);
    std::string standIn = "{}";
    std::size_t start = use.arguments->begin;
    for (int position = 0; use.byMacro && position < 5; ++position) {
      if (start == argument.begin)
        standIn = position == 0 ? code_.textOf(argument) : "0";
      start = code_.itemAround(*use.arguments, start).end + 1;
    }
    if (code_.textOf(argument) == standIn)
      return false;
    replace(argument, standIn);
    return true;
  }

  /// What is around them goes, such as an unknown macro that checks the result.
  void keepOnly(Span statement, const std::vector<Use>& uses) {
    std::size_t from = statement.begin;
    for (const Use& use : uses) {
      replace({from, use.whole.begin},
              (from == statement.begin ? "{" : ";") + std::string(use.arguments ? "" : "(void)&"));
      from = use.whole.end;
    }
    replace({from, statement.end}, ";}");
  }

  /// A variable keeps its type, from which a kernel's may be deduced, but has no known value.
  bool mendInitialiser(Span statement) {
    const std::size_t first = code_.find(statement, "=");
    const Span type{statement.begin, first - 1};
    if (first >= at_ || first < statement.begin + 2 || !code_.isName(first - 1) ||
        code_[statement.end - 1] != ";" ||
        !(code_.isName(first - 2) || isOneOf(code_[first - 2], {"*", "&", ">"})) ||
        mentions(code_, type, {"auto", "constexpr", "using", "return"}))
      return false;
    const Span declarator = code_.itemAround({statement.begin, statement.end - 1}, at_);
    const Span value{code_.find(declarator, "=") + 1, declarator.end};
    if (!value.holds(at_) || isStandIn(value.begin))
      return false;
    replace(value, anyType + std::string("()"));
    return true;
  }

  const Outline& code_;
  const Vocabulary& words_;
  const Objection& objection_;
  std::size_t at_;
  Mend mend_;
};

} // namespace

void Vocabulary::learn(const Outline& code) {
  for (const Declaration& each : code.declarations()) {
    const Span head = headOf(each);
    const bool onDevice = mentions(code, head, deviceMarks);
    if (each.isTemplate && each.parameters && code.isName(each.parameters->begin - 2)) {
      const std::string_view name = code[each.parameters->begin - 2];
      const bool kernel = code.find(head, "__global__") < head.end;
      if (kernel || (!onDevice && name != "operator"))
        templates.emplace(name);
      if (kernel)
        templateKernels.emplace(name);
    } else if (each.isTemplate && each.kind == Kind::Class) {
      templates.emplace(code[each.start + 1]);
    } else if (onDevice && !each.parameters && !each.body) {
      for (std::size_t i = head.begin; i < head.end && code[i] != "="; i = code.next(i))
        if (code.isName(i) && isOneOf(code[i + 1], {"[", "=", ",", ";"}))
          deviceVariables.emplace(code[i]);
    }
  }
}

Mend mend(const Outline& code, const Vocabulary& words, const Objection& objection) {
  return Mender(code, words, objection).run();
}

std::string edited(const Outline& code, std::vector<Edit> edits) {
  const auto order = [](const Edit& edit) {
    return std::tuple(edit.place.begin, !edit.place.empty(), ~edit.place.end,
                      std::string_view(edit.text));
  };
  std::ranges::sort(edits, {}, order);
  edits.erase(std::ranges::unique(edits, {}, order).begin(), edits.end());
  const std::string& text = code.text();
  std::string result;
  std::size_t done = 0;
  auto directive = code.directives().begin();
  for (const auto& [place, standIn] : edits) {
    if (place.begin < done)
      continue;
    result += text.substr(done, place.begin - done) + standIn;
    for (done = place.begin; done < place.end; ++done) {
      while (directive != code.directives().end() && directive->end <= done)
        ++directive;
      const bool inDirective = directive != code.directives().end() && directive->holds(done) &&
                               directive->begin != place.begin;
      if (text[done] == '\n' || inDirective)
        result += text[done];
    }
  }
  return result + text.substr(done);
}

} // namespace lanescope::source
