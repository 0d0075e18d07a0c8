#include "pipeline/transcript/formats/transcript_reader.h"

#include <set>
#include <utility>

#include "pipeline/transcript/correction.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/formats/captions.h"
#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/json_node.h"
#include "pipeline/transcript/language.h"
#include "pipeline/transcript/name_gaps.h"
#include "pipeline/transcript/renamed_speakers.h"
#include "pipeline/transcript/speaker_turns.h"
#include "pipeline/transcript/transcript_builder.h"
#include "pipeline/transcript/unspaced_names.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

/// Some programs leave out the space before each word.
void space_out(std::vector<Word>& words, std::string_view text) {
    const auto is_spaced = [](const Word& word) { return word.text.starts_with(' '); };
    if (std::ranges::any_of(words, is_spaced) || (words.size() > 1 && text_of(words) == text))
        return;
    for (Word& word : words) {
        if (!starts_unspaced(word.text)) word.text = ' ' + word.text;
    }
}

Transcript::Segment segment_in(const JsonNode& node, Interval time, std::vector<Word> words) {
    const std::string text(trim(without_colours(node.required_text("text"))));
    space_out(words, text);
    const bool spaced =
        words.empty() ? !starts_unspaced(text) : words.front().text.starts_with(' ');
    return {time,
            (spaced ? " " : "") + text,
            node.text("language"),
            std::move(words),
            node.text("speaker"),
            node.text("model"),
            node.flag("paragraph")};
}

Interval offsets_of(const JsonNode& node) {
    return node.child("offsets").time("from", "to", 0.001);
}

std::vector<Transcript::Segment> whisper_cpp_segments(const std::vector<JsonNode>& nodes) {
    std::vector<RawText> texts;
    texts.reserve(nodes.size());
    for (const JsonNode& node : nodes)
        texts.push_back({offsets_of(node), without_colours(node.required_text("text"))});
    const std::vector<bool> continues = find_cut_words(texts);
    std::vector<Transcript::Segment> segments;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (!continues[i]) {
            segments.push_back(segment_in(nodes[i], texts[i].time, {}));
            continue;
        }
        segments.back().text += trim(texts[i].text);
        segments.back().time.end = std::max(segments.back().time.end, texts[i].time.end);
    }
    return segments;
}

std::vector<Transcript::Segment> segments_in(const JsonNode& root) {
    std::vector<Transcript::Segment> segments = whisper_cpp_segments(root.list("transcription"));
    const std::vector<Word> loose = root.words();  // OpenAI's API keeps them apart.
    if (!loose.empty() && segments.empty() && !root.has("segments")) {
        const Samples end =
            std::ranges::max(loose, {}, [](const Word& word) { return word.time.end; }).time.end;
        segments.push_back(segment_in(root, {loose.front().time.start, end}, loose));
        segments.back().language = code_of_language(segments.back().language);
    }
    auto next = loose.begin();
    for (const JsonNode& node : root.list("segments")) {
        const Interval time = node.time();
        std::vector<Word> words = node.words();
        for (; next != loose.end() && next->time.start + next->time.end <= 2 * time.end; ++next)
            words.push_back(*next);
        segments.push_back(segment_in(node, time, std::move(words)));
    }
    return segments;
}

std::string without_spaces(std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
    return text;
}

/// Someone who edited the wrong copy then sees their own word lose.
std::string first_change_in(const Transcript::Segment& segment) {
    const std::vector<std::string> lost =
        split(normalised(valid_utf8(text_of(segment.words))), ' ');
    const std::vector<std::string> kept = split(normalised(valid_utf8(segment.text)), ' ');
    const auto [from, to] = std::ranges::mismatch(lost, kept);
    if (from == lost.end() || to == kept.end()) return "";
    constexpr std::size_t widest = 30;
    if (lost.size() > kept.size() && *std::next(from, std::ssize(lost) - std::ssize(kept)) == *to)
        return fmt::format(R"(, where "{}" is left out)", clip_to_columns(*from, widest));
    return fmt::format(R"(, where "{}" is written and not "{}")", clip_to_columns(*to, widest),
                       clip_to_columns(*from, widest));
}

