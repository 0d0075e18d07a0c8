#include "pipeline/text/document.h"

#include <filesystem>

#include "pipeline/text/markdown.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/rich_text.h"
#include "pipeline/transcript/formats/captions.h"
#include "pipeline/transcript/formats/subtitle_reader.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/speaker_turns.h"
#include "pipeline/transcript/written_language.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

constexpr std::uint64_t largest_text = 32U << 20U;  // About 500 hours.
constexpr std::size_t block = 256;
constexpr std::size_t language_sample = 20'000;

std::size_t count_characters(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(
        text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
}

std::string with_plain_line_ends(std::string_view content, const std::string& file) {
    std::string text;
    for (std::size_t number = 1; !content.empty(); ++number) {
        const std::string_view line = content.substr(0, content.find_first_of("\r\n"));
        if (line.find('\0') != std::string_view::npos || valid_utf8(line) != line)
            fail("{}: line {} is not UTF-8 text; save the file as UTF-8", file, number);
        content.remove_prefix(line.size());
        text += line;
        if (!content.empty()) text += '\n';
        // Converting CRLF a second time gives CR CR LF.
        if (content.starts_with("\r\r\n")) content.remove_prefix(1);
        content.remove_prefix(
            std::min<std::size_t>(content.size(), content.starts_with("\r\n") ? 2 : 1));
    }
    return text;
}

}  // namespace

Document::Document(Transcript transcript, std::string source)
    : source_(std::move(source)), transcript_(std::move(transcript)) {
    for (Transcript::Segment& segment : transcript_->segments) {
        segment.text = valid_utf8(segment.text);
        const std::size_t from = text_.size();
        text_ += text_.empty() ? trim(segment.text) : segment.text;
        segments_.push_back({from, text_.size()});
        const std::string spelt = text_of(segment.words);
        if (trim(segment.text).empty() || trim(spelt) != trim(segment.text) ||
            valid_utf8(spelt) != spelt)
            segment.words.clear();
        if (segment.words.empty() && from < text_.size())
            stretches_.push_back({segments_.back(), segment.time});
        std::erase_if(segment.words, [](const Word& word) { return trim(word.text).empty(); });
        for (std::size_t done = from; const Word& word : segment.words) {
            const std::size_t start = text_.find(trim(word.text), done);
            done = start + trim(word.text).size();
            stretches_.push_back({{start, done}, word.time});
        }
    }
    index_characters();
}

Document::Document(std::string text, std::string source)
    : source_(std::move(source)), text_(std::move(text)) {
    index_characters();
}

void Document::index_characters() {
    characters_ = {0};
    for (std::size_t from = 0; from + block <= text_.size(); from += block)
        characters_.push_back(characters_.back() +
                              count_characters(TextSpan{from, from + block}.in(text_)));
}

std::size_t Document::characters_before(std::size_t place) const {
    return characters_[place / block] +
           count_characters(TextSpan{place - place % block, place}.in(text_));
}

std::span<const Document::Stretch> Document::stretches_in(TextSpan span) const {
    const auto first = std::ranges::partition_point(
        stretches_, [&](const Stretch& one) { return one.span.to <= span.from; });
    return {first, std::partition_point(first, stretches_.end(), [&](const Stretch& one) {
                return one.span.from < span.to;
            })};
}

std::optional<Interval> Document::time_of(TextSpan span) const {
    std::optional<Interval> time;
    for (const Stretch& stretch : stretches_in(span)) {
        const Interval before = time.value_or(stretch.time);
        time = {std::min(before.start, stretch.time.start), std::max(before.end, stretch.time.end)};
    }
    return time;
}

std::optional<Interval> Document::room_around(TextSpan span) const {
    const auto time = time_of(span);
    if (!time) return std::nullopt;
    const auto own = stretches_in(span);
    const auto first = static_cast<std::size_t>(own.data() - stretches_.data());
    const std::size_t next = first + own.size();
    return Interval{std::min(time->start, first > 0 ? stretches_[first - 1].time.end : 0),
                    std::max(time->end, next < stretches_.size() ? stretches_[next].time.start
                                                                 : transcript_->duration)};
}

