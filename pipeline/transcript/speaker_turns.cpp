#include "pipeline/transcript/speaker_turns.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

/// What a word would cost under each speaker that is heard near it. Any other costs 1.
using Misfits = std::map<std::string_view, double>;

/// Finds the turns around times that mostly come in order.
class TurnIndex {
public:
    explicit TurnIndex(std::span<const SpeakerTurn> turns) : turns_(turns) {
        for (Samples reach = 0; const SpeakerTurn& turn : turns)
            reaches_.push_back(reach = std::max(reach, turn.time.end));
    }

    /// Cover counts most. Where there is none, nearness decides.
    Misfits misfits_at(Interval time) const {
        time.end = std::max(time.end, time.start + milliseconds(40));
        auto index = static_cast<std::size_t>(std::ranges::upper_bound(reaches_, time.start) -
                                              reaches_.begin());
        Misfits misfits;
        for (index -= std::min<std::size_t>(index, 2); index < turns_.size(); ++index) {
            const Interval turn = turns_[index].time;
            const double apart =
                to_seconds(std::max({turn.start - time.end, time.start - turn.end, Samples{0}}));
            const double cover = static_cast<double>(overlap_of(time, turn).length()) /
                                 static_cast<double>(time.length());
            double& misfit = misfits.try_emplace(turns_[index].speaker, 1).first->second;
            misfit = std::max(0.0, std::min(misfit, 1 - 0.2 / (1 + 10 * apart)) - 0.8 * cover);
            if (turn.start >= time.end) break;
        }
        return misfits;
    }

private:
    std::span<const SpeakerTurn> turns_;
    std::vector<Samples> reaches_;  ///< The latest end so far.
};

/// In words that are wholly under the wrong speaker.
double cost_of_change(const Word& before, const Word& after) {
    const Samples pause = after.time.start - before.time.end;
    if (ends_sentence(before.text) || pause >= milliseconds(1000)) return 0.02;
    return ends_clause(before.text) || pause >= milliseconds(300) ? 0.6 : 1.6;
}

/// A segment without word times counts as one word.
std::vector<Word> units_in(const Transcript::Segment& segment) {
    return segment.words.empty() ? std::vector<Word>{{segment.text, segment.time, 1, {}}}
                                 : segment.words;
}

/// `speakers` has one for each of the segment's units.
void add_divided(Transcript::Segment segment, std::span<const std::string> speakers,
                 std::vector<Transcript::Segment>& all) {
    segment.speaker = speakers.front();
    if (std::ranges::count(speakers, segment.speaker) == std::ssize(speakers))
        return all.push_back(std::move(segment));
    for (std::size_t i = 0; i < speakers.size(); ++i) {
        const Word& word = segment.words[i];
        if (i == 0 || speakers[i] != speakers[i - 1])
            all.push_back({word.time, "", segment.language, {}, speakers[i], segment.model});
        all.back().time.end = word.time.end;
        all.back().text += word.text;
        all.back().words.push_back(word);
    }
}

void label_source(const Transcript& heard, const std::string& source,
                  std::span<const SpeakerTurn> turns, Transcript& labelled) {
    std::vector<Word> units;
    for (const Transcript::Segment& segment : heard.segments) {
        if (segment.speaker == source)
            std::ranges::move(units_in(segment), std::back_inserter(units));
    }
    const std::vector<std::string> speakers = speakers_of(units, turns);
    for (std::size_t done = 0; const Transcript::Segment& segment : heard.segments) {
        if (segment.speaker != source) continue;
        const std::size_t count = std::max<std::size_t>(1, segment.words.size());
        add_divided(segment, std::span(speakers).subspan(done, count), labelled.segments);
        done += count;
    }
    const TurnIndex index(turns);
    for (Transcript::Gap gap : heard.gaps) {
        if (gap.speaker != source) continue;
        const Misfits misfits = index.misfits_at(gap.time);
        const auto best = std::ranges::min_element(misfits, {}, &Misfits::value_type::second);
        gap.speaker = best->second < 0.6 && gap.reason != gap_reason::noise ? best->first : "";
        labelled.gaps.push_back(std::move(gap));
    }
}

