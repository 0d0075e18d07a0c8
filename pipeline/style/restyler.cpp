#include "pipeline/style/restyler.h"

#include <map>

#include "pipeline/style/disfluencies.h"
#include "pipeline/style/replacements.h"
#include "pipeline/style/written_forms.h"
#include "pipeline/transcript/spread_words.h"
#include "pipeline/transcript/written_language.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::size_t context_words = 4;

/// A user may give a phrase as it is spoken, and replacing comes after the written forms.
void add_written_sources(std::vector<Replacement>& replacements) {
    const auto english = std::make_shared<const Authorship>(Authorship{"", "en"});
    for (std::size_t i = 0, count = replacements.size(); i < count; ++i) {
        std::vector<Word> words = spread_words(replacements[i].from, {});
        for (Word& word : words) word.author = english;
        replacements.push_back(
            {text_of(style::with_written_forms({words}).words), replacements[i].to});
    }
}

void take_words(Transcript::Segment& segment, std::vector<Word> words) {
    const std::string text = text_of(words);
    if (text == segment.text) return;
    segment.text = text;
    if (segment.words.empty() || words.empty()) return;
    segment.time = {words.front().time.start, words.back().time.end};
    segment.words = std::move(words);
    for (Word& word : segment.words) word.author.reset();
}

}  // namespace

Style style_named(std::string_view name) {
    const auto* found = std::ranges::find(style_names, name);
    if (found == style_names.end())
        fail<UsageError>("\"{}\" is not a style; choose written, verbatim or clean", name);
    return static_cast<Style>(found - style_names.begin());
}

Restyler::Restyler(Style style, std::vector<Replacement> replacements) {
    if (style == Style::clean) stages_ = {{style::without_fillers}, {style::without_stutters}};
    if (style != Style::verbatim) {
        stages_.push_back({style::with_written_forms});
        add_written_sources(replacements);
    }
    if (!replacements.empty())
        stages_.push_back({std::bind_front(&style::Replacer::apply,
                                           std::make_shared<const style::Replacer>(replacements))});
}

std::vector<Word> Restyler::push(std::vector<Word> words, bool is_last) {
    for (Word& word : words) word.text = valid_utf8(word.text);
    for (Stage& stage : stages_) {
        std::ranges::move(words, std::back_inserter(stage.words));
        style::Rewritten done = stage.rewrite({stage.words, stage.first, is_last});
        stage.first = std::min(done.end, context_words);
        stage.words.erase(stage.words.begin(), stage.words.begin() + static_cast<std::ptrdiff_t>(
                                                                         done.end - stage.first));
        words = std::move(done.words);
    }
    return words;
}

void restyle(Transcript& transcript, const Restyler& fresh) {
    constexpr std::size_t language_sample = 20'000;
    const std::string usual =
        transcript.language.empty()
            ? written_language(valid_utf8(transcript.text().substr(0, language_sample)), 1)
            : transcript.language;
    // A number may run on into the next segment. Each has an author of its own, to tell them apart.
    std::map<std::string, std::vector<Word>> said;
    std::map<std::shared_ptr<const Authorship>, std::size_t> homes;
    for (const Transcript::Segment& segment : transcript.segments) {
        const std::string& spoken = segment.language.empty() ? usual : segment.language;
        const auto author = std::make_shared<const Authorship>(
            Authorship{"", transcript.task == Task::translate ? "en" : spoken});
        homes.emplace(author, homes.size());
        const bool has_words = !segment.words.empty() && text_of(segment.words) == segment.text;
        for (Word word :
             has_words ? segment.words : spread_words(segment.text, segment.time, segment.words)) {
            word.author = author;
            said[segment.speaker].push_back(std::move(word));
        }
    }
    std::vector<std::vector<Word>> styled(transcript.segments.size());
    for (auto& [speaker, words] : said) {
        for (Word& word : Restyler(fresh).push(std::move(words), true))
            styled[homes.at(word.author)].push_back(std::move(word));
    }
    for (std::size_t i = 0; i < styled.size(); ++i)
        take_words(transcript.segments[i], std::move(styled[i]));
    std::erase_if(transcript.segments, [](const auto& segment) { return segment.text.empty(); });
}

std::string restyled(const std::string& text, const Restyler& fresh) {
    Transcript line;
    line.segments = {{{}, ' ' + valid_utf8(text), "en", {}}};
    restyle(line, fresh);
    return std::string(trim(line.text()));
}

}  // namespace earful