/// The file holds its words up to three times, and only the segments' texts are read. Nothing can
/// show which copy was edited, so every disagreement is told. An edit of the segments' texts leaves
/// the other two agreeing, or leaves a hole in the ids; anything else gets a warning.
void tell_of_edits(const JsonNode& root, std::span<const Transcript::Segment> segments,
                   const std::string& file, Observer& observer) {
    std::string texts;
    std::string words;
    std::vector<std::string> copies;
    for (const Transcript::Segment& segment : segments) {
        const std::string text = without_spaces(segment.text);
        const std::string own =
            segment.words.empty() ? text : without_spaces(text_of(segment.words));
        // Other programs' words lack punctuation, or are not all there.
        if (own != text && copies.empty() && root.has("version"))
            copies.push_back(fmt::format("its \"words\" (first at {}{})",
                                         clock_text(to_seconds(segment.time.start)),
                                         first_change_in(segment)));
        texts += text;
        words += own;
    }
    const std::string whole = root.has("text") ? without_spaces(root.text("text")) : texts;
    if (whole != texts) copies.emplace_back("its top-level \"text\"");
    const auto has_break = [](std::string_view text) {
        return trim(text).find('\n') != std::string_view::npos;
    };
    if (root.has("version") &&
        (has_break(root.text("text")) ||
         std::ranges::any_of(segments, has_break, &Transcript::Segment::text)))
        observer.warning(
            file +
            R"(: a line break in a "text" starts no paragraph; give its next segment "paragraph": true)");
    if (copies.empty()) return;
    const std::string message = fmt::format(
        R"({}: following the "text" under "segments", and not {})", file, join(copies, " and "));
    const std::vector<JsonNode> nodes = root.list("segments");
    const bool has_lost_segments = !nodes.empty() && nodes.back().has("id") &&
                                   root.has("version") &&
                                   nodes.back().number("id") >= static_cast<double>(nodes.size());
    if (whole == words || !root.has("text") || has_lost_segments) return observer.notice(message);
    observer.warning(message + "; corrections to the segments' text are used, and no others");
}

using Keys = std::set<std::string>;

/// Keys that Earful never writes were added by hand, and no output will have them.
class AddedKeys {
public:
    void look_at(const JsonNode& node, const Keys& known) {
        static const Keys of_word{"word", "start", "end", "probability", "speaker"};
        for (const std::string& key : node.keys()) {
            if (!known.contains(key)) added_.insert(json_string(key));
        }
        if (!known.contains("words")) return;
        for (const JsonNode& word : node.list("words")) look_at(word, of_word);
    }

    void tell(const std::string& file, Observer& observer) const {
        if (added_.empty()) return;
        observer.warning(
            fmt::format("{}: a transcript has no place for {}, so no output will have that", file,
                        join(std::vector(added_.begin(), added_.end()), ", ")));
    }

private:
    Keys added_;
};

void tell_of_added_keys(const JsonNode& root, const std::string& file, Observer& observer) {
    static const Keys of_root{"version",   "source",   "track", "channels", "duration",
                              "model",     "vad",      "task",  "timing",   "language",
                              "precision", "segments", "text",  "gaps",     "unspoken"};
    static const Keys of_segment{"id",      "start", "end",   "text",     "language",
                                 "speaker", "words", "model", "paragraph"};
    static const Keys of_gap{"start", "end", "reason", "speaker"};
    AddedKeys added;
    added.look_at(root, of_root);
    for (const JsonNode& gap : root.list("gaps")) added.look_at(gap, of_gap);
    for (const JsonNode& segment : root.list("segments")) added.look_at(segment, of_segment);
    added.tell(file, observer);
}

/// As whisper.cpp writes it beside the offset.
std::string stamp_of(Samples time) {
    const Samples all = time / milliseconds(1);
    return fmt::format("{:02}:{:02}:{:02},{:03}", all / 3'600'000, all / 60'000 % 60,
                       all / 1000 % 60, all % 1000);
}

bool has_other_stamps(const JsonNode& node, Interval time) {
    return node.has("timestamps") &&
           (node.child("timestamps").text("from") != stamp_of(time.start) ||
            node.child("timestamps").text("to") != stamp_of(time.end));
}