std::string Document::speaker_at(TextSpan span) const {
    const auto segment = std::ranges::upper_bound(segments_, span.from, {}, &TextSpan::to);
    if (segment == segments_.end()) return "";
    return transcript_->segments[static_cast<std::size_t>(segment - segments_.begin())].speaker;
}

std::set<std::string> Document::named_speakers() const {
    return named_among(transcript_ ? speakers_in(*transcript_) : speakers_labelled_in(text_));
}

std::set<std::string> named_among(std::set<std::string> speakers) {
    std::erase_if(speakers, [](const std::string& one) { return !is_named_speaker(one); });
    return speakers;
}

bool is_channel(const std::string& speaker) {
    static const Pattern channel(R"(^(?:left|right|channel [0-9]{1,2})$)");
    return !speaker.empty() && channel.is_in(valid_utf8(speaker));
}

bool is_named_speaker(const std::string& speaker) {
    return !speaker.empty() && !is_numbered_speaker(speaker) && !is_channel(speaker) &&
           speaker != "microphone" && speaker != "system";
}

bool is_text_input(const std::string& path) {
    constexpr std::array extensions{".docx", ".htm", ".html", ".json", ".jsonl",
                                    ".md",   ".srt", ".text", ".txt",  ".vtt"};
    return path == "-" || std::ranges::count(extensions, extension_of_file(path)) > 0;
}

Document read_document(const std::string& path, Observer& observer) {
    const bool may_be_large = path == "-" || !is_text_input(path) ||
                              extension_of_file(path).starts_with(".json") ||
                              extension_of_file(path).starts_with(".htm");
    Document document =
        parse_document(read_text_file(path, may_be_large ? largest_transcript_file : largest_text),
                       path, observer);
    if (document.transcript_)
        recall_names_in_paths(*document.transcript_, std::filesystem::path(path).stem().string());
    return document;
}

Document parse_document(std::string_view content, const std::string& path, Observer& observer) {
    static const Pattern json_opening(R"(^\{\s*")");
    const std::string file = path == "-" ? "standard input" : path;
    const std::string extension = extension_of_file(path);
    if (extension == ".tsv")
        fail(
            "{} is a table, which cannot be read back; give the transcript's JSON, subtitles or "
            "text",
            file);
    if (auto text = text_of_rich(content, file, Deletions::left_out, observer))
        return {*std::move(text), path};
    if (extension.starts_with(".json") ||
        json_opening.is_in(valid_utf8(trim(content).substr(0, block))))
        return {parse_transcript(content, file, observer), path};
    if (content.size() > largest_text)
        fail("{} is larger than the limit of {} bytes; divide it", file, largest_text);
    std::string text = with_plain_line_ends(content, file);
    if (extension == ".srt" || extension == ".vtt" || looks_like_subtitles(text))
        return {parse_subtitles(text, file, observer), path};
    return {std::move(text), path};
}

std::string title_in(const std::string& text) {
    static const Pattern title(R"(\A(?!\[\d++:)[^\n]{1,256}+(?=\n\n\[\d))");
    const std::vector<TextSpan> found = title.find_all(text);
    return found.empty() ? "" : std::string(found.front().in(text));
}

std::string intended_text_of(const Document& document, Observer& observer) {
    const std::string text = without_struck_words(document.text());
    return extension_of_file(document.source()) == ".md"
               ? without_markdown(text, document.source(), observer)
               : text;
}

std::string text_for_entities(const Document& document) {
    static const Pattern open_end(
        R"((?<=[\p{L}\p{N}])\n(?=\n|\p{Lu}\p{L}{0,20}+(?: \d{1,3})?:\s))");
    return open_end.replaced(document.text(), [](auto) { return "."; });
}

void warn_unless_english(const Document& document, Observer& observer) {
    static const Pattern other_script(R"([^\P{L}\p{Latin}])");
    const Transcript* transcript = document.transcript();
    if (transcript != nullptr && transcript->task == Task::translate) return;
    const std::string sample = valid_utf8(document.text().substr(0, language_sample));
    std::string language = transcript != nullptr ? transcript->language : "";
    if (language.empty()) language = written_language(sample, 2);
    if (language.empty() ? other_script.find_all(sample).size() * 2 > count_characters(sample)
                         : language != "en")
        observer.warning(document.source() +
                         " is not in English, and the model knows no other language; expect wrong "
                         "and missing results");
}

}  // namespace earful
