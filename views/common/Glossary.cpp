#include "views/common/Glossary.h"

#include "core/target/Target.h"
#include "core/text/Assembly.h"
#include "views/common/Text.h"

#include <QFile>
#include <QHash>

namespace lanescope::views {
namespace {

using Table = QHash<QString, QString>;

Table load(const QString& name) {
  Table table;
  if (QFile file(":/glossary/" + name + ".tsv"); file.open(QIODevice::ReadOnly))
    for (const QString& row : QString(file.readAll()).split('\n', Qt::SkipEmptyParts))
      for (const QString& term : row.section('\t', 0, 0).split(' '))
        table[term] = row.section('\t', 1);
  return table;
}

QString lookUp(const Table& table, QString term) {
  constexpr qsizetype longestPrefix = 60;
  if (table.contains(term))
    return table[term];
  for (term.truncate(longestPrefix); !term.isEmpty(); term.chop(1))
    if (table.contains(term + '*'))
      return table[term + '*'];
  return {};
}

} // namespace

QString explainPass(std::string_view pass) {
  static const Table passes = load("passes");
  return lookUp(passes, qt(pass));
}

QString explainTerm(std::string_view term) {
  static const Table terms = load("terms");
  return lookUp(terms, qt(term));
}

QString explainAddressSpace(std::string_view triple, std::string_view number) {
  return explainTerm(std::string(target::backEndOf(target::familyOf(triple))) + ':' +
                     std::string(number));
}

QString explainInstruction(std::string_view line, trace::Language language) {
  static const Table instructions = load("instructions");
  return language == trace::Language::Asm || language == trace::Language::Mir
             ? lookUp(instructions, qt(text::mnemonicIn(line, language)))
             : QString();
}

} // namespace lanescope::views
