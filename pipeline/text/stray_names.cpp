#include "pipeline/text/stray_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "pipeline/style/replacement_check.h"
#include "pipeline/text/document.h"
#include "pipeline/text/phrases.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/formats/presentation.h"
#include "pipeline/transcript/name_gaps.h"
#include "pipeline/transcript/renamed_speakers.h"
#include "pipeline/transcript/unspaced_names.h"
#include "support/gap_reason.h"
#include "support/text.h"

namespace earful {
namespace {

Phrases labelled_by_themselves(const std::vector<std::string>& names) {
    Phrases phrases;
    for (const std::string& name : names) phrases.add(name, name, Mark::Cause::mention);
    return phrases;
}

std::vector<std::string> labels_found_in(std::string_view text, const Phrases& phrases) {
    std::vector<Mark> marks;
    phrases.mark(valid_utf8(text), marks);
    std::set<std::string> labels;
    for (Mark& mark : marks) labels.insert(std::move(mark.label));
    return {labels.begin(), labels.end()};
}

/// As `labels_found_in`, but words that stand together, as "New Jersey" does, are one name.
std::set<std::string> whole_names_in(const std::string& text, const Phrases& phrases) {
    std::vector<Mark> marks;
    phrases.mark(text, marks);
    std::ranges::sort(marks, {}, [](const Mark& mark) { return mark.span.from; });
    std::vector<std::string> names;
    for (std::size_t reached = 0; const Mark& mark : marks) {
        if (mark.span.from < reached) continue;
        if (!names.empty() && TextSpan{reached, mark.span.from}.in(text) == " ") {
            names.back() += ' ' + mark.label;
        } else {
            names.push_back(mark.label);
        }
        reached = mark.span.to;
    }
    return {names.begin(), names.end()};
}

/// Those that the transcript no longer has. A capital makes even "So" and "An" names.
std::vector<std::string> capitalised_words_replaced_in(
    const Transcript& transcript, const std::vector<Replacement>& replacements) {
    std::set<std::string> written;
    for (PlainWord& word : plain_words(valid_utf8(transcript.text())))
        written.insert(std::move(word.form));
    std::vector<std::string> words;
    for (const Replacement& one : replacements) {
        for (const auto& [span, form] : plain_words(one.from)) {
            if (!written.contains(form) && span.in(one.from) == capitalised(span.in(one.from)))
                words.push_back(form);
        }
    }
    return words;
}

}  // namespace

void restyle_everywhere(Transcript& transcript, Style style,
                        const std::vector<Replacement>& replacements, const std::string& path,
                        Observer& observer) {
    if (replacements.empty()) {
        if (style != Style::verbatim) restyle(transcript, {style, {}});
        return;
    }
    const std::string before = text_and_speakers(transcript);
    std::string all = before;
    for (const auto& passage : transcript.unspoken.value_or(std::vector<Transcript::Unspoken>()))
        all += ' ' + valid_utf8(passage.text);
    ReplacementCheck check(style, replacements, ReplacementCheck::Expected::all);
    check.look_in(all);
    check.warn(path, observer);
    const std::vector<Transcript::Segment> original = transcript.segments;
    restyle(transcript, {style, replacements});
    const Restyler restyler(Style::verbatim, replacements);
    std::map<std::string, std::string> names{{"", ""}};
    const auto rename = [&](std::string& speaker) {
        if (!names.contains(speaker)) names[speaker] = restyled(speaker, restyler);
        speaker = names[speaker];
    };
    for (Transcript::Segment& segment : transcript.segments) rename(segment.speaker);
    for (Transcript::Gap& gap : transcript.gaps) rename(gap.speaker);
    if (transcript.unspoken) {
        for (Transcript::Unspoken& passage : *transcript.unspoken)
            passage.text = restyled(passage.text, restyler);
    }
    std::ranges::move(names_taken_out(before, text_and_speakers(transcript)),
                      std::back_inserter(transcript.edited_out));
    // The recogniser may have written a name without its capital.
    for (std::string& name : names_replaced_in(transcript, replacements)) {
        if (!holds_edited_out(name, transcript) && holds_any_of(before, {name}))
            transcript.edited_out.push_back(std::move(name));
    }
    std::vector<std::string> gone = transcript.edited_out;
    std::ranges::move(capitalised_words_replaced_in(transcript, replacements),
                      std::back_inserter(gone));
    std::ranges::copy(times_of_names_lost(gone, original, transcript.text()),
                      std::back_inserter(transcript.edited_out_at));
    leave_gaps_for_names(transcript.edited_out_at, transcript);
}

bool is_named_for(std::string_view stem, const std::vector<std::string>& names) {
    constexpr std::size_t shortest_inside_a_word = 3;
    const std::string letters = bare_form(valid_utf8(stem));
    const std::vector<PlainWord> words = plain_words(valid_utf8(stem));
    const auto is_inside = [&](const std::string& name) {
        const std::string form = bare_form(name);
        return form.size() >= shortest_inside_a_word
                   ? letters.find(form) != std::string::npos
                   : std::ranges::count(words, form, &PlainWord::form) > 0;
    };
    // Short parts of one name may be run together.
    const auto are_inside = [&](const std::string& first, const std::string& second) {
        return is_inside(first + second);
    };
    return std::ranges::any_of(names, is_inside) ||
           std::ranges::adjacent_find(names, are_inside) != names.end() ||
           holds_any_of(stem, names);
}

bool is_named_for_one_gone(std::string_view stem, const Transcript& transcript) {
    const std::vector<std::string> names = names_gone_from(transcript);
    if (names.empty()) return false;
    if (is_named_for(stem, names)) return true;
    const std::string valid = valid_utf8(stem);
    std::set<std::string> sounds;
    for (const std::string& name : names) sounds.insert(sound_of(bare_form(name)));
    return std::ranges::any_of(letters_and_figures(valid), [&](const PlainWord& word) {
        return may_be_name(capitalised(word.form)) && sounds.contains(sound_of(word.form)) &&
               !holds_any_of(text_and_speakers(transcript), {word.form});
    });
}

std::vector<std::string> names_held_in(std::string_view text,
                                       const std::vector<std::string>& names) {
    return labels_found_in(text, labelled_by_themselves(names));
}

void find_names_changed_from(std::string_view text, const std::set<std::string>& speakers,
                             Transcript& transcript, Observer& observer) {
    const auto names_among = [](const std::set<std::string>& labels) {
        const std::set<std::string> named = named_among(labels);
        return valid_utf8(join({named.begin(), named.end()}, " "));
    };
    const std::string said = valid_utf8(text);
    const std::string named = names_among(speakers);
    find_names_edited(said, named, transcript);
    add_names(names_left_as_speakers(said, transcript, "", observer), transcript.edited_out);
    add_names(unspaced_changes(said, valid_utf8(transcript.text())).rarer, transcript.made_rarer);
    add_names(names_taken_out(named, names_among(speakers_in(transcript))), transcript.made_rarer);
}

void warn_of_handles(std::string_view text, const std::vector<std::string>& names,
                     std::string_view pseudonyms, Observer& observer) {
    constexpr std::size_t most_shown = 5;
    std::set<std::string> forms;
    for (const std::string& name : names) forms.insert(bare_form(name));
    std::set<std::string> spared;  // Their sounds. A name that was only respelt is one of them.
    for (const std::string& form : forms) spared.insert(sound_of(form));
    for (const PlainWord& word : plain_words(pseudonyms)) spared.insert(sound_of(word.form));
    // These get a warning of their own.
    for (const std::string& name : names_held_in(text, names)) forms.erase(bare_form(name));
    std::set<std::string_view> told;
    for (const PlainWord& word : longer_words_with(forms, text)) {
        const std::string_view spelling = word.span.in(text);
        if (told.size() < most_shown && !spared.contains(sound_of(word.form)) &&
            told.insert(spelling).second)
            observer.warning(
                fmt::format(R"("{}" stays, though a name that you changed is in it)", spelling));
    }
}

void warn_of_mentions_left(const Transcript& transcript, Observer& observer) {
    constexpr std::size_t most_shown = 5;
    if (transcript.made_rarer.empty()) return;
    warn_of_handles(text_and_speakers(transcript), transcript.made_rarer,
                    join(transcript.pseudonyms, " "), observer);
    const Phrases phrases = labelled_by_themselves(transcript.made_rarer);
    std::map<std::string, std::vector<std::string>> times;
    for (const Transcript::Segment& segment : transcript.segments) {
        const std::string time = clock_text(to_seconds(segment.time.start));
        const std::set<std::string> said = whole_names_in(valid_utf8(segment.text), phrases);
        for (const std::string& name : said) times[name].push_back(time);
        for (const std::string& name : whole_names_in(valid_utf8(segment.speaker), phrases)) {
            if (!said.contains(name)) times[name].push_back(time + " (as its speaker)");
        }
    }
    for (std::size_t told = 0; auto& [name, own] : times) {
        if (++told > most_shown)
            return observer.warning(fmt::format("so are {} more names", times.size() - most_shown));
        const bool has_more = own.size() > most_shown;
        own.resize(std::min(own.size(), most_shown));
        observer.warning(fmt::format(
            R"("{}" was changed or deleted, but is still in the text{} at {}{})", name,
            std::ranges::count(transcript.left_as_twins, name) > 0 ? " without its capital" : "",
            join(own, ", "), has_more ? " and later" : ""));
    }
}

void tell_of_unspoken_word_in(const std::string& path, std::string_view place,
                              std::string_view text, Observer& observer) {
    constexpr std::string_view usual =
        "audio call captions copy data desktop documents downloads draft edited episode final home "
        "interview interviews lecture meeting new notes out part phone recording recordings "
        "results "
        "sample session share subs subtitles talk test tmp transcript transcripts users video";
    const std::string valid = valid_utf8(std::filesystem::path(path).replace_extension().string());
    std::vector<std::string> words;
    for (const auto& [span, form] : letters_and_figures(valid)) {
        if (form.size() > 2 && may_be_name(capitalised(form)) && !is_among(form, usual))
            words.emplace_back(span.in(valid));
    }
    if (words.empty()) return;
    for (const std::string& held : names_held_in(text, words)) std::erase(words, held);
    if (!words.empty())
        observer.notice(fmt::format(
            R"({} "{}", which the text lacks; change that if it is a name that was taken out)",
            place, join(words, R"(", ")")));
}

std::string title_for(const std::string& stem, const Transcript& transcript) {
    return is_named_for_one_gone(stem, transcript) ? Presentation().title : stem;
}

void drop_stray_names(Transcript& transcript, Observer& observer) {
    const std::vector<std::string> names = names_gone_from(transcript);
    if (names.empty()) return;
    const auto is_telling = [&](const Transcript::Unspoken& passage) {
        return holds_any_of(passage.text, names);
    };
    if (transcript.unspoken && std::erase_if(*transcript.unspoken, is_telling) > 0)
        observer.notice(
            R"(passages under "unspoken" hold a name that you changed, and are left out)");
    if (transcript.unspoken && !transcript.unspoken->empty())
        observer.notice(R"("unspoken" keeps text that is in no segment; read it before you share)");
    for (Transcript::Gap& gap : transcript.gaps) {
        if (!gap.speaker.empty() && holds_any_of(gap.speaker, names)) gap.speaker.clear();
        if (!is_language_gap(gap.reason) && holds_edited_out(gap.reason, transcript))
            gap.reason = gap_reason::unscripted;
    }
    std::map<std::string, bool> is_telling_name;  // A few names serve all the segments.
    const auto drop = [&](std::string& name) {
        if (!is_telling_name.contains(name))
            is_telling_name[name] = holds_edited_out(name, transcript);
        if (is_telling_name[name]) name.clear();
    };
    constexpr std::size_t longest_code = 3;  // A language's may well spell a name.
    drop(transcript.model);
    drop(transcript.gate);
    if (transcript.language.size() > longest_code) drop(transcript.language);
    for (Transcript::Segment& segment : transcript.segments) {
        drop(segment.model);
        if (segment.language.size() > longest_code) drop(segment.language);
    }
    if (is_named_for_one_gone(transcript.source, transcript)) {
        observer.notice(R"("source" holds a name that you changed, and is left empty)");
        transcript.source.clear();
    }
}

std::string without_stray_names(Transcript transcript, const TranscriptFormat& format,
                                Presentation presentation, Observer& observer) {
    warn_of_mentions_left(transcript, observer);
    presentation.title = title_for(presentation.title, transcript);
    if (format.name == "json") drop_stray_names(transcript, observer);
    return format.write(transcript, presentation);
}

}  // namespace earful
