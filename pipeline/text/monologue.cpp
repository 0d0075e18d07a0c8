#include "pipeline/text/monologue.h"

#include <map>

namespace earful {

std::vector<TextSpan> Monologue::in_document(TextSpan span) const {
    std::vector<TextSpan> spans;
    for (auto piece = std::ranges::upper_bound(pieces, span.from, {}, &Piece::from) - 1;
         piece != pieces.end() && piece->from < span.to; ++piece) {
        const std::size_t from = text.find_first_not_of(' ', std::max(span.from, piece->from));
        const std::size_t to =
            std::min(span.to, piece->from + piece->source.to - piece->source.from);
        if (from < to)
            spans.push_back(
                {piece->source.from + from - piece->from, piece->source.from + to - piece->from});
    }
    return spans;
}

std::vector<Monologue> interrupted_speech(const Document& document) {
    constexpr Samples longest_interruption = milliseconds(5000);
    if (document.transcript() == nullptr) return {};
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
        Monologue& own = all[latest.monologue];
        own.pieces.push_back({own.text.size(), document.span_of_segment(index++)});
        own.text += own.pieces.back().source.in(document.text());
    }
    std::erase_if(all, [](const Monologue& one) {
        return one.pieces.back().source.to - one.pieces.front().source.from == one.text.size();
    });
    return all;
}

}  // namespace earful
