#include "pipeline/formats/subtitle_reader.h"

#include <charconv>
#include <map>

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

template <class Replace>
std::string replaced(const Pattern& pattern, std::string_view text, Replace replace) {
    std::string result;
    std::size_t done = 0;
    for (const TextSpan span : pattern.find_all(text)) {
        result += TextSpan{std::exchange(done, span.to), span.from}.in(text);
        result += replace(span.in(text));
    }
    return result += text.substr(done);
}

/// `reference` is as in HTML. Of the named ones, only those that speech needs are known.
std::string character_for(std::string_view reference) {
    static const std::map<std::string_view, std::string_view> named{
        {"amp", "&"},   {"lt", "<"},     {"gt", ">"},     {"nbsp", " "},  {"quot", "\""},
        {"apos", "'"},  {"lrm", ""},     {"rlm", ""},     {"lsquo", "‘"}, {"rsquo", "’"},
        {"ldquo", "“"}, {"rdquo", "”"},  {"ndash", "–"},  {"mdash", "—"}, {"hellip", "…"},
        {"szlig", "ß"}, {"oslash", "ø"}, {"Oslash", "Ø"}, {"aelig", "æ"}, {"AElig", "Æ"}};
    static const std::map<std::string_view, char32_t> accents{
        {"grave", 0x300}, {"acute", 0x301}, {"circ", 0x302},  {"tilde", 0x303},
        {"uml", 0x308},   {"ring", 0x30A},  {"caron", 0x30C}, {"cedil", 0x327}};
    const std::string_view name = reference.substr(1, reference.size() - 2);
    if (named.contains(name)) return std::string(named.at(name));
    if (name[0] != '#')
        return accents.contains(name.substr(1)) ? name[0] + utf8_of(accents.at(name.substr(1)))
                                                : std::string(reference);
    const bool is_hex = name[1] == 'x' || name[1] == 'X';
    std::uint32_t point = 0;
    std::from_chars(name.data() + (is_hex ? 2 : 1), name.data() + name.size(), point,
                    is_hex ? 16 : 10);
    return utf8_of(point);
}

std::string unescaped(std::string_view text) {
    static const Pattern reference("&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,7});");
    return normalised(replaced(reference, text, character_for));
}

std::string without_markup(const Pattern& markup, std::string_view cue) {
    static const Pattern line_break(R"((?i:<br ?/?>)|\\N)");
    const std::string line = replaced(line_break, cue, [](auto) { return " "; });
    return unescaped(replaced(markup, line, [](auto) { return ""; }));
}

class Parser {
public:
    Parser(std::string_view text, const std::string& file)
        : file_(file), is_vtt_(trim(text).starts_with("WEBVTT")) {
        for (std::size_t from = 0; from <= text.size();) {
            const std::size_t to = std::min(text.find('\n', from), text.size());
            lines_.emplace_back(
                trim(normalised(TextSpan{std::exchange(from, to + 1), to}.in(text))));
        }
    }

    Transcript parse() {
        for (index_ = 0; index_ < lines_.size(); ++index_) take(lines_[index_]);
        end_cue();
        if (!time_ && !is_vtt_ &&
            std::ranges::any_of(lines_, [](const auto& line) { return !line.empty(); }))
            fail("{} has no cue; correct it, or name it .txt if it is plain text", file_);
        transcript_.put_in_order();
        return std::move(transcript_);
    }

private:
    void take(const std::string& line) {
        static const Pattern remark(R"(^(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$))");
        const bool starts_block = index_ == 0 || lines_[index_ - 1].empty();
        if (starts_block) in_remark_ = is_vtt_ && remark.is_in(line);
        if (is_timing(line)) return start_cue(line);
        if (line.empty() || in_remark_ || names_next_cue(line, starts_block)) return;
        if (!time_) refuse("comes before any cue's times; remove it, or give it times");
        if (starts_block && number_in(line))
            refuse("starts a cue that has no times; give it some, or remove it");
        text_ += (text_.empty() || starts_unspaced(line) ? "" : " ") + line;
    }

    bool names_next_cue(const std::string& line, bool starts_block) {
        std::size_t next = index_ + 1;
        // An editor that doubles line ends puts a blank line after a number too.
        if (starts_block && number_in(line) && next < lines_.size() && lines_[next].empty()) ++next;
        if (next >= lines_.size() || !is_timing(lines_[next])) return false;
        const auto number = number_in(line);
        if (!starts_block && number && number_ && *number - 1 != *number_)
            refuse("may be a cue's number or its text; put a blank line between the cues");
        if (starts_block ? !is_vtt_ && !number : !number || !number_) return false;
        number_ = number;
        return true;
    }

    void start_cue(std::string_view line) {
        end_cue();
        const std::size_t arrow = line.find("-->");
        const std::string_view rest =
            arrow == std::string_view::npos ? "" : trim(line.substr(arrow + 3));
        const auto start = time_in(trim(line.substr(0, arrow)));
        const auto end = time_in(rest.substr(0, rest.find(' ')));
        if (!start || !end)
            refuse("has times that cannot be read; write them as 00:01:02,500 --> 00:01:04,000");
        if (*end < *start) refuse("ends before it starts; correct its times");
        time_ = {*start, *end};
        in_remark_ = false;
    }

    void end_cue() {
        static const Pattern voice(R"(^<v(?:\.[^ >]{0,99})? \K[^>]{1,200})");
        static const Pattern vtt_markup("<[^<>]{0,300}>");
        static const Pattern srt_markup(
            R"((?i)</?(?:[bius]|font)(?: [^<>]{0,200})?>|\{\\[^{}]{0,200}\}|\x{2060})");
        const std::string cue = std::exchange(text_, {});
        const std::string plain(trim(without_markup(is_vtt_ ? vtt_markup : srt_markup, cue)));
        if (plain.empty()) return;
        const auto speakers = is_vtt_ ? voice.find_all(cue) : std::vector<TextSpan>();
        transcript_.segments.push_back(
            {*time_,
             (starts_unspaced(plain) ? "" : " ") + plain,
             "",
             {},
             speakers.empty() ? "" : unescaped(speakers.front().in(cue))});
        transcript_.duration = std::max(transcript_.duration, time_->end);
    }

    [[noreturn]] void refuse(std::string_view fault) const {
        fail("{}: line {} {}", file_, index_ + 1, fault);
    }

    const std::string& file_;
    bool is_vtt_;
    std::vector<std::string> lines_;
    std::size_t index_ = 0;
    bool in_remark_ = false;
    // Of the latest cue.
    std::optional<int> number_;
    std::optional<Interval> time_;
    std::string text_;
    Transcript transcript_;
};

}  // namespace

bool looks_like_subtitles(std::string_view text) {
    const auto lines = split(valid_utf8(trim(text).substr(0, opening_length)), '\n');
    if (lines.empty()) return false;
    const bool is_numbered = lines.size() > 1 && number_in(trim(lines[0]));
    return lines[0].starts_with("WEBVTT") || is_timing(trim(lines[is_numbered ? 1 : 0]));
}

Transcript parse_subtitles(std::string_view text, const std::string& file) {
    return Parser(text, file).parse();
}

}  // namespace earful
