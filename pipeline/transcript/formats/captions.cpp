#include "pipeline/transcript/formats/captions.h"

#include <fmt/format.h>

#include <cstring>
#include <map>

#include "pipeline/transcript/wording.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

constexpr Samples touching = milliseconds(100);
/// Nobody could read one as short as this. YouTube puts them between its cues.
constexpr Samples flash = milliseconds(50);
constexpr std::size_t most_rolling_lines = 8;

/// What stands before a colon at the start of a line, which may be a speaker's name.
std::string label_of(const Caption::Line& line) {
    static const Pattern label(
        R"(^(?:[-–—]\s?|>>\s?)?\K(?:[^:?!"“]{1,80}|\?{1,3})(?=:(?:\s|$)|：))");
    const auto found = label.find_all(line.text);
    return found.empty() ? "" : std::string(found.front().in(line.text));
}

/// People also type their names without capitals.
bool may_be_a_name(const std::string& label) {
    constexpr std::size_t most_parts = 5;
    const std::vector<PlainWord> words = plain_words(label);
    return words.size() <= most_parts &&
           std::ranges::none_of(words, is_common_word, &PlainWord::form);
}

/// Meeting programs label nearly every cue, with whatever name was typed. Elsewhere a label must
/// look like one, or be a name that comes again.
class SpeakerLabels {
public:
    explicit SpeakerLabels(std::span<const Caption> captions) {
        std::size_t labelled = 0;
        for (const Caption& caption : captions) {
            if (caption.lines.empty() || !caption.lines.front().speaker.empty()) continue;
            const std::string label = label_of(caption.lines.front());
            ++openings_[label];
            if (!label.empty()) ++labelled;
        }
        are_usual_ = 2 * labelled > captions.size();
    }

    /// Each holds until the next, or the caption's end.
    void take_from(Caption& caption) const {
        std::string speaker;
        for (Caption::Line& line : caption.lines) {
            if (!line.speaker.empty()) continue;
            const std::string label = label_of(line);
            const std::string bare = without_remark(label);
            const std::string& name = openings_.contains(bare) ? bare : label;
            if (names_speaker(name, line.text) || names_speaker(label, line.text)) {
                const std::size_t colon = line.text.find(label) + label.size();
                const std::size_t width = line.text[colon] == ':' ? 1 : std::strlen("：");
                line.text =
                    std::string(trim(label.substr(name.size()) + line.text.substr(colon + width)));
                const bool is_bracketed = name.starts_with('[') && name.ends_with(']');
                speaker = trim(is_bracketed ? name.substr(1, name.size() - 2) : name);
            }
            line.speaker = speaker;
        }
        std::erase_if(caption.lines, [](const Caption::Line& line) { return line.text.empty(); });
    }

private:
    bool names_speaker(const std::string& label, std::string_view line) const {
        static const Pattern new_turn(R"(^(?:[-–—]|>>)\s?[^\s:]+:)");
        static const Pattern plain_label(R"(^(?:\[[^\]]+\]|\p{Lu}[\p{Lu}\d .'’_-]+)$)");
        static const Pattern name(R"(^(?:\p{Lu}\S*+ ?){1,4}$)");
        static const Pattern clause(R"(^[^(]*(?:(?:^| )\p{Ll}[^\p{Lu} (]*+(?!\p{Lu})[^(]*?){3})");
        if (label.empty()) return false;
        const bool recurs = openings_.contains(label) && openings_.at(label) > 1;
        return plain_label.is_in(label) || new_turn.is_in(line) ||
               (are_usual_ ? recurs || !clause.is_in(label) || may_be_a_name(label)
                           : recurs && name.is_in(label));
    }

    std::map<std::string, std::size_t> openings_;
    bool are_usual_ = false;
};

std::string joined(std::span<const Caption::Line> lines) {
    std::string text;
    for (const Caption::Line& line : lines) text += line.text + ' ';
    return text;
}

/// How many bytes at the start of a caption, with a space after each line, ended the one before.
std::size_t shown_again(const Caption& before, const Caption& caption) {
    if (caption.lines.empty()) return 0;
    const std::string text = joined(caption.lines);
    for (std::size_t count = std::min(before.lines.size(), most_rolling_lines); count > 0;
         --count) {
        const auto last = std::span(before.lines).last(count);
        if (last.front().speaker == caption.lines.front().speaker && text.starts_with(joined(last)))
            return joined(last).size();
    }
    return 0;
}

void drop_start(Caption& caption, std::size_t bytes) {
    auto line = caption.lines.begin();
    for (; line != caption.lines.end() && bytes > line->text.size(); ++line)
        bytes -= line->text.size() + 1;
    if (bytes > 0) line->text.erase(0, bytes);
    caption.lines.erase(caption.lines.begin(), line);
}

/// Whether a caption starts with what ended the one before, but for a correction of a few words.
bool is_shown_otherwise(const Caption& before, const Caption& caption) {
    constexpr std::size_t longest_line = 500;  // In bytes. Comparing is quadratic.
    if (before.lines.empty() || caption.lines.empty() ||
        before.lines.back().text.size() > longest_line)
        return false;
    const std::vector<PlainWord> first = plain_words(before.lines.back().text);
    const std::vector<PlainWord> again = plain_words(caption.lines.front().text);
    const auto shared = std::ranges::count_if(first, [&](const PlainWord& word) {
        return std::ranges::count(again, word.form, &PlainWord::form) > 0;
    });
    const bool is_repeat = caption.time.length() <= flash || caption.lines.size() > 1;
    return is_repeat && 2 * shared > std::ssize(first);
}

