#include "pipeline/speakers/clustering.h"

#include <cmath>
#include <limits>
#include <map>

namespace earful::speakers {
namespace {

/// The speech at which a print is half voice and half noise.
constexpr float half_noise_seconds = 1.5F;
constexpr float least_seed_seconds = 1;
constexpr std::size_t largest_pool = 256;
constexpr float never = -std::numeric_limits<float>::infinity();

float reliability(const Cluster& cluster) {
    return std::sqrt(cluster.seconds / (cluster.seconds + half_noise_seconds));
}

/// Less for two lanes, so that those are joined last.
float cosine_of(const Cluster& a, const Cluster& b) {
    const float lengths = std::sqrt(likeness(a.sum, a.sum) * likeness(b.sum, b.sum));
    return likeness(a.sum, b.sum) / lengths - (a.lane == b.lane ? 0.0F : 100.0F);
}

/// Joins the pair with the highest score, again and again, until `fewest` are left or every score
/// is `never`.
template <class Score>
void merge_best(std::vector<Cluster>& clusters, std::size_t fewest, Score score) {
    const std::size_t size = clusters.size();
    std::vector<float> scores(size * size, never);  // [later, earlier]
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < i; ++j) scores[i * size + j] = score(clusters[i], clusters[j]);
    }
    for (std::size_t left = size; left > fewest; --left) {
        const auto best =
            static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
        if (scores[best] == never) break;
        const std::size_t gone = best / size;
        const std::size_t kept = best % size;
        clusters[kept].add(clusters[gone]);
        clusters[gone].seconds = 0;
        for (std::size_t i = 0; i < size; ++i) {
            scores[std::max(i, gone) * size + std::min(i, gone)] = never;
            if (i != kept && clusters[i].seconds > 0)
                scores[std::max(i, kept) * size + std::min(i, kept)] =
                    score(clusters[i], clusters[kept]);
        }
    }
    std::erase_if(clusters, [](const Cluster& cluster) { return cluster.seconds == 0; });
}

/// The prints that are long enough to tell, with the likest joined if they are many. A lane that
/// has none gives its longest.
std::vector<Cluster> pool_of(std::span<const Observation> observations) {
    std::vector<Cluster> pool;
    std::map<std::size_t, Cluster> longest;
    for (const Observation& observation : observations) {
        for (const Cluster& seed : prints_in(observation.voices, observation.lane)) {
            if (Cluster& best = longest[seed.lane]; seed.seconds > best.seconds) best = seed;
            if (seed.seconds >= least_seed_seconds) pool.push_back(seed);
            if (pool.size() == largest_pool) merge_best(pool, largest_pool / 2, cosine_of);
        }
    }
    for (const auto& [lane, seed] : longest) {
        if (seed.seconds < least_seed_seconds) pool.push_back(seed);
    }
    return pool;
}

/// Noise that recurs, as in a speaker's every "okay", does not cancel however much there is of it.
/// So this also corrects each print by itself, and gives the higher figure.
float lenient_kinship(const Cluster& a, const Cluster& b) {
    const float by_prints = likeness(a.sum, b.sum) / (a.voiced * b.voiced);
    return a.lane == b.lane ? std::max(kinship(a, b), by_prints) : kinship(a, b);
}

/// Laughs, coughs and people who talk at once make small clusters, and the more of them the longer
/// the recording is. So a small one stays only if it is like nobody else. One that is
/// related to a much heavier one is that person, shouting or whispering. Heaviest first.
std::vector<Cluster> without_scraps(std::vector<Cluster> clusters, std::size_t fewest) {
    constexpr float least_seconds = 1.5F;
    constexpr float longest_scrap = 30;
    std::ranges::stable_sort(clusters, std::greater(), &Cluster::seconds);
    float total = 0;
    for (const Cluster& cluster : clusters) total += cluster.seconds;
    const float ample = std::max(std::clamp(total / 50, 3.0F, longest_scrap), total / 200);
    std::vector<Cluster> kept;
    for (const Cluster& cluster : clusters) {
        const bool is_small = cluster.seconds < total / 50;
        const auto is_like = [&](const Cluster& other, float least) {
            return (is_small ? lenient_kinship(cluster, other) : kinship(cluster, other)) >= least;
        };
        const bool is_distinct = std::ranges::none_of(
            kept, [&](const Cluster& other) { return is_like(other, other_person); });
        const bool is_a_mood = std::ranges::any_of(kept, [&](const Cluster& other) {
            return cluster.seconds < other.seconds / 4 &&
                   (is_small || cluster.seconds < 2 * longest_scrap) && is_like(other, related);
        });
        if ((cluster.seconds >= ample && !is_a_mood) || kept.size() < fewest ||
            (is_distinct &&
             cluster.seconds >= std::clamp(ample / 5, least_seconds, longest_scrap)) ||
            std::ranges::count(kept, cluster.lane, &Cluster::lane) == 0)
            kept.push_back(cluster);
    }
    return kept;
}

std::vector<Cluster> joined_at(std::vector<Cluster> pool, float least_kinship) {
    merge_best(pool, 1, [&](const Cluster& a, const Cluster& b) {
        return kinship(a, b) >= least_kinship ? cosine_of(a, b) : never;
    });
    return pool;
}

/// Ward's rule, which would rather lose a light cluster than join two heavy ones.
float ease_of_joining(const Cluster& a, const Cluster& b) {
    return a.seconds * b.seconds / (a.seconds + b.seconds) * (cosine_of(a, b) - 1);
}

