#include "pipeline/dataset/examples.h"

#include <algorithm>

#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr Samples padding = milliseconds(200);
constexpr Samples longest_inner_pause = milliseconds(1500);
constexpr Samples clean_pause = milliseconds(150);

/// A word, or a whole segment where words have no times.
struct Grain {
    Word word;
    const Transcript::Segment* segment = nullptr;
    Interval padded{};
    bool is_usable = true;
};

using Grains = std::span<const Grain>;

std::vector<Grain> grains_of(const Transcript& transcript) {
    static const Pattern note(R"([\[(][^\[\]()]*+[\])]|[♪♫])");
    std::vector<Grain> all;
    for (const Transcript::Segment& segment : transcript.segments) {
        // A redaction, or a note such as "[laughs]", is not what is said.
        const bool has_note = note.is_in(segment.text);
        for (const Word& word : segment.words.empty()
                                    ? std::vector<Word>{{segment.text, segment.time, 1, {}}}
                                    : segment.words)
            all.push_back({word, &segment, {}, !has_note});
    }
    for (const Transcript::Gap& gap : transcript.gaps)
        all.push_back({{"", gap.time, 0, {}}, nullptr, {}, false});
    std::ranges::stable_sort(all, {}, [](const Grain& one) { return one.word.time.start; });
    for (Grain* latest = nullptr; Grain & grain : all) {
        const Interval time = grain.word.time;
        grain.padded = {std::max<Samples>(0, time.start - padding),
                        std::max(time.end, std::min(time.end + padding, transcript.duration))};
        if (latest != nullptr) {
            const Samples middle = (latest->word.time.end + time.start) / 2;
            grain.padded.start = std::clamp(middle, grain.padded.start, time.start);
            latest->padded.end = std::clamp(middle, latest->word.time.end, latest->padded.end);
            if (latest->word.time.end > time.start + overlap_slack)
                latest->is_usable = grain.is_usable = false;
        }
        if (latest == nullptr || time.end >= latest->word.time.end) latest = &grain;
    }
    return all;
}

Samples pause_before(Grains grains, std::size_t at) {
    return grains[at].word.time.start - grains[at - 1].word.time.end;
}

bool may_share(Grains grains, std::size_t at) {
    return grains[at].is_usable && grains[at].segment->speaker == grains[at - 1].segment->speaker &&
           grains[at].segment->language == grains[at - 1].segment->language &&
           pause_before(grains, at) < longest_inner_pause;
}

/// Negative at the end of a sentence with a pause, so that those are all taken.
double cost_of_cut(Grains grains, std::size_t at) {
    if (at == 0 || at == grains.size()) return 0;
    const std::string& text = grains[at - 1].word.text;
    const double wording = ends_sentence(text) ? -1 : 3 - (ends_clause(text) ? 2 : 0);
    return wording + (pause_before(grains, at) < clean_pause ? 3 : 0);
}

Example example_of(Grains grains) {
    Example example{{grains.front().padded.start, grains.back().padded.end},
                    "",
                    grains.front().segment->speaker,
                    grains.front().segment->language,
                    1};
    for (const Grain& grain : grains) {
        example.text += grain.word.text;
        example.confidence = std::min(example.confidence, grain.word.probability);
    }
    example.text = normalised(example.text);
    return example;
}

}  // namespace

Examples examples_in(const Transcript& transcript, const ExampleLimits& limits) {
    constexpr double cost_of_leaving_out = 20;
    const std::vector<Grain> grains = grains_of(transcript);
    // The least cost from each grain on, and the size of the example that starts there, if any.
    std::vector<double> costs(grains.size() + 1);
    std::vector<std::size_t> sizes(grains.size());
    for (std::size_t first = grains.size(); first-- > 0;) {
        costs[first] = costs[first + 1] + cost_of_leaving_out;
        for (std::size_t end = first + 1; grains[first].is_usable && end <= grains.size(); ++end) {
            const Samples length = grains[end - 1].padded.end - grains[first].padded.start;
            if (length > limits.longest || (end > first + 1 && !may_share(grains, end - 1))) break;
            const double cost = cost_of_cut(grains, end) + costs[end];
            if (length < limits.shortest || cost >= costs[first]) continue;
            costs[first] = cost;
            sizes[first] = end - first;
        }
    }
    Examples examples;
    for (std::size_t first = 0; first < grains.size();
         first += std::max<std::size_t>(1, sizes[first])) {
        if (sizes[first] > 0) {
            examples.kept.push_back(example_of(Grains(grains).subspan(first, sizes[first])));
        } else if (grains[first].segment != nullptr) {
            examples.left_out += grains[first].word.time.length();
        }
    }
    return examples;
}

}  // namespace earful
