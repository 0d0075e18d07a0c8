#include "pipeline/transcript/formats/subtitle_reader.h"

#include <charconv>

#include "pipeline/transcript/formats/captions.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::size_t opening_length = 200;

/// A line that starts with a time and holds an arrow, even a mistyped one, or two times alone.
bool is_timing(std::string_view line) {
    static const Pattern timing(
        R"(^-?[0-9]{1,9}:[0-9:.,; ]{2,30}(?:[-–—=]{1,4} ?>|→)|^[0-9]+:[0-9:]+[.,][0-9]+\W+[0-9]+:[0-9:.,]+$|^\S{0,30} ?--> ?[0-9]+:)");
    return timing.is_in(line);
}

std::optional<int> number_in(std::string_view text) {
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() && value >= 0
               ? std::optional(value)
               : std::nullopt;
}

/// [hours:]minutes:seconds, and three digits after a dot or a comma if there is one.
std::optional<Samples> time_in(std::string_view text) {
    static const Pattern form(R"(^(?:[0-9]{1,4}:)?[0-5]?[0-9]:[0-5][0-9](?:[.,][0-9]{3})?$)");
    if (!form.is_in(text)) return std::nullopt;
    const std::size_t mark = text.find_first_of(".,");
    std::int64_t seconds = 0;
    for (const std::string& part : split(text.substr(0, mark), ':'))
        seconds = 60 * seconds + *number_in(part);
    return milliseconds(1000 * seconds +
                        (mark == std::string_view::npos ? 0 : *number_in(text.substr(mark + 1))));
}

/// Where files were joined, the next one's byte-order mark may follow text with no line end.
std::string with_joins_opened(std::string_view text) {
    static const Pattern join(R"(\x{FEFF}(?=WEBVTT|[0-9]+ *\n+[0-9]+:))");
    static const Pattern mark(R"(\x{FEFF})");
    return mark.replaced(join.replaced(text, [](auto) { return "\n\n"; }), [](auto) { return ""; });
}

class Parser {
public:
    Parser(std::string_view text, const std::string& file, Observer& observer)
        : file_(file), observer_(observer), is_vtt_(trim(text).starts_with("WEBVTT")) {
        for (std::size_t from = 0; from <= text.size();) {
            const std::size_t to = std::min(text.find('\n', from), text.size());
            const std::string_view line = TextSpan{std::exchange(from, to + 1), to}.in(text);
            lines_.emplace_back(trim(normalised(line)));
            is_indented_.push_back(line.starts_with(' '));
        }
    }

    Transcript parse() {
        for (index_ = 0; index_ < lines_.size(); ++index_) take(lines_[index_]);
        join_cut_words();
        for (Caption& caption : captions_) caption.lines = lines_in_cue(caption.markup);
        Transcript transcript;
        transcript.segments = speech_in(std::move(captions_), file_, observer_);
        if (transcript.segments.empty())
            fail("{} is empty, or has no cue with any text; check that it is the right file",
                 file_);
        for (const Transcript::Segment& segment : transcript.segments)
            transcript.duration = std::max(transcript.duration, segment.time.end);
        transcript.put_in_order();
        return transcript;
    }

private:
    void take(const std::string& line) {
        static const Pattern remark(R"(^(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$))");
        const bool starts_block = index_ == 0 || lines_[index_ - 1].empty();
        const bool opens_file = index_ > 0 && line.starts_with("WEBVTT");
        if (starts_block || opens_file) in_remark_ = opens_file || (is_vtt_ && remark.is_in(line));
        opens_part_ = opens_part_ || opens_file;
        if (is_timing(line)) return start_cue(line);
        if (line.empty() || in_remark_ || names_next_cue(line, starts_block)) return;
        if (captions_.empty()) refuse("comes before any cue's times; remove it, or give it times");
        // YouTube starts a cue with a line of one space.
        if (starts_block && number_in(line) && !(is_vtt_ && captions_.back().markup.empty()))
            refuse("starts a cue that has no times; give it some, or remove it");
        if (captions_.back().markup.empty())
            raw_.back().text = (is_indented_[index_] ? " " : "") + line;
        captions_.back().markup += line + '\n';
    }

