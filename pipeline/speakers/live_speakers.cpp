#include "pipeline/speakers/live_speakers.h"

#include <ranges>

#include "pipeline/speakers/stitching.h"

namespace earful {
namespace {

/// The survey has observed all that is older than a window, and needs no audio to say who spoke.
constexpr Samples kept_audio = 3 * speakers::window_length;
constexpr Samples longest_labelled = milliseconds(6000);
constexpr Samples heard_after = milliseconds(1500);
constexpr Samples heard_before = milliseconds(1500);
constexpr float telling_seconds = 1;

}  // namespace

LiveSpeakers::LiveSpeakers(const SpeakerPlan& plan, std::vector<std::string> sources)
    : plan_(plan),
      sources_(std::move(sources)),
      recent_(sources_.size()),
      survey_(plan.networks(), sources_.size()) {}

void LiveSpeakers::hear(std::size_t source, std::span<const float> samples,
                        const Context& context) {
    Recent& recent = recent_[source];
    recent.audio.insert(recent.audio.end(), samples.begin(), samples.end());
    if (const Samples spare = std::ssize(recent.audio) - kept_audio; spare > kept_audio / 4) {
        recent.audio.erase(recent.audio.begin(), recent.audio.begin() + spare);
        recent.start += spare;
    }
    survey_.push(source, samples);
    survey_.work(context);
    // Ever more rarely, so that the time for it stays in proportion.
    if (const std::size_t count = survey_.observations().size();
        count > considered_ + considered_ / 50) {
        considered_ = count;
        reconsider();
    }
}

std::vector<CommitEvent> LiveSpeakers::label(const CommitEvent& commit, const Context& context) {
    const auto source =
        static_cast<std::size_t>(std::ranges::find(sources_, commit.speaker) - sources_.begin());
    std::string& person = recent_.at(source).person;
    std::vector<CommitEvent> parts;
    for (auto first = commit.words.begin(); first != commit.words.end();) {
        const auto last = std::find_if(first + 1, commit.words.end(), [&](const Word& word) {
            return word.time.end - first->time.start > longest_labelled;
        });
        const auto turns = turns_around(source, {first->time.start, (last - 1)->time.end}, context);
        const std::vector<std::string> people = speakers_of({first, last}, turns);
        for (std::size_t i = 0; first != last; ++first, ++i) {
            if (!people.empty()) person = people[i];
            if (person.empty()) person = numbered_speaker(numbers_ + 1);
            const bool is_alone =
                std::ranges::count(people_, source, &speakers::Cluster::lane) <= 1;
            const std::string shown =
                plan_.options().is_discreet && is_alone && is_numbered_speaker(person) ? ""
                                                                                       : person;
            if (parts.empty() || parts.back().person != shown) {
                parts.push_back(commit);
                parts.back().words.clear();
                parts.back().person = shown;
            }
            parts.back().words.push_back(*first);
        }
    }
    return parts;
}

void LiveSpeakers::settle(Transcript& transcript, const Context& context) {
    plan_.label(transcript, plan_.turns_in(survey_, sources_, context));
}

std::vector<SpeakerTurn> LiveSpeakers::turns_around(std::size_t source, Interval time,
                                                    const Context& context) {
    using namespace speakers;
    if (time.end + window_length < survey_.length(source)) return surveyed_turns(source, time);
    const Recent& recent = recent_[source];
    const Samples end = std::min(time.end + heard_after, recent.start + std::ssize(recent.audio));
    const Interval heard{std::max(recent.start, end - window_length), end};
    if (overlap_of(time, heard).length() == 0) return {};
    const auto first = static_cast<std::size_t>(
        std::max<Samples>(0, time.start - heard_before - heard.start) / frame_hop);
    const WindowAudio window{{recent.audio.begin() + (heard.start - recent.start),
                              static_cast<std::size_t>(heard.length())},
                             source,
                             0,
                             {first, window_frames}};
    const std::vector<Observation> observed = observe(plan_.networks(), {&window, 1}, context);
    for (const Cluster& remark : prints_in(observed.front().voices, source)) learn(remark);
    return turns_in(observed, heard.start);
}

std::vector<SpeakerTurn> LiveSpeakers::surveyed_turns(std::size_t source, Interval time) {
    using namespace speakers;
    std::vector<Observation> around;
    for (const Observation& one : std::views::reverse(survey_.observations())) {
        if (one.lane != source) continue;
        const Samples start = one.first_frame * frame_hop;
        if (start + window_length <= time.start) break;
        if (start < time.end) around.insert(around.begin(), one);
    }
    return turns_in(around, 0);
}

std::vector<SpeakerTurn> LiveSpeakers::turns_in(std::span<const speakers::Observation> observed,
                                                Samples origin) {
    std::vector<SpeakerTurn> turns;
    for (const speakers::Run& run : stitch(observed, people_))
        turns.push_back({{origin + run.time.start, origin + run.time.end}, name_of(run.person)});
    return turns;
}

// The survey hears of a new person only some seconds later. One remark is less to go by, so it must
// differ more.
void LiveSpeakers::learn(const speakers::Cluster& remark) {
    using namespace speakers;
    const auto nearest = std::ranges::max_element(
        people_, {}, [&](const Cluster& one) { return kinship(one, remark); });
    const bool is_first = nearest == people_.end() || nearest->lane != remark.lane;
    if (!is_first && remark.seconds < telling_seconds) return;
    const float needed = remark.seconds < 2 * telling_seconds ? other_person : related;
    const bool is_new =
        is_first || (kinship(*nearest, remark) < needed && nearest->seconds >= 2 * telling_seconds);
    if (!is_new || people_.size() >= plan_.options().most) return nearest->add(remark);
    people_.push_back(remark);
    badges_.push_back({0, survey_.length(remark.lane)});
}

void LiveSpeakers::reconsider() {
    using namespace speakers;
    constexpr Samples unsurveyed = milliseconds(20'000);
    SpeakerOptions options = plan_.options();
    options.fewest = 1;  // Some may not have spoken yet.
    std::vector<Cluster> people = find_people(survey_.observations(), options);
    const auto matches = match_up(people, people_, 0.3F);
    std::vector<Badge> badges;
    badges.reserve(people.size());
    for (const auto& match : matches) badges.push_back(match ? badges_[*match] : Badge());
    for (std::size_t i = 0; i < people_.size() && people.size() < options.most; ++i) {
        if (std::ranges::count(matches, i) > 0 ||
            badges_[i].since + unsurveyed < survey_.length(people_[i].lane))
            continue;
        people.push_back(people_[i]);
        badges.push_back(badges_[i]);
    }
    people_ = std::move(people);
    badges_ = std::move(badges);
}

std::string LiveSpeakers::name_of(std::size_t person) {
    if (std::string name = speakers::names_of(people_, plan_.known())[person]; !name.empty())
        return name;
    std::size_t& number = badges_[person].number;
    if (number == 0) number = ++numbers_;
    return numbered_speaker(number);
}

}  // namespace earful