void warn_of_changed_repeat(std::span<const Caption> captions, std::span<const std::size_t> repeats,
                            const std::string& file, Observer& observer) {
    for (std::size_t i = 1; i < captions.size(); ++i) {
        if (repeats[i] == 0 && is_shown_otherwise(captions[i - 1], captions[i]))
            return observer.warning(
                fmt::format("{} shows a line again with other words at {}, so both are read; make "
                            "a correction in every copy of its line",
                            file, clock_text(to_seconds(captions[i].time.start))));
    }
}

/// People do say things twice, so only a file in which many cues roll, grow or move a highlight
/// loses its repeats.
void unroll(std::vector<Caption>& captions, const std::string& file, Observer& observer) {
    std::vector<std::size_t> repeats(captions.size());
    std::size_t evidence = 0;
    for (std::size_t i = 1; i < captions.size(); ++i) {
        const Caption& before = captions[i - 1];
        const Caption& caption = captions[i];
        const std::size_t repeat = shown_again(before, caption);
        if (repeat == 0) continue;
        const bool touches = caption.time.start <= before.time.end + touching;
        const bool adds = repeat < joined(caption.lines).size();
        const bool is_flash = caption.time.length() <= flash;
        if (touches || adds || is_flash) repeats[i] = repeat;
        if (is_flash) ++evidence;
        if (touches && (adds || caption.markup != before.markup)) ++evidence;
    }
    if (evidence < std::max<std::size_t>(2, captions.size() / 3)) return;
    observer.notice(file + " has rolling captions, so what each cue shows again is read once");
    warn_of_changed_repeat(captions, repeats, file, observer);
    for (std::size_t i = 1, first = 0; i < captions.size(); ++i) {
        drop_start(captions[i], repeats[i]);
        if (repeats[i] == 0 || !captions[i].lines.empty()) {
            first = i;
        } else if (captions[i].time.length() > flash) {
            // The same words are still being spoken.
            captions[first].time.end = std::max(captions[first].time.end, captions[i].time.end);
        }
    }
}

}  // namespace

std::string without_remark(const std::string& label) {
    static const Pattern remark(R"((?<=[^\s])\s*+(?:\[[^\[\]\p{Lu}]++\]|\([^()\p{Lu}]++\))$)");
    return remark.replaced(label, [](auto) { return ""; });
}

std::vector<Transcript::Segment> speech_in(std::vector<Caption> captions, const std::string& file,
                                           Observer& observer) {
    const SpeakerLabels labels(captions);
    for (Caption& caption : captions) labels.take_from(caption);
    unroll(captions, file, observer);
    std::vector<Transcript::Segment> segments;
    for (const Caption& caption : captions) {
        for (const Caption::Line& line : caption.lines) {
            if (&line == caption.lines.data() || line.speaker != segments.back().speaker)
                segments.push_back({caption.time, "", "", {}, line.speaker});
            segments.back().text += (starts_unspaced(line.text) ? "" : " ") + line.text;
        }
    }
    return segments;
}

std::vector<bool> find_cut_words(std::span<const RawText> texts) {
    const auto spaced =
        std::ranges::count_if(texts, [](const RawText& one) { return one.text.starts_with(' '); });
    // In longer cues, a missing space is more likely an editor's doing.
    const auto phrases = std::ranges::count_if(texts, [](const RawText& one) {
        return trim(one.text).find(' ') != std::string_view::npos;
    });
    std::vector<bool> continues(texts.size());
    if (4 * spaced <= std::ssize(texts) || 2 * phrases > std::ssize(texts)) return continues;
    for (std::size_t i = 1; i < texts.size(); ++i) {
        const auto& [time, text] = texts[i];
        continues[i] = !text.empty() && !text.starts_with(' ') && !starts_unspaced(text) &&
                       !trim(texts[i - 1].text).empty() &&
                       std::abs(time.start - texts[i - 1].time.end) <= touching;
    }
    return continues;
}

std::set<std::string> speakers_labelled_in(std::string_view text) {
    static const Pattern apparatus(
        R"(^[\s\[(]*+\d[\d:.,]++[\])\s-]*+|\*\*)"
        R"(|\s*[\[(]\d++:[\d:.,]++[\])](?=:)|\s\d++:[\d:.,]+(?=:(?:\s|$)))");
    static const Pattern closing_time(R"(\s++[\[(]?\d{1,2}:\d\d(?::\d\d)?[\])]?\s*$)");
    std::vector<Caption> turns;
    for (bool follows_heading = false; const std::string& line : lines_of(text)) {
        const std::string heading = closing_time.replaced(line, [](auto) { return ":"; });
        const Caption::Line said{
            "", std::string(trim(apparatus.replaced(heading, [](auto) { return ""; })))};
        if (said.text.empty()) continue;
        // Where a label has its line to itself, the next line is the same turn.
        const std::string label = label_of(said);
        if (!follows_heading || !label.empty()) turns.push_back({{}, "", {said}});
        follows_heading = !label.empty() && said.text.ends_with(label + ':');
    }
    const SpeakerLabels labels(turns);
    std::set<std::string> speakers;
    for (Caption& turn : turns) {
        turn.lines.front().text += " .";  // Or a line with only a label would go.
        labels.take_from(turn);
        if (!turn.lines.empty()) speakers.insert(turn.lines.front().speaker);
    }
    return speakers;
}

}  // namespace earful