/// In other programs' files, a segment may have words of any of the `speakers`.
bool has_words_of_others(const JsonNode& root, const std::set<std::string>& speakers) {
    for (const JsonNode& segment : root.list("segments")) {
        for (const JsonNode& word : segment.list("words")) {
            const std::string speaker = word.text("speaker");
            if (root.has("version") && !speaker.empty() ? speaker != segment.text("speaker")
                                                        : !speakers.contains(speaker))
                return true;
        }
    }
    return false;
}

/// In a segment from whisper.cpp. Its marks are in brackets, and a token may be half a letter.
bool has_other_tokens(const JsonNode& segment) {
    static const Pattern whole(R"(\A[^\[<\x{FFFD}]*+\z)");
    const std::string said = spoken_form(without_colours(segment.text("text")));
    std::size_t done = 0;
    return std::ranges::any_of(segment.list("tokens"), [&](const JsonNode& token) {
        const std::string text = valid_utf8(token.text("text"));
        if (whole.is_in(text)) done = said.find(spoken_form(text), done);
        return done == std::string::npos;
    });
}

/// The names of any other copies of words, speakers or times that the segments contradict.
std::set<std::string> contradicted_copies(const JsonNode& root,
                                          std::span<const Transcript::Segment> segments) {
    std::set<std::string> copies;
    std::set<std::string> speakers{""};
    std::set<std::string> forms;
    for (const Transcript::Segment& segment : segments) {
        speakers.insert(segment.speaker);
        const std::string said = spoken_form(segment.text);
        for (const Word& word : segment.words) {
            const std::string& form = *forms.insert(spoken_form(word.text)).first;
            if (!root.has("version") && said.find(form) == std::string::npos)
                copies.insert("its \"words\"");
            if (word.time.start < segment.time.start || word.time.end > segment.time.end)
                copies.insert("the times of its \"words\"");
        }
    }
    if (has_words_of_others(root, speakers)) copies.insert("its words' \"speaker\"");
    for (const JsonNode& word : root.list("word_segments")) {  // From WhisperX.
        if (word.has("start") && !forms.contains(spoken_form(word.text("word"))))
            copies.insert("its \"word_segments\"");
    }
    for (const JsonNode& node : root.list("transcription")) {
        if (has_other_stamps(node, offsets_of(node)))
            copies.insert(R"(its "timestamps", for which "offsets" stand)");
        if (has_other_tokens(node)) copies.insert("its \"tokens\"");
    }
    return copies;
}

/// If the top-level text has all the segments' words, it also has those of any that were deleted.
bool holds_all_words(std::string_view whole, std::span<const Transcript::Segment> segments) {
    std::size_t done = 0;
    for (const Transcript::Segment& segment : segments) {
        const std::string own(trim(segment.words.empty() ? segment.text : text_of(segment.words)));
        done = whole.find(own, done);
        if (done == std::string_view::npos) return false;
        done += own.size();
    }
    return true;
}

/// An edit of the segments leaves the old names in the file's other copies of words and speakers.
void find_changed_names(const JsonNode& root, const std::string& file, Transcript& transcript,
                        Observer& observer) {
    std::string words;
    SpeakerShares shares;
    for (const JsonNode& segment : root.list("segments")) {
        for (const JsonNode& word : segment.list("words"))
            shares[word.text("speaker")] += word.text("word").size();
    }
    transcript.made_rarer = speakers_half_renamed(shares, transcript);
    for (const Transcript::Segment& segment : transcript.segments) words += text_of(segment.words);
    const std::set<std::string> present = speakers_in(transcript);
    std::string speakers;
    std::string old_speakers;
    for (const auto& [label, share] : shares) {
        if (present.contains(label)) {
            speakers += ' ' + valid_utf8(label);
        } else if (!label.empty() && !is_numbered_speaker(label)) {
            old_speakers += ' ' + valid_utf8(label);
        }
    }
    const std::string text = transcript.text();
    const std::string whole = root.text("text");
    if (old_speakers.empty() && trim(words) == trim(text) && trim(whole) == trim(text)) return;

    if (!whole.empty() && (words.empty() || holds_all_words(whole, transcript.segments)))
        words = whole;
    find_names_edited(valid_utf8(trim(words)), old_speakers, transcript);
    const std::string known = valid_utf8(text + speakers) + ' ' + join(transcript.edited_out, " ");
    std::ranges::move(names_taken_out(valid_utf8(whole), known),
                      std::back_inserter(transcript.edited_out));
    std::ranges::move(names_left_as_speakers(trim(words), transcript, file, observer),
                      std::back_inserter(transcript.edited_out));
    transcript.edited_out_at =
        times_of_names_lost(transcript.edited_out, transcript.segments, text);
    std::ranges::move(unspaced_changes(valid_utf8(trim(words)), valid_utf8(text)).rarer,
                      std::back_inserter(transcript.made_rarer));
    std::ranges::move(names_taken_out(old_speakers, speakers),
                      std::back_inserter(transcript.made_rarer));
}

