#include "pipeline/text/script.h"

#include <filesystem>

#include "pipeline/transcript/formats/captions.h"
#include "pipeline/transcript/formats/presentation.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

void add_words(std::string_view text, const std::string& speaker, bool starts_paragraph,
               std::vector<ScriptWord>& script) {
    const std::string plain = normalised(text);
    if (spoken_form(plain).empty()) return;
    const std::string spaced = (starts_unspaced(plain) ? "" : " ") + plain;
    for (const std::string_view word : split_into_words(spaced)) {
        // A dash at the end of a line comes as a piece of its own.
        if (spoken_form(word).empty()) {
            script.back().text += word;
        } else {
            script.push_back({std::string(word), speaker, std::exchange(starts_paragraph, false)});
        }
    }
}

/// Takes a label off the start of `line`, if it is one of the speakers.
std::optional<std::string> take_label(std::string& line, const std::set<std::string>& speakers) {
    static const Pattern label(
        R"(^[^:：]{1,80}?(?:\s*[\[(]?\d{1,2}:\d\d(?::\d\d)?[\])]?(?::|\s*$)|:(?=\s|$)|：))");
    static const Pattern apparatus(
        R"(^(?:(?:[-–—]|>>)\s?\[?|\[)|\]?(?:\s*[\[(]?\d{1,2}:\d\d(?::\d\d)?[\])]?:?\s*|[:：])$)");
    const std::vector<TextSpan> found = label.find_all(line);
    if (found.empty()) return std::nullopt;
    std::string name = apparatus.replaced(found.front().in(line), [](auto) { return ""; });
    if (std::ranges::count(name, '[') > std::ranges::count(name, ']')) name += ']';
    std::string speaker = speakers.contains(name) ? name : without_remark(name);
    if (speaker.empty() || !speakers.contains(speaker)) return std::nullopt;
    line.replace(0, found.front().to, name.substr(speaker.size()));
    return speaker;
}

void add_plain_text(const std::string& text, std::vector<ScriptWord>& script) {
    static const Pattern stamp(
        R"(^\s*(?:[\[(]\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?[\])]|\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,3})?\b|\s*$))\s*)");
    const std::set<std::string> speakers = speakers_labelled_in(text);
    std::string speaker;
    std::optional<std::size_t> labelled_at;  // How many words came before that speaker's label.
    bool starts_paragraph = true;
    for (std::size_t from = 0, to = 0; from < text.size(); from = to + 1) {
        to = std::min(text.find('\n', from), text.size());
        std::string line =
            stamp.replaced(trim(TextSpan{from, to}.in(text)), [](auto) { return ""; });
        if (auto label = take_label(line, speakers)) {
            // One that has no words is itself text, so that it does not go without a warning.
            if (labelled_at == script.size()) add_words(speaker + ':', *label, true, script);
            labelled_at = script.size();
            speaker = *std::move(label);
            starts_paragraph = true;
        }
        add_words(line, speaker, starts_paragraph, script);
        starts_paragraph = spoken_form(line).empty();
    }
}

}  // namespace

std::vector<ScriptWord> script_of(const Document& document, Observer& observer,
                                  const std::filesystem::path& recording) {
    static const Pattern one_word(R"(^[\p{L}\p{N}_-]{1,40}$)");
    std::vector<ScriptWord> script;
    if (document.transcript() == nullptr) {
        std::string text = intended_text_of(document, observer);
        const std::string title = title_in(text);
        if (title == std::filesystem::path(document.source()).stem().string() ||
            title == Presentation().title || title == recording.stem().string()) {
            text.erase(0, title.size());
        } else if (one_word.is_in(title)) {
            // It would pass for a little word that was not heard.
            text.replace(0, title.size(), fmt::format("({})", title));
        }
        add_plain_text(text, script);
    } else {
        for (const Transcript::Segment& segment : document.transcript()->segments)
            add_words(segment.text, segment.speaker, false, script);
    }
    if (script.empty()) fail("{} has no words; give the text that is spoken", document.source());
    return script;
}

}  // namespace earful