/// A person for each of a window's voices. The segmenter seldom takes one person for two voices, so
/// that must gain something.
std::vector<std::size_t> match_voices(std::span<const Cluster> voices,
                                      std::span<const Cluster> people) {
    constexpr float sharing_cost = 0.1F;
    std::vector<std::vector<std::pair<float, std::size_t>>> ranked;
    std::size_t combinations = 1;
    for (const Cluster& voice : voices) {
        auto& scores = ranked.emplace_back();
        for (std::size_t i = 0; i < people.size(); ++i)
            scores.emplace_back(cosine_of(voice, people[i]), i);
        std::ranges::sort(scores, std::greater());
        combinations *= local_voices;
    }
    std::pair<float, std::vector<std::size_t>> best{never, {}};
    for (std::size_t combination = 0; combination < combinations; ++combination) {
        decltype(best) tried{0, {}};
        for (std::size_t i = 0, rest = combination; i < voices.size(); ++i, rest /= local_voices) {
            const auto [score, person] =
                ranked[i][std::min(rest % local_voices, people.size() - 1)];
            tried.first +=
                score - (std::ranges::count(tried.second, person) > 0 ? sharing_cost : 0);
            tried.second.push_back(person);
        }
        best = std::max(best, tried);
    }
    return best.second;
}

/// The shorter a remark is, the more it must differ to be taken from its voice's usual person.
std::size_t speaker_of(const Cluster& remark, std::size_t usual, std::span<const Cluster> people) {
    constexpr float benefit_of_doubt = 0.04F;  // At one second.
    std::pair best{cosine_of(remark, people[usual]) + benefit_of_doubt / std::sqrt(remark.seconds),
                   usual};
    for (std::size_t i = 0; i < people.size(); ++i)
        best = std::max(best, {cosine_of(remark, people[i]), i});
    return best.second;
}

}  // namespace

Cluster Cluster::of(const Remark& remark, std::size_t lane) {
    Cluster cluster{remark.print(), std::max(remark.seconds, 0.1F), lane};
    for (float& value : cluster.sum) value *= cluster.seconds;
    cluster.voiced = cluster.seconds * reliability(cluster);
    return cluster;
}

void Cluster::add(const Cluster& other) {
    if (other.seconds > seconds) lane = other.lane;
    std::ranges::transform(sum, other.sum, sum.begin(), std::plus());
    seconds += other.seconds;
    voiced += other.voiced;
}

std::vector<Cluster> prints_in(std::span<const LocalVoice> voices, std::size_t lane) {
    std::vector<Cluster> prints;
    for (const LocalVoice& voice : voices) {
        for (const Remark& remark : voice.remarks) {
            if (remark.has_print) prints.push_back(Cluster::of(remark, lane));
        }
    }
    return prints;
}

float kinship(const Cluster& a, const Cluster& b) {
    return cosine_of(a, b) / (reliability(a) * reliability(b));
}

std::vector<Cluster> find_people(std::span<const Observation> observations,
                                 const SpeakerOptions& options) {
    const std::vector<Cluster> pool = pool_of(observations);
    std::vector<Cluster> people = without_scraps(joined_at(pool, same_person), 1);
    const std::size_t wanted = std::clamp(people.size(), options.fewest, options.most);
    // Voices that are much alike come apart as the bar rises.
    for (int step = 1; step <= 3 && people.size() < wanted; ++step)
        people = without_scraps(joined_at(pool, same_person + 0.05F * static_cast<float>(step)), 1);
    if (people.size() < wanted) people = without_scraps(joined_at(pool, same_person), wanted);
    if (people.size() < wanted) people = pool;
    merge_best(people, wanted, ease_of_joining);
    return people;
}

std::vector<std::optional<std::size_t>> match_up(std::span<const Cluster> these,
                                                 std::span<const Cluster> those,
                                                 float least_cosine) {
    std::vector<std::tuple<float, std::size_t, std::size_t>> pairs;
    for (std::size_t i = 0; i < these.size(); ++i) {
        for (std::size_t j = 0; j < those.size(); ++j) {
            if (const float cosine = likeness(these[i].centre(), those[j].centre());
                cosine >= least_cosine)
                pairs.emplace_back(cosine, i, j);
        }
    }
    std::ranges::sort(pairs, std::greater());
    std::vector<std::optional<std::size_t>> matches(these.size());
    for (const auto& [cosine, i, j] : pairs) {
        if (!matches[i] && std::ranges::count(matches, j) == 0) matches[i] = j;
    }
    return matches;
}

std::vector<std::vector<std::size_t>> identify(const Observation& observation,
                                               std::span<const Cluster> people) {
    std::vector<std::vector<std::size_t>> speakers(observation.voices.size());
    std::vector<std::size_t> heard;
    std::vector<Cluster> wholes;
    for (std::size_t voice = 0; voice < speakers.size() && !people.empty(); ++voice) {
        const auto prints = prints_in({&observation.voices[voice], 1}, observation.lane);
        if (prints.empty()) continue;
        heard.push_back(voice);
        wholes.emplace_back();
        for (const Cluster& print : prints) wholes.back().add(print);
    }
    const std::vector<std::size_t> usual = match_voices(wholes, people);
    for (std::size_t i = 0; i < heard.size(); ++i) {
        for (const Remark& remark : observation.voices[heard[i]].remarks)
            speakers[heard[i]].push_back(
                remark.has_print
                    ? speaker_of(Cluster::of(remark, observation.lane), usual[i], people)
                    : usual[i]);
    }
    return speakers;
}

}  // namespace earful::speakers
