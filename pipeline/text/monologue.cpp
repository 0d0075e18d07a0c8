#include "pipeline/text/monologue.h"

#include <fmt/format.h>

#include <map>

#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

/// Time stamps, notes, fillers and the marks of turns. The first is a time as it is copied from
/// YouTube, with words for screen readers that may run into the speech.
constexpr std::string_view aside_pattern =
    R"((?m)^\d\d?:\d\d(?::\d\d)?(?:\s*(?:1 (?:hour|minute|second)|\d+ (?:hour|minute|second)s)(?:, )?)+)"
    R"(|(?:^\h{0,9}|(?<=[\])] ))\p{Lu}[\p{L}\d .]{0,30}:(?=\s)|(?<!\S)(?:\p{Pd}(?!\d)|>>))"
    R"(|</?\p{L}{1,6}(?:\h[^<>\n]{0,200}|/)?>|&nbsp;)"
    R"(|\[[^\[\]\n]{1,40}\]|[(<]\p{L}[\p{L} ]{2,30}[)>]|\(?\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?\b\)?)"
    R"(|(?i:,? ?\b(?:u+[hm]+|erm?|m*h?m{2,}|m*hm|(?:uh-)?huh|yeah|okay|you know)\b,?))";
/// A name with a time, anything that is joined to a time, and columns of times. These may also be
/// speech.
constexpr std::string_view heading_pattern =
    R"((?m)^[^\n:]{1,60}?\h+[(\[]?\d\d?:\d\d(?::\d\d)?[)\]]?(?::(?=\s)|\h*$))"
    R"(|^[(\[]?\d\d?:\d\d(?::\d\d)?[)\]]?\h+\p{Lu}[^\n.,?!]{0,40}$)"
    R"(|^[\d:;.,]{8,12}\h*-+>?\h*[\d:;.,]{8,12}\h*\n\p{Lu}[^\n.,?!]{0,40}$)"
    R"(|(?<!\S)[^\s\w]{0,3}\d\d?:\d\d\S{0,200}|^[\d.]{1,12}\t[\d.]{1,12}\t)";

/// The whole text without asides. Where dashes or labels mark turns, also every other turn.
std::vector<Monologue> without(const Pattern& aside, const Document& document) {
    static const Pattern turn(R"(^(?:\p{Pd}|>>)|:$|\p{L}.*\d:\d\d|\d:\d\d.*\p{Lu})");
    const std::string& text = document.text();
    std::vector<TextSpan> asides = aside.find_all(text);
    if (asides.empty()) return {};
    asides.push_back({text.size(), text.size()});
    std::vector<Monologue> all(3);
    std::size_t turns = 0;
    for (std::size_t done = 0; const TextSpan span : asides) {
        const TextSpan around{std::exchange(done, span.to), span.from};
        if (const std::string_view words = trim(around.in(text)); !words.empty()) {
            const std::size_t from = around.from + around.in(text).find(words.front());
            for (Monologue* one : {all.data(), &all[1 + turns % 2]}) {
                one->append(document, {from, from + words.size()});
                one->text += ' ';  // The patterns for addresses take only one.
            }
        }
        if (turn.is_in(span.in(text))) ++turns;
    }
    if (turns < 2) all.resize(1);
    return all;
}

std::vector<Monologue> without_asides(const Document& document) {
    static const Pattern aside(aside_pattern);
    static const Pattern heading(heading_pattern);
    static const Pattern either(fmt::format("{}|{}", heading_pattern, aside_pattern));
    std::vector<Monologue> all = without(aside, document);
    if (heading.is_in(document.text()))
        std::ranges::move(without(either, document), std::back_inserter(all));
    return all;
}

}  // namespace

void Monologue::append(const Document& document, TextSpan span) {
    pieces.push_back({text.size(), span});
    text += span.in(document.text());
}

std::vector<TextSpan> Monologue::in_document(TextSpan span) const {
    static const Pattern words(R"((?s)[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?)");
    std::vector<TextSpan> spans;
    for (auto piece = std::ranges::upper_bound(pieces, span.from, {}, &Piece::from) - 1;
         piece != pieces.end() && piece->from < span.to; ++piece) {
        const std::size_t from = std::max(span.from, piece->from);
        const std::size_t to =
            std::min(span.to, piece->from + piece->source.to - piece->source.from);
        const std::size_t start = piece->source.from + from - piece->from;
        for (const TextSpan found : words.find_all(TextSpan{from, to}.in(text)))
            spans.push_back({start + found.from, start + found.to});
    }
    return spans;
}

std::vector<Monologue> interrupted_speech(const Document& document) {
    constexpr Samples longest_interruption = milliseconds(5000);
    if (document.transcript() == nullptr) return without_asides(document);
    struct Latest {
        std::size_t monologue = 0;
        Samples end = 0;
    };
    std::vector<Monologue> all;
    std::map<std::string, Latest> speakers;
    for (std::size_t index = 0;
         const Transcript::Segment& segment : document.transcript()->segments) {
        const auto [entry, is_new] = speakers.try_emplace(segment.speaker);
        Latest& latest = entry->second;
        if (is_new || segment.time.start - latest.end > longest_interruption) {
            latest.monologue = all.size();
            all.emplace_back();
        }
        latest.end = segment.time.end;
        all[latest.monologue].append(document, document.span_of_segment(index++));
    }
    std::erase_if(all, [](const Monologue& one) {
        return one.pieces.back().source.to - one.pieces.front().source.from == one.text.size();
    });
    std::ranges::move(without_asides(document), std::back_inserter(all));
    return all;
}

}  // namespace earful
