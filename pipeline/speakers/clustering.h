#pragma once

#include <optional>

#include "pipeline/speakers/observation.h"
#include "pipeline/speakers/options.h"

// From the voices of windows to the people of a recording.
namespace earful::speakers {

/// Prints that are taken for one person's.
struct Cluster {
    Print sum{};  ///< Each weighted by its seconds.
    float seconds = 0;
    std::size_t lane = 0;
    float voiced = 0;  ///< The length that `sum` would have if the prints' noise cancelled.

    static Cluster of(const Remark& remark, std::size_t lane);
    void add(const Cluster& other);
    Print centre() const { return normalised(sum); }
};

/// One for each remark that has a print.
std::vector<Cluster> prints_in(std::span<const LocalVoice> voices, std::size_t lane);

/// About what the cosine of their centres would be if both had spoken for long. A print of little
/// speech is noisy, and so is less like every other, its own speaker's too.
float kinship(const Cluster& a, const Cluster& b);
/// From this kinship on, two clusters are one person.
inline constexpr float same_person = 0.7F;
/// Below this one they are not, however little they said.
inline constexpr float other_person = 0.4F;
inline constexpr float related = (same_person + other_person) / 2;

/// As many as there seem to be, within the options' limits if the prints allow. People in different
/// lanes are one only if those limits demand it. Time is linear, and memory flat.
std::vector<Cluster> find_people(std::span<const Observation> observations,
                                 const SpeakerOptions& options);

/// For each of `these`, the one of `those` that it is, if their centres have at least that cosine.
/// The likest pairs come first, and none is used twice.
std::vector<std::optional<std::size_t>> match_up(std::span<const Cluster> these,
                                                 std::span<const Cluster> those,
                                                 float least_cosine);

/// Which of the people said each remark of each of the window's voices. A voice without any print
/// gets none.
std::vector<std::vector<std::size_t>> identify(const Observation& observation,
                                               std::span<const Cluster> people);

}  // namespace earful::speakers
