#include "app/cli/Words.h"

#include "core/plan/Plan.h"
#include "core/source/Choices.h"

#include <algorithm>

namespace lanescope::app {
namespace {

/// Takes opt's spellings too, so that a command can be pasted from a RUN line.
void respell(std::vector<std::string>& words) {
  std::erase_if(words,
                [](const std::string& word) { return word == "-S" || word == "-disable-output"; });
  std::vector<std::string> spelt;
  for (const std::string& word : words) {
    const std::string name(word.starts_with('-') ? plan::flagName(word) : "");
    const bool setting = name == "passes" || name == "p" || name == "pass-pipeline" ||
                         name == "mtriple" || name == "mcpu" || name == "mattr";
    if (setting) {
      spelt.push_back(name.starts_with('p') ? "--passes" : "--" + name);
      if (const std::size_t equals = word.find('='); equals != std::string::npos)
        spelt.push_back(word.substr(equals + 1));
    } else if (const auto level = plan::Invocation::parse({&word, 1}).passes) {
      spelt.insert(spelt.end(), {"--passes", *level});
    } else {
      spelt.push_back(word);
    }
  }
  words = std::move(spelt);
}

/// So that a value which starts with a dash is not taken for a compiler's flag.
void attachValues(std::vector<std::string>& words) {
  for (std::size_t i = 0; i + 1 < words.size(); ++i)
    if ((words[i] == "--program-args" || words[i] == "--arg") && words[i + 1].starts_with('-')) {
      words[i] += '=' + words[i + 1];
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(i) + 1);
    }
}

} // namespace

SortedWords sortWords(std::vector<std::string> words) {
  attachValues(words);
  std::vector<std::string> forCompiler;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    forCompiler.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  const auto isLevel = [](const std::string& word) { return word.starts_with("-O"); };
  const auto isPipeline = [](const std::string& word) {
    return word.starts_with('-') && plan::flagName(word) == "passes";
  };
  const bool hasTwoPipelines =
      std::ranges::any_of(words, isLevel) && std::ranges::any_of(words, isPipeline);
  // A flag for a plugin or for GPU source means the same before the dashes as after.
  std::string sourceFlag;
  for (auto word = words.begin(); word != words.end();) {
    const bool loads = word->starts_with('-') && plan::flagName(*word).starts_with("load-");
    const source::FlagForm form = source::formOfSourceFlag(*word);
    const bool valueFollows =
        form == source::FlagForm::ValueFollows || (loads && word->find('=') == std::string::npos);
    const auto end = word + std::min<std::ptrdiff_t>(valueFollows ? 2 : 1, words.end() - word);
    const bool moves = loads || form != source::FlagForm::Other;
    if (form != source::FlagForm::Other)
      sourceFlag = *word;
    if (moves)
      forCompiler.insert(forCompiler.end(), word, end);
    word = moves ? words.erase(word, end) : end;
  }
  respell(words);
  return {std::move(words), std::move(forCompiler), std::move(sourceFlag), hasTwoPipelines};
}

} // namespace lanescope::app