    void join_cut_words() {
        std::vector<Caption> whole;
        const std::vector<bool> continues = find_cut_words(raw_);
        for (std::size_t i = 0; i < captions_.size(); ++i) {
            if (!continues[i]) {
                whole.push_back(std::move(captions_[i]));
                continue;
            }
            whole.back().markup.pop_back();
            whole.back().markup += captions_[i].markup;
            whole.back().time.end = std::max(whole.back().time.end, captions_[i].time.end);
        }
        captions_ = std::move(whole);
    }

    bool names_next_cue(const std::string& line, bool starts_block) {
        std::size_t next = index_ + 1;
        const auto number = number_in(line);
        // An editor that doubles line ends puts a blank line after a number too.
        if (starts_block && number && next < lines_.size() && lines_[next].empty() &&
            (!is_vtt_ || captions_.empty() || number_))
            ++next;
        if (next >= lines_.size() || !is_timing(lines_[next])) return false;
        const bool restarts = number == 1 && number_;
        if (!starts_block && number && number_ && !restarts && *number - 1 != *number_)
            refuse("may be a cue's number or its text; put a blank line between the cues");
        if (starts_block ? !is_vtt_ && !number : !number || !number_) return false;
        static const Pattern prose(R"(\p{L}[,.]? \p{L}|\p{L}[.?!]$)");
        if (prose.is_in(line) && !std::exchange(has_told_of_names_, true))
            observer_.warning(fmt::format(
                "{}: line {} stands above a cue's times, so it is the cue's name and is left out, "
                "as are any others there; put text below the times",
                file_, index_ + 1));
        opens_part_ = opens_part_ || restarts;
        number_ = number;
        return true;
    }

    void start_cue(std::string_view line) {
        const std::size_t arrow = line.find("-->");
        const std::string_view rest =
            arrow == std::string_view::npos ? "" : trim(line.substr(arrow + 3));
        const auto start = time_in(trim(line.substr(0, arrow)));
        const auto end = time_in(rest.substr(0, rest.find(' ')));
        if (!start || !end)
            refuse("has times that cannot be read; write them as 00:01:02,500 --> 00:01:04,000");
        if (*end < *start) refuse("ends before it starts; correct its times");
        if (std::exchange(opens_part_, false)) start_part(*start);
        captions_.push_back({{*start + delay_, *end + delay_}, ""});
        raw_.push_back({captions_.back().time, ""});
        in_remark_ = false;
    }

    /// Of files that were joined. Sorting by time would shuffle their sentences together.
    void start_part(Samples start) {
        delay_ =
            !captions_.empty() && start < captions_.back().time.end ? captions_.back().time.end : 0;
        if (delay_ > 0)
            observer_.warning(fmt::format(
                "{}: another file starts at line {}, with its own clock; its cues now follow the "
                "others, {} later",
                file_, index_ + 1, clock_text(to_seconds(delay_))));
    }

    [[noreturn]] void refuse(std::string_view fault) const {
        fail("{}: line {} {}", file_, index_ + 1, fault);
    }

    const std::string& file_;
    Observer& observer_;
    bool is_vtt_;
    std::vector<std::string> lines_;  ///< Trimmed.
    std::vector<bool> is_indented_;
    std::size_t index_ = 0;
    bool in_remark_ = false;
    bool opens_part_ = false;
    bool has_told_of_names_ = false;
    Samples delay_ = 0;
    std::optional<int> number_;  ///< Of the latest cue.
    std::vector<Caption> captions_;
    std::vector<RawText> raw_;  ///< The first line of each.
};

}  // namespace

bool looks_like_subtitles(std::string_view text) {
    const auto lines = split(valid_utf8(trim(text).substr(0, opening_length)), '\n');
    if (lines.empty()) return false;
    const bool is_numbered = lines.size() > 1 && number_in(trim(lines[0]));
    return lines[0].starts_with("WEBVTT") || is_timing(trim(lines[is_numbered ? 1 : 0]));
}

Transcript parse_subtitles(std::string_view text, const std::string& file, Observer& observer) {
    return Parser(with_joins_opened(without_colours(text)), file, observer).parse();
}

}  // namespace earful