/// A speaker who has no words leaves no hole among the numbers.
void renumber(Transcript& transcript) {
    std::map<std::string, std::string> numbers;
    for (Transcript::Segment& segment : transcript.segments) {
        if (is_numbered_speaker(segment.speaker))
            segment.speaker = numbers.emplace(segment.speaker, numbered_speaker(numbers.size() + 1))
                                  .first->second;
    }
    for (Transcript::Gap& gap : transcript.gaps) {
        if (is_numbered_speaker(gap.speaker)) gap.speaker = numbers[gap.speaker];
    }
}

}  // namespace

std::string numbered_speaker(std::size_t number) {
    return fmt::format("Speaker {}", number);
}

bool is_numbered_speaker(const std::string& speaker) {
    static const Pattern numbered("^Speaker [0-9]{1,3}$");
    return numbered.is_in(valid_utf8(speaker));
}

std::vector<SpeakerTurn> smoothed(std::span<const SpeakerTurn> turns) {
    std::vector<SpeakerTurn> joined;
    std::map<std::string, std::size_t> latest;
    for (const SpeakerTurn& turn : turns) {
        const auto last = latest.find(turn.speaker);
        if (last != latest.end() &&
            turn.time.start - joined[last->second].time.end < milliseconds(500)) {
            Samples& end = joined[last->second].time.end;
            end = std::max(end, turn.time.end);
        } else {
            latest[turn.speaker] = joined.size();
            joined.push_back(turn);
        }
    }
    std::erase_if(joined,
                  [](const SpeakerTurn& turn) { return turn.time.length() < milliseconds(100); });
    return joined;
}

// Viterbi's search. A path that stays is kept as a run, so memory follows the changes of speaker.
std::vector<std::string> speakers_of(std::span<const Word> words,
                                     std::span<const SpeakerTurn> turns) {
    struct Run {
        std::string_view speaker;
        std::size_t first;
        std::size_t before;  ///< The run that it follows.
    };
    struct Path {
        double cost;
        std::size_t run;
    };
    if (turns.empty()) return {};
    const TurnIndex index(turns);
    std::vector<Run> runs{{"", 0, 0}};
    std::map<std::string_view, Path> paths;
    Path best{0, 0};
    for (std::size_t i = 0; i < words.size(); ++i) {
        const Misfits misfits = index.misfits_at(words[i].time);
        const double changed = best.cost + (i == 0 ? 0 : cost_of_change(words[i - 1], words[i]));
        std::erase_if(paths, [&](const auto& path) { return path.second.cost > changed; });
        for (const auto& [speaker, misfit] : misfits) {
            if (paths.try_emplace(speaker, Path{changed, runs.size()}).second)
                runs.push_back({speaker, i, best.run});
        }
        for (auto& [speaker, path] : paths)
            path.cost += misfits.contains(speaker) ? misfits.at(speaker) : 1;
        best = std::ranges::min_element(paths, {}, [](const auto& path) {
                   return path.second.cost;
               })->second;
    }
    std::vector<std::string> speakers(words.size());
    for (std::size_t i = words.size(), run = best.run; i-- > 0;) {
        speakers[i] = runs[run].speaker;
        if (runs[run].first == i) run = runs[run].before;
    }
    return speakers;
}

void label_speakers(Transcript& transcript, std::span<const SpeakerTurn> turns) {
    std::map<std::string, std::vector<SpeakerTurn>> by_source;
    std::set<std::string> speakers;
    for (const SpeakerTurn& turn : turns) {
        by_source[turn.source].push_back(turn);
        speakers.insert(turn.speaker);
    }
    // Words may be heard where no turn was.
    for (const Transcript::Segment& segment : transcript.segments) {
        if (by_source.contains(segment.speaker)) continue;
        const std::string stranger = *speakers.insert(numbered_speaker(speakers.size() + 1)).first;
        by_source[segment.speaker] = {{segment.time, stranger}};
    }
    Transcript heard;
    heard.segments = std::exchange(transcript.segments, {});
    heard.gaps = std::exchange(transcript.gaps, {});
    for (const auto& [source, own] : by_source) label_source(heard, source, own, transcript);
    for (const Transcript::Gap& gap : heard.gaps) {
        if (!by_source.contains(gap.speaker)) transcript.gaps.push_back({gap.time, gap.reason});
    }
    transcript.put_in_order();
    renumber(transcript);
}

}  // namespace earful