Transcript from_document(const JsonNode& root, const std::string& file, Observer& observer) {
    root.check_version(transcript_version);
    if (!root.has("segments") && !root.has("transcription") && root.list("words").empty())
        root.refuse("has no \"segments\"");
    Transcript transcript;
    transcript.segments = segments_in(root);
    tell_of_edits(root, transcript.segments, file, observer);
    if (root.has("version")) tell_of_added_keys(root, file, observer);
    for (const std::string& copy : contradicted_copies(root, transcript.segments))
        observer.notice(fmt::format(
            "{}: following each segment's own text, speaker and times, and not {}", file, copy));
    if (root.has("version") &&
        !std::ranges::is_sorted(transcript.segments, {},
                                [](const auto& one) { return one.time.start; }))
        observer.warning(
            file +
            R"(: segments are put in the order of their times; to move one, change its "start" and "end")");
    find_changed_names(root, file, transcript, observer);
    for (const JsonNode& gap : root.list("gaps"))
        transcript.gaps.push_back({gap.time(), gap.text("reason"), gap.text("speaker")});
    follow_edits(transcript);
    for (const Transcript::Segment& segment : transcript.segments) {
        transcript.timed_words = transcript.timed_words || !segment.words.empty();
        transcript.duration = std::max(transcript.duration, segment.time.end);
    }
    if (root.has("transcription")) {
        if (root.has("result")) transcript.language = root.child("result").text("language");
    } else {
        transcript.model = root.text("model");
        transcript.language = code_of_language(root.text("language"));
    }
    transcript.source = root.text("source");
    if (root.has("track"))
        transcript.track = static_cast<std::size_t>(std::clamp(root.number("track"), 0.0, 1e6));
    transcript.has_split_channels = root.text("channels") == "split";
    transcript.precision = root.precision();
    transcript.gate = root.text("vad");
    transcript.task = root.text("task") == "translate" ? Task::translate : Task::transcribe;
    if (root.has("timing")) transcript.timed_words = root.text("timing") == "word";
    if (root.has("unspoken")) transcript.unspoken.emplace();
    for (const JsonNode& passage : root.list("unspoken"))
        transcript.unspoken->push_back({passage.position("at"), passage.required_text("text")});
    if (root.has("duration")) transcript.duration = root.position("duration");
    leave_gaps_for_names(transcript.edited_out_at, transcript);
    transcript.put_in_order();
    return transcript;
}

void add_event(const JsonNode& event, std::vector<LiveEvent>& events) {
    const std::string type = event.required_text("type");
    const std::string speaker = event.text("speaker");
    if (type == "listening") {
        event.check_version(events_version);
        events.emplace_back(ListeningEvent{{},
                                           event.text("model"),
                                           event.precision(),
                                           event.text("vad"),
                                           event.text("timing") != "segment"});
    } else if (type == "commit") {
        auto words = event.words();
        // The text is what a person would correct.
        if (words.empty() || (event.has("text") && text_of(words) != event.text("text")))
            words = {{event.required_text("text"), event.time(), 1, {}}};
        const bool names_person = std::ranges::count(event.keys(), "source") > 0;
        events.emplace_back(CommitEvent{names_person ? event.text("source") : speaker, 0,
                                        event.text("language"), std::move(words), true,
                                        event.text("model"), names_person ? speaker : ""});
    } else if (type == "end") {
        events.emplace_back(EndEvent{speaker, 0, event.time()});
    } else if (type == "gap") {
        events.emplace_back(GapEvent{speaker, event.time(), event.text("reason")});
    }
}

