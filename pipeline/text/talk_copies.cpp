#include "pipeline/text/talk_copies.h"

#include <algorithm>
#include <map>

#include "pipeline/text/document.h"
#include "pipeline/transcript/formats/page.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/pattern.h"
#include "support/platform/file.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

/// Words that are only struck out can still be read.
Document all_in(const std::string& content) {
    static const Pattern stroke(R"((?i)</?(?:del|s|strike)>|~~|\x{336})");
    return parse_document(stroke.replaced(content, [](auto) { return ""; }), "",
                          Observer::nobody());
}

}  // namespace

std::optional<std::string> content_of(const std::filesystem::path& path, Deletions deletions) try {
    // Recordings are far too large to read for nothing. UTF-16 has zeros too, and a mark first.
    const File file(path);
    std::string start(std::min<std::uint64_t>(file.size(), 512), '\0');
    file.read_at(0, std::as_writable_bytes(std::span(start)));
    if (start.starts_with("PK\3\4") || ascii_lowercase(start).starts_with("<!doctype html"))
        return text_of_rich(read_file(path, largest_transcript_file), path.string(), deletions,
                            Observer::nobody());
    if (start.find('\0') != std::string::npos && !start.starts_with("\xFF\xFE") &&
        !start.starts_with("\xFE\xFF"))
        return std::nullopt;
    return valid_utf8(read_text_file(path.string(), largest_transcript_file));
} catch (const Error&) {
    return std::nullopt;
}

bool is_page_with_sound(const std::filesystem::path& path) try {
    // The sound comes before the text.
    const File file(path);
    return page_holds_sound(file.bytes_at(0, std::min<std::uint64_t>(file.size(), 1U << 16U)));
} catch (const Error&) {
    return false;
}

std::string said_in(const std::string& content) try {
    return all_in(content).text();
} catch (const Error&) {
    return content;
}

std::string said_with_speakers_in(const std::string& content) try {
    const Document document = all_in(content);
    const std::set<std::string> speakers = document.named_speakers();
    return document.text() + ' ' + join({speakers.begin(), speakers.end()}, " ");
} catch (const Error&) {
    return content;
}

bool may_be_same_talk(std::string_view content, std::string_view text) {
    constexpr std::size_t probes = 60;
    constexpr std::size_t length = 20;
    if (text.size() < probes * length) return true;
    std::size_t found = 0;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        if (content.find(text.substr(probe * (text.size() / probes), length)) !=
            std::string_view::npos)
            ++found;
    }
    return 10 * found >= probes;
}

TalkPrint::TalkPrint(std::string_view text) {
    const std::vector<PlainWord> all = plain_words(text);
    for (std::size_t i = 0; i + 3 < all.size(); ++i)
        runs_.insert(all[i].form + all[i + 1].form + all[i + 2].form + all[i + 3].form);
}

bool TalkPrint::is_in(const TalkPrint& other) const {
    const auto shared =
        std::ranges::count_if(runs_, [&](const auto& run) { return other.runs_.contains(run); });
    return 8 * shared > std::ssize(runs_);
}

bool has_words_beyond(const std::string& other, std::string_view text) {
    static const Pattern apparatus(
        R"(\[[^\]]{1,80}\]|\b(?:[Ss]peaker|channel) \d+|\A# .*|(?m)^\w+: |^start\tend\t.*|(?m)^[\d.]*\t[\d.]*\t|\t\w+$)");
    std::set<std::string> known;
    for (PlainWord& word : plain_words(text)) known.insert(std::move(word.form));
    return std::ranges::any_of(plain_words(apparatus.replaced(other, [](auto) { return " "; })),
                               [&](const PlainWord& word) { return !known.contains(word.form); });
}

std::vector<std::string> words_taken_out(const std::string& edited, std::string_view text) {
    static const Pattern label(R"(\[[\p{Lu}\d ]{1,80}\])");
    const auto key_of = [](const PlainWord& word, std::string_view whole) {
        const bool is_telling = (!is_common_word(word.form) && !is_filler(word.form)) ||
                                may_be_name(word.span.in(whole));
        return is_telling ? word.form : "";
    };
    std::map<std::string, int> left;
    for (const PlainWord& word : plain_words(edited)) ++left[key_of(word, edited)];
    const std::string plain = label.replaced(text, [](auto) { return " "; });
    std::vector<std::string> gone;
    for (const PlainWord& word : plain_words(plain)) {
        const std::string key = key_of(word, plain);
        if (!key.empty() && --left[key] == -1) gone.emplace_back(word.span.in(plain));
    }
    return gone;
}

}  // namespace earful