/// Only the text of each commit is read.
void tell_of_edits_to_events(std::string_view text, const std::string& file, Observer& observer) {
    static const Keys of_event{"type",     "version",   "device", "sample_rate", "sources",
                               "model",    "precision", "vad",    "timing",      "text",
                               "speaker",  "start",     "end",    "reason",      "utterance",
                               "language", "words",     "source"};
    AddedKeys added;
    bool is_told = false;
    for (const std::string& line : lines_of(text)) {
        if (!nlohmann::json::accept(line)) continue;
        const nlohmann::json value = JsonNode::parse(line, file);
        const JsonNode event(value, file, "an event");
        added.look_at(event, of_event);
        const auto is_anothers = [&](const JsonNode& word) {
            return word.has("speaker") && word.text("speaker") != event.text("speaker");
        };
        if (event.text("type") != "commit" || !event.has("words") || !event.has("text") ||
            (text_of(event.words()) == event.text("text") &&
             std::ranges::none_of(event.list("words"), is_anothers)) ||
            std::exchange(is_told, true))
            continue;
        observer.warning(fmt::format(
            R"({}: the "text" and "speaker" of each commit are used, and replace what differs in its "words" (first at {}); edit only there)",
            file, clock_text(to_seconds(event.time().start))));
    }
    added.tell(file, observer);
}

/// By its first line.
bool looks_like_events(std::string_view text, const std::string& file) {
    const std::string_view first = trim(text).substr(0, trim(text).find_first_of("\r\n"));
    if (first.find("\"type\"") == std::string_view::npos || !nlohmann::json::accept(first))
        return false;
    const nlohmann::json value = JsonNode::parse(first, file);
    return value.contains("type") && !value.contains("segments");
}

Transcript from_events(std::string_view text, const std::string& file, Observer& observer) {
    TranscriptBuilder builder;
    for (const LiveEvent& event : parse_events(text, file)) builder.add(event);
    tell_of_edits_to_events(text, file, observer);
    Transcript transcript = builder.transcript();
    transcript.source = file;
    for (const auto& segment : transcript.segments)
        transcript.duration = std::max(transcript.duration, segment.time.end);
    return transcript;
}

}  // namespace

std::vector<LiveEvent> parse_events(std::string_view text, const std::string& file) {
    std::vector<LiveEvent> events;
    const auto lines = lines_of(text);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!nlohmann::json::accept(lines[i])) {
            // The session may have been killed as it wrote.
            if (i + 1 == lines.size() && !text.ends_with('\n')) break;
            fail("{}: event {} is not JSON; correct it or remove it", file, i + 1);
        }
        add_event({JsonNode::parse(lines[i], file), file, fmt::format("event {}", i + 1)}, events);
    }
    return events;
}

Transcript read_transcript(const std::string& path) {
    return parse_transcript(read_text_file(path, largest_transcript_file),
                            path == "-" ? "standard input" : path, Observer::nobody());
}

Transcript parse_transcript(std::string_view text, const std::string& file, Observer& observer) {
    if (trim(text).empty()) fail("{} is empty; give a transcript in JSON", file);
    try {
        if (looks_like_events(text, file)) return from_events(text, file, observer);
        return from_document({JsonNode::parse(text, file), file, ""}, file, observer);
    } catch (const nlohmann::json::parse_error& error) {
        const std::string_view before = text.substr(0, error.byte);
        fail("{} is not one JSON transcript in UTF-8, at line {}; correct it, or make it again",
             file, 1 + std::count(before.begin(), before.end() - (before.empty() ? 0 : 1), '\n'));
    } catch (const nlohmann::json::out_of_range&) {
        fail("{} holds a number that is too large; correct it", file);
    }
}

}  // namespace earful
